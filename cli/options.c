/* One table of options feeds both the parser and --help. */
#include "options.h"

#include "values.h"

#include <getopt.h>
#include <string.h>

typedef struct row {
    const char *name;  /* NULL for a heading */
    const char *value; /* NULL for a flag */
    const char *help;
    value_reader *read;
    size_t field;
    char letter;
} row;

#define INTO(reader, member) .read = (reader), .field = offsetof(options, member)

static const row ROWS[] = {
    {.help = "Input"},
    {"format", "NAME", "the files' format, where their names do not tell", INTO(read_text, format)},
    {"assembly", "ID|none", "the biological assembly (default: the file's first)",
     INTO(read_text, assembly)},
    {"demo", NULL, "a generated capsid of three million atoms, with no file",
     INTO(read_flag, demo)},
    {.help = "Output"},
    {"output", "FILE", "a .png or .jpg, or - for PNG on standard output", INTO(read_text, output),
     'o'},
    {"size", "WxH", "in pixels (default: 1920x1080)", INTO(read_size, size)},
    {"samples", "N", "anti-aliasing samples a pixel; 1 is none (default: 4 or 9)",
     INTO(read_samples, samples)},
    {"background", "COLOR", "'#rrggbb', a name, or transparent (default: white)",
     INTO(read_color, background)},
    {"depth", "FILE.pfm", "also write each pixel's distance along the view axis",
     INTO(read_text, depth)},
    {"info", NULL, "print one line of JSON for each input, and draw nothing",
     INTO(read_flag, info)},
    {.help = "Appearance"},
    {"look", "NAME|FILE", "soft, illustrative, pbr, flat, lambert, vertex, phong, cel, gooch, rim",
     INTO(read_look, look)},
    {"set", "NAME=VALUE", "a uniform: numbers with commas, a colour, or an image file",
     INTO(read_another, settings)},
    {"texture", "IMAGE", "the base colour of a mesh that has texture coordinates",
     INTO(read_text, texture)},
    {"color", "SCHEME|COLOR", "element, chain, copy, or one colour", INTO(read_text, color)},
    {"light", "X,Y,Z", "towards the light: x right, y up, z to the viewer",
     INTO(read_direction, light)},
    {"no-ao", NULL, "no ambient occlusion", INTO(read_flag, no_occlusion)},
    {.help = "Camera, in the file's coordinates (default: the whole model, seen from +z)"},
    {"eye", "X,Y,Z", "where it is", INTO(read_point, eye)},
    {"target", "X,Y,Z", "what it looks at", INTO(read_point, target)},
    {"up", "X,Y,Z", "what is upright", INTO(read_direction, up)},
    {"fov", "DEGREES", "vertical field of view (default: 30)", INTO(read_fov, fov_degrees)},
    {"ortho", "HEIGHT", "an orthographic view this tall", INTO(read_length, ortho_height)},
    {.help = "Other"},
    {"spheres", "auto|cpu|gl", "how the nearest sphere is found", INTO(read_sphere_path, spheres)},
    {"benchmark", "N", "time N turning frames, and print one line of JSON",
     INTO(read_count, benchmark_frames)},
    {"help", NULL, "print this", INTO(read_flag, help), 'h'},
    {"version", NULL, "print the version", INTO(read_flag, version)},
};

enum {
    ROW_COUNT = sizeof ROWS / sizeof *ROWS,
    FIRST_ROW_CODE = 256,
    HELP_COLUMN = 28
};

void options_print_help(FILE *stream) {
    fputs("Usage: gesso [OPTIONS] FILE...\n"
          "Draws molecules (PDB and mmCIF, gzipped or not). Several files make one scene.\n\n"
          "  gesso virus.cif -o virus.png\n",
          stream);
    for (const row *option = ROWS; option < ROWS + ROW_COUNT; option++) {
        if (!option->name) {
            fprintf(stream, "\n%s:\n", option->help);
            continue;
        }
        int width =
            option->letter ? fprintf(stream, "  -%c,", option->letter) : fprintf(stream, "     ");
        width += fprintf(stream, " --%s %s", option->name, option->value ? option->value : "");
        fprintf(stream, "%*s %s\n", HELP_COLUMN - width, "", option->help);
    }
}

