# The libFuzzer targets. Other builds compile them too, without linking, for the linter.
option(GESSO_FUZZ "Build the fuzz targets; needs clang, and a build folder of their own" OFF)
if(NOT GESSO_FUZZ AND NOT GESSO_EXTRAS)
    return()
endif()

file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/fuzz_*.c)
set(fuzz_support_sources fuzz/checks.c fuzz/support.c)
add_library(fuzz_support OBJECT EXCLUDE_FROM_ALL ${fuzz_support_sources})
target_include_directories(fuzz_support PUBLIC src cli)
target_link_libraries(fuzz_support PUBLIC gesso z)
if(NOT GESSO_FUZZ)
    target_sources(fuzz_support PRIVATE ${fuzz_sources})
    return()
endif()

# Only what reads input is optimised and watched, which keeps this build short.
set(fuzz_checks address,undefined,float-cast-overflow)
set(fuzz_flags -O1 -gline-tables-only -fno-omit-frame-pointer -fno-sanitize-recover=all
               -fsanitize=${fuzz_checks},fuzzer-no-link)
set(fuzzed ${gesso_sources})
set(fuzzed_folders "base|formats|geometry|molecule|os")
set(fuzzed_files "neighbors|proximity|cut|figure|clean|default_vertex|dialect_.*|names|casts")
string(APPEND fuzzed_files "|fourier|map|map_[a-z]*|space_groups|symmetry")
string(APPEND fuzzed_files "|expression|meanings|settings|source|tokens|word_list")
list(FILTER fuzzed INCLUDE REGEX "/src/(${fuzzed_folders})/|/(${fuzzed_files})\\.c$")
list(FILTER fuzzed EXCLUDE REGEX "/(assimp_[a-z]*|(jpeg|pfm|png)_write|writer)\\.c$")
set(option_sources cli/arguments.c src/stage/options.c src/stage/pattern.c src/stage/scene_file.c
                   src/stage/scene_lines.c src/stage/table.c src/stage/usage.c src/stage/values.c)
set_source_files_properties(${fuzzed} ${option_sources} ${fuzz_sources} ${fuzz_support_sources}
                            PROPERTIES COMPILE_OPTIONS "${fuzz_flags}")

add_custom_target(fuzzers)
foreach(source ${fuzz_sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE fuzz_support)
    target_link_options(${name} PRIVATE -fsanitize=${fuzz_checks},fuzzer
                        LINKER:--wrap=gesso_read_file,--wrap=LLVMFuzzerTestOneInput)
    add_dependencies(fuzzers ${name})
endforeach()
target_link_libraries(fuzz_options PRIVATE gesso_command_parts)
