/* Wavefront OBJ: from separately indexed corners to meshes, one for each material. */
#include "formats/mesh/obj.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/mesh/mtl.h"
#include "formats/mesh/surface.h"
#include "geometry/mesh_data.h"

#include <stdlib.h>

enum {
    MOST_MATERIALS = 65536,
    MOST_LIBRARIES = 256
};

typedef struct assembly {
    gesso_draft *draft;
    gesso_obj obj;
    gesso_surface surface;
    bool uses[GESSO_OBJ_LISTS], has_colors, has_byte_colors;
    gesso_mtl_table materials;
} assembly;

static void survey_chunks(assembly *work) {
    bool has_warned = false;
    for (size_t i = 0; i < work->obj.chunk_count; i++) {
        const gesso_obj_chunk *chunk = &work->obj.chunks[i];
        work->surface.mesh.triangle_count += chunk->corner_count / 3;
        work->has_colors |= chunk->has_colors;
        work->has_byte_colors |= chunk->has_byte_colors;
        for (size_t list = 0; list < GESSO_OBJ_LISTS; list++) {
            work->uses[list] |= chunk->uses[list];
        }
        if (chunk->first_ignored && !has_warned && work->obj.counts[GESSO_OBJ_POSITION]) {
            gesso_words words = chunk->words;
            words.at = chunk->first_ignored;
            gesso_text keyword = gesso_words_next(&words);
            gesso_warn(&work->draft->desc->warnings, "%s:%zu: '%.*s' statements are not drawn",
                       words.path, gesso_words_line(&words), GESSO_QUOTE(keyword));
            has_warned = true;
        }
    }
}

static bool convert_colors(assembly *work) {
    gesso_mesh_data *mesh = &work->surface.mesh;
    mesh->colors = gesso_allocate(mesh->vertex_count, sizeof *mesh->colors, work->draft->error);
    double scale = work->has_byte_colors ? 1.0 / UINT8_MAX : 1;
    for (size_t vertex = 0; mesh->colors && vertex < mesh->vertex_count; vertex++) {
        const float *color = work->obj.colors[vertex];
        for (size_t i = 0; i < 4; i++) {
            mesh->colors[vertex][i] =
                i < 3 && color[3] > 0 ? gesso_unit_to_byte(color[i] * scale) : UINT8_MAX;
        }
    }
    return mesh->colors != NULL;
}

/* Makes vertex i from the indices in keys[i]. */
static bool gather_vertices(assembly *work, const gesso_key *keys, size_t count) {
    gesso_mesh_data *mesh = &work->surface.mesh;
    gesso_error *error = work->draft->error;
    uint32_t *picks = gesso_allocate(count, sizeof *picks, error);
    for (size_t i = 0; picks && i < count; i++) {
        picks[i] = keys[i].words[GESSO_OBJ_POSITION];
    }
    bool ok = picks && gesso_mesh_data_pick(mesh, picks, count, mesh, error);
    free(picks);
    if (ok && work->uses[GESSO_OBJ_TEXCOORD]) {
        mesh->texcoords = gesso_allocate(count, sizeof *mesh->texcoords, error);
        ok = mesh->texcoords != NULL;
    }
    if (ok && work->uses[GESSO_OBJ_NORMAL]) {
        mesh->normals = gesso_allocate(count, sizeof *mesh->normals, error);
        ok = mesh->normals != NULL;
    }
    for (size_t i = 0; ok && i < count; i++) {
        uint32_t texcoord = keys[i].words[GESSO_OBJ_TEXCOORD];
        uint32_t normal = keys[i].words[GESSO_OBJ_NORMAL];
        if (mesh->texcoords && texcoord != GESSO_NO_INDEX) {
            memcpy(mesh->texcoords[i], work->obj.texcoords[texcoord], sizeof(float[2]));
        }
        if (mesh->normals && normal != GESSO_NO_INDEX) {
            memcpy(mesh->normals[i], work->obj.normals[normal], sizeof(float[3]));
        }
    }
    return ok;
}

static bool weld_corners(assembly *work) {
    gesso_mesh_data *mesh = &work->surface.mesh;
    gesso_error *error = work->draft->error;
    gesso_key *corners = gesso_allocate_aligned(mesh->triangle_count, sizeof(gesso_key[3]), error);
    for (size_t i = 0, at = 0; corners && i < work->obj.chunk_count; i++) {
        const gesso_obj_chunk *chunk = &work->obj.chunks[i];
        if (chunk->corner_count) {
            memcpy(corners + at, chunk->corners, chunk->corner_count * sizeof *corners);
        }
        at += chunk->corner_count;
    }
    gesso_welded welded = {0};
    bool ok = corners && gesso_weld_triangles(corners, sizeof(gesso_key[3]), mesh->triangle_count,
                                              &welded, error);
    free(corners);
    mesh->triangles = welded.triangles;
    ok = ok && gather_vertices(work, welded.keys, welded.key_count);
    free(welded.keys);
    return ok;
}

