/* The one table of options. A new option is a row here, and the member of gesso_choices that it
 * fills. The command line, --help, the man page, completions, scene files, the viewer and Python
 * all follow from it. */
#include "base/error.h"
#include "base/memory.h"
#include "base/nearest_word.h"
#include "base/word_list.h"
#include "stage/options.h"

#include <string.h>

#define ROW(its_name, placeholder, phrase)                                                         \
    .option.name = (its_name), .option.value = (placeholder), .option.help = (phrase)
#define INTO(its_kind, reader, member)                                                             \
    .option.kind = GESSO_OPTION_##its_kind, .read = gesso_value_##reader,                          \
    .field = offsetof(gesso_choices, member)
#define DEFAULT(words) .option.default_text = (words)
#define CHANGES(what) .changes = GESSO_CHANGES_##what
#define REPEATS .option.repeats = true
#define LOCAL .option.is_local = true
#define FOR_COMMAND .option.is_for_command = true, LOCAL, CHANGES(NOTHING)
#define CAMERA .option.moves_camera = true, CHANGES(VIEW)

static const gesso_option_row ROWS[] = {
    {ROW("format", "NAME", "the files' format, as a suffix; for standard input, -"),
     INTO(TEXT, text, format), DEFAULT("by each file's suffix"), .option.heading = "Input",
     CHANGES(READING)},
    {ROW("frame", "N", "the model, record or trajectory frame, from 0"),
     INTO(INTEGER, place, frame), DEFAULT("0"), .rivals = "first last stride"},
    {ROW("inputs", "FILE", "further inputs, one a line; - is standard input"),
     INTO(PATH, text, list), FOR_COMMAND},
    {ROW("animation", "NAME|N|none", "a model's animation, from 0, at --time"),
     INTO(NUMBER_OR_TEXT, text, animation),
     DEFAULT("the rest pose in a still with no --time, else the first")},
    {ROW("assembly", "ID|none", "the biological assembly"), INTO(TEXT, text, assembly),
     DEFAULT("the file's first")},
    {ROW("allow-folder", "DIR", "a further folder from which models may take textures and buffers"),
     INTO(PATH, texts, allowed_folders), REPEATS, LOCAL, CHANGES(READING)},
    {ROW("demo", NULL, "a generated capsid of three million atoms, with no file"),
     INTO(SWITCH, flag, demo), CHANGES(READING)},
    {ROW("output", "FILE",
         "a .png, .jpg, .mp4, .webm, .gif, .stl, .glb or .html, or - for PNG on standard output; "
         "%04d in it numbers frames, and {name} draws each input on its own"),
     INTO(PATH, text, output), .option.heading = "Output", .option.letter = 'o', LOCAL,
     CHANGES(NOTHING)},
    {ROW("size", "WxH", "in pixels"), INTO(SIZE, size, size),
     DEFAULT("1920x1080, or an image's own"), CHANGES(VIEW), .guesses = "width height resolution"},
    {ROW("dpi", "N", "dots per inch, recorded for printing"), INTO(NUMBER, positive, dots_per_inch),
     CHANGES(FILES)},
    {ROW("samples", "N", "anti-aliasing samples a pixel; 1 is none"),
     INTO(INTEGER, samples, samples), DEFAULT("4 or 9"), CHANGES(VIEW)},
    {ROW("background", "COLOR", "'#rrggbb', a name, or transparent"), INTO(TEXT, color, background),
     DEFAULT("white")},
    {ROW("depth", "FILE.pfm", "also write each pixel's distance along the view axis"),
     INTO(PATH, text, depth), LOCAL, CHANGES(NOTHING)},
    {ROW("save-scene", "FILE.gesso",
         "write the inputs and options as a scene file, which gesso then takes as an input"),
     INTO(PATH, text, scene_output), LOCAL, CHANGES(NOTHING)},
    {ROW("info", NULL, "print one line of JSON for each input, and draw nothing"),
     INTO(SWITCH, flag, info), FOR_COMMAND},
    {ROW("spin", "N", "a turntable of N frames"), INTO(INTEGER, count, spin_frames),
     .option.heading = "Movies and batches", CHANGES(VIEW),
     .rivals = "rock fly-to frames duration"},
    {ROW("rock", "DEGREES", "swing this far to each side, once in the movie"),
     INTO(NUMBER, positive, rock_degrees), CHANGES(VIEW), .rivals = "fly-to"},
    {ROW("fly-to", "FILE.gesso", "fly on to this saved scene, and dissolve into it"),
     INTO(PATH, stop, flight), REPEATS, LOCAL, CHANGES(VIEW), .find_path = gesso_path_in_whole,
     .guesses = "fly flight tour keyframe"},
    {ROW("first", "N", "the trajectory's first frame to show, from 0"), INTO(INTEGER, place, first),
     DEFAULT("0")},
    {ROW("last", "N", "its last"), INTO(INTEGER, place, last), CHANGES(FILES)},
    {ROW("stride", "N", "show every Nth"), INTO(INTEGER, count, stride), DEFAULT("1"),
     CHANGES(FILES)},
    {ROW("frames", "N", "the movie's length"), INTO(INTEGER, count, frame_count),
     DEFAULT("the trajectory's or the animation's, or 5 s of a shader"), CHANGES(FILES),
     .rivals = "duration"},
    {ROW("duration", "SECONDS", "the same, as a time"), INTO(NUMBER, positive, duration_seconds),
     CHANGES(FILES)},
    {ROW("fps", "RATE", "frames a second"), INTO(NUMBER, rate, frames_per_second), DEFAULT("30"),
     CHANGES(FILES)},
    {ROW("shard", "I/N", "do only share I, from 0, of the frames or inputs"),
     INTO(TEXT, shard, shard), LOCAL, CHANGES(NOTHING)},
    {ROW("skip-existing", NULL, "leave finished outputs as they are"),
     INTO(SWITCH, flag, skips_existing), LOCAL, CHANGES(NOTHING)},
    {ROW("resume", NULL, "the same, but draw again those that other options or inputs made"),
     INTO(SWITCH, flag, resumes), LOCAL, CHANGES(NOTHING)},
    {ROW("select", "EXPR", "the atoms to draw, such as 'chain A and resi 10-50'"),
     INTO(TEXT, selection, layer.select), DEFAULT("all but solvent"),
     .option.heading = "Molecules"},
    {ROW("style", "NAME",
         "spacefill, ball-and-stick, sticks, metallic, cartoon, tube, putty, surface or gaussian"),
     INTO(TEXT, style, layer.style)},
    {ROW("color", "SCHEME|COLOR",
         "element, chain, segment, copy, residue, secondary, rainbow, bfactor, plddt, radial, "
         "deviation, mol, type, "
         "hydrophobicity, coulomb, potential, values, "
         "column:NAME, category:NAME, or one colour"),
     INTO(TEXT, scheme, layer.color), DEFAULT("what suits the input")},
    {ROW("colormap", "NAME|COLORS",
         "for numbers: ocean, heat, grey, rainbow, blue-red, red-blue, teal-gold, or colours with "
         "commas"),
     INTO(TEXT, color_map, color_map)},
    {ROW("values", "FILE", "a table of CHAIN RESIDUE VALUE to colour by"), INTO(PATH, text, values),
     .find_path = gesso_path_in_whole},
    {ROW("values-column", "NAME", "which of its columns, if several hold numbers"),
     INTO(TEXT, text, values_column)},
    {ROW("potential", "MAP", "a map of the electrostatic potential to colour by"),
     INTO(PATH, text, potential), .find_path = gesso_path_in_whole},
    {ROW("add", "'EXPR; STYLE; COLOR'",
         "a further layer; the last two parts are optional, and settings such as opacity=0.4 may "
         "follow"),
     INTO(TEXT, layer, layers), REPEATS},
    {ROW("bond-orders", "on|off|auto", "draw the first layer's double, triple and aromatic bonds"),
     INTO(TEXT, switch, bond_orders), DEFAULT("auto: in ligands and small molecules")},
    {ROW("cell", NULL, "draw the unit cell's box"), INTO(SWITCH, flag, shows_cell)},
    {ROW("periodic", "whole|wrap|stored",
         "in a simulation's box: make molecules whole, wrap each atom, or move nothing"),
     INTO(TEXT, periodic_mode, periodic), DEFAULT("whole"), CHANGES(READING)},
    {ROW("supercell", "AxBxC", "so many cells of a crystal or a box along each edge"),
     INTO(TEXT, supercell, assembly), .rivals = "assembly", CHANGES(READING)},
    {ROW("type", "TYPE=WORDS", "a type's element, radius or colour, as in 1=Cu or 2=0.7,red"),
     INTO(TEXT, atom_type, types), REPEATS, CHANGES(READING)},
    {ROW("arrows", "VECTOR",
         "arrows for columns such as forces or v; '; scale=X', '; color=COLOR' and '; select=EXPR' "
         "may follow"),
     INTO(TEXT, arrows, arrows)},
    {ROW("smooth", "N", "show the mean of N frames round each"),
     INTO(INTEGER, smoothing, smoothed_frames), CHANGES(READING)},
    {ROW("align", "EXPR", "lay these atoms of every frame on frame 0"),
     INTO(TEXT, selection, align)},
    {ROW("superpose", "EXPR",
         "lay each later molecule on the first by these atoms, matched through their sequences"),
     INTO(TEXT, selection, superpose)},
    {ROW("all-models", NULL, "draw the models of an ensemble together"),
     INTO(SWITCH, flag, shows_all_models)},
    {ROW("site", "EXPR", "a finished figure of this ligand in its binding site"),
     INTO(TEXT, selection, site)},
    {ROW("contacts", "EXPR",
         "dash these atoms' hydrogen bonds, salt bridges and metal bonds; with 'A; B', only those "
         "between A and B"),
     INTO(TEXT, contacts, contacts)},
    {ROW("contact-waters", NULL, "also those through one water"),
     INTO(SWITCH, flag, has_water_contacts)},
    {ROW("contact-lengths", NULL, "write each one's length beside it"),
     INTO(SWITCH, flag, has_contact_lengths), CHANGES(LABELS)},
    {ROW("measure", "'ATOM; ATOM'", "a distance; with three atoms an angle, with four a dihedral"),
     INTO(TEXT, measurement, measurements), REPEATS},
    {ROW("probe", "RADIUS", "of the solvent-excluded surface"), INTO(NUMBER, probe, probe),
     DEFAULT("1.4"), .option.heading = "Surfaces"},
    {ROW("resolution", "LENGTH", "of the Gaussian surface"), INTO(NUMBER, resolution, resolution),
     DEFAULT("4 for atoms")},
    {ROW("spacing", "LENGTH", "of a surface's grid"), INTO(NUMBER, spacing, spacing),
     DEFAULT("what suits the picture")},
    {ROW("per-chain", NULL, "a closed surface for each chain"), INTO(SWITCH, flag, is_per_chain)},
    {ROW("cavities", "kept|filled|only", "closed hollows"), INTO(TEXT, cavities, cavities),
     DEFAULT("kept")},
    {ROW("patch-of", "EXPR", "draw the selected atoms' part of the surface of these"),
     INTO(TEXT, selection, patch_of)},
    {ROW("level", "X|Xrms", "a contour; '; COLOR', '; opacity=X' and '; map=N' may follow"),
     INTO(NUMBER_OR_TEXT, level, map.levels), DEFAULT("what suits the map"), REPEATS,
     .option.heading = "Maps", .is_one_value = true},
    {ROW("map-style", "solid|mesh", "a surface, or a net of lines"),
     INTO(TEXT, map_style, map.desc.style), DEFAULT("mesh round sticks, else solid")},
    {ROW("map-color", "COLOR|atoms|radial", "one colour, that of the nearest atom, or by radius"),
     INTO(TEXT, map_color, map.desc.color), .rivals = "map-color-by"},
    {ROW("map-color-by", "FILE", "colour it by another map, such as local resolution"),
     INTO(PATH, text, map.color_path), .find_path = gesso_path_in_whole},
    {ROW("map-range", "LOW,HIGH", "the values or radii at the ends of those colours"),
     INTO(NUMBERS, range, map.desc.color_range)},
    {ROW("map-opacity", "X", "from 0 to 1"), INTO(NUMBER, opacity, map.opacity), DEFAULT("1")},
    {ROW("carve", "DISTANCE|none", "show a map only this near the drawn atoms"),
     INTO(NUMBER_OR_TEXT, map_length, map.desc.carve), DEFAULT("2 for a crystal or a selection")},
    {ROW("carve-around", "EXPR", "near only those of them that match"),
     INTO(TEXT, selection, map.desc.carve_select)},
    {ROW("specks", "SIZE|none", "hide pieces smaller than a ball this wide"),
     INTO(NUMBER_OR_TEXT, map_length, map.desc.specks), DEFAULT("what suits the map")},
    {ROW("map-step", "LENGTH|none", "interpolate to this spacing; none keeps the map's own"),
     INTO(NUMBER_OR_TEXT, map_length, map.desc.step), DEFAULT("finer for a small map")},
    {ROW("map-kind", "NAME", "density (as of cryo-EM), crystal, difference, orbital or potential"),
     INTO(TEXT, map_kind, map.kind), DEFAULT("told from the file"), CHANGES(READING)},
    {ROW("map-columns", "2fofc|fofc|F,PHI", "a map to make from map coefficients"),
     INTO(TEXT, texts, map.columns), DEFAULT("2fofc"), REPEATS, CHANGES(READING),
     .is_one_value = true},
    {ROW("orbital", "N", "of a cube file that has several, from 0"),
     INTO(INTEGER, place, map.orbital), DEFAULT("0"), CHANGES(READING)},
    {ROW("look", "NAME|FILE",
         "soft, illustrative, pbr, flat, lambert, vertex, phong, cel, gooch, rim, or your own"),
     INTO(PATH, look, look), DEFAULT("soft"), .option.heading = "Appearance",
     .find_path = gesso_path_in_look},
    {ROW("light", "X,Y,Z", "towards the light: x right, y up, z to the viewer"),
     INTO(NUMBERS, direction, light), DEFAULT("upper left")},
    {ROW("no-ao", NULL, "no ambient occlusion"), INTO(SWITCH, flag, no_occlusion), .rivals = "ao"},
    {ROW("opacity", "X", "of the first layer, or of meshes, from 0 to 1"),
     INTO(NUMBER, opacity, opacity), DEFAULT("1")},
    {ROW("rim", "AMOUNT", "with --opacity: more opaque at the rim, as glass is, by up to 1"),
     INTO(NUMBER, share, rim)},
    {ROW("outlines", NULL, "ink outlines, with any look"), INTO(SWITCH, flag, has_outlines)},
    {ROW("depth-cue", "AMOUNT", "fade the back into the background, by up to 1"),
     INTO(NUMBER, share, depth_cue), DEFAULT("0; mild for cartoons and sites")},
    {ROW("cut", "SHAPE", "cut away a plane, wedge or corner[:OFFSET], or all but a slab:THICKNESS"),
     INTO(TEXT, cut, cut), CHANGES(VIEW)},
    {ROW("texture", "IMAGE", "the base colour of a mesh, or a shader's first texture"),
     INTO(PATH, text, texture), .find_path = gesso_path_in_whole},
    {ROW("best", NULL, "the best picture: true occlusion, soft shadows, and a ground under a mesh"),
     INTO(SWITCH, flag, lighting.is_best), .option.heading = "Light",
     .guesses = "quality ray raytrace"},
    {ROW("ao", "screen|world", "occlusion from the view's depths, or the true share of the sky"),
     INTO(TEXT, occlusion, lighting.occlusion), DEFAULT("screen"), CHANGES(VIEW)},
    {ROW("shadows", NULL, "cast shadows"), INTO(SWITCH, flag, lighting.has_shadows)},
    {ROW("softness", "DEGREES", "of shadows, as the light's angular radius; try 3"),
     INTO(NUMBER, softness, lighting.softness), DEFAULT("0")},
    {ROW("ground", NULL, "an unseen floor that catches shadow and occlusion"),
     INTO(SWITCH, flag, lighting.has_ground), CHANGES(VIEW), .guesses = "floor"},
    {ROW("environment", "IMAGE",
         "light the pbr look from a panorama or a cube map, such as an .hdr"),
     INTO(PATH, text, lighting.environment), .find_path = gesso_path_in_whole, .rivals = "skybox",
     .guesses = "hdr hdri"},
    {ROW("skybox", "IMAGE", "the same, and show it behind the scene"),
     INTO(PATH, text, lighting.skybox), .find_path = gesso_path_in_whole},
    {ROW("exposure", "STOPS", "brighten or dim that image"),
     INTO(NUMBER, number, lighting.exposure), DEFAULT("0")},
    {ROW("sky-turn", "DEGREES", "turn it about the up direction"),
     INTO(NUMBER, number, lighting.turn_degrees), DEFAULT("0")},
    {ROW("aperture", "DEGREES", "depth of field, as the lens's angular radius; try 1"),
     INTO(NUMBER, aperture, lighting.aperture_degrees), CHANGES(VIEW), .guesses = "dof blur"},
    {ROW("focus", "EXPR|DISTANCE", "what is then sharp: these atoms, or this far from the eye"),
     INTO(NUMBER_OR_TEXT, zoom, lighting.focus), DEFAULT("the middle of the picture"),
     CHANGES(VIEW)},
    {ROW("shader", "FILE",
         "your own program for meshes and atoms; its other stage lies beside it, or is a second "
         "--shader"),
     INTO(PATH, shader, shaders), .option.heading = "Shaders and effects", REPEATS,
     .find_path = gesso_path_in_whole, .is_one_value = true},
    {ROW("buffer", "A=FILE",
         "a Shadertoy's Buffer A, B, C or D, which iChannel0 to iChannel3 then read; rewire a pass "
         "as in --set B.iChannel1=A or --set image.iChannel0=B"),
     INTO(PATH, buffer, buffers), REPEATS, .find_path = gesso_path_in_buffer},
    {ROW("common", "FILE", "a Shadertoy's Common tab, which comes before every pass"),
     INTO(PATH, text, common), .find_path = gesso_path_in_whole},
    {ROW("blend", "MODE",
         "how it meets what is behind: none (opaque), alpha, premultiplied or add"),
     INTO(TEXT, blend, blend), DEFAULT("none")},
    {ROW("cull", "none|back|front", "the side of triangles that it leaves out"),
     INTO(TEXT, cull, cull), DEFAULT("none")},
    {ROW("near", "DISTANCE", "its near plane, from the eye"), INTO(NUMBER, distance, near_distance),
     DEFAULT("fitted to the model")},
    {ROW("far", "DISTANCE", "its far plane"), INTO(NUMBER, distance, far_distance)},
    {ROW("bind", "NAME=MEANING",
         "what an attribute or a uniform stands for, as in R=radius or M=mvp"),
     INTO(TEXT, binding, bindings), REPEATS},
    {ROW("define", "NAME[=VALUE]", "a macro for your own shaders, looks and effects"),
     INTO(TEXT, macro, macros), REPEATS},
    {ROW("ramp", "NAME|IMAGE", "a colour ramp: invert, toon, heat, or an image"),
     INTO(PATH, ramp, effects), REPEATS, .find_path = gesso_path_in_ramp},
    {ROW("effect", "NAME|FILE", "emboss, wave, blur, outline, greyscale, vignette, or your own"),
     INTO(PATH, effect, effects), REPEATS, .find_path = gesso_path_in_effect},
    {ROW("set", "NAME=VALUE", "a uniform: numbers with commas, a colour, or an image file"),
     INTO(TEXT, setting, settings), REPEATS, .find_path = gesso_path_in_setting},
    {ROW("time", "SECONDS", "the clock of animations and shaders"), INTO(NUMBER, number, seconds),
     DEFAULT("0"), CHANGES(CLOCK)},
    {ROW("mouse", "X,Y[,X,Y]",
         "the shaders' pointer and last click, in pixels from the bottom left"),
     INTO(NUMBERS, mouse, mouse), CHANGES(CLOCK)},
    {ROW("label", "EXPR", "name these residues"), INTO(TEXT, selection, label_residues),
     .option.heading = "Annotations", CHANGES(LABELS)},
    {ROW("label-atoms", "EXPR", "name these atoms"), INTO(TEXT, selection, label_atoms),
     CHANGES(LABELS)},
    {ROW("label-form", "full|three|one", "a residue as HIS 87, His87 or H87"),
     INTO(TEXT, label_form, label_form), DEFAULT("full; in a site, three"), CHANGES(LABELS)},
    {ROW("text", "'EXPR; TEXT'",
         "your own label at these atoms; color=COLOR and size=X may follow"),
     INTO(TEXT, free_text, texts), REPEATS, CHANGES(LABELS)},
    {ROW("caption", "TEXT",
         "in the upper left; {frame}, {time}, {step}, {step*DT} and {rmsd} in it are filled in"),
     INTO(TEXT, text, caption), CHANGES(LABELS)},
    {ROW("label-size", "FACTOR", "of all text"), INTO(NUMBER, label_size, label_size), DEFAULT("1"),
     CHANGES(LABELS)},
    {ROW("label-color", "COLOR", "of labels"), INTO(TEXT, color, label_color),
     DEFAULT("black or white"), CHANGES(LABELS)},
    {ROW("font", "NAME", "of all text, such as Arial or serif:bold"), INTO(TEXT, text, font),
     DEFAULT("sans-serif"), CHANGES(LABELS)},
    {ROW("legend", NULL, "say what the colours mean"), INTO(SWITCH, flag, has_legend),
     CHANGES(LABELS)},
    {ROW("scale-bar", "LENGTH|auto", "a bar that is true at the depth of the target"),
     INTO(NUMBER_OR_TEXT, length, scale_bar), CHANGES(LABELS)},
    {ROW("eye", "X,Y,Z", "where it is"), INTO(NUMBERS, point, eye),
     .option.heading =
         "Camera, in the file's coordinates (default: the whole model, filling the frame)",
     CAMERA},
    {ROW("target", "X,Y,Z", "what it looks at"), INTO(NUMBERS, point, target), CAMERA,
     .rivals = "center"},
    {ROW("up", "X,Y,Z", "what is upright"), INTO(NUMBERS, direction, up), CAMERA},
    {ROW("fov", "DEGREES", "vertical field of view"), INTO(NUMBER, fov, fov_degrees), DEFAULT("30"),
     CAMERA, .rivals = "ortho"},
    {ROW("ortho", "HEIGHT|auto", "an orthographic view this tall"),
     INTO(NUMBER_OR_TEXT, length, ortho_height), CAMERA},
    {ROW("camera", "NAME|N", "one of a glTF file's own cameras, from 0"),
     INTO(NUMBER_OR_TEXT, text, camera), CAMERA, .rivals = "eye target center up fov ortho"},
    {ROW("turn", "X,Y,Z", "turn the model by degrees: x right, y up, z to the viewer"),
     INTO(NUMBERS, point, turn), CAMERA},
    {ROW("along", "a|b|c", "look straight down this edge of the cell"),
     INTO(TEXT, cell_edge, along), CAMERA, .rivals = "eye up"},
    {ROW("center", "EXPR", "look at these atoms"), INTO(TEXT, selection, center), CAMERA},
    {ROW("zoom", "EXPR|FACTOR", "fill the frame with these atoms, or magnify"),
     INTO(NUMBER_OR_TEXT, zoom, zoom), CAMERA},
    {ROW("spheres", "auto|cpu|gl", "how the nearest sphere is found"),
     INTO(TEXT, sphere_path, spheres), DEFAULT("auto"), .option.heading = "Other"},
    {ROW("gpu", "N|software", "the GPU to draw files with, from 0"), INTO(NUMBER_OR_TEXT, gpu, gpu),
     DEFAULT("$GESSO_GPU, or the first"), LOCAL, CHANGES(CONTEXT)},
    {ROW("benchmark", "N", "time N turning frames, and print one line of JSON"),
     INTO(INTEGER, count, benchmark_frames), FOR_COMMAND},
    {ROW("help", NULL, "print the topics; a topic, an option's name or 'all' may follow"),
     INTO(SWITCH, flag, help), .option.letter = 'h', FOR_COMMAND},
    {ROW("version", NULL, "print the version"), INTO(SWITCH, flag, version), FOR_COMMAND},
};

