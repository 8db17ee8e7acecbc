/* A scene's geometry as a file, for 3D printing and for other programs. See docs/export.md. */
#ifndef GESSO_EXPORT_H
#define GESSO_EXPORT_H

#include <gesso/scene.h>

/* Whether the name ends in .stl or .glb, in any letter case. */
GESSO_API bool gesso_path_is_geometry(const char *path);

/* Writes what the cut leaves of every object, in the scene's coordinates, as binary STL or as glTF
 * with colours and instances. Spheres and sticks become closed meshes. Textures are left out, with
 * a warning; `warnings` may be NULL. No partial file is left. */
GESSO_API bool gesso_scene_export(const gesso_scene *scene, const char *path,
                                  const gesso_warnings *warnings, gesso_error *error);

#endif
