# The WebAssembly programs: the viewer, and all the examples as one. scripts/web bundles them.

# emcc takes longer to start than most files take to compile, so its Clang is called with its flags.
# -msse2 gives the headers that turn SSE2's intrinsics into WebAssembly's.
function(gesso_ask result)
    execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    set(${result} "${answer}" PARENT_SCOPE)
endfunction()
gesso_ask(clang_flags ${CMAKE_C_COMPILER} --cflags -msimd128 -msse2)
gesso_ask(clang_folder em-config LLVM_ROOT)
gesso_ask(clang_version em-config CLANG_ADD_VERSION)
find_program(GESSO_WEB_CLANG NAMES clang-${clang_version} clang PATHS ${clang_folder} NO_DEFAULT_PATH REQUIRED)
string(REPLACE "<CMAKE_C_COMPILER>" "${GESSO_WEB_CLANG} ${clang_flags}"
       CMAKE_C_COMPILE_OBJECT "${CMAKE_C_COMPILE_OBJECT}")
set_target_properties(gesso PROPERTIES POSITION_INDEPENDENT_CODE OFF)

# Only the code that meets every pixel, sample or triangle is worth its size when fully optimised.
set(cold_sources ${gesso_sources})
list(FILTER cold_sources EXCLUDE REGEX "/src/(base|capture|geometry|render|spatial|sprite|volume)/")
set_source_files_properties(${cold_sources} PROPERTIES COMPILE_OPTIONS -Os)

# Asyncify leaves code twice as large. These passes undo that in a tenth of the time that -O2 takes.
set(tidying_passes simplify-locals-nostructure vacuum reorder-locals remove-unused-brs coalesce-locals
    simplify-locals vacuum reorder-locals remove-unused-names merge-blocks)
list(JOIN tidying_passes , tidying_passes)

# A program is a function that JavaScript calls as main() is. Asyncify lets the application loop wait
# for the browser's frames; told of no indirect calls, it rewrites a handful of functions.
function(gesso_web_program target exports)
    set(library ${PROJECT_SOURCE_DIR}/web/library.js)
    list(JOIN exports , exports)
    target_sources(${target} PRIVATE web/arrays.c web/linked.c python/bridge/fields.c)
    target_include_directories(${target} SYSTEM PRIVATE $<TARGET_PROPERTY:gesso,INCLUDE_DIRECTORIES>)
    target_link_libraries(${target} PRIVATE gesso gesso_libraries)
    set_target_properties(${target} PROPERTIES LINK_DEPENDS ${library})
    target_link_options(${target} PRIVATE --no-entry "SHELL:--js-library ${library}" -msimd128
        -sEXPORTED_FUNCTIONS=_malloc,_free,${exports}
        -sEXPORTED_RUNTIME_METHODS=FS,ccall,allocateUTF8,UTF8ToString -sFORCE_FILESYSTEM
        -sASYNCIFY -sASYNCIFY_IGNORE_INDIRECT -sASYNCIFY_IMPORTS=gesso_browser_wait
        -sMODULARIZE -sEXPORT_ES6 -sUSE_ES6_IMPORT_META=0 -sENVIRONMENT=web -sDYNAMIC_EXECUTION=0
        -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=32MB
        -sSUPPORT_LONGJMP=0 -O1 -sBINARYEN_EXTRA_PASSES=${tidying_passes})
endfunction()

file(GLOB viewer_sources CONFIGURE_DEPENDS viewer/*.c)
add_executable(viewer web/main.c ${viewer_sources})
gesso_strict(viewer)
gesso_web_program(viewer "_web_view;_web_ask")

# Left out is the one that is a host on EGL.
file(GLOB example_sources CONFIGURE_DEPENDS examples/*.c)
list(FILTER example_sources EXCLUDE REGEX "/embedding\\.c$")
set(mains "")
foreach(source ${example_sources})
    get_filename_component(name ${source} NAME_WE)
    set_source_files_properties(${source} PROPERTIES
        COMPILE_DEFINITIONS "EXAMPLE=\"example_${name}\";FOLDER=\"/examples\"")
    list(APPEND mains _example_${name})
endforeach()
add_executable(examples EXCLUDE_FROM_ALL ${example_sources})
target_compile_options(examples PRIVATE "SHELL:-include ${PROJECT_SOURCE_DIR}/web/example.h")
gesso_web_program(examples "${mains}")
target_link_options(examples PRIVATE "SHELL:--embed-file ${PROJECT_SOURCE_DIR}/examples@/examples")
