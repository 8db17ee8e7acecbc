/* Batches: names, failures, resuming, and what a job is granted. */
#include "base/thread_count.h"
#include "support/outputs.h"

#include <sys/stat.h>
#include <sys/xattr.h>

#define SMALL "--size", "48x32"

static const char WATER[] = "3\n\nO 0 0 0\nH 0.76 0.59 0\nH -0.76 0.59 0\n";

static int write_inputs(void **state) {
    (void)state;
    write_text("a.xyz", WATER);
    write_text("b.xyz", "2\n\nN 0 0 0\nN 1.1 0 0\n");
    write_text("bad.xyz", "2\n\nN 0 0 zero\n");
    /* One triangle, with its buffer inline. */
    write_text("c.gltf",
               "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],"
               "\"nodes\":[{\"mesh\":0}],\"meshes\":[{\"primitives\":[{\"attributes\":"
               "{\"POSITION\":0}}]}],\"accessors\":[{\"bufferView\":0,\"componentType\":5126,"
               "\"count\":3,\"type\":\"VEC3\"}],\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],"
               "\"buffers\":[{\"byteLength\":36,\"uri\":\"data:application/octet-stream;base64,"
               "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}]}");
    return gesso_image_save(
               &(gesso_image_writer_desc){scratch_path("d.png"), .width = 1, .height = 1},
               (uint8_t[]){10, 200, 30, 255}, 0, NULL)
               ? 0
               : 1;
}

static void bad_files_are_reported_and_the_rest_are_as_if_alone(void **state) {
    (void)state;
    outcome result = run_gesso("gone.pdb", "a.xyz", "bad.xyz", "c.gltf", "d.png", "b.xyz", SMALL,
                               "-o", "mixed/{name}.png");
    assert_int_equal(result.status, 1);
    assert_contains(result.errors, "gesso: gone.pdb: ");
    assert_contains(result.errors, "gesso: bad.xyz:");
    assert_contains(result.errors, "gesso: 2 of 6 inputs failed\n");
    assert_int_equal(count_files("mixed"), 4);
    const char *names[] = {"b.xyz", "c.gltf", "d.png"};
    for (int i = 0; i < 3; i++) {
        assert_success(run_gesso(names[i], SMALL, "-o", "alone.png"));
        assert_same_bytes("alone.png", formatted("mixed/%c.png", names[i][0]));
    }
}

static void the_mouse_holds_for_every_input_and_frame(void **state) {
    (void)state;
    const char *shader = "void mainImage(out vec4 color, in vec2 at) { color = iMouse / 255.0; }\n";
    write_text("one.frag", shader);
    write_text("two.frag", shader);
    assert_success(run_gesso("one.frag", "two.frag", SMALL, "--mouse=20,30", "-o", "{name}.png"));
    assert_success(run_gesso("one.frag", SMALL, "--mouse=20,30", "--frames=2", "-o", "m%d.png"));
    assert_color(pixel_at(read_png(scratch_path("two.png")), 0, 0), 20, 30, 0, 255, 0);
    assert_color(pixel_at(read_png(scratch_path("m1.png")), 0, 0), 20, 30, 0, 255, 0);
}

static void a_name_stays_text(void **state) {
    (void)state;
    write_gzip("é %04d {name}%s.XYZ.gz", WATER, strlen(WATER));
    assert_success(
        run_gesso("é %04d {name}%s.XYZ.gz", SMALL, "--spin", "2", "-o", "text/{name}-%03d.png"));
    assert_int_equal(read_png(scratch_path("text/é %04d {name}%s-001.png")).width, 48);
    assert_success(run_gesso("d.png", "-o", "text/50%done%s.png"));
    assert_int_equal(read_png(scratch_path("text/50%done%s.png")).width, 1);
}

static void inputs_that_share_an_output_are_refused_first(void **state) {
    (void)state;
    write_gzip("a.xyz.gz", WATER, strlen(WATER));
    assert_failure(
        run_gesso("b.xyz", "a.xyz", "a.xyz.gz", "--shard", "0/3", "-o", "twice/{name}.png"), 1,
        "twice/a.png: both a.xyz and a.xyz.gz");
    assert_int_equal(count_files("twice"), 0);
}

static void a_list_is_read_as_people_save_it_and_split_into_shards(void **state) {
    (void)state;
    write_text("list.txt", "\xEF\xBB\xBF"
                           "a.xyz \r\n\r\n# a remark\r\n\td.png");
    assert_success(run_gesso("b.xyz", "--inputs", "list.txt", SMALL, "--shard", "1/2", "-o",
                             "listed/{name}.png"));
    assert_int_equal(count_files("listed"), 2);
    assert_color(pixel_at(read_png(scratch_path("listed/d.png")), 24, 16), 10, 200, 30, 255, 0);
    write_bytes("wide.txt", "a\0.\0", 4);
    assert_failure(run_gesso("--inputs", "wide.txt", "-o", "{name}.png"), 1, "wide.txt:1: ");
}

