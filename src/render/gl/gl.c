/* The pipeline's steps as GL calls. */
#include "render/gl/gl.h"

#include "base/memory.h"
#include "glsl/interpret.h"

#include <math.h>
#include <stdlib.h>

/* A layer has a bit for each shell that has been met. */
enum {
    MOST_SHELLS = 32
};

bool gesso_gl_draw(const gesso_render *render, const gesso_draw_call *call) {
    gesso_rect viewport = {0, 0, render->lens.tile.width, render->lens.tile.height};
    return gesso_execute(render->scene->context, call, render->target, viewport, render->error);
}

static gesso_texture *texture_of(const gesso_screen_buffer *buffer) {
    return gesso_target_texture(buffer->target);
}

static void bind_peeling(const gesso_gl_sweep *sweep, const gesso_drawable *drawable,
                         gesso_pass *pass) {
    gesso_texture *opaque = texture_of(&sweep->render->gbuffer->surfaces);
    const gesso_gbuffer *nearer = sweep->nearer;
    gesso_pass_set_vec2(pass, "gesso_translucency", drawable->opacity, drawable->rim);
    gesso_pass_set_int(pass, "gesso_shell_bit",
                       drawable->shell ? (int)(1U << (drawable->shell - 1)) : 0);
    gesso_pass_set_int(pass, "gesso_is_first_layer", !nearer);
    gesso_pass_set_float(pass, "gesso_least_transmittance", GESSO_LEAST_TRANSMITTANCE);
    gesso_pass_set_texture(pass, "gesso_opaque", opaque);
    /* Unread or not, a sampler needs a texture of its type. */
    gesso_pass_set_texture(pass, "gesso_nearer_surfaces",
                           nearer ? texture_of(&nearer->surfaces) : opaque);
    gesso_pass_set_texture(pass, "gesso_nearer_materials",
                           nearer ? texture_of(&nearer->materials) : opaque);
}

void gesso_gl_start_storing(const gesso_gl_sweep *sweep, const gesso_drawable *drawable,
                            gesso_draw_call call, gesso_pass *pass) {
    const gesso_render *render = sweep->render;
    const gesso_lens *lens = &render->wide_lens;
    call.target = sweep->gbuffer->surfaces.target;
    call.state.depth_test = GESSO_COMPARE_LESS;
    call.state.viewport = (gesso_rect){0, 0, lens->tile.width, lens->tile.height};
    call.state.scissor = render->wide_rect;
    gesso_pass_start(pass, call, lens);
    gesso_pass_set_float(pass, "gesso_farthest", sweep->farthest);
    gesso_pass_set_int(pass, "gesso_look_bits", (int)(drawable->look << GESSO_LOOK_SHIFT));
    gesso_pass_set(pass, (gesso_uniform){"gesso_cut_planes", GESSO_VEC4, .data = render->cut.planes,
                                         .array_length = GESSO_MOST_CUT_PLANES});
    gesso_pass_set_int(pass, "gesso_cut_either", render->cut.either);
    if (drawable->is_translucent) {
        bind_peeling(sweep, drawable, pass);
    }
}

static gesso_gl_sweep sweep_of(gesso_render *render, gesso_render_queue *queue,
                               gesso_gbuffer *gbuffer) {
    /* Nothing may lie at the very depth that the buffer is cleared to. */
    double farthest = fmin(queue->farthest, gesso_scene_horizon(render->scene, &render->lens));
    bool has_materials = queue->material_words > 0;
    return (gesso_gl_sweep){render, queue, gbuffer,
                            .features = has_materials ? GESSO_WITH_MATERIAL_OUTPUT : 0,
                            .farthest = 1.01F * (float)farthest};
}

static bool reserve(const gesso_render *render, gesso_screen_buffer *buffer, size_t words,
                    bool has_depth) {
    gesso_screen_buffer_reset(buffer, render->wide_lens.tile, render->wide_rect, words);
    return buffer->is_in_gl = gesso_gl_reserve(render, buffer, has_depth);
}

static bool clear_gbuffer(const gesso_gl_sweep *sweep) {
    const gesso_render *render = sweep->render;
    gesso_gbuffer *gbuffer = sweep->gbuffer;
    bool has_materials = sweep->features & GESSO_WITH_MATERIAL_OUTPUT;
    /* Peeling uses a fourth. */
    size_t material_words =
        sweep->features & GESSO_WITH_PEEL ? GESSO_MATERIAL_WORDS + 1 : sweep->queue->material_words;
    gbuffer->shown = render->rect;
    return reserve(render, &gbuffer->surfaces, GESSO_SURFACE_WORDS, true) &&
           (!has_materials || reserve(render, &gbuffer->materials, material_words, false)) &&
           gesso_target_attach(gbuffer->surfaces.target,
                               has_materials ? gbuffer->materials.target : NULL, render->error) &&
           gesso_gl_draw(render, &(gesso_draw_call){.target = gbuffer->surfaces.target,
                                                    .clear = {.color = true, .depth = true},
                                                    .state.scissor = render->wide_rect});
}

/* Meshes come first, since they may hide spheres that can then be culled. */
static bool draw_queue(const gesso_gl_sweep *sweep) {
    return (sweep->nearer || gesso_gl_batch_meshes(sweep)) && gesso_gl_draw_meshes(sweep) &&
           gesso_gl_draw_impostors(sweep);
}

