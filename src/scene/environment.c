/* From a panorama or a cube map to a skybox, and to the blurred panoramas that light a scene. */
#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "formats/image/panorama.h"
#include "scene/scene.h"

#include <cglm/cglm.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEVELS = 6,
    NARROWEST_LEVEL = 64,
    LEVEL_ROWS = 128,
    WIDEST_SKYBOX = 4096,
    MOST_STOPS = 20
};
static const float BRIGHTEST = 1e9F;
/* The sun is what exceeds this many times the mean, within 20 degrees of the brightest place. */
static const float SUN_OVER_MEAN = 4;
static const float SUN_COSINE = 0.94F;
/* What shaders/looks/pbr.glsl multiplies a light by. */
static const float PBR_KEY = 0.55F;

typedef struct resampling {
    const gesso_radiance *source;
    size_t width;    /* of the panorama that is made */
    float blur;      /* its radius, as an angle */
    float *rgb;      /* takes the result, unless that is NULL */
    uint32_t *words; /* likewise, with rows `stride` apart */
    size_t stride;
} resampling;

/* Across and down go from 0 to 1. */
static void direction_at(float across, float down, vec3 direction) {
    float longitude = (across - 0.5F) * 2 * GLM_PIf;
    direction[0] = sinf(down * GLM_PIf) * sinf(longitude);
    direction[1] = cosf(down * GLM_PIf);
    direction[2] = -sinf(down * GLM_PIf) * cosf(longitude);
}

/* Adds the bilinear sample at a place, from 0 to 1, within a part of the source's pixels. */
static void add_sample(const gesso_radiance *source, gesso_rect part, const float place[2],
                       vec3 sum) {
    float x = glm_clamp(place[0] * (float)part.width - 0.5F, 0, (float)part.width - 1);
    float y = glm_clamp(place[1] * (float)part.height - 0.5F, 0, (float)part.height - 1);
    for (int corner = 0; corner < 4; corner++) {
        int column = GESSO_MIN((int)x + corner % 2, part.width - 1);
        int row = GESSO_MIN((int)y + corner / 2, part.height - 1);
        float weight = (corner % 2 ? x - floorf(x) : 1 - x + floorf(x)) *
                       (corner >= 2 ? y - floorf(y) : 1 - y + floorf(y));
        size_t index = (size_t)(part.y + row) * source->width + (size_t)(part.x + column);
        glm_vec3_muladds(&source->rgb[3 * index], weight, sum);
    }
}

static bool is_panorama(const gesso_radiance *source) {
    return source->faces == 1 && source->width / 2 == source->height;
}

static bool is_cross(const gesso_radiance *source) {
    return source->faces == 1 && source->width % 4 == 0 && source->width / 4 * 3 == source->height;
}

