/* embree SPHERES RAYS FRAMES X Y Z DISTANCE: Intel's ray tracer as a peer.
 *
 * SPHERES is a file of floats: x, y, z and radius for each. The camera looks along -z at X,Y,Z from
 * that distance, and turns between frames. A hit sends RAYS rays to the sky and one to the light,
 * or none if RAYS is 0. The first frame goes to shares.rgb, top row first: the open share of the
 * sky, the light on the surface, and 255 where nothing is hit. */
#include "base/parallel.h"
#include "timing.h"

#include <cglm/cglm.h>
#include <embree3/rtcore.h>

enum {
    PACKET_SIDE = 4,
    PACKET = PACKET_SIDE * PACKET_SIDE
};

static const vec3 TO_LIGHT = {-0.45F, 0.55F, 0.70F}; /* in view space, as Gesso's default */
static const float LIFT = 0.02F;                     /* of a ray's start, off its surface */

typedef struct tracer {
    RTCScene scene;
    int ray_count;
    mat3 axes;
    vec3 eye, to_light;
    uint8_t (*pixels)[3];
} tracer;

static void set_ray(struct RTCRay16 *rays, int i, const vec3 start, const vec3 direction) {
    rays->org_x[i] = start[0];
    rays->org_y[i] = start[1];
    rays->org_z[i] = start[2];
    rays->dir_x[i] = direction[0];
    rays->dir_y[i] = direction[1];
    rays->dir_z[i] = direction[2];
    rays->tfar[i] = INFINITY;
    rays->mask[i] = UINT32_MAX;
}

static float next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (float)(*state >> 40) * 0x1p-24F;
}

/* A point on the unit sphere round the normal's tip is a direction with a cosine's weight. */
static void pick_direction(uint64_t *state, vec3 normal, vec3 direction) {
    float height = 2 * next_random(state) - 1;
    float angle = 2 * GLM_PIf * next_random(state);
    float radius = sqrtf(1 - height * height);
    glm_vec3_copy(normal, direction);
    glm_vec3_muladds((vec3){radius * cosf(angle), radius * sinf(angle), height}, 0.999F, direction);
}

static void add_light(tracer *job, const int hit[PACKET], vec3 starts[PACKET], vec3 normals[PACKET],
                      uint64_t seed, float shares[PACKET][2]) {
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    for (int round = 0; round <= job->ray_count; round++) {
        bool is_light = round == job->ray_count;
        struct RTCRay16 rays = {0};
        for (int i = 0; i < PACKET; i++) {
            vec3 direction;
            pick_direction(&seed, normals[i], direction);
            set_ray(&rays, i, starts[i], is_light ? job->to_light : direction);
        }
        rtcOccluded16(hit, job->scene, &context, &rays);
        for (int i = 0; i < PACKET; i++) {
            if (rays.tfar[i] < 0) {
                shares[i][is_light] = is_light ? 0 : shares[i][0] - 1 / (float)job->ray_count;
            }
        }
    }
}

