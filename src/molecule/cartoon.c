/* Each residue owns the surface from half-way to the one before to half-way to the next, with
 * vertices of its own, so that colours change crisply. */
#include "base/memory.h"
#include "geometry/sweep.h"
#include "molecule/cartoon_path.h"
#include "spatial/neighbors.h"

#include <gesso/cartoon.h>
#include <gesso/secondary.h>

#include <stdlib.h>

enum {
    MOST_SEGMENTS = 32
};

/* In ångströms. Ribbons are as thick as loops, and wider by twice their spread. */
static const double LOOP_RADIUS = 0.27, HELIX_SPREAD = 0.95, STRAND_SPREAD = 0.9,
                    ARROW_SPREAD = 1.8;
static const double NUCLEIC_RADIUS = 0.7, STALK_RADIUS = 0.3, BASE_RADIUS = 0.36;
/* A base reaches this far past its ring, towards the atoms that pair, before its edge curves. */
static const double BASE_MARGIN = 0.3;
/* In residues: how far a tube goes on past the last one of a chain. */
static const double OVERHANG = 0.15;

/* The rims of bases, from the atom that the rest can be seen from. */
static const uint8_t PURINE[] = {GESSO_ROLE_C4, GESSO_ROLE_N3, GESSO_ROLE_C2,
                                 GESSO_ROLE_N1, GESSO_ROLE_C6, GESSO_ROLE_C5,
                                 GESSO_ROLE_N7, GESSO_ROLE_C8, GESSO_ROLE_N9};
enum {
    PYRIMIDINE_CORNERS = 6 /* the first of a purine's */
};
/* Ring bonds are 1.4 Å long. Atoms of the same names further apart are some other compound. */
static const float LONGEST_RING_BOND = 1.9F;

typedef struct drawing {
    const gesso_cartoon_desc *desc;
    gesso_cartoon_detail detail;
    const uint8_t *secondary;
    gesso_backbone backbone;
    uint8_t *is_chosen; /* by atom */
    uint8_t *is_drawn;  /* by residue */
    gesso_sweep sweep;
} drawing;

gesso_cartoon_detail gesso_cartoon_detail_for(size_t residue_count) {
    static const struct {
        size_t most_residues;
        gesso_cartoon_detail detail;
    } LEVELS[] = {{400, {16, 16}}, {1200, {12, 12}}, {2500, {8, 10}}, {4500, {6, 8}},
                  {7000, {5, 6}},  {10000, {4, 6}},  {20000, {3, 4}}, {100000, {2, 4}}};
    for (size_t i = 0; i < GESSO_COUNT(LEVELS); i++) {
        if (residue_count <= LEVELS[i].most_residues) {
            return LEVELS[i].detail;
        }
    }
    return (gesso_cartoon_detail){1, 4};
}

size_t gesso_cartoon_count_residues(const gesso_molecule *molecule, const uint32_t *atoms,
                                    size_t atom_count) {
    size_t count = 0;
    uint32_t latest = UINT32_MAX;
    for (size_t i = 0; i < atom_count; i++) {
        uint32_t residue = molecule->residue_indices[atoms ? atoms[i] : i];
        count += residue != latest && gesso_is_polymer(&molecule->residues[residue]);
        latest = residue;
    }
    return count;
}

/* The spread at the start and the end of a residue. */
typedef struct outline {
    double start, end;
} outline;

static outline outline_of(const gesso_guide *guide) {
    bool is_first = guide[-1].secondary != guide->secondary;
    bool is_last = guide[1].secondary != guide->secondary;
    if (guide->secondary == GESSO_SECONDARY_HELIX) {
        return (outline){is_first ? 0 : HELIX_SPREAD, is_last ? 0 : HELIX_SPREAD};
    }
    if (guide->secondary == GESSO_SECONDARY_STRAND) {
        return is_last ? (outline){ARROW_SPREAD, 0} : (outline){STRAND_SPREAD, STRAND_SPREAD};
    }
    return (outline){0, 0};
}

