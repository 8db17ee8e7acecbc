/* The caption, with the numbers of the frame in place of its fields. */
#include "base/numbers.h"
#include "stage/stage.h"

#include <math.h>
#include <stdio.h>

enum {
    MOST_CAPTION_BYTES = 1000,
    NUMBER_BYTES = 40,
    USUAL_DECIMALS = 2,
    MOST_DECIMALS = 15
};

enum field {
    FRAME,
    STEP,
    TIME,
    RMSD,
    NO_FIELD
};

static const char *const FIELDS[] = {"{frame", "{step", "{time", "{rmsd"};

/* Times are stored as floats, whose seventh digit is noise. */
static const double NOISE = 1e-6;
static const double LARGEST_NUMBER = 1e15;

/* Reads a field such as {step} or {step*0.002}, and moves `text` past it. */
static enum field take_field(const char **text, double *factor) {
    for (enum field field = FRAME; field < NO_FIELD; field++) {
        size_t length = strlen(FIELDS[field]);
        const char *end = strncmp(*text, FIELDS[field], length) == 0 ? *text + length : NULL;
        *factor = 1;
        if (end && *end == '*') {
            end = gesso_parse_real(end + 1, strchr(end, '\0'), factor);
        }
        if (end && *end == '}') {
            *text = end + 1;
            return field;
        }
    }
    return NO_FIELD;
}

/* Of the first input that states it. With no molecule, the time is that of the movie. */
static bool find_moment(const gesso_build *set, enum field field, double *value,
                        gesso_error *error) {
    const gesso_subject *blamed = NULL;
    for (size_t i = 0; i < set->inputs->count; i++) {
        const gesso_subject *input = &set->inputs->items[i];
        gesso_moment moment = input->moment;
        if (field == TIME ? moment.has_time : moment.has_step) {
            *value = field == TIME ? moment.time : (double)moment.step;
            return true;
        }
        bool is_molecule =
            input->kind == GESSO_SUBJECT_MOLECULE || input->kind == GESSO_SUBJECT_PARTICLES;
        blamed = blamed || !is_molecule ? blamed : input;
    }
    *value = field == TIME ? set->parts.backdrop.clock.seconds : (double)set->frame;
    return !blamed ||
           gesso_fail_at(error, blamed->frames_name ? blamed->frames_name : blamed->name, 0,
                         "it states no %s for the caption: write %s", FIELDS[field] + 1,
                         blamed->moment.has_step
                             ? "{step*X}, where X is the length of a time step"
                             : "{frame*X}, where X is how far apart the frames are");
}

static int count_decimals(double value) {
    int count = 0;
    for (value = fabs(value); count < MOST_DECIMALS && fabs(value - round(value)) > NOISE * value;
         value *= 10) {
        count++;
    }
    return count;
}

/* A count's decimals follow from its factor, and so are the same in every frame. */
static int choose_decimals(enum field field, double value, double factor) {
    int needed = field == RMSD ? 0 : count_decimals(field == TIME ? value : factor);
    return needed == 0 && field < TIME ? 0 : GESSO_MAX(needed, (int)USUAL_DECIMALS);
}

/* As whole numbers, so that no locale has a say. */
static int write_number(char *text, double value, int decimals) {
    long long unit = llround(pow(10, decimals)), whole = (long long)fabs(value);
    long long part = llround((fabs(value) - (double)whole) * (double)unit);
    return snprintf(text, NUMBER_BYTES, "%s%lld%s%.*lld", value < 0 ? "-" : "", whole + part / unit,
                    decimals ? "." : "", decimals, part % unit);
}

bool gesso_build_caption(gesso_build *set, gesso_error *error) {
    char text[MOST_CAPTION_BYTES + NUMBER_BYTES];
    size_t used = 0;
    for (const char *at = set->given->caption; at && *at;) {
        if (used >= MOST_CAPTION_BYTES) {
            return gesso_fail(error, "a caption takes at most %d bytes", MOST_CAPTION_BYTES);
        }
        double factor;
        enum field field = take_field(&at, &factor);
        if (field == NO_FIELD) {
            text[used++] = *at++;
            continue;
        }
        if (field == RMSD && !set->given->superpose) {
            return gesso_fail(error, "{rmsd} in the caption needs --superpose");
        }
        double value = field == RMSD ? set->rmsd : (double)set->frame;
        if ((field == STEP || field == TIME) && !find_moment(set, field, &value, error)) {
            return false;
        }
        value *= factor;
        if (!(fabs(value) < LARGEST_NUMBER)) {
            return gesso_fail(error, "a number in the caption is past the limit of 1e15");
        }
        used += (size_t)write_number(text + used, value, choose_decimals(field, value, factor));
    }
    text[used] = '\0';
    return used == 0 || gesso_annotations_set_caption(set->annotations, text, error);
}
