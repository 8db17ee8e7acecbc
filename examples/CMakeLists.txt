# Each .c file is one program. tests/test_examples.c runs them all.
file(GLOB example_sources CONFIGURE_DEPENDS *.c)
foreach(source ${example_sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(example_${name} ${source})
    gesso_strict(example_${name})
    set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
    target_link_libraries(example_${name} PRIVATE gesso m)
endforeach()
