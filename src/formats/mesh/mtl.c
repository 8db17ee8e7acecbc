#include "formats/mesh/mtl.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/mesh/sibling.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct library {
    gesso_draft *draft;
    gesso_words words;
    /* The material being defined, and what it has been told so far. */
    gesso_mtl_entry *entry;
    gesso_model_material *material;
    bool has_dissolve, has_roughness;
} library;

size_t gesso_mtl_find(const gesso_mtl_entry *entries, size_t count, gesso_text name) {
    size_t index = 0;
    while (index < count && !gesso_texts_equal(entries[index].name, name)) {
        index++;
    }
    return index;
}

static const char *spell(gesso_text word, char text[PATH_MAX]) {
    snprintf(text, PATH_MAX, "%.*s", (int)GESSO_MIN(word.length, PATH_MAX), word.start);
    return text;
}

/* One value stands for all three. */
static bool read_color(gesso_words *words, float color[3]) {
    double values[3];
    if (!gesso_words_real(words, &values[0])) {
        return false;
    }
    values[1] = values[2] = values[0];
    if (gesso_words_more(words) &&
        !(gesso_words_real(words, &values[1]) && gesso_words_real(words, &values[2]))) {
        return false;
    }
    for (size_t i = 0; i < 3; i++) {
        color[i] = gesso_unit_clamp(values[i]);
    }
    return true;
}

static void read_map_option(library *file, gesso_model_slot slot, bool *clamps) {
    gesso_text option = gesso_words_next(&file->words);
    double values[3];
    size_t count = 0;
    while (count < 3 && gesso_words_try_real(&file->words, &values[count])) {
        count++;
    }
    if (count == 0) {
        bool is_on = gesso_text_equals_any_case(gesso_words_next(&file->words), "on");
        *clamps |= is_on && gesso_text_equals_any_case(option, "-clamp");
    } else if (gesso_text_equals_any_case(option, "-s") ||
               gesso_text_equals_any_case(option, "-o")) {
        memcpy(gesso_text_equals_any_case(option, "-s") ? file->entry->scale : file->entry->offset,
               values, GESSO_MIN(count, 2) * sizeof *values);
    } else if (gesso_text_equals_any_case(option, "-bm") && slot == GESSO_MODEL_SLOT_NORMAL) {
        file->material->normal_scale = (float)fmin(fabs(values[0]), 1e3);
    }
}

static bool read_map(library *file, gesso_model_slot slot) {
    bool clamps = false;
    while (gesso_words_more(&file->words) && *file->words.at == '-') {
        read_map_option(file, slot, &clamps);
    }
    char text[PATH_MAX];
    const char *name = spell(gesso_words_rest(&file->words), text);
    if (!*name) {
        return true;
    }
    /* A name is relative to the library, whose folder may not be the model's. */
    char found[PATH_MAX];
    char absolute[PATH_MAX];
    bool is_found = gesso_find_sibling(file->words.path, name, found) && realpath(found, absolute);
    gesso_model_texture *texture = &file->material->textures[slot];
    bool ok = gesso_draft_use_image(file->draft, is_found ? absolute : name, texture);
    if (clamps) {
        texture->sampling.wrap[0] = texture->sampling.wrap[1] = GESSO_WRAP_CLAMP;
    }
    return ok;
}

static bool read_scalar(library *file, gesso_text keyword) {
    gesso_model_material *material = file->material;
    if (gesso_words_more(&file->words) && strncmp(file->words.at, "-halo", strlen("-halo")) == 0) {
        gesso_words_next(&file->words);
    }
    double value;
    if (!gesso_words_real(&file->words, &value)) {
        return false;
    }
    if (gesso_text_equals_any_case(keyword, "d")) {
        material->base_color[3] = gesso_unit_clamp(value);
        file->has_dissolve = true;
    } else if (gesso_text_equals_any_case(keyword, "Tr") && !file->has_dissolve && value < 1) {
        /* Some exporters mean "opaque" by Tr 1, and none means "invisible". */
        material->base_color[3] = gesso_unit_clamp(1 - value);
    } else if (gesso_text_equals_any_case(keyword, "Ns") && !file->has_roughness) {
        material->roughness = gesso_roughness_from_exponent(value);
    } else if (gesso_text_equals_any_case(keyword, "Pr")) {
        material->roughness = gesso_unit_clamp(value);
        material->shading = GESSO_MODEL_SHADING_PBR;
        file->has_roughness = true;
    } else if (gesso_text_equals_any_case(keyword, "Pm")) {
        material->metallic = gesso_unit_clamp(value);
        material->shading = GESSO_MODEL_SHADING_PBR;
    }
    return true;
}

