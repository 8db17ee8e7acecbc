/* One table of options feeds the parser, --help, the man page and the completions. */
#include "options.h"

#include "fingerprint.h"
#include "usage.h"
#include "values.h"

#include <getopt.h>
#include <string.h>

typedef option_row row;

#define INTO(reader, member) .read = (reader), .field = offsetof(options, member)

static const row ROWS[] = {
    {.help = "Input"},
    {"format", "NAME", "the files' format, as a suffix; for standard input, -",
     INTO(read_text, format)},
    {"frame", "N", "the model, record or trajectory frame, from 0", .read = read_frame},
    {"inputs", "FILE", "further inputs, one a line; - is standard input", INTO(read_text, list),
     .keeps_pictures = true},
    {"assembly", "ID|none", "the biological assembly (default: the file's first)",
     INTO(read_text, assembly)},
    {"allow-folder", "DIR", "a further folder from which models may take textures and buffers",
     INTO(read_texts, allowed_folders)},
    {"demo", NULL, "a generated capsid of three million atoms, with no file",
     INTO(read_flag, demo)},
    {.help = "Output"},
    {"output", "FILE",
     "a .png, .jpg, .mp4, .webm or .gif, or - for PNG on standard output; %04d in it numbers "
     "frames, and {name} draws each input on its own",
     INTO(read_text, output), 'o', .keeps_pictures = true},
    {"size", "WxH", "in pixels (default: 1920x1080, or an image's own)", INTO(read_size, size)},
    {"dpi", "N", "dots per inch, recorded for printing", INTO(read_positive, dots_per_inch)},
    {"samples", "N", "anti-aliasing samples a pixel; 1 is none (default: 4 or 9)",
     INTO(read_samples, samples)},
    {"background", "COLOR", "'#rrggbb', a name, or transparent (default: white)",
     INTO(read_color, background)},
    {"depth", "FILE.pfm", "also write each pixel's distance along the view axis",
     INTO(read_text, depth), .keeps_pictures = true},
    {"info", NULL, "print one line of JSON for each input, and draw nothing",
     INTO(read_flag, info)},
    {.help = "Movies and batches"},
    {"spin", "N", "a turntable of N frames", INTO(read_count, spin_frames)},
    {"first", "N", "the trajectory's first frame to show, from 0", INTO(read_place, first)},
    {"last", "N", "its last", INTO(read_place, last)},
    {"stride", "N", "show every Nth", INTO(read_count, stride)},
    {"frames", "N", "the movie's length (default: the trajectory's, or 5 s of a shader)",
     INTO(read_count, frame_count)},
    {"duration", "SECONDS", "the same, as a time", INTO(read_positive, duration_seconds)},
    {"fps", "RATE", "frames a second (default: 30)", INTO(read_rate, frames_per_second)},
    {"shard", "I/N", "do only share I, from 0, of the frames or inputs", INTO(read_shard, shard),
     .keeps_pictures = true},
    {"skip-existing", NULL, "leave finished outputs as they are", INTO(read_flag, skips_existing),
     .keeps_pictures = true},
    {"resume", NULL, "the same, but draw again those that other options or inputs made",
     INTO(read_flag, resumes), .keeps_pictures = true},
    {.help = "Molecules"},
    {"select", "EXPR", "the atoms to draw, such as 'chain A and resi 10-50'",
     INTO(read_selection, layer.select)},
    {"style", "NAME", "spacefill, ball-and-stick, sticks or cartoon",
     INTO(read_style, layer.style)},
    {"color", "SCHEME|COLOR",
     "element, chain, copy, residue, secondary, rainbow, bfactor, plddt, radial, column:NAME, or "
     "one colour",
     INTO(read_scheme, layer.color)},
    {"add", "'EXPR; STYLE; COLOR'",
     "a further layer; the last two parts are optional, and settings such as opacity=0.4 may "
     "follow",
     INTO(read_layer, layers)},
    {"cell", NULL, "draw the unit cell's box", INTO(read_flag, shows_cell)},
    {"align", "EXPR", "lay these atoms of every frame on frame 0", INTO(read_selection, align)},
    {.help = "Appearance"},
    {"look", "NAME|FILE",
     "soft, illustrative, pbr, flat, lambert, vertex, phong, cel, gooch, rim, or your own",
     INTO(read_look, look)},
    {"light", "X,Y,Z", "towards the light: x right, y up, z to the viewer",
     INTO(read_direction, light)},
    {"no-ao", NULL, "no ambient occlusion", INTO(read_flag, no_occlusion)},
    {"opacity", "X", "of the first layer, or of meshes, from 0 to 1", .read = read_opacity},
    {"rim", "AMOUNT", "with --opacity: more opaque at the rim, as glass is, by up to 1",
     INTO(read_share, translucency.rim)},
    {"outlines", NULL, "ink outlines, with any look", INTO(read_flag, has_outlines)},
    {"depth-cue", "AMOUNT", "fade the back into the background, by up to 1",
     INTO(read_share, depth_cue)},
    {"cut", "SHAPE", "cut away a plane, wedge or corner[:OFFSET], or all but a slab:THICKNESS",
     INTO(read_cut, cut)},
    {"texture", "IMAGE", "the base colour of a mesh, or a shader's first texture",
     INTO(read_text, texture)},
    {.help = "Shaders and effects"},
    {"shader", "FILE",
     "your own program for meshes and atoms; its other stage lies beside it, or is a second "
     "--shader",
     .read = read_shader},
    {"blend", "MODE",
     "how it meets what is behind: none (opaque; the default), alpha, premultiplied or add",
     INTO(read_blend, blend)},
    {"cull", "none|back|front", "the side of triangles that it leaves out (default: none)",
     INTO(read_cull, cull)},
    {"near", "DISTANCE", "its near plane, from the eye (default: fitted to the model)",
     INTO(read_distance, near_distance)},
    {"far", "DISTANCE", "its far plane", INTO(read_distance, far_distance)},
    {"bind", "NAME=MEANING", "what an attribute or a uniform stands for, as in R=radius or M=mvp",
     INTO(read_binding, bindings)},
    {"define", "NAME[=VALUE]", "a macro for your own shaders, looks and effects",
     INTO(read_macro, macros)},
    {"ramp", "NAME|IMAGE", "a colour ramp: invert, toon, heat, or an image",
     INTO(read_ramp, effects)},
    {"effect", "NAME|FILE", "emboss, wave, blur, outline, greyscale, or your own",
     INTO(read_effect, effects)},
    {"set", "NAME=VALUE", "a uniform: numbers with commas, a colour, or an image file",
     INTO(read_setting, settings)},
    {"time", "SECONDS", "the shaders' clock", INTO(read_number, seconds)},
    {"mouse", "X,Y[,X,Y]", "the shaders' pointer and last click, in pixels from the bottom left",
     INTO(read_mouse, mouse)},
    {.help = "Annotations"},
    {"label", "EXPR", "name these residues", INTO(read_selection, label_residues)},
    {"label-atoms", "EXPR", "name these atoms", INTO(read_selection, label_atoms)},
    {"legend", NULL, "say what the colours mean", INTO(read_flag, has_legend)},
    {"scale-bar", "LENGTH|auto", "a bar that is true at the depth of the target",
     INTO(read_length, scale_bar)},
    {.help = "Camera, in the file's coordinates (default: the whole model, filling the frame)"},
    {"eye", "X,Y,Z", "where it is", INTO(read_point, eye)},
    {"target", "X,Y,Z", "what it looks at", INTO(read_point, target)},
    {"up", "X,Y,Z", "what is upright", INTO(read_direction, up)},
    {"fov", "DEGREES", "vertical field of view (default: 30)", INTO(read_fov, fov_degrees)},
    {"ortho", "HEIGHT|auto", "an orthographic view this tall", INTO(read_length, ortho_height)},
    {"turn", "X,Y,Z", "turn the model by degrees: x right, y up, z to the viewer",
     INTO(read_point, turn)},
    {"center", "EXPR", "look at these atoms", INTO(read_selection, center)},
    {"zoom", "EXPR|FACTOR", "fill the frame with these atoms, or magnify", INTO(read_zoom, zoom)},
    {.help = "Other"},
    {"spheres", "auto|cpu|gl", "how the nearest sphere is found", INTO(read_sphere_path, spheres)},
    {"gpu", "N|software", "the GPU to draw files with, from 0 (default: $GESSO_GPU, or the first)",
     INTO(read_gpu, gpu), .keeps_pictures = true},
    {"benchmark", "N", "time N turning frames, and print one line of JSON",
     INTO(read_count, benchmark_frames)},
    {"help", NULL, "print this", INTO(read_flag, help), 'h'},
    {"version", NULL, "print the version", INTO(read_flag, version)},
};

