/* PDB files. Slices of one block of lines are parsed into records on all cores, while one core
 * adds the records of the block before to the molecule, in order, and reads the block after. */
#include "formats/molecule/readers.h"

#include "base/error.h"
#include "base/lines.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "formats/molecule/pdb_assembly.h"
#include "formats/molecule/pdb_atom.h"

#include <stdlib.h>

enum {
    SLICE_COUNT = 8,
    /* How far reading goes on past the wanted model, to count models and to find a cut. */
    LOOK_AHEAD_BLOCKS = (32 << 20) / GESSO_LINE_BLOCK_BYTES,
    RECORD_NAME_WIDTH = 6,
    SERIAL_WIDTH = 5,
    ANISOU_WIDTH = 70
};

static const char ASSEMBLY_REMARK[] = "REMARK 350";
static const char CUT_SHORT[] = "the file ends in the middle of a record";

typedef enum record_kind {
    RECORD_IGNORED,
    RECORD_ATOM,
    RECORD_TERMINATOR,
    RECORD_MODEL,
    RECORD_END,
    RECORD_ASSEMBLY,
    RECORD_FAULT
} record_kind;

typedef struct record {
    record_kind kind;
    uint32_t line; /* from the slice's start */
    union {
        gesso_pdb_atom atom;
        gesso_text remark;
        const char *fault;
    };
} record;

typedef struct slice {
    gesso_text text;
    record *records;
    size_t count, capacity;
    uint32_t line_count;
    gesso_text last_atom;
    bool out_of_memory;
} slice;

typedef struct block {
    gesso_line_block lines;
    slice slices[SLICE_COUNT];
} block;

typedef struct pdb_reader {
    const gesso_molecule_desc *desc;
    gesso_builder *builder;
    gesso_error *error;
    bool joins_models;
    gesso_lines *lines;
    block blocks[2];
    block *parsing;
    block *adding; /* then refilled */
    bool failed;

    size_t lines_before; /* the slice in hand */
    size_t model;
    bool model_has_atoms, model_is_open, follows_terminator;
    size_t last_atom_length;
    gesso_pdb_residue residue; /* all zero where the next atom must start one */
    gesso_name first_atom_name;
    gesso_pdb_numbering numbering;
    gesso_pdb_remark remark;
} pdb_reader;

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
    if (line.length > 0 && line.start[0] == 0) {
        return RECORD_FAULT;
    }
    return gesso_text_starts_with(line, ASSEMBLY_REMARK) ? RECORD_ASSEMBLY : RECORD_IGNORED;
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

static void parse_slice(slice *shared) {
    /* A copy, because neighbouring slices share cache lines. */
    slice own = {.text = shared->text, .records = shared->records, .capacity = shared->capacity};
    while (own.text.length > 0) {
        gesso_text line = from_record_name(gesso_take_line(&own.text));
        record_kind kind = find_kind(line);
        own.line_count++;
        if (kind == RECORD_IGNORED) {
            continue;
        }
        if (own.count == own.capacity &&
            !gesso_reserve(&own.records, &own.capacity, own.count + 1, sizeof(record), NULL)) {
            own.out_of_memory = true;
            break;
        }
        record *parsed = &own.records[own.count++];
        const char *fault = kind == RECORD_FAULT ? "zero bytes in place of a record" : NULL;
        if (kind == RECORD_ATOM) {
            fault = gesso_pdb_parse_atom(line, &parsed->atom);
            own.last_atom = line;
        } else if (kind == RECORD_ASSEMBLY) {
            parsed->remark =
                gesso_text_between(line.start + strlen(ASSEMBLY_REMARK), gesso_text_end(line));
        }
        parsed->kind = fault ? RECORD_FAULT : kind;
        parsed->line = own.line_count;
        if (fault) {
            parsed->fault = fault;
            break;
        }
    }
    *shared = own;
}