static bool rasterize(gesso_render *render) {
    gesso_gl_sweep sweep = sweep_of(render, &render->renderer->opaque, render->gbuffer);
    return clear_gbuffer(&sweep) && draw_queue(&sweep);
}

static bool peel(gesso_render *render, size_t layer, gesso_gbuffer **found) {
    gesso_renderer *renderer = render->renderer;
    gesso_context *context = render->scene->context;
    if (renderer->shell_count > MOST_SHELLS) {
        return gesso_fail(render->error,
                          "GL draws at most %d translucent layers of molecules, and this scene has "
                          "%zu; the CPU has no such limit",
                          MOST_SHELLS, renderer->shell_count);
    }
    gesso_gl_sweep sweep = sweep_of(render, &renderer->translucent, &renderer->layers[layer % 2]);
    sweep.nearer = layer > 0 ? &renderer->layers[(layer + 1) % 2] : NULL;
    sweep.features |= GESSO_WITH_PEEL;
    if (!clear_gbuffer(&sweep) || !gesso_query_begin(context, render->error)) {
        return false;
    }
    bool has_any = false;
    bool ok = draw_queue(&sweep);
    ok = gesso_query_end(context, &has_any, ok ? render->error : NULL) && ok;
#ifdef __EMSCRIPTEN__
    ok = ok && gesso_gl_find_any_surface(render, sweep.gbuffer, &has_any);
#endif
    *found = has_any ? sweep.gbuffer : NULL;
    return ok;
}

static bool bind_input(const gesso_render *render, gesso_pass *pass, gesso_pass_input input) {
    gesso_screen_buffer *zeros = &render->renderer->gl->zeros;
    if (!input.buffer && !zeros->is_in_gl) {
        gesso_screen_buffer_reset(zeros, (gesso_rect){0, 0, 1, 1}, (gesso_rect){0, 0, 1, 1}, 2);
    }
    gesso_screen_buffer *buffer = input.buffer ? input.buffer : zeros;
    if (!gesso_gl_hold(render, buffer)) {
        return false;
    }
    gesso_pass_set_target(pass, input.name, input.texel_name, buffer->target);
    return true;
}

static bool apply_settings(const gesso_render *render, const gesso_look *look,
                           gesso_draw_call *call) {
    gesso_settings *shared = render->scene->desc.settings;
    if (!gesso_settings_apply(shared, call, GESSO_PASS_UNIFORMS, render->error) ||
        !gesso_settings_apply(look->settings, call, GESSO_PASS_UNIFORMS, render->error)) {
        return false;
    }
    if (look->path) {
        gesso_warn_of_unfilled(call, shared, look->path);
    }
    return true;
}

static bool run_pass(gesso_render *render, gesso_screen_pass *screen) {
    gesso_draw_call *call = &screen->pass.call;
    call->program =
        screen->look
            ? gesso_gl_look_program(screen->look, screen->features, render->error)
            : gesso_gl_program(render->scene, NULL, screen->path, screen->features, render->error);
    bool ok = call->program && (!screen->output || gesso_gl_hold(render, screen->output));
    for (size_t i = 0; ok && i < GESSO_PASS_INPUTS && screen->inputs[i].name; i++) {
        ok = bind_input(render, &screen->pass, screen->inputs[i]);
    }
    call->target = screen->output ? screen->output->target : NULL;
    call->state.depth_test = screen->output ? GESSO_COMPARE_OFF : GESSO_COMPARE_LESS_EQUAL;
    return ok && (!screen->look || apply_settings(render, screen->look, call)) &&
           gesso_gl_draw(render, call);
}

static bool composite(gesso_render *render, gesso_screen_buffer *colors,
                      gesso_screen_buffer *depths, bool is_opaque) {
    gesso_screen_pass screen;
    gesso_screen_pass_start(&screen, &render->lens, colors->planes.rect);
    screen.path = "passes/composite.glsl";
    screen.features = depths ? GESSO_WITH_DEPTH : 0;
    screen.inputs[0] = (gesso_pass_input){"colors", "color_texel", colors};
    if (colors->is_in_memory) {
        screen.features |= GESSO_WITH_PACKING;
        if (!(screen.inputs[0].buffer = gesso_gl_pack(render, colors, depths))) {
            return false;
        }
    } else if (depths) {
        screen.inputs[1] = (gesso_pass_input){"depths", "depth_texel", depths};
    }
    gesso_bind_depth_rows(render, &screen.pass);
    screen.pass.call.state.blend = is_opaque ? GESSO_BLEND_OFF : GESSO_BLEND_PREMULTIPLIED;
    screen.pass.call.state.no_depth_write = !is_opaque;
    return run_pass(render, &screen);
}

const gesso_back_end GESSO_GL_BACK_END = {rasterize, peel, run_pass, composite};

void gesso_gl_back_end_state_destroy(gesso_gl_back_end_state *gl) {
    if (gl) {
        free(gl->programs);
        gesso_screen_buffer_release(&gl->zeros);
        gesso_screen_buffer_release(&gl->packed);
        free(gl->upload_rows);
        gesso_impostors_destroy(gl->impostors);
        gesso_mesh_batches_destroy(gl->mesh_batches);
        free(gl->copy_colors);
        free(gl);
    }
}