/* Arrows taper in a straight line; helices ease into their loops. */
static gesso_section section_at(const gesso_guide *guide, double offset, double radius) {
    gesso_guide at = gesso_guide_at(guide, offset);
    outline shape = outline_of(guide);
    gesso_section section = {at.point, at.tangent, at.side, radius, shape.start, 0};
    if (shape.start != shape.end) {
        double t = offset + 0.5, change = shape.end - shape.start;
        bool is_eased = guide->secondary == GESSO_SECONDARY_HELIX;
        section.spread += change * (is_eased ? t * t * (3 - 2 * t) : t);
        section.flaring =
            change * (is_eased ? 6 * t * (1 - t) : 1) / fmax(gesso_vector_length(at.velocity), 1);
    }
    return section;
}

typedef enum ending {
    ENDS_OPEN, /* the next residue goes on from here */
    ENDS_CUT,
    ENDS_CHAIN
} ending;

static void close_end(gesso_sweep *sweep, const gesso_section *section, ending end, int direction) {
    if (end == ENDS_CHAIN && section->spread == 0) {
        gesso_sweep_dome(sweep, section, direction);
    } else if (end != ENDS_OPEN) {
        gesso_sweep_cap(sweep, section, direction);
    }
}

static void draw_backbone(drawing *d, const gesso_guide *guide, double radius, ending start,
                          ending end) {
    bool is_tube = guide->secondary == GESSO_SECONDARY_LOOP;
    double from = is_tube && start == ENDS_CHAIN ? -OVERHANG : -0.5;
    double to = is_tube && end == ENDS_CHAIN ? OVERHANG : 0.5;
    unsigned segments = d->detail.along;
    for (unsigned i = 0; i <= segments; i++) {
        double offset = i < segments ? from + (to - from) * i / segments : to;
        gesso_section section = section_at(guide, offset, radius);
        if (i == 0) {
            close_end(&d->sweep, &section, start, -1);
        }
        gesso_sweep_ring(&d->sweep, &section, i > 0);
        if (i == segments) {
            close_end(&d->sweep, &section, end, 1);
        }
    }
}

static void draw_stalk(gesso_sweep *sweep, gesso_vector from, gesso_vector to) {
    gesso_vector tangent = gesso_vector_unit(gesso_vector_subtract(to, from));
    gesso_section section = {from, tangent, gesso_vector_across(tangent, tangent),
                             .radius = STALK_RADIUS};
    gesso_sweep_cap(sweep, &section, -1);
    gesso_sweep_ring(sweep, &section, false);
    section.center = to;
    gesso_sweep_ring(sweep, &section, true);
    gesso_sweep_cap(sweep, &section, 1);
}

static bool has_ring(const drawing *d, const uint32_t *atoms, uint32_t corners) {
    const float(*positions)[3] = d->desc->molecule->positions;
    for (uint32_t i = 0; i < corners; i++) {
        uint32_t a = atoms[PURINE[i]], b = atoms[PURINE[(i + 1) % corners]];
        if (a == GESSO_NO_ATOM || b == GESSO_NO_ATOM || !d->is_chosen[a] ||
            gesso_squared_distance(positions[a], positions[b]) >
                LONGEST_RING_BOND * LONGEST_RING_BOND) {
            return false;
        }
    }
    return true;
}

