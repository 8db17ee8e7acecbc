/* Reading a stage's inputs. A thread of its own does it, while the caller's starts the GL driver,
 * which takes as long as most files, and then passes on the warnings and the progress. */
#include "base/parallel.h"
#include "os/file_facts.h"
#include "os/file_log.h"
#include "os/resources.h"
#include "stage/stage.h"

#include <pthread.h>
#include <time.h>

enum {
    FILES_AT_ONCE = 64,
    NANOSECONDS = 1000000000,
    REPORT_NANOSECONDS = NANOSECONDS / 20,
    QUICK_FILE_BYTES = 1 << 20
};

typedef struct gesso_relay {
    gesso_read_request request;
    gesso_reading how;
    bool ok;
    gesso_error error;

    pthread_mutex_t lock; /* of the rest */
    pthread_cond_t has_changed;
    const char *warning; /* the reader waits until this is taken */
    const char *file;
    double share;
    bool is_cancelled, is_done;
} gesso_relay;

/* A trajectory keeps these two, and calls them also when there is no relay. */
static void relay_warning(void *user, const char *message) {
    gesso_stage *stage = user;
    gesso_relay *relay = stage->relay;
    if (!relay) {
        gesso_warn(&stage->desc.warnings, "%s", message);
        return;
    }
    pthread_mutex_lock(&relay->lock);
    relay->warning = message;
    pthread_cond_broadcast(&relay->has_changed);
    while (relay->warning) {
        pthread_cond_wait(&relay->has_changed, &relay->lock);
    }
    pthread_mutex_unlock(&relay->lock);
}

/* `file` is NULL for the same as before. */
static bool post_progress(gesso_relay *relay, const char *file, double share) {
    pthread_mutex_lock(&relay->lock);
    relay->file = file ? file : relay->file;
    relay->share = share;
    bool goes_on = !relay->is_cancelled;
    pthread_mutex_unlock(&relay->lock);
    return goes_on;
}

static bool relay_progress(void *user, const char *file, double share) {
    (void)file;
    const gesso_stage *stage = user;
    return !stage->relay || post_progress(stage->relay, NULL, share);
}

/* Whether the file is read before the first report would be due, so that a thread only costs time.
 */
static bool is_quick(const char *path) {
    gesso_file_facts file = gesso_file_facts_of(path, NULL);
    return file.is_regular && file.size_bytes < QUICK_FILE_BYTES;
}

typedef struct read_ahead {
    gesso_subject *subjects;
    gesso_reading how;
} read_ahead;

static void note_warning(void *user, const char *message) {
    (void)message;
    *(bool *)user = true;
}

/* A file with anything to say is left unread, so that it says that in its turn. So is one that
 * stays open, as it would keep these warnings. */
static void read_quietly(void *user, size_t index, size_t thread) {
    (void)thread;
    const read_ahead *work = user;
    gesso_subject *named = &work->subjects[index];
    bool has_warned = false;
    gesso_reading how = {work->how.given, work->how.streams, work->how.for_facts,
                         .warnings = {note_warning, &has_warned}};
    gesso_error ignored;
    if (named->kind == GESSO_SUBJECT_MOLECULE && !named->data && !named->is_read &&
        !named->frames_name && is_quick(named->name) &&
        (!gesso_subject_load(named, &how, &ignored) || has_warned || named->trajectory)) {
        gesso_subject_unload(named);
    }
}

static void *read_each(void *user) {
    gesso_relay *relay = user;
    size_t *most = relay->request.frame_count;
    bool ok = true;
    for (size_t i = 0; ok && i < relay->request.inputs.count; i++) {
        gesso_subject *named = &relay->request.inputs.items[i];
        size_t count = 1, left = relay->request.inputs.count - i;
        /* A small file has no work for a second thread, so many are read side by side. */
        if (i % FILES_AT_ONCE == 0 && left >= FILES_AT_ONCE && !relay->how.streams) {
            gesso_parallel_for(FILES_AT_ONCE, read_quietly, &(read_ahead){named, relay->how});
        }
        ok = post_progress(relay, named->frames_name ? named->frames_name : named->name, 0) &&
             gesso_subject_load(named, &relay->how, &relay->error) &&
             (!most || gesso_subject_count_frames(named, &count, &relay->error));
        if (most && ok) {
            *most = GESSO_MAX(*most, count);
        }
        /* A stream that was stopped halfway cannot go on. */
        if (!ok && !post_progress(relay, NULL, 0)) {
            gesso_subject_unload(named);
        }
    }
    pthread_mutex_lock(&relay->lock);
    relay->ok = ok;
    relay->is_done = true;
    pthread_cond_broadcast(&relay->has_changed);
    pthread_mutex_unlock(&relay->lock);
    return NULL;
}

static struct timespec next_report(void) {
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    time.tv_nsec += REPORT_NANOSECONDS;
    time.tv_sec += time.tv_nsec / NANOSECONDS;
    time.tv_nsec %= NANOSECONDS;
    return time;
}

