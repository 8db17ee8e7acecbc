/* A vector of each atom, such as its force or its spin, as an arrow. */
#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "figure/figure.h"
#include "molecule/measure.h"
#include "molecule/recipes.h"
#include "molecule/selection_words.h"

#include <cglm/vec3.h>
#include <gesso/color.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_ARROWS = 1000000,
    /* Heads have fewer sides where they are too many for that to show. */
    MANY_ARROWS = 5000,
    FINE_SIDES = 16,
    COARSE_SIDES = 6,
    /* The head's back, and the foot and the tip of its cone. */
    RINGS = 3
};

/* In mean radii of the atoms. A typical arrow is the root of the mean square of all. */
static const float TYPICAL_LENGTH = 1;
static const float SHAFT_RADIUS = 0.07F, HEAD_RADIUS = 0.18F, HEAD_LENGTH = 0.42F;
static const uint32_t DEFAULT_COLOR = 0x2f8f5b;

typedef struct gesso_arrows {
    char *text; /* cut into the parts that the next two point to */
    const char *name, *select;
    gesso_selection *selection; /* NULL for the first layer's atoms */
    uint32_t color;
    float scale;           /* 0 to follow the next two */
    float typical, radius; /* the largest of any frame so far, and that of the first */
    float longest;         /* of any frame so far */
} gesso_arrows;

/* The vectors of one frame. With no third column they lie in a plane. */
typedef struct vector_columns {
    const float *parts[3];
} vector_columns;

static char *trim(char *text) {
    gesso_text kept = gesso_text_trim(gesso_text_from(text));
    text += kept.start - text;
    text[kept.length] = 0;
    return text;
}

static bool parse_setting(gesso_arrows *arrows, char *text, gesso_error *error) {
    const char *key = trim(strsep(&text, "="));
    const char *value = text ? trim(text) : "", *end = strchr(value, 0);
    double scale;
    float rgba[4];
    if (strcmp(key, "scale") == 0) {
        bool ok = gesso_parse_real(value, end, &scale) == end && scale > 1e-30 && scale < 1e30;
        arrows->scale = ok ? (float)scale : 0;
        return ok || gesso_fail(error, "scale: '%s' is not a number above 0", value);
    }
    if (strcmp(key, "color") == 0) {
        bool ok = gesso_color_parse(value, rgba, error);
        arrows->color = ok ? gesso_color_pack(rgba) : 0;
        return ok;
    }
    if (strcmp(key, "select") == 0) {
        gesso_selection_destroy(arrows->selection);
        arrows->select = value;
        return (arrows->selection = gesso_selection_create(value, error)) != NULL;
    }
    return !*key ||
           gesso_fail(error, "arrows have no setting '%s': use scale, color or select", key);
}

void gesso_arrows_destroy(gesso_arrows *arrows) {
    if (arrows) {
        gesso_selection_destroy(arrows->selection);
        free(arrows->text);
        free(arrows);
    }
}

gesso_arrows *gesso_arrows_create(const char *text, gesso_error *error) {
    gesso_arrows *arrows = gesso_allocate(1, sizeof *arrows, error);
    char *rest = arrows ? arrows->text = gesso_copy_text(text, error) : NULL;
    bool ok = rest != NULL;
    if (ok) {
        arrows->color = DEFAULT_COLOR;
        arrows->name = trim(strsep(&rest, ";"));
        ok = *arrows->name || gesso_fail(error, "the name of a vector must come first");
    }
    while (ok && rest) {
        ok = parse_setting(arrows, strsep(&rest, ";"), error);
    }
    gesso_arrows_destroy(ok ? NULL : arrows);
    return ok ? arrows : NULL;
}

static bool find_by_stem(const gesso_molecule *molecule, gesso_text stem, vector_columns *found) {
    static const char *const ENDINGS[][3] = {
        {"[1]", "[2]", "[3]"}, {"x", "y", "z"}, {"_x", "_y", "_z"}};
    for (size_t i = 0; i < GESSO_COUNT(ENDINGS) && !(found->parts[0] && found->parts[1]); i++) {
        for (int axis = 0; axis < 3; axis++) {
            char name[2 * sizeof molecule->columns->name];
            snprintf(name, sizeof name, "%.*s%s", (int)stem.length, stem.start, ENDINGS[i][axis]);
            found->parts[axis] = gesso_molecule_column(molecule, name);
        }
    }
    return found->parts[0] && found->parts[1];
}