/* The stalk goes to the corner nearest the sugar, which in pseudouridine is a carbon. */
static void draw_base(drawing *d, const gesso_monomer *monomer, const gesso_guide *guide) {
    uint32_t atoms[GESSO_ROLE_COUNT];
    gesso_backbone_atoms(&d->backbone, monomer->residue, atoms);
    uint32_t count = has_ring(d, atoms, sizeof PURINE) ? sizeof PURINE : PYRIMIDINE_CORNERS;
    if (!has_ring(d, atoms, count)) {
        return;
    }
    const float(*positions)[3] = d->desc->molecule->positions;
    uint32_t sugar =
        atoms[GESSO_ROLE_SUGAR_C1] != GESSO_NO_ATOM ? atoms[GESSO_ROLE_SUGAR_C1] : monomer->trace;
    gesso_vector corners[sizeof PURINE];
    const float *nearest = positions[atoms[PURINE[0]]];
    for (uint32_t i = 0; i < count; i++) {
        const float *corner = positions[atoms[PURINE[i]]];
        corners[i] = gesso_vector_load(corner);
        if (gesso_squared_distance(corner, positions[sugar]) <
            gesso_squared_distance(nearest, positions[sugar])) {
            nearest = corner;
        }
    }
    d->sweep.tag = atoms[GESSO_ROLE_C4];
    draw_stalk(&d->sweep, guide->point, gesso_vector_load(nearest));
    gesso_sweep_slab(&d->sweep, corners, count, BASE_MARGIN, BASE_RADIUS);
}

/* How the surface ends between residues `index` - 1 and `index` of a run. */
static ending ending_before(const drawing *d, const gesso_monomer *monomers,
                            const gesso_guide *guides, size_t index, size_t count) {
    if (index == 0 || index == count) {
        return ENDS_CHAIN;
    }
    bool goes_on = d->is_chosen[monomers[index - 1].trace] && d->is_chosen[monomers[index].trace] &&
                   outline_of(&guides[index - 1]).end == outline_of(&guides[index]).start;
    return goes_on ? ENDS_OPEN : ENDS_CUT;
}

/* The curve is that of the whole run, whichever of its residues are chosen. */
static void draw_run(drawing *d, const gesso_monomer *monomers, size_t count, gesso_guide *guides) {
    bool is_traced = false;
    for (size_t i = 0; i < count; i++) {
        if (!d->is_chosen[monomers[i].trace]) {
            continue;
        }
        if (!is_traced) {
            gesso_guides_trace(d->desc->molecule, monomers, count, d->secondary, guides);
            is_traced = true;
        }
        d->is_drawn[monomers[i].residue] = true;
        d->sweep.tag = monomers[i].trace;
        draw_backbone(d, &guides[i], monomers[i].is_nucleic ? NUCLEIC_RADIUS : LOOP_RADIUS,
                      ending_before(d, monomers, guides, i, count),
                      ending_before(d, monomers, guides, i + 1, count));
        if (monomers[i].is_nucleic) {
            draw_base(d, &monomers[i], &guides[i]);
        }
    }
}

static bool draw_runs(drawing *d, gesso_error *error) {
    gesso_guide *guides = NULL;
    size_t capacity = 0;
    bool ok = true;
    for (size_t first = 0, end; ok && first < d->backbone.count; first = end) {
        end = gesso_backbone_run_end(&d->backbone, first);
        ok = gesso_reserve(&guides, &capacity, end - first + 2, sizeof *guides, error);
        if (ok && end - first > 1) {
            draw_run(d, d->backbone.monomers + first, end - first, guides + 1);
        }
    }
    free(guides);
    return ok && !d->sweep.has_failed;
}

static bool paint(gesso_cartoon *cartoon, const uint32_t *colors, gesso_error *error) {
    gesso_mesh_data *mesh = &cartoon->mesh;
    mesh->colors = gesso_allocate(mesh->vertex_count, sizeof *mesh->colors, error);
    for (size_t i = 0; mesh->colors && i < mesh->vertex_count; i++) {
        uint32_t color = colors[cartoon->vertex_atoms[i]];
        mesh->colors[i][0] = (uint8_t)(color >> 16);
        mesh->colors[i][1] = (uint8_t)(color >> 8);
        mesh->colors[i][2] = (uint8_t)color;
        mesh->colors[i][3] = UINT8_MAX;
    }
    return mesh->colors != NULL;
}

