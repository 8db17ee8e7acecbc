# What `cmake --install` copies. The target `installed` builds all of it, and no tests.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
add_custom_target(installed ALL)
add_dependencies(installed gesso_shared gesso_static)

install(TARGETS gesso_shared gesso_static EXPORT gesso
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/gesso TYPE INCLUDE)
install(DIRECTORY docs/ TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gesso)
install(EXPORT gesso NAMESPACE gesso:: FILE gesso-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(gesso-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES packaging/gesso-config.cmake ${PROJECT_BINARY_DIR}/gesso-config-version.cmake
        DESTINATION ${package_folder})

# Paths are relative to the file itself, so that they hold under any --prefix.
file(RELATIVE_PATH library_to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN gesso_link_flags " " private_libraries)
list(JOIN CGLM_CFLAGS " " cglm_flags)
configure_file(packaging/gesso.pc.in gesso.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/gesso.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(NOT GESSO_COMMAND)
    return()
endif()
add_dependencies(installed gesso_command)
install(TARGETS gesso_command)

if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    message(STATUS "No man page or completions: they need CMAKE_CROSSCOMPILING_EMULATOR")
    return()
endif()
add_executable(gesso_describe packaging/describe.c)
gesso_strict(gesso_describe)
target_link_libraries(gesso_describe PRIVATE gesso_command_parts)

function(gesso_install_description kind template destination name)
    set(template ${PROJECT_SOURCE_DIR}/packaging/${template})
    set(output ${PROJECT_BINARY_DIR}/gesso.${kind})
    add_custom_command(OUTPUT ${output} COMMAND gesso_describe ${kind} ${template} ${output}
                       DEPENDS gesso_describe ${template} VERBATIM)
    target_sources(installed PRIVATE ${output})
    install(FILES ${output} DESTINATION ${destination} RENAME ${name})
endfunction()

# Under /usr, Debian's zsh looks only in a folder of its own.
set(zsh_folder site-functions)
if(CMAKE_INSTALL_PREFIX STREQUAL /usr AND EXISTS /etc/debian_version)
    set(zsh_folder vendor-completions)
endif()
gesso_install_description(man gesso.1.in ${CMAKE_INSTALL_MANDIR}/man1 gesso.1)
gesso_install_description(bash gesso.bash.in ${CMAKE_INSTALL_DATADIR}/bash-completion/completions gesso)
gesso_install_description(zsh gesso.zsh.in ${CMAKE_INSTALL_DATADIR}/zsh/${zsh_folder} _gesso)
