/* How the surroundings of a binding site fade: with distance, and in front of its ligand. Lengths
 * are in ångströms. */
#include "base/memory.h"
#include "base/parallel.h"
#include "figure/site.h"
#include "geometry/directions.h"

#include <stdlib.h>

enum {
    /* A residue may cover the ligand in this many spots before it fades. */
    MOST_COVERED = 2,
    MOST_COVERED_ON_METAL = 8,
    VERTICES_A_TASK = 2048,
    /* Faint ribbons have no highlights to show facets. In a picture up to so tall they get the
     * detail of a cartoon of so many residues, and in a larger one more. */
    USUAL_SIDE = 1080,
    USUAL_RESIDUES = 1200
};

/* An atom this near a line of sight is on it. */
static const double IN_LINE = 0.9;
static const double RIBBON_OPACITY = 0.55, POCKET_OPACITY = 0.75;
/* Each range runs from where a thing is whole to where it is gone. Ribbons fade with their
 * distance from the ligand, and towards the eye from its middle, where they first thin to a thread.
 */
static const double FADE_OUT[2] = {7.5, 12.5}, FADE_FORWARD[2] = {2, 6}, THIN_FORWARD[2] = {-1, 4};
/* The thread stays this near to a side chain's root, so that no residue floats. */
static const double TETHER[2] = {3, 6};
/* Of a surface the far half stays, as a backdrop. */
static const double POCKET_RIM[2] = {6, 9}, POCKET_FRONT[2] = {0.5, 2};
/* Nothing stays in front of an atom of the ligand, or just beside that. */
static const double FADE_OVER[2] = {-1.5, 0.5}, FADE_BESIDE[2] = {0.7, 1.9};
/* Of a ribbon's usual breadth. */
static const double THREAD_WIDTH = 0.22, NUCLEIC_WIDTH = 0.3, LEAST_PRESENCE = 0.1;
/* Only a layer's nearest surface shows, so one fainter than this would be a gap in those behind. */
static const uint8_t FAINTEST = 10;

/* From 1 at the start of the range to 0 at its end. */
static double fade(double at, const double range[2]) {
    double share = (range[1] - at) / (range[1] - range[0]);
    return share <= 0 ? 0 : share >= 1 ? 1 : share * share * (3 - 2 * share);
}

static size_t count_covered(const gesso_figure_site *site, gesso_vector point) {
    size_t count = 0;
    for (size_t i = 0; i < site->ligand.count; i++) {
        gesso_vector offset = gesso_vector_subtract(point, site->ligand.items[i].point);
        double ahead = gesso_vector_dot(offset, site->to_eye);
        count += ahead > 0 && gesso_vector_dot(offset, offset) - ahead * ahead < IN_LINE * IN_LINE;
    }
    return count;
}

static bool holds_metal(const gesso_drawing *drawing, const gesso_placed_atom *atom) {
    const gesso_contacts *contacts = drawing->figure->contacts;
    const uint32_t *residues = drawing->molecule->residue_indices;
    bool holds = false;
    for (size_t i = 0; !drawing->figure->contact_sides[0] && i < contacts->count; i++) {
        const gesso_contact *contact = &contacts->items[i];
        holds |= contact->kind == GESSO_CONTACT_METAL && contact->copies[1] == atom->copy &&
                 residues[contact->atoms[1]] == residues[atom->atom];
    }
    return holds;
}

char *gesso_find_veiled(const gesso_drawing *drawing) {
    const gesso_figure_site *site = &drawing->figure->site;
    const uint32_t *residues = drawing->molecule->residue_indices;
    gesso_placed_atoms near = site->neighbors;
    gesso_placed_atoms veiled = {0, gesso_allocate(near.count, sizeof *near.items, drawing->error)};
    for (size_t first = 0, end = 0; veiled.items && first < near.count; first = end) {
        const gesso_placed_atom *at = &near.items[first];
        size_t covered = 0;
        for (; end < near.count && near.items[end].copy == at->copy &&
               residues[near.items[end].atom] == residues[at->atom];
             end++) {
            covered += count_covered(site, near.items[end].point);
        }
        memcpy(veiled.items + veiled.count, at, (end - first) * sizeof *at);
        veiled.count += covered > (holds_metal(drawing, at) ? MOST_COVERED_ON_METAL : MOST_COVERED)
                            ? end - first
                            : 0;
    }
    char *text = veiled.items ? gesso_spell_atoms(drawing->figure, veiled, drawing->error) : NULL;
    free(veiled.items);
    return text;
}

/* `copy` places the point in the scene. */
static gesso_vector place_in_assembly(const gesso_figure *figure, const float *copy,
                                      const float point[3]) {
    return gesso_place_in_assembly(figure, gesso_vector_place(copy, point));
}

