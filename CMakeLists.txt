cmake_minimum_required(VERSION 3.18)
project(gesso VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Fast renderer of molecules, meshes, sprites and shaders")

set(gesso_is_top_level OFF)
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
    set(gesso_is_top_level ON)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    if(NOT CMAKE_BUILD_TYPE)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
    endif()
endif()

option(GESSO_COMMAND "Build the command" ${gesso_is_top_level})
option(GESSO_EXTRAS "Build the tests, examples and benchmarks" ${gesso_is_top_level})
option(GESSO_WERROR "Treat compiler warnings as errors" OFF)
option(GESSO_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

include(cmake/flags.cmake)
include(cmake/least_versions.cmake)
# Homebrew's folder differs between Macs, and it keeps some libraries apart.
find_program(GESSO_BREW brew)
if(APPLE AND GESSO_BREW AND NOT CMAKE_CROSSCOMPILING)
    execute_process(COMMAND ${GESSO_BREW} --prefix OUTPUT_VARIABLE brew OUTPUT_STRIP_TRAILING_WHITESPACE)
    list(APPEND CMAKE_PREFIX_PATH ${brew} ${brew}/opt/bzip2 ${brew}/opt/curl ${brew}/opt/jpeg-turbo)
endif()
set(GESSO_CROSS_PREFIX "" CACHE PATH "For a cross build: the only folder to take libraries from")
if(GESSO_CROSS_PREFIX)
    set(ENV{PKG_CONFIG_PATH} "")
    set(ENV{PKG_CONFIG_LIBDIR} ${GESSO_CROSS_PREFIX}/lib/pkgconfig)
    set(CMAKE_FIND_ROOT_PATH ${GESSO_CROSS_PREFIX})
    set(CMAKE_PREFIX_PATH ${GESSO_CROSS_PREFIX})
    set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
    set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
# Only cglm's inline functions are used.
pkg_check_modules(CGLM REQUIRED cglm)
# All that the library links.
add_library(gesso_libraries INTERFACE)
target_include_directories(gesso_libraries SYSTEM INTERFACE ${CGLM_INCLUDE_DIRS})
target_link_libraries(gesso_libraries INTERFACE PkgConfig::JANSSON m)
if(NOT EMSCRIPTEN)
    find_package(Threads REQUIRED)
    target_link_libraries(gesso_libraries INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
endif()
# What a program that links the installed static library must add.
set(gesso_link_flags ${JANSSON_LDFLAGS} -pthread -lm -ldl)
# The libraries that are opened when needed, each as SONAME or SONAME>=VERSION.
set(gesso_opened_libraries "")

file(GLOB_RECURSE gesso_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER gesso_sources EXCLUDE REGEX "/src/gpu/without_gl\\.c$")
file(GLOB_RECURSE gesso_shaders CONFIGURE_DEPENDS shaders/*.glsl)
# A shader that is renamed or removed leaves no file newer, but it changes this list.
file(CONFIGURE OUTPUT shader_list.txt CONTENT "${gesso_shaders}")
list(APPEND gesso_shaders ${PROJECT_BINARY_DIR}/shader_list.txt)
add_custom_command(OUTPUT shaders.c
    COMMAND ${CMAKE_COMMAND} -D FOLDER=${PROJECT_SOURCE_DIR}/shaders -D OUTPUT=shaders.c
            -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${gesso_shaders} cmake/embed.cmake)

set(GESSO_WEB_FOLDER ${PROJECT_BINARY_DIR}/web CACHE PATH "What `make web` built, for -o FILE.html")
file(GLOB page_parts CONFIGURE_DEPENDS ${GESSO_WEB_FOLDER}/page.*)
file(CONFIGURE OUTPUT page_parts.txt CONTENT "${page_parts}")
add_custom_command(OUTPUT page.c
    COMMAND ${CMAKE_COMMAND} -D FOLDER=${GESSO_WEB_FOLDER} -D OUTPUT=page.c
            -P ${PROJECT_SOURCE_DIR}/cmake/page.cmake
    DEPENDS ${page_parts} ${PROJECT_BINARY_DIR}/page_parts.txt cmake/page.cmake)

# The command and the tests link this archive, and the installed libraries are made of its objects.
add_library(gesso STATIC ${gesso_sources} shaders.c page.c)
gesso_strict(gesso)
set_target_properties(gesso PROPERTIES
    OUTPUT_NAME gesso_internal C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
target_include_directories(gesso PUBLIC include PRIVATE src)
target_compile_definitions(gesso PRIVATE GESSO_VERSION_TEXT="${PROJECT_VERSION}")
target_link_libraries(gesso PRIVATE gesso_libraries)
if(GESSO_SANITIZE)
    target_sources(gesso INTERFACE ${PROJECT_SOURCE_DIR}/tests/leaks.c)
endif()
include(cmake/kernels.cmake)
include(cmake/optional.cmake)
if(EMSCRIPTEN)
    include(cmake/web.cmake)
    return()
endif()
include(cmake/libraries.cmake)

if(GESSO_COMMAND)
    file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c viewer/*.c)
    list(FILTER command_sources EXCLUDE REGEX "/main\\.c$")
    add_library(gesso_command_parts STATIC ${command_sources})
    gesso_strict(gesso_command_parts)
    target_include_directories(gesso_command_parts INTERFACE cli)
    target_link_libraries(gesso_command_parts PUBLIC gesso gesso_libraries)

    add_executable(gesso_command cli/main.c)
    gesso_strict(gesso_command)
    set_target_properties(gesso_command PROPERTIES OUTPUT_NAME gesso)
    target_link_libraries(gesso_command PRIVATE gesso_command_parts)
endif()
include(cmake/fuzz.cmake)

if(gesso_is_top_level)
    include(cmake/install.cmake)
    include(cmake/deb.cmake)
    if(GESSO_COMMAND AND NOT APPLE)
        include(cmake/python.cmake)
    endif()
endif()

if(GESSO_EXTRAS)
    # Never built: it gives the linter flags for the files that only Emscripten compiles.
    add_library(gesso_linted OBJECT EXCLUDE_FROM_ALL web/arrays.c web/linked.c)
    target_include_directories(gesso_linted PRIVATE $<TARGET_PROPERTY:gesso,INCLUDE_DIRECTORIES>)
    target_link_libraries(gesso_linted PRIVATE gesso gesso_libraries)
    if(NOT (GESSO_COMMAND AND GESSO_HAS_EGL AND GESSO_HAS_TEXT))
        message(FATAL_ERROR "The tests need the command, GL, EGL and text: add -DGESSO_EXTRAS=OFF")
    endif()
    # The stand-ins come before the archive, so that the linker takes nothing of src/gpu/gl from it.
    # That gives the tests the command of GESSO_GL=OFF for the cost of a link.
    add_executable(gesso_without_gl cli/main.c src/gpu/without_gl.c)
    gesso_strict(gesso_without_gl)
    target_include_directories(gesso_without_gl PRIVATE src)
    target_link_libraries(gesso_without_gl PRIVATE gesso_command_parts)
    target_link_options(gesso_without_gl PRIVATE LINKER:--as-needed)

    enable_testing()
    add_subdirectory(bench)
    add_subdirectory(examples)
    add_subdirectory(tests)
endif()
