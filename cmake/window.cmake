# SDL brings some fifty libraries with it, so it is opened only when a window is.
# Only its headers are used here, and the name of the library that they belong to.
option(GESSO_WINDOW "Open windows, with SDL2" ON)
target_compile_definitions(gesso PUBLIC GESSO_HAS_WINDOW=$<BOOL:${GESSO_WINDOW}>
                                        GESSO_HAS_EGL=$<BOOL:${GESSO_EGL}>)
if(GESSO_WINDOW)
    pkg_check_modules(SDL REQUIRED sdl2>=2.0.22)
    set(GESSO_SDL_SONAME libSDL2-2.0.so.0 CACHE STRING "The name by which SDL2 is opened")
    target_include_directories(gesso SYSTEM PRIVATE ${SDL_INCLUDE_DIRS})
    target_compile_definitions(gesso PRIVATE GESSO_SDL_SONAME="${GESSO_SDL_SONAME}")
    target_link_libraries(gesso PRIVATE ${CMAKE_DL_LIBS})
endif()
if(GESSO_EXTRAS AND NOT (GESSO_EGL AND GESSO_TEXT))
    message(FATAL_ERROR "The tests and examples need EGL and text: add -DGESSO_EXTRAS=OFF")
endif()
if(GESSO_SANITIZE)
    target_sources(gesso INTERFACE ${PROJECT_SOURCE_DIR}/tests/leaks.c)
endif()