static void serve(const gesso_stage *stage, gesso_relay *relay) {
    struct timespec due = next_report();
    pthread_mutex_lock(&relay->lock);
    while (!relay->is_done) {
        if (relay->warning) {
            gesso_warn(&stage->desc.warnings, "%s", relay->warning);
            relay->warning = NULL;
            pthread_cond_broadcast(&relay->has_changed);
        }
        if (pthread_cond_timedwait(&relay->has_changed, &relay->lock, &due) != 0) {
            const char *file = relay->file;
            double share = relay->share;
            bool is_cancelled = relay->is_cancelled;
            pthread_mutex_unlock(&relay->lock);
            is_cancelled =
                is_cancelled || !gesso_report_progress(&stage->desc.progress, file, share, NULL);
            due = next_report();
            pthread_mutex_lock(&relay->lock);
            relay->is_cancelled = is_cancelled;
        }
    }
    pthread_mutex_unlock(&relay->lock);
}

/* A software driver starts at its first use. These are the uses that can be foreseen. */
static bool will_use_driver(const gesso_stage *stage) {
    const gesso_choices *given = stage->given;
    return stage->inputs.items[0].kind == GESSO_SUBJECT_SHADER || given->effects.names.count > 0 ||
           given->shaders[0] || (given->look && gesso_path_in_look(given->look)) ||
           given->spheres == GESSO_SPHERES_GL;
}

static bool start_context(gesso_stage *stage, gesso_error *error) {
    stage->context = gesso_context_create(&(gesso_context_desc){.gpu = stage->given->gpu}, error);
    if (stage->context && will_use_driver(stage)) {
        gesso_context_driver(stage->context);
    }
    return stage->context != NULL;
}

/* Returns false if there is no thread to be had. A context that cannot start is tried again later,
 * when its error is wanted. */
static bool read_aside(gesso_stage *stage, gesso_relay *relay, bool starts) {
    pthread_t reader;
    stage->relay = relay;
    bool has_thread = pthread_create(&reader, NULL, read_each, relay) == 0;
    if (has_thread) {
        if (starts) {
            start_context(stage, NULL);
        }
        serve(stage, relay);
        pthread_join(reader, NULL);
    }
    stage->relay = NULL;
    return has_thread;
}

static bool all_lack_frame(gesso_subjects inputs) {
    bool some_lack = false, some_have = false;
    for (const gesso_subject *at = inputs.items; at < inputs.items + inputs.count; at++) {
        some_lack |= at->lacks_frame;
        some_have |= gesso_subject_can_move(at) && !at->lacks_frame;
    }
    return some_lack && !some_have;
}

bool gesso_stage_read_inputs(gesso_stage *stage, gesso_read_request request, gesso_error *error) {
    gesso_relay relay = {request,
                         {stage->given,
                          request.streams,
                          request.for_facts,
                          {relay_warning, stage},
                          {relay_progress, stage},
                          gesso_opening_frame(stage->given) > 0 &&
                              gesso_may_form_complex(stage->given, &request.inputs)},
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .has_changed = PTHREAD_COND_INITIALIZER,
                         .file = request.inputs.items[0].name};
    bool starts = request.needs_context && !stage->context;
    bool is_ready = true;
    bool reads_files = false;
    bool calls_back = false; /* which only the caller's thread may */
    for (size_t i = 0; i < request.inputs.count; i++) {
        const gesso_subject *named = &request.inputs.items[i];
        bool has_work = !gesso_subject_is_ready(named, &relay.how);
        is_ready &= !has_work;
        reads_files |= !named->data && (has_work || (request.frame_count && !named->is_counted));
        calls_back |= has_work && gesso_subject_can_move(named) && named->data;
    }
    if (!is_ready && stage->set) {
        stage->set->needs_filling = true;
    }
    if (reads_files && !gesso_report_progress(&stage->desc.progress, relay.file, 0, error)) {
        return false;
    }
    const gesso_subject *first = request.inputs.items;
    bool is_brief =
        reads_files && request.inputs.count == 1 && !first->frames_name && is_quick(first->name);
    /* Under a limit, the reader could take the room that the driver has just been checked to have.
     */
    bool is_aside = reads_files && !calls_back &&
                    (starts || (stage->desc.progress.report && !is_brief)) &&
                    !gesso_address_space_is_limited() && !gesso_file_log_is_kept();
    if (!is_aside || !read_aside(stage, &relay, starts)) {
        read_each(&relay);
    }
    if (relay.is_cancelled) {
        return gesso_fail_as(error, GESSO_ERROR_CANCELLED, "interrupted");
    }
    if (relay.ok && relay.how.keeps_stills && all_lack_frame(request.inputs)) {
        return gesso_fail_at(error, first->name, 0, "no frame %zu: each input has only one",
                             gesso_opening_frame(stage->given));
    }
    return relay.ok ? !starts || stage->context || start_context(stage, error)
                    : gesso_pass_on(error, &relay.error);
}
