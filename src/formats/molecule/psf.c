/* The protein structure files of CHARMM, X-PLOR and NAMD: atoms and bonds, and no positions. */
#include "formats/molecule/readers.h"

#include "base/error.h"
#include "formats/molecule/atom_ids.h"
#include "formats/molecule/fields.h"
#include "formats/molecule/masses.h"

/* The words of an atom's line. */
enum {
    ID,
    SEGMENT,
    NUMBER,
    RESIDUE,
    NAME,
    TYPE,
    CHARGE,
    MASS,
    WORD_COUNT
};

typedef struct psf_file {
    gesso_atom_ids ids;
    gesso_name latest[3]; /* the segment, number and name of the residue */
} psf_file;

/* A number such as "12" or "1H". */
static bool parse_number(gesso_text word, gesso_residue_desc *residue) {
    if (word.length > 1 && gesso_is_letter(word.start[word.length - 1])) {
        residue->insertion_code = word.start[--word.length];
    }
    return gesso_field_int32(word, &residue->number);
}

/* A blank segment moves the other words up by one, which puts the charge in the type's place. */
static void split_line(gesso_text line, gesso_text words[WORD_COUNT]) {
    for (int i = 0; i < WORD_COUNT; i++) {
        words[i] = gesso_text_next_word(&line);
    }
    if (memchr(words[TYPE].start, '.', words[TYPE].length)) {
        memmove(&words[NUMBER], &words[SEGMENT], (WORD_COUNT - NUMBER) * sizeof *words);
        words[SEGMENT].length = 0;
    }
}

static bool add_atom(psf_file *file, gesso_text line, gesso_builder *builder, gesso_error *error) {
    gesso_text words[WORD_COUNT];
    split_line(line, words);
    gesso_residue_desc residue = {.name = words[RESIDUE]};
    int64_t id;
    double charge, mass;
    if (!gesso_field_integer(words[ID], &id) || !parse_number(words[NUMBER], &residue) ||
        !gesso_field_real(words[CHARGE], &charge) || !gesso_field_real(words[MASS], &mass)) {
        return gesso_fail(error,
                          "an atom needs a number, segment, residue number, residue name, name, "
                          "type, charge and mass%s",
                          gesso_unseen_cause(line));
    }
    gesso_name key[3];
    gesso_atom_desc atom = {.value = (float)charge};
    bool ok = gesso_name_set(&atom.name, words[NAME], error);
    for (int i = 0; ok && i < 3; i++) {
        ok = gesso_name_set(&key[i], words[SEGMENT + i], error);
    }
    if (!ok) {
        return false;
    }
    atom.element = gesso_element_by_mass_and_name(mass, atom.name.text);
    residue.segment = residue.chain = residue.label = key[0];
    bool is_same = memcmp(key, file->latest, sizeof key) == 0;
    memcpy(file->latest, key, sizeof key);
    return (is_same || gesso_builder_add_residue(builder, &residue, error)) &&
           gesso_builder_add_atom(builder, &atom, error) &&
           gesso_builder_set_type(builder, words[TYPE], error) &&
           gesso_atom_ids_add(&file->ids, id, error);
}

/* Goes on to a line such as "42 !NATOM". */
static bool find_section(gesso_stream *stream, const char *title, size_t *count) {
    gesso_text line, first;
    do {
        if (!gesso_stream_next(stream, &line)) {
            return gesso_stream_fail(stream, "the file ends with no %s section", title);
        }
        first = gesso_text_next_word(&line);
    } while (!gesso_text_starts_with(gesso_text_trim(line), title));
    int64_t value;
    bool ok = gesso_field_integer(first, &value) && value >= 0;
    *count = ok ? (size_t)value : 0;
    return ok || gesso_stream_fail(stream, "'%.*s' is not a count", GESSO_QUOTE(first));
}

static bool read_bonds(gesso_source *source, gesso_builder *builder) {
    const psf_file *file = source->state;
    gesso_stream *stream = &source->stream;
    size_t count = 0;
    bool ok = find_section(stream, "!NBOND", &count);
    gesso_text line = gesso_text_from("");
    for (size_t i = 0; ok && i < count; i++) {
        if (line.length == 0 && !gesso_stream_next_filled(stream, &line)) {
            return gesso_stream_cut(stream);
        }
        int64_t ends[2];
        gesso_error cause;
        ok = ((gesso_field_integer(gesso_text_next_word(&line), &ends[0]) &&
               gesso_field_integer(gesso_text_next_word(&line), &ends[1])) ||
              gesso_stream_fail(stream, "bond %zu of %zu is not two atoms' numbers", i + 1,
                                count)) &&
             (gesso_add_bond_by_ids(builder, &file->ids, ends, GESSO_BOND_UNKNOWN, &cause) ||
              gesso_stream_pass_on(stream, &cause));
    }
    return ok;
}

static bool read_frame(gesso_source *source, gesso_builder *builder) {
    gesso_stream *stream = &source->stream;
    if (source->frame > 0 || !builder) {
        return source->frame == 0;
    }
    size_t count = 0;
    gesso_error cause;
    bool ok = find_section(stream, "!NATOM", &count) &&
              (gesso_builder_add_column(builder, gesso_text_from("charge"), &cause) ||
               gesso_stream_pass_on(stream, &cause));
    for (size_t i = 0; ok && i < count; i++) {
        gesso_text line;
        ok = gesso_stream_need(stream, &line) && (add_atom(source->state, line, builder, &cause) ||
                                                  gesso_stream_pass_on(stream, &cause));
    }
    builder->view.has_all_bonds = builder->view.lacks_positions = true;
    return ok && read_bonds(source, builder);
}

static void free_file(void *state) {
    gesso_names_free(&((psf_file *)state)->ids.others);
}

const gesso_molecule_reader gesso_psf_reader = {read_frame, .state_bytes = sizeof(psf_file),
                                                .free_state = free_file, .lacks_positions = true};
