/* The layers of a binding site, and how what is in the way of its ligand fades. */
#include "base/memory.h"
#include "figure/figure.h"
#include "geometry/directions.h"
#include "molecule/graph.h"

#include <stdlib.h>

enum {
    MOST_LIGAND_ATOMS = 400,
    /* With more, it is surely no ligand. */
    MOST_MATCHED_ATOMS = 10000
};

/* In ångströms: atoms this near are one ligand, and an atom this near a line of sight is on it. */
static const double JOINED = 2.8, IN_LINE = 0.85;
/* The ribbons' opacity, and where it fades to nothing: in ångströms beyond the ligand's sphere, and
 * towards the eye from its middle. The first layer reaches a little further. */
static const double RIBBON_OPACITY = 0.42, FADE_OUT[2] = {6, 13}, FADE_FORWARD[2] = {0, 8};
static const double FADE_OVER[2] = {-4, 0}, FADE_BESIDE[2] = {0, 3};
static const float RIBBON_WIDTH = 0.8F, SOLID_OPACITY = 0.25F;
static const char RIBBON_COLOR[] = "#c3cedd";
static const gesso_layer LIGAND = {
    .style = "sticks", .color = "carbon:#f5a623", .settings = "scale=0.88"};
static const gesso_layer RESIDUES = {
    .style = "sticks", .color = "carbon:#8fb4c8", .settings = "scale=0.56; orders=off"};
static const gesso_layer VEILED = {.style = "sticks",
                                   .color = "carbon:#8fb4c8",
                                   .settings = "scale=0.56; orders=off; opacity=0.3"};

static bool are_joined(const gesso_molecule *molecule, const gesso_placed_atom *a,
                       const gesso_placed_atom *b) {
    gesso_vector offset = gesso_vector_subtract(a->point, b->point);
    return molecule->residue_indices[a->atom] == molecule->residue_indices[b->atom] ||
           gesso_vector_dot(offset, offset) < JOINED * JOINED;
}

/* Appends to a text, which it takes. */
static char *append_number(char *text, const char *word, uint32_t number, gesso_error *error) {
    char *longer = text ? gesso_format_text(error, "%s%s%u", text, word, number) : NULL;
    free(text);
    return longer;
}

