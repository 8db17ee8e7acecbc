#include "support/window.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    PATIENCE_SECONDS = 60,
    POLL_MICROSECONDS = 20000,
    IDLE_POLLS = 16
};

/* Places among the big-endian words that start an XWD file. */
enum {
    XWD_HEADER_BYTES = 0,
    XWD_ROW_BYTES = 12,
    XWD_COLORS = 19,
    XWD_WORDS = 25,
    XWD_COLOR_BYTES = 12
};

static const char OUTPUT[] = ".window-output";
static pid_t server, client;

static time_t deadline(void) {
    return time(NULL) + PATIENCE_SECONDS;
}

static void poll_again(time_t end, const char *awaited) {
    require(time(NULL) < end, "gave up waiting for %s; the output:\n%s", awaited,
            read_bytes(scratch_path(OUTPUT), NULL));
    usleep(POLL_MICROSECONDS);
}

static pid_t spawn(const char *const *arguments, const char *output_name) {
    const char *folder = scratch_path("");
    int output = open(scratch_path(output_name), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    pid_t child = fork();
    if (child == 0) {
        if (prctl(PR_SET_PDEATHSIG, SIGTERM) == 0 && chdir(folder) == 0 && dup2(output, 1) == 1 &&
            dup2(output, 2) == 2) {
            execvp(arguments[0], (char **)arguments);
        }
        _exit(127);
    }
    close(output);
    require(child > 0, "cannot start %s", arguments[0]);
    return child;
}

static void stop(pid_t *process) {
    if (*process > 0) {
        kill(*process, SIGTERM);
        waitpid(*process, NULL, 0);
    }
    *process = 0;
}

int display_start(void **state) {
    (void)state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    server =
        spawn((const char *[]){"Xvfb", "-displayfd", formatted("%d", ends[1]), "-nolisten", "tcp",
                               "-noreset", "-screen", "0", "1920x1080x24", "-fbdir", ".", NULL},
              ".server-output");
    close(ends[1]);
    FILE *answer = fdopen(ends[0], "r");
    char number[16] = "";
    require(answer && fscanf(answer, "%15s", number) == 1, "Xvfb did not start: %s",
            read_bytes(scratch_path(".server-output"), NULL));
    fclose(answer);
    unsetenv("WAYLAND_DISPLAY");
    unsetenv("SDL_VIDEODRIVER");
    return setenv("DISPLAY", formatted(":%s", number), 1);
}

int display_stop(void **state) {
    (void)state;
    stop(&client);
    stop(&server);
    return unsetenv("DISPLAY");
}

void run_xdotool(const char *const *arguments) {
    outcome result = run_program(arguments);
    require(result.status == 0, "xdotool %s: %s", arguments[1], result.errors);
}

windowed window_start(const char *const *arguments) {
    stop(&client);
    client = spawn(arguments, OUTPUT);
    const char *search[] = {"xdotool", "search", "--onlyvisible", "--pid", formatted("%d", client),
                            NULL};
    outcome found;
    for (time_t end = deadline(); (found = run_program(search)).status != 0;) {
        poll_again(end, "a window");
    }
    const char *window = formatted("%.*s", (int)strcspn(found.output, "\n"), found.output);
    xdotool("windowmove", window, "0", "0", "windowfocus", "--sync", window);
    return (windowed){client, window, 0};
}

const char *window_wait_for_output(windowed *program, const char *text) {
    for (time_t end = deadline();; poll_again(end, text)) {
        const char *output = read_bytes(scratch_path(OUTPUT), NULL);
        const char *found = strstr(output + program->output_read, text);
        const char *line_end = found ? strchr(found, '\n') : NULL;
        if (line_end) {
            program->output_read = line_end - output;
            return formatted("%.*s", (int)(line_end - found), found);
        }
    }
}

/* Xvfb keeps its screen in an XWD file, with bytes in the order blue, green, red. */
static void read_screen(picture image) {
    int file = open(scratch_path("Xvfb_screen0"), O_RDONLY);
    uint32_t header[XWD_WORDS] = {0};
    assert_int_equal(read(file, header, sizeof header), sizeof header);
    off_t start = ntohl(header[XWD_HEADER_BYTES]) + ntohl(header[XWD_COLORS]) * XWD_COLOR_BYTES;
    size_t row_bytes = (size_t)image.width * 4;
    for (off_t y = 0; y < image.height; y++) {
        uint8_t *row = image.rgba + y * row_bytes;
        assert_int_equal(pread(file, row, row_bytes, start + y * ntohl(header[XWD_ROW_BYTES])),
                         row_bytes);
        for (uint8_t *pixel = row; pixel < row + row_bytes; pixel += 4) {
            memcpy(pixel, (uint8_t[]){pixel[2], pixel[1], pixel[0], 255}, 4);
        }
    }
    close(file);
}

picture window_picture(int width, int height) {
    picture image = {width, height, keep(calloc((size_t)width * height, 4))};
    read_screen(image);
    return image;
}

void window_wait_for_picture(picture expected, int tolerance) {
    picture shown = window_picture(expected.width, expected.height);
    for (time_t end = deadline(); count_different(shown, expected, tolerance) > 0;) {
        poll_again(end, "the picture");
        read_screen(shown);
    }
}

void window_wait_until_idle(const windowed *program) {
    clockid_t clock;
    assert_int_equal(clock_getcpuclockid(program->pid, &clock), 0);
    struct timespec before = {0};
    time_t end = deadline();
    for (int polls = 0; polls < IDLE_POLLS; poll_again(end, "idleness")) {
        struct timespec used;
        assert_int_equal(clock_gettime(clock, &used), 0);
        polls = used.tv_sec == before.tv_sec && used.tv_nsec == before.tv_nsec ? polls + 1 : 0;
        before = used;
    }
}

int window_wait_for_exit(const windowed *program) {
    int status = 0;
    for (time_t end = deadline(); waitpid(program->pid, &status, WNOHANG) == 0;) {
        poll_again(end, "the program to end");
    }
    client = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
