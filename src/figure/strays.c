/* Atoms and copies so far from the rest that a picture of them all would be blank. They get objects
 * of their own, which framing passes over, and which cost the others none of their precision. */
#include "base/error.h"
#include "base/memory.h"
#include "base/sort.h"
#include "figure/figure.h"
#include "molecule/measure.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SAMPLES = 256,
    NAME_BYTES = 96
};

/* The bulk is the cube round the median that holds this share of the atoms. */
static const double BULK_SHARE = 0.9;
/* With an atom this many half sides away, the bulk would span a tenth of the frame. */
static const float FAR_RATIO = 20;
/* In ångströms, so that nothing strays in a scene of a few small molecules. */
static const float LEAST_HALF_SIDE = 5;

static float quantile(float *values, size_t count, double share) {
    qsort(values, count, sizeof *values, gesso_compare_floats);
    return values[(size_t)(share * (double)(count - 1))];
}

static float offset_from(const float center[3], const float position[3]) {
    float offset = 0;
    for (int axis = 0; axis < 3; axis++) {
        offset = GESSO_MAX(offset, fabsf(position[axis] - center[axis]));
    }
    return offset;
}

/* A small molecule with no copies can have no strays, and needs no medians. */
static gesso_bulk bulk_of_atoms(const gesso_molecule *molecule, bool has_copies) {
    float min[3], max[3];
    gesso_molecule_bounds(molecule, min, max);
    if (!has_copies && offset_from(min, max) <= FAR_RATIO * LEAST_HALF_SIDE) {
        return (gesso_bulk){{min[0], min[1], min[2]}, FAR_RATIO * LEAST_HALF_SIDE, false};
    }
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
    bulk.has_strays =
        fmaxf(offset_from(bulk.center, min), offset_from(bulk.center, max)) > bulk.reach;
    return bulk;
}

static float offset_of_copy(const gesso_drawing *drawing, const float center[3],
                            const float transform[16], float place[3]) {
    for (int axis = 0; axis < 3; axis++) {
        place[axis] = transform[12 + axis];
        for (int column = 0; column < 3; column++) {
            place[axis] += transform[4 * column + axis] * drawing->atoms.center[column];
        }
    }
    return offset_from(center, place);
}

/* Two copies have no median, so the bulk is round the copy that moves the atoms least. */
static gesso_bulk bulk_of_copies(const gesso_drawing *drawing) {
    const gesso_assembly *assembly = drawing->figure->assembly;
    const gesso_assembly_part *end = assembly->parts + assembly->part_count;
    gesso_bulk bulk = {0};
    float place[3];
    float least = INFINITY;
    for (const gesso_assembly_part *part = assembly->parts; part < end; part++) {
        for (size_t i = 0; i < part->transform_count; i++) {
            float offset =
                offset_of_copy(drawing, drawing->atoms.center, part->transforms[i], place);
            if (offset < least) {
                least = offset;
                memcpy(bulk.center, place, sizeof place);
            }
        }
    }
    float offsets[SAMPLES] = {0};
    size_t count = GESSO_MIN(assembly->copy_count, (size_t)SAMPLES);
    size_t number = 0;
    float most = 0;
    for (const gesso_assembly_part *part = assembly->parts; part < end; part++) {
        for (size_t i = 0; i < part->transform_count; i++) {
            float offset = offset_of_copy(drawing, bulk.center, part->transforms[i], place);
            offsets[number++ * count / assembly->copy_count] = offset;
            most = fmaxf(most, offset);
        }
    }
    bulk.reach = drawing->atoms.reach + FAR_RATIO * quantile(offsets, count, BULK_SHARE);
    bulk.has_strays = most > bulk.reach;
    return bulk;
}

void gesso_find_bulk(gesso_drawing *drawing) {
    drawing->atoms = bulk_of_atoms(drawing->molecule, drawing->figure->assembly->copy_count > 1);
    drawing->copies = bulk_of_copies(drawing);
}

bool gesso_is_stray_atom(const gesso_drawing *drawing, uint32_t atom) {
    return offset_from(drawing->atoms.center, drawing->molecule->positions[atom]) >
           drawing->atoms.reach;
}

static bool is_stray_copy(const gesso_drawing *drawing, const float transform[16]) {
    return offset_of_copy(drawing, drawing->copies.center, transform, (float[3]){0}) >
           drawing->copies.reach;
}

static bool is_stray(const gesso_drawing *drawing, const gesso_atom_group *group) {
    return gesso_is_stray_atom(drawing, group->atoms[0]) ||
           is_stray_copy(drawing, group->transforms[0]);
}

static void *copy_of(const void *items, size_t count, size_t size, gesso_error *error) {
    void *copy = gesso_allocate(count, size, error);
    return copy ? memcpy(copy, items, count * size) : NULL;
}

/* Appends a twin of the group to a selection that has room for it. */
static gesso_atom_group *add_twin(gesso_selected *selected, const gesso_atom_group *group,
                                  gesso_error *error) {
    gesso_atom_group *twin = &selected->groups[selected->group_count++];
    *twin = *group;
    twin->atoms = copy_of(group->atoms, group->atom_count, sizeof *group->atoms, error);
    twin->copies = copy_of(group->copies, group->copy_count, sizeof *group->copies, error);
    twin->transforms =
        copy_of(group->transforms, group->copy_count, sizeof *group->transforms, error);
    return twin->atoms && twin->copies && twin->transforms ? twin : NULL;
}

