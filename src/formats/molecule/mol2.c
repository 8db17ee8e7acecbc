/* Tripos MOL2 files: the MOLECULE, ATOM, BOND and CRYSIN sections. */
#include "formats/molecule/readers.h"

#include "base/error.h"

#include "base/memory.h"
#include "formats/molecule/atom_ids.h"
#include "formats/molecule/cell.h"
#include "formats/molecule/fields.h"
#include "formats/molecule/records.h"
#include "molecule/classify.h"

enum {
    BOND_FIELDS = 4
};

static const char SECTION_PREFIX[] = "@<TRIPOS>";

typedef struct atom_record {
    gesso_site site;
    gesso_text type;
    int64_t id;
} atom_record;

typedef struct bond_record {
    int64_t ends[2];
    gesso_bond_order order;
    bool is_connected;
} bond_record;

typedef struct mol2_molecule {
    gesso_stream *stream;
    gesso_builder *builder;
    gesso_atom_ids ids;
    size_t stated_atoms, atom_count, bond_count;
    int64_t stated_bonds;
} mol2_molecule;

/* Comments and blank lines are passed over, and a section's title ends the one before. */
static gesso_line_kind find_line_kind(gesso_text line) {
    const char *first = gesso_skip_space(line.start, gesso_text_end(line));
    if (first == gesso_text_end(line) || *first == '#') {
        return GESSO_LINE_IGNORED;
    }
    /* Joining files leaves a byte-order mark before a title. */
    bool may_be_title = *first == '@' || (unsigned char)*first > 0x7f;
    return may_be_title && gesso_text_has_any_case(line, SECTION_PREFIX) ? GESSO_LINE_STOP
                                                                         : GESSO_LINE_RECORD;
}

static gesso_line_kind parse_nothing(const void *layout, gesso_text line, void *record,
                                     gesso_error *error) {
    (void)layout;
    (void)record;
    (void)error;
    return find_line_kind(line);
}

static bool count_record(void *count, const void *record, size_t line, gesso_error *error) {
    (void)record;
    (void)line;
    (void)error;
    ++*(size_t *)count;
    return true;
}

/* SYBYL's types start with a symbol. For those of other force fields the atom's name decides. */
static uint8_t element_of_type(gesso_text type) {
    const char *point = memchr(type.start, '.', type.length);
    gesso_text symbol = gesso_text_between(type.start, point ? point : gesso_text_end(type));
    if (gesso_text_equals_any_case(symbol, "LP")) {
        return GESSO_ELEMENT_OF_SITE;
    }
    if (gesso_text_equals_any_case(symbol, "Du")) {
        return 0;
    }
    bool is_sybyl =
        point || symbol.length == 1 ||
        (symbol.length == 2 && gesso_is_upper(symbol.start[0]) && gesso_is_lower(symbol.start[1]));
    uint8_t element = is_sybyl ? gesso_element_by_symbol(symbol) : 0;
    return element ? element : GESSO_ELEMENT_FROM_NAME;
}

/* A substructure named "ALA12" is residue 12. */
static void split_residue_name(gesso_site *site) {
    gesso_text name = site->residue_name;
    size_t letters = 0;
    while (letters < name.length && gesso_is_letter(name.start[letters])) {
        letters++;
    }
    int32_t number;
    if (letters == name.length || !gesso_field_int32(gesso_text_after(name, letters), &number)) {
        return;
    }
    gesso_name stem;
    bool is_residue =
        letters == 3 || (gesso_name_set(&stem, (gesso_text){name.start, letters}, NULL) &&
                         gesso_kind_by_name(stem.text) != GESSO_RESIDUE_LIGAND);
    if (is_residue) {
        site->residue_name.length = letters;
        site->residue_number = number;
    }
}

