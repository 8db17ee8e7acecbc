# The code that is compiled for each instruction set, of which the best is chosen at run time: the
# splatting kernel, and the shaders that tools/translate turns into C.
set(baseline_flags -ffp-contract=fast)
set(avx2_flags ${baseline_flags} -mavx2 -mfma -mbmi -mpopcnt)
set(avx512_flags ${baseline_flags} -mavx512f -mavx512dq -mfma -mbmi -mpopcnt)
set(instruction_sets baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND instruction_sets avx2 avx512)
endif()

set(translator_folder ${PROJECT_SOURCE_DIR}/tools/translate)
file(GLOB translator_sources CONFIGURE_DEPENDS ${translator_folder}/*.c)
if(CMAKE_CROSSCOMPILING)
    set(GESSO_HOST_COMPILER cc CACHE STRING "The C compiler for tools that the build runs")
    set(translator ${PROJECT_BINARY_DIR}/gesso_translate)
    add_custom_command(OUTPUT ${translator} DEPENDS ${translator_sources} VERBATIM
        COMMAND ${GESSO_HOST_COMPILER} -o ${translator} ${translator_sources})
else()
    add_executable(gesso_translate ${translator_sources})
    gesso_strict(gesso_translate)
    set(translator gesso_translate)
endif()

# Looks are translated for one directional light. The other features can be set to no effect.
set(look_flags -DLIGHT_COUNT=1 -DGESSO_OCCLUSION -DGESSO_OUTLINE -DGESSO_DEPTH_CUE -DGESSO_GLOWS
    -include geometry/stored.glsl -include common/shade.glsl)
set(shader_folder ${PROJECT_SOURCE_DIR}/shaders)
file(GLOB looks CONFIGURE_DEPENDS RELATIVE ${shader_folder} ${shader_folder}/looks/*.glsl)
separate_arguments(compiler_words UNIX_COMMAND "${CMAKE_C_COMPILER_ARG1}")
set(steps "")
set(named_files "")
foreach(path effects/occlusion_reduce.glsl effects/occlusion_level.glsl effects/occlusion_blur.glsl
        ${looks})
    string(MAKE_C_IDENTIFIER ${path} name)
    list(APPEND steps COMMAND ${CMAKE_C_COMPILER} ${compiler_words} -E -P -undef -x c -I ${shader_folder}
         -include ${translator_folder}/builtins.glsl)
    if(path IN_LIST looks)
        list(APPEND steps ${look_flags})
    endif()
    list(APPEND steps ${shader_folder}/${path} -o translated/${name})
    list(APPEND named_files ${path} translated/${name})
endforeach()
add_custom_command(OUTPUT translated/shaders.h ${steps}
    COMMAND ${translator} translated/shaders.h ${named_files}
    DEPENDS ${translator} ${translator_folder}/builtins.glsl ${gesso_shaders} VERBATIM)
target_sources(gesso PRIVATE translated/shaders.h)

# The compiler is left to drop the terms that lead nowhere.
set(translated_flags -Wno-unused-variable -Wno-missing-field-initializers)
foreach(set ${instruction_sets})
    file(CONFIGURE OUTPUT translated/${set}.c
         CONTENT "#define TABLE gesso_shaders_${set}\n#include \"shaders.h\"\n")
    target_sources(gesso PRIVATE ${PROJECT_BINARY_DIR}/translated/${set}.c)
    set_source_files_properties(src/splat/kernel_${set}.c PROPERTIES
        COMPILE_OPTIONS "${${set}_flags}")
    set_source_files_properties(${PROJECT_BINARY_DIR}/translated/${set}.c PROPERTIES
        COMPILE_OPTIONS "${${set}_flags};${translated_flags}")
endforeach()
