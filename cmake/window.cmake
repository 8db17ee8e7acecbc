# SDL brings some fifty libraries with it, so it is opened only when a window is.
# Only its headers are used here, and the name of the library that they belong to.
option(GESSO_WINDOW "Open windows, with SDL2" ON)
target_compile_definitions(gesso PUBLIC GESSO_HAS_WINDOW=$<BOOL:${GESSO_WINDOW}>)
if(GESSO_WINDOW)
    gesso_least_version(SDL least_sdl)
    pkg_check_modules(SDL REQUIRED sdl2>=${least_sdl})
    set(GESSO_SDL_SONAME libSDL2-2.0.so.0 CACHE STRING "The name by which SDL2 is opened")
    target_include_directories(gesso SYSTEM PRIVATE ${SDL_INCLUDE_DIRS})
    target_compile_definitions(gesso PRIVATE GESSO_SDL_SONAME="${GESSO_SDL_SONAME}")
    target_link_libraries(gesso PRIVATE ${CMAKE_DL_LIBS})
    list(APPEND gesso_opened_libraries ${GESSO_SDL_SONAME}>=${least_sdl})
endif()
