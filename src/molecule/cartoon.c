/* Each residue owns the surface from half-way to the one before to half-way to the next, with
 * vertices of its own, so that colours change crisply. */
#include "base/memory.h"
#include "geometry/sweep.h"
#include "molecule/bases.h"
#include "molecule/cartoon_path.h"

#include <gesso/cartoon.h>
#include <gesso/secondary.h>

#include <stdlib.h>

enum {
    MOST_SEGMENTS = 32,
    FEWEST_DASHES = 3,
    MOST_DASHES = 64
};

/* In ångströms. Ribbons are as thick as loops, and wider by twice their spread. */
static const double LOOP_RADIUS = 0.24, HELIX_SPREAD = 0.9, STRAND_SPREAD = 0.78,
                    ARROW_SPREAD = 1.35;
/* Against a loop's radius: a tube's, and the least and most of putty. */
static const double TUBE_THICKNESS = 1.7, THINNEST_PUTTY = 0.6, THICKEST_PUTTY = 6;
static const double NUCLEIC_RADIUS = 0.7, STALK_RADIUS = 0.3, BASE_RADIUS = 0.36;
/* A base reaches this far past its ring, towards the atoms that pair, before its edge curves. */
static const double BASE_MARGIN = 0.3;
/* In residues: how far a tube goes on past the last one of a chain. */
static const double OVERHANG = 0.15;

/* Across a gap: from one dash to the next in their tube's radii, and shares of that and of the
 * radius. */
static const double DASH_PERIOD = 4.5, DASH_SHARE = 0.55, DASH_THICKNESS = 0.75;

