/* A stage's long calls run without the interpreter's lock, which its callbacks take back. */
#include "bridge.h"

#include <stdlib.h>
#include <time.h>

/* Taking the lock from a busy Python thread costs 5 ms, so it is not done for every tile. */
static const double SIGNAL_CHECK_SECONDS = 0.05;

typedef struct callback {
    gesso_python_stage *stage;
    PyObject *function;
    struct callback *next;
} callback;

struct gesso_python_stage {
    gesso_stage *stage;
    callback warn, note;
    callback *frame_readers; /* a linked list */
    gesso_error error;
    void *thread;
    double checked_seconds;
    /* The first that a callback or a signal's handler has raised in this call, which it cancels. */
    PyObject *exception[3];
};

/* Ends a callback's use of Python. Gives whether the call may go on. */
static bool leave_python(gesso_python_stage *own, int lock) {
    if (!own->exception[0]) {
        PyErr_Fetch(&own->exception[0], &own->exception[1], &own->exception[2]);
    }
    bool ok = !own->exception[0];
    PyGILState_Release(lock);
    return ok;
}

static void pass_text(void *user, const char *text) {
    const callback *to = user;
    int lock = PyGILState_Ensure();
    if (!to->stage->exception[0]) {
        Py_DecRef(PyObject_CallFunction(to->function, "y", text));
    }
    leave_python(to->stage, lock);
}

static double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool check_signals(void *user, const char *file, double share) {
    (void)file;
    (void)share;
    gesso_python_stage *own = user;
    if (clock_seconds() - own->checked_seconds < SIGNAL_CHECK_SECONDS) {
        return true;
    }
    int lock = PyGILState_Ensure();
    if (!own->exception[0]) {
        PyErr_CheckSignals();
    }
    bool ok = leave_python(own, lock);
    own->checked_seconds = ok ? clock_seconds() : 0;
    return ok;
}

/* NULL if the call that gave `result` has failed. */
static void *take_address(PyObject *result) {
    void *address = result ? PyLong_AsVoidPtr(result) : NULL;
    Py_DecRef(result);
    return address;
}

static const gesso_molecule *pass_frame(void *user, size_t frame, gesso_error *error) {
    const callback *to = user;
    int lock = PyGILState_Ensure();
    const gesso_molecule *molecule =
        to->stage->exception[0] ? NULL
                                : take_address(PyObject_CallFunction(to->function, "n", frame));
    if (!leave_python(to->stage, lock)) {
        gesso_fail_as(error, GESSO_ERROR_CANCELLED, "cancelled");
    }
    return molecule;
}

static void begin_call(gesso_python_stage *own) {
    own->checked_seconds = clock_seconds();
    own->thread = PyEval_SaveThread();
}

/* Gives false if it has set an exception. */
static bool end_call(gesso_python_stage *own, bool ok) {
    PyEval_RestoreThread(own->thread);
    if (own->exception[0]) {
        PyErr_Restore(own->exception[0], own->exception[1], own->exception[2]);
        own->exception[0] = NULL;
        return false;
    }
    gesso_python_check(ok, &own->error);
    return ok;
}

gesso_python_stage *gesso_python_stage_create(PyObject *warn, PyObject *note, bool draws_once) {
    gesso_error error;
    gesso_python_stage *own = calloc(1, sizeof *own);
    if (!own) {
        gesso_python_check(gesso_fail_as(&error, GESSO_ERROR_MEMORY, "out of memory"), &error);
        return NULL;
    }
    own->warn = (callback){own, warn, NULL};
    own->note = (callback){own, note, NULL};
    own->stage = gesso_stage_create(&(gesso_stage_desc){.warnings = {pass_text, &own->warn},
                                                        .notes = {pass_text, &own->note},
                                                        .progress = {check_signals, own},
                                                        .draws_once = draws_once},
                                    &error);
    if (!own->stage) {
        free(own);
        gesso_python_check(false, &error);
        return NULL;
    }
    return own;
}

static void free_frame_readers(gesso_python_stage *own) {
    while (own->frame_readers) {
        callback *first = own->frame_readers;
        own->frame_readers = first->next;
        free(first);
    }
}

void gesso_python_stage_destroy(gesso_python_stage *own) {
    gesso_stage_destroy(own->stage);
    free_frame_readers(own);
    free(own);
}

void gesso_python_clear_inputs(gesso_python_stage *own) {
    gesso_stage_clear_inputs(own->stage);
    free_frame_readers(own);
}

void gesso_python_add_file(gesso_python_stage *own, const char *path) {
    begin_call(own);
    end_call(own, gesso_stage_add_file(own->stage, path, &own->error));
}

static bool add_frames(gesso_python_stage *own, PyObject *read_frame, gesso_stage_data *data) {
    callback *reader = malloc(sizeof *reader);
    if (!reader) {
        return gesso_fail_as(&own->error, GESSO_ERROR_MEMORY, "out of memory");
    }
    *reader = (callback){own, read_frame, own->frame_readers};
    data->user = own->frame_readers = reader;
    data->read_frame = pass_frame;
    return true;
}

void gesso_python_add_data(gesso_python_stage *own, PyObject *fields, PyObject *read_frame) {
    data_fields read;
    gesso_stage_data data = data_in(fields, &read);
    data.name = address_in(fields, "name");
    begin_call(own);
    end_call(own, (data.frame_count == 0 || add_frames(own, read_frame, &data)) &&
                      gesso_stage_add_data(own->stage, &data, &own->error));
}

void gesso_python_set(gesso_python_stage *own, const char *name, const char *value, bool adds) {
    gesso_options *options = gesso_stage_options(own->stage);
    gesso_python_check(
        (adds ? gesso_options_add : gesso_options_set)(options, name, value, &own->error),
        &own->error);
}

void gesso_python_list_values(gesso_python_stage *own, PyObject *take) {
    const gesso_option *option;
    const char *value;
    for (size_t i = 0;
         (value = gesso_options_value_at(gesso_stage_options(own->stage), i, &option)); i++) {
        PyObject *result = PyObject_CallFunction(take, "((yy))", option->name, value);
        if (!result) {
            return;
        }
        Py_DecRef(result);
    }
}

void gesso_python_draw(gesso_python_stage *own, PyObject *allocate) {
    gesso_image_writer_desc picture = {0};
    begin_call(own);
    if (!end_call(own, gesso_stage_measure(own->stage, &picture, &own->error))) {
        return;
    }
    uint8_t *pixels = take_address(PyObject_CallFunction(
        allocate, "nnid", picture.width, picture.height, picture.has_alpha, picture.dots_per_inch));
    if (pixels) {
        size_t size_bytes = picture.width * picture.height * 4;
        begin_call(own);
        end_call(own, gesso_stage_draw(own->stage, pixels, size_bytes, &own->error));
    }
}

void gesso_python_save(gesso_python_stage *own, const char *path) {
    begin_call(own);
    end_call(own, gesso_stage_save(own->stage, path, &own->error));
}

void gesso_python_report(gesso_python_stage *own, PyObject *take) {
    callback to = {own, take, NULL};
    begin_call(own);
    end_call(own, gesso_stage_report(own->stage, pass_text, &to, &own->error));
}

size_t gesso_python_count_frames(gesso_python_stage *own) {
    size_t count = 0;
    begin_call(own);
    end_call(own, gesso_stage_count_frames(own->stage, &count, &own->error));
    return count;
}

void gesso_python_seek(gesso_python_stage *own, size_t frame) {
    begin_call(own);
    end_call(own, gesso_stage_seek(own->stage, frame, &own->error));
}
