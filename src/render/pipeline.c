/* The steps of one view, in order. Nothing here knows how a back end does them. */
#include "base/memory.h"
#include "render/renderer.h"

#include <math.h>
#include <string.h>

enum {
    GRANULAR_SPHERES = 150
};
/* How far the depth cue reaches from the target, in pictures' heights. */
static const double CUE_SPAN = 0.7;
/* The width of an outline, as a share of the picture's shorter side. */
static const float OUTLINE_WIDTH = 1.4F / 1080;

static gesso_view_cut cut_in_view(const gesso_cut *cut, const gesso_lens *lens) {
    gesso_view_cut seen = {.either = cut->either};
    for (size_t i = 0; cut->count > 0 && i < GESSO_MOST_CUT_PLANES; i++) {
        const gesso_plane *plane = &cut->planes[GESSO_MIN(i, cut->count - 1)];
        for (int axis = 0; axis < 3; axis++) {
            seen.planes[i][axis] =
                (float)gesso_dot(plane->normal, lens->axes[axis]) * (axis == 2 ? -1.0F : 1.0F);
        }
        seen.planes[i][3] =
            (float)(gesso_dot(plane->normal, lens->eye) - gesso_dot(plane->normal, plane->point));
    }
    return seen;
}

static void place_lights(gesso_render *render) {
    for (size_t i = 0; i < render->scene->light_count; i++) {
        const gesso_light *light = &render->scene->lights[i];
        float(*values)[4] = render->lights[i];
        gesso_light_in_view(light, &render->lens, values[0]);
        gesso_light_cone(light, &render->lens, render->cones[i]);
        memcpy(values[1], light->color, sizeof light->color);
        values[1][3] = light->is_point && light->range > 0 ? 1 / (light->range * light->range) : 0;
    }
}

static bool has_outlines(const gesso_render *render) {
    const gesso_renderer *renderer = render->renderer;
    bool found = render->scene->desc.has_outlines;
    for (uint64_t looks = renderer->opaque.looks | renderer->translucent.looks; looks;
         looks &= looks - 1) {
        found |= renderer->looks[__builtin_ctzll(looks)].outline;
    }
    return found;
}

static void find_margin(gesso_render *render, const gesso_view *view) {
    const gesso_world_light *world = &render->renderer->world;
    bool is_shaded = view->stage != GESSO_VIEW_SURVEY && !render->finds_hits && !render->casts;
    render->margin = is_shaded && (world->has_sky || world->shadow_count > 0) ? render->scale : 0;
    if (is_shaded && has_outlines(render)) {
        render->outline_width = fmaxf(OUTLINE_WIDTH * render->picture_side, 1);
        render->margin = GESSO_MAX((int)ceilf(render->outline_width), render->margin);
    }
    gesso_view wide = *view;
    gesso_rect tile = render->lens.tile;
    wide.tile = (gesso_rect){tile.x - render->margin, tile.y - render->margin,
                             tile.width + 2 * render->margin, tile.height + 2 * render->margin};
    render->wide_lens = gesso_lens_of_sample(&wide);
}

/* How many of a view's pixels lie along a texel of occlusion. */
static int occlusion_ratio(const gesso_view *view) {
    return view->stage == GESSO_VIEW_WHOLE ? 2 : GESSO_MAX(view->scale, 1);
}

/* The rectangle is never empty, and its sides lie between texels of occlusion. */
static void find_rects(gesso_render *render, const gesso_view *view) {
    gesso_rect held =
        gesso_rect_union(render->renderer->opaque.rect, render->renderer->translucent.rect);
    if (!render->finds_hits && !render->casts && gesso_has_surroundings(render->scene)) {
        held = (gesso_rect){0, 0, render->wide_lens.tile.width, render->wide_lens.tile.height};
    }
    const int starts[2] = {held.x - render->margin, held.y - render->margin};
    const int lengths[2] = {held.width, held.height};
    const int limits[2] = {render->lens.tile.width, render->lens.tile.height};
    int step = GESSO_MAX(occlusion_ratio(view), 2);
    int low[2];
    int high[2];
    for (int axis = 0; axis < 2; axis++) {
        low[axis] = GESSO_MIN(GESSO_MAX(starts[axis], 0), limits[axis] - 1) / step * step;
        high[axis] = GESSO_MAX(starts[axis] + lengths[axis], low[axis] + 1);
        high[axis] = GESSO_MIN((high[axis] + step - 1) / step * step, limits[axis]);
    }
    render->wide_rect = render->rect =
        (gesso_rect){low[0], low[1], high[0] - low[0], high[1] - low[1]};
    render->wide_rect.width += 2 * render->margin;
    render->wide_rect.height += 2 * render->margin;
}