static gesso_line_kind parse_atom(const void *layout, gesso_text line, void *record,
                                  gesso_error *error) {
    (void)layout;
    gesso_line_kind kind = find_line_kind(line);
    if (kind != GESSO_LINE_RECORD) {
        return kind;
    }
    atom_record *parsed = record;
    gesso_site *site = &parsed->site;
    *site = (gesso_site){0};
    gesso_text id = gesso_text_next_word(&line);
    if (!gesso_field_integer(id, &parsed->id)) {
        return gesso_fail(error, "'%.*s' is not an atom's number", GESSO_QUOTE(id));
    }
    gesso_text name = gesso_text_next_word(&line);
    if (!gesso_take_position(&line, site->atom.position, error)) {
        return gesso_blame_atom(error, id, name);
    }
    if (!gesso_name_set(&site->atom.name, name, error)) {
        return GESSO_LINE_FAULT;
    }
    gesso_text type = gesso_text_next_word(&line);
    if (type.length == 0) {
        return gesso_fail(error, "the atom has no type");
    }
    site->atom.element = element_of_type(type);
    parsed->type = (gesso_text){type.start, GESSO_MIN(type.length, sizeof(gesso_name) - 1)};
    gesso_field_int32(gesso_text_next_word(&line), &site->residue_number);
    site->residue_name = gesso_text_next_word(&line);
    split_residue_name(site);
    double charge;
    site->atom.value = gesso_take_number(&line, &charge) && fabs(charge) <= GESSO_LARGEST_COORDINATE
                           ? (float)charge
                           : NAN;
    return GESSO_LINE_RECORD;
}

static bool add_atom(void *user, const void *record, size_t line, gesso_error *error) {
    (void)line;
    mol2_molecule *molecule = user;
    const atom_record *added = record;
    bool starts_charges = molecule->atom_count++ == 0 && !isnan(added->site.atom.value);
    return (!starts_charges ||
            gesso_builder_add_column(molecule->builder, gesso_text_from("charge"), error)) &&
           gesso_atom_ids_add(&molecule->ids, added->id, error) &&
           gesso_builder_add_site(molecule->builder, &added->site, error) &&
           gesso_builder_set_type(molecule->builder, added->type, error);
}

static gesso_bond_order order_of_type(gesso_text type) {
    if (type.length == 1 && type.start[0] >= '1' && type.start[0] <= '3') {
        return (gesso_bond_order)(type.start[0] - '0');
    }
    return gesso_text_equals_any_case(type, "ar")   ? GESSO_BOND_AROMATIC
           : gesso_text_equals_any_case(type, "am") ? GESSO_BOND_SINGLE
                                                    : GESSO_BOND_UNKNOWN;
}

static gesso_line_kind parse_bond(const void *layout, gesso_text line, void *record,
                                  gesso_error *error) {
    (void)layout;
    gesso_line_kind kind = find_line_kind(line);
    if (kind != GESSO_LINE_RECORD) {
        return kind;
    }
    bond_record *parsed = record;
    gesso_text_next_word(&line);
    if (!gesso_field_integer(gesso_text_next_word(&line), &parsed->ends[0]) ||
        !gesso_field_integer(gesso_text_next_word(&line), &parsed->ends[1])) {
        return gesso_fail(error, "a bond needs the numbers of two atoms");
    }
    gesso_text type = gesso_text_next_word(&line);
    parsed->is_connected = !gesso_text_equals(type, "nc");
    parsed->order = order_of_type(type);
    return GESSO_LINE_RECORD;
}

static bool add_bond(void *user, const void *record, size_t line, gesso_error *error) {
    (void)line;
    mol2_molecule *molecule = user;
    const bond_record *added = record;
    molecule->bond_count++;
    return !added->is_connected || gesso_add_bond_by_ids(molecule->builder, &molecule->ids,
                                                         added->ends, added->order, error);
}

static bool count_section(gesso_stream *stream, size_t *count) {
    return gesso_read_records(
        stream, &(gesso_records_desc){.parse = parse_nothing, .add = count_record, .user = count});
}

static bool is_section(gesso_text title, const char *name) {
    const char *bracket = memchr(title.start, '>', title.length);
    return bracket &&
           gesso_text_equals_any_case(
               gesso_text_trim(gesso_text_between(bracket + 1, gesso_text_end(title))), name);
}