static bool find_by_synonyms(const gesso_molecule *molecule, gesso_text name,
                             vector_columns *found) {
    static const char *const SYNONYMS[] = {"v vel velo velocity velocities", "f force forces"};
    for (size_t i = 0; i < GESSO_COUNT(SYNONYMS); i++) {
        gesso_text words = gesso_text_from(gesso_spelling_is(name, SYNONYMS[i]) ? SYNONYMS[i] : "");
        for (gesso_text word; (word = gesso_text_next_word(&words)).length > 0;) {
            if (find_by_stem(molecule, word, found)) {
                return true;
            }
        }
    }
    return false;
}

static bool find_columns(const gesso_molecule *molecule, const char *name, vector_columns *found,
                         gesso_error *error) {
    gesso_text list = gesso_text_from(name);
    *found = (vector_columns){0};
    if (find_by_stem(molecule, list, found) || find_by_synonyms(molecule, list, found)) {
        return true;
    }
    *found = (vector_columns){0};
    if (molecule->column_count == 0) {
        return gesso_fail(error, "the frame has no vector '%s', nor any other column", name);
    }
    size_t count = 0;
    for (gesso_text item; (item = gesso_text_next_item(&list)).length > 0 && count < 3; count++) {
        char column[sizeof molecule->columns->name];
        snprintf(column, sizeof column, "%.*s", (int)item.length, item.start);
        if (!(found->parts[count] = gesso_require_column(molecule, column, error))) {
            return false;
        }
    }
    return (count > 1 && !strpbrk(list.start, ", ")) ||
           gesso_fail(error,
                      "arrows need a vector, or two or three columns with commas, and not '%s'",
                      name);
}

/* Returns its length, which is NaN where the file has no number. */
static float vector_at(const vector_columns *columns, uint32_t atom, vec3 vector) {
    for (int axis = 0; axis < 3; axis++) {
        vector[axis] = columns->parts[axis] ? columns->parts[axis][atom] : 0;
    }
    return hypotf(hypotf(vector[0], vector[1]), vector[2]);
}

static void measure(gesso_arrows *arrows, const gesso_molecule *molecule,
                    const vector_columns *columns, const gesso_selected *selected) {
    double squares = 0, radii = 0, count = 0, atom_count = 0;
    for (size_t i = 0; i < selected->group_count; i++) {
        for (size_t k = 0; k < selected->groups[i].atom_count; k++, atom_count++) {
            uint32_t atom = selected->groups[i].atoms[k];
            double length = vector_at(columns, atom, (vec3){0});
            squares += length > 0 ? length * length : 0;
            count += length > 0;
            arrows->longest = fmaxf(arrows->longest, (float)length);
            radii += gesso_molecule_radius(molecule, atom);
        }
    }
    arrows->typical = fmaxf(arrows->typical, count > 0 ? (float)sqrt(squares / count) : 0);
    arrows->radius =
        arrows->radius > 0 || atom_count == 0 ? arrows->radius : (float)(radii / atom_count);
}

static gesso_selected_desc choose_atoms(const gesso_figure *figure,
                                        const gesso_molecule *molecule) {
    const gesso_selection *own = figure->arrows->selection;
    return (gesso_selected_desc){molecule, own ? own : figure->layers->selection,
                                 .without_flags =
                                     own ? GESSO_ATOM_LATER_ALTLOC : figure->layers->hidden_flags,
                                 .file_index = figure->file_index};
}

bool gesso_arrows_cover(gesso_figure *figure, const gesso_molecule *molecule, gesso_error *error) {
    vector_columns columns;
    if (!figure->arrows || !find_columns(molecule, figure->arrows->name, &columns, NULL)) {
        return true;
    }
    gesso_selected_desc desc = choose_atoms(figure, molecule);
    gesso_selected *selected = gesso_selected_create(&desc, error);
    if (selected) {
        measure(figure->arrows, molecule, &columns, selected);
    }
    gesso_selected_destroy(selected);
    return selected != NULL;
}

bool gesso_arrows_are_fitted(const gesso_arrows *arrows) {
    return arrows && arrows->scale == 0;
}

void gesso_explain_arrows(const gesso_figure *figure, gesso_legend *legend) {
    const gesso_arrows *arrows = figure->arrows;
    *legend = (gesso_legend){.title = "Arrows"};
    if (arrows) {
        char number[16], text[sizeof legend->entries->text];
        gesso_format_real(number, sizeof number, arrows->longest);
        snprintf(text, sizeof text, "%.32s, up to %s", arrows->name, number);
        gesso_legend_add(legend, gesso_arrows_are_fitted(arrows) ? text : arrows->name,
                         arrows->color);
    }
}