/* Where every corner has one index for all its lists, that is its vertex, and no welding is due. */
static bool has_single_indices(const assembly *work) {
    for (size_t list = 1; list < GESSO_OBJ_LISTS; list++) {
        if (work->uses[list] && work->obj.counts[list] < work->obj.counts[GESSO_OBJ_POSITION]) {
            return false;
        }
        for (size_t i = 0; work->uses[list] && i < work->obj.chunk_count; i++) {
            const gesso_obj_chunk *chunk = &work->obj.chunks[i];
            for (size_t corner = 0; corner < chunk->corner_count; corner++) {
                if (chunk->corners[corner].words[list] != chunk->corners[corner].words[0]) {
                    return false;
                }
            }
        }
    }
    return true;
}

static bool take_single_indices(assembly *work) {
    gesso_mesh_data *mesh = &work->surface.mesh;
    if (work->uses[GESSO_OBJ_TEXCOORD]) {
        mesh->texcoords = work->obj.texcoords;
        work->obj.texcoords = NULL;
    }
    if (work->uses[GESSO_OBJ_NORMAL]) {
        mesh->normals = work->obj.normals;
        work->obj.normals = NULL;
    }
    mesh->triangles =
        gesso_allocate_aligned(mesh->triangle_count, sizeof *mesh->triangles, work->draft->error);
    uint32_t *next = (uint32_t *)mesh->triangles;
    for (size_t i = 0; next && i < work->obj.chunk_count; i++) {
        const gesso_obj_chunk *chunk = &work->obj.chunks[i];
        for (size_t corner = 0; corner < chunk->corner_count; corner++) {
            *next++ = chunk->corners[corner].words[GESSO_OBJ_POSITION];
        }
    }
    return mesh->triangles != NULL;
}

static bool build_mesh(assembly *work) {
    gesso_draft *draft = work->draft;
    size_t triangle_count = work->surface.mesh.triangle_count;
    if (triangle_count > GESSO_MOST_MESH_ITEMS) {
        return gesso_draft_fail(draft, "more than %d triangles", GESSO_MOST_MESH_ITEMS);
    }
    const gesso_obj_chunk *sampled = work->obj.chunks;
    while (triangle_count && sampled->corner_count == 0) {
        sampled++;
    }
    if (!gesso_draft_narrow(draft, &work->surface, work->obj.positions,
                            work->obj.counts[GESSO_OBJ_POSITION],
                            triangle_count ? sampled->corners->words : NULL,
                            triangle_count ? sampled->corner_count : 0, GESSO_OBJ_LISTS)) {
        return false;
    }
    bool ok = !work->has_colors || convert_colors(work);
    if (ok && triangle_count) {
        ok = has_single_indices(work) ? take_single_indices(work) : weld_corners(work);
    }
    return gesso_draft_blame(draft, ok);
}

static bool find_material(assembly *work, gesso_text name, uint32_t *index) {
    gesso_draft *draft = work->draft;
    gesso_mtl_table *table = &work->materials;
    size_t count = draft->model.material_count;
    const size_t *number =
        gesso_text_index_add(&table->numbers, (gesso_text_key){.text = name}, count, draft->error);
    if (!number) {
        return gesso_draft_blame(draft, false);
    }
    *index = (uint32_t)*number;
    if (*index < count) {
        return true;
    }
    if (count == MOST_MATERIALS) {
        return gesso_draft_fail(draft, "more than %d materials", MOST_MATERIALS);
    }
    if (!gesso_reserve(&table->entries, &table->capacity, count + 1, sizeof *table->entries,
                       draft->error)) {
        return gesso_draft_blame(draft, false);
    }
    table->entries[count] = (gesso_mtl_entry){.name = name, .scale = {1, 1}};
    return gesso_draft_add_material(draft) != NULL;
}