static bool read_section(mol2_molecule *molecule, gesso_text title) {
    gesso_stream *stream = molecule->stream;
    gesso_builder *builder = molecule->builder;
    if (is_section(title, "ATOM")) {
        gesso_records_desc atoms = {.record_bytes = sizeof(atom_record),
                                    .parse = parse_atom,
                                    .add = add_atom,
                                    .user = molecule};
        return builder ? gesso_read_records(stream, &atoms)
                       : count_section(stream, &molecule->atom_count);
    }
    if (is_section(title, "BOND")) {
        gesso_records_desc bonds = {.record_bytes = sizeof(bond_record),
                                    .parse = parse_bond,
                                    .add = add_bond,
                                    .user = molecule};
        return builder ? gesso_read_records(stream, &bonds)
                       : count_section(stream, &molecule->bond_count);
    }
    gesso_text line;
    double parameters[GESSO_CELL_PARAMETERS];
    if (builder && is_section(title, "CRYSIN") && gesso_stream_peek(stream, &line) &&
        gesso_take_numbers(&line, parameters, GESSO_CELL_PARAMETERS) == GESSO_CELL_PARAMETERS) {
        builder->view.has_cell = gesso_cell_from_parameters(&builder->view.cell, parameters);
    }
    size_t ignored = 0;
    return count_section(stream, &ignored);
}

/* The name may be blank, or anything. The counts are on the next line. */
static bool read_counts(mol2_molecule *molecule) {
    gesso_stream *stream = molecule->stream;
    gesso_text line;
    bool has_name = false;
    do {
        if (!gesso_stream_need(stream, &line)) {
            return false;
        }
        bool is_counts = has_name && find_line_kind(line) != GESSO_LINE_IGNORED;
        has_name |= !gesso_text_starts_with(line, "# ");
        line.length *= is_counts;
    } while (line.length == 0);
    gesso_error cause;
    if (!gesso_field_atom_count(gesso_text_next_word(&line), &molecule->stated_atoms, &cause)) {
        return gesso_stream_pass_on(stream, &cause);
    }
    gesso_field_integer(gesso_text_next_word(&line), &molecule->stated_bonds);
    size_t ignored = 0;
    return count_section(stream, &ignored);
}

static bool read_molecule(mol2_molecule *molecule) {
    gesso_stream *stream = molecule->stream;
    gesso_text title;
    size_t ignored = 0;
    do {
        if (!count_section(stream, &ignored) || !gesso_stream_next(stream, &title)) {
            return false;
        }
    } while (!is_section(title, "MOLECULE"));
    size_t first_line = stream->line;
    bool ok = read_counts(molecule);
    while (ok && gesso_stream_peek(stream, &title) && !is_section(title, "MOLECULE")) {
        ok = gesso_stream_skip_lines(stream, 1) && read_section(molecule, title);
    }
    bool is_short = molecule->atom_count < molecule->stated_atoms ||
                    (int64_t)molecule->bond_count < molecule->stated_bonds;
    if (!ok || (!is_short && molecule->atom_count == molecule->stated_atoms)) {
        return ok;
    }
    bool is_cut = is_short && stream->rest.length == 0;
    gesso_error cause;
    gesso_fail(&cause, "%sthe molecule has %zu of %zu atoms and %zu of %lld bonds",
               is_cut ? "the file is cut short: " : "", molecule->atom_count,
               molecule->stated_atoms, molecule->bond_count, (long long)molecule->stated_bonds);
    return gesso_stream_pass_on_at(stream, is_cut ? GESSO_FAULT_CUT : GESSO_FAULT_BROKEN,
                                   first_line, &cause);
}

static bool read_frame(gesso_source *source, gesso_builder *builder) {
    mol2_molecule molecule = {&source->stream, .builder = builder};
    bool ok = read_molecule(&molecule);
    gesso_names_free(&molecule.ids.others);
    if (builder) {
        builder->view.has_all_bonds = molecule.bond_count > 0;
    }
    return ok;
}

/* A bond's line is numbers alone up to its type, and a cut title is none that is known. */
static bool is_cut(gesso_text before, gesso_text line) {
    (void)before;
    double numbers[BOND_FIELDS];
    gesso_text rest = line;
    size_t count = gesso_take_numbers(&rest, numbers, BOND_FIELDS);
    return gesso_text_trim(line).start[0] == '@' ||
           (count < BOND_FIELDS && gesso_text_trim(rest).length == 0);
}

const gesso_molecule_reader gesso_mol2_reader = {read_frame, .cut_test = is_cut};
