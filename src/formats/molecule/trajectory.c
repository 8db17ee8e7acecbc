#include <gesso/trajectory.h>

#include "base/error.h"
#include "base/memory.h"
#include "formats/molecule/lammps_units.h"
#include "formats/molecule/source.h"
#include "formats/molecule/vectors.h"
#include "molecule/measure.h"

#include <stdlib.h>

/* One file of a run. */
typedef struct run_part {
    char *path;
    size_t first_frame;
} run_part;

/* A frame is read beside the present one, so that a failure changes nothing. */
struct gesso_trajectory {
    gesso_source *source;     /* of the part that is open */
    gesso_molecule_desc file; /* how to open any */
    char *format;
    run_part *parts;
    size_t part_count, open_part;
    size_t placed_count; /* of the parts whose first frame is known */
    size_t frame_count;  /* 0 until the last part has been counted */
    size_t atom_count;   /* of the topology, if there is one */
    gesso_builder *present;
    gesso_builder *spare; /* positions alone, for a format that holds nothing else */
    size_t frame;
    gesso_moment moment; /* of that frame, to come back to after an empty one */
    gesso_type_rules types;
    float bead_radius; /* the first frame's, so that beads keep their size */
};

#define SWAP(type, a, b)                                                                           \
    do {                                                                                           \
        type held = a;                                                                             \
        (a) = b;                                                                                   \
        (b) = held;                                                                                \
    } while (0)

typedef float point[3];

bool gesso_trajectory_needs_topology(const char *path, const char *format) {
    const gesso_molecule_format_row *found = gesso_find_molecule_format(path, format);
    return found && found->reader->needs_topology;
}

static void destroy_builder(gesso_builder *builder) {
    gesso_molecule_destroy(builder ? &builder->view : NULL);
}

void gesso_trajectory_destroy(gesso_trajectory *trajectory) {
    if (trajectory) {
        gesso_source_close(trajectory->source);
        destroy_builder(trajectory->present);
        destroy_builder(trajectory->spare);
        for (size_t i = 0; i < trajectory->part_count; i++) {
            free(trajectory->parts[i].path);
        }
        free(trajectory->parts);
        free(trajectory->format);
        free(trajectory);
    }
}

const gesso_molecule *gesso_trajectory_molecule(const gesso_trajectory *trajectory) {
    return &trajectory->present->view;
}

size_t gesso_trajectory_frame(const gesso_trajectory *trajectory) {
    return trajectory->frame;
}

static bool are_equal(const void *a, const void *b, size_t count, size_t item_size) {
    return count == 0 || (a && b ? memcmp(a, b, count * item_size) == 0 : a == b);
}

static const char *listed_chain(const gesso_molecule *molecule, const gesso_residue *residue) {
    const gesso_chain *chain = &molecule->chains[residue->chain];
    return chain->is_unnamed ? "" : chain->name.text;
}

/* Only what the file lists counts, since what follows from distances must not flicker. */
static bool have_same_residues(const gesso_molecule *a, const gesso_molecule *b) {
    bool is_same = a->residue_count == b->residue_count;
    for (size_t i = 0; is_same && i < a->residue_count; i++) {
        const gesso_residue *first = &a->residues[i];
        const gesso_residue *second = &b->residues[i];
        is_same = memcmp(first->name, second->name, sizeof first->name) == 0 &&
                  first->number == second->number &&
                  first->insertion_code == second->insertion_code &&
                  first->segment == second->segment && first->atom_count == second->atom_count &&
                  strcmp(listed_chain(a, first), listed_chain(b, second)) == 0;
    }
    return is_same;
}

#define HAVE_SAME(array, count)                                                                    \
    (a->count == b->count && are_equal(a->array, b->array, a->count, sizeof *a->array))

