/* An image on a stage: with its effects, into a file or into memory. */
#include "stage.h"

gesso_image_job stage_image_job(const stage *set) {
    const options *given = set->given;
    return (gesso_image_job){set->inputs.items[0].image, given->size[0], given->size[1],
                             given->background,          set->effects,   .context = set->context};
}

static bool capture_canvas(stage *set, gesso_canvas *canvas, int width, int height, uint8_t *rgba,
                           gesso_error *error) {
    const char *background = set->given->background;
    gesso_capture_desc desc = {width,
                               height,
                               1,
                               background ? background : "transparent",
                               .no_depth = true,
                               .effects = set->effects,
                               .summary = &set->summary};
    gesso_draw_list *list = gesso_draw_list_create(set->context, error);
    gesso_capture *capture = NULL;
    bool ok = list && gesso_draw_list_add_producer(list, gesso_canvas_producer(canvas), error) &&
              (capture = gesso_capture_create(list, &desc, error)) &&
              gesso_capture_read(capture, &(gesso_camera){0}, rgba, error);
    gesso_capture_destroy(capture);
    gesso_draw_list_destroy(list);
    return ok;
}

bool stage_read_image(stage *set, uint8_t *rgba, gesso_error *error) {
    gesso_image_writer_desc file = stage_file(set, NULL);
    gesso_texture_source source = {set->inputs.items[0].image, .sampling.mipmaps = true,
                                   .premultiply = true};
    gesso_texture *texture = gesso_texture_load(set->context, &source, error);
    gesso_canvas *canvas = texture ? gesso_canvas_create(set->context, NULL, error) : NULL;
    gesso_sprite_desc sprite = {.size = {(float)file.width, (float)file.height},
                                .paint = {texture, .premultiplied = true}};
    bool ok = canvas && gesso_node_add_sprite(gesso_canvas_root(canvas), &sprite, error) &&
              capture_canvas(set, canvas, (int)file.width, (int)file.height, rgba, error);
    gesso_canvas_destroy(canvas);
    gesso_texture_destroy(texture);
    return ok;
}