/* `start` has the scene and the error, and says what the view is for. */
static bool rasterize(gesso_render start, const gesso_view *view) {
    gesso_scene *scene = start.scene;
    gesso_error *error = start.error;
    gesso_renderer *renderer = scene->renderer;
    gesso_render *render = &renderer->render;
    *render = start;
    render->renderer = renderer;
    render->sample = view->sample;
    render->scale = GESSO_MAX(view->scale, 1);
    render->lens = gesso_lens_of_sample(view);
    render->picture_side = (float)GESSO_MIN(view->width, view->height);
    render->picture_size[0] = (float)view->width;
    render->picture_size[1] = (float)view->height;
    render->cut = cut_in_view(&scene->cut, &render->lens);
    place_lights(render);
    if (!gesso_queue_objects(render)) {
        return false;
    }
    find_margin(render, view);
    if (!gesso_cull_blocks(&renderer->opaque, &render->wide_lens, &render->cut, error) ||
        !gesso_cull_blocks(&renderer->translucent, &render->wide_lens, &render->cut, error)) {
        return false;
    }
    find_rects(render, view);
    render->gbuffer->shown = render->rect;
    return renderer->rasterizer->rasterize(render);
}

bool gesso_rasterize_view(gesso_scene *scene, const gesso_view *view, bool finds_hits,
                          gesso_error *error) {
    return rasterize((gesso_render){scene, .error = error, .finds_hits = finds_hits,
                                    .gbuffer = &scene->renderer->gbuffer},
                     view);
}

bool gesso_rasterize_casters(gesso_scene *scene, const gesso_view *view, float least_opacity,
                             gesso_gbuffer *gbuffer, gesso_error *error) {
    return rasterize((gesso_render){scene, .error = error, .casts = true,
                                    .least_opacity = least_opacity, .gbuffer = gbuffer},
                     view);
}

/* Whether the opaque things are mostly many spheres that no sticks join. */
static bool is_granular(const gesso_renderer *renderer) {
    double spheres = 0;
    for (size_t i = 0; i < renderer->drawable_count; i++) {
        const gesso_drawable *drawable = &renderer->drawables[i];
        if (drawable->kind != GESSO_GEOMETRY_MESH && !drawable->is_translucent) {
            spheres += (double)(drawable->bounds->count * drawable->object->copy_count) *
                       (drawable->kind == GESSO_GEOMETRY_STICKS ? -2 : 1);
        }
    }
    return spheres >= GRANULAR_SPHERES;
}

/* A close-up fades over the depths round its target, not over those of the whole scene. */
static void find_cue_range(gesso_scene *scene, const gesso_view *view) {
    gesso_lens lens = gesso_lens_of(view);
    const double *back = lens.axes[2];
    double eye = gesso_dot(lens.eye, back);
    double target = lens.target_distance;
    double span = CUE_SPAN * GESSO_MIN(view->width, view->height) * lens.step *
                  (lens.perspective ? target : 1);
    double front = fmax(eye - gesso_scene_reach(scene, back),
                        fmax(target - (scene->cues_behind_target ? 0 : span), 0));
    double rear = eye + gesso_scene_reach(scene, (double[3]){-back[0], -back[1], -back[2]});
    scene->renderer->cue_range[0] = (float)front;
    scene->renderer->cue_range[1] = (float)fmin(rear, fmax(target, front) + span);
}

