# The code that is compiled for each instruction set, of which the best is chosen at run time: the
# rasteriser, and the shaders that tools/translate turns into C.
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
    add_custom_command(OUTPUT ${translator} VERBATIM
        DEPENDS ${translator_sources} ${translator_folder}/translator.h
        COMMAND ${GESSO_HOST_COMPILER} -o ${translator} ${translator_sources})
else()
    add_executable(gesso_translate ${translator_sources})
    gesso_strict(gesso_translate)
    set(translator gesso_translate)
endif()

set(shader_folder ${PROJECT_SOURCE_DIR}/shaders)
separate_arguments(compiler_words UNIX_COMMAND "${CMAKE_C_COMPILER_ARG1}")
set(preprocess ${CMAKE_C_COMPILER} ${compiler_words} -E -P -undef -x c -I ${shader_folder}
    -include ${translator_folder}/builtins.glsl)
set(translator_inputs ${translator} ${translator_folder}/builtins.glsl ${gesso_shaders})

# The screen passes: each look, joined to the shading pass, and those that need no look.
file(GLOB looks CONFIGURE_DEPENDS RELATIVE ${shader_folder} ${shader_folder}/looks/*.glsl)
set(passes occlusion_reduce occlusion_level occlusion_blur copy_depth sky_store sky_lookup
    shadow_layer shadow_lookup light_filter ground surroundings)
list(TRANSFORM passes REPLACE ".+" "passes/\\0.glsl")
set(effects effects/greyscale.glsl effects/vignette.glsl)
list(APPEND passes ${effects})
foreach(table passes looks)
    set(steps "")
    set(named_files "")
    foreach(path ${${table}})
        string(MAKE_C_IDENTIFIER ${path} name)
        list(APPEND steps COMMAND ${preprocess})
        if(path IN_LIST looks)
            list(APPEND steps -include passes/shade.glsl)
        elseif(path IN_LIST effects)
            list(APPEND steps -include passes/effect.glsl)
        endif()
        list(APPEND steps ${shader_folder}/${path} -o translated/${name})
        list(APPEND named_files ${path} translated/${name})
    endforeach()
    add_custom_command(OUTPUT translated/${table}.h ${steps}
        COMMAND ${translator} passes translated/${table}.h ${named_files}
        DEPENDS ${translator_inputs} VERBATIM)
endforeach()

# The functions that the CPU's rasteriser shares with GL's.
add_custom_command(OUTPUT translated/functions.h
    COMMAND ${preprocess} -include common/ray_hits.glsl -include common/cut.glsl
            -include common/lights.glsl -include common/srgb.glsl
            ${shader_folder}/common/gbuffer.glsl -o translated/common
    COMMAND ${translator} functions translated/functions.h translated/common
            ray_quadratic sphere_hit stick_slide cut_distance diffuse_from SAME_LAYER_RATIO
            pack_color pack_normal pack_material unpack_material pack_radiance alpha_at_rim
            to_srgb
    DEPENDS ${translator_inputs} VERBATIM)
add_custom_target(gesso_translated DEPENDS translated/passes.h translated/looks.h translated/functions.h)
add_dependencies(gesso gesso_translated)
target_include_directories(gesso SYSTEM PRIVATE ${PROJECT_BINARY_DIR})

# With thousands of inlined vector variables, some checks take minutes to compile. Addresses are still
# checked, and so is the rasteriser's arithmetic; a shader's integers wrap, as GLSL's do.
if(GESSO_SANITIZE)
    set(kernel_checks -g1 -fno-sanitize-address-use-after-scope
        -fno-sanitize=null,alignment,pointer-overflow,object-size)
    set(pass_checks ${kernel_checks} -fno-sanitize=undefined)
endif()

foreach(set ${instruction_sets})
    set_source_files_properties(src/render/cpu/kernel_${set}.c
        PROPERTIES COMPILE_OPTIONS "${${set}_flags};${kernel_checks}")
    foreach(table passes looks)
        set(source ${PROJECT_BINARY_DIR}/translated/${table}_${set}.c)
        file(CONFIGURE OUTPUT ${source}
             CONTENT "#define TABLE gesso_${table}_${set}\n#include \"${table}.h\"\n")
        target_sources(gesso PRIVATE ${source})
        set_source_files_properties(${source}
            PROPERTIES COMPILE_OPTIONS "${${set}_flags};${pass_checks}")
    endforeach()
endforeach()
