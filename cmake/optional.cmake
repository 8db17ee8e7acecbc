# Libraries that only some features need. Each is left out if it is not found, or by
# -DGESSO_<NAME>=OFF, and its feature then gives an error that says so.
#
#   gesso_optional(NAME FEATURE HEADER [LIBRARY])   finds a header, and a library to open
#   gesso_package(NAME FEATURE MODULES ...)         asks pkg-config
#
# Both define GESSO_HAS_<NAME> as 0 or 1. A library that is opened when a file needs it slows no
# other start; GESSO_<NAME>_SONAME is the name to open it by.

# `files` matches the sources that cannot be compiled without the library. A file without*.c in
# their folder stands in for them.
function(gesso_settle name feature is_found files)
    if(GESSO_${name} AND NOT is_found)
        message(WARNING "The library for ${feature} was not found, so this build leaves that out. "
                        "-DGESSO_${name}=OFF says that you mean to.")
    endif()
    target_compile_definitions(gesso PUBLIC GESSO_HAS_${name}=$<BOOL:${is_found}>)
    set(GESSO_HAS_${name} "${is_found}" CACHE INTERNAL "")
    if(files AND NOT is_found)
        get_target_property(sources gesso SOURCES)
        list(FILTER sources EXCLUDE REGEX "/src/${files}\\.c$")
        set_target_properties(gesso PROPERTIES SOURCES "${sources}")
    endif()
endfunction()

# Systems differ: bzip2 is libbz2.so.1.0 on Debian and libbz2.so.1 on Fedora. macOS searches no
# folder of Homebrew's, so it gets the whole path. A browser opens nothing: see web/linked.c.
function(gesso_soname library result)
    if(APPLE OR EMSCRIPTEN)
        set(${result} ${library} PARENT_SCOPE)
        return()
    endif()
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${library} OUTPUT_VARIABLE headers)
    if(NOT headers MATCHES "SONAME +([^ \n]+)")
        message(FATAL_ERROR "${library} is not a shared library with a soname")
    endif()
    set(${result} ${CMAKE_MATCH_1} PARENT_SCOPE)
endfunction()

function(gesso_optional name feature header)
    option(GESSO_${name} "Build with ${feature}" ON)
    set(is_found OFF)
    if(GESSO_${name})
        find_path(GESSO_${name}_HEADERS ${header} PATH_SUFFIXES stb kissfft)
        if(ARGN)
            find_library(GESSO_${name}_LIBRARY ${ARGN})
        endif()
        if(GESSO_${name}_HEADERS AND (GESSO_${name}_LIBRARY OR NOT ARGN))
            set(is_found ON)
            target_include_directories(gesso SYSTEM PRIVATE ${GESSO_${name}_HEADERS})
        endif()
    endif()
    gesso_settle(${name} "${feature}" ${is_found} "")
    if(is_found AND ARGN AND EMSCRIPTEN)
        target_link_libraries(gesso PRIVATE ${GESSO_${name}_LIBRARY})
        target_compile_definitions(gesso PRIVATE GESSO_${name}_SONAME="${name}")
    elseif(is_found AND ARGN)
        gesso_soname(${GESSO_${name}_LIBRARY} soname)
        target_compile_definitions(gesso PRIVATE GESSO_${name}_SONAME="${soname}")
        set(gesso_opened_libraries ${gesso_opened_libraries} ${soname} PARENT_SCOPE)
    endif()
endfunction()

# MODULES are all needed, and of ANY_MODULE the first that is there. They are linked, unless OPENED
# gives a library's name and its soname on Linux, in which MAJOR stands for that of its version.
function(gesso_package name feature)
    cmake_parse_arguments(PARSE_ARGV 2 given "" "FILES;LEAST" "MODULES;ANY_MODULE;OPENED")
    option(GESSO_${name} "Build with ${feature}" ON)
    if(given_LEAST)
        gesso_least_version(${given_LEAST} least)
        set(at_least >=${least})
    endif()
    if(NOT GESSO_${name})
        set(${name}_FOUND OFF)
    elseif(given_ANY_MODULE)
        pkg_search_module(${name} QUIET IMPORTED_TARGET ${given_ANY_MODULE})
    else()
        pkg_check_modules(${name} QUIET IMPORTED_TARGET ${given_MODULES}${at_least})
    endif()
    gesso_settle(${name} "${feature}" "${${name}_FOUND}" "${given_FILES}")
    if(${name}_FOUND AND given_OPENED)
        list(POP_FRONT given_OPENED library soname)
        string(REGEX MATCH "^[0-9]+" major ${${name}_VERSION})
        string(REPLACE MAJOR ${major} soname ${soname})
        if(APPLE)
            find_library(GESSO_${name}_LIBRARY ${library} HINTS ${${name}_LIBRARY_DIRS} REQUIRED)
            string(REGEX REPLACE "^.*/(.*)\\.tbd$" "\\1.dylib" soname ${GESSO_${name}_LIBRARY})
        endif()
        target_include_directories(gesso SYSTEM PRIVATE ${${name}_INCLUDE_DIRS})
        target_compile_definitions(gesso PRIVATE GESSO_${name}_SONAME="${soname}")
        set(gesso_opened_libraries ${gesso_opened_libraries} ${soname}${at_least} PARENT_SCOPE)
    elseif(${name}_FOUND)
        target_link_libraries(gesso_libraries INTERFACE PkgConfig::${name})
        set(gesso_link_flags ${gesso_link_flags} ${${name}_LDFLAGS} PARENT_SCOPE)
    endif()
endfunction()

include(${CMAKE_CURRENT_LIST_DIR}/gl.cmake)
gesso_package(ISAL "gzip and PNG files" MODULES libisal
              FILES "formats/image/(deflate|png_read|png_color|png_rows|pipeline)")
gesso_package(JPEG "JPEG images" MODULES libjpeg FILES "formats/image/jpeg_[a-z]*")
gesso_package(ZLIB "pages" MODULES zlib)
# Version 6 of msgpack-c changed the name that pkg-config knows it by.
gesso_package(MSGPACK "BinaryCIF" ANY_MODULE msgpack-c msgpack
              FILES "formats/molecule/(bcif|bcif_column|message_pack)")
# FreeType and fontconfig load in under a millisecond. The next three bring dozens of libraries.
gesso_package(TEXT "labels" MODULES fontconfig freetype2 FILES "text/freetype")
gesso_package(CURL "downloads" MODULES libcurl LEAST libcurl OPENED curl libcurl.so.4
              FILES "os/download")
gesso_package(ASSIMP "FBX, COLLADA, 3DS, 3MF and Draco" MODULES assimp LEAST Assimp
              OPENED assimp libassimp.so.MAJOR FILES "formats/mesh/assimp_[a-z]*")
gesso_package(WINDOW "windows" MODULES sdl2 LEAST SDL OPENED SDL2 libSDL2-2.0.so.0)
gesso_optional(BZIP2 ".bz2 files" bzlib.h bz2)
gesso_optional(XZ ".xz files" lzma.h lzma)
gesso_optional(ZSTD ".zst files" zstd.h zstd)
gesso_optional(LCMS "images with a colour profile" lcms2.h lcms2)
gesso_optional(WEBP "WebP images" webp/decode.h webp)
gesso_optional(MESHOPT "glTF with meshopt compression" meshoptimizer.h meshoptimizer)
gesso_optional(STB "TGA images" stb_image.h)
gesso_optional(KISSFFT "map coefficients" kiss_fft.h kissfft-float)