/* Finds the opaque surfaces, and in a picture's first view what all of its views share. */
static bool start_view(gesso_scene *scene, const gesso_view *view, gesso_error *error) {
    gesso_renderer *renderer = scene->renderer;
    bool is_first = view->stage != GESSO_VIEW_PART;
    if (is_first && scene->depth_cue[3] > 0) {
        find_cue_range(scene, view);
    }
    if (is_first && !gesso_world_light_prepare(scene, view, error)) {
        return false;
    }
    if (!gesso_takes_screen_occlusion(scene)) {
        return view->stage == GESSO_VIEW_SURVEY || gesso_rasterize_view(scene, view, false, error);
    }
    if (!is_first && !renderer->occlusion.is_found) {
        return gesso_fail(error, "a part of a picture was drawn before its survey");
    }
    return gesso_rasterize_view(scene, view, false, error) &&
           (!is_first ||
            gesso_occlusion_find(&renderer->render, occlusion_ratio(view), is_granular(renderer)));
}

static bool tests_depth(const gesso_render *render) {
    return !render->pixmap && gesso_target_depth_bits(render->target) > 0;
}

/* Makes the colours blank, and keeps the depths of a G-buffer if they will be tested. With no
 * G-buffer, they are those of a skybox. */
static bool start_shaded(gesso_render *render, gesso_shaded_layer *shaded, gesso_gbuffer *gbuffer) {
    gesso_rect shown = gbuffer ? gbuffer->shown : render->rect;
    shaded->colors.is_color = true;
    gesso_screen_buffer_reset(&shaded->colors, render->lens.tile, shown, 1);
    if (!tests_depth(render)) {
        return true;
    }
    gesso_screen_buffer_reset(&shaded->depths, render->lens.tile, shown, 1);
    gesso_screen_pass screen;
    gesso_screen_pass_start(&screen, &render->lens, shown);
    screen.path = "passes/copy_depth.glsl";
    screen.output = &shaded->depths;
    screen.inputs[0] =
        (gesso_pass_input){"surfaces", "surface_texel", gbuffer ? &gbuffer->surfaces : NULL};
    gesso_pass_set_float(&screen.pass, "gesso_margin", (float)render->margin);
    return render->renderer->rasterizer->run_pass(render, &screen);
}

static bool composite(gesso_render *render, gesso_shaded_layer *shaded, bool is_opaque) {
    const gesso_back_end *holder = render->pixmap ? &GESSO_CPU_BACK_END : &GESSO_GL_BACK_END;
    return holder->composite(render, &shaded->colors, tests_depth(render) ? &shaded->depths : NULL,
                             is_opaque);
}

static bool draw_surroundings(gesso_render *render) {
    gesso_shaded_layer *shaded = &render->renderer->shaded[0];
    gesso_gbuffer *ground = NULL;
    if (!gesso_find_surroundings(render, &ground)) {
        return false;
    }
    if (render->pixmap && render->scene->environment.skybox &&
        render->renderer->rasterizer == &GESSO_CPU_BACK_END) {
        return gesso_shade_surroundings(render, ground, render->pixmap);
    }
    return start_shaded(render, shaded, ground) &&
           gesso_shade_surroundings(render, ground, &shaded->colors) &&
           composite(render, shaded, false);
}

static bool has_opaque_half(const gesso_scene *scene) {
    return scene->renderer->opaque.count > 0 || gesso_has_surroundings(scene);
}

static bool shade_opaque(gesso_render *render) {
    gesso_renderer *renderer = render->renderer;
    if (gesso_has_surroundings(render->scene) && !draw_surroundings(render)) {
        return false;
    }
    if (renderer->opaque.count == 0) {
        return true;
    }
    if (render->pixmap || renderer->shader == &GESSO_GL_BACK_END) {
        return gesso_shade_opaque(render, render->pixmap);
    }
    gesso_shaded_layer *shaded = &renderer->shaded[0];
    return start_shaded(render, shaded, &renderer->gbuffer) &&
           gesso_shade_opaque(render, &shaded->colors) && composite(render, shaded, true);
}

/* Layers are blended under each other from the front, and the sum is laid over the picture. What
 * other calls have drawn into a target with depth may lie between them, so there the first few are
 * kept apart, and each is tested at its own depth. */