/* Gives the triangles from `*next` up to `end` a material, which exists only once it is used. */
static bool assign_run(assembly *work, gesso_text name, size_t *next, size_t end) {
    gesso_surface *surface = &work->surface;
    uint32_t material = 0;
    if (*next < end && !find_material(work, name, &material)) {
        return false;
    }
    if (material > 0 && !surface->triangle_materials) {
        surface->triangle_materials =
            gesso_allocate(surface->mesh.triangle_count, sizeof(uint32_t), work->draft->error);
        if (!surface->triangle_materials) {
            return gesso_draft_blame(work->draft, false);
        }
    }
    for (size_t i = *next; material > 0 && i < end; i++) {
        surface->triangle_materials[i] = material;
    }
    *next = end;
    return true;
}

static bool assign_materials(assembly *work) {
    gesso_text name = {"", 0};
    size_t next = 0;
    size_t first = 0;
    for (size_t i = 0; i < work->obj.chunk_count; first += work->obj.chunks[i++].corner_count / 3) {
        const gesso_obj_chunk *chunk = &work->obj.chunks[i];
        for (size_t n = 0; n < chunk->note_count; n++) {
            if (chunk->notes[n].is_library) {
                continue;
            }
            if (!assign_run(work, name, &next, first + chunk->notes[n].triangle)) {
                return false;
            }
            name = chunk->notes[n].name;
        }
    }
    return assign_run(work, name, &next, first);
}

static bool is_listed(const gesso_text *names, size_t count, gesso_text name) {
    while (count > 0 && !gesso_texts_equal(names[count - 1], name)) {
        count--;
    }
    return count > 0;
}

/* Lists each "mtllib" line once: exporters repeat them for every object. */
static bool list_libraries(const assembly *work, gesso_text names[MOST_LIBRARIES], size_t *count) {
    for (size_t i = 0; i < work->obj.chunk_count; i++) {
        const gesso_obj_chunk *chunk = &work->obj.chunks[i];
        for (size_t n = 0; n < chunk->note_count; n++) {
            if (!chunk->notes[n].is_library || is_listed(names, *count, chunk->notes[n].name)) {
                continue;
            }
            if (*count == MOST_LIBRARIES) {
                return gesso_draft_fail(work->draft, "more than %d material libraries",
                                        MOST_LIBRARIES);
            }
            names[(*count)++] = chunk->notes[n].name;
        }
    }
    return true;
}

static bool read_libraries(assembly *work) {
    gesso_draft *draft = work->draft;
    gesso_text libraries[MOST_LIBRARIES];
    size_t count = 0;
    bool ok = list_libraries(work, libraries, &count);
    bool all_found = count > 0;
    for (size_t i = 0; ok && i < count; i++) {
        ok = gesso_read_mtl(draft, libraries[i], &work->materials, &all_found);
    }
    for (size_t i = 0; ok && all_found && i < draft->model.material_count; i++) {
        gesso_text name = work->materials.entries[i].name;
        if (!work->materials.entries[i].is_defined && name.length > 0) {
            gesso_warn(&draft->desc->warnings, "%s: no library defines the material %.*s",
                       draft->desc->path, (int)GESSO_MIN(name.length, 256), name.start);
            break;
        }
    }
    return ok;
}

/* Applies each material's scale and offset, and turns v over. */
static void place_textures(const assembly *work) {
    const gesso_draft *draft = work->draft;
    for (size_t i = 0; i < draft->placement_count; i++) {
        const gesso_mesh_data *mesh = &draft->model.meshes[draft->placements[i].mesh];
        for (size_t vertex = 0; mesh->texcoords && vertex < mesh->vertex_count; vertex++) {
            const gesso_mtl_entry *entry = &work->materials.entries[draft->placements[i].material];
            float *uv = mesh->texcoords[vertex];
            uv[0] = (float)(uv[0] * entry->scale[0] + entry->offset[0]);
            uv[1] = (float)(1 - (uv[1] * entry->scale[1] + entry->offset[1]));
        }
    }
}

bool gesso_read_obj(gesso_draft *draft, gesso_bytes file) {
    assembly work = {.draft = draft};
    bool ok = gesso_obj_parse(gesso_words_start(file, draft->desc->path, draft->error), &work.obj);
    if (ok) {
        survey_chunks(&work);
    }
    ok = ok && build_mesh(&work) && assign_materials(&work) && read_libraries(&work);
    gesso_obj_release(&work.obj);
    ok = ok && gesso_draft_add_surface(draft, &work.surface);
    if (ok) {
        place_textures(&work);
    }
    gesso_surface_release(&work.surface);
    free(work.materials.entries);
    gesso_text_index_release(&work.materials.numbers);
    return ok;
}
