#include <gesso/trajectory.h>

#include "base/error.h"
#include "base/memory.h"
#include "formats/molecule/source.h"
#include "molecule/measure.h"

#include <stdlib.h>

/* A frame is read beside the present one, so that a failure changes nothing. */
struct gesso_trajectory {
    gesso_source *source;
    gesso_builder *present;
    gesso_builder *spare; /* positions alone, for a format that holds nothing else */
    size_t frame;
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
           HAVE_SAME(storage->spans, storage->span_count) && have_same_residues(a, b);
}

static void take_columns(gesso_builder *present, gesso_builder *read) {
    SWAP(gesso_atom_column *, present->columns, read->columns);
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
           (gesso_source_check_atom_count(source, builder->view.atom_count) ||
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

static gesso_trajectory_status read_frame(gesso_trajectory *trajectory, size_t frame,
                                          gesso_error *error) {
    gesso_source *source = trajectory->source;
    gesso_builder *read =
        trajectory->spare ? trajectory->spare : gesso_source_create_builder(source, error);
    if (!read || !read_atoms(source, frame, read, error)) {
        destroy_builder(trajectory->spare ? NULL : read);
        return read && source->is_counted && frame >= source->frame_count
                   ? GESSO_TRAJECTORY_PAST_END
                   : GESSO_TRAJECTORY_FAILED;
    }
    if (!trajectory->spare) {
        return take_frame(trajectory, frame, read, error);
    }
    if (!check_moved(trajectory, frame, error) || !prepare_move(trajectory, error)) {
        return GESSO_TRAJECTORY_FAILED;
    }
    take_positions(trajectory->present, read);
    return GESSO_TRAJECTORY_MOVED;
}

static void update_numbers(gesso_trajectory *trajectory) {
    const gesso_source *source = trajectory->source;
    gesso_molecule *view = &trajectory->present->view;
    view->model_count = source->is_counted ? source->frame_count : 0;
    view->frame = trajectory->frame;
}

gesso_trajectory_status gesso_trajectory_read(gesso_trajectory *trajectory, size_t frame,
                                              gesso_error *error) {
    gesso_trajectory_status result =
        frame == trajectory->frame ? GESSO_TRAJECTORY_MOVED : read_frame(trajectory, frame, error);
    if (result == GESSO_TRAJECTORY_MOVED || result == GESSO_TRAJECTORY_REPLACED) {
        trajectory->frame = frame;
    }
    update_numbers(trajectory);
    return result;
}

bool gesso_trajectory_count_frames(gesso_trajectory *trajectory, size_t *count,
                                   gesso_error *error) {
    bool ok = gesso_source_look_ahead(trajectory->source, UINT64_MAX, error);
    update_numbers(trajectory);
    *count = trajectory->present->view.model_count;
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
    gesso_source *source = trajectory->source;
    for (;; trajectory->frame++) {
        gesso_builder *read = gesso_source_create_builder(source, error);
        if (!read || !gesso_source_read(source, trajectory->frame, read, error)) {
            destroy_builder(read);
            bool is_empty = trajectory->frame > 0 && source->is_counted;
            return is_empty && gesso_fail_at(error, source->name, 0, "no frame has atoms");
        }
        if (read->view.atom_count > 0) {
            if (source->reader->complete && !read_closing_records(source, error)) {
                destroy_builder(read);
                return false;
            }
            return take_frame(trajectory, trajectory->frame, read, error) !=
                   GESSO_TRAJECTORY_FAILED;
        }
        destroy_builder(read);
    }
}

static bool read_topology(gesso_trajectory *trajectory, const gesso_trajectory_desc *desc,
                          gesso_error *error) {
    gesso_source *source = trajectory->source;
    gesso_molecule_desc topology = {desc->topology_path, desc->topology_format,
                                    .warnings = desc->warnings, .pdb_url = desc->pdb_url,
                                    .progress = desc->progress};
    gesso_molecule *loaded = gesso_molecule_load(&topology, error);
    if (!loaded) {
        return false;
    }
    trajectory->present = loaded->storage;
    trajectory->present->view.format = source->format;
    source->atom_count = trajectory->present->view.atom_count;
    if (source->reader->needs_topology) {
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

gesso_trajectory *gesso_trajectory_create(const gesso_trajectory_desc *desc, gesso_error *error) {
    gesso_molecule_desc file = {desc->path, desc->format, .warnings = desc->warnings,
                                .pdb_url = desc->pdb_url, .progress = desc->progress};
    gesso_trajectory *trajectory = gesso_allocate(1, sizeof *trajectory, error);
    if (!trajectory) {
        return NULL;
    }
    trajectory->source = gesso_source_open(&file, true, error);
    bool ok = trajectory->source &&
              (desc->topology_path ? read_topology(trajectory, desc, error)
                                   : gesso_source_check_whole(trajectory->source, error) &&
                                         read_first_atoms(trajectory, error));
    if (!ok) {
        gesso_trajectory_destroy(trajectory);
        return NULL;
    }
    update_numbers(trajectory);
    return trajectory;
}
