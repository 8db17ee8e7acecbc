# One Debian package of all that is installed. `make deb` builds it, for the prefix /usr.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGING_INSTALL_PREFIX ${CMAKE_INSTALL_PREFIX})
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_CONTACT "The Gesso authors" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION
"Draws molecules of millions of atoms, meshes, images and shaders to pictures,
movies or a window, with or without a GPU or a display. This package holds the
command, and the C library with its headers.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)

# dpkg-shlibdeps finds the libraries that are linked, and deb_depends.cmake those that are opened.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/deb_depends.cmake)
set(CPACK_GESSO_OPENED_LIBRARIES ${gesso_opened_libraries})
set(CPACK_GESSO_ARCHITECTURE ${CMAKE_LIBRARY_ARCHITECTURE})
set(CPACK_GESSO_DEPENDS ca-certificates libcglm-dev)
if(GESSO_HAS_EGL)
    list(APPEND CPACK_GESSO_DEPENDS libegl-mesa0 libgl1-mesa-dri)
endif()
if(GESSO_HAS_TEXT)
    list(APPEND CPACK_GESSO_DEPENDS fonts-dejavu-core)
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ffmpeg)
include(CPack)
