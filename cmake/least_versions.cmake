# The least version of each library is stated once, in a table of the manual.
set(gesso_versions_page ${PROJECT_SOURCE_DIR}/docs/install.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${gesso_versions_page})

function(gesso_least_version library result)
    file(READ ${gesso_versions_page} page)
    if(NOT page MATCHES "\n\\| ${library} \\| ([0-9.]+) \\|")
        message(FATAL_ERROR "${gesso_versions_page} gives no least version of ${library}")
    endif()
    set(${result} ${CMAKE_MATCH_1} PARENT_SCOPE)
endfunction()