/* 0 in front of the ligand, and 1 well clear of that. */
static double clearance(const gesso_figure_site *site, gesso_vector point) {
    gesso_vector offset = gesso_vector_subtract(point, site->center);
    double ahead = gesso_vector_dot(offset, site->to_eye), reach = site->radius + FADE_BESIDE[1];
    if (gesso_vector_dot(offset, offset) - ahead * ahead > reach * reach) {
        return 1;
    }
    double over = 0;
    for (size_t i = 0; i < site->ligand.count; i++) {
        offset = gesso_vector_subtract(point, site->ligand.items[i].point);
        ahead = gesso_vector_dot(offset, site->to_eye);
        double aside = gesso_vector_dot(offset, offset) - ahead * ahead;
        if (ahead > FADE_OVER[0] && aside < FADE_BESIDE[1] * FADE_BESIDE[1]) {
            over = fmax(over, (1 - fade(ahead, FADE_OVER)) * fade(sqrt(fabs(aside)), FADE_BESIDE));
        }
    }
    return 1 - over;
}

/* How much of a thread is left. */
static double presence(const gesso_figure_site *site, gesso_placed_atoms roots,
                       gesso_vector point) {
    double ahead = gesso_vector_dot(gesso_vector_subtract(point, site->center), site->to_eye);
    double share = fade(ahead, FADE_FORWARD);
    return share < 1 ? fmax(share, fade(gesso_distance_to(roots, point), TETHER)) : 1;
}

static double ribbon_alpha(const gesso_figure_site *site, gesso_placed_atoms roots,
                           gesso_vector point) {
    double share = fade(gesso_distance_to(site->ligand, point), FADE_OUT);
    share = share < 1 ? fmax(share, fade(gesso_distance_to(roots, point), TETHER)) : 1;
    return share > 0 ? RIBBON_OPACITY * share * fmin(3 * presence(site, roots, point), 1) : 0;
}

static double pocket_alpha(const gesso_figure_site *site, gesso_vector point) {
    double ahead = gesso_vector_dot(gesso_vector_subtract(point, site->center), site->to_eye);
    return POCKET_OPACITY * fade(ahead, POCKET_FRONT) *
           fade(gesso_distance_to(site->ligand, point), POCKET_RIM);
}

/* Where the shown residues leave their ribbons. */
static bool find_roots(gesso_drawing *drawing, gesso_placed_atoms *roots) {
    gesso_placed_atoms near = drawing->figure->site.neighbors;
    *roots = (gesso_placed_atoms){0};
    if (!gesso_find_anchors(drawing) ||
        !(roots->items = gesso_allocate(near.count, sizeof *near.items, drawing->error))) {
        return false;
    }
    for (const gesso_placed_atom *at = near.items; at < near.items + near.count; at++) {
        const gesso_anchor *anchor =
            &drawing->anchors[drawing->molecule->residue_indices[at->atom]];
        roots->items[roots->count] = *at;
        roots->count += anchor->is_set && anchor->trace == at->atom;
    }
    return true;
}

typedef struct fading_job {
    const gesso_figure *figure;
    const gesso_piece *piece; /* of one copy */
    gesso_placed_atoms roots;
    const gesso_mesh_data *whole;
    gesso_mesh_data *faded;
} fading_job;

static void fade_vertices(void *user, size_t task, size_t thread) {
    (void)thread;
    const fading_job *job = user;
    const gesso_figure_site *site = &job->figure->site;
    size_t end = GESSO_MIN((task + 1) * VERTICES_A_TASK, job->whole->vertex_count);
    for (size_t i = task * VERTICES_A_TASK; i < end; i++) {
        gesso_vector at =
            place_in_assembly(job->figure, job->piece->copies.transforms, job->whole->positions[i]);
        double alpha = job->piece->style == GESSO_STYLE_CARTOON ? ribbon_alpha(site, job->roots, at)
                                                                : pocket_alpha(site, at);
        uint8_t *color = memcpy(job->faded->colors[i], job->whole->colors[i], sizeof(uint8_t[4]));
        color[3] = (uint8_t)(alpha > 0 ? UINT8_MAX * alpha * clearance(site, at) : 0);
    }
}

/* Gives the vertices their alphas, and lists the triangles that are left. */
static void fade_mesh(fading_job job) {
    const gesso_mesh_data *whole = job.whole;
    gesso_mesh_data *faded = job.faded;
    gesso_parallel_for(gesso_divide_up(whole->vertex_count, VERTICES_A_TASK), fade_vertices, &job);
    faded->triangle_count = 0;
    for (size_t i = 0; i < whole->triangle_count; i++) {
        const uint32_t *corners = whole->triangles[i];
        memcpy(faded->triangles[faded->triangle_count], corners, sizeof *faded->triangles);
        faded->triangle_count += faded->colors[corners[0]][3] + faded->colors[corners[1]][3] +
                                     faded->colors[corners[2]][3] >=
                                 3 * FAINTEST;
    }
}