/* A cube map's faces are laid out as OpenGL ES 3.0 has them, in its table 3.21. */
static void add_cube_sample(const gesso_radiance *source, vec3 direction, vec3 sum) {
    static const vec3 ACROSS[] = {{0, 0, -1}, {0, 0, 1}, {1, 0, 0},
                                  {1, 0, 0},  {1, 0, 0}, {-1, 0, 0}};
    static const vec3 DOWN[] = {{0, -1, 0}, {0, -1, 0}, {0, 0, 1},
                                {0, 0, -1}, {0, -1, 0}, {0, -1, 0}};
    static const int CROSS_SQUARES[][2] = {{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {3, 1}};
    /* The middle of a cross is what lies ahead, and must not be seen mirrored. */
    direction[2] *= is_cross(source) ? -1.0F : 1.0F;
    int axis = fabsf(direction[0]) > fabsf(direction[1]) ? 0 : 1;
    axis = fabsf(direction[2]) > fabsf(direction[axis]) ? 2 : axis;
    int face = 2 * axis + (direction[axis] < 0);
    float scale = 0.5F / fabsf(direction[axis]);
    const float place[2] = {0.5F + scale * glm_dot((float *)ACROSS[face], direction),
                            0.5F + scale * glm_dot((float *)DOWN[face], direction)};
    int side = (int)source->width / (is_cross(source) ? 4 : 1);
    gesso_rect part = {0, face * side, side, side};
    if (is_cross(source)) {
        part =
            (gesso_rect){CROSS_SQUARES[face][0] * side, CROSS_SQUARES[face][1] * side, side, side};
    }
    add_sample(source, part, place, sum);
}

/* Of the panorama that would have as much detail. */
static size_t natural_width(const gesso_radiance *source) {
    return source->width * source->faces / (source->faces == 1 ? 1 : GESSO_IMAGE_CUBE_FACES) *
           (source->faces == 1 ? 1 : 4);
}

/* The mean over a texel, so that a small sun keeps its power. */
static void find_mean(const resampling *job, size_t x, size_t y, vec3 mean) {
    const gesso_radiance *source = job->source;
    size_t steps = gesso_divide_up(natural_width(source), job->width);
    float step = 1 / (float)(steps * job->width);
    for (size_t row = y * steps; row < (y + 1) * steps; row++) {
        for (size_t column = x * steps; column < (x + 1) * steps; column++) {
            const float place[2] = {((float)column + 0.5F) * step, ((float)row + 0.5F) * 2 * step};
            if (is_panorama(source)) {
                gesso_rect all = {0, 0, (int)source->width, (int)source->height};
                add_sample(source, all, place, mean);
            } else {
                vec3 direction;
                direction_at(place[0], place[1], direction);
                add_cube_sample(source, direction, mean);
            }
        }
    }
    glm_vec3_divs(mean, (float)(steps * steps), mean);
}

/* Blurs a row of a panorama of the job's own width. A texel's weight is the cosine of its angle
 * less that of the blur's radius, which at 90 degrees is Lambert's law. */
static void blur_row(const resampling *job, size_t y, float *rgb) {
    size_t width = job->width;
    float step = 2 * GLM_PIf / (float)width;
    float own = ((float)y + 0.5F) * step;
    float total = 0;
    for (size_t row = 0; row < width / 2; row++) {
        float other = ((float)row + 0.5F) * step;
        for (size_t shift = 0; fabsf(other - own) < job->blur && shift < width; shift++) {
            float cosine =
                cosf(own) * cosf(other) + sinf(own) * sinf(other) * cosf((float)shift * step);
            float weight = (cosine - cosf(job->blur)) * sinf(other);
            for (size_t x = 0; weight > 0 && x < width; x++) {
                size_t index = row * width + ((x + shift) & (width - 1));
                glm_vec3_muladds(&job->source->rgb[3 * index], weight, &rgb[3 * x]);
            }
            total += fmaxf(weight, 0);
        }
    }
    for (size_t i = 0; i < 3 * width; i++) {
        rgb[i] /= total;
    }
}

static uint32_t pack_texel(const float rgb[3]) {
    vec3 roots = {sqrtf(rgb[0]), sqrtf(rgb[1]), sqrtf(rgb[2])};
    int exponent;
    /* A root that would round up to 512 steps takes the next exponent. */
    frexpf(fmaxf(glm_vec3_max(roots) * 1.002F, 0x1p-16F), &exponent);
    float steps = ldexpf(1, 9 - exponent);
    uint32_t word = (uint32_t)(exponent + 15) << 27;
    for (int channel = 0; channel < 3; channel++) {
        word |= (uint32_t)lrintf(roots[channel] * steps) << 9 * channel;
    }
    return word;
}

static void make_row(void *user, size_t y, size_t thread) {
    (void)thread;
    const resampling *job = user;
    float rgb[3 * WIDEST_SKYBOX];
    memset(rgb, 0, 3 * job->width * sizeof *rgb);
    if (job->blur > 0) {
        blur_row(job, y, rgb);
    }
    for (size_t x = 0; job->blur == 0 && x < job->width; x++) {
        find_mean(job, x, y, &rgb[3 * x]);
    }
    if (job->rgb) {
        memcpy(job->rgb + 3 * y * job->width, rgb, 3 * job->width * sizeof *rgb);
    }
    for (size_t x = 0; job->words && x < job->width; x++) {
        job->words[y * job->stride + x] = pack_texel(&rgb[3 * x]);
    }
}

static void resample(resampling job) {
    gesso_parallel_for(job.width / 2, make_row, &job);
}

/* Takes from a panorama what stands out round its brightest texel, and makes a light of that. */
static void part_sun(gesso_radiance *panorama, gesso_environment *made) {
    size_t count = panorama->width * panorama->height;
    vec3 *texels = (vec3 *)panorama->rgb;
    size_t brightest = 0;
    double mean = 0;
    for (size_t i = 0; i < count; i++) {
        mean += glm_vec3_hadd(texels[i]) / (double)count;
        /* Only the upper half casts a shadow on a ground. */
        bool is_brighter = glm_vec3_hadd(texels[i]) > glm_vec3_hadd(texels[brightest]);
        brightest = i < count / 2 && is_brighter ? i : brightest;
    }
    float step = 1 / (float)panorama->width;
    float ceiling = fminf(SUN_OVER_MEAN * (float)mean, glm_vec3_hadd(texels[brightest]) / 2);
    vec3 peak;
    for (size_t n = 0; n <= count; n++) {
        size_t i = n == 0 ? brightest : n - 1;
        size_t row = i / panorama->width;
        float down = ((float)row + 0.5F) * 2 * step;
        float excess = glm_vec3_hadd(texels[i]) - ceiling;
        vec3 direction;
        if (excess <= 0) {
            continue;
        }
        direction_at(((float)(i % panorama->width) + 0.5F) * step, down, direction);
        if (n == 0) {
            glm_vec3_copy(direction, peak);
        } else if (glm_dot(direction, peak) > SUN_COSINE) {
            float share = excess / (excess + ceiling);
            /* A texel's solid angle, over pi as a matt surface gives it back. */
            float weight = 4 * GLM_PIf * step * step * sinf(down * GLM_PIf);
            glm_vec3_muladds(texels[i], share * weight, made->sun_color);
            glm_vec3_muladds(direction, excess * weight, made->to_sun);
            glm_vec3_scale(texels[i], 1 - share, texels[i]);
        }
    }
}

static bool fill_atlas(const gesso_radiance *source, bool parts_sun, gesso_environment *made,
                       gesso_error *error) {
    uint32_t *atlas = made->atlas;
    const size_t most = (size_t)GESSO_ATLAS_WIDTH * GESSO_ATLAS_WIDTH / 2 * 3;
    float *room = gesso_allocate(2 * most, sizeof *room, error);
    gesso_radiance last = *source;
    for (size_t level = 0; room && level < LEVELS; level++) {
        size_t width =
            level ? GESSO_MAX((size_t)GESSO_ATLAS_WIDTH / 2 >> level, (size_t)NARROWEST_LEVEL)
                  : GESSO_ATLAS_WIDTH;
        gesso_radiance sharp = {width, width / 2, 1, .rgb = room + level % 2 * most};
        resample((resampling){&last, width, 0, sharp.rgb, NULL, 0});
        if (level == 0 && parts_sun) {
            part_sun(&sharp, made);
        }
        for (size_t i = 0; level == 0 && i < width * width / 2; i++) {
            atlas[i] = pack_texel(&sharp.rgb[3 * i]);
        }
        if (level > 0) {
            size_t row = GESSO_ATLAS_WIDTH / 2 + (level - 1) * LEVEL_ROWS;
            resample((resampling){&sharp, width, GLM_PI_2f / (float)(1 << (LEVELS - 1 - level)),
                                  NULL, atlas + row * GESSO_ATLAS_WIDTH, GESSO_ATLAS_WIDTH});
        }
        last = sharp;
    }
    bool ok = room != NULL;
    free(room);
    return ok;
}

static bool load_faces(const char *const paths[], gesso_radiance *cube, gesso_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < GESSO_IMAGE_CUBE_FACES; i++) {
        gesso_radiance face = {0};
        ok = paths[i] ? gesso_radiance_load(paths[i], &face, error)
                      : gesso_fail(error, "a cube map needs six faces");
        size_t count = 3 * face.width * face.height;
        if (ok && i == 0) {
            *cube = (gesso_radiance){
                face.width, face.width, GESSO_IMAGE_CUBE_FACES,
                gesso_allocate(GESSO_IMAGE_CUBE_FACES * count, sizeof(float), error), face.is_hdr};
        }
        if (ok && (face.width != cube->width || face.height != cube->width)) {
            ok = gesso_fail_at(error, paths[i], 0,
                               "the faces of a cube must be squares of one size");
        }
        if ((ok = ok && cube->rgb && face.rgb)) {
            memcpy(cube->rgb + i * count, face.rgb, count * sizeof(float));
        }
        free(face.rgb);
    }
    return ok;
}

