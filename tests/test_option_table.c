/* Every row of the table of options reaches every front. No option is named here, so a new one is
 * tested as soon as it has its row. */
#include "stage_checks.h"

/* An option's sample is the first of these that it takes. */
static const char *const SAMPLES[] = {
    "element O", "sticks", "gooch", "blur",  "heat",     "red",
    "wedge",     "alpha",  "back",  "cpu",   "R=radius", "0.5",
    "2",         "1,2,3",  "4,5",   "40x30", "1/2",      "element O; element N",
    "crystal",   "2x1x1",  "O=red"};

/* The first of the samples and then of the words of its placeholder that the option takes. */
static const char *sample_of(const gesso_option *option) {
    if (!option->value) {
        return "";
    }
    gesso_options *options = gesso_options_create(NULL, &error);
    const char *sample = NULL;
    for (size_t i = 0; !sample && i < sizeof SAMPLES / sizeof *SAMPLES; i++) {
        sample = gesso_options_set(options, option->name, SAMPLES[i], NULL) ? SAMPLES[i] : NULL;
    }
    for (char *words = keep(strdup(option->value)); !sample && words;) {
        const char *word = strsep(&words, "|");
        sample = gesso_options_set(options, option->name, word, NULL) ? word : NULL;
    }
    gesso_options_destroy(options);
    require(sample, "add a sample that --%s takes", option->name);
    return sample;
}

static void each_is_in_the_help_and_on_the_command_line(void **state) {
    (void)state;
    const char *help = run_gesso("--help", "all").output;
    const gesso_option *option;
    for (size_t i = 0; (option = gesso_option_at(i)); i++) {
        assert_contains(help,
                        formatted(" --%s %s ", option->name, option->value ? option->value : ""));
        assert_ptr_equal(gesso_option_find(option->name, NULL), option);
        assert_int_equal(option->kind == GESSO_OPTION_SWITCH, !option->value);
        const char *argument =
            formatted("--%s%s%s", option->name, option->value ? "=" : "", sample_of(option));
        assert_success(run_gesso(argument, "--version"));
    }
}

static void a_scene_holds_each_but_the_local_ones(void **state) {
    (void)state;
    const gesso_option *option;
    for (size_t i = 0; (option = gesso_option_at(i)); i++) {
        const char *sample = sample_of(option);
        /* For an option that takes it as a file's name. */
        const char *name = strchr(sample, '=') ? strchr(sample, '=') + 1 : sample;
        const char *file = write_text(*name && !option->is_local ? name : "unused", "text");
        write_text("a.gesso", formatted("gesso-scene 1\n%s %s\n", option->name, sample));
        gesso_stage *stage = gesso_stage_create(NULL, &error);
        if (option->is_local) {
            assert_false(gesso_stage_add_file(stage, "a.gesso", &error));
            assert_contains(error.message, "a.gesso:2: a scene cannot hold");
        } else {
            assert_ok(gesso_stage_add_file(stage, "a.gesso", &error));
            assert_string_equal(gesso_options_get(gesso_stage_options(stage), option->name),
                                sample);
        }
        gesso_stage_destroy(stage);
        unlink(file);
    }
}

static picture picture_of_scene(gesso_stage *stage) {
    assert_ok(gesso_stage_save(stage, "a.gesso", &error));
    gesso_stage *again = gesso_stage_create(NULL, &error);
    assert_ok(gesso_stage_add_file(again, "a.gesso", &error));
    picture image = picture_of(again);
    gesso_stage_destroy(again);
    return image;
}

/* This shows that each row says rightly what must be built again. */
static void a_live_stage_a_new_one_and_its_scene_agree(void **state) {
    (void)state;
    gesso_stage *live = stage_of("moving.xyz", NULL);
    picture plain = picture_of(live);
    gesso_options *defaults = gesso_options_create(gesso_stage_options(live), &error);
    size_t changed = 0;
    const gesso_option *option;
    for (size_t i = 0; (option = gesso_option_at(i)); i++) {
        if (option->is_local) {
            continue;
        }
        gesso_stage *fresh = stage_of("moving.xyz", &(gesso_stage_desc){.draws_once = true});
        assert_ok(gesso_stage_set(fresh, option->name, sample_of(option), &error) &&
                  gesso_stage_set(live, option->name, sample_of(option), &error));
        picture expected = try_picture(fresh);
        require(are_same(try_picture(live), expected), "--%s, live", option->name);
        require(!expected.rgba || are_same(picture_of_scene(live), expected), "--%s, in a scene",
                option->name);
        changed += expected.rgba && !are_same(expected, plain);
        assert_ok(gesso_options_assign(gesso_stage_options(live), defaults, &error));
        require(are_same(picture_of(live), plain), "--%s, taken back", option->name);
        gesso_stage_destroy(fresh);
    }
    assert_true(changed > 25);
    gesso_options_destroy(defaults);
    gesso_stage_destroy(live);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_is_in_the_help_and_on_the_command_line),
        cmocka_unit_test(a_scene_holds_each_but_the_local_ones),
        cmocka_unit_test(a_live_stage_a_new_one_and_its_scene_agree),
    };
    return cmocka_run_group_tests(tests, write_stage_inputs, NULL);
}
