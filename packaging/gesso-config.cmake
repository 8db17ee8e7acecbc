# Gives gesso::gesso, the shared library, and gesso::static.
include(${CMAKE_CURRENT_LIST_DIR}/gesso-targets.cmake)