static void trace_packet(tracer *job, int left, int top) {
    const float step = 2 * tanf(glm_rad(15)) / HEIGHT;
    _Alignas(64) int hit[PACKET];
    struct RTCRayHit16 found = {0};
    vec3 rays[PACKET];
    for (int i = 0; i < PACKET; i++) {
        int row = top + i / PACKET_SIDE;
        vec3 seen = {((float)(left + i % PACKET_SIDE) + 0.5F - WIDTH / 2.0F) * step,
                     (HEIGHT / 2.0F - (float)row - 0.5F) * step, -1};
        glm_mat3_mulv(job->axes, seen, rays[i]);
        set_ray(&found.ray, i, job->eye, rays[i]);
        found.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
        hit[i] = -1;
    }
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    rtcIntersect16(hit, job->scene, &context, &found);

    vec3 starts[PACKET];
    vec3 normals[PACKET];
    float shares[PACKET][2] = {{0}};
    bool has_hits = false;
    for (int i = 0; i < PACKET; i++) {
        hit[i] = found.hit.geomID[i] == RTC_INVALID_GEOMETRY_ID ? 0 : -1;
        has_hits |= hit[i] != 0;
    }
    for (int i = 0; has_hits && i < PACKET; i++) {
        glm_normalize_to((vec3){found.hit.Ng_x[i], found.hit.Ng_y[i], found.hit.Ng_z[i]},
                         normals[i]);
        glm_vec3_copy(job->eye, starts[i]);
        glm_vec3_muladds(rays[i], hit[i] ? found.ray.tfar[i] : 0, starts[i]);
        glm_vec3_muladds(normals[i], LIFT, starts[i]);
        shares[i][0] = 1;
        shares[i][1] = glm_max(glm_dot(normals[i], job->to_light), 0);
    }
    if (has_hits && job->ray_count > 0) {
        add_light(job, hit, starts, normals, (uint64_t)(top * WIDTH + left) * 0x9e3779b97f4a7c15U,
                  shares);
    }
    for (int i = 0; i < PACKET; i++) {
        uint8_t *pixel = job->pixels[(top + i / PACKET_SIDE) * WIDTH + left + i % PACKET_SIDE];
        pixel[0] = (uint8_t)(255 * shares[i][0] + 0.5F);
        pixel[1] = (uint8_t)(255 * shares[i][1] + 0.5F);
        pixel[2] = hit[i] ? 0 : 255;
    }
}

static void trace_band(void *user, size_t band, size_t thread) {
    (void)thread;
    for (int left = 0; left < WIDTH; left += PACKET_SIDE) {
        trace_packet(user, left, (int)band * PACKET_SIDE);
    }
}

static RTCScene read_scene(FILE *file) {
    fseek(file, 0, SEEK_END);
    size_t count = (size_t)ftell(file) / sizeof(vec4);
    rewind(file);
    RTCDevice device = rtcNewDevice(NULL);
    RTCGeometry spheres = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_SPHERE_POINT);
    void *values = rtcSetNewGeometryBuffer(spheres, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT4,
                                           sizeof(vec4), count);
    if (!values || fread(values, sizeof(vec4), count, file) != count) {
        return NULL;
    }
    RTCScene scene = rtcNewScene(device);
    rtcCommitGeometry(spheres);
    rtcAttachGeometry(scene, spheres);
    rtcCommitScene(scene);
    return scene;
}

static void aim(tracer *job, char **numbers, int frame) {
    mat4 turned;
    glm_rotate_make(turned, glm_rad((float)(TURN_DEGREES * frame)), GLM_YUP);
    glm_mat4_pick3(turned, job->axes);
    for (int axis = 0; axis < 3; axis++) {
        job->eye[axis] =
            strtof(numbers[axis], NULL) + strtof(numbers[3], NULL) * job->axes[2][axis];
    }
    glm_mat3_mulv(job->axes, (float *)TO_LIGHT, job->to_light);
    glm_normalize(job->to_light);
}

int main(int count, char **words) {
    static uint8_t pixels[WIDTH * HEIGHT][3];
    FILE *file = count == 8 ? fopen(words[1], "rb") : NULL;
    int frames = file ? (int)strtol(words[3], NULL, 10) : 0;
    tracer job = {frames > 0 && frames <= MOST_FRAMES ? read_scene(file) : NULL, .pixels = pixels};
    if (file) {
        fclose(file);
    }
    if (!job.scene) {
        fputs("usage: embree SPHERES RAYS FRAMES X Y Z DISTANCE\n", stderr);
        return 2;
    }
    job.ray_count = (int)strtol(words[2], NULL, 10);
    double times[MOST_FRAMES] = {0};
    for (int frame = frames - 1; frame >= 0; frame--) {
        aim(&job, words + 4, frame);
        double start = now_ms();
        gesso_parallel_for(HEIGHT / PACKET_SIDE, trace_band, &job);
        times[frame] = now_ms() - start;
    }
    qsort(times, (size_t)frames, sizeof *times, ascending);
    printf("{\"frame_ms\":%.3f}\n", times[frames / 2]);
    FILE *output = fopen("shares.rgb", "wb");
    bool is_written = output && fwrite(pixels, sizeof pixels, 1, output) == 1;
    return !output || fclose(output) != 0 || !is_written;
}