/* The largest set of the atoms that hangs together in the first copy, and the first of equals. */
static char *compose_ligand(gesso_figure *figure, const gesso_molecule *molecule,
                            gesso_placed_atoms atoms, gesso_error *error) {
    uint32_t count = 0, best = 0;
    while (count < atoms.count && atoms.items[count].copy == atoms.items->copy) {
        count++;
    }
    uint32_t *parents = gesso_allocate(2 * (size_t)count, sizeof *parents, error);
    if (!parents) {
        return NULL;
    }
    uint32_t *sizes = parents + count;
    for (uint32_t i = 0; i < count; i++) {
        parents[i] = i;
        for (uint32_t k = 0; count <= MOST_MATCHED_ATOMS && k < i; k++) {
            if (are_joined(molecule, &atoms.items[i], &atoms.items[k])) {
                gesso_unite(parents, i, k);
            }
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t root = gesso_root_of(parents, i);
        best = ++sizes[root] > sizes[best] ? root : best;
    }
    bool fits = (count <= MOST_MATCHED_ATOMS && sizes[best] <= MOST_LIGAND_ATOMS) ||
                gesso_fail(error, "a site's ligand has at most %d atoms", MOST_LIGAND_ATOMS);
    char *text = !fits ? NULL
                 : figure->assembly->copy_count > 1
                     ? gesso_format_text(error, "copy %u and index", atoms.items->copy + 1)
                     : gesso_copy_text("index", error);
    for (uint32_t i = 0, end = 1; i < count; i = end++) {
        while (end < count && gesso_root_of(parents, end) == gesso_root_of(parents, i) &&
               atoms.items[end].atom == atoms.items[end - 1].atom + 1) {
            end++;
        }
        if (gesso_root_of(parents, i) == best) {
            text = append_number(append_number(text, " ", atoms.items[i].atom + 1, error), "-",
                                 atoms.items[end - 1].atom + 1, error);
        }
    }
    figure->site.shown = (gesso_site_parts){.atom = atoms.items[best].atom,
                                            .is_one_of_several = sizes[best] < count};
    free(parents);
    return text;
}

/* Gives the first layer what the caller has left open. */
static bool imply_surroundings(gesso_figure *figure, const gesso_figure_desc *desc,
                               gesso_error *error) {
    gesso_figure_layer *base = figure->layers;
    const char *ligand = figure->site.text;
    base->style = desc->base.style && *desc->base.style ? base->style : GESSO_STYLE_CARTOON;
    base->fades = base->style == GESSO_STYLE_CARTOON;
    base->width = base->width > 0 ? base->width : RIBBON_WIDTH;
    bool is_solid = gesso_is_surface(base->style) || base->style == GESSO_STYLE_SPACEFILL;
    if (is_solid && base->translucency.opacity == 1) {
        base->translucency.opacity = SOLID_OPACITY;
    }
    base->translucency.shell = base->fades ? NULL : base;
    if (base->fades && base->coloring.scheme == GESSO_COLOR_AUTO && !figure->name[0]) {
        gesso_coloring_parse(RIBBON_COLOR, &base->coloring, NULL);
        strcpy(base->name, "Backbone");
    }
    if (!base->text) {
        base->text = gesso_format_text(error,
                                       "(%s) or (byres polymer and within 15 of (%s)) or "
                                       "(byres not water and not resn DUM and within 4 of (%s))",
                                       ligand, ligand, ligand);
        figure->site.has_any_partner = true;
        base->selection = base->text ? gesso_selection_create(base->text, error) : NULL;
    }
    return base->selection != NULL;
}

/* A layer of the caller's with no style only recolours, and so takes the ligand over. */
static char *compose_unclaimed(const gesso_figure *figure, gesso_error *error) {
    char *text = gesso_format_text(error, "(%s) and not (hydrogen and (bound_to element C))",
                                   figure->site.text);
    for (size_t i = 1 + figure->implied_count; text && i < figure->layer_count; i++) {
        if (!figure->layers[i].style) {
            char *longer = gesso_format_text(error, "%s and not (%s)", text,
                                             gesso_layer_text(&figure->layers[i]));
            free(text);
            text = longer;
        }
    }
    return text;
}

/* Side chains that touch the ligand, and whatever has a contact with it. A glycine has only its
 * backbone to show. */
static char *compose_neighbors(const gesso_figure *figure, gesso_error *error) {
    const char *ligand = figure->site.text;
    char *drawn = gesso_compose_drawn(figure, error);
    char *near = gesso_format_text(error, "noh and (within 4 of noh and (%s))", ligand);
    char *ends =
        near ? gesso_format_text(error, "(%s (%s)) or resn GLY and name CA and %s",
                                 figure->has_water_contacts ? "water_contacts_of" : "contacts_of",
                                 ligand, near)
             : NULL;
    char *touching = ends ? gesso_format_text(error, "%s or sidechain and %s", ends, near) : NULL;
    char *residues = gesso_compose_residues(touching, ends, drawn, error);
    char *text =
        residues
            ? gesso_format_text(
                  error,
                  "(%s or (%s) and (byres not polymer and not water and (%s or %s))) and not (%s)",
                  residues, drawn, near, ends, ligand)
            : NULL;
    free(drawn);
    free(near);
    free(ends);
    free(touching);
    free(residues);
    return text;
}

bool gesso_imply_site(gesso_figure *figure, const gesso_molecule *molecule,
                      const gesso_figure_desc *desc, gesso_error *error) {
    gesso_figure_site *site = &figure->site;
    gesso_figure_layer *layers = figure->layers;
    gesso_placed_atoms atoms;
    bool ok =
        gesso_place_atoms(figure, molecule, gesso_copy_text(desc->site, error), &atoms, error) &&
        (atoms.count > 0 ||
         gesso_fail(error, "no atom matches '%s'%s", desc->site,
                    desc->may_be_empty
                        ? ", and a site's ligand must be in the file of its surroundings"
                        : "")) &&
        (site->text = compose_ligand(figure, molecule, atoms, error));
    free(atoms.items);
    figure->has_water_contacts |= !desc->contacts;
    ok = ok && imply_surroundings(figure, desc, error) &&
         gesso_imply_contacts(figure, desc->contacts ? desc->contacts : site->text,
                              desc->contact_partners, error) &&
         (desc->contacts || gesso_imply_layer(&layers[GESSO_LAYER_PARTNERS],
                                              gesso_copy_text("none", error), RESIDUES, error)) &&
         gesso_imply_layer(&layers[GESSO_LAYER_RESIDUES], compose_neighbors(figure, error),
                           RESIDUES, error) &&
         gesso_imply_layer(&layers[GESSO_LAYER_VEILED], gesso_copy_text("none", error), VEILED,
                           error) &&
         gesso_imply_layer(&layers[GESSO_LAYER_LIGAND], compose_unclaimed(figure, error), LIGAND,
                           error) &&
         gesso_find_clear_side(figure, molecule, site->text, site->best_side, error);
    if (ok && figure->name[0]) {
        layers[GESSO_LAYER_RESIDUES].coloring.scheme = layers[GESSO_LAYER_LIGAND].coloring.scheme =
            GESSO_COLOR_AUTO;
    }
    site->to_eye = site->best_side[0];
    site->shown.ligand = site->text;
    site->shown.neighbors = layers[GESSO_LAYER_RESIDUES].text;
    return ok;
}

static size_t count_covered(const gesso_figure_site *site, gesso_vector point,
                            gesso_placed_atoms ligand) {
    size_t count = 0;
    for (size_t i = 0; i < ligand.count; i++) {
        gesso_vector offset = gesso_vector_subtract(point, ligand.items[i].point);
        double ahead = gesso_vector_dot(offset, site->to_eye);
        count += ahead > 0 && gesso_vector_dot(offset, offset) - ahead * ahead < IN_LINE * IN_LINE;
    }
    return count;
}

/* The residues that cover the ligand in more than a spot. */
static char *compose_veiled(const gesso_drawing *drawing, gesso_placed_atoms ligand,
                            gesso_placed_atoms near) {
    const gesso_figure *figure = drawing->figure;
    const uint32_t *residues = drawing->molecule->residue_indices;
    char *list = gesso_copy_text("none", drawing->error);
    for (size_t first = 0, end = 0; first < near.count; first = end) {
        const gesso_placed_atom *at = &near.items[first];
        size_t covered = 0;
        for (; end < near.count && near.items[end].copy == at->copy &&
               residues[near.items[end].atom] == residues[at->atom];
             end++) {
            covered += count_covered(&figure->site, near.items[end].point, ligand);
        }
        if (covered > 1) {
            list = append_number(append_number(list, " or index ", at->atom + 1, drawing->error),
                                 " and copy ", at->copy + 1, drawing->error);
        }
    }
    char *text = list && strcmp(list, "none") != 0
                     ? gesso_format_text(drawing->error, "(%s) and (byres %s)",
                                         figure->site.shown.neighbors, list)
                     : list;
    free(text == list ? NULL : list);
    return text;
}

bool gesso_update_site(const gesso_drawing *drawing) {
    gesso_figure *figure = drawing->figure;
    gesso_figure_site *site = &figure->site;
    gesso_error *error = drawing->error;
    gesso_placed_atoms ligand = {0}, near = {0};
    gesso_figure_layer *veiled = &figure->layers[GESSO_LAYER_VEILED];
    bool ok = gesso_place_atoms(figure, drawing->molecule, gesso_copy_text(site->text, error),
                                &ligand, error) &&
              gesso_place_atoms(figure, drawing->molecule,
                                gesso_copy_text(site->shown.neighbors, error), &near, error) &&
              gesso_imply_layer(veiled, compose_veiled(drawing, ligand, near), VEILED, error);
    veiled->coloring = figure->layers[GESSO_LAYER_RESIDUES].coloring;
    site->radius = gesso_bound_atoms(ligand, &site->center);
    free(ligand.items);
    free(near.items);
    return ok;
}

/* From 1 at the start of the range to 0 at its end. */
static double fade(double at, const double range[2]) {
    double share = fmin(fmax((range[1] - at) / (range[1] - range[0]), 0), 1);
    return share * share * (3 - 2 * share);
}

/* Directions are in the assembly's frame, and placed points in the scene's. */
static gesso_vector turn_back(const gesso_figure *figure, gesso_vector direction) {
    const float *m = figure->transform;
    return (gesso_vector){gesso_vector_dot(gesso_vector_load(m), direction),
                          gesso_vector_dot(gesso_vector_load(m + 4), direction),
                          gesso_vector_dot(gesso_vector_load(m + 8), direction)};
}

static uint8_t alpha_at(const gesso_figure *figure, gesso_vector placed) {
    const gesso_figure_site *site = &figure->site;
    gesso_vector offset = gesso_vector_subtract(
        turn_back(figure, gesso_vector_subtract(placed, gesso_vector_load(figure->transform + 12))),
        site->center);
    double distance = gesso_vector_length(offset), ahead = gesso_vector_dot(offset, site->to_eye);
    double beside = sqrt(fmax(distance * distance - ahead * ahead, 0)) - site->radius;
    double over = (1 - fade(ahead, FADE_OVER)) * fade(beside, FADE_BESIDE);
    return (uint8_t)lround(UINT8_MAX * RIBBON_OPACITY * fade(distance - site->radius, FADE_OUT) *
                           fade(ahead, FADE_FORWARD) * (1 - over));
}

bool gesso_draw_faded(gesso_drawing *drawing, const gesso_piece *piece,
                      const gesso_cartoon *cartoon) {
    gesso_mesh_data mesh = cartoon->mesh;
    gesso_piece one = *piece;
    one.copies.count = 1;
    uint32_t(*triangles)[3] =
        gesso_allocate(mesh.triangle_count, sizeof *triangles, drawing->error);
    const uint32_t(*all)[3] = (const void *)cartoon->mesh.triangles;
    mesh.triangles = (void *)triangles;
    bool ok = triangles != NULL;
    for (size_t copy = 0; ok && copy < piece->copies.count; copy++) {
        one.copies.transforms = piece->copies.transforms + 16 * copy;
        one.copies.colors = piece->copies.colors ? piece->copies.colors + copy : NULL;
        for (size_t i = 0; i < mesh.vertex_count; i++) {
            mesh.colors[i][3] = alpha_at(
                drawing->figure, gesso_vector_place(one.copies.transforms, mesh.positions[i]));
        }
        mesh.triangle_count = 0;
        for (size_t i = 0; i < cartoon->mesh.triangle_count; i++) {
            memcpy(triangles[mesh.triangle_count], all[i], sizeof *all);
            mesh.triangle_count += (mesh.colors[all[i][0]][3] | mesh.colors[all[i][1]][3] |
                                    mesh.colors[all[i][2]][3]) != 0;
        }
        ok = mesh.triangle_count == 0 ||
             gesso_draw_mesh(drawing, &one, &mesh, cartoon->vertex_atoms, true);
    }
    free(triangles);
    return ok;
}

const gesso_site_parts *gesso_figure_site_parts(const gesso_figure *figure) {
    return figure->site.text ? &figure->site.shown : NULL;
}

bool gesso_figure_face(gesso_figure *figure, const gesso_camera *camera) {
    static const double SAME_SIDE = 0.99999;
    gesso_vector to_eye =
        gesso_vector_unit(turn_back(figure, (gesso_vector){camera->eye[0] - camera->target[0],
                                                           camera->eye[1] - camera->target[1],
                                                           camera->eye[2] - camera->target[2]}));
    gesso_figure_site *site = &figure->site;
    to_eye = gesso_vector_dot(to_eye, site->best_side[0]) > SAME_SIDE ? site->best_side[0] : to_eye;
    bool has_turned =
        site->text && gesso_vector_length(gesso_vector_subtract(to_eye, site->to_eye)) > 0;
    site->to_eye = to_eye;
    return has_turned;
}