enum {
    SHORTEST_LIKENESS = 4
};

const gesso_option *gesso_option_at(size_t index) {
    return index < GESSO_COUNT(ROWS) ? &ROWS[index].option : NULL;
}

static size_t count_shared_letters(const char *typed, const char *name) {
    size_t length = 0;
    while (typed[length] && (typed[length] == '_' ? '-' : typed[length]) == name[length]) {
        length++;
    }
    return length;
}

/* The one that starts most like it, as "outlines" does like "outline-width"; or NULL. */
static const gesso_option *find_by_start(const char *name) {
    const gesso_option *likely = NULL;
    size_t most = SHORTEST_LIKENESS - 1;
    for (const gesso_option_row *row = ROWS; row < ROWS + GESSO_COUNT(ROWS); row++) {
        size_t length = count_shared_letters(name, row->option.name);
        likely = length > most ? &row->option : length == most ? NULL : likely;
        most = GESSO_MAX(most, length);
    }
    return likely;
}

const gesso_option *gesso_option_suggest(const char *name) {
    const gesso_option *likely = NULL;
    gesso_nearest_word nearest = {0};
    for (const gesso_option_row *row = ROWS; row < ROWS + GESSO_COUNT(ROWS); row++) {
        if (gesso_lists(row->guesses, name)) {
            return &row->option;
        }
        if (gesso_nearest_word_offer(&nearest, gesso_text_from(name),
                                     gesso_text_from(row->option.name))) {
            likely = &row->option;
        }
    }
    return likely ? likely : find_by_start(name);
}

const gesso_option_row *gesso_option_row_find(const char *name, gesso_error *error) {
    for (const gesso_option_row *row = ROWS; row < ROWS + GESSO_COUNT(ROWS); row++) {
        size_t length = count_shared_letters(name, row->option.name);
        if (!name[length] && !row->option.name[length]) {
            return row;
        }
    }
    const gesso_option *likely = gesso_option_suggest(name);
    if (likely) {
        gesso_fail_as(error, GESSO_ERROR_USAGE, "unknown option --%s; did you mean --%s?", name,
                      likely->name);
    } else {
        gesso_fail_as(error, GESSO_ERROR_USAGE,
                      "unknown or ambiguous option --%s; see gesso --help", name);
    }
    return NULL;
}

const gesso_option *gesso_option_find(const char *name, gesso_error *error) {
    const gesso_option_row *row = gesso_option_row_find(name, error);
    return row ? &row->option : NULL;
}
