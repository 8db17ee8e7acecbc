/* What is drawn of a run: types, categories, ranges, smoothing, arrows, empty frames and fits. */
#include "support/outputs.h"
#include "support/patches.h"
#include "support/trajectory_support.h"

#include "base/memory.h"

#include <math.h>

static gesso_error error;

/* Ten pixels to a unit, with the origin in the middle. */
#define FLAT                                                                                       \
    "--eye", "0,0,40", "--target", "0,0,0", "--ortho", "20", "--size", "200x200", "--look",        \
        "flat", "--no-ao"
#define draw(...) drawn(run_gesso(__VA_ARGS__, FLAT, "-o", "out.png"), "out.png")

enum {
    RED = 0xff0000,
    BLUE = 0x0000ff
};

static picture drawn(outcome result, const char *name) {
    assert_success(result);
    return read_png(scratch_path(name));
}

static uint32_t color_at(picture image, double x, double y) {
    const uint8_t *pixel = pixel_at(image, (int)(100 + 10 * x), (int)(100 - 10 * y));
    return (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
}

/* In a box from -10 to 10. */
static const char *frame_of(const char *columns, const char *rows) {
    int count = 0;
    for (const char *letter = rows; *letter; letter++) {
        count += *letter == '\n';
    }
    return formatted("ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n%d\nITEM: BOX BOUNDS pp pp pp\n"
                     "-10 10\n-10 10\n-10 10\nITEM: ATOMS %s\n%s",
                     count, columns, rows);
}

static gesso_stage *open_stage(const char *const *paths, const char *const *options) {
    gesso_stage *stage = gesso_stage_create(NULL, &error);
    for (; *paths; paths++) {
        assert_ok(gesso_stage_add_file(stage, *paths, &error));
    }
    for (; *options; options += 2) {
        assert_ok(gesso_stage_set(stage, options[0], options[1], &error));
    }
    assert_ok(gesso_stage_prepare(stage, &error));
    return stage;
}
#define stage_with(path, ...)                                                                      \
    open_stage((const char *[]){path, NULL}, (const char *[]){__VA_ARGS__, NULL})

/* Its entries with spaces between, or "map". */
static const char *legend_of(const char *path, const char *color) {
    gesso_stage *stage = stage_with(path, "color", color);
    const gesso_legend *legend = gesso_figure_legend(gesso_stage_input_at(stage, 0).figure, 0);
    const char *text = legend->is_continuous ? "map" : "";
    for (size_t i = 0; !legend->is_continuous && i < legend->count; i++) {
        text = formatted("%s%s%s", text, i ? " " : "", legend->entries[i].text);
    }
    gesso_stage_destroy(stage);
    return text;
}

static void types_take_elements_radii_and_colours(void **state) {
    (void)state;
    const char *path =
        write_text("a.dump", frame_of("id type x y z", "1 1 -5 0 0\n2 2 5 0 0\n3 3 0 5 0\n"));
    assert_contains(run_gesso(path, "--type", "1=O", "--type", "2=cu", "--info").output,
                    "\"elements\":{\"X\":1,\"O\":1,\"Cu\":1}");
    picture image = draw(path, "--style", "spacefill", "--type", "1=O", "--type", "2=Cu,red,2",
                         "--type", "3=0.5", "--type", "3=#00f");
    assert_float_equal(find_color(image, gesso_element_at(8)->color, 2).count, (M_PI * 15.2 * 15.2),
                       60);
    assert_float_equal(find_color(image, RED, 2).count, (M_PI * 400), 80);
    assert_float_equal(find_color(image, BLUE, 2).count, (M_PI * 25), 20);
    assert_contains(run_gesso(path, "--type", "7=C", "--info").errors, "no atom has the type '7'");
    assert_failure(run_gesso(path, "--type", "1=Qq", "--info"), 2, "'Qq' is not an element");
    assert_failure(run_gesso(path, "--type", "1=C,2=O", "--info"), 2, "one type");
}

static void elements_make_a_unit_angstroms_unless_it_is_stated(void **state) {
    (void)state;
    for (int is_reduced = 0; is_reduced < 2; is_reduced++) {
        const char *path =
            write_text("a.dump", formatted("%s%s", is_reduced ? "ITEM: UNITS\nlj\n" : "",
                                           frame_of("type x y z", "1 0 0 0\n1 1 0 0\n")));
        gesso_molecule *molecule = gesso_molecule_load(
            &(gesso_molecule_desc){path, .types = (const char *[]){"1=N"}, .type_count = 1},
            &error);
        assert_ok(molecule);
        assert_int_equal(molecule->unit != NULL, is_reduced);
        assert_float_equal(gesso_molecule_radius(molecule, 0), (is_reduced ? 0.5 : 1.55), 1e-6);
        assert_int_equal(gesso_molecule_element_color(molecule, 0), gesso_element_at(7)->color);
        gesso_molecule_destroy(molecule);
    }
}

static void columns_of_categories_get_distinct_colours_and_a_legend(void **state) {
    (void)state;
    const char *path = write_text(
        "a.xyz", "4\nProperties=species:S:1:pos:R:3:kind:I:1:site:S:1:e:R:1:q:R:1:n:I:1\n"
                 "Ar -6 0 0 25 top 0.5 1 1\nAr -2 0 0 1 bulk 1 1 2\n"
                 "Ar 2 0 0 25 bulk 1 -1 3\nAr 6 0 0 1 edge 1 -1 4\n");
    assert_string_equal(legend_of(path, "column:kind"), "1 25");
    assert_string_equal(legend_of(path, "column:site"), "bulk edge top");
    assert_string_equal(legend_of(path, "category:q"), "-1 1");
    const char *maps[] = {"column:e", "column:q", "column:n", "column:kind:0,30"};
    for (size_t i = 0; i < GESSO_COUNT(maps); i++) {
        assert_string_equal(legend_of(path, maps[i]), "map");
    }
    picture image = draw(path, "--color", "column:kind");
    assert_int_equal(color_at(image, -6, 0), color_at(image, 2, 0));
    assert_int_not_equal(color_at(image, -6, 0), color_at(image, -2, 0));
}

static void mol_colours_by_molecule(void **state) {
    (void)state;
    const char *path = write_text("a.xyz", "4\n\nC -5 0 0\nC 5 0 0\nO -5 1.2 0\nO 5 1.2 0\n");
    picture image = draw(path, "--color", "mol");
    assert_int_equal(color_at(image, -5, 0), color_at(image, -5, 1.2));
    assert_int_not_equal(color_at(image, -5, 0), color_at(image, 5, 0));
    assert_string_equal(legend_of(path, "mol"), "1 2");
    path = write_text("a.dump", frame_of("mol type x y z", "9 1 0 0 0\n4 2 3 0 0\n"));
    assert_string_equal(legend_of(path, "mol"), "4 9");
    assert_string_equal(legend_of(path, "type"), "1 2");
}

/* The hottest frame is neither the first nor the last, nor one that the camera samples. */
static void a_colour_range_covers_the_whole_run_in_every_shard(void **state) {
    (void)state;
    const char *text = "";
    for (int frame = 0; frame < 200; frame++) {
        text = formatted("%s%s", text,
                         frame_of("type x y z heat", formatted("1 -3 0 0 0.5\n1 3 0 0 %g\n",
                                                               frame == 77 ? 9.5 : 1.5)));
    }
    const char *path = write_text("a.dump", text);
    assert_success(run_gesso(path, "--color", "column:heat", "--legend", "--shard", "0/100", FLAT,
                             "-o", "auto%d.png"));
    assert_success(run_gesso(path, "--color", "column:heat:0.5,9.5", "--legend", "--shard", "0/100",
                             FLAT, "-o", "given%d.png"));
    assert_same_bytes("auto0.png", "given0.png");
    assert_same_bytes("auto1.png", "given1.png");
}

static void an_empty_frame_is_a_frame(void **state) {
    (void)state;
    const char *none = frame_of("type x y z radius", ""),
               *one = frame_of("type x y z radius", "1 0 0 0 2\n");
    const char *path = write_text("a.dump", formatted("%s%s%s%s", none, one, none, one));
    assert_contains(run_gesso(path, "--info").output, "\"models\":4,\"atoms\":0");
    assert_success(run_gesso(path, "--color", "red", FLAT, "-o", "pour/%d.png"));
    assert_int_equal(count_files("pour"), 4);
    for (int frame = 0; frame < 4; frame++) {
        picture image = read_png(scratch_path(formatted("pour/%d.png", frame)));
        assert_int_equal(color_at(image, 0, 0), frame % 2 ? RED : 0xffffff);
    }
    outcome still = run_gesso(path, "--frame", "2", "--size", "32x32", "-o", "out.png");
    assert_int_equal(still.status, 0);
    assert_contains(still.errors, "the frame has no atoms");
    gesso_trajectory *run = open_trajectory(path, NULL, NULL);
    assert_int_equal(gesso_trajectory_read(run, 2, &error), GESSO_TRAJECTORY_EMPTY);
    assert_int_equal(gesso_trajectory_read(run, 3, &error), GESSO_TRAJECTORY_MOVED);
    gesso_trajectory_destroy(run);
}

static void smoothing_is_the_mean_of_the_nearest_images(void **state) {
    (void)state;
    const double places[] = {9, -9, 8, 9.5, 9}, means[] = {10, -32 / 3.0, 9.5, 26.5 / 3, 9.25};
    const char *text = "";
    for (size_t i = 0; i < GESSO_COUNT(places); i++) {
        text = formatted("%s%s", text, frame_of("type x y z", formatted("1 %g 0 0\n", places[i])));
    }
    gesso_stage *stage = stage_with(write_gzip("a.dump.gz", text, strlen(text)), "smooth", "3");
    for (size_t i = 0; i < 2 * GESSO_COUNT(places); i++) {
        size_t frame = i < GESSO_COUNT(places) ? i : i * 3 % GESSO_COUNT(places);
        assert_ok(gesso_stage_seek(stage, frame, &error));
        assert_float_equal(gesso_stage_input_at(stage, 0).molecule->positions[0][0], means[frame],
                           1e-4);
    }
    gesso_stage_destroy(stage);
    text = formatted("%s%s", text, frame_of("type x y z", "1 0 0 0\n1 1 0 0\n"));
    assert_failure(run_gesso(write_text("a.dump", text), "--smooth", "3", "--frame", "4", "--info"),
                   1, "frame 5 has 2 and frame 4 has 1");
}

/* A bent chain that turns and drifts through the faces of a box from 0 to 12. */
static const char *write_tumbling_chain(void) {
    const double chain[][2] = {{0, 0}, {1.5, 0}, {2.25, 1.3}, {3.75, 1.3}, {4.5, 2.6}};
    const char *text = "";
    for (int frame = 0; frame < 4; frame++) {
        text = formatted("%schain\n5\n", text);
        for (int i = 0; i < 5; i++) {
            double x =
                4 + 2.5 * frame + chain[i][0] * cos(0.5 * frame) - chain[i][1] * sin(0.5 * frame);
            double y =
                4 + 2.2 * frame + chain[i][0] * sin(0.5 * frame) + chain[i][1] * cos(0.5 * frame);
            text = formatted("%s    1LIG     C%d%5d%10.5f%10.5f%10.5f\n", text, i, i + 1,
                             fmod(x, 12) / 10, fmod(y, 12) / 10, 0.6);
        }
        text = formatted("%s1.2 1.2 1.2\n", text);
    }
    return write_text("chain.gro", text);
}

/* Atom 3 is the middle one, and so is in the piece that stays. */
static void alignment_fits_whole_molecules_in_every_mode(void **state) {
    (void)state;
    const char *modes[] = {"whole", "wrap", "stored"};
    for (size_t i = 0; i < 3 * GESSO_COUNT(modes); i++) {
        gesso_stage *stage =
            stage_with(write_tumbling_chain(), "periodic", modes[i / 3], "align", "all");
        assert_ok(gesso_stage_seek(stage, 1 + i % 3, &error));
        gesso_stage_input shown = gesso_stage_input_at(stage, 0);
        double middle[3], side[3];
        const float *at = shown.molecule->positions[2], angle = 0.5F * (float)(1 + i % 3);
        gesso_figure_place(shown.figure, at, middle);
        gesso_figure_place(shown.figure, (float[]){at[0] + cosf(angle), at[1] + sinf(angle), at[2]},
                           side);
        assert_float_equal(middle[0], 6.25, 0.01);
        assert_float_equal(middle[1], 5.3, 0.01);
        assert_float_equal(side[0] - middle[0], 1, 0.001);
        gesso_stage_destroy(stage);
    }
}

static void a_rigid_molecule_keeps_its_shape_when_aligned_and_smoothed(void **state) {
    (void)state;
    gesso_stage *stage =
        stage_with(write_tumbling_chain(), "smooth", "5", "align", "all", "frame", "2");
    const float(*at)[3] = gesso_stage_input_at(stage, 0).molecule->positions;
    assert_float_equal(hypotf(at[4][0] - at[0][0], at[4][1] - at[0][1]), hypot(4.5, 2.6), 0.01);
    gesso_stage_destroy(stage);
}

static void arrows_have_their_vectors_lengths_and_directions(void **state) {
    (void)state;
    const char *path = write_text(
        "a.dump", frame_of("type x y z radius vx vy vz", "1 -5 -5 0 2 4 0 0\n2 5 -5 0 2 0 2 0\n"));
    const char *names[] = {"v", "velocity", "vx,vy"};
    for (size_t i = 0; i < GESSO_COUNT(names); i++) {
        patch both = find_color(
            draw(path, "--arrows", formatted("%s; scale=2; color=blue", names[i])), BLUE, 90);
        assert_in_range(both.top, 110, 113);
        assert_in_range(both.left, 54, 57);
    }
    patch first =
        find_color(draw(path, "--arrows", "v; scale=2; color=blue; select=type 1"), BLUE, 90);
    assert_in_range(first.right, 127, 130);
    assert_in_range(first.bottom - first.top, 5, 8);
    assert_failure(run_gesso(path, "--arrows", "spin", "-o", "out.png"), 1, "no column 'spin'");
    assert_failure(run_gesso(path, "--arrows", "v; size=2", "-o", "out.png"), 2,
                   "no setting 'size'");
}

static void arrows_have_one_scale_in_a_run(void **state) {
    (void)state;
    const char *columns = "type x y z radius fx fy fz";
    const char *path =
        write_text("a.dump", formatted("%s%s", frame_of(columns, "1 0 0 0 6 100 0 0\n"),
                                       frame_of(columns, "1 0 0 0 6 200 0 0\n")));
    assert_success(run_gesso(path, "--arrows", "f; color=blue", FLAT, "-o", "arrow%d.png"));
    /* From the surface of a ball a quarter of that size. */
    int tips[2];
    for (int i = 0; i < 2; i++) {
        tips[i] =
            find_color(read_png(scratch_path(formatted("arrow%d.png", i))), BLUE, 90).right - 115;
    }
    assert_in_range(tips[1], 40, 95);
    assert_float_equal(tips[1], 2 * tips[0], 4);
}

static void a_fitted_arrow_stands_out_of_its_ball(void **state) {
    (void)state;
    const char *path = write_text("a.dump", frame_of("type x y z radius fx fy fz",
                                                     "1 -5 -5 0 3 0.1 0 0\n2 -5 5 0 3 1 0 0\n"));
    /* From x = -2, by the radius times the length over the root mean square. */
    patch arrow = find_color(
        draw(path, "--style", "spacefill", "--color", "red", "--arrows", "f; color=blue"), BLUE,
        90);
    assert_float_equal(arrow.right, (80 + 30 / sqrt(1.01 / 2)), 3);
    assert_in_range(arrow.bottom, 150, 153);
}

static void assert_caption(const char *path, const char *frame, const char *fields,
                           const char *plain) {
    picture filled = draw(path, "--frame", frame, "--caption", fields);
    require(count_different(filled, draw(path, "--frame", frame, "--caption", plain), 0) == 0,
            "'%s' is not '%s'", fields, plain);
}

static void a_caption_has_the_simulated_time_or_fails(void **state) {
    (void)state;
    const char *one = frame_of("type x y z", "1 0 0 0\n"),
               *rest = one + strlen("ITEM: TIMESTEP\n0\n");
    const char *path =
        write_text("a.dump", formatted("%sITEM: TIME\n0.004\nITEM: TIMESTEP\n500\n%s", one, rest));
    assert_caption(path, "1", "{time} {time*1e3}", "0.004 4.00");
    assert_caption(path, "1", "{step} {step*0.002}", "500 1.000");
    assert_failure(run_gesso(path, "--caption", "{time}", FLAT, "-o", "out.png"), 1,
                   "states no time for the caption: write {step*X}");
}

static void a_measured_length_is_in_the_unit_of_its_file(void **state) {
    (void)state;
    const char *frame = frame_of("type x y z radius", "1 0 0 0 0.01\n1 0.031 0 0 0.01\n");
    const char *units[] = {"lj", "si", "real"};
    int widths[3];
    for (int i = 0; i < 3; i++) {
        const char *path = write_text("a.dump", formatted("ITEM: UNITS\n%s\n%s", units[i], frame));
        patch text = find_color(draw(path, "--measure", "index 1; index 2", "--label-color", "blue",
                                     "--label-size", "2"),
                                BLUE, 120);
        widths[i] = text.right - text.left;
    }
    /* "0.031", "0.031 m" and "0.0 Å". */
    assert_true(widths[1] > widths[0] + 8 && widths[1] > widths[2] + 8);
}

static void grains_look_the_same_in_metres_as_in_millimetres(void **state) {
    (void)state;
    picture images[2];
    for (int i = 0; i < 2; i++) {
        double unit = i ? 1 : 1e-3;
        const char *rows = formatted("1 0 0 0 %g\n1 %g 0 0 %g\n", unit, 6 * unit, unit);
        const char *path = write_text("a.dump", frame_of("type x y z radius", rows));
        images[i] = drawn(run_gesso(path, "--style", "spacefill", "--add", "index 1;;blue",
                                    "--measure", "index 1; index 2", "--label-color", "white",
                                    "--label-size", "0.2", "--size", "200x100", "-o", "out.png"),
                          "out.png");
    }
    assert_in_range(count_different(images[0], images[1], 60), 0, 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(types_take_elements_radii_and_colours),
        cmocka_unit_test(elements_make_a_unit_angstroms_unless_it_is_stated),
        cmocka_unit_test(columns_of_categories_get_distinct_colours_and_a_legend),
        cmocka_unit_test(mol_colours_by_molecule),
        cmocka_unit_test(a_colour_range_covers_the_whole_run_in_every_shard),
        cmocka_unit_test(an_empty_frame_is_a_frame),
        cmocka_unit_test(smoothing_is_the_mean_of_the_nearest_images),
        cmocka_unit_test(alignment_fits_whole_molecules_in_every_mode),
        cmocka_unit_test(a_rigid_molecule_keeps_its_shape_when_aligned_and_smoothed),
        cmocka_unit_test(arrows_have_their_vectors_lengths_and_directions),
        cmocka_unit_test(arrows_have_one_scale_in_a_run),
        cmocka_unit_test(grains_look_the_same_in_metres_as_in_millimetres),
        cmocka_unit_test(a_fitted_arrow_stands_out_of_its_ball),
        cmocka_unit_test(a_caption_has_the_simulated_time_or_fails),
        cmocka_unit_test(a_measured_length_is_in_the_unit_of_its_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
