/* The library as the Python package calls it, through ctypes.PyDLL. Python thus knows the layout of
 * no struct, and a function fails by leaving an exception set. */
#ifndef GESSO_PYTHON_BRIDGE_H
#define GESSO_PYTHON_BRIDGE_H

#include "fields.h"

/* These are in Python's stable ABI. With them declared here, the build needs no Python headers and
 * one wheel serves every version. */
typedef struct PyObject PyObject;
PyObject *PyObject_CallFunction(PyObject *callable, const char *format, ...);
PyObject *PyDict_GetItemString(PyObject *dict, const char *key);
void *PyLong_AsVoidPtr(PyObject *number);
void Py_DecRef(PyObject *object);
int PyErr_CheckSignals(void);
void PyErr_Fetch(PyObject **type, PyObject **value, PyObject **traceback);
void PyErr_Restore(PyObject *type, PyObject *value, PyObject *traceback);
void *PyEval_SaveThread(void);
void PyEval_RestoreThread(void *thread);
int PyGILState_Ensure(void);
void PyGILState_Release(int state);

/* Sets the exception that the error stands for, unless `ok`. */
void gesso_python_check(bool ok, const gesso_error *error);

/* library.c */

/* Keeps raise_error(message, code, errno, length of the file name), which must last. */
GESSO_API const char *gesso_python_start(PyObject *raise_error);
/* Calls take(name, value, help, default, kind, repeats, is_for_command) for each. */
GESSO_API void gesso_python_list_options(PyObject *take);
/* The name of the option that an unknown name was most likely meant for, or NULL. */
GESSO_API const char *gesso_python_suggest_option(const char *name);
/* 0xRRGGBBAA */
GESSO_API uint32_t gesso_python_parse_color(const char *text);
GESSO_API gesso_molecule *gesso_python_molecule_create(PyObject *fields);
GESSO_API void gesso_python_molecule_move(gesso_molecule *molecule, PyObject *fields);
GESSO_API void gesso_python_molecule_destroy(gesso_molecule *molecule);
GESSO_API gesso_map *gesso_python_map_create(PyObject *fields);
GESSO_API const float *gesso_python_map_values(const gesso_map *map);
GESSO_API void gesso_python_map_destroy(gesso_map *map);
GESSO_API void gesso_python_save_pixels(const char *path, PyObject *fields, double dots_per_inch);

/* stage.c */

typedef struct gesso_python_stage gesso_python_stage;

/* The two functions take bytes, and must outlast the stage. */
GESSO_API gesso_python_stage *gesso_python_stage_create(PyObject *warn, PyObject *note,
                                                        bool draws_once);
GESSO_API void gesso_python_stage_destroy(gesso_python_stage *own);
GESSO_API void gesso_python_add_file(gesso_python_stage *own, const char *path);
/* For a molecule with a "frame_count", read_frame(frame) gives the address of a molecule. */
GESSO_API void gesso_python_add_data(gesso_python_stage *own, PyObject *fields,
                                     PyObject *read_frame);
GESSO_API void gesso_python_clear_inputs(gesso_python_stage *own);
GESSO_API void gesso_python_set(gesso_python_stage *own, const char *name, const char *value,
                                bool adds);
/* Calls take(name, value) for each. */
GESSO_API void gesso_python_list_values(gesso_python_stage *own, PyObject *take);
/* allocate(width, height, has_alpha, dots_per_inch) gives the address of the pixels. */
GESSO_API void gesso_python_draw(gesso_python_stage *own, PyObject *allocate);
GESSO_API void gesso_python_save(gesso_python_stage *own, const char *path);
GESSO_API void gesso_python_report(gesso_python_stage *own, PyObject *take);
GESSO_API size_t gesso_python_count_frames(gesso_python_stage *own);
GESSO_API void gesso_python_seek(gesso_python_stage *own, size_t frame);

#endif