static bool have_same_atoms(const gesso_molecule *a, const gesso_molecule *b) {
    return HAVE_SAME(elements, atom_count) && HAVE_SAME(flags, atom_count) &&
           HAVE_SAME(name_indices, atom_count) && HAVE_SAME(radii, atom_count) &&
           HAVE_SAME(altlocs, atom_count) && HAVE_SAME(residue_atoms, atom_count) &&
           HAVE_SAME(type_indices, atom_count) && HAVE_SAME(types, type_count) &&
           HAVE_SAME(names, name_count) && HAVE_SAME(segments, segment_count) &&
           HAVE_SAME(bonds, bond_count) && HAVE_SAME(bond_orders, bond_count) &&
           HAVE_SAME(storage->spans, storage->span_count) &&
           are_equal(a->storage->rule_numbers, b->storage->rule_numbers, a->atom_count, 1) &&
           have_same_residues(a, b);
}

static void take_columns(gesso_builder *present, gesso_builder *read) {
    SWAP(gesso_atom_column *, present->columns, read->columns);
    SWAP(gesso_names, present->words, read->words);
    SWAP(size_t, present->view.column_count, read->view.column_count);
    for (size_t i = 0; i < GESSO_MOST_COLUMNS; i++) {
        SWAP(float *, present->column_values[i], read->column_values[i]);
    }
}

static bool prepare_move(const gesso_trajectory *trajectory, gesso_error *error) {
    return gesso_topology_prepare_move(trajectory->present->topology, error) ||
           gesso_blame(error, trajectory->source->name);
}

static void take_positions(gesso_builder *present, gesso_builder *read) {
    SWAP(point *, present->positions, read->positions);
    present->view.has_cell = read->view.has_cell;
    present->view.cell = read->view.cell;
    present->view.moment = read->view.moment;
    gesso_builder_publish(present);
    gesso_topology_finish_move(present->topology, &present->view);
}

/* Takes over a builder that holds the frame's atoms. */
static gesso_trajectory_status take_frame(gesso_trajectory *trajectory, size_t frame,
                                          gesso_builder *read, gesso_error *error) {
    gesso_source *source = trajectory->source;
    gesso_builder *present = trajectory->present;
    bool has_topology = source->atom_count > 0;
    read->view.bead_radius = trajectory->bead_radius;
    if (!gesso_source_finish(source, frame, read, error)) {
        return GESSO_TRAJECTORY_FAILED;
    }
    trajectory->bead_radius =
        trajectory->bead_radius > 0 ? trajectory->bead_radius : read->view.bead_radius;
    if (!has_topology && (!present || !have_same_atoms(&present->view, &read->view))) {
        if (!gesso_source_finish_topology(source, read, error)) {
            return GESSO_TRAJECTORY_FAILED;
        }
        destroy_builder(present);
        trajectory->present = read;
        return GESSO_TRAJECTORY_REPLACED;
    }
    if (!prepare_move(trajectory, error)) {
        destroy_builder(read);
        return GESSO_TRAJECTORY_FAILED;
    }
    if (!has_topology) {
        SWAP(float *, present->b_factors, read->b_factors);
    }
    take_columns(present, read);
    take_positions(present, read);
    destroy_builder(read);
    return GESSO_TRAJECTORY_MOVED;
}

static bool read_atoms(gesso_source *source, size_t frame, gesso_builder *builder,
                       gesso_error *error) {
    return gesso_source_read(source, frame, builder, error) &&
           ((builder->view.atom_count == 0 && source->frame > 0) ||
            gesso_source_check_atom_count(source, builder->view.atom_count) ||
            gesso_pass_on(error, &source->stream.error));
}

static bool check_moved(const gesso_trajectory *trajectory, size_t frame, gesso_error *error) {
    gesso_molecule moved = trajectory->present->view;
    moved.positions = trajectory->spare->positions;
    gesso_error cause;
    return gesso_check_precision(&moved, &cause) ||
           gesso_fail_at(error, trajectory->source->name, 0, "in frame %zu, %s", frame,
                         cause.message);
}

