/* A crystal is split into finite units, each of which is shown whole wherever its centre lies in
 * the cell or on a face. A unit is a molecule; in a network it is a group of non-metals, such as a
 * linker or an adsorbate; and where those are endless too, it is one atom. */
#include "molecule/crystal.h"

#include "base/memory.h"
#include "base/sort.h"
#include "molecule/elements.h"

#include <stdlib.h>

enum {
    /* A bit for each edge along which an image is moved. */
    CORNERS = 8
};

/* In ångströms. */
static const float FACE_TOLERANCE = 0.05F;
/* An empty layer this thick is the vacuum round a slab or a molecule, and no part of a crystal. */
static const float THINNEST_VACUUM = 6;
static const float LARGEST_VIBRATION = 1;

/* The bonds that hold an atom's unit together. Each kind is tried in turn. */
enum binding {
    BY_ALL_BONDS,
    BY_COVALENT_BONDS,
    BY_NO_BONDS,
    BEING_GROWN,
    PLACED
};

typedef struct gesso_crystal_place {
    vec3 fraction;
    unsigned repeated_axes;
} gesso_crystal_place;

typedef struct placement {
    int32_t shift[3];
    uint8_t binding, repeated_axes;
    uint8_t anchored; /* a bit for each corner */
    bool is_alone;
    uint32_t shown[CORNERS]; /* its images, by their place in the result */
} placement;

typedef struct completion {
    const gesso_molecule *crystal;
    const gesso_crystal_memory *memory;
    bool is_tiled;
    gesso_crystal_bonds bonds;
    placement *atoms;
    uint32_t *unit; /* the atoms of the one in hand */
    vec3 low;       /* the fractions that are shown run from here */
    vec3 tolerance; /* in edges; 0 across a vacuum */
} completion;

/* A vacuum is kept outside, and what it surrounds as near to the cell's middle as it can be. */
static bool choose_window(completion *work, gesso_error *error) {
    size_t count = work->crystal->atom_count;
    float *sorted = gesso_allocate(count, sizeof *sorted, error);
    for (int axis = 0; sorted && axis < 3; axis++) {
        for (size_t i = 0; i < count; i++) {
            sorted[i] = work->bonds.fractions[i][axis];
        }
        qsort(sorted, count, sizeof *sorted, gesso_compare_floats);
        float widest = 0, cut = 0;
        for (size_t i = 0; i < count; i++) {
            float gap = sorted[i] - (i ? sorted[i - 1] : sorted[count - 1] - 1);
            cut = gap > widest ? sorted[i] - gap / 2 : cut;
            widest = fmaxf(widest, gap);
        }
        float thickness = gesso_box_thickness(&work->bonds.box, axis);
        bool has_vacuum = widest * thickness >= THINNEST_VACUUM;
        work->tolerance[axis] = has_vacuum ? 0 : FACE_TOLERANCE / thickness;
        work->low[axis] = has_vacuum ? cut - floorf(cut + 0.5F + FACE_TOLERANCE / thickness)
                                     : -work->tolerance[axis];
    }
    free(sorted);
    return sorted != NULL;
}

static bool binds(const completion *work, uint8_t binding, uint32_t a, uint32_t b) {
    const uint8_t *elements = work->crystal->elements;
    return binding == BY_ALL_BONDS ||
           (binding == BY_COVALENT_BONDS && !gesso_is_metal(elements[a]) &&
            !gesso_is_metal(elements[b]));
}

/* Breadth first from `root`. A unit is endless if it reaches two images of one atom. */
static size_t grow_unit(const completion *work, uint32_t root, bool *is_endless) {
    uint8_t binding = work->atoms[root].binding;
    work->atoms[root] = (placement){.binding = BEING_GROWN};
    work->unit[0] = root;
    *is_endless = false;
    size_t count = 1;
    for (size_t next = 0; next < count; next++) {
        uint32_t atom = work->unit[next];
        for (size_t i = work->bonds.starts[atom]; i < work->bonds.starts[atom + 1]; i++) {
            gesso_image_atom partner = work->bonds.partners[i];
            placement *other = &work->atoms[partner.atom];
            if (!binds(work, binding, atom, partner.atom)) {
                continue;
            }
            for (int axis = 0; axis < 3; axis++) {
                partner.shift[axis] += work->atoms[atom].shift[axis];
            }
            if (other->binding == binding) {
                other->binding = BEING_GROWN;
                memcpy(other->shift, partner.shift, sizeof other->shift);
                work->unit[count++] = partner.atom;
            }
            *is_endless |= memcmp(other->shift, partner.shift, sizeof other->shift) != 0;
        }
    }
    return count;
}

