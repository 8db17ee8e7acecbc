/* PDB files, and PQR and PDBQT files, which differ only in their atom records. */
#include "formats/molecule/cell.h"
#include "formats/molecule/readers.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/molecule/fields.h"
#include "formats/molecule/last_line.h"
#include "formats/molecule/pdb_assembly.h"
#include "formats/molecule/pdb_header.h"
#include "formats/molecule/pdbqt_atom.h"
#include "formats/molecule/pqr_atom.h"
#include "formats/molecule/records.h"

#include <stdlib.h>

enum {
    RECORD_NAME_WIDTH = 6,
    SERIAL_WIDTH = 5,
    ANISOU_WIDTH = 70,
    /* The columns from an atom's name to its insertion code. */
    LABELS = 12,
    LABELS_WIDTH = 15
};

static const char ASSEMBLY_REMARK[] = "REMARK 350";

typedef enum record_kind {
    RECORD_OTHER,
    RECORD_ATOM,
    RECORD_TERMINATOR,
    RECORD_MODEL,
    RECORD_END
} record_kind;

typedef struct record {
    record_kind kind;
    uint32_t labels; /* a hash of what an atom is called */
    union {
        gesso_pdb_atom atom;
        gesso_site site;
        gesso_text line;
    };
} record;

typedef struct record_layout {
    bool is_pqr, is_pdbqt, skips_atoms;
} record_layout;

/* What tells a frame of the same atoms from another file that was joined on. */
typedef struct signature {
    uint32_t first_labels;
    uint64_t all_labels;
    bool has_model;
    int32_t model;
} signature;

/* What lasts from frame to frame. */
typedef struct pdb_file {
    /* The first frame's records serve any frame that has none of its own. So do the bonds that
     * follow the last model of an ensemble. */
    gesso_pdb_header shared;
    gesso_recipes recipes;
    size_t first_atom_count;
    bool first_has_end;
    signature first;
    bool has_ended; /* the latest frame ended an ensemble with END */

    /* Of the frame last read. */
    gesso_pdb_header own;
    gesso_pdb_serial *serials;
    size_t serial_capacity;
} pdb_file;

typedef struct pdb_frame {
    gesso_source *source;
    pdb_file *file;
    gesso_builder *builder;
    bool is_pqr, is_pdbqt, joins_models;
    gesso_pdb_header header;
    gesso_pdb_remark remark;

    size_t atom_count;
    signature own;
    bool ends_file; /* with END, which only the last frame of a trajectory needs */
    bool is_open, has_end, follows_terminator, has_closing_bonds;
    gesso_pdb_residue residue; /* all zero where the next atom must start one */
    gesso_name first_atom_name;
    gesso_pdb_numbering numbering;
} pdb_frame;

/* A long serial can touch the record's name. */
static bool is_named(gesso_text line, const char *name) {
    return gesso_text_starts_with(line, name) &&
           (line.length == strlen(name) || !gesso_is_letter(line.start[strlen(name)]));
}

static inline record_kind find_kind(gesso_text line) {
    if (is_named(line, "ATOM") || gesso_text_starts_with(line, "HETATM")) {
        return RECORD_ATOM;
    }
    if (is_named(line, "TER")) {
        return RECORD_TERMINATOR;
    }
    if (is_named(line, "MODEL")) {
        return RECORD_MODEL;
    }
    if (is_named(line, "END") || is_named(line, "ENDMDL")) {
        return RECORD_END;
    }
    return RECORD_OTHER;
}

/* Drops an indent, and the byte-order mark that joining files leaves at a line's start. */
static gesso_text from_record_name(gesso_text line) {
    const char *start = line.start;
    const char *end = gesso_text_end(line);
    while (start < end && (*start == ' ' || *start == '\t' || (unsigned char)*start > 0x7f)) {
        start++;
    }
    return gesso_text_between(start, end);
}

static bool parse_atom(const record_layout *layout, gesso_text line, record *parsed,
                       gesso_error *error) {
    if (layout->is_pqr     ? gesso_pqr_parse_atom(line, &parsed->site, error)
        : layout->is_pdbqt ? gesso_pdbqt_parse_atom(line, &parsed->atom, error)
                           : gesso_pdb_parse_atom(line, &parsed->atom, error)) {
        return true;
    }
    /* By words, since the fault may be that the line keeps to no columns. */
    gesso_text rest = gesso_text_after(line, strlen(line.start[0] == 'H' ? "HETATM" : "ATOM"));
    gesso_text serial = gesso_text_next_word(&rest);
    return serial.length > 0 && gesso_blame_atom(error, serial, gesso_text_next_word(&rest));
}

