# The libraries that other programs link. Each shows only the public API.

# Before 1.0 any minor version may change the ABI.
set(gesso_abi ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
add_library(gesso_shared SHARED $<TARGET_OBJECTS:gesso>)
add_dependencies(gesso_shared gesso)
target_include_directories(gesso_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(gesso_shared PRIVATE ${gesso_link_flags})
set_target_properties(gesso_shared PROPERTIES
    OUTPUT_NAME gesso EXPORT_NAME gesso VERSION ${PROJECT_VERSION} SOVERSION ${gesso_abi})

# An archive's hidden symbols still clash with a program's. Once its objects are linked into one,
# those symbols can be made local; but Apple has no objcopy.
if(APPLE)
    add_library(gesso_static STATIC $<TARGET_OBJECTS:gesso>)
    add_dependencies(gesso_static gesso)
else()
    add_custom_command(OUTPUT gesso.o
        COMMAND ${CMAKE_LINKER} -r --whole-archive $<TARGET_FILE:gesso> -o gesso.o
        COMMAND ${CMAKE_OBJCOPY} --localize-hidden gesso.o
        DEPENDS gesso VERBATIM)
    add_library(gesso_static STATIC gesso.o)
endif()
target_link_libraries(gesso_static INTERFACE ${gesso_link_flags})
set_target_properties(gesso_static PROPERTIES
    OUTPUT_NAME gesso EXPORT_NAME static LINKER_LANGUAGE C)

# Users' programs get cglm's headers, for their vectors and matrices, and the maths library.
foreach(library gesso gesso_shared gesso_static)
    # CMake exports no folder that lies among the sources, as a cross build's may.
    if(NOT GESSO_CROSS_PREFIX AND NOT CMAKE_SYSROOT)
        target_include_directories(${library} SYSTEM INTERFACE ${CGLM_INCLUDE_DIRS})
    endif()
    target_link_libraries(${library} INTERFACE m)
endforeach()

# A project that builds Gesso as a part of itself links the plain archive, which works with any
# toolchain and with link-time optimisation.
add_library(gesso::static ALIAS gesso)
if(BUILD_SHARED_LIBS)
    add_library(gesso::gesso ALIAS gesso_shared)
else()
    add_library(gesso::gesso ALIAS gesso)
endif()
if(NOT gesso_is_top_level)
    set_target_properties(gesso_shared gesso_static PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
