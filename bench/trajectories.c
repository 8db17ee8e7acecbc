/* trajectories read|seek|draw TOPOLOGY FILE: times a run's frames, through the public API. */
#include "timing.h"

#include <string.h>

enum {
    DRAWN_FRAMES = 20
};

/* Every coordinate is used: their sum is printed, and must be the peer's. */
static bool time_reading(gesso_trajectory *run, gesso_error *error) {
    double start = now_ms(), sum = 0;
    size_t frame = 0;
    gesso_trajectory_status status;
    for (; (status = gesso_trajectory_read(run, frame, error)) >= GESSO_TRAJECTORY_MOVED; frame++) {
        const gesso_molecule *molecule = gesso_trajectory_molecule(run);
        const float *values = molecule->positions[0];
        float part = 0;
#pragma omp simd reduction(+ : part)
        for (size_t i = 0; i < 3 * molecule->atom_count; i++) {
            part += values[i];
        }
        sum += part;
    }
    return status == GESSO_TRAJECTORY_PAST_END &&
           printf("{\"ms\":%.4f,\"sum\":%g}\n", (now_ms() - start) / (double)frame, sum) > 0;
}

static bool time_seeking(gesso_trajectory *run, gesso_error *error) {
    double start = now_ms();
    size_t count;
    return gesso_trajectory_count_frames(run, &count, error) &&
           gesso_trajectory_read(run, count - 1, error) >= GESSO_TRAJECTORY_MOVED &&
           printf("{\"ms\":%.4f}\n", now_ms() - start) > 0;
}

static bool time_drawing(const char *topology, const char *path, gesso_error *error) {
    gesso_stage *set = gesso_stage_create(NULL, error);
    size_t size = (size_t)WIDTH * HEIGHT * 4;
    uint8_t *pixels = malloc(size);
    bool ok = set && pixels && gesso_stage_add_file(set, topology, error) &&
              gesso_stage_add_file(set, path, error) &&
              gesso_stage_set(set, "style", "cartoon", error) &&
              gesso_stage_set(set, "align", "name CA", error);
    double times[DRAWN_FRAMES];
    for (size_t frame = 0; ok && frame < DRAWN_FRAMES; frame++) {
        double start = now_ms();
        ok = gesso_stage_seek(set, frame, error) && gesso_stage_draw(set, pixels, size, error);
        times[frame] = now_ms() - start;
    }
    gesso_stage_destroy(set);
    free(pixels);
    return ok && printf("{\"ms\":%.3f}\n", steady_median(times, DRAWN_FRAMES)) > 0;
}

static bool run_job(int argc, char **argv, gesso_error *error) {
    if (argc != 4) {
        return gesso_fail(error, "usage: trajectories read|seek|draw TOPOLOGY FILE");
    }
    if (strcmp(argv[1], "draw") == 0) {
        return time_drawing(argv[2], argv[3], error);
    }
    gesso_trajectory *run =
        gesso_trajectory_create(&(gesso_trajectory_desc){argv[3], .topology_path = argv[2]}, error);
    bool ok = run && (strcmp(argv[1], "seek") == 0 ? time_seeking : time_reading)(run, error);
    gesso_trajectory_destroy(run);
    return ok;
}

int main(int argc, char **argv) {
    gesso_error error = {.message = "cannot print the result"};
    return exit_status(run_job(argc, argv, &error), &error);
}
