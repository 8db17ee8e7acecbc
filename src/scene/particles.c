#include "base/memory.h"
#include "scene/scene.h"

#include <gesso/color.h>
#include <gesso/particles.h>
#include <math.h>
#include <stdlib.h>

enum {
    DEFAULT_MOST = 1000
};

static const float DEFAULT_SIZE = 0.1F;
/* Steps that fill a cube evenly (Roberts, "The unreasonable effectiveness of quasirandom
 * sequences", 2018). */
static const double STEPS[3] = {0.8191725133961645, 0.6710436067037893, 0.5497004779019703};

typedef struct particle {
    float start[3], velocity[3];
    float age, lifetime; /* in seconds */
} particle;

struct gesso_emitter {
    gesso_owner owner; /* first, so that it has the emitter's address */
    gesso_scene *scene;
    gesso_emitter_desc desc;
    gesso_object *object; /* NULL once the user has destroyed it */
    uint64_t emitted;
    particle *particles; /* a ring */
    float *centers, *scales;
    uint32_t *colors;
};

static void drop_object(gesso_owner *owner, gesso_object *object) {
    ((gesso_emitter *)owner)->object = NULL;
    object->owner = NULL;
    gesso_object_destroy(object);
}

static void destroy_owner(gesso_owner *owner) {
    gesso_emitter_destroy((gesso_emitter *)owner);
}

void gesso_emitter_destroy(gesso_emitter *emitter) {
    if (!emitter) {
        return;
    }
    gesso_owner **link = &emitter->scene->owners;
    while (*link != &emitter->owner) {
        link = &(*link)->next;
    }
    *link = emitter->owner.next;
    gesso_object_destroy(emitter->object);
    free(emitter->particles);
    free(emitter->centers);
    free(emitter->scales);
    free(emitter->colors);
    free(emitter);
}

static gesso_billboards_desc billboards_of(const gesso_emitter *emitter, size_t count) {
    return (gesso_billboards_desc){
        count,           emitter->centers, {emitter->desc.size},
        emitter->scales, emitter->colors,  .texture = emitter->desc.texture};
}

/* The billboards start as many as there can be, so that they never grow. */
static bool equip(gesso_emitter *emitter, gesso_error *error) {
    gesso_emitter_desc *desc = &emitter->desc;
    desc->most = desc->most ? desc->most : DEFAULT_MOST;
    desc->seconds = desc->seconds != 0 ? desc->seconds : 1;
    desc->size = desc->size != 0 ? desc->size : DEFAULT_SIZE;
    float color[4];
    if (!gesso_color_parse(desc->color ? desc->color : "white", color, error) ||
        !(emitter->particles = gesso_allocate(desc->most, sizeof(particle), error)) ||
        !(emitter->centers = gesso_allocate(desc->most, sizeof(float[3]), error)) ||
        !(emitter->scales = gesso_allocate(desc->most, sizeof(float), error)) ||
        !(emitter->colors = gesso_allocate(desc->most, sizeof(uint32_t), error))) {
        return false;
    }
    for (size_t i = 0; i < desc->most; i++) {
        emitter->colors[i] = gesso_color_pack(color);
    }
    gesso_billboards_desc all = billboards_of(emitter, desc->most);
    if (!(emitter->object = gesso_scene_add_billboards(emitter->scene, &all, error))) {
        return false;
    }
    emitter->object->owner = &emitter->owner;
    return gesso_emitter_advance(emitter, 0, error);
}

gesso_emitter *gesso_scene_add_emitter(gesso_scene *scene, const gesso_emitter_desc *desc,
                                       gesso_error *error) {
    gesso_emitter *emitter = gesso_allocate(1, sizeof *emitter, error);
    if (!emitter) {
        return NULL;
    }
    *emitter = (gesso_emitter){{scene->owners, drop_object, destroy_owner}, scene, .desc = *desc};
    scene->owners = &emitter->owner;
    if (!equip(emitter, error)) {
        gesso_emitter_destroy(emitter);
        return NULL;
    }
    return emitter;
}

void gesso_emitter_emit(gesso_emitter *emitter, const float at[3], size_t count) {
    const gesso_emitter_desc *desc = &emitter->desc;
    for (size_t n = 0; n < GESSO_MIN(count, desc->most); n++) {
        particle *born = &emitter->particles[emitter->emitted++ % desc->most];
        float shares[3];
        for (int i = 0; i < 3; i++) {
            shares[i] = (float)fmod((double)emitter->emitted * STEPS[i], 1);
        }
        float height = 2 * shares[0] - 1;
        float level = sqrtf(1 - height * height);
        float turn = 2 * (float)M_PI * shares[1];
        const float way[3] = {level * cosf(turn), height, level * sinf(turn)};
        *born = (particle){.lifetime = desc->seconds * (1 + shares[2]) / 2};
        for (int i = 0; i < 3; i++) {
            born->start[i] = at[i];
            born->velocity[i] = desc->velocity[i] + desc->speed * cbrtf(shares[2]) * way[i];
        }
    }
}

bool gesso_emitter_advance(gesso_emitter *emitter, double seconds, gesso_error *error) {
    size_t count = 0;
    for (size_t i = 0; i < emitter->desc.most; i++) {
        particle *next = &emitter->particles[i];
        float age = next->age += (float)fmax(seconds, 0);
        if (age < next->lifetime) {
            float *center = emitter->centers + 3 * count;
            for (int axis = 0; axis < 3; axis++) {
                center[axis] = next->start[axis] + next->velocity[axis] * age;
            }
            center[1] -= emitter->desc.gravity * age * age / 2;
            emitter->scales[count++] = 1 - age / next->lifetime;
        }
    }
    gesso_billboards_desc alive = billboards_of(emitter, count);
    return !emitter->object || gesso_object_update_billboards(emitter->object, &alive, error);
}
