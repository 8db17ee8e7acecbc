/* Running Assimp in a forked child, under limits on time and memory. Through a pipe the child
 * sends any warnings, then an error or the draft. The parent follows none of its pointers. */
#include "formats/mesh/assimp.h"

#include "base/error.h"
#include "base/memory.h"
#include "geometry/mesh_data.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    /* The default limits are a base, plus a share for the size of the file. The bases allow for a
     * small file that names large buffers, or is compressed. */
    BASE_SECONDS = 30,
    BYTES_PER_SECOND = 1 << 20,
    BASE_MEGABYTES = 4096,
    MEMORY_PER_FILE_BYTE = 64,
    MOST_SECONDS = 1000000,
    PIPE_BYTES = 1 << 20,
    /* A slow disk also leaves a child idle, so the last is waited for. */
    MOST_CHILDREN = 4
};

static const double STALL_SECONDS = 0.5;

typedef enum message_kind {
    MESSAGE_WARNING,
    MESSAGE_ERROR,
    MESSAGE_DRAFT
} message_kind;

typedef struct message {
    message_kind kind;
    gesso_error text;
} message;

/* Both ends run the same code, so that they cannot disagree on the layout. */
typedef struct channel {
    int descriptor;
    bool is_sending, has_timed_out, is_out_of_memory;
    double deadline_seconds;
    size_t bytes_left; /* that the receiver will still allocate */
} channel;

static double seconds_on(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool wait_for_bytes(channel *pipe) {
    struct pollfd waited = {.fd = pipe->descriptor, .events = POLLIN};
    int ready;
    do {
        double seconds = pipe->deadline_seconds - seconds_on(CLOCK_MONOTONIC);
        ready = seconds > 0 ? poll(&waited, 1, (int)ceil(seconds * 1000)) : 0;
    } while (ready < 0 && errno == EINTR);
    pipe->has_timed_out = ready == 0;
    return ready > 0;
}

static bool transfer(channel *pipe, void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        if (!pipe->is_sending && !wait_for_bytes(pipe)) {
            return false;
        }
        char *at = (char *)data + done;
        ssize_t moved = pipe->is_sending ? write(pipe->descriptor, at, size - done)
                                         : read(pipe->descriptor, at, size - done);
        if (moved == 0 || (moved < 0 && errno != EINTR)) {
            return false;
        }
        done += (size_t)GESSO_MAX(moved, 0);
    }
    return true;
}

/* Zeros follow the items, as they follow the bytes of a file. */
static void *allocate_received(channel *pipe, size_t count, size_t item_size) {
    if (count > pipe->bytes_left / item_size) {
        return NULL;
    }
    pipe->bytes_left -= count * item_size;
    void *items = gesso_allocate(count * item_size + GESSO_BYTES_PADDING, 1, NULL);
    pipe->is_out_of_memory = !items;
    return items;
}

/* Moves an array of plain items, or the fact that it is NULL. */
static bool transfer_array(channel *pipe, void *array_address, size_t count, size_t item_size) {
    void *array;
    memcpy(&array, array_address, sizeof array);
    uint8_t exists = array != NULL;
    if (!transfer(pipe, &exists, sizeof exists)) {
        return false;
    }
    if (exists && !pipe->is_sending) {
        array = allocate_received(pipe, count, item_size);
        memcpy(array_address, &array, sizeof array);
    }
    return !exists || (array && transfer(pipe, array, count * item_size));
}

/* Moves the length of an array, and allocates it, zeroed, for the receiver. */
static bool transfer_length(channel *pipe, void *array_address, size_t *count, size_t item_size) {
    size_t moved = *count;
    if (!transfer(pipe, &moved, sizeof moved)) {
        return false;
    }
    if (pipe->is_sending) {
        return true;
    }
    void *array = allocate_received(pipe, moved, item_size);
    memcpy(array_address, &array, sizeof array);
    *count = array ? moved : 0;
    return array != NULL;
}

