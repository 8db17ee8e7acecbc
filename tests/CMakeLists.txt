pkg_check_modules(TEST_LIBS REQUIRED IMPORTED_TARGET cmocka jansson spng zlib)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_options(test_support PUBLIC -Wall -Wextra)
target_compile_definitions(test_support PUBLIC GESSO_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               GESSO_BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(test_support
    PUBLIC gesso PkgConfig::TEST_LIBS gesso_libraries)

# Each test_*.c is one program.
file(GLOB test_sources CONFIGURE_DEPENDS test_*.c)
foreach(source ${test_sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support)
    add_dependencies(${name} gesso_command)
    add_test(NAME ${name} COMMAND ${name})
endforeach()

# These run again on the plain POSIX forms of src/os, which come before the archive's.
file(GLOB os_sources CONFIGURE_DEPENDS ../src/os/*.c)
list(FILTER os_sources INCLUDE REGEX "/(child|descriptors|machine|output|resources|watch_polling)\\.c$")
add_library(plain_posix OBJECT ${os_sources})
gesso_strict(plain_posix)
target_include_directories(plain_posix PRIVATE ../include ../src)
target_compile_definitions(plain_posix PRIVATE GESSO_PLAIN_POSIX)
foreach(name test_watch test_movie_encoders)
    add_executable(${name}_on_posix ${name}.c)
    target_link_libraries(${name}_on_posix PRIVATE plain_posix test_support)
    add_dependencies(${name}_on_posix gesso_command)
    add_test(NAME ${name}_on_posix COMMAND ${name}_on_posix)
endforeach()

# So that the test can count the library's allocations, and not the driver's.
foreach(name test_actors test_app test_level test_stack)
    target_link_options(${name} PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc
                                        LINKER:--wrap=aligned_alloc,--wrap=strdup)
endforeach()
target_link_options(test_app PRIVATE LINKER:--wrap=qsort)
target_link_options(test_model_growth PRIVATE LINKER:--wrap=memcmp,--wrap=strcmp)
get_property(examples DIRECTORY ../examples PROPERTY BUILDSYSTEM_TARGETS)
add_dependencies(test_examples ${examples})
add_dependencies(test_window example_triangle)
add_dependencies(test_without_gl gesso_without_gl)
add_dependencies(test_menu example_menu)
add_dependencies(test_level example_level)
target_compile_definitions(test_level PRIVATE FOLDER="${PROJECT_SOURCE_DIR}/examples")

# These run the command's code in their own process, where they can make it meet faults, or give it
# the drops and fingers that xdotool cannot.
foreach(name test_faults test_drivers test_late_start test_viewer_script test_without_gl)
    target_link_libraries(${name} PRIVATE gesso_command_parts)
endforeach()
target_link_options(test_faults PRIVATE
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc,--wrap=strdup
    LINKER:--wrap=strndup,--wrap=reallocarray,--wrap=open_memstream
    LINKER:--wrap=gesso_context_create,--wrap=gesso_context_destroy)

# What the docs' `pkg-config gesso` finds in their test and in scripts/gallery: this build.
set(docs_libraries $<TARGET_FILE:gesso> ${gesso_link_flags})
if(GESSO_SANITIZE)
    list(PREPEND docs_libraries ${gesso_sanitizers} ${CMAKE_CURRENT_SOURCE_DIR}/leaks.c)
endif()
list(JOIN docs_libraries " " docs_libraries)
file(GENERATE OUTPUT gesso.pc CONTENT "Name: gesso
Description: Gesso in its build folder
Version: ${PROJECT_VERSION}
Cflags: -I${PROJECT_SOURCE_DIR}/include -Wall -Werror
Libs: ${docs_libraries}
")
add_dependencies(test_docs ${examples})
