# The compiled parts of the Python package: the library with its bridge, and the command. The target
# `python_parts` puts them into the folder python-parts, where python/backend finds them.

# Writes FORWARD(type, name, (parameters), (arguments)) for each function of GL and EGL.
function(gesso_list_gl_functions output)
    find_file(GESSO_GLES_HEADER GLES3/gl3.h HINTS ${GL_INCLUDE_DIRS} REQUIRED)
    find_file(GESSO_EGL_HEADER EGL/egl.h HINTS ${GL_INCLUDE_DIRS} REQUIRED)
    file(STRINGS ${GESSO_GLES_HEADER} gl_lines REGEX "^GL_APICALL ")
    file(STRINGS ${GESSO_EGL_HEADER} egl_lines REGEX "^EGLAPI ")
    set(text "")
    foreach(line IN LISTS gl_lines egl_lines)
        if(line MATCHES "^[A-Z_]+ (.*[ *])E?GL_?APIENTRY ([A-Za-z0-9_]+) *(\\(.*\\))")
            set(start "FORWARD(${CMAKE_MATCH_1}, ${CMAKE_MATCH_2}, ${CMAKE_MATCH_3}")
            string(REGEX REPLACE "[^(,]*[ *]([A-Za-z0-9_]+[,)])" "\\1" arguments "${CMAKE_MATCH_3}")
            string(REPLACE "(void)" "()" arguments "${arguments}")
            string(APPEND text "${start}, ${arguments})\n")
        endif()
    endforeach()
    file(CONFIGURE OUTPUT ${output} CONTENT "${text}")
endfunction()

set(exports ${PROJECT_SOURCE_DIR}/python/bridge/exports.map)
file(GLOB bridge_sources CONFIGURE_DEPENDS python/bridge/*.c)
add_library(gesso_python_bridge MODULE EXCLUDE_FROM_ALL ${bridge_sources})
target_link_libraries(gesso_python_bridge PRIVATE gesso)
target_link_options(gesso_python_bridge PRIVATE LINKER:--version-script=${exports})
set_target_properties(gesso_python_bridge PROPERTIES OUTPUT_NAME bridge LINK_DEPENDS ${exports})

add_executable(gesso_python_command EXCLUDE_FROM_ALL cli/main.c)
target_link_libraries(gesso_python_command PRIVATE gesso_command_parts)
set_target_properties(gesso_python_command PROPERTIES OUTPUT_NAME gesso)

if(GESSO_HAS_EGL)
    gesso_list_gl_functions(gl_loader/gl_functions.h)
    add_library(gesso_gl_loader OBJECT EXCLUDE_FROM_ALL packaging/gl_loader.c)
    gesso_strict(gesso_gl_loader)
    set_target_properties(gesso_gl_loader PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_include_directories(gesso_gl_loader PRIVATE ${PROJECT_BINARY_DIR}/gl_loader)
    target_link_libraries(gesso_gl_loader PRIVATE gesso_libraries)
endif()

add_custom_target(python_parts)
foreach(part gesso_python_bridge gesso_python_command)
    gesso_strict(${part})
    set_target_properties(${part} PROPERTIES
        LIBRARY_OUTPUT_DIRECTORY python-parts RUNTIME_OUTPUT_DIRECTORY python-parts)
    # With the loader's functions in their place, this drops libEGL and libGLESv2.
    target_link_options(${part} PRIVATE LINKER:--as-needed)
    target_link_libraries(${part} PRIVATE ${CMAKE_DL_LIBS})
    if(GESSO_HAS_EGL)
        target_sources(${part} PRIVATE $<TARGET_OBJECTS:gesso_gl_loader>)
    endif()
    add_dependencies(python_parts ${part})
endforeach()
