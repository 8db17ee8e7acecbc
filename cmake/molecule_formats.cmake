# BinaryCIF is MessagePack. Version 6 of msgpack-c changed the name that pkg-config knows it by.
pkg_search_module(MSGPACK REQUIRED IMPORTED_TARGET msgpack-c msgpack)
list(APPEND gesso_link_flags ${MSGPACK_LDFLAGS})

# libcurl is opened for a download, because it and its thirty libraries would slow every start.
gesso_least_version(libcurl least_curl)
pkg_check_modules(CURL REQUIRED libcurl>=${least_curl})
list(APPEND gesso_opened_libraries libcurl.so.4>=${least_curl})
target_include_directories(gesso SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
target_link_libraries(gesso PRIVATE PkgConfig::MSGPACK ${CMAKE_DL_LIBS})
