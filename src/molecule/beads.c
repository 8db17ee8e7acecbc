#include "molecule/beads.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "base/sort.h"
#include "molecule/classify.h"

#include <math.h>
#include <stdlib.h>

enum {
    SAMPLE_COUNT = 16
};

/* Half the sigma of a regular Martini bead. */
static const float MARTINI_RADIUS = 2.35F;

/* As many as a legend holds, and no two alike. */
static const uint32_t TYPE_COLORS[] = {0xe0705f, 0x5b8fd6, 0xe8c552, 0x62b77a, 0xaa77cc, 0xee9a4d,
                                       0x5cc2c7, 0xe592b8, 0x9a7660, 0xaabb22, 0x6666bb, 0xbbbbbb,
                                       0xcc5588, 0x9999ff, 0xddee88, 0x339977, 0x9999aa, 0xbb8822,
                                       0x33ddaa, 0xdd99ff, 0xbb5500, 0x99eecc, 0x557788, 0xffbbbb};

uint32_t gesso_molecule_element_color(const gesso_molecule *molecule, size_t atom) {
    if (molecule->elements[atom] || molecule->bead_radius == 0) {
        return gesso_element_at(molecule->elements[atom])->color;
    }
    /* A numbered type keeps its colour, whichever others a frame has. */
    uint32_t index = molecule->name_indices[atom];
    const gesso_name *name = &molecule->names[index];
    int64_t type;
    const char *stop = gesso_parse_integer(name->text, name->text + sizeof name->text, &type);
    uint64_t choice = stop && !*stop ? (uint64_t)type + GESSO_COUNT(TYPE_COLORS) - 1 : index;
    return TYPE_COLORS[choice % GESSO_COUNT(TYPE_COLORS)];
}

/* The median distance from some atoms to their nearest neighbours. It holds in any unit. */
static float find_spacing(const gesso_molecule *molecule) {
    float samples[3][SAMPLE_COUNT];
    float nearest[SAMPLE_COUNT];
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        const float *position = molecule->positions[molecule->atom_count * i / SAMPLE_COUNT];
        for (int axis = 0; axis < 3; axis++) {
            samples[axis][i] = position[axis];
        }
        nearest[i] = INFINITY;
    }
    for (size_t atom = 0; atom < molecule->atom_count; atom++) {
        const float *position = molecule->positions[atom];
#pragma omp simd
        for (size_t i = 0; i < SAMPLE_COUNT; i++) {
            float x = samples[0][i] - position[0];
            float y = samples[1][i] - position[1];
            float z = samples[2][i] - position[2];
            float square = x * x + y * y + z * z;
            square = square > 0 ? square : INFINITY;
            nearest[i] = GESSO_MIN(nearest[i], square);
        }
    }
    return sqrtf(gesso_median(nearest, SAMPLE_COUNT));
}

float gesso_bead_radius(const gesso_molecule *molecule, float known) {
    uint32_t bead_count = 0;
    for (size_t i = 0; i < molecule->atom_count; i++) {
        bead_count += molecule->elements[i] == 0;
    }
    if (bead_count <= molecule->atom_count / 2) {
        return 0;
    }
    if (known > 0) {
        return known;
    }
    for (size_t i = 0; i < molecule->name_count; i++) {
        if (gesso_is_bead_name(molecule->names[i].text)) {
            return MARTINI_RADIUS;
        }
    }
    float spacing = find_spacing(molecule);
    return isfinite(spacing) ? spacing / 2 : gesso_element_at(0)->radius;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(a, b);
}

bool gesso_sort_bead_names(gesso_builder *builder, gesso_error *error) {
    gesso_names old = builder->atom_names;
    if (builder->view.bead_radius == 0 || !gesso_is_letter(old.names[0].text[0])) {
        return true;
    }
    gesso_name *sorted = gesso_allocate(old.count, sizeof *sorted, error);
    if (!sorted) {
        return false;
    }
    memcpy(sorted, old.names, old.count * sizeof *sorted);
    qsort(sorted, old.count, sizeof *sorted, compare_names);
    builder->atom_names = (gesso_names){0};
    bool ok = gesso_names_add_all(&builder->atom_names,
                                  &(gesso_names){.names = sorted, .count = old.count}, error);
    for (size_t i = 0; ok && i < builder->view.atom_count; i++) {
        uint32_t *index = &builder->name_indices[i];
        gesso_names_find_key(&builder->atom_names, &old.names[*index], index);
    }
    free(sorted);
    gesso_names_free(&old);
    gesso_builder_publish(builder);
    return ok;
}