/* These two return how many of the group's atoms, or copies, are strays or else are not. With
 * `drops` they leave it only those. */
typedef size_t sieve(const gesso_drawing *drawing, gesso_atom_group *group, bool strays,
                     bool drops);

static size_t sift_atoms(const gesso_drawing *drawing, gesso_atom_group *group, bool strays,
                         bool drops) {
    size_t count = 0;
    for (size_t i = 0; i < group->atom_count; i++) {
        if (gesso_is_stray_atom(drawing, group->atoms[i]) == strays) {
            group->atoms[drops ? count : i] = group->atoms[i];
            count++;
        }
    }
    group->atom_count = drops ? count : group->atom_count;
    return count;
}

static size_t sift_copies(const gesso_drawing *drawing, gesso_atom_group *group, bool strays,
                          bool drops) {
    size_t count = 0;
    for (size_t i = 0; i < group->copy_count; i++) {
        if (is_stray_copy(drawing, group->transforms[i]) == strays) {
            size_t home = drops ? count : i;
            group->copies[home] = group->copies[i];
            memmove(group->transforms[home], group->transforms[i], sizeof *group->transforms);
            count++;
        }
    }
    group->copy_count = drops ? count : group->copy_count;
    return count;
}

static bool split(const gesso_drawing *drawing, gesso_selected *selected, sieve *sift) {
    size_t group_count = selected->group_count;
    size_t capacity = group_count;
    bool ok = gesso_reserve(&selected->groups, &capacity, 2 * group_count, sizeof *selected->groups,
                            drawing->error);
    for (size_t i = 0; ok && i < group_count; i++) {
        gesso_atom_group *group = &selected->groups[i];
        if (sift(drawing, group, true, false) > 0 && sift(drawing, group, false, false) > 0) {
            gesso_atom_group *twin = add_twin(selected, group, drawing->error);
            ok = twin && sift(drawing, twin, true, true) && sift(drawing, group, false, true);
        }
    }
    return ok;
}

bool gesso_split_strays(const gesso_drawing *drawing, gesso_selected *selected) {
    return (!drawing->atoms.has_strays || split(drawing, selected, sift_atoms)) &&
           (!drawing->copies.has_strays || split(drawing, selected, sift_copies));
}

bool gesso_is_measured(const gesso_drawing *drawing, const gesso_selected *selected,
                       const gesso_atom_group *group) {
    bool has_bulk = false;
    for (size_t i = 0; !has_bulk && i < selected->group_count; i++) {
        has_bulk = !is_stray(drawing, &selected->groups[i]);
    }
    return !has_bulk || !is_stray(drawing, group);
}

void gesso_note_strays(gesso_drawing *drawing, const gesso_atom_group *group, size_t first) {
    for (size_t i = first; i < drawing->used_objects; i++) {
        drawing->figure->objects[i]->is_stray = is_stray(drawing, group);
    }
    drawing->stray_atom = drawing->shows_stray_atom ? drawing->stray_atom : group->atoms[0];
    drawing->shows_stray_atom |= gesso_is_stray_atom(drawing, group->atoms[0]);
    drawing->shows_stray_copy |= is_stray_copy(drawing, group->transforms[0]);
    drawing->shows_bulk |= !is_stray(drawing, group);
}

static void warn(const gesso_drawing *drawing, const gesso_warnings *warnings, const char *first,
                 const float at[3], size_t count) {
    char others[sizeof "; it is one of 18446744073709551615"];
    snprintf(others, sizeof others, "; it is one of %zu", count);
    gesso_warn(warnings, "%s: %s is too far from the rest to be framed, at %g %g %g%s",
               gesso_molecule_path(drawing->molecule), first, at[0], at[1], at[2],
               count > 1 ? others : "");
}

static void warn_of_atoms(const gesso_drawing *drawing, const gesso_warnings *warnings) {
    const gesso_molecule *molecule = drawing->molecule;
    size_t count = 0;
    for (uint32_t atom = 0; atom < molecule->atom_count; atom++) {
        count += gesso_is_stray_atom(drawing, atom);
    }
    gesso_atom_site site = gesso_site_of(molecule, drawing->stray_atom, GESSO_IDENTITY);
    char first[NAME_BYTES];
    snprintf(first, sizeof first, "atom %u (%s)", site.atom + 1, site.name);
    warn(drawing, warnings, first, molecule->positions[site.atom], count);
}

static void warn_of_copies(const gesso_drawing *drawing, const gesso_warnings *warnings) {
    const gesso_assembly *assembly = drawing->figure->assembly;
    char first[NAME_BYTES] = "";
    float place[3] = {0};
    size_t count = 0;
    size_t number = 1;
    for (size_t part = 0; part < assembly->part_count; part++) {
        for (size_t i = 0; i < assembly->parts[part].transform_count; i++, number++) {
            const float *transform = assembly->parts[part].transforms[i];
            if (is_stray_copy(drawing, transform) && count++ == 0) {
                offset_of_copy(drawing, drawing->copies.center, transform, place);
                snprintf(first, sizeof first, "copy %zu of assembly %s", number, assembly->id.text);
            }
        }
    }
    warn(drawing, warnings, first, place, count);
}

void gesso_warn_of_strays(const gesso_drawing *drawing, const gesso_warnings *warnings) {
    if (drawing->shows_bulk && drawing->shows_stray_atom) {
        warn_of_atoms(drawing, warnings);
    }
    if (drawing->shows_bulk && drawing->shows_stray_copy) {
        warn_of_copies(drawing, warnings);
    }
}