static bool read_statement(library *file, gesso_text keyword) {
    static const char *const scalars[] = {"d", "Tr", "Ns", "Pr", "Pm"};
    for (size_t i = 0; i < GESSO_COUNT(scalars); i++) {
        if (gesso_text_equals_any_case(keyword, scalars[i])) {
            return read_scalar(file, keyword);
        }
    }
    if (gesso_text_equals_any_case(keyword, "Kd")) {
        file->material->has_color = true;
        return read_color(&file->words, file->material->base_color);
    }
    if (gesso_text_equals_any_case(keyword, "Ke")) {
        return read_color(&file->words, file->material->emissive);
    }
    if (gesso_text_equals_any_case(keyword, "map_d")) {
        file->material->alpha_mode = GESSO_MODEL_ALPHA_BLEND;
    }
    return gesso_text_equals_any_case(keyword, "map_Kd")
               ? read_map(file, GESSO_MODEL_SLOT_BASE_COLOR)
           : gesso_text_equals_any_case(keyword, "map_Ke")
               ? read_map(file, GESSO_MODEL_SLOT_EMISSIVE)
           : gesso_text_equals_any_case(keyword, "norm") ? read_map(file, GESSO_MODEL_SLOT_NORMAL)
                                                         : true;
}

static void end_material(const library *file) {
    if (file->material) {
        gesso_settle_classic_material(file->material);
    }
}

static bool read_statements(library *file, gesso_mtl_entry *entries) {
    gesso_model *model = &file->draft->model;
    for (; gesso_words_skip_empty_lines(&file->words); gesso_words_next_line(&file->words)) {
        gesso_text keyword = gesso_words_next(&file->words);
        if (gesso_text_equals_any_case(keyword, "newmtl")) {
            end_material(file);
            size_t index =
                gesso_mtl_find(entries, model->material_count, gesso_words_rest(&file->words));
            *file = (library){.draft = file->draft, .words = file->words};
            if (index < model->material_count && !entries[index].is_defined) {
                file->entry = &entries[index];
                file->entry->is_defined = true;
                file->material = &model->materials[index];
            }
        } else if (file->material && !read_statement(file, keyword)) {
            return false;
        }
    }
    end_material(file);
    return true;
}

static bool read_library(gesso_draft *draft, const char *path, gesso_mtl_entry *entries) {
    gesso_bytes bytes;
    gesso_error cause;
    bool ok = true;
    if (gesso_read_file(path, GESSO_MESH_FILE_LIMIT_BYTES, &bytes, &cause)) {
        library file = {.draft = draft, .words = gesso_words_start(bytes, path, draft->error)};
        ok = read_statements(&file, entries);
    } else if (gesso_is_out_of_memory(&cause)) {
        ok = gesso_fail(draft->error, "%s", cause.message);
    } else {
        gesso_warn(&draft->desc->warnings, "%s", cause.message);
    }
    free(bytes.data);
    return ok;
}

bool gesso_read_mtl(gesso_draft *draft, gesso_text names, gesso_mtl_entry *entries,
                    bool *all_found) {
    char text[PATH_MAX];
    spell(names, text);
    /* The line holds one name with spaces in it, or several that each end in ".mtl". */
    for (char *name = text; *name;) {
        char *end = strcasestr(name, ".mtl ");
        if (end) {
            end += strlen(".mtl");
            *end++ = '\0';
        }
        char path[PATH_MAX];
        if (!gesso_find_sibling(draft->desc->path, name, path)) {
            gesso_warn(&draft->desc->warnings, "%s: cannot find the material library %s",
                       draft->desc->path, name);
            *all_found = false;
        } else if (!read_library(draft, path, entries)) {
            return false;
        }
        name = end ? end + strspn(end, " \t") : name + strlen(name);
    }
    return true;
}