static bool add_atom(pdb_reader *reader, const gesso_pdb_atom *parsed, gesso_error *error) {
    /* Where asterisks hide the number, a residue ends when its first atom's name comes again. */
    bool starts_residue = memcmp(&parsed->residue, &reader->residue, sizeof reader->residue) != 0 ||
                          (parsed->residue.number[0] == '*' &&
                           strcmp(parsed->atom.name.text, reader->first_atom_name.text) == 0);
    if (starts_residue || reader->builder->view.residue_count == 0) {
        gesso_residue_desc residue;
        if (!gesso_pdb_decode_residue(&parsed->residue, &reader->builder->recipes.labels,
                                      &reader->numbering, &residue, error)) {
            return false;
        }
        residue.follows_terminator = reader->follows_terminator;
        if (!gesso_builder_add_residue(reader->builder, &residue, error)) {
            return false;
        }
        reader->residue = parsed->residue;
        reader->first_atom_name = parsed->atom.name;
        reader->follows_terminator = false;
    }
    return gesso_builder_add_atom(reader->builder, &parsed->atom, error);
}

static void end_model(pdb_reader *reader) {
    reader->residue = (gesso_pdb_residue){0};
    if (reader->joins_models) {
        gesso_builder_close_chains(reader->builder);
    } else if (reader->model_has_atoms) {
        reader->model++;
        reader->model_has_atoms = false;
    }
}

static bool add_record(pdb_reader *reader, const record *added, gesso_error *error) {
    switch (added->kind) {
    case RECORD_ATOM:
        reader->model_has_atoms = true;
        return reader->model != reader->desc->frame || add_atom(reader, &added->atom, error);
    case RECORD_TERMINATOR:
        reader->follows_terminator = true;
        reader->residue = (gesso_pdb_residue){0};
        return true;
    case RECORD_MODEL:
    case RECORD_END:
        reader->model_is_open = added->kind == RECORD_MODEL;
        end_model(reader);
        return true;
    case RECORD_ASSEMBLY:
        /* Some programs repeat the header before every frame. */
        return reader->joins_models || reader->model > 0 ||
               gesso_pdb_read_remark(&reader->remark, added->remark,
                                     reader->lines_before + added->line, &reader->builder->recipes,
                                     error);
    default:
        return gesso_fail(error, "%s", added->fault);
    }
}

static bool add_slice(pdb_reader *reader, const slice *added) {
    const char *path = reader->desc->path;
    if (added->out_of_memory) {
        return gesso_fail_at(reader->error, path, 0, "out of memory");
    }
    gesso_error cause;
    for (size_t i = 0; i < added->count; i++) {
        if (!add_record(reader, &added->records[i], &cause)) {
            return gesso_fail_at(reader->error, path, reader->lines_before + added->records[i].line,
                                 "%s", cause.message);
        }
    }
    reader->lines_before += added->line_count;
    if (added->last_atom.length) {
        reader->last_atom_length = gesso_text_trim(added->last_atom).length;
    }
    return true;
}