static bool list_others(const drawing *d, gesso_cartoon *cartoon, gesso_error *error) {
    const gesso_molecule *molecule = d->desc->molecule;
    size_t capacity = 0;
    /* Never NULL, which other descriptors take to mean every atom. */
    bool ok = gesso_reserve(&cartoon->other_atoms, &capacity, 1, sizeof(uint32_t), error);
    for (uint32_t atom = 0; ok && atom < molecule->atom_count; atom++) {
        if (d->is_chosen[atom] && !d->is_drawn[molecule->residue_indices[atom]]) {
            ok = gesso_reserve(&cartoon->other_atoms, &capacity, cartoon->other_count + 1,
                               sizeof(uint32_t), error);
            if (ok) {
                cartoon->other_atoms[cartoon->other_count++] = atom;
            }
        }
    }
    return ok;
}

static bool choose_detail(drawing *d, size_t atom_count, gesso_error *error) {
    const gesso_cartoon_desc *desc = d->desc;
    d->detail = desc->detail;
    if (!d->detail.along || !d->detail.around) {
        gesso_cartoon_detail usual = gesso_cartoon_detail_for(
            gesso_cartoon_count_residues(desc->molecule, desc->atoms, atom_count));
        d->detail.along = d->detail.along ? d->detail.along : usual.along;
        d->detail.around = d->detail.around ? d->detail.around : usual.around;
    }
    if (d->detail.along > MOST_SEGMENTS || d->detail.around > GESSO_MOST_SWEEP_SIDES ||
        d->detail.around < 4 || d->detail.around % 2) {
        return gesso_fail(error,
                          "a cartoon takes 1 to %d segments along, and an even 4 to %d around",
                          MOST_SEGMENTS, GESSO_MOST_SWEEP_SIDES);
    }
    return true;
}

static bool draw(drawing *d, gesso_cartoon *cartoon, gesso_error *error) {
    const gesso_cartoon_desc *desc = d->desc;
    size_t count = desc->atoms ? desc->atom_count : desc->molecule->atom_count;
    if (!choose_detail(d, count, error) ||
        !gesso_backbone_find(&d->backbone, desc->molecule, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        d->is_chosen[desc->atoms ? desc->atoms[i] : i] = true;
    }
    gesso_sweep_start(&d->sweep, d->detail.around, error);
    bool ok = draw_runs(d, error);
    cartoon->mesh = d->sweep.mesh;
    cartoon->vertex_atoms = d->sweep.tags;
    return ok && (!desc->colors || paint(cartoon, desc->colors, error)) &&
           list_others(d, cartoon, error);
}

gesso_cartoon *gesso_cartoon_create(const gesso_cartoon_desc *desc, gesso_error *error) {
    const gesso_molecule *molecule = desc->molecule;
    gesso_cartoon *cartoon = gesso_allocate(1, sizeof *cartoon, error);
    uint8_t *assigned = gesso_allocate(molecule->residue_count, 1, error);
    drawing d = {.desc = desc,
                 .secondary = desc->secondary ? desc->secondary : assigned,
                 .is_chosen = gesso_allocate(molecule->atom_count, 1, error),
                 .is_drawn = gesso_allocate(molecule->residue_count, 1, error)};
    bool ok = cartoon && assigned && d.is_chosen && d.is_drawn &&
              (desc->secondary || gesso_secondary_assign(molecule, assigned, error)) &&
              draw(&d, cartoon, error);
    gesso_backbone_release(&d.backbone);
    free(d.is_chosen);
    free(d.is_drawn);
    free(assigned);
    if (!ok) {
        gesso_cartoon_destroy(cartoon);
        return NULL;
    }
    return cartoon;
}

void gesso_cartoon_destroy(gesso_cartoon *cartoon) {
    if (cartoon) {
        gesso_mesh_data_release(&cartoon->mesh);
        free(cartoon->vertex_atoms);
        free(cartoon->other_atoms);
        free(cartoon);
    }
}