static void finished_outputs_are_skipped(void **state) {
    (void)state;
    mkdir(scratch_path("resumed"), 0700);
    write_text("resumed/bad.png", "earlier");
    write_text("resumed/1.png", "earlier");
    assert_success(
        run_gesso("bad.xyz", "a.xyz", SMALL, "--skip-existing", "-o", "resumed/{name}.png"));
    assert_success(
        run_gesso("a.xyz", SMALL, "--spin", "3", "--skip-existing", "-o", "resumed/%d.png"));
    assert_holds_text("resumed/bad.png", "earlier");
    assert_holds_text("resumed/1.png", "earlier");
    assert_int_equal(count_files("resumed"), 5);
}

static void a_shorter_rerun_tells_of_stale_frames_and_leaves_them(void **state) {
    (void)state;
    assert_success(run_gesso("a.xyz", SMALL, "--spin=5", "-o", "rerun/%03d.png"));
    outcome shorter = run_gesso("a.xyz", SMALL, "--spin=3", "-o", "rerun/%03d.png");
    assert_int_equal(shorter.status, 0);
    assert_contains(shorter.errors, "2 stale ones follow, from rerun/003.png");
    assert_contains(shorter.errors, "-frames:v 3");
    assert_int_equal(count_files("rerun"), 5);
    assert_success(run_gesso("a.xyz", SMALL, "--spin=6", "-o", "rerun/%03d.png"));
}

static ino_t inode_of(const char *name) {
    struct stat status;
    assert_int_equal(stat(scratch_path(name), &status), 0);
    return status.st_ino;
}

/* One task of a job array, as Slurm would start it. */
static outcome run_task(const char *arguments) {
    return run_script(
        formatted("GESSO=$0 SHARDS=1 SLURM_ARRAY_TASK_ID=0 bash '%s' %s -o 'array/%%d.png'",
                  GESSO_SOURCE_DIR "/examples/cluster/frames.sbatch", arguments));
}

static void resuming_keeps_only_what_the_same_command_made(void **state) {
    (void)state;
    if (setxattr(write_text("moving.xyz", WATER), "user.trial", "", 0, 0) != 0) {
        skip();
    }
    assert_success(run_task("moving.xyz --size 48x32 --spin 2 --color red"));
    ino_t first = inode_of("array/1.png");
    assert_success(run_task("--color=red --spin 2 ./moving.xyz --size 48x32"));
    assert_true(inode_of("array/1.png") == first);

    outcome kept =
        run_gesso("moving.xyz", SMALL, "--spin=2", "--skip-existing", "-o", "array/%d.png");
    assert_contains(kept.errors, "kept 2 outputs that other options or inputs made");
    assert_true(inode_of("array/1.png") == first);

    assert_success(run_task("moving.xyz --size 48x32 --spin 2"));
    assert_success(run_gesso("moving.xyz", SMALL, "--spin=2", "-o", "fresh/%d.png"));
    assert_same_bytes("array/1.png", "fresh/1.png");

    write_text("moving.xyz", "1\n\nS 0 0 0\n");
    assert_success(run_task("moving.xyz --size 48x32 --spin 2"));
    assert_success(run_gesso("moving.xyz", SMALL, "--spin=2", "-o", "fresh/%d.png"));
    assert_same_bytes("array/1.png", "fresh/1.png");
}

static void resuming_keeps_a_file_of_unknown_origin_and_says_so(void **state) {
    (void)state;
    write_text("own-a.png", "mine");
    outcome result = run_gesso("a.xyz", "b.xyz", SMALL, "--resume", "-o", "own-{name}.png");
    assert_int_equal(result.status, 0);
    assert_contains(result.errors,
                    "kept 1 output with no record of the options used, first own-a.png");
    assert_holds_text("own-a.png", "mine");
}

static void a_name_loses_any_suffix_of_compression(void **state) {
    (void)state;
    write_gzip("packed.xyz.zst", WATER, strlen(WATER));
    assert_success(run_gesso("packed.xyz.zst", SMALL, "-o", "{name}.png"));
    assert_int_equal(read_png(scratch_path("packed.png")).width, 48);
}

static void no_kind_of_input_is_overwritten(void **state) {
    (void)state;
    write_text("e.obj",
               "mtllib e.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    write_text("e.mtl", "newmtl m\nmap_Kd d.png\n");
    write_text("list.png", "a.xyz\n");
    assert_success(run_script("cp d.png kept.png && ln -s d.png 1.png"));
    const char *lines[] = {"a.xyz d.png -o {name}.png",
                           "c.gltf --texture d.png -o ./d.png",
                           "a.xyz --ramp d.png --spin 3 -o %d.png",
                           "a.xyz --set u_map=d.png -o d.png",
                           "e.obj -o d.png",
                           "--inputs list.png -o list.png",
                           "--format png - -o d.png <d.png"};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        size_t before = count_files("");
        assert_failure(run_script(formatted("$0 %s", lines[i])), 1, "would overwrite an input");
        assert_int_equal(count_files(""), before);
        assert_same_bytes("d.png", "kept.png");
    }
}