static bool blend_translucent(gesso_render *render) {
    gesso_renderer *renderer = render->renderer;
    size_t most_kept = tests_depth(render) ? GESSO_HELD_LAYERS : 1;
    size_t kept = 0;
    for (size_t layer = 0; layer < GESSO_MOST_PEELED_LAYERS; layer++) {
        gesso_gbuffer *found = NULL;
        if (!renderer->rasterizer->peel(render, layer, &found)) {
            return false;
        }
        if (!found) {
            break;
        }
        if ((kept < most_kept && !start_shaded(render, &renderer->shaded[kept++], found)) ||
            !gesso_shade_layer(render, found, layer == 0, &renderer->shaded[kept - 1].colors)) {
            return false;
        }
    }
    bool ok = true;
    while (ok && kept-- > 0) {
        ok = composite(render, &renderer->shaded[kept], false);
    }
    return ok;
}

typedef bool render_step(gesso_render *render);

static bool run_on_pixmap(gesso_render *render, render_step *step, gesso_pixmap *pixmap) {
    gesso_rect all = {0, 0, pixmap->width, pixmap->height};
    gesso_screen_buffer buffer = {
        {all.width, all.height, all, 1, pixmap->pixels, .capacity = SIZE_MAX},
        .is_in_memory = !pixmap->is_blank,
        .ground = pixmap->ground,
        .is_color = true};
    render->pixmap = &buffer;
    bool ok = step(render);
    render->pixmap = NULL;
    pixmap->is_blank = !buffer.is_in_memory;
    return ok;
}

/* A target that is a bare texture is quickest to change in memory: the CPU back end draws over a
 * copy of its pixels, which then replaces them. */
static bool run_on_target(gesso_render *render, render_step *step, gesso_target *target) {
    gesso_renderer *renderer = render->renderer;
    render->target = target;
    if (renderer->shader != &GESSO_CPU_BACK_END || !gesso_target_is_bare(target)) {
        return step(render);
    }
    gesso_screen_buffer *copy = &renderer->target_copy;
    gesso_rect rect = gesso_rect_intersection(render->rect, gesso_target_rect(target));
    if (gesso_rect_is_empty(rect)) {
        return true;
    }
    gesso_screen_buffer_reset(copy, render->lens.tile, rect, 1);
    copy->is_in_memory = true;
    render->pixmap = copy;
    bool ok =
        gesso_planes_allocate(&copy->planes, render->error) &&
        gesso_target_read(target, rect, copy->planes.words, render->error) && step(render) &&
        gesso_texture_update(gesso_target_texture(target), rect, copy->planes.words, render->error);
    render->pixmap = NULL;
    return ok;
}

static bool draw_opaque(void *user, const gesso_view *view, gesso_target *target,
                        gesso_error *error) {
    gesso_scene *scene = user;
    gesso_renderer *renderer = scene->renderer;
    return start_view(scene, view, error) &&
           (!target || view->stage == GESSO_VIEW_SURVEY || !has_opaque_half(scene) ||
            run_on_target(&renderer->render, shade_opaque, target));
}

static bool paint_opaque(void *user, const gesso_view *view, gesso_pixmap *pixmap,
                         gesso_error *error) {
    gesso_scene *scene = user;
    gesso_renderer *renderer = scene->renderer;
    return start_view(scene, view, error) &&
           (!has_opaque_half(scene) || run_on_pixmap(&renderer->render, shade_opaque, pixmap));
}

static bool draw_translucent(void *user, const gesso_view *view, gesso_target *target,
                             gesso_error *error) {
    (void)view;
    gesso_renderer *renderer = user;
    renderer->render.error = error;
    return !target || renderer->translucent.count == 0 ||
           run_on_target(&renderer->render, blend_translucent, target);
}

static bool paint_translucent(void *user, const gesso_view *view, gesso_pixmap *pixmap,
                              gesso_error *error) {
    (void)view;
    gesso_renderer *renderer = user;
    renderer->render.error = error;
    return renderer->translucent.count == 0 ||
           run_on_pixmap(&renderer->render, blend_translucent, pixmap);
}

gesso_work gesso_opaque_work(gesso_scene *scene, bool may_paint) {
    return (gesso_work){draw_opaque, may_paint ? paint_opaque : NULL, scene};
}

gesso_work gesso_translucent_work(gesso_scene *scene, bool may_paint) {
    return (gesso_work){draw_translucent, may_paint ? paint_translucent : NULL, scene->renderer};
}