static bool transfer_mesh(channel *pipe, gesso_mesh_data *mesh) {
    bool ok = transfer(pipe, &mesh->vertex_count, sizeof mesh->vertex_count) &&
              transfer(pipe, &mesh->triangle_count, sizeof mesh->triangle_count) &&
              transfer_array(pipe, &mesh->triangles, mesh->triangle_count, sizeof(uint32_t[3]));
    for (size_t attribute = 0; ok && attribute < GESSO_MESH_ATTRIBUTES; attribute++) {
        uint8_t *array = gesso_attribute_get(mesh, attribute);
        ok = transfer_array(pipe, &array, mesh->vertex_count, gesso_attribute_bytes(attribute));
        gesso_attribute_set(mesh, attribute, array);
    }
    return ok;
}

static bool transfer_image(channel *pipe, gesso_model_image *image) {
    size_t length = image->path ? strlen(image->path) : 0;
    return transfer_length(pipe, &image->path, &length, 1) && transfer(pipe, image->path, length) &&
           transfer(pipe, &image->size, sizeof image->size) &&
           transfer_array(pipe, &image->bytes, image->size, 1);
}

static bool transfer_draft(channel *pipe, gesso_draft *draft) {
    gesso_model *model = &draft->model;
    bool ok =
        transfer_length(pipe, &model->materials, &model->material_count,
                        sizeof *model->materials) &&
        transfer(pipe, model->materials, model->material_count * sizeof *model->materials) &&
        transfer_length(pipe, &draft->placements, &draft->placement_count,
                        sizeof *draft->placements) &&
        transfer(pipe, draft->placements, draft->placement_count * sizeof *draft->placements) &&
        transfer_length(pipe, &model->meshes, &model->mesh_count, sizeof *model->meshes) &&
        transfer_length(pipe, &model->images, &model->image_count, sizeof *model->images);
    for (size_t i = 0; ok && i < model->mesh_count; i++) {
        ok = transfer_mesh(pipe, &model->meshes[i]);
    }
    for (size_t i = 0; ok && i < model->image_count; i++) {
        ok = transfer_image(pipe, &model->images[i]);
    }
    return ok;
}

static void send_warning(void *user, const char *text) {
    message warning = {MESSAGE_WARNING, {{0}}};
    gesso_fail(&warning.text, "%s", text);
    transfer(user, &warning, sizeof warning);
}