static void a_later_models_texture_is_not_overwritten(void **state) {
    (void)state;
    write_text("f.obj",
               "mtllib f.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    write_text("f.mtl", "newmtl m\nmap_Kd b.png\n");
    assert_success(run_script("cp d.png b.png"));
    assert_failure(run_gesso("b.xyz", "f.obj", SMALL, "--shard", "0/2", "-o", "{name}.png"), 1,
                   "b.png: the output would overwrite an input");
    assert_same_bytes("b.png", "d.png");
}

static void numbers_never_run_into_names(void **state) {
    (void)state;
    assert_success(run_script("cp a.xyz a1.xyz && cp a.xyz 1a.xyz"));
    const char *clashes[] = {"a1.xyz -o run/{name}%d.png", "1a.xyz -o run/%d{name}.png"};
    for (int i = 0; i < 2; i++) {
        outcome result = run_script(formatted("$0 --size 8x8 --spin 12 a.xyz %s", clashes[i]));
        assert_int_equal(result.status, 1);
        assert_contains(result.errors, "put a dash between {name} and the number");
        assert_int_equal(count_files("run"), 0);
    }
    assert_success(run_script("$0 --size 8x8 --spin 12 a.xyz a1.xyz -o run/{name}%02d.png"));
    assert_int_equal(count_files("run"), 24);
}

static void a_gpu_is_chosen_by_option_or_environment(void **state) {
    (void)state;
    assert_failure(run_script("GESSO_GPU=99 $0 a.xyz -o g.png"), 1, "there is no GPU 99");
    outcome result = run_script("GESSO_GPU=99 $0 a.xyz --gpu software --size 8x8 --benchmark 1");
    assert_success(result);
    assert_contains(result.output, "llvmpipe");
}

static void the_tightest_quota_above_a_group_holds(void **state) {
    (void)state;
    assert_success(run_script("mkdir -p groups/job/step groups/cpu,cpuacct/old"));
    const char *root = scratch_path("groups");
    const char *second = write_text("second", "0::/job/step\n");
    write_text("groups/job/step/cpu.max", "max 100000\n");
    assert_int_equal(gesso_cpu_quota(second, root), 0);
    write_text("groups/job/cpu.max", "250000 100000\n");
    assert_int_equal(gesso_cpu_quota(second, root), 3);
    write_text("groups/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    write_text("groups/cpu,cpuacct/old/cpu.cfs_quota_us", "200000\n");
    write_text("groups/cpu,cpuacct/old/cpu.cfs_period_us", "50000\n");
    assert_int_equal(
        gesso_cpu_quota(write_text("first", "3:memory:/job\n2:cpu,cpuacct:/old\n"), root), 4);
}

static void slurms_grant_limits_the_threads(void **state) {
    (void)state;
    unsetenv("OMP_NUM_THREADS");
    setenv("SLURM_CPUS_PER_TASK", "1", 1);
    assert_int_equal(gesso_thread_count(), 1);
    use_threads(3);
    assert_int_equal(gesso_thread_count(), 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_files_are_reported_and_the_rest_are_as_if_alone),
        cmocka_unit_test(the_mouse_holds_for_every_input_and_frame),
        cmocka_unit_test(a_name_stays_text),
        cmocka_unit_test(inputs_that_share_an_output_are_refused_first),
        cmocka_unit_test(a_list_is_read_as_people_save_it_and_split_into_shards),
        cmocka_unit_test(finished_outputs_are_skipped),
        cmocka_unit_test(a_shorter_rerun_tells_of_stale_frames_and_leaves_them),
        cmocka_unit_test(resuming_keeps_only_what_the_same_command_made),
        cmocka_unit_test(resuming_keeps_a_file_of_unknown_origin_and_says_so),
        cmocka_unit_test(a_name_loses_any_suffix_of_compression),
        cmocka_unit_test(no_kind_of_input_is_overwritten),
        cmocka_unit_test(a_later_models_texture_is_not_overwritten),
        cmocka_unit_test(numbers_never_run_into_names),
        cmocka_unit_test(a_gpu_is_chosen_by_option_or_environment),
        cmocka_unit_test(the_tightest_quota_above_a_group_holds),
        cmocka_unit_test(slurms_grant_limits_the_threads),
    };
    return cmocka_run_group_tests(tests, write_inputs, NULL);
}