static void find_fraction(const completion *work, uint32_t atom, vec3 fraction) {
    for (int axis = 0; axis < 3; axis++) {
        fraction[axis] = work->bonds.fractions[atom][axis] + (float)work->atoms[atom].shift[axis];
    }
}

/* Returns false unless the unit is still about where the first frame had it. */
static bool recall_place(const completion *work, vec3 move, unsigned *repeated_axes) {
    if (work->memory->count != work->crystal->atom_count) {
        return false;
    }
    const gesso_crystal_place *first = &work->memory->places[work->unit[0]];
    vec3 rest;
    find_fraction(work, work->unit[0], rest);
    for (int axis = 0; axis < 3; axis++) {
        move[axis] = rintf(first->fraction[axis] - rest[axis]);
        rest[axis] += move[axis] - first->fraction[axis];
    }
    glm_mat3_mulv((vec3 *)work->bonds.box.edges, rest, rest);
    *repeated_axes = first->repeated_axes;
    return glm_vec3_norm(rest) < LARGEST_VIBRATION;
}

/* In a simulation's box a unit stays where its first atom is stored, and is not repeated. */
static void keep_place(const completion *work, vec3 move) {
    uint32_t root = work->unit[0];
    glm_vec3_sub((float *)work->crystal->positions[root], (float *)work->crystal->cell.origin,
                 move);
    glm_mat3_mulv((vec3 *)work->bonds.box.inverse, move, move);
    for (int axis = 0; axis < 3; axis++) {
        move[axis] = rintf(move[axis] - work->bonds.fractions[root][axis]);
    }
}

static void place_unit(const completion *work, size_t count) {
    vec3 center = {0}, move, fraction;
    unsigned repeated_axes = 0;
    if (!work->crystal->cell.is_crystal) {
        keep_place(work, move);
    } else if (!recall_place(work, move, &repeated_axes)) {
        for (size_t i = 0; i < count; i++) {
            find_fraction(work, work->unit[i], fraction);
            glm_vec3_muladds(fraction, 1 / (float)count, center);
        }
        repeated_axes = 0;
        for (int axis = 0; axis < 3; axis++) {
            move[axis] = -floorf(center[axis] - work->low[axis]);
            repeated_axes |= (unsigned)(fabsf(center[axis] + move[axis]) < work->tolerance[axis])
                             << axis;
        }
    }
    for (size_t i = 0; i < count; i++) {
        placement *atom = &work->atoms[work->unit[i]];
        for (int axis = 0; axis < 3; axis++) {
            atom->shift[axis] += (int32_t)move[axis];
        }
        atom->repeated_axes = (uint8_t)repeated_axes;
        atom->is_alone = count == 1;
    }
}

static void place_units(const completion *work) {
    for (uint32_t root = 0; root < work->crystal->atom_count; root++) {
        while (work->atoms[root].binding != PLACED) {
            uint8_t next = (uint8_t)(work->atoms[root].binding + 1);
            bool is_endless;
            size_t count = grow_unit(work, root, &is_endless);
            for (size_t i = 0; i < count; i++) {
                work->atoms[work->unit[i]].binding = is_endless ? next : PLACED;
            }
            if (!is_endless) {
                place_unit(work, count);
            }
        }
    }
}

/* In edges. */
static void find_step(const completion *work, uint32_t from, gesso_image_atom partner, vec3 step) {
    for (int axis = 0; axis < 3; axis++) {
        step[axis] = work->bonds.fractions[partner.atom][axis] + (float)partner.shift[axis] -
                     work->bonds.fractions[from][axis];
    }
}

/* Such a bond belongs to the next cell, which shows the same atom on its opposite face. */
static bool leaves_from_face(const completion *work, gesso_image_atom from, const vec3 step) {
    const placement *placed = &work->atoms[from.atom];
    bool leaves = false;
    for (int axis = 0; placed->is_alone && axis < 3; axis++) {
        float outwards = from.shift[axis] > placed->shift[axis] ? step[axis] : -step[axis];
        leaves |= placed->repeated_axes >> axis & 1 && outwards > work->tolerance[axis];
    }
    return leaves;
}

