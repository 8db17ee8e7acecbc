#include "support/command.h"

#include <math.h>

static const double SQUARE_HALF = 8;
/* Bondi's, for C, N, O and S. */
static const double RADII[] = {1.70, 1.55, 1.52, 1.80};
static vec centers[CLOUD_ATOMS];

static const char ASSEMBLIES[] =
    "REMARK 350 BIOMOLECULE: 1\n"
    "REMARK 350 APPLY THE FOLLOWING TO CHAINS: A, B\n"
    "REMARK 350   BIOMT1   1  1.000000  0.000000  0.000000        0.00000\n"
    "REMARK 350   BIOMT2   1  0.000000  1.000000  0.000000        0.00000\n"
    "REMARK 350   BIOMT3   1  0.000000  0.000000  1.000000        0.00000\n"
    "REMARK 350   BIOMT1   2  0.000000 -1.000000  0.000000       16.00000\n"
    "REMARK 350   BIOMT2   2  1.000000  0.000000  0.000000        5.00000\n"
    "REMARK 350   BIOMT3   2  0.000000  0.000000  1.000000       -3.00000\n"
    "REMARK 350 BIOMOLECULE: 2\n"
    "REMARK 350 APPLY THE FOLLOWING TO CHAINS: A\n"
    "REMARK 350   BIOMT1   1  1.000000  0.000000  0.000000        0.00000\n"
    "REMARK 350   BIOMT2   1  0.000000  1.000000  0.000000        0.00000\n"
    "REMARK 350   BIOMT3   1  0.000000  0.000000  1.000000        0.00000\n";

vec cloud_center(int copy, int atom) {
    vec at = centers[atom];
    return copy ? (vec){16 - at.y, 5 + at.x, at.z - 3} : at;
}

int write_command_inputs(void **state) {
    (void)state;
    FILE *file = fopen(write_text("cloud.pdb", ASSEMBLIES), "a");
    require(file, "cannot write cloud.pdb");
    uint64_t seed = 5;
    for (int i = 0; i < CLOUD_ATOMS; i++) {
        vec *at = &centers[i];
        at->x = round(random_between(&seed, -14000, 4000)) / 1000;
        at->y = round(random_between(&seed, -9000, 6000)) / 1000;
        at->z = round(random_between(&seed, -7000, 7000)) / 1000;
        fprintf(file, "ATOM  %5d  %-3s CYS %c%4d    %8.3f%8.3f%8.3f  1.00 20.00           %c\n",
                i + 1, (const char *[]){"CA", "N", "O", "SG"}[i % 4], "AB"[2 * i / CLOUD_ATOMS],
                i / 4 + 1, at->x, at->y, at->z, "CNOS"[i % 4]);
    }
    write_text("square.obj", "v -8 -8 0\nv 8 -8 0\nv 8 8 0\nv -8 8 0\n"
                             "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n");
    return fclose(file);
}

sight whole_cloud(void) {
    return (sight){{.eye = {9, 6, 70}, .target = {4, -1, 0}, .up = {0, 1, 0}, .fov_degrees = 30},
                   .atoms = CLOUD_ATOMS,
                   .copies = 2};
}

answer cast_pixel(sight seen, double x, double y) {
    ray along = ray_of(seen.camera, CLOUD_WIDTH, CLOUD_HEIGHT, x, CLOUD_HEIGHT - 1 - y);
    answer nearest = {.depth = INFINITY};
    double to_plane = -along.origin.z / along.direction.z;
    vec on_plane = vec_add(along.origin, along.direction, to_plane);
    if (seen.has_square && fmax(fabs(on_plane.x), fabs(on_plane.y)) < SQUARE_HALF) {
        nearest = (answer){to_plane, 0, CLOUD_ATOMS};
    }
    for (int copy = 0; copy < seen.copies; copy++) {
        for (int atom = 0; atom < seen.atoms; atom++) {
            double depth = hit_sphere(along, cloud_center(copy, atom), RADII[atom % 4]);
            nearest = depth < nearest.depth ? (answer){depth, copy, atom} : nearest;
        }
    }
    return nearest;
}

outcome run_with_sight(sight seen, const char *const *arguments) {
    gesso_camera view = seen.camera;
    const char *command = GESSO_BUILD_DIR "/gesso";
    const char *words[32] = {
        command,
        formatted("--size=%dx%d", CLOUD_WIDTH, CLOUD_HEIGHT),
        formatted("--eye=%.9g,%.9g,%.9g", view.eye[0], view.eye[1], view.eye[2]),
        formatted("--target=%g,%g,%g", view.target[0], view.target[1], view.target[2]),
        formatted("--up=%g,%g,%g", view.up[0], view.up[1], view.up[2]),
        view.ortho_height > 0 ? formatted("--ortho=%g", view.ortho_height)
                              : formatted("--fov=%g", view.fov_degrees)};
    for (size_t count = 6; *arguments; count++) {
        require(count + 1 < sizeof words / sizeof *words, "too many arguments");
        words[count] = *arguments++;
    }
    return run_program(words);
}

picture picture_from(outcome result) {
    assert_success(result);
    return read_png(scratch_path("out.png"));
}

/* Floats cannot settle an edge, so the depth may be that of a ray a hundredth of a pixel aside. */
static bool is_depth_near(sight seen, int x, int y, double depth) {
    const double aside[][2] = {{0, 0}, {0.01, 0}, {-0.01, 0}, {0, 0.01}, {0, -0.01}};
    for (size_t i = 0; i < sizeof aside / sizeof *aside; i++) {
        double expected = cast_pixel(seen, x + aside[i][0], y + aside[i][1]).depth;
        if (depth == expected || fabs(depth - expected) < 0.01) {
            return true;
        }
    }
    return false;
}

void assert_depths(const char *name, sight seen) {
    size_t size;
    const char *file = read_bytes(scratch_path(name), &size);
    const char *start = formatted("Pf\n%d %d\n", CLOUD_WIDTH, CLOUD_HEIGHT);
    assert_memory_equal(file, start, strlen(start));
    char *header_end;
    require(strtod(file + strlen(start), &header_end) < 0, "the file is not little-endian");
    float depths[CLOUD_HEIGHT][CLOUD_WIDTH];
    assert_int_equal(file + size - (header_end + 1), sizeof depths);
    memcpy(depths, header_end + 1, sizeof depths);
    int hits = 0;
    for (int y = 0; y < CLOUD_HEIGHT; y++) {
        for (int x = 0; x < CLOUD_WIDTH; x++) {
            float depth = depths[CLOUD_HEIGHT - 1 - y][x];
            require(is_depth_near(seen, x, y, depth), "pixel %d,%d is at %g, not %g", x, y, depth,
                    cast_pixel(seen, x, y).depth);
            hits += isfinite(depth);
        }
    }
    assert_true(hits > CLOUD_WIDTH * CLOUD_HEIGHT / 20);
}