typedef struct drawing {
    const gesso_cartoon_desc *desc;
    gesso_cartoon_detail detail;
    const uint8_t *secondary;
    gesso_topology *topology;
    uint8_t *roles;
    gesso_path path;
    gesso_error *error;
    uint8_t *is_chosen; /* by atom */
    uint8_t *is_beside; /* likewise: another cartoon has it */
    uint8_t *is_drawn;  /* by residue */
    gesso_sweep sweep;
    double width, mean_b_factor;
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
    uint32_t unseen = 0; /* hydrogens that are listed last come back to earlier residues */
    for (size_t i = 0; i < atom_count; i++) {
        uint32_t residue = molecule->residue_indices[atoms ? atoms[i] : i];
        count += residue >= unseen && gesso_is_polymer(&molecule->residues[residue]);
        unseen = GESSO_MAX(unseen, residue + 1);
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
static gesso_section section_at(const gesso_guide *guide, double offset, double radius,
                                double breadth) {
    gesso_guide at = gesso_guide_at(guide, offset);
    outline shape = {outline_of(guide).start * breadth, outline_of(guide).end * breadth};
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

typedef struct girth {
    double radius, breadth;
} girth;

/* The girths are those of the residue before, this one and the next. */
static void draw_backbone(drawing *d, const gesso_guide *guide, const girth girths[3], ending start,
                          ending end) {
    bool is_tube = guide->secondary == GESSO_SECONDARY_LOOP;
    double from = is_tube && start == ENDS_CHAIN ? -OVERHANG : -0.5;
    double to = is_tube && end == ENDS_CHAIN ? OVERHANG : 0.5;
    unsigned segments = d->detail.along;
    for (unsigned i = 0; i <= segments; i++) {
        double offset = i < segments ? from + (to - from) * i / segments : to;
        double share = fabs(offset) * fabs(offset) * (3 - 2 * fabs(offset));
        girth own = girths[1], next = girths[offset < 0 ? 0 : 2];
        gesso_section section =
            section_at(guide, offset, own.radius + (next.radius - own.radius) * share,
                       own.breadth + (next.breadth - own.breadth) * share);
        if (i == 0) {
            close_end(&d->sweep, &section, start, -1);
        }
        gesso_sweep_ring(&d->sweep, &section, i > 0);
        if (i == segments) {
            close_end(&d->sweep, &section, end, 1);
        }
    }
}

static void draw_rod(gesso_sweep *sweep, gesso_vector from, gesso_vector to, double radius) {
    gesso_vector tangent = gesso_vector_unit(gesso_vector_subtract(to, from));
    gesso_section section = {from, tangent, gesso_vector_across(tangent, tangent),
                             .radius = radius};
    gesso_sweep_cap(sweep, &section, -1);
    gesso_sweep_ring(sweep, &section, false);
    section.center = to;
    gesso_sweep_ring(sweep, &section, true);
    gesso_sweep_cap(sweep, &section, 1);
}

static gesso_vector position(const drawing *d, uint32_t atom) {
    return gesso_vector_load(d->desc->molecule->positions[atom]);
}

static double radius_of(const gesso_monomer *monomer) {
    return monomer->is_nucleic ? NUCLEIC_RADIUS : LOOP_RADIUS;
}

static girth girth_of(const drawing *d, size_t index) {
    const gesso_monomer *monomer = &d->path.monomers[index];
    double thickness = d->desc->form && !monomer->is_nucleic ? TUBE_THICKNESS : 1;
    if (d->desc->form == GESSO_CARTOON_PUTTY && d->mean_b_factor > 0) {
        double ratio = fmax(d->desc->molecule->b_factors[monomer->trace] / d->mean_b_factor, 0);
        thickness = fmin(fmax(thickness * ratio * sqrt(ratio), THINNEST_PUTTY), THICKEST_PUTTY);
    }
    double factor = d->desc->residue_widths ? d->desc->residue_widths[monomer->residue] : 1;
    return (girth){radius_of(monomer) * thickness * d->width * sqrt(factor),
                   d->desc->form ? 0 : d->width * factor};
}

static bool draw_base(drawing *d, const gesso_monomer *monomer, const gesso_guide *guide) {
    gesso_base base;
    if (!gesso_find_base(&base, d->desc->molecule, d->topology, d->roles, monomer, d->error)) {
        return false;
    }
    bool has_stalk = false;
    for (size_t rim = 0; rim < base.rim_count; rim++) {
        gesso_vector corners[GESSO_MOST_BASE_CORNERS];
        bool is_chosen = true;
        for (uint32_t i = 0; i < base.corner_counts[rim]; i++) {
            corners[i] = position(d, base.corners[rim][i]);
            is_chosen &= d->is_chosen[base.corners[rim][i]];
        }
        d->sweep.tag = base.corners[0][0];
        if (is_chosen && !has_stalk) {
            draw_rod(&d->sweep, guide->point, position(d, base.root), STALK_RADIUS);
            has_stalk = true;
        }
        if (is_chosen) {
            gesso_sweep_slab(&d->sweep, corners, base.corner_counts[rim], BASE_MARGIN, BASE_RADIUS);
        }
    }
    return true;
}

/* How the surface ends between residues `index` - 1 and `index` of the path. A ring's two ends may
 * be turned against each other, and so are each closed. */
static ending ending_before(const drawing *d, size_t index) {
    const gesso_path *path = &d->path;
    if (index == 0 || index == path->count) {
        return path->is_ring ? ENDS_CUT : ENDS_CHAIN;
    }
    bool goes_on =
        d->is_chosen[path->monomers[index - 1].trace] &&
        d->is_chosen[path->monomers[index].trace] &&
        outline_of(&path->guides[index - 1]).end == outline_of(&path->guides[index]).start;
    return goes_on ? ENDS_OPEN : ENDS_CUT;
}

/* The curve is that of the whole run, whichever of its residues are chosen. */
static bool draw_run(drawing *d, size_t first, size_t end) {
    const gesso_polymers *polymers = &d->topology->polymers;
    bool is_traced = false;
    for (size_t i = 0; i < end - first; i++) {
        const gesso_monomer *monomer = &polymers->monomers[first + i];
        if (!d->is_chosen[monomer->trace]) {
            continue;
        }
        if (!is_traced && !gesso_path_trace(&d->path, d->desc->molecule, polymers, first, end,
                                            d->secondary, d->error)) {
            return false;
        }
        is_traced = true;
        /* A ribbon does not show what a chromophore is. */
        d->is_drawn[monomer->residue] = monomer->is_nucleic || !monomer->is_odd;
        d->sweep.tag = monomer->trace;
        const girth girths[3] = {girth_of(d, i - (i > 0)), girth_of(d, i),
                                 girth_of(d, i + (first + i + 1 < end))};
        draw_backbone(d, &d->path.guides[i], girths, ending_before(d, i), ending_before(d, i + 1));
        if (monomer->is_nucleic && !d->desc->hides_bases &&
            !draw_base(d, monomer, &d->path.guides[i])) {
            return false;
        }
    }
    return true;
}

/* Each side owns the nearer half of the dashes. */
static void draw_gap(drawing *d, const gesso_monomer *before, const gesso_monomer *after) {
    gesso_vector from = position(d, before->trace), to = position(d, after->trace);
    double length = gesso_vector_length(gesso_vector_subtract(to, from));
    double wanted = ceil(length / (DASH_PERIOD * radius_of(after)));
    int count = (int)fmin(fmax(wanted, FEWEST_DASHES), MOST_DASHES);
    for (int i = 0; length > 0 && i < count; i++) {
        d->sweep.tag = 2 * i < count ? before->trace : after->trace;
        draw_rod(&d->sweep, gesso_vector_mix(from, to, (i + 0.5 - DASH_SHARE / 2) / count),
                 gesso_vector_mix(from, to, (i + 0.5 + DASH_SHARE / 2) / count),
                 DASH_THICKNESS * radius_of(after));
    }
}

/* A residue that lacks its trace is part of a gap. A gap is drawn with the residue before it, so
 * that cartoons of adjoining selections draw it once. */
static void draw_gaps(drawing *d) {
    const gesso_polymers *polymers = &d->topology->polymers;
    const gesso_monomer *before = NULL;
    bool is_gap = false;
    for (size_t i = 0; i < polymers->count; i++) {
        const gesso_monomer *monomer = &polymers->monomers[i];
        before = monomer->link >= GESSO_LINK_GAP ? before : NULL;
        is_gap |= monomer->link == GESSO_LINK_GAP || monomer->trace == GESSO_NO_ATOM;
        if (monomer->trace == GESSO_NO_ATOM) {
            continue;
        }
        if (is_gap && before && d->is_chosen[before->trace] &&
            (d->is_chosen[monomer->trace] || d->is_beside[monomer->trace]) &&
            gesso_can_span_gap(d->desc->molecule, before, monomer)) {
            draw_gap(d, before, monomer);
        }
        before = monomer;
        is_gap = false;
    }
}

static bool draw_runs(drawing *d) {
    const gesso_polymers *polymers = &d->topology->polymers;
    d->width = d->desc->width > 0 ? d->desc->width : 1;
    for (size_t i = 0, count = 0; d->desc->form == GESSO_CARTOON_PUTTY && i < polymers->count;
         i++) {
        uint32_t trace = polymers->monomers[i].trace;
        if (trace != GESSO_NO_ATOM) {
            d->mean_b_factor +=
                (d->desc->molecule->b_factors[trace] - d->mean_b_factor) / (double)++count;
        }
    }
    bool ok = true;
    for (size_t first = 0, end; ok && first < polymers->count; first = end) {
        end = gesso_run_end(polymers, d->desc->molecule, first);
        ok = end - first < 2 || draw_run(d, first, end);
    }
    draw_gaps(d);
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
    if (!choose_detail(d, count, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        d->is_chosen[desc->atoms ? desc->atoms[i] : i] = true;
    }
    for (size_t i = 0; i < desc->adjoining_count; i++) {
        d->is_beside[desc->adjoining_atoms[i]] = true;
    }
    gesso_sweep_start(&d->sweep, d->detail.around, error);
    bool ok = draw_runs(d);
    cartoon->mesh = d->sweep.mesh;
    cartoon->vertex_atoms = d->sweep.tags;
    return ok && (!desc->colors || paint(cartoon, desc->colors, error)) &&
           list_others(d, cartoon, error);
}

gesso_cartoon *gesso_cartoon_create(const gesso_cartoon_desc *desc, gesso_error *error) {
    const gesso_molecule *molecule = desc->molecule;
    gesso_topology *topology = gesso_topology_open(molecule, 0, error);
    if (!topology) {
        return NULL;
    }
    gesso_cartoon *cartoon = gesso_allocate(1, sizeof *cartoon, error);
    uint8_t *assigned = gesso_allocate(molecule->residue_count, 1, error);
    drawing d = {.desc = desc,
                 .secondary = desc->secondary ? desc->secondary : assigned,
                 .topology = topology,
                 .roles = gesso_roles_create(molecule, error),
                 .error = error,
                 .is_beside = gesso_allocate(molecule->atom_count, 1, error),
                 .is_chosen = gesso_allocate(molecule->atom_count, 1, error),
                 .is_drawn = gesso_allocate(molecule->residue_count, 1, error)};
    bool ok = cartoon && assigned && d.roles && d.is_beside && d.is_chosen && d.is_drawn &&
              (desc->secondary || gesso_secondary_assign(molecule, assigned, error)) &&
              draw(&d, cartoon, error);
    gesso_topology_close(topology);
    gesso_path_release(&d.path);
    free(d.roles);
    free(d.is_beside);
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