static bool copy_panorama(const gesso_environment_desc *desc, gesso_radiance *source,
                          gesso_error *error) {
    if (!desc->rgb || desc->width < 1 || desc->height < 1 ||
        (int64_t)desc->width * desc->height > GESSO_MOST_RADIANCE_PIXELS) {
        return gesso_fail(error, "an environment needs a path, six faces, or from 2 to %d pixels",
                          GESSO_MOST_RADIANCE_PIXELS);
    }
    size_t count = 3 * (size_t)desc->width * (size_t)desc->height;
    *source = (gesso_radiance){(size_t)desc->width, (size_t)desc->height, 1,
                               .rgb = gesso_allocate(count, sizeof(float), error)};
    for (size_t i = 0; source->rgb && i < count; i++) {
        source->rgb[i] = desc->rgb[i];
        source->is_hdr |= desc->rgb[i] > 1;
    }
    return source->rgb != NULL;
}

static bool load_source(const gesso_environment_desc *desc, gesso_radiance *source,
                        gesso_error *error) {
    if (!(desc->path       ? gesso_radiance_load(desc->path, source, error)
          : desc->faces[0] ? load_faces(desc->faces, source, error)
                           : copy_panorama(desc, source, error))) {
        return false;
    }
    if (source->faces == 1 && !is_panorama(source) && !is_cross(source)) {
        return gesso_fail_at(error, desc->path ? desc->path : "the environment", 0,
                             "%zux%zu is neither a panorama, which is twice as wide as it is tall, "
                             "nor a cross of 4 by 3 squares",
                             source->width, source->height);
    }
    for (size_t i = 0; i < 3 * source->width * source->height * source->faces; i++) {
        source->rgb[i] = source->rgb[i] > 0 ? GESSO_MIN(source->rgb[i], BRIGHTEST) : 0;
    }
    return true;
}