static int code_of(const row *option) {
    return option->letter ? option->letter : FIRST_ROW_CODE + (int)(option - ROWS);
}

static const row *row_of(int code) {
    for (const row *option = ROWS; option < ROWS + ROW_COUNT; option++) {
        if (code_of(option) == code) {
            return option;
        }
    }
    return NULL;
}

static bool refuse(int code, const char *argument, gesso_error *error) {
    const row *option = row_of(optopt);
    if (option) {
        return gesso_fail(error, "--%s %s", option->name,
                          code == ':' ? "needs a value" : "takes no value");
    }
    if (optopt) {
        return gesso_fail(error, "unknown option -%c; see gesso --help", optopt);
    }
    return gesso_fail(error, "unknown or ambiguous option %s; see gesso --help", argument);
}

static bool read_arguments(options *given, int argc, char **argv, gesso_error *error) {
    struct option names[ROW_COUNT + 1] = {0};
    char letters[2 * ROW_COUNT + 2] = ":";
    size_t count = 0;
    for (const row *option = ROWS; option < ROWS + ROW_COUNT; option++) {
        if (option->name) {
            names[count++] =
                (struct option){option->name, option->value != NULL, NULL, code_of(option)};
        }
        if (option->letter) {
            memcpy(strchr(letters, '\0'), (char[]){option->letter, option->value ? ':' : '\0'}, 2);
        }
    }
    for (int code; (code = getopt_long(argc, argv, letters, names, NULL)) != -1;) {
        const row *option = row_of(code);
        if (!option) {
            return refuse(code, argv[optind - 1], error);
        }
        gesso_error cause;
        if (!option->read(optarg, (char *)given + option->field, &cause)) {
            return gesso_fail(error, "--%s: %s", option->name, cause.message);
        }
    }
    given->files = argv + optind;
    given->file_count = (size_t)(argc - optind);
    return true;
}

static bool is_standard_output(const char *path) {
    return path && strcmp(path, "-") == 0;
}

static bool check_camera(const options *given, gesso_error *error) {
    if (given->fov_degrees > 0 && given->ortho_height > 0) {
        return gesso_fail(error, "give either --fov or --ortho");
    }
    gesso_camera camera = {.ortho_height = given->ortho_height};
    for (int i = 0; i < 3 && given->eye.is_given && given->target.is_given; i++) {
        camera.eye[i] = given->eye.at[i] - given->target.at[i] + 1;
        camera.target[i] = 1;
        camera.up[i] = (float)given->up.at[i];
    }
    return gesso_camera_check(&camera, error);
}

static bool check_together(const options *given, gesso_error *error) {
    gesso_error cause;
    if (given->file_count == 0 && !given->demo) {
        return gesso_fail(error, "no input file; see gesso --help");
    }
    if (given->info && (given->output || given->depth || given->benchmark_frames)) {
        return gesso_fail(error,
                          "--info draws nothing, so it goes with no -o, --depth or --benchmark");
    }
    if (is_standard_output(given->output) + is_standard_output(given->depth) +
            (given->benchmark_frames > 0) >
        1) {
        return gesso_fail(error, "only one thing can go to standard output");
    }
    if (!gesso_molecule_style_check(&(gesso_molecule_style){.color = given->color}, &cause)) {
        return gesso_fail(error, "--color: %s", cause.message);
    }
    if (!given->info && !given->output && !given->depth && !given->benchmark_frames) {
        return gesso_fail(error, "there is no window to show this in; use -o FILE.png");
    }
    return check_camera(given, error);
}

bool options_parse(options *given, int argc, char **argv, gesso_error *error) {
    *given = (options){0};
    return read_arguments(given, argc, argv, error) &&
           (given->help || given->version || check_together(given, error));
}