/* Shafts are sticks, and heads one mesh. */
typedef struct arrow_shapes {
    uint32_t sides, count, color;
    vec3 *ends;
    uint32_t *pairs, *end_colors, *end_atoms, *vertex_atoms;
    gesso_mesh_data heads;
} arrow_shapes;

static void add_head(arrow_shapes *shapes, uint32_t atom, vec3 foot, vec3 along, float length) {
    gesso_mesh_data *mesh = &shapes->heads;
    uint32_t sides = shapes->sides, first = (uint32_t)mesh->vertex_count;
    vec3 across, out;
    glm_vec3_ortho(along, across);
    glm_vec3_normalize(across);
    for (uint32_t side = 0; side < sides; side++) {
        glm_vec3_cross(along, across, out);
        glm_vec3_scale(out, sinf(2 * GLM_PIf * (float)side / (float)sides), out);
        glm_vec3_muladds(across, cosf(2 * GLM_PIf * (float)side / (float)sides), out);
        for (uint32_t ring = 0; ring < RINGS; ring++) {
            uint32_t vertex = first + ring * sides + side;
            glm_vec3_copy(foot, mesh->positions[vertex]);
            glm_vec3_muladds(ring < 2 ? out : along,
                             ring < 2 ? length * HEAD_RADIUS / HEAD_LENGTH : length,
                             mesh->positions[vertex]);
            glm_vec3_scale(along, ring ? HEAD_RADIUS : -1, mesh->normals[vertex]);
            glm_vec3_muladds(out, ring ? HEAD_LENGTH : 0, mesh->normals[vertex]);
            glm_vec3_normalize(mesh->normals[vertex]);
            gesso_store_color(shapes->color, mesh->colors[vertex]);
            shapes->vertex_atoms[vertex] = atom;
        }
        uint32_t own = first + side, next = first + (side + 1) % sides;
        const uint32_t triangles[2][3] = {{own + sides, next + sides, own + 2 * sides},
                                          {first, next, own}};
        size_t count = side == 0 || side + 1 == sides ? 1 : 2;
        memcpy(mesh->triangles + mesh->triangle_count, triangles, count * sizeof *triangles);
        mesh->triangle_count += count;
    }
    mesh->vertex_count += (size_t)RINGS * sides;
}

static void add_arrow(arrow_shapes *shapes, uint32_t atom, const float *start, vec3 along,
                      float length, float head) {
    for (uint32_t end = 2 * shapes->count; end < 2 * shapes->count + 2; end++) {
        glm_vec3_copy((float *)start, shapes->ends[end]);
        glm_vec3_muladds(along, end % 2 ? length - head : 0, shapes->ends[end]);
        shapes->pairs[end] = end;
        shapes->end_colors[end] = shapes->color;
        shapes->end_atoms[end] = atom;
    }
    add_head(shapes, atom, shapes->ends[2 * shapes->count++ + 1], along, head);
}

static bool allocate_shapes(arrow_shapes *shapes, size_t count, gesso_error *error) {
    gesso_mesh_data *heads = &shapes->heads;
    size_t vertices = count * RINGS * shapes->sides;
    return (shapes->ends = gesso_allocate(2 * count, sizeof(vec3), error)) &&
           (shapes->pairs = gesso_allocate(2 * count, sizeof(uint32_t), error)) &&
           (shapes->end_colors = gesso_allocate(2 * count, sizeof(uint32_t), error)) &&
           (shapes->end_atoms = gesso_allocate(2 * count, sizeof(uint32_t), error)) &&
           (shapes->vertex_atoms = gesso_allocate(vertices, sizeof(uint32_t), error)) &&
           (heads->positions = gesso_allocate(vertices, sizeof(vec3), error)) &&
           (heads->normals = gesso_allocate(vertices, sizeof(vec3), error)) &&
           (heads->colors = gesso_allocate(vertices, sizeof *heads->colors, error)) &&
           (heads->triangles =
                gesso_allocate(2 * count * shapes->sides, sizeof *heads->triangles, error));
}