static bool make_environment(const gesso_environment_desc *desc, gesso_environment *made,
                             gesso_error *error) {
    if (!(fabsf(desc->exposure) <= MOST_STOPS && isfinite(desc->turn_degrees))) {
        return gesso_fail(error, "an exposure goes from -%d to %d stops, and a turn must be finite",
                          MOST_STOPS, MOST_STOPS);
    }
    gesso_radiance source = {0};
    bool ok = load_source(desc, &source, error) &&
              (made->atlas = gesso_allocate((size_t)GESSO_ATLAS_WIDTH * GESSO_ATLAS_HEIGHT +
                                                GESSO_SPARE_TEXELS,
                                            sizeof *made->atlas, error)) &&
              fill_atlas(&source, desc->parts_sun, made, error);
    if (ok && desc->is_skybox) {
        /* A cube's edges are straight only in a panorama that has many texels. */
        size_t least = is_panorama(&source) ? 2 : GESSO_ATLAS_WIDTH;
        size_t width =
            GESSO_MIN(GESSO_MAX(natural_width(&source) / 2 * 2, least), (size_t)WIDEST_SKYBOX);
        made->skybox_width = (int)width;
        if ((ok = (made->skybox = gesso_allocate(width * width / 2 + GESSO_SPARE_TEXELS,
                                                 sizeof(uint32_t), error)) != NULL)) {
            resample((resampling){&source, width, .words = made->skybox, .stride = width});
        }
    }
    free(source.rgb);
    made->is_hdr = source.is_hdr;
    made->brightness = exp2f(desc->exposure);
    made->turn_degrees = desc->turn_degrees;
    return ok;
}

bool gesso_scene_set_environment(gesso_scene *scene, const gesso_environment_desc *desc,
                                 gesso_error *error) {
    gesso_environment made = {.revision = scene->environment.revision + 1};
    bool ok = !desc || make_environment(desc, &made, error);
    gesso_environment *dropped = ok ? &scene->environment : &made;
    free(dropped->atlas);
    free(dropped->skybox);
    if (ok) {
        scene->environment = made;
    }
    return ok;
}

void gesso_environment_axes(const gesso_environment *environment, const float up[3],
                            float axes[3][3]) {
    bool is_z_up = fabsf(up[2]) > 0.7F;
    glm_vec3_copy((float *)up, axes[1]);
    glm_vec3_crossn(axes[1], (vec3){0, is_z_up ? -up[2] : 0, is_z_up ? 0.0F : 1.0F}, axes[0]);
    glm_vec3_rotate(axes[0], glm_rad(environment->turn_degrees), axes[1]);
    glm_vec3_cross(axes[0], axes[1], axes[2]);
}

gesso_light gesso_scene_sun(const gesso_scene *scene) {
    const gesso_environment *environment = &scene->environment;
    mat3 axes;
    gesso_environment_axes(environment, scene->lighting.up, axes);
    vec3 to_sun;
    glm_mat3_mulv(axes, (float *)environment->to_sun, to_sun);
    glm_normalize(to_sun);
    const float *at = glm_vec3_norm2(to_sun) > 0 ? to_sun : axes[1];
    gesso_light sun = {{at[0], at[1], at[2]}, .in_world = true, .is_exact = true};
    glm_vec3_scale((float *)environment->sun_color, environment->brightness / PBR_KEY, sun.color);
    return sun;
}
