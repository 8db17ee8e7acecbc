# Writes every shader under FOLDER into the C file OUTPUT, behind gesso_builtin_shader().
file(GLOB_RECURSE paths RELATIVE ${FOLDER} ${FOLDER}/*.glsl)
set(rows "")
foreach(path ${paths})
    file(READ ${FOLDER}/${path} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND rows "    {\"${path}\", \"${bytes}\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"gpu/internal.h\"
#include <string.h>

static const gesso_shader SHADERS[] = {
${rows}    {NULL, NULL}};

gesso_shader gesso_builtin_shader(const char *path) {
    const gesso_shader *shader = SHADERS;
    while (shader->path && strcmp(shader->path, path) != 0) {
        shader++;
    }
    return *shader;
}
")
