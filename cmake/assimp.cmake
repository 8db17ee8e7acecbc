# Assimp is opened when a file needs it, because loading it would slow every start.
# Only its headers are used here, and the name of the library that they belong to.
gesso_least_version(Assimp least_assimp)
pkg_check_modules(ASSIMP REQUIRED assimp>=${least_assimp})
string(REGEX MATCH "^[0-9]+" assimp_major ${ASSIMP_VERSION})
set(assimp_soname libassimp.so.${assimp_major})

target_include_directories(gesso SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIRS})
target_compile_definitions(gesso PRIVATE GESSO_ASSIMP_SONAME="${assimp_soname}")
target_link_libraries(gesso PRIVATE ${CMAKE_DL_LIBS})
list(APPEND gesso_opened_libraries ${assimp_soname})