/* LAMMPS writes a data file and its frames in one unit, which only one of them may state. */
static void settle_unit(const gesso_trajectory *trajectory, gesso_builder *read, bool is_bare) {
    gesso_builder *topology = trajectory->atom_count > 0 ? trajectory->present : NULL;
    if (topology && read->lacks_unit && topology->length_scale > 0) {
        gesso_scale_lengths(read, topology->length_scale);
    } else if (topology && topology->lacks_unit && !is_bare && !read->lacks_unit) {
        topology->view.unit = read->view.unit;
    }
    read->lacks_unit &= !is_bare;
}

static gesso_trajectory_status read_frame(gesso_trajectory *trajectory, size_t frame,
                                          gesso_error *error) {
    gesso_source *source = trajectory->source;
    bool is_bare = source->reader->needs_topology;
    gesso_builder *read = is_bare ? trajectory->spare : gesso_source_create_builder(source, error);
    if (!read || !read_atoms(source, frame, read, error)) {
        destroy_builder(is_bare ? NULL : read);
        return read && source->is_counted && frame >= source->frame_count
                   ? GESSO_TRAJECTORY_PAST_END
                   : GESSO_TRAJECTORY_FAILED;
    }
    if (read->view.atom_count == 0) {
        trajectory->present->view.moment = read->view.moment;
        destroy_builder(read);
        gesso_fail_at(error, source->name, 0, "frame %zu has no atoms", frame);
        return GESSO_TRAJECTORY_EMPTY;
    }
    settle_unit(trajectory, read, is_bare);
    if (!is_bare) {
        return take_frame(trajectory, frame, read, error);
    }
    if (!check_moved(trajectory, frame, error) || !prepare_move(trajectory, error) ||
        !(gesso_builder_take_vectors(trajectory->present, read, error) ||
          gesso_blame(error, source->name))) {
        return GESSO_TRAJECTORY_FAILED;
    }
    take_positions(trajectory->present, read);
    return GESSO_TRAJECTORY_MOVED;
}

/* Opens a part in place of another. A format may keep what all frames need in its first. */
static bool open_part(gesso_trajectory *trajectory, size_t part, gesso_error *error) {
    if (trajectory->source && part == trajectory->open_part) {
        return true;
    }
    trajectory->file.path = trajectory->parts[part].path;
    gesso_source *source = gesso_source_open(&trajectory->file, true, error);
    bool ok = source != NULL;
    if (ok) {
        source->types = trajectory->types;
        source->has_checked_types = trajectory->present != NULL;
    }
    if (ok && trajectory->present) {
        source->atom_count = trajectory->atom_count;
        ok = !source->reader->needs_topology ||
             (trajectory->spare ? gesso_source_read(source, 0, trajectory->spare, error)
                                : gesso_source_check_whole(source, error));
    }
    gesso_source_close(ok ? trajectory->source : source);
    trajectory->source = ok ? source : trajectory->source;
    trajectory->open_part = ok ? part : trajectory->open_part;
    return ok;
}

/* Once the open part is counted, it is known where the next one starts. */
static void update_numbers(gesso_trajectory *trajectory) {
    size_t next = trajectory->open_part + 1;
    size_t end = trajectory->parts[next - 1].first_frame + trajectory->source->frame_count;
    if (trajectory->source->is_counted && next == trajectory->part_count) {
        trajectory->frame_count = end;
    } else if (trajectory->source->is_counted && next == trajectory->placed_count) {
        trajectory->parts[trajectory->placed_count++].first_frame = end;
    }
    trajectory->present->view.model_count = trajectory->frame_count;
    trajectory->present->view.frame = trajectory->frame;
}

static gesso_trajectory_status read_from_parts(gesso_trajectory *trajectory, size_t frame,
                                               gesso_error *error) {
    size_t part = trajectory->placed_count - 1;
    while (trajectory->parts[part].first_frame > frame) {
        part--;
    }
    gesso_trajectory_status result = GESSO_TRAJECTORY_PAST_END;
    for (; result == GESSO_TRAJECTORY_PAST_END && part < trajectory->part_count; part++) {
        result = open_part(trajectory, part, error)
                     ? read_frame(trajectory, frame - trajectory->parts[part].first_frame, error)
                     : GESSO_TRAJECTORY_FAILED;
        update_numbers(trajectory);
    }
    if (result == GESSO_TRAJECTORY_PAST_END && trajectory->part_count > 1) {
        gesso_fail_at(error, trajectory->source->name, 0,
                      "no frame %zu: the run's last is frame %zu", frame,
                      trajectory->frame_count - 1);
    }
    return result;
}