static gesso_piece copy_of(const gesso_piece *piece, size_t copy) {
    gesso_piece one = *piece;
    one.copies.count = 1;
    one.copies.transforms += 16 * copy;
    one.copies.colors = piece->copies.colors ? piece->copies.colors + copy : NULL;
    return one;
}

bool gesso_draw_faded_mesh(gesso_drawing *drawing, const gesso_piece *piece,
                           const gesso_mesh_data *mesh, const uint32_t *atoms) {
    gesso_error *error = drawing->error;
    gesso_mesh_data faded = *mesh;
    faded.colors = gesso_allocate(mesh->vertex_count, sizeof *faded.colors, error);
    faded.triangles = gesso_allocate(mesh->triangle_count, sizeof *faded.triangles, error);
    gesso_placed_atoms roots = {0};
    bool ok = faded.colors && faded.triangles && find_roots(drawing, &roots);
    for (size_t copy = 0; ok && copy < piece->copies.count; copy++) {
        gesso_piece one = copy_of(piece, copy);
        one.is_faded = true;
        fade_mesh((fading_job){drawing->figure, &one, roots, mesh, &faded});
        ok = faded.triangle_count == 0 || gesso_draw_mesh(drawing, &one, &faded, atoms, true);
    }
    free(roots.items);
    free(faded.colors);
    free(faded.triangles);
    return ok;
}

/* Returns whether any of this copy's ribbon may show. */
static bool find_widths(const gesso_drawing *drawing, const gesso_piece *piece,
                        gesso_placed_atoms roots, float *widths) {
    const gesso_figure_site *site = &drawing->figure->site;
    bool shows = false;
    for (size_t i = 0; i < drawing->molecule->residue_count; i++) {
        gesso_vector at =
            place_in_assembly(drawing->figure, piece->copies.transforms, drawing->anchors[i].point);
        gesso_vector offset = gesso_vector_subtract(at, site->center);
        bool is_near = gesso_vector_length(offset) < site->radius + FADE_OUT[1] + TETHER[1];
        double left = is_near ? fmax(presence(site, roots, at), LEAST_PRESENCE) : 1;
        double thread = THREAD_WIDTH * left * left;
        double full =
            drawing->molecule->residues[i].kind == GESSO_RESIDUE_NUCLEIC ? NUCLEIC_WIDTH : 1;
        widths[i] = (float)(thread + (full - thread) * fade(gesso_vector_dot(offset, site->to_eye),
                                                            THIN_FORWARD));
        shows |= is_near;
    }
    return shows;
}

bool gesso_draw_faded_cartoon(gesso_drawing *drawing, const gesso_piece *piece) {
    float *widths =
        gesso_allocate(drawing->molecule->residue_count, sizeof *widths, drawing->error);
    gesso_placed_atoms roots = {0};
    bool ok = widths && find_roots(drawing, &roots);
    size_t side = (size_t)GESSO_MAX(drawing->figure->picture_side, USUAL_SIDE);
    size_t residues = (size_t)USUAL_RESIDUES * USUAL_SIDE / side * USUAL_SIDE / side;
    for (size_t copy = 0; ok && copy < piece->copies.count; copy++) {
        gesso_piece one = copy_of(piece, copy);
        one.cartoon_residues = GESSO_MAX(one.cartoon_residues, residues);
        ok =
            !find_widths(drawing, &one, roots, widths) || gesso_draw_cartoon(drawing, &one, widths);
    }
    free(roots.items);
    free(widths);
    return ok;
}

bool gesso_figure_face(gesso_figure *figure, const gesso_camera *camera) {
    static const double SAME_SIDE = 0.99999;
    gesso_vector to_eye = gesso_vector_unit(
        gesso_turn_to_assembly(figure, (gesso_vector){camera->eye[0] - camera->target[0],
                                                      camera->eye[1] - camera->target[1],
                                                      camera->eye[2] - camera->target[2]}));
    gesso_figure_site *site = &figure->site;
    to_eye = gesso_vector_dot(to_eye, site->best_side[0]) > SAME_SIDE ? site->best_side[0] : to_eye;
    bool has_turned =
        site->text && gesso_vector_length(gesso_vector_subtract(to_eye, site->to_eye)) > 0;
    site->to_eye = to_eye;
    return has_turned;
}
