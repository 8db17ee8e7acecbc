/* The atoms that figures show, with their colours, read back from the figures' objects. */
#include "figure/figure.h"
#include "figure/map/drawing.h"

#include <cglm/cglm.h>
#include <gesso/color.h>

#include <stdlib.h>

typedef struct colored_atom {
    uint32_t atom, color;
} colored_atom;

/* The atoms of one object. */
typedef struct collecting {
    const gesso_molecule *molecule;
    const gesso_object *object;
    const gesso_object **listed_in; /* for each atom, the last object that has listed it */
    bool *is_wanted;                /* by atom; NULL for all */
    colored_atom *atoms;
    size_t count;
} collecting;

static void list(collecting *work, uint32_t atom, uint32_t color) {
    if (atom < work->molecule->atom_count && work->listed_in[atom] != work->object &&
        (!work->is_wanted || work->is_wanted[atom])) {
        work->listed_in[atom] = work->object;
        work->atoms[work->count++] = (colored_atom){atom, color & 0xffffff};
    }
}

/* A ribbon or a surface stands for whole residues. */
static void list_mesh(collecting *work) {
    const gesso_mesh_arrays *arrays = &work->object->mesh->arrays;
    const gesso_molecule *molecule = work->molecule;
    for (size_t i = 0; arrays->hit_indices && i < arrays->data.vertex_count; i++) {
        const uint8_t *color = arrays->data.colors ? arrays->data.colors[i] : NULL;
        list(work, arrays->hit_indices[i],
             color ? (uint32_t)(color[0] << 16 | color[1] << 8 | color[2])
                   : gesso_color_pack(work->object->material.color));
    }
    for (size_t i = 0, count = work->count; i < count; i++) {
        const gesso_residue *residue =
            &molecule->residues[molecule->residue_indices[work->atoms[i].atom]];
        for (uint32_t j = 0; j < residue->atom_count; j++) {
            list(work, residue->first_atom + j, work->atoms[i].color);
        }
    }
}

static void list_object(collecting *work) {
    const gesso_object *object = work->object;
    work->count = 0;
    if (object->mesh) {
        list_mesh(work);
    }
    for (size_t i = 0; i < object->spheres.count; i++) {
        if (object->sticks) {
            list(work, object->sticks[i].indices[0], object->sticks[i].colors[0]);
            list(work, object->sticks[i].indices[1], object->sticks[i].colors[1]);
        } else {
            list(work, object->spheres.indices[i], object->spheres.colors[i]);
        }
    }
}

static bool add_copies(gesso_map_drawing *drawing, const collecting *work) {
    const gesso_object *object = work->object;
    size_t total = drawing->atom_colors.count + work->count * object->copy_count;
    if (!GESSO_RESERVE(drawing->atom_positions, 3 * total, drawing->error) ||
        !GESSO_RESERVE(drawing->atom_colors, total, drawing->error)) {
        return false;
    }
    mat4 to_map;
    memcpy(to_map, drawing->desc.transform ? drawing->desc.transform : GESSO_IDENTITY,
           sizeof to_map);
    glm_mat4_inv(to_map, to_map);
    for (const gesso_copy *copy = object->copies; copy < object->copies + object->copy_count;
         copy++) {
        mat4 transform;
        gesso_multiply((float *)to_map, copy->transform, (float *)transform);
        for (size_t i = 0; i < work->count; i++) {
            size_t at = drawing->atom_colors.count++;
            glm_mat4_mulv3(transform, (float *)work->molecule->positions[work->atoms[i].atom], 1,
                           drawing->atom_positions.items + 3 * at);
            drawing->atom_colors.items[at] =
                object->colors_by_copy ? copy->color : work->atoms[i].color;
        }
    }
    return true;
}

static bool mark_wanted(const gesso_map_drawing *drawing, const gesso_figure *figure,
                        collecting *work) {
    gesso_selection *selection = gesso_selection_create(drawing->desc.carve_select, drawing->error);
    gesso_selected *selected =
        selection ? gesso_figure_select(figure, work->molecule, selection, 0, drawing->error)
                  : NULL;
    work->is_wanted =
        selected ? gesso_allocate(work->molecule->atom_count, 1, drawing->error) : NULL;
    for (size_t i = 0; work->is_wanted && i < selected->group_count; i++) {
        for (size_t k = 0; k < selected->groups[i].atom_count; k++) {
            work->is_wanted[selected->groups[i].atoms[k]] = true;
        }
    }
    gesso_selected_destroy(selected);
    gesso_selection_destroy(selection);
    return work->is_wanted != NULL;
}

/* The wall of a pocket stands for no atoms that the map could be seen to fit. */
static bool is_wall(const gesso_figure *figure, const gesso_object *object) {
    bool is = false;
    for (size_t i = 1; i < figure->layer_count; i++) {
        const gesso_figure_layer *layer = &figure->layers[i];
        is |= object->translucency.shell == layer && gesso_is_surface(layer->style) &&
              (layer->surface.whole || layer->surface.pocket);
    }
    return is;
}

static bool collect(gesso_map_drawing *drawing, gesso_map_model model) {
    size_t count = model.molecule->atom_count;
    collecting work = {model.molecule,
                       .listed_in = gesso_allocate(count, sizeof(gesso_object *), drawing->error),
                       .atoms = gesso_allocate(count, sizeof(colored_atom), drawing->error)};
    bool ok = work.listed_in && work.atoms &&
              (!drawing->desc.carve_select || mark_wanted(drawing, model.figure, &work));
    /* Of a binding site, only the ligand and what the caller has added. */
    const gesso_figure_site *site = &model.figure->site;
    bool is_site = site->text && !drawing->desc.carve_select;
    size_t end = is_site ? site->objects[1] : model.figure->object_count;
    for (size_t i = is_site ? site->objects[0] : 0; ok && i < end; i++) {
        work.object = model.figure->objects[i];
        if (!work.object->is_stray && !is_wall(model.figure, work.object)) {
            list_object(&work);
            ok = add_copies(drawing, &work);
        }
    }
    free(work.is_wanted);
    free(work.listed_in);
    free(work.atoms);
    return ok;
}

static bool misses_atoms(const gesso_map_drawing *drawing) {
    float value = NAN;
    for (size_t i = 0; isnan(value) && i < drawing->atom_colors.count; i++) {
        gesso_map_sample(drawing->map, (const float(*)[3])drawing->atom_positions.items + i, 1,
                         &value);
    }
    return isnan(value) && drawing->atom_colors.count > 0;
}

bool gesso_collect_drawn_atoms(gesso_map_drawing *drawing) {
    bool ok = true;
    for (size_t i = 0; ok && i < drawing->desc.model_count; i++) {
        ok = collect(drawing, drawing->desc.models[i]);
    }
    drawing->drawn->misses_models = ok && misses_atoms(drawing);
    return ok;
}
