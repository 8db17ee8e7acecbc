#include "formats/molecule/source.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/molecule/stride.h"
#include "molecule/join.h"

#include <math.h>
#include <stdlib.h>

enum {
    /* How much compressed data is inflated after the look ahead, only to come to its checksum. */
    MOST_CHECKED_BYTES = 512 << 20,
    /* Frames past the second are compared with the first only within these two limits. */
    MOST_COMPARED_FRAMES = 16,
    MOST_COMPARED_BYTES = 1 << 20
};

static bool report_fault(const gesso_source *source, gesso_error *error) {
    return gesso_pass_on(error, &source->stream.error);
}

static bool add_mark(gesso_source *source, size_t frame, gesso_error *error) {
    frame -= source->stride.count;
    if (!gesso_reserve(&source->marks, &source->mark_capacity, frame + 1, sizeof(gesso_mark),
                       error)) {
        return gesso_blame(error, source->name);
    }
    source->marks[frame] = gesso_stream_tell(&source->stream);
    return true;
}

bool gesso_source_set_format(gesso_source *source, const gesso_molecule_format_row *row,
                             gesso_error *error) {
    source->format = row->format.name;
    source->reader = row->reader;
    free(source->state);
    source->state = gesso_allocate(1, row->reader->state_bytes, error);
    return source->state || gesso_blame(error, source->name);
}

gesso_source *gesso_source_adopt(gesso_input *input, const gesso_molecule_format_row *row,
                                 gesso_warnings warnings, gesso_error *error) {
    const gesso_molecule_reader *reader = row->reader;
    gesso_source *source = gesso_allocate(1, sizeof *source, error);
    if (!source) {
        gesso_blame(error, gesso_input_name(input));
        gesso_input_close(input);
        return NULL;
    }
    source->stream.warnings = warnings;
    snprintf(source->name, sizeof source->name, "%s", gesso_input_name(input));
    gesso_input_rename(input, source->name);
    bool ok = gesso_stream_open(&source->stream, input, !reader->is_binary, reader->cut_test) ||
              report_fault(source, error);
    if (!ok || !gesso_source_set_format(source, row, error) || !add_mark(source, 0, error)) {
        gesso_source_close(source);
        return NULL;
    }
    return source;
}

void gesso_source_close(gesso_source *source) {
    if (!source) {
        return;
    }
    if (source->state && source->reader->free_state) {
        source->reader->free_state(source->state);
    }
    gesso_stream_close(&source->stream);
    free(source->state);
    free(source->marks);
    free(source);
}

bool gesso_source_check_whole(const gesso_source *source, gesso_error *error) {
    return !source->reader->needs_topology ||
           gesso_fail_at(error, source->name, 0,
                         "it holds only positions, and needs a topology such as a PDB or GRO file");
}

bool gesso_source_check_positions(gesso_source *source, const float *coordinates) {
    int has_fault = 0;
    for (size_t i = 0; i < 3 * source->atom_count; i++) {
        has_fault |= !(fabsf(coordinates[i]) <= (float)GESSO_LARGEST_COORDINATE);
    }
    size_t first = 0;
    while (has_fault && fabsf(coordinates[first]) <= (float)GESSO_LARGEST_COORDINATE) {
        first++;
    }
    return !has_fault ||
           gesso_stream_fail(&source->stream,
                             "in frame %zu, the %c of atom %zu is not finite, or is past 1e9",
                             source->frame, 'x' + (int)(first % 3), first / 3 + 1);
}

bool gesso_source_check_atom_count(gesso_source *source, size_t count) {
    if (source->atom_count == 0 || count == source->atom_count) {
        return true;
    }
    gesso_error cause;
    gesso_fail(&cause, "frame %zu has %zu atoms, but the topology has %zu", source->frame, count,
               source->atom_count);
    return gesso_stream_pass_on_at(&source->stream, GESSO_FAULT_BROKEN, 0, &cause);
}

/* The reader has stopped with `whole_count` frames behind it. A cut is an error if that is none. */
static bool end_frames(gesso_source *source, size_t whole_count, gesso_error *error) {
    gesso_stream *stream = &source->stream;
    if (stream->is_truncated) {
        /* A reader sees only the effects of compressed data that stops short. */
        if (stream->fault == GESSO_FAULT_CUT && gesso_input_is_cut(stream->input)) {
            stream->fault = GESSO_FAULT_NONE;
        }
        gesso_stream_cut(stream);
    }
    if (stream->fault == GESSO_FAULT_BROKEN || (stream->fault && whole_count == 0)) {
        return report_fault(source, error);
    }
    if (stream->fault) {
        gesso_warn(&stream->warnings, "%s; %zu whole frame%s before that", stream->error.message,
                   whole_count, whole_count == 1 ? " comes" : "s come");
    }
    source->frame_count = whole_count;
    source->is_counted = true;
    source->was_cut = stream->fault == GESSO_FAULT_CUT;
    return true;
}