static uint32_t hash_labels(gesso_text line) {
    uint64_t words[2] = {0};
    if (line.length >= LABELS + LABELS_WIDTH) {
        /* Two whole words that overlap are far quicker to load than one and a part. */
        memcpy(&words[0], line.start + LABELS, sizeof *words);
        memcpy(&words[1], line.start + LABELS + LABELS_WIDTH - sizeof *words, sizeof *words);
    }
    return (uint32_t)((words[0] * GESSO_HASH_MULTIPLIER + words[1]) * GESSO_HASH_MULTIPLIER >> 32);
}

/* PQR files may keep to no columns, so there only the words that start the labels count. */
static uint32_t hash_words(gesso_text line) {
    if (!gesso_is_digit(gesso_text_end(gesso_text_next_word(&line))[-1])) {
        gesso_text_next_word(&line);
    }
    uint64_t hash = 0;
    for (int i = 0; i < 3; i++) {
        gesso_text word = gesso_text_next_word(&line);
        for (size_t k = 0; k < word.length; k++) {
            hash = (hash + (unsigned char)word.start[k]) * GESSO_HASH_MULTIPLIER;
        }
    }
    return (uint32_t)(hash >> 32);
}

static gesso_line_kind parse_line(const void *user, gesso_text line, void *output,
                                  gesso_error *error) {
    const record_layout *layout = user;
    record *parsed = output;
    line = from_record_name(line);
    parsed->kind = find_kind(line);
    if (parsed->kind == RECORD_MODEL || parsed->kind == RECORD_END) {
        return GESSO_LINE_STOP;
    }
    if (parsed->kind == RECORD_ATOM) {
        parsed->labels = layout->is_pqr ? hash_words(line) : hash_labels(line);
        return layout->skips_atoms || parse_atom(layout, line, parsed, error) ? GESSO_LINE_RECORD
                                                                              : GESSO_LINE_FAULT;
    }
    if (line.length == 0 || gesso_text_starts_with(line, "ANISOU")) {
        return GESSO_LINE_IGNORED;
    }
    if (line.start[0] == 0 || line.start[0] == '\033') {
        return gesso_fail(error, "%s in place of a record",
                          line.start[0] ? "terminal colour codes" : "zero bytes");
    }
    /* Passing over it would change the assembly. */
    if (gesso_text_starts_with(line, u8"REMARK\u00a0350")) {
        return gesso_fail(error, "REMARK 350 cannot be read");
    }
    parsed->line = line;
    return GESSO_LINE_RECORD;
}

static bool add_atom(pdb_frame *frame, const gesso_pdb_atom *parsed, gesso_error *error) {
    /* Where asterisks hide the number, a residue ends when its first atom's name comes again. */
    bool starts_residue = memcmp(&parsed->residue, &frame->residue, sizeof frame->residue) != 0 ||
                          (parsed->residue.number[0] == '*' &&
                           strcmp(parsed->atom.name.text, frame->first_atom_name.text) == 0);
    if (starts_residue || frame->builder->view.residue_count == 0) {
        gesso_residue_desc residue;
        if (!gesso_pdb_decode_residue(&parsed->residue, &frame->builder->recipes.labels,
                                      &frame->numbering, &residue, error)) {
            return false;
        }
        residue.follows_terminator = frame->follows_terminator;
        if (!gesso_builder_add_residue(frame->builder, &residue, error)) {
            return false;
        }
        frame->residue = parsed->residue;
        frame->first_atom_name = parsed->atom.name;
        frame->follows_terminator = false;
    }
    pdb_file *file = frame->file;
    size_t index = frame->builder->view.atom_count;
    if (index >= file->serial_capacity &&
        !gesso_reserve(&file->serials, &file->serial_capacity, 2 * index + 1, sizeof *file->serials,
                       error)) {
        return false;
    }
    file->serials[index] = parsed->serial;
    return gesso_builder_add_atom(frame->builder, &parsed->atom, error) &&
           (!frame->is_pdbqt ||
            gesso_builder_set_type(frame->builder, gesso_text_from(parsed->type), error));
}

static bool add_site(pdb_frame *frame, gesso_site site, gesso_error *error) {
    site.follows_terminator = frame->follows_terminator;
    frame->follows_terminator = false;
    return gesso_builder_add_site(frame->builder, &site, error);
}