enum {
    ROW_COUNT = sizeof ROWS / sizeof *ROWS,
    FIRST_ROW_CODE = 256,
    SHORTEST_LIKENESS = 4,
    HELP_COLUMN = 33,
    HELP_WIDTH = 66
};

const option_row *options_row(size_t index) {
    return index < ROW_COUNT ? &ROWS[index] : NULL;
}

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

void options_print_help(FILE *stream) {
    fputs("Usage: gesso [OPTIONS] FILE...\n"
          "Draws molecules, meshes, images and shaders. Several files make one scene.\n\n"
          "  Molecules: pdb cif bcif xyz gro sdf mol mol2 pqr lammpstrj, or pdb:ID to download\n"
          "  Trajectories, after their topology: dcd xtc\n"
          "  Meshes: obj stl ply off gltf glb fbx dae 3ds 3mf\n"
          "  Images: png jpg pvr ktx    Shaders: frag fsh glsl\n\n"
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
        print_wrapped(stream, option->help, HELP_COLUMN - width);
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

/* The one option that starts most like `typed`, as --color does like --colour; or NULL. */
static const row *row_like(const char *typed) {
    const row *best = NULL;
    size_t most = SHORTEST_LIKENESS - 1;
    for (const row *option = ROWS; option < ROWS + ROW_COUNT; option++) {
        size_t length = 0;
        while (option->name && typed[length] && typed[length] == option->name[length]) {
            length++;
        }
        best = length > most ? option : length == most ? NULL : best;
        most = length > most ? length : most;
    }
    return best;
}

static bool refuse(int code, const char *argument, gesso_error *error) {
    const row *option = row_of(optopt);
    if (option && code == ':' && (option->read == read_color || option->read == read_scheme)) {
        return gesso_fail(error, "--%s needs a value; put quotes round one that starts with #",
                          option->name);
    }
    if (option) {
        return gesso_fail(error, "--%s %s", option->name,
                          code == ':' ? "needs a value" : "takes no value");
    }
    if (optopt) {
        return gesso_fail(error, "unknown option -%c; see gesso --help", optopt);
    }
    if ((option = row_like(argument + strspn(argument, "-")))) {
        return gesso_fail(error, "unknown option %s; did you mean --%s?", argument, option->name);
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
    uint64_t fingerprints[ROW_COUNT] = {0}; /* the order of different options has no say */
    for (int code; (code = getopt_long(argc, argv, letters, names, NULL)) != -1;) {
        const row *option = row_of(code);
        if (!option) {
            return refuse(code, argv[optind - 1], error);
        }
        /* Before the value is read, which may cut it up. */
        uint64_t *print = &fingerprints[option - ROWS];
        *print =
            fingerprint_text(fingerprint_text(*print, option->name), option->value ? optarg : "");
        gesso_error cause;
        if (!option->read(optarg, (char *)given + option->field, &cause)) {
            return gesso_fail(error, "--%s: %s", option->name, cause.message);
        }
    }
    for (size_t i = 0; i < ROW_COUNT; i++) {
        given->fingerprint += ROWS[i].keeps_pictures ? 0 : fingerprints[i];
    }
    given->files = argv + optind;
    given->file_count = (size_t)(argc - optind);
    return true;
}

bool options_parse(options *given, int argc, char **argv, gesso_error *error) {
    *given = (options){0};
    return read_arguments(given, argc, argv, error) &&
           (given->help || given->version || usage_check(given, error));
}

size_t options_list_files(const options *given, const char *paths[MOST_OPTION_FILES]) {
    size_t count = 0;
    paths[count++] = given->texture;
    paths[count++] = given->shader;
    paths[count++] = given->other_shader;
    paths[count++] = given->look;
    for (size_t i = 0; i < given->effects.names.count; i++) {
        paths[count++] = given->effects.names.items[i];
    }
    for (size_t i = 0; i < given->settings.count; i++) {
        paths[count++] = strchr(given->settings.items[i], '=') + 1;
    }
    return count;
}
