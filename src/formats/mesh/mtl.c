#include "formats/mesh/mtl.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/mesh/sibling.h"
#include "os/paths.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct library {
    gesso_draft *draft;
    gesso_words words;
    bool has_warned_of_spectrum;
    /* The material being defined, and what it has been told so far. */
    gesso_mtl_entry *entry;
    gesso_model_material *material;
    bool has_dissolve, has_roughness;
    gesso_model_texture mask;
} library;

static const struct {
    const char *keyword;
    gesso_model_slot slot;
    gesso_model_image_use use;
} MAPS[] = {{"map_Kd", GESSO_MODEL_SLOT_BASE_COLOR, GESSO_MODEL_IMAGE_COLOR},
            {"map_Ke", GESSO_MODEL_SLOT_EMISSIVE, GESSO_MODEL_IMAGE_COLOR},
            {"norm", GESSO_MODEL_SLOT_NORMAL, GESSO_MODEL_IMAGE_AS_STORED}};

/* From CIE XYZ to linear sRGB (IEC 61966-2-1). */
static const double XYZ_TO_RGB[3][3] = {
    {3.2406, -1.5372, -0.4986}, {-0.9689, 1.8758, 0.0415}, {0.0557, -0.2040, 1.0570}};

static const char *spell(gesso_text word, char text[PATH_MAX]) {
    snprintf(text, PATH_MAX, "%.*s", (int)GESSO_MIN(word.length, PATH_MAX), word.start);
    return text;
}

static bool take_word(gesso_words *words, const char *word) {
    gesso_words ahead = *words;
    bool found = gesso_text_equals_any_case(gesso_words_next(&ahead), word);
    words->at = found ? ahead.at : words->at;
    return found;
}

/* Returns whether the colour is given as a spectrum, which is not read. */
static bool skip_spectrum(library *file) {
    if (!take_word(&file->words, "spectral")) {
        return false;
    }
    if (!file->has_warned_of_spectrum) {
        gesso_warn(&file->draft->desc->warnings, "%s:%zu: spectral colours are not read",
                   file->words.path, gesso_words_line(&file->words));
        file->has_warned_of_spectrum = true;
    }
    return true;
}

/* One value stands for all three. */
static bool read_color(gesso_words *words, float color[3]) {
    bool is_xyz = take_word(words, "xyz");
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
        const double *row = XYZ_TO_RGB[i];
        double linear = row[0] * values[0] + row[1] * values[1] + row[2] * values[2];
        color[i] = is_xyz ? gesso_unit_to_srgb(linear) : gesso_unit_clamp(values[i]);
    }
    return true;
}

static void read_map_option(library *file, bool is_normal_map, bool *clamps) {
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
    } else if (gesso_text_equals_any_case(option, "-bm") && is_normal_map) {
        file->material->normal_scale = (float)fmin(fabs(values[0]), 1e3);
    }
}

static bool read_map(library *file, gesso_model_image_use use, gesso_model_texture *texture) {
    bool clamps = false;
    while (gesso_words_more(&file->words) && *file->words.at == '-') {
        read_map_option(file, texture == &file->material->textures[GESSO_MODEL_SLOT_NORMAL],
                        &clamps);
    }
    char name[PATH_MAX];
    if (!*spell(gesso_words_rest(&file->words), name)) {
        return true;
    }
    /* A name is relative to the library, or else to the model, whose folder may be another. */
    const gesso_model_desc *desc = file->draft->desc;
    char found[PATH_MAX];
    char absolute[PATH_MAX];
    gesso_sibling result = gesso_find_sibling(desc, file->words.path, name, found);
    if (result == GESSO_SIBLING_OUTSIDE &&
        gesso_find_sibling(desc, desc->path, name, found) == GESSO_SIBLING_MISSING) {
        gesso_warn_of_sibling(file->draft, result, "texture", name);
        return true;
    }
    bool is_found = result == GESSO_SIBLING_FOUND && gesso_path_resolve(found, absolute);
    gesso_model_image image = {is_found ? absolute : name, .use = use};
    bool ok = gesso_draft_use_image(file->draft, image, texture);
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
    gesso_model_material *material = file->material;
    if (gesso_text_equals_any_case(keyword, "Kd") && !skip_spectrum(file)) {
        material->has_color = true;
        return read_color(&file->words, material->base_color);
    }
    if (gesso_text_equals_any_case(keyword, "Ke") && !skip_spectrum(file)) {
        return read_color(&file->words, material->emissive);
    }
    if (gesso_text_equals_any_case(keyword, "map_d")) {
        material->alpha_mode = GESSO_MODEL_ALPHA_BLEND;
        return read_map(file, GESSO_MODEL_IMAGE_MASK, &file->mask);
    }
    for (size_t i = 0; i < GESSO_COUNT(MAPS); i++) {
        if (gesso_text_equals_any_case(keyword, MAPS[i].keyword)) {
            return read_map(file, MAPS[i].use, &material->textures[MAPS[i].slot]);
        }
    }
    return true;
}