static bool is_first_pass(const pdb_frame *frame) {
    return frame->source->frame_count == 0;
}

static bool add_record(void *user, const void *input, size_t line, gesso_error *error) {
    pdb_frame *frame = user;
    const record *added = input;
    if (added->kind == RECORD_ATOM) {
        frame->own.first_labels = frame->atom_count++ ? frame->own.first_labels : added->labels;
        frame->own.all_labels = (frame->own.all_labels + added->labels) * GESSO_HASH_MULTIPLIER;
        return !frame->builder || (frame->is_pqr ? add_site(frame, added->site, error)
                                                 : add_atom(frame, &added->atom, error));
    }
    if (added->kind == RECORD_TERMINATOR) {
        frame->follows_terminator = true;
        frame->residue = (gesso_pdb_residue){0};
        return true;
    }
    if (gesso_text_starts_with(added->line, ASSEMBLY_REMARK)) {
        /* Some programs repeat the header before every frame. */
        return frame->joins_models || !is_first_pass(frame) ||
               gesso_pdb_read_remark(&frame->remark,
                                     gesso_text_after(added->line, strlen(ASSEMBLY_REMARK)), line,
                                     &frame->file->recipes, error);
    }
    return gesso_pdb_read_header(&frame->header, added->line, error);
}

/* What follows ENDMDL and still belongs to the model. */
static bool read_closing_records(pdb_frame *frame) {
    gesso_stream *stream = &frame->source->stream;
    for (gesso_text line; gesso_stream_peek(stream, &line);) {
        line = from_record_name(line);
        bool is_bond = gesso_text_starts_with(line, "CONECT");
        if (!is_bond && line.length > 0 && !is_named(line, "MASTER") && !is_named(line, "END")) {
            frame->has_closing_bonds = false;
            break;
        }
        frame->has_closing_bonds |= is_bond;
        frame->ends_file |= is_named(line, "END");
        gesso_stream_skip_lines(stream, 1);
        gesso_error cause;
        if (!gesso_pdb_read_header(&frame->header, line, &cause)) {
            return gesso_stream_pass_on(stream, &cause);
        }
    }
    return !stream->fault;
}

/* Models with numbers of their own are frames, whatever their atoms. Of a frame that is not whole,
 * only the first atom tells. */
static void compare_with_first(const pdb_frame *frame, bool is_whole) {
    const signature *first = &frame->file->first, *own = &frame->own;
    frame->source->is_joined |=
        frame->atom_count > 0 && gesso_source_compares(frame->source, frame->source->frame) &&
        !(first->has_model && own->has_model && first->model != own->model) &&
        (is_whole ? own->all_labels != first->all_labels
                  : own->first_labels != first->first_labels);
}

/* Reads to the end of the next model that has atoms, or of the file. */
static bool read_model(pdb_frame *frame) {
    gesso_stream *stream = &frame->source->stream;
    const record_layout layout = {frame->is_pqr, frame->is_pdbqt, !frame->builder};
    const gesso_records_desc records = {.record_bytes = sizeof(record),
                                        .parse = parse_line,
                                        .layout = &layout,
                                        .add = add_record,
                                        .user = frame};
    size_t atoms_before = frame->atom_count;
    frame->has_end = false;
    for (gesso_text line;
         gesso_read_records(stream, &records) && gesso_stream_peek(stream, &line);) {
        line = from_record_name(line);
        frame->is_open = find_kind(line) == RECORD_MODEL;
        frame->has_end = frame->atom_count > atoms_before;
        if (frame->has_end && frame->is_open) {
            return true;
        }
        gesso_stream_skip_lines(stream, 1);
        if (frame->is_open) {
            frame->own.has_model = true;
            gesso_field_int32(gesso_text_trim(gesso_text_after(line, strlen("MODEL"))),
                              &frame->own.model);
        }
        if (frame->has_end) {
            frame->ends_file = !is_named(line, "ENDMDL");
            return !is_named(line, "ENDMDL") || read_closing_records(frame);
        }
    }
    compare_with_first(frame, false);
    bool is_short = !frame->source->is_joined && frame->file->first_has_end &&
                    frame->source->frame > 0 && frame->atom_count < frame->file->first_atom_count;
    if (stream->fault || stream->is_truncated ||
        (is_short && (frame->atom_count > 0 || frame->is_open))) {
        return gesso_stream_cut(stream);
    }
    if (frame->is_open) {
        gesso_stream_warn(stream, "the last MODEL has no end: the file may be cut");
    }
    return true;
}