static gesso_image_atom image_at(const completion *work, uint32_t atom, unsigned corner) {
    gesso_image_atom image = {.atom = atom};
    for (int axis = 0; axis < 3; axis++) {
        image.shift[axis] = work->atoms[atom].shift[axis] + (int32_t)(corner >> axis & 1);
    }
    return image;
}

/* Of an image, by its shift; CORNERS if there is none such. */
static unsigned find_corner(const completion *work, gesso_image_atom image) {
    const placement *placed = &work->atoms[image.atom];
    unsigned corner = 0;
    for (int axis = 0; axis < 3; axis++) {
        int32_t steps = image.shift[axis] - placed->shift[axis];
        if (steps != 0 && (steps != 1 || !(placed->repeated_axes >> axis & 1))) {
            return CORNERS;
        }
        corner |= (unsigned)steps << axis;
    }
    return corner;
}

/* A bit for each corner at which the atom has an image whose cell this bond belongs to. */
static unsigned find_holders(const completion *work, uint32_t atom, gesso_image_atom partner) {
    vec3 step;
    find_step(work, atom, partner, step);
    unsigned holders = 0;
    for (unsigned corner = 0; corner < CORNERS; corner++) {
        holders |= (unsigned)((corner & work->atoms[atom].repeated_axes) == corner &&
                              !leaves_from_face(work, image_at(work, atom, corner), step))
                   << corner;
    }
    return holders;
}

static bool lies_on_face(const placement *placed) {
    return placed->is_alone && placed->repeated_axes;
}

/* Returns whether the bond anchors a further image of the atom. */
static bool anchor_by(const completion *work, uint32_t atom, gesso_image_atom partner) {
    placement *placed = &work->atoms[atom];
    const placement *other = &work->atoms[partner.atom];
    unsigned loose = find_holders(work, atom, partner) & ~(unsigned)placed->anchored;
    uint8_t before = placed->anchored;
    for (unsigned corner = 0; corner < CORNERS; corner++) {
        gesso_image_atom end = image_at(work, atom, corner);
        end.atom = partner.atom;
        for (int axis = 0; axis < 3; axis++) {
            end.shift[axis] += partner.shift[axis];
        }
        if (loose >> corner & 1 &&
            (!lies_on_face(other) || other->anchored >> find_corner(work, end) & 1)) {
            placed->anchored |= (uint8_t)(1U << corner);
        }
    }
    return placed->anchored != before;
}

/* An image on a face is anchored if the cell's own bonds lead from it to an atom that is on none.
 */
static void find_anchored(const completion *work) {
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        for (uint32_t atom = 0; atom < work->crystal->atom_count; atom++) {
            const size_t *range = &work->bonds.starts[atom];
            for (size_t i = range[0]; lies_on_face(&work->atoms[atom]) && i < range[1]; i++) {
                has_spread |= anchor_by(work, atom, work->bonds.partners[i]);
            }
        }
    }
}

/* A bit for each corner. A supercell needs an image that is not anchored only for a bond that no
 * anchored one holds, and would else show it floating beside its faces. */
static unsigned choose_images(const completion *work, uint32_t atom) {
    const placement *placed = &work->atoms[atom];
    const size_t *range = &work->bonds.starts[atom];
    if (!work->is_tiled || !lies_on_face(placed) || range[0] == range[1]) {
        return find_holders(work, atom, (gesso_image_atom){.atom = atom});
    }
    unsigned chosen = placed->anchored;
    for (size_t i = range[0]; i < range[1]; i++) {
        unsigned holders = find_holders(work, atom, work->bonds.partners[i]);
        chosen |= holders & placed->anchored ? 0 : holders;
    }
    return chosen;
}

/* Numbers the images, and writes them to `images` unless that is NULL. Returns their count. */
static size_t list_images(const completion *work, gesso_image_atom *images) {
    uint32_t count = (uint32_t)work->crystal->atom_count;
    for (uint32_t atom = 0; atom < work->crystal->atom_count; atom++) {
        unsigned chosen = choose_images(work, atom);
        bool is_first = true;
        for (unsigned corner = 0; corner < CORNERS; corner++) {
            uint32_t place = !(chosen >> corner & 1) ? GESSO_NO_ATOM : is_first ? atom : count++;
            work->atoms[atom].shown[corner] = place;
            is_first &= place == GESSO_NO_ATOM;
            if (images && place != GESSO_NO_ATOM) {
                images[place] = image_at(work, atom, corner);
            }
        }
    }
    return count;
}

