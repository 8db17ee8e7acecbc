# A user's project. ../run copies it out of the checkout, and puts examples/molecule.c beside it.
cmake_minimum_required(VERSION 3.18)
project(consumer LANGUAGES C)

if(REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(gesso GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
    FetchContent_MakeAvailable(gesso)
else()
    find_package(gesso 0.1 REQUIRED)
endif()

add_executable(molecule molecule.c)
target_link_libraries(molecule PRIVATE gesso::gesso)
add_executable(molecule_static molecule.c)
target_link_libraries(molecule_static PRIVATE gesso::static)