/* Serials start again in each copy, so its bonds are made as it ends. */
static bool read_copies(pdb_frame *frame) {
    gesso_error cause;
    do {
        size_t first_atom = frame->atom_count;
        if (!read_model(frame)) {
            return false;
        }
        if (frame->builder) {
            if (!gesso_pdb_add_bonds(&frame->header.bonds, frame->file->serials, first_atom,
                                     frame->builder, &cause)) {
                return gesso_stream_pass_on(&frame->source->stream, &cause);
            }
            gesso_builder_start_model(frame->builder);
        }
        gesso_pdb_bonds_free(&frame->header.bonds);
        frame->residue = (gesso_pdb_residue){0};
    } while (frame->has_end);
    return true;
}

/* A file that was joined on to a whole ensemble can only be one more frame. */
static void warn_of_sequel(const pdb_frame *frame) {
    gesso_source *source = frame->source;
    pdb_file *file = frame->file;
    if (source->frame != source->frame_count || source->may_be_joined || source->frame == 0) {
        return;
    }
    if (file->has_ended && frame->own.all_labels != file->first.all_labels) {
        gesso_warn(
            &source->stream.warnings,
            "%s: other atoms follow the END of its models; --select 'model 1 %zu' draws them "
            "with the first",
            source->name, source->frame + 1);
    }
    file->has_ended = frame->ends_file;
}

static void keep_header(pdb_frame *frame) {
    pdb_file *file = frame->file;
    gesso_moment moment = frame->header.moment;
    frame->header.bonds.atom_count = frame->atom_count;
    if (is_first_pass(frame)) {
        file->shared = frame->header;
        file->first_atom_count = frame->atom_count;
        file->first_has_end = frame->has_end;
        file->first = frame->own;
        frame->source->may_be_joined =
            !frame->joins_models && frame->has_end &&
            (frame->ends_file || (frame->is_open && !frame->own.has_model));
        frame->header = (gesso_pdb_header){0};
    }
    /* Only a short file's are shared, so that a frame is the same however far reading has gone. */
    if (frame->has_closing_bonds && file->shared.bonds.count == 0 &&
        gesso_stream_tell(&frame->source->stream).offset <= GESSO_LOOK_AHEAD_BYTES) {
        gesso_pdb_bonds_free(&file->shared.bonds);
        file->shared.bonds = frame->header.bonds;
        frame->header.bonds = (gesso_pdb_bonds){0};
    }
    if (frame->builder) {
        frame->builder->view.moment = moment;
        gesso_pdb_header_free(&file->own);
        file->own = frame->header;
        frame->header = (gesso_pdb_header){0};
    }
}

static bool add_columns(const pdb_frame *frame, gesso_error *error) {
    frame->builder->has_radii = frame->is_pqr;
    return frame->is_pqr || frame->is_pdbqt
               ? gesso_builder_add_column(frame->builder, gesso_text_from("charge"), error)
               : gesso_builder_add_occupancy(frame->builder, error);
}

static bool read_frame(gesso_source *source, gesso_builder *builder) {
    pdb_frame frame = {source,
                       source->state,
                       builder,
                       .is_pqr = source->reader == &gesso_pqr_reader,
                       .is_pdbqt = source->reader == &gesso_pdbqt_reader,
                       .joins_models = source->reader == &gesso_pdb_assembly_reader};
    gesso_error cause;
    if (builder && !add_columns(&frame, &cause)) {
        return gesso_stream_pass_on(&source->stream, &cause);
    }
    bool ok =
        (frame.joins_models ? read_copies(&frame) : read_model(&frame)) && frame.atom_count > 0;
    if (ok) {
        compare_with_first(&frame, true);
        warn_of_sequel(&frame);
        keep_header(&frame);
    }
    gesso_pdb_header_free(&frame.header);
    return ok;
}

/* ColabFold writes no header, and says so only in its files' names. */
static bool is_prediction(const gesso_source *source, const gesso_pdb_header *header) {
    const char *slash = strrchr(source->name, '/');
    gesso_text name = gesso_text_from(slash ? slash + 1 : source->name);
    return !header->is_measured &&
           (header->is_predicted || gesso_text_has_any_case(name, "alphafold") ||
            gesso_text_starts_with(name, "AF-"));
}

