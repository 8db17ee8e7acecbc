/* One stage, read once, drawn twice and saved as a scene: stage [FILE...]. With no file it draws a
 * generated capsid. */
#include <gesso/gesso.h>
#include <stdio.h>

static void print(void *user, const char *message) {
    (void)user;
    fprintf(stderr, "%s\n", message);
}

int main(int argc, char **argv) {
    gesso_error error;
    gesso_stage *stage = gesso_stage_create(&(gesso_stage_desc){.warnings.report = print}, &error);
    bool ok = stage && (argc > 1 || gesso_stage_set(stage, "demo", "true", &error));
    for (int i = 1; ok && i < argc; i++) {
        ok = gesso_stage_add_file(stage, argv[i], &error);
    }
    ok = ok && gesso_stage_save(stage, "whole.png", &error) &&
         gesso_stage_set(stage, "color", "radial", &error) &&
         gesso_stage_set(stage, "cut", "corner", &error) &&
         gesso_stage_set(stage, "legend", "true", &error) &&
         gesso_stage_save(stage, "stage.png", &error) &&
         gesso_stage_save(stage, "stage.gesso", &error);
    if (!ok) {
        print(NULL, error.message);
    }
    gesso_stage_destroy(stage);
    return !ok;
}
