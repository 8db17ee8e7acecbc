#include "formats/molecule/vectors.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/molecule/reals.h"

#include <math.h>
#include <stdlib.h>

static const char *const NAMES[] = {"vx", "vy", "vz", "fx", "fy", "fz"};

/* The values of a column, which is added if the builder lacks it; or NULL. */
static float *need_column(gesso_builder *builder, const char *name, gesso_error *error) {
    size_t index = 0;
    while (index < builder->view.column_count && strcmp(builder->columns[index].name, name) != 0) {
        index++;
    }
    if (index < builder->view.column_count) {
        return builder->column_values[index];
    }
    if (index == GESSO_MOST_COLUMNS) {
        gesso_fail(error, "more than the limit of %d columns", GESSO_MOST_COLUMNS);
        return NULL;
    }
    float *values = gesso_allocate(builder->view.atom_count, sizeof *values, error);
    if (!values || !gesso_builder_add_column(builder, gesso_text_from(name), error)) {
        free(values);
        return NULL;
    }
    builder->columns[index].values = values;
    builder->view.columns = builder->columns;
    return builder->column_values[index] = values;
}

bool gesso_builder_set_vectors(gesso_builder *builder, gesso_vector_kind kind, const float *values,
                               gesso_error *error) {
    for (size_t axis = 0; axis < 3; axis++) {
        float *column = need_column(builder, NAMES[3 * (size_t)kind + axis], error);
        if (!column) {
            return false;
        }
        for (size_t i = 0; i < builder->view.atom_count; i++) {
            column[i] = isfinite(values[3 * i + axis]) ? values[3 * i + axis] : NAN;
        }
    }
    return true;
}

bool gesso_source_read_vectors(gesso_source *source, gesso_builder *builder, gesso_vector_kind kind,
                               size_t item_bytes, double scale) {
    gesso_error cause;
    size_t count = 3 * builder->view.atom_count;
    float *values = gesso_allocate(count, sizeof *values, &cause);
    bool is_read =
        values && gesso_stream_need_reals(&source->stream, item_bytes, scale, values, count);
    bool ok = is_read && gesso_builder_set_vectors(builder, kind, values, &cause);
    bool has_cause = !values || is_read;
    free(values);
    return ok || (has_cause && gesso_stream_pass_on(&source->stream, &cause));
}

bool gesso_builder_take_vectors(gesso_builder *builder, gesso_builder *frame, gesso_error *error) {
    for (size_t i = 0; i < frame->view.column_count; i++) {
        float *column = need_column(builder, frame->columns[i].name, error);
        if (!column) {
            return false;
        }
        for (size_t atom = 0; atom < builder->view.atom_count; atom++) {
            column[atom] = frame->column_values[i][atom];
            frame->column_values[i][atom] = NAN;
        }
    }
    return true;
}
