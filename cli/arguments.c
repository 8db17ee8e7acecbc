#include "arguments.h"

#include <getopt.h>
#include <string.h>

enum {
    MOST_OPTIONS = 256,
    FIRST_OPTION_CODE = 256, /* past the letters */
    HELP_COLUMN = 33,
    HELP_WIDTH = 66
};

static void print_wrapped(FILE *stream, const char *text, int indent) {
    while (*text) {
        int length = (int)strlen(text);
        while (length > HELP_WIDTH || (text[length] && text[length] != ' ')) {
            length--;
        }
        fprintf(stream, "%*s %.*s\n", indent, "", length, text);
        text += length + (text[length] != '\0');
        indent = HELP_COLUMN;
    }
}

void arguments_print_help(FILE *stream) {
    fputs("Usage: gesso [OPTIONS] FILE...\n"
          "Draws molecules, maps, meshes, images and shaders. Several files make one scene.\n\n"
          "  Molecules: pdb cif bcif xyz gro sdf mol mol2 pqr pdbqt lammpstrj data gsd\n"
          "    poscar xdatcar, or pdb:ID\n"
          "  Topologies: psf prmtop    Trajectories, after a topology: dcd xtc trr nc rst7\n"
          "  Maps: ccp4 mrc map dx cube mtz sf-cif, or emdb:ID to download\n"
          "  Meshes: obj stl ply off gltf glb fbx dae 3ds 3mf\n"
          "  Images: png jpg pvr ktx    Shaders: frag fsh glsl    Scenes: gesso\n\n"
          "  gesso virus.cif -o virus.png\n",
          stream);
    const gesso_option *option;
    for (size_t i = 0; (option = gesso_option_at(i)); i++) {
        if (option->heading) {
            fprintf(stream, "\n%s:\n", option->heading);
        }
        int width =
            option->letter ? fprintf(stream, "  -%c,", option->letter) : fprintf(stream, "     ");
        width += fprintf(stream, " --%s %s", option->name, option->value ? option->value : "");
        char help[512];
        snprintf(help, sizeof help, option->default_text ? "%s (default: %s)" : "%s", option->help,
                 option->default_text);
        print_wrapped(stream, help, HELP_COLUMN - width);
    }
}

static int code_of(size_t index) {
    char letter = gesso_option_at(index)->letter;
    return letter ? letter : FIRST_OPTION_CODE + (int)index;
}

static const gesso_option *option_of(int code) {
    for (size_t i = 0; gesso_option_at(i); i++) {
        if (code_of(i) == code) {
            return gesso_option_at(i);
        }
    }
    return NULL;
}

static bool refuse(int code, const char *argument, gesso_error *error) {
    const gesso_option *option = option_of(optopt);
    if (option) {
        const char *fault = code != ':' ? "takes no value"
                            : strstr(option->value, "COLOR")
                                ? "needs a value; put quotes round one that starts with #"
                                : "needs a value";
        return gesso_fail_as(error, GESSO_ERROR_USAGE, "--%s %s", option->name, fault);
    }
    if (optopt) {
        return gesso_fail_as(error, GESSO_ERROR_USAGE, "unknown option -%c; see gesso --help",
                             optopt);
    }
    char name[64];
    argument += strspn(argument, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(argument, "="), argument);
    option = gesso_option_find(name, error);
    return option && gesso_fail_as(error, GESSO_ERROR_USAGE,
                                   "unknown option --%s; did you mean --%s?", name, option->name);
}

bool arguments_parse(int argc, char **argv, gesso_options *options, int *first_file,
                     gesso_error *error) {
    struct option names[MOST_OPTIONS + 1] = {0};
    char letters[2 * MOST_OPTIONS + 2] = ":";
    const gesso_option *option;
    for (size_t i = 0; i < MOST_OPTIONS && (option = gesso_option_at(i)); i++) {
        names[i] = (struct option){option->name, option->value != NULL, NULL, code_of(i)};
        if (option->letter) {
            memcpy(strchr(letters, '\0'), (char[]){option->letter, option->value ? ':' : '\0'}, 2);
        }
    }
    /* This starts getopt afresh. */
    optind = 0;
    for (int code; (code = getopt_long(argc, argv, letters, names, NULL)) != -1;) {
        if (!(option = option_of(code))) {
            return refuse(code, argv[optind - 1], error);
        }
        if (!gesso_options_add(options, option->name, option->value ? optarg : "", error)) {
            return false;
        }
    }
    *first_file = optind;
    return true;
}
