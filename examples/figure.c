/* A molecule cut open and coloured by radius, with a legend and a scale bar: figure [FILE]. With no
 * file it draws a generated capsid. */
#include <gesso/gesso.h>
#include <stdio.h>

static bool draw(gesso_context *context, gesso_scene *scene, const gesso_figure *figure,
                 gesso_error *error) {
    gesso_framing framing = {0};
    gesso_figure_orient(figure, &framing);
    gesso_camera camera = gesso_scene_frame(scene, &framing);
    gesso_cut cut;
    gesso_annotations *notes = gesso_annotations_create(
        context, &(gesso_annotations_desc){.scale_bar = true, .unit = "Å"}, error);
    gesso_draw_list *list = notes ? gesso_draw_list_create(context, error) : NULL;
    bool ok = list && gesso_cut_parse("corner", &camera, &cut, error) &&
              gesso_scene_set_cut(scene, &cut, error) &&
              gesso_annotations_add_legend(notes, gesso_figure_legend(figure, 0), error) &&
              gesso_draw_list_add_producer(list, gesso_scene_producer(scene), error) &&
              gesso_draw_list_add_producer(list, gesso_annotations_producer(notes), error) &&
              gesso_draw_list_save(list, &camera, NULL, "figure.png", error);
    gesso_draw_list_destroy(list);
    gesso_annotations_destroy(notes);
    return ok;
}

int main(int argc, char **argv) {
    gesso_error error;
    gesso_molecule *molecule =
        argc > 1 ? gesso_molecule_load(&(gesso_molecule_desc){.path = argv[1]}, &error)
                 : gesso_molecule_generate(&error);
    gesso_context *context = molecule ? gesso_context_create(NULL, &error) : NULL;
    gesso_scene *scene = context ? gesso_scene_create(context, NULL, &error) : NULL;
    gesso_figure_desc desc = {.base = {.style = "spacefill", .color = "radial"}};
    gesso_figure *figure = scene ? gesso_scene_add_molecule(scene, molecule, &desc, &error) : NULL;
    bool ok = figure && draw(context, scene, figure, &error);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    gesso_scene_destroy(scene);
    gesso_context_destroy(context);
    gesso_molecule_destroy(molecule);
    return !ok;
}