gesso_trajectory_status gesso_trajectory_read(gesso_trajectory *trajectory, size_t frame,
                                              gesso_error *error) {
    trajectory->present->view.moment = trajectory->moment;
    gesso_trajectory_status result = frame == trajectory->frame
                                         ? GESSO_TRAJECTORY_MOVED
                                         : read_from_parts(trajectory, frame, error);
    if (result == GESSO_TRAJECTORY_MOVED || result == GESSO_TRAJECTORY_REPLACED) {
        trajectory->frame = frame;
        trajectory->moment = trajectory->present->view.moment;
    }
    update_numbers(trajectory);
    return result;
}

bool gesso_trajectory_count_frames(gesso_trajectory *trajectory, size_t *count,
                                   gesso_error *error) {
    bool ok = true;
    while (ok && trajectory->frame_count == 0) {
        ok = open_part(trajectory, trajectory->placed_count - 1, error) &&
             gesso_source_look_ahead(trajectory->source, UINT64_MAX, error);
        update_numbers(trajectory);
    }
    *count = trajectory->frame_count;
    return ok;
}

/* Records that close the file may apply to every frame. A file's fault shows at its own frame. */
static bool read_closing_records(gesso_source *source, gesso_error *error) {
    gesso_error cause;
    return gesso_source_look_ahead(source, GESSO_LOOK_AHEAD_BYTES, &cause) ||
           !gesso_is_out_of_memory(&cause) || gesso_pass_on(error, &cause);
}

/* A simulation may start with no atoms, and pour them in. */
static bool read_first_atoms(gesso_trajectory *trajectory, gesso_error *error) {
    for (size_t frame = 0;; trajectory->frame++, frame++) {
        gesso_source *source = trajectory->source;
        gesso_builder *read = gesso_source_create_builder(source, error);
        bool is_read = read && gesso_source_read(source, frame, read, error);
        if (is_read && read->view.atom_count > 0) {
            if (source->reader->complete && !read_closing_records(source, error)) {
                destroy_builder(read);
                return false;
            }
            return take_frame(trajectory, frame, read, error) != GESSO_TRAJECTORY_FAILED;
        }
        destroy_builder(read);
        if (!is_read) {
            bool is_empty = frame > 0 && source->is_counted;
            if (!is_empty || trajectory->placed_count == trajectory->part_count) {
                return is_empty && gesso_fail_at(error, source->name, 0, "no frame has atoms");
            }
            trajectory->parts[trajectory->placed_count].first_frame = trajectory->frame;
            if (!open_part(trajectory, trajectory->placed_count++, error) ||
                !gesso_source_check_whole(trajectory->source, error)) {
                return false;
            }
            return read_first_atoms(trajectory, error);
        }
    }
}

/* Gives the atoms of a topology their positions and cell in the first frame. */
static bool place_atoms(gesso_source *source, gesso_builder *atoms, gesso_error *error) {
    source->atom_count = atoms->view.atom_count;
    atoms->view.lacks_positions = false;
    if (source->reader->needs_topology) {
        return gesso_source_read(source, 0, atoms, error);
    }
    gesso_builder *first = gesso_source_create_builder(source, error);
    bool ok = first && read_atoms(source, 0, first, error);
    if (ok) {
        memcpy(atoms->positions, first->positions, source->atom_count * sizeof(point));
        ok = gesso_source_finish(source, 0, first, error);
        first = ok ? first : NULL;
    }
    if (ok) {
        atoms->view.has_cell = first->view.has_cell;
        atoms->view.cell = first->view.cell;
    }
    destroy_builder(first);
    return ok;
}

