/* Atoms so far from the rest that a picture of them all would be blank. They get objects of their
 * own, which framing passes over, and which cost the others none of their precision. */
#include "base/error.h"
#include "base/memory.h"
#include "molecule/measure.h"
#include "scene/figure.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SAMPLES = 256
};

/* The bulk is the cube round the median that holds this share of the atoms. */
static const double BULK_SHARE = 0.9;
/* With an atom this many half sides away, the bulk would span a tenth of the frame. */
static const float FAR_RATIO = 20;
/* In ångströms, so that nothing strays in a scene of a few small molecules. */
static const float LEAST_HALF_SIDE = 5;

static int compare_floats(const void *first, const void *second) {
    float a = *(const float *)first, b = *(const float *)second;
    return (a > b) - (a < b);
}

static float quantile(float *values, size_t count, double share) {
    qsort(values, count, sizeof *values, compare_floats);
    return values[(size_t)(share * (double)(count - 1))];
}

static float offset_from(const float center[3], const float position[3]) {
    float offset = 0;
    for (int axis = 0; axis < 3; axis++) {
        offset = GESSO_MAX(offset, fabsf(position[axis] - center[axis]));
    }
    return offset;
}

gesso_bulk gesso_find_bulk(const gesso_molecule *molecule) {
    size_t count = GESSO_MIN(molecule->atom_count, (size_t)SAMPLES);
    const float *sampled[SAMPLES];
    float values[SAMPLES];
    gesso_bulk bulk;
    for (int axis = 0; axis < 3; axis++) {
        for (size_t i = 0; i < count; i++) {
            sampled[i] = molecule->positions[(uint64_t)i * molecule->atom_count / count];
            values[i] = sampled[i][axis];
        }
        bulk.center[axis] = quantile(values, count, 0.5);
    }
    for (size_t i = 0; i < count; i++) {
        values[i] = offset_from(bulk.center, sampled[i]);
    }
    bulk.reach = FAR_RATIO * fmaxf(quantile(values, count, BULK_SHARE), LEAST_HALF_SIDE);
    float min[3], max[3];
    gesso_molecule_bounds(molecule, min, max);
    bulk.has_strays =
        fmaxf(offset_from(bulk.center, min), offset_from(bulk.center, max)) > bulk.reach;
    return bulk;
}

bool gesso_is_stray(const gesso_drawing *drawing, uint32_t atom) {
    return offset_from(drawing->bulk.center, drawing->molecule->positions[atom]) >
           drawing->bulk.reach;
}

/* `strays` is a group that `selected` already owns. */
static bool split_group(const gesso_drawing *drawing, gesso_atom_group *group,
                        gesso_atom_group *strays, size_t count) {
    size_t copies = group->copy_count;
    *strays = (gesso_atom_group){
        group->part, .atoms = gesso_allocate(count, sizeof *group->atoms, drawing->error),
        .copy_count = copies,
        .copies = gesso_allocate(copies, sizeof *group->copies, drawing->error),
        .transforms = gesso_allocate(copies, sizeof *group->transforms, drawing->error)};
    if (!strays->atoms || !strays->copies || !strays->transforms) {
        return false;
    }
    memcpy(strays->copies, group->copies, copies * sizeof *group->copies);
    memcpy(strays->transforms, group->transforms, copies * sizeof *group->transforms);
    size_t total = group->atom_count;
    group->atom_count = 0;
    for (size_t i = 0; i < total; i++) {
        gesso_atom_group *home = gesso_is_stray(drawing, group->atoms[i]) ? strays : group;
        home->atoms[home->atom_count++] = group->atoms[i];
    }
    return true;
}

bool gesso_split_strays(const gesso_drawing *drawing, gesso_selected *selected) {
    size_t group_count = drawing->bulk.has_strays ? selected->group_count : 0;
    size_t capacity = group_count;
    bool ok = gesso_reserve(&selected->groups, &capacity, 2 * group_count, sizeof *selected->groups,
                            drawing->error);
    for (size_t i = 0; ok && i < group_count; i++) {
        gesso_atom_group *group = &selected->groups[i];
        size_t count = 0;
        for (size_t at = 0; at < group->atom_count; at++) {
            count += gesso_is_stray(drawing, group->atoms[at]);
        }
        ok = count == 0 || count == group->atom_count ||
             split_group(drawing, group, &selected->groups[selected->group_count++], count);
    }
    return ok;
}

void gesso_warn_of_strays(const gesso_drawing *drawing, const gesso_warnings *warnings) {
    if (!drawing->shows_bulk || !drawing->shows_stray) {
        return;
    }
    const gesso_molecule *molecule = drawing->molecule;
    size_t count = 0;
    for (uint32_t atom = 0; atom < molecule->atom_count; atom++) {
        count += gesso_is_stray(drawing, atom);
    }
    gesso_atom_site site = gesso_site_of(molecule, drawing->stray, GESSO_IDENTITY);
    char others[sizeof "; there are 18446744073709551615 such atoms"];
    snprintf(others, sizeof others, "; there are %zu such atoms", count);
    gesso_warn(warnings, "%s: atom %u (%s) is too far from the rest to be framed, at %g %g %g%s",
               gesso_molecule_path(molecule), site.atom + 1, site.name, site.position[0],
               site.position[1], site.position[2], count > 1 ? others : "");
}

bool gesso_is_measured(const gesso_drawing *drawing, const gesso_selected *selected,
                       const gesso_atom_group *group) {
    bool has_bulk = false;
    for (size_t i = 0; !has_bulk && i < selected->group_count; i++) {
        has_bulk = !gesso_is_stray(drawing, selected->groups[i].atoms[0]);
    }
    return !has_bulk || !gesso_is_stray(drawing, group->atoms[0]);
}

void gesso_note_strays(gesso_drawing *drawing, const gesso_atom_group *group, size_t first) {
    bool is_stray = gesso_is_stray(drawing, group->atoms[0]);
    for (size_t i = first; i < drawing->used_objects; i++) {
        drawing->figure->objects[i]->is_stray = is_stray;
    }
    drawing->stray = drawing->shows_stray ? drawing->stray : group->atoms[0];
    drawing->shows_stray |= is_stray;
    drawing->shows_bulk |= !is_stray;
}