/* The host's own address space, which the limit on memory comes on top of. */
static rlim_t mapped_bytes(void) {
    char pages[32] = {0};
    int status = open("/proc/self/statm", O_RDONLY);
    if (status < 0 || read(status, pages, sizeof pages - 1) < 0) {
        return 0;
    }
    return strtoull(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
}

/* A crash must not run the host's handlers, print, or leave a core file. The alarm ends a child
 * whose parent has been killed. */
static void confine_child(double seconds, size_t memory_bytes) {
    for (int number = 1; number < NSIG; number++) {
        signal(number, SIG_DFL);
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    alarm((unsigned)seconds + 2);
    int nowhere = open("/dev/null", O_WRONLY);
    if (nowhere >= 0) {
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
    }
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    struct rlimit space = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &space);
    rlim_t wanted = mapped_bytes() + GESSO_MIN(memory_bytes, SIZE_MAX / 2);
    space.rlim_cur = GESSO_MIN(space.rlim_cur, wanted);
    setrlimit(RLIMIT_AS, &space);
}

typedef struct task {
    const gesso_assimp_api *api;
    gesso_draft *draft;
    gesso_bytes file;
    double seconds;
} task;

static _Noreturn void run_child(const task *work, channel pipe) {
    /* In a host that has closed its standard streams, the pipe may have taken their numbers. The
     * host's other pipes must not be kept open, or their readers would wait for this child. */
    pipe.descriptor = dup2(pipe.descriptor, STDERR_FILENO + 1);
    closefrom(STDERR_FILENO + 2);
    pipe.is_sending = true;
    confine_child(work->seconds, pipe.bytes_left);
    gesso_draft draft = *work->draft;
    gesso_model_desc desc = *draft.desc;
    desc.warnings = (gesso_warnings){send_warning, &pipe};
    message result = {0};
    draft.desc = &desc;
    draft.error = &result.text;
    result.kind =
        gesso_assimp_import(work->api, &draft, work->file, true) ? MESSAGE_DRAFT : MESSAGE_ERROR;
    if (transfer(&pipe, &result, sizeof result) && result.kind == MESSAGE_DRAFT) {
        transfer_draft(&pipe, &draft);
    }
    _exit(0);
}

/* Returns whether the child said all that it had to, with its last message in `result`. */
static bool receive(channel *pipe, gesso_draft *draft, message *result) {
    while (transfer(pipe, result, sizeof *result)) {
        result->text.message[sizeof result->text.message - 1] = '\0';
        if (result->kind != MESSAGE_WARNING) {
            return result->kind != MESSAGE_DRAFT || transfer_draft(pipe, draft);
        }
        gesso_warn(&draft->desc->warnings, "%s", result->text.message);
    }
    return false;
}

/* Closing the pipe ends a child that is still writing. Returns its status. */
static int end_child(const channel *pipe, pid_t child, bool kills) {
    close(pipe->descriptor);
    if (kills) {
        kill(child, SIGKILL);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

static bool collect(gesso_draft *draft, channel *pipe, pid_t child, double seconds) {
    size_t megabytes = pipe->bytes_left >> 20;
    message result = {0};
    bool is_complete = receive(pipe, draft, &result);
    int status = end_child(pipe, child, pipe->has_timed_out);
    if (pipe->is_out_of_memory) {
        return gesso_draft_fail(draft, "out of memory");
    }
    if (pipe->has_timed_out) {
        return gesso_draft_fail(draft, "Assimp did not finish within the limit of %g s", seconds);
    }
    if (!is_complete) {
        return gesso_draft_fail(
            draft, "Assimp crashed (%s): the file is damaged, or needs over %zu MB",
            WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "no result", megabytes);
    }
    if (result.kind != MESSAGE_DRAFT && strstr(result.text.message, "std::bad_alloc")) {
        return gesso_draft_fail(draft, "the file is damaged, or needs over %zu MB", megabytes);
    }
    return result.kind == MESSAGE_DRAFT || gesso_fail(draft->error, "%s", result.text.message);
}

/* Returns -1 on failure. */
static pid_t start_child(const task *work, channel *pipe) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        gesso_draft_fail(work->draft, "cannot make a pipe for the reader: %s", strerror(errno));
        return -1;
    }
    fcntl(ends[1], F_SETPIPE_SZ, PIPE_BYTES);
    pid_t child = fork();
    int cause = errno;
    pipe->descriptor = ends[child == 0];
    close(ends[child != 0]);
    if (child == 0) {
        run_child(work, *pipe);
    }
    if (child < 0) {
        close(pipe->descriptor);
        gesso_draft_fail(work->draft, "cannot start a process for the reader: %s", strerror(cause));
    }
    return child;
}

/* A lock that another thread held at the fork is never released in the child. Waits for the child's
 * first bytes, and returns true if it stops using the processor before them. */
static bool stalls(const channel *pipe, pid_t child) {
    clockid_t clock;
    if (clock_getcpuclockid(child, &clock) != 0) {
        return false;
    }
    channel watched = *pipe;
    for (double used = -1; used != seconds_on(clock);) {
        used = seconds_on(clock);
        watched.deadline_seconds = seconds_on(CLOCK_MONOTONIC) + STALL_SECONDS;
        if (watched.deadline_seconds > pipe->deadline_seconds || wait_for_bytes(&watched)) {
            return false;
        }
    }
    return true;
}

bool gesso_assimp_import_in_child(const gesso_assimp_api *api, gesso_draft *draft,
                                  gesso_bytes file) {
    const gesso_model_desc *desc = draft->desc;
    double seconds = desc->time_limit_seconds > 0
                         ? fmin(desc->time_limit_seconds, MOST_SECONDS)
                         : BASE_SECONDS + floor((double)file.size / BYTES_PER_SECOND);
    uint64_t memory = ((uint64_t)BASE_MEGABYTES << 20) + (uint64_t)file.size * MEMORY_PER_FILE_BYTE;
    channel pipe = {.deadline_seconds = seconds_on(CLOCK_MONOTONIC) + seconds,
                    .bytes_left = desc->memory_limit_bytes ? desc->memory_limit_bytes
                                                           : (size_t)GESSO_MIN(memory, SIZE_MAX)};
    const task work = {api, draft, file, seconds};
    pid_t child = start_child(&work, &pipe);
    for (int count = 1; child > 0 && count < MOST_CHILDREN && stalls(&pipe, child); count++) {
        end_child(&pipe, child, true);
        child = start_child(&work, &pipe);
    }
    return child > 0 && collect(draft, &pipe, child, seconds);
}