/* Whether the last line, which has no newline, stops short. */
static bool is_cut(const pdb_reader *reader, gesso_text line) {
    static const char *const NAMES[] = {"ATOM",  "HETATM", "ANISOU", "TER",
                                        "MODEL", "ENDMDL", "CONECT", "MASTER"};
    record_kind kind = find_kind(line);
    if (kind != RECORD_IGNORED) {
        return kind == RECORD_MODEL ||
               (kind == RECORD_ATOM && gesso_pdb_atom_is_cut(line, reader->last_atom_length));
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

/* Splits off the last line of text that ends in a newline. */
static gesso_text take_last_line(gesso_text *text) {
    const char *end = gesso_text_end(*text);
    const char *newline = memrchr(text->start, '\n', text->length - 1);
    *text = gesso_text_between(text->start, newline ? newline + 1 : text->start);
    return gesso_text_between(gesso_text_end(*text), end);
}

static bool add_block(pdb_reader *reader, block *added) {
    for (size_t i = 0; i < SLICE_COUNT; i++) {
        if (!add_slice(reader, &added->slices[i])) {
            return false;
        }
    }
    if (!added->lines.newline_added) {
        return true;
    }
    slice *last = &added->slices[0];
    last->text = take_last_line(&added->lines.text);
    if (is_cut(reader, from_record_name((gesso_text){last->text.start, last->text.length - 1}))) {
        return gesso_fail_at(reader->error, reader->desc->path, reader->lines_before + 1,
                             CUT_SHORT);
    }
    parse_slice(last);
    return add_slice(reader, last);
}

/* A last line with no newline is kept out of the slices, for add_block to judge. */
static bool read_block(pdb_reader *reader, block *filled) {
    if (!gesso_lines_read(reader->lines, &filled->lines, reader->error)) {
        return false;
    }
    gesso_text rest = filled->lines.text;
    if (filled->lines.newline_added) {
        take_last_line(&rest);
    }
    for (size_t i = 0; i < SLICE_COUNT; i++) {
        const char *start = rest.start;
        if (rest.length > 0) {
            size_t share = (rest.length - 1) / (SLICE_COUNT - i);
            rest = (gesso_text){start + share, rest.length - share};
            gesso_take_line(&rest);
        }
        filled->slices[i].text = gesso_text_between(start, rest.start);
    }
    return true;
}

static void run_task(void *user, size_t index, size_t thread) {
    (void)thread;
    pdb_reader *reader = user;
    if (index > 0) {
        parse_slice(&reader->parsing->slices[index - 1]);
    } else {
        reader->failed = !add_block(reader, reader->adding) ||
                         (!reader->parsing->lines.is_last && !read_block(reader, reader->adding));
    }
}

static bool finish_file(pdb_reader *reader, block *last) {
    if (!add_block(reader, last)) {
        return false;
    }
    if (reader->model_is_open) {
        gesso_warn(&reader->desc->warnings, "%s: the last MODEL has no end: the file may be cut",
                   reader->desc->path);
    }
    reader->builder->view.model_count = reader->model + reader->model_has_atoms;
    return true;
}

static bool read_blocks(pdb_reader *reader) {
    reader->parsing = &reader->blocks[0];
    reader->adding = &reader->blocks[1];
    if (!read_block(reader, reader->parsing)) {
        return false;
    }
    if (reader->parsing->lines.is_last) {
        /* Starting threads would cost a small file more than they save. */
        for (size_t i = 0; i < SLICE_COUNT; i++) {
            parse_slice(&reader->parsing->slices[i]);
        }
        return finish_file(reader, reader->parsing);
    }
    for (size_t blocks_past = 0; blocks_past < LOOK_AHEAD_BLOCKS;) {
        gesso_parallel_for(1 + SLICE_COUNT, run_task, reader);
        if (reader->failed) {
            return false;
        }
        block *parsed = reader->parsing;
        if (parsed->lines.is_last) {
            return finish_file(reader, parsed);
        }
        reader->parsing = reader->adding;
        reader->adding = parsed;
        blocks_past += !reader->desc->count_models && reader->model > reader->desc->frame;
    }
    return true;
}

static bool read_file(pdb_reader *reader) {
    reader->lines = gesso_lines_open(reader->desc->path, reader->error);
    bool ok = reader->lines && read_blocks(reader);
    gesso_lines_close(reader->lines);
    for (size_t i = 0; i < SLICE_COUNT; i++) {
        free(reader->blocks[0].slices[i].records);
        free(reader->blocks[1].slices[i].records);
    }
    return ok;
}

bool gesso_read_pdb(const gesso_molecule_desc *desc, gesso_builder *builder, gesso_error *error) {
    return read_file(&(pdb_reader){.desc = desc, .builder = builder, .error = error});
}

bool gesso_read_pdb_assembly(const gesso_molecule_desc *desc, gesso_builder *builder,
                             gesso_error *error) {
    return read_file(
        &(pdb_reader){.desc = desc, .builder = builder, .error = error, .joins_models = true});
}
