/* MP4 from an ffmpeg that lacks libx264. */
#include "support/outputs.h"

#include <sys/stat.h>

/* Lists the encoders in $LISTED, of which only $WORKING works: the real ffmpeg's own stands in. */
static const char WRAPPER[] =
    "#!/bin/bash\n"
    "if [[ $* == *-encoders* ]]; then\n"
    "    printf ' V....D %s  An encoder\\n' $LISTED\n"
    "    exit\n"
    "fi\n"
    "[[ $* == *\"-c:v $WORKING \"* ]] || { echo No encoder >&2; exit 1; }\n"
    "exec ffmpeg \"${@/#$WORKING/h264}\"\n";

static outcome film(const char *listed, const char *working) {
    chmod(write_text("wrapper", WRAPPER), 0700);
    write_text("pair.xyz", "2\n\nC 0 0 0\nO 1.2 0 0\n");
    write_text("a.mp4", "earlier");
    return run_script(formatted("LISTED='%s' WORKING=%s GESSO_FFMPEG=./wrapper "
                                "$0 pair.xyz --size 64x48 --spin 5 --fps 5 -o a.mp4",
                                listed, working));
}

static void assert_five_frames_of_h264(outcome result) {
    assert_success(result);
    result = run_script(("ffprobe -v error -count_frames -of csv=p=0 "
                         "-show_entries stream=codec_name,nb_read_frames a.mp4"));
    assert_string_equal(result.output, "h264,5\n");
}

static void the_first_encoder_that_works_is_used(void **state) {
    (void)state;
    assert_five_frames_of_h264(film("libx264rgb libopenh264 h264_nvenc", "libopenh264"));
    assert_five_frames_of_h264(film("libopenh264 h264_nvenc h264_v4l2m2m", "h264_v4l2m2m"));
}

static void with_none_the_error_says_what_to_do(void **state) {
    (void)state;
    assert_failure(film("mpeg4 h264_nvenc", "mpeg4"), 1, "or write .webm");
    assert_holds_text("a.mp4", "earlier");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_encoder_that_works_is_used),
        cmocka_unit_test(with_none_the_error_says_what_to_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
