# Writes the two parts of a page that `make web` has left in FOLDER into the C file OUTPUT. A part
# that is not there is empty.
set(text "#include \"formats/html.h\"\n")
function(embed name file)
    set(bytes "")
    if(EXISTS ${FOLDER}/${file})
        file(READ ${FOLDER}/${file} bytes HEX)
        string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    endif()
    set(text "${text}const char ${name}[] = \"${bytes}\";
const size_t ${name}_bytes = sizeof ${name} - 1;\n" PARENT_SCOPE)
endfunction()
embed(gesso_html_shell page.html)
embed(gesso_html_program page.wasm.gz)
file(WRITE ${OUTPUT} "${text}")