/* Reads or skips a frame whose start is known. Coming to the end instead is no error here. */
static bool pass_frame(gesso_source *source, size_t frame, gesso_builder *builder,
                       gesso_error *error) {
    source->frame = frame;
    if (!gesso_stream_seek(&source->stream, gesso_source_mark(source, frame))) {
        return report_fault(source, error);
    }
    if (!source->reader->read(source, builder) || source->stream.fault) {
        return end_frames(source, frame, error);
    }
    if (frame < source->frame_count) {
        return true;
    }
    source->frame_count += add_mark(source, frame + 1, error);
    return frame < source->frame_count;
}

/* Skips at least one of the frames that have not been seen. */
static bool skip_unseen(gesso_source *source, gesso_error *error) {
    gesso_source_try_stride(source);
    return pass_frame(source, source->frame_count, NULL, error);
}

static bool find_frame(gesso_source *source, size_t frame, gesso_builder *builder,
                       gesso_error *error) {
    source->frame = frame;
    source->stream.fault = GESSO_FAULT_NONE;
    bool ok = source->reader->read(source, builder);
    if (source->is_counted) {
        return ok || report_fault(source, error);
    }
    return end_frames(source, source->frame_count, error);
}

static bool may_have(const gesso_source *source, size_t frame) {
    return !source->is_counted || frame < source->frame_count;
}

static bool fail_no_atoms(const gesso_source *source, gesso_error *error) {
    return gesso_fail_at(error, source->name, 0, "no atoms found when read as %s", source->format);
}

static bool add_records(gesso_source *source, gesso_builder *builder, gesso_error *error) {
    source->stream.fault = GESSO_FAULT_NONE;
    bool has_records = builder->has_records || !source->reader->complete;
    builder->has_records = true;
    return has_records || source->reader->complete(source, builder) || report_fault(source, error);
}

static void destroy_builder(gesso_builder *builder) {
    gesso_molecule_destroy(builder ? &builder->view : NULL);
}

static bool append(gesso_source *source, gesso_builder *builder, gesso_builder *part,
                   bool is_other_file, gesso_error *error) {
    return part->view.atom_count == 0 ||
           (add_records(source, part, error) &&
            (gesso_builder_append(builder, part, is_other_file, error) ||
             gesso_blame(error, source->name)));
}

bool gesso_source_compares(const gesso_source *source, size_t frame) {
    return source->may_be_joined && source->atom_count == 0 && frame > 0 &&
           (frame == 1 ||
            (frame < MOST_COMPARED_FRAMES && source->marks[frame].offset <= MOST_COMPARED_BYTES));
}

/* A fault in a frame shows when that frame is asked for. In a part it is the structure's own. */
static bool read_part(gesso_source *source, size_t frame, gesso_builder *rest, gesso_error *error) {
    gesso_builder *part = gesso_source_create_builder(source, error);
    if (!part) {
        return false;
    }
    gesso_error cause;
    bool ok = pass_frame(source, frame, part, &cause) &&
              (frame >= source->frame_count || append(source, rest, part, true, &cause));
    destroy_builder(part);
    if (ok) {
        return true;
    }
    if (cause.code == GESSO_ERROR_INPUT) {
        pass_frame(source, frame, NULL, NULL);
        source->may_be_joined = source->is_joined;
    }
    return !source->may_be_joined || gesso_pass_on(error, &cause);
}

/* The later parts are read aside, since a pipe cannot be read again once they turn out to belong.
 */
static bool join_parts(gesso_source *source, gesso_builder *first, gesso_error *error) {
    gesso_builder *rest = gesso_source_create_builder(source, error);
    bool ok = rest && add_records(source, first, error);
    for (size_t frame = 1; ok && may_have(source, frame) &&
                           (source->is_joined || gesso_source_compares(source, frame));
         frame++) {
        ok = read_part(source, frame, rest, error);
    }
    if (ok && source->is_joined) {
        rest->has_records = true;
        ok = append(source, first, rest, true, error);
    }
    destroy_builder(rest);
    return ok;
}

bool gesso_source_read(gesso_source *source, size_t frame, gesso_builder *builder,
                       gesso_error *error) {
    bool ok = true;
    bool is_first_pass = source->frame_count == 0;
    if (source->reader->finds_frames) {
        ok = !may_have(source, frame) || find_frame(source, frame, builder, error);
    } else {
        while (ok && source->frame_count < frame && may_have(source, frame)) {
            ok = skip_unseen(source, error);
        }
        ok = ok && (!may_have(source, frame) || pass_frame(source, frame, builder, error));
    }
    if (ok && is_first_pass && frame == 0 && gesso_source_compares(source, 1)) {
        ok = join_parts(source, builder, error);
    }
    if (source->is_joined) {
        source->frame_count = 1;
        source->is_counted = true;
    }
    if (!ok || frame < source->frame_count) {
        return ok;
    }
    if (source->frame_count == 0) {
        return fail_no_atoms(source, error);
    }
    return gesso_fail_at(error, source->name, 0, "no frame %zu: the last is frame %zu", frame,
                         source->frame_count - 1);
}