/* Puts the mask on the colour map, or in its place. */
static bool apply_mask(const library *file) {
    gesso_model_texture *base = &file->material->textures[GESSO_MODEL_SLOT_BASE_COLOR];
    if (!base->present) {
        *base = file->mask;
        return true;
    }
    const gesso_model_image *images = file->draft->model.images;
    gesso_model_image masked = {images[base->image].path, .has_mask = true, file->mask.image};
    /* Exporters name the colour map twice to ask for its own alpha. */
    if (strcmp(masked.path, images[masked.mask].path) == 0) {
        return true;
    }
    gesso_sampling sampling = base->sampling;
    bool ok = gesso_draft_use_image(file->draft, masked, base);
    base->sampling = sampling;
    return ok;
}

static bool end_material(const library *file) {
    if (file->material) {
        gesso_settle_classic_material(file->material);
    }
    return !file->material || !file->mask.present || apply_mask(file);
}

/* A material that no face uses, or that is defined already, is passed over. */
static void start_material(library *file, const gesso_mtl_table *table) {
    gesso_text_key name = {.text = gesso_words_rest(&file->words)};
    const size_t *index = gesso_text_index_find(&table->numbers, name);
    *file =
        (library){file->draft, file->words, .has_warned_of_spectrum = file->has_warned_of_spectrum};
    if (index && !table->entries[*index].is_defined) {
        file->entry = &table->entries[*index];
        file->entry->is_defined = true;
        file->material = &file->draft->model.materials[*index];
    }
}

static bool read_statements(library *file, const gesso_mtl_table *table) {
    for (; gesso_words_skip_empty_lines(&file->words); gesso_words_next_line(&file->words)) {
        gesso_text keyword = gesso_words_next(&file->words);
        if (gesso_text_equals_any_case(keyword, "newmtl")) {
            if (!end_material(file)) {
                return false;
            }
            start_material(file, table);
        } else if (file->material && !read_statement(file, keyword)) {
            return false;
        }
    }
    return end_material(file);
}

static bool read_library(gesso_draft *draft, const char *path, const gesso_mtl_table *table) {
    gesso_bytes bytes;
    gesso_error cause;
    bool ok = true;
    if (gesso_read_file(path, GESSO_MESH_FILE_LIMIT_BYTES, &bytes, &cause)) {
        library file = {.draft = draft, .words = gesso_words_start(bytes, path, draft->error)};
        ok = read_statements(&file, table);
    } else if (gesso_is_out_of_memory(&cause)) {
        ok = gesso_pass_on(draft->error, &cause);
    } else {
        gesso_warn(&draft->desc->warnings, "%s", cause.message);
    }
    free(bytes.data);
    return ok;
}

bool gesso_read_mtl(gesso_draft *draft, gesso_text names, const gesso_mtl_table *table,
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
        gesso_sibling result = gesso_find_sibling(draft->desc, draft->desc->path, name, path);
        if (result != GESSO_SIBLING_FOUND) {
            gesso_warn_of_sibling(draft, result, "material library", name);
            *all_found = false;
        } else if (!read_library(draft, path, table)) {
            return false;
        }
        name = end ? end + strspn(end, " \t") : name + strlen(name);
    }
    return true;
}
