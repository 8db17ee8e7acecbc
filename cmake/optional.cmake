# Libraries that one feature needs. A build that lacks their headers leaves that feature out, and a
# file that needs it gets an error that says so.

# Defines GESSO_HAS_<name>. With a further argument the library is opened when a file needs it, so
# that it slows no other start, and GESSO_<name>_SONAME is the name to open it by.
function(gesso_optional name feature header)
    find_path(GESSO_${name}_HEADERS ${header} PATH_SUFFIXES stb kissfft)
    set(folder ${GESSO_${name}_HEADERS})
    target_compile_definitions(gesso PRIVATE GESSO_HAS_${name}=$<BOOL:${folder}>)
    if(NOT folder)
        message(WARNING "${header} was not found, so this build cannot read ${feature}")
        return()
    endif()
    target_include_directories(gesso SYSTEM PRIVATE ${folder})
    if(ARGN)
        find_library(GESSO_${name}_LIBRARY ${ARGN} REQUIRED)
        gesso_soname(${GESSO_${name}_LIBRARY} soname)
        target_compile_definitions(gesso PRIVATE GESSO_${name}_SONAME="${soname}")
        set(gesso_opened_libraries ${gesso_opened_libraries} ${soname} PARENT_SCOPE)
    endif()
endfunction()

# Systems differ: bzip2 is libbz2.so.1.0 on Debian and libbz2.so.1 on Fedora.
function(gesso_soname library result)
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${library} OUTPUT_VARIABLE headers)
    if(NOT headers MATCHES "SONAME +([^ \n]+)")
        message(FATAL_ERROR "${library} is not a shared library with a soname")
    endif()
    set(${result} ${CMAKE_MATCH_1} PARENT_SCOPE)
endfunction()

gesso_optional(BZIP2 ".bz2 files" bzlib.h bz2)
gesso_optional(XZ ".xz files" lzma.h lzma)
gesso_optional(ZSTD ".zst files" zstd.h zstd)
gesso_optional(LCMS "images with a colour profile" lcms2.h lcms2)
gesso_optional(STB "TGA images" stb_image.h)
gesso_optional(KISSFFT "map coefficients" kiss_fft.h kissfft-float)