static void release_shapes(arrow_shapes *shapes) {
    free(shapes->ends);
    free(shapes->pairs);
    free(shapes->end_colors);
    free(shapes->end_atoms);
    free(shapes->vertex_atoms);
    gesso_mesh_data_release(&shapes->heads);
}

static float scale_of(const gesso_arrows *arrows) {
    return arrows->scale > 0 ? arrows->scale : arrows->radius * TYPICAL_LENGTH / arrows->typical;
}

/* A fitted arrow counts from its atom's surface, so that no ball hides a short one. With a given
 * scale it counts from the centre, and its tip is a true place. */
static float hidden_length(const gesso_drawing *drawing, uint32_t atom) {
    const gesso_figure_layer *layer = drawing->figure->layers;
    return !gesso_arrows_are_fitted(drawing->figure->arrows) ? 0
           : layer->style == GESSO_STYLE_SPACEFILL
               ? gesso_molecule_radius(drawing->molecule, atom) * layer->scale
               : drawing->radii[atom];
}

static bool draw_group(gesso_drawing *drawing, const vector_columns *columns,
                       const gesso_atom_group *group) {
    const gesso_figure *figure = drawing->figure;
    float radius = figure->arrows->radius, scale = scale_of(figure->arrows);
    arrow_shapes shapes = {group->atom_count > MANY_ARROWS ? COARSE_SIDES : FINE_SIDES,
                           .color = figure->arrows->color};
    float(*transforms)[16] = gesso_allocate(group->copy_count, sizeof *transforms, drawing->error);
    bool ok = transforms && allocate_shapes(&shapes, group->atom_count, drawing->error);
    for (size_t i = 0; ok && i < group->copy_count; i++) {
        gesso_multiply(figure->transform, group->transforms[i], transforms[i]);
    }
    for (size_t i = 0; ok && i < group->atom_count; i++) {
        vec3 along;
        float size = vector_at(columns, group->atoms[i], along);
        ok = !(size * scale > GESSO_LARGEST_COORDINATE) ||
             gesso_fail(drawing->error, "an arrow is longer than the limit of 1e9");
        if (ok && size * scale > SHAFT_RADIUS * radius) {
            glm_vec3_divs(along, size, along);
            add_arrow(&shapes, group->atoms[i], drawing->molecule->positions[group->atoms[i]],
                      along, hidden_length(drawing, group->atoms[i]) + size * scale,
                      fminf(HEAD_LENGTH * radius, size * scale / 2));
        }
    }
    gesso_piece piece = {.copies = {(float *)transforms, .count = group->copy_count}};
    size_t first_object = drawing->used_objects;
    ok = ok &&
         (shapes.count == 0 ||
          (gesso_draw_sticks(drawing, &piece,
                             (gesso_sticks_desc){shapes.count, shapes.pairs,
                                                 2 * (size_t)shapes.count, shapes.ends[0],
                                                 shapes.end_colors, .radius = SHAFT_RADIUS * radius,
                                                 .hit_indices = shapes.end_atoms}) &&
           gesso_draw_mesh(drawing, &piece, &shapes.heads, shapes.vertex_atoms, true)));
    gesso_note_strays(drawing, group, first_object);
    release_shapes(&shapes);
    free(transforms);
    return ok;
}

bool gesso_draw_arrows(gesso_drawing *drawing) {
    const gesso_figure *figure = drawing->figure;
    gesso_arrows *arrows = figure->arrows;
    vector_columns columns;
    if (!arrows || !find_columns(drawing->molecule, arrows->name, &columns, drawing->error)) {
        return !arrows || (figure->may_be_empty && drawing->molecule->column_count == 0);
    }
    gesso_selected_desc desc = choose_atoms(figure, drawing->molecule);
    gesso_selected *selected = gesso_select_atoms(drawing, desc.selection, desc.without_flags);
    bool ok = selected && (selected->atom_count > 0 || !drawing->is_first || figure->may_be_empty ||
                           gesso_fail(drawing->error, "no atom matches '%s'", arrows->select));
    if (ok && !(arrows->typical > 0)) {
        measure(arrows, drawing->molecule, &columns, selected);
    }
    for (size_t i = 0; ok && arrows->typical > 0 && i < selected->group_count; i++) {
        ok = selected->groups[i].atom_count <= MOST_ARROWS
                 ? draw_group(drawing, &columns, &selected->groups[i])
                 : gesso_fail(drawing->error, "more than the limit of %d arrows", MOST_ARROWS);
    }
    gesso_selected_destroy(selected);
    return ok;
}
