# Assimp is opened when a file needs it, because loading it would slow every start.
# Only its headers are used here, and the name of the library that they belong to.
find_package(assimp 5.2 REQUIRED CONFIG)
get_target_property(assimp_configurations assimp::assimp IMPORTED_CONFIGURATIONS)
list(GET assimp_configurations 0 assimp_configuration)
get_target_property(assimp_soname assimp::assimp IMPORTED_SONAME_${assimp_configuration})
get_target_property(assimp_headers assimp::assimp INTERFACE_INCLUDE_DIRECTORIES)

target_include_directories(gesso SYSTEM PRIVATE ${assimp_headers})
target_compile_definitions(gesso PRIVATE GESSO_ASSIMP_SONAME="${assimp_soname}")
target_link_libraries(gesso PRIVATE ${CMAKE_DL_LIBS})
list(APPEND gesso_opened_libraries ${assimp_soname})