bool gesso_source_look_ahead(gesso_source *source, uint64_t bytes, gesso_error *error) {
    uint64_t start = gesso_stream_tell(&source->stream).offset;
    while (!source->is_counted &&
           gesso_source_mark(source, source->frame_count).offset - start <= bytes) {
        if (!skip_unseen(source, error)) {
            return false;
        }
    }
    return true;
}

gesso_builder *gesso_source_create_builder(const gesso_source *source, gesso_error *error) {
    gesso_builder *builder = gesso_builder_create(source->format, source->name, error);
    if (!builder) {
        gesso_blame(error, source->name);
    }
    return builder;
}

static gesso_molecule *give_up(const gesso_source *source, gesso_builder *builder,
                               gesso_error *error) {
    gesso_molecule_destroy(&builder->view);
    gesso_blame(error, source->name);
    return NULL;
}

/* Once, and as no error, since a type may come in a later frame or in another file. */
static void warn_of_missing_types(gesso_source *source, const gesso_type_rules *rules) {
    for (size_t i = 0; rules && !source->has_checked_types && i < rules->count; i++) {
        if (!rules->items[i].is_matched) {
            gesso_warn(&source->stream.warnings, "%s: no atom has the type '%s'", source->name,
                       rules->items[i].type.text);
        }
    }
    source->has_checked_types = true;
}

gesso_molecule *gesso_source_finish(gesso_source *source, size_t frame, gesso_builder *builder,
                                    gesso_error *error) {
    bool ok;
    if (builder->view.atom_count == 0) {
        source->has_met_empty_frame = source->frame_count > 1;
        ok = source->frame_count > 1
                 ? gesso_fail_at(error, source->name, 0, "frame %zu has no atoms", frame)
                 : fail_no_atoms(source, error);
    } else {
        /* Frames that only move a topology's atoms have no types. */
        ok = add_records(source, builder, error) &&
             (source->atom_count > 0 || gesso_builder_take_types(builder, &source->types, error) ||
              gesso_blame(error, source->name));
    }
    if (!ok) {
        gesso_molecule_destroy(&builder->view);
        return NULL;
    }
    builder->view.frame = frame;
    builder->view.model_count = source->is_counted ? source->frame_count : 0;
    if (!gesso_builder_finish_atoms(builder, error)) {
        return give_up(source, builder, error);
    }
    warn_of_missing_types(source, builder->type_rules);
    return &builder->view;
}

gesso_molecule *gesso_source_finish_topology(const gesso_source *source, gesso_builder *builder,
                                             gesso_error *error) {
    return gesso_builder_finish_topology(builder, error) ? &builder->view
                                                         : give_up(source, builder, error);
}

/* Only the checksum at its end shows that compressed data is sound. */
static bool check_compressed(gesso_source *source, gesso_error *error) {
    gesso_input *input = source->stream.input;
    const char *kind = gesso_input_compression(input);
    if (!kind) {
        return true;
    }
    uint64_t limit = gesso_input_tell(input) + MOST_CHECKED_BYTES;
    if (!gesso_input_seek(input, limit, error)) {
        return false;
    }
    if (gesso_input_tell(input) == limit) {
        gesso_stream_warn(&source->stream,
                          "the compressed data is long, and was not checked to its end");
    }
    return !gesso_input_is_cut(input) ||
           gesso_fail_at(error, source->name, 0, "the %s data is cut short", kind);
}

static gesso_molecule *finish_loading(gesso_source *source, size_t frame, gesso_builder *builder,
                                      bool ok, gesso_error *error) {
    if (!ok || !check_compressed(source, error)) {
        destroy_builder(builder);
        return NULL;
    }
    return gesso_source_finish(source, frame, builder, error)
               ? gesso_source_finish_topology(source, builder, error)
               : NULL;
}

gesso_molecule *gesso_source_load(gesso_source *source, size_t frame, bool counts,
                                  gesso_error *error) {
    gesso_builder *builder = gesso_source_create_builder(source, error);
    bool ok = builder && gesso_source_read(source, frame, builder, error) &&
              gesso_source_look_ahead(source, counts ? UINT64_MAX : GESSO_LOOK_AHEAD_BYTES, error);
    return finish_loading(source, frame, builder, ok, error);
}

gesso_molecule *gesso_source_load_all(gesso_source *source, gesso_error *error) {
    gesso_builder *builder = gesso_source_create_builder(source, error);
    bool ok = builder != NULL;
    for (size_t frame = 0; ok && may_have(source, frame); frame++) {
        gesso_builder *part = gesso_source_create_builder(source, error);
        bool is_read = part && gesso_source_read(source, frame, part, error);
        ok = is_read ? append(source, builder, part, false, error)
                     : frame > 0 && !may_have(source, frame);
        builder->has_records = true;
        destroy_builder(part);
    }
    return finish_loading(source, 0, builder, ok, error);
}