/* A crystal structure that has lost its header still has B factors all its own, and no hydrogen. */
static bool is_refined(const gesso_builder *builder) {
    enum {
        FEWEST_ATOMS = 50 /* of any protein's or nucleic acid's crystal */
    };
    size_t count = builder->view.atom_count, changes = 0, hydrogens = 0;
    for (size_t i = 1; i < count; i++) {
        changes += builder->b_factors[i] != builder->b_factors[i - 1];
        hydrogens += builder->atom_names.names[builder->name_indices[i]].text[0] == 'H';
    }
    return count >= FEWEST_ATOMS && changes > count / 2 && hydrogens == 0;
}

static bool complete_frame(gesso_source *source, gesso_builder *builder) {
    const pdb_file *file = source->state;
    const gesso_pdb_header *own = &file->own;
    /* A file that was joined on has records of its own. */
    const gesso_pdb_header *shared = source->is_joined ? own : &file->shared;
    builder->view.has_cell = own->has_cell || shared->has_cell;
    builder->view.cell = own->has_cell ? own->cell : shared->cell;
    if (!own->has_symmetry && !shared->has_symmetry && !shared->is_measured &&
        !is_refined(builder)) {
        gesso_cell_make_box(&builder->view.cell);
    }
    if (is_prediction(source, shared)) {
        gesso_note_plddt(builder);
    }
    const gesso_pdb_bonds *bonds = own->bonds.count > 0 ? &own->bonds : &shared->bonds;
    bool has_bonds = file->serials && bonds->atom_count == builder->view.atom_count;
    gesso_error cause;
    return (gesso_recipes_copy(&builder->recipes, &file->recipes, &cause) &&
            gesso_notes_apply(own->notes.count > 0 ? &own->notes : &shared->notes, builder,
                              &cause) &&
            (!has_bonds || gesso_pdb_add_bonds(bonds, file->serials, 0, builder, &cause))) ||
           gesso_stream_pass_on_at(&source->stream, GESSO_FAULT_BROKEN, 0, &cause);
}

static size_t last_atom_length(gesso_text before) {
    while (before.length > 0) {
        gesso_text line = from_record_name(gesso_take_last_line(&before));
        if (find_kind(line) == RECORD_ATOM) {
            return gesso_text_trim(line).length;
        }
    }
    return 0;
}

static bool is_cut(gesso_text before, gesso_text line) {
    static const char *const NAMES[] = {"ATOM",  "HETATM", "ANISOU", "TER",
                                        "MODEL", "ENDMDL", "CONECT", "MASTER"};
    line = from_record_name(line);
    record_kind kind = find_kind(line);
    if (kind != RECORD_OTHER) {
        return kind == RECORD_MODEL ||
               (kind == RECORD_ATOM && gesso_pdb_atom_is_cut(line, last_atom_length(before)));
    }
    for (size_t i = 0; i < GESSO_COUNT(NAMES); i++) {
        if (line.length > 0 && line.length <= strlen(NAMES[i]) &&
            memcmp(line.start, NAMES[i], line.length) == 0) {
            return true;
        }
    }
    if (gesso_text_starts_with(line, "CONECT")) {
        size_t length = gesso_text_trim(line).length;
        return length < ANISOU_WIDTH && (length - RECORD_NAME_WIDTH) % SERIAL_WIDTH != 0;
    }
    return gesso_text_starts_with(line, "ANISOU") && line.length < ANISOU_WIDTH;
}

static bool is_pqr_cut(gesso_text before, gesso_text line) {
    if (find_kind(from_record_name(line)) != RECORD_ATOM) {
        return is_cut(before, line);
    }
    gesso_site site;
    return !gesso_pqr_parse_atom(from_record_name(line), &site, NULL) ||
           (!gesso_row_is_short(before, line) && gesso_row_is_cut(before, line));
}

static void free_file(void *state) {
    pdb_file *file = state;
    gesso_pdb_header_free(&file->shared);
    gesso_pdb_header_free(&file->own);
    gesso_recipes_free(&file->recipes);
    free(file->serials);
}

const gesso_molecule_reader gesso_pdb_reader = {read_frame, complete_frame, is_cut,
                                                sizeof(pdb_file), .free_state = free_file};
const gesso_molecule_reader gesso_pdb_assembly_reader = {read_frame, complete_frame, is_cut,
                                                         sizeof(pdb_file), .free_state = free_file};
const gesso_molecule_reader gesso_pqr_reader = {read_frame, complete_frame, is_pqr_cut,
                                                sizeof(pdb_file), .free_state = free_file};
const gesso_molecule_reader gesso_pdbqt_reader = {read_frame, complete_frame, is_cut,
                                                  sizeof(pdb_file), .free_state = free_file};