/* What a topology leaves open, such as its chains, is decided with the atoms in their places. */
static gesso_molecule *load_topology(const gesso_molecule_desc *desc, gesso_source *frames,
                                     gesso_error *error) {
    const gesso_molecule_format_row *row = gesso_find_molecule_format(desc->path, desc->format);
    if (!row || !row->reader->lacks_positions) {
        return gesso_molecule_load(desc, error);
    }
    gesso_source *source = gesso_source_open(desc, false, error);
    gesso_builder *atoms = source ? gesso_source_create_builder(source, error) : NULL;
    bool ok = atoms && gesso_source_read(source, 0, atoms, error) &&
              (atoms->view.atom_count == 0 || place_atoms(frames, atoms, error));
    destroy_builder(ok ? NULL : atoms);
    gesso_molecule *molecule = ok && gesso_source_finish(source, 0, atoms, error)
                                   ? gesso_source_finish_topology(source, atoms, error)
                                   : NULL;
    gesso_source_close(source);
    return molecule;
}

static bool read_topology(gesso_trajectory *trajectory, const gesso_trajectory_desc *desc,
                          gesso_error *error) {
    gesso_source *source = trajectory->source;
    gesso_molecule_desc topology = {desc->topology_path,           desc->topology_format,
                                    .warnings = desc->warnings,    .pdb_url = desc->pdb_url,
                                    .progress = desc->progress,    .types = desc->types,
                                    .type_count = desc->type_count};
    gesso_molecule *loaded = load_topology(&topology, source, error);
    if (!loaded) {
        return false;
    }
    trajectory->present = loaded->storage;
    trajectory->present->view.format = source->format;
    trajectory->atom_count = source->atom_count = trajectory->present->view.atom_count;
    if (source->reader->needs_topology || trajectory->part_count > 1) {
        gesso_builder *spare = trajectory->spare = gesso_source_create_builder(source, error);
        if (!spare) {
            return false;
        }
        spare->view.atom_count = source->atom_count;
        spare->positions = gesso_allocate(source->atom_count, sizeof(point), error);
        if (!spare->positions) {
            return gesso_blame(error, source->name);
        }
    }
    return read_frame(trajectory, 0, error) == GESSO_TRAJECTORY_MOVED;
}

static bool list_parts(gesso_trajectory *trajectory, const gesso_trajectory_desc *desc,
                       gesso_error *error) {
    bool ok =
        (desc->path || gesso_fail(error, "no path to load a molecule from")) &&
        (trajectory->parts = gesso_allocate(desc->later_count + 1, sizeof(run_part), error)) &&
        (!desc->format || (trajectory->format = gesso_copy_text(desc->format, error)));
    for (size_t i = 0; ok && i <= desc->later_count; i++) {
        char *path = gesso_copy_text(i == 0 ? desc->path : desc->later_paths[i - 1], error);
        trajectory->parts[trajectory->part_count++].path = path;
        ok = path != NULL;
    }
    trajectory->placed_count = 1;
    trajectory->file = (gesso_molecule_desc){.format = trajectory->format,
                                             .warnings = desc->warnings,
                                             .pdb_url = desc->pdb_url,
                                             .progress = desc->progress,
                                             .reads_vectors = desc->reads_vectors};
    ok = ok && open_part(trajectory, 0, error);
    trajectory->file.pdb_url = NULL;
    return ok;
}

gesso_trajectory *gesso_trajectory_create(const gesso_trajectory_desc *desc, gesso_error *error) {
    gesso_trajectory *trajectory = gesso_allocate(1, sizeof *trajectory, error);
    if (!trajectory) {
        return NULL;
    }
    bool ok = gesso_type_rules_parse(&trajectory->types, desc->types, desc->type_count, error) &&
              list_parts(trajectory, desc, error) &&
              (desc->topology_path ? read_topology(trajectory, desc, error)
                                   : gesso_source_check_whole(trajectory->source, error) &&
                                         read_first_atoms(trajectory, error));
    if (!ok) {
        gesso_trajectory_destroy(trajectory);
        return NULL;
    }
    trajectory->moment = trajectory->present->view.moment;
    update_numbers(trajectory);
    return trajectory;
}
