set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)

# Neither errno nor traps from maths are used, and both keep the compiler from vectorising.
add_compile_options(-fno-math-errno -fno-trapping-math)
# `#pragma omp simd` alone, which needs no run-time library.
add_compile_options(-fopenmp-simd)
# Clang leaves the loops that find a least or greatest float scalar, and warns of each.
add_compile_options($<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-pass-failed>)
add_compile_definitions(_GNU_SOURCE)
# What other C libraries lack of glibc's.
if(APPLE OR EMSCRIPTEN)
    add_compile_definitions(_DARWIN_C_SOURCE)
    add_compile_options("SHELL:-include ${PROJECT_SOURCE_DIR}/src/os/gnu/functions.h")
    add_compile_options(-Werror=implicit-function-declaration -Wno-unknown-warning-option)
endif()
# Safari has had all of these since 16.4.
if(EMSCRIPTEN)
    add_compile_options(-msimd128 -mnontrapping-fptoint -msign-ext -mbulk-memory)
endif()
if(APPLE)
    include_directories(SYSTEM src/os/gnu)
endif()

if(GESSO_SANITIZE)
    set(gesso_sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    add_compile_options(${gesso_sanitizers} -fno-omit-frame-pointer)
    add_link_options(${gesso_sanitizers})
endif()

function(gesso_strict target)
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2
        $<$<BOOL:${APPLE}>:-Wno-enum-float-conversion> -Wundef -Wvla -Wwrite-strings $<$<BOOL:${GESSO_WERROR}>:-Werror>)
endfunction()
