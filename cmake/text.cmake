# FreeType and fontconfig load in under a millisecond, so they are simply linked.
option(GESSO_TEXT "Draw labels, with FreeType and fontconfig" ON)
target_compile_definitions(gesso PUBLIC GESSO_HAS_TEXT=$<BOOL:${GESSO_TEXT}>)
if(GESSO_TEXT)
    pkg_check_modules(TEXT_LIBS REQUIRED IMPORTED_TARGET fontconfig freetype2)
    target_link_libraries(gesso PRIVATE PkgConfig::TEXT_LIBS)
    list(APPEND gesso_link_flags ${TEXT_LIBS_LDFLAGS})
endif()