static uint32_t find_shown(const completion *work, gesso_image_atom image) {
    unsigned corner = find_corner(work, image);
    return corner < CORNERS ? work->atoms[image.atom].shown[corner] : GESSO_NO_ATOM;
}

/* With `keeps_all`, it also adds a half bond that leaves from a face. */
static bool add_bond(const completion *work, gesso_builder *builder, gesso_image_atom from,
                     gesso_image_atom partner, bool keeps_all, bool *is_added, gesso_error *error) {
    vec3 step;
    find_step(work, from.atom, partner, step);
    for (int axis = 0; axis < 3; axis++) {
        partner.shift[axis] += from.shift[axis];
    }
    uint32_t own = find_shown(work, from), other = find_shown(work, partner);
    if (other == GESSO_NO_ATOM && !keeps_all && leaves_from_face(work, from, step)) {
        return true;
    }
    *is_added = true;
    if (other != GESSO_NO_ATOM) {
        return other < own ||
               gesso_builder_add_bond(builder, own, other, GESSO_BOND_UNKNOWN, error);
    }
    if (!gesso_reserve(&builder->half_bonds, &builder->half_bond_capacity,
                       builder->half_bond_count + 1, sizeof *builder->half_bonds, error)) {
        return false;
    }
    gesso_half_bond *half = &builder->half_bonds[builder->half_bond_count++];
    *half = (gesso_half_bond){.atoms = {own, partner.atom}};
    glm_mat3_mulv((vec3 *)work->bonds.box.edges, step, half->offset);
    return true;
}

/* An atom whose bonds all leave from a face keeps them, so that it does not seem to float free. */
static bool add_bonds(const completion *work, gesso_builder *builder, gesso_image_atom from,
                      gesso_error *error) {
    const size_t *range = &work->bonds.starts[from.atom];
    bool ok = true, has_any = false;
    for (int keeps_all = 0; !has_any && keeps_all < 2; keeps_all++) {
        for (size_t i = range[0]; ok && i < range[1]; i++) {
            ok = add_bond(work, builder, from, work->bonds.partners[i], keeps_all, &has_any, error);
        }
    }
    return ok;
}

static gesso_molecule *build(const completion *work, gesso_error *error) {
    size_t count = list_images(work, NULL);
    gesso_image_atom *images = gesso_allocate(count, sizeof *images, error);
    if (!images) {
        return NULL;
    }
    list_images(work, images);
    gesso_builder *builder = gesso_gather_images(&work->bonds, work->crystal, images, count, error);
    const gesso_builder *stored = gesso_builder_of(work->crystal);
    bool ok =
        builder && (!stored || (gesso_builder_take_types(builder, stored->type_rules, error) &&
                                gesso_names_add_all(&builder->words, &stored->words, error)));
    for (size_t i = 0; ok && i < count; i++) {
        ok = add_bonds(work, builder, images[i], error);
    }
    free(images);
    if (!ok) {
        gesso_molecule_destroy(builder ? &builder->view : NULL);
        return NULL;
    }
    builder->view.has_all_bonds = true;
    return gesso_builder_finish(builder, error);
}

static bool remember(const completion *work, gesso_crystal_memory *memory, gesso_error *error) {
    size_t count = work->crystal->atom_count;
    if (!(memory->places = gesso_allocate(count, sizeof *memory->places, error))) {
        return false;
    }
    for (uint32_t atom = 0; atom < count; atom++) {
        find_fraction(work, atom, memory->places[atom].fraction);
        memory->places[atom].repeated_axes = work->atoms[atom].repeated_axes;
    }
    memory->count = count;
    return true;
}

gesso_molecule *gesso_complete_crystal(const gesso_molecule *crystal, gesso_crystal_memory *memory,
                                       bool is_tiled, gesso_error *error) {
    completion work = {crystal, memory, .is_tiled = is_tiled};
    gesso_molecule *shown = NULL;
    if (gesso_find_crystal_bonds(&work.bonds, crystal, error) && choose_window(&work, error) &&
        (work.atoms = gesso_allocate(crystal->atom_count, sizeof *work.atoms, error)) &&
        (work.unit = gesso_allocate(crystal->atom_count, sizeof *work.unit, error))) {
        place_units(&work);
        if (is_tiled) {
            find_anchored(&work);
        }
        shown = memory->places || remember(&work, memory, error) ? build(&work, error) : NULL;
    }
    gesso_crystal_bonds_release(&work.bonds);
    free(work.atoms);
    free(work.unit);
    return shown;
}
