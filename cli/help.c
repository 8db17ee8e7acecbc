#include "help.h"

#include <gesso/options.h>

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum {
    HELP_COLUMN = 33,
    HELP_WIDTH = 66,
    NAMES_COLUMN = 14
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

static void print_introduction(FILE *stream) {
    fputs(
        "Usage: gesso [OPTIONS] FILE...\n"
        "Draws molecules, maps, meshes, images and shaders. Several files make one scene.\n\n"
        "  Molecules: pdb cif bcif xyz gro sdf mol mol2 pqr pdbqt lammpstrj data gsd\n"
        "    poscar xdatcar, or pdb:ID\n"
        "  Topologies: psf prmtop    Trajectories, after a topology: dcd xtc trr nc rst7\n"
        "  Maps: ccp4 mrc map dx cube mtz sf-cif, or emdb:ID to download\n"
        "  Meshes: obj stl ply off gltf glb fbx dae 3ds 3mf\n"
        "  Images: png jpg webp pvr ktx    Shaders: frag fsh glsl    Scenes: gesso\n\n"
        "  gesso virus.cif                      opens a window\n"
        "  gesso virus.cif -o virus.png         or .jpg, .mp4, .gif, .stl, .glb\n"
        "  gesso 4hhb.pdb --style cartoon --add 'resn HEM; spacefill' -o haem.png\n\n"
        "gesso --help WORD explains a topic or an option below, and gesso --help all every one.\n",
        stream);
}

/* A topic is called by the first word of its heading. */
static int topic_length(const char *heading) {
    return (int)strcspn(heading, " ,");
}

static void print_names(FILE *stream) {
    const gesso_option *option;
    int column = 0;
    for (size_t i = 0; (option = gesso_option_at(i)); i++) {
        const char *heading = option->heading;
        if (heading) {
            column = fprintf(stream, "\n  %c%-*.*s", tolower(*heading), NAMES_COLUMN - 3,
                             topic_length(heading) - 1, heading + 1) -
                     1;
        } else if ((size_t)column + strlen(option->name) + 3 > HELP_COLUMN + HELP_WIDTH) {
            column = fprintf(stream, "\n%*s", NAMES_COLUMN, "") - 1;
        }
        column += fprintf(stream, " --%s", option->name);
    }
    fputc('\n', stream);
}

static void print_option(FILE *stream, const gesso_option *option) {
    int width =
        option->letter ? fprintf(stream, "  -%c,", option->letter) : fprintf(stream, "     ");
    width += fprintf(stream, " --%s %s", option->name, option->value ? option->value : "");
    char help[512];
    snprintf(help, sizeof help, option->default_text ? "%s (default: %s)" : "%s", option->help,
             option->default_text);
    print_wrapped(stream, help, HELP_COLUMN - width);
}

/* Returns whether the word names any. */
static bool print_options(FILE *stream, const char *word, bool is_all) {
    bool is_in_topic = false, has_any = false;
    const gesso_option *option;
    for (size_t i = 0; (option = gesso_option_at(i)); i++) {
        if (option->heading) {
            size_t length = (size_t)topic_length(option->heading);
            is_in_topic =
                is_all || (strncasecmp(word, option->heading, length) == 0 && !word[length]);
        }
        if (option->heading && is_in_topic) {
            fprintf(stream, "%s%s:\n", has_any ? "\n" : "", option->heading);
        }
        if (is_in_topic || strcmp(word, option->name) == 0) {
            print_option(stream, option);
            has_any = true;
        }
    }
    return has_any;
}

void help_print(FILE *stream, const char *word) {
    if (!word || !print_options(stream, word, strcmp(word, "all") == 0)) {
        print_introduction(stream);
        print_names(stream);
    }
}
