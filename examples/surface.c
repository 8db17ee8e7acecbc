/* A close-up of a molecular surface, coloured by hydrophobicity: surface [FILE]. With no file it
 * draws a generated capsid, coloured by radius. */
#include <gesso/gesso.h>
#include <stdio.h>

static bool draw(gesso_scene *scene, gesso_figure *figure, const gesso_molecule *molecule,
                 gesso_error *error) {
    gesso_framing framing = {0};
    gesso_figure_orient(figure, &framing);
    gesso_view view = {gesso_scene_frame(scene, &framing), .width = 1280, .height = 720};
    gesso_camera_zoom(&view.camera, 1.5);
    gesso_capture_desc size = {.width = view.width, .height = view.height};
    return gesso_figure_refine(figure, molecule, &view, true, error) &&
           gesso_scene_save(scene, &view.camera, &size, "surface.png", error);
}

int main(int argc, char **argv) {
    gesso_error error;
    gesso_molecule *molecule =
        argc > 1 ? gesso_molecule_load(&(gesso_molecule_desc){.path = argv[1]}, &error)
                 : gesso_molecule_generate(&error);
    gesso_context *context = molecule ? gesso_context_create(NULL, &error) : NULL;
    gesso_scene *scene = context ? gesso_scene_create(context, NULL, &error) : NULL;
    gesso_figure_desc desc = {
        .base = {.style = "surface", .color = argc > 1 ? "hydrophobicity" : "radial"},
        .picture_side = 720};
    gesso_figure *figure = scene ? gesso_scene_add_molecule(scene, molecule, &desc, &error) : NULL;
    bool ok = figure && draw(scene, figure, molecule, &error);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    gesso_scene_destroy(scene);
    gesso_context_destroy(context);
    gesso_molecule_destroy(molecule);
    return !ok;
}
