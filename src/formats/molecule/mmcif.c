/* PDBx/mmCIF, as text or as BinaryCIF: atoms from atom_site, and assemblies from
 * pdbx_struct_assembly_gen and pdbx_struct_oper_list. The author's names and numbers win over the
 * label_ ones. The first frame read takes one pass over the file, which finds where the rest are.
 * Later data blocks with atoms are further models of each frame. */
#include "formats/molecule/readers.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/molecule/cell.h"
#include "formats/molecule/cif.h"
#include "formats/molecule/fields.h"
#include "formats/molecule/notes.h"
#include "molecule/elements.h"
#include "molecule/join.h"

#include <stdlib.h>

enum {
    CARTN_X,
    CARTN_Y,
    CARTN_Z,
    B_FACTOR,
    OCCUPANCY,
    GROUP,
    SYMBOL,
    ALTLOC,
    INSERTION_CODE,
    MODEL,
    /* Each author's column is followed by its label_ twin. */
    AUTH_ATOM,
    LABEL_ATOM,
    AUTH_RESIDUE,
    LABEL_RESIDUE,
    AUTH_NUMBER,
    LABEL_NUMBER,
    AUTH_CHAIN,
    LABEL_CHAIN
};
static const char *const ATOM_COLUMNS[] = {
    "Cartn_x",      "Cartn_y",       "Cartn_z",      "B_iso_or_equiv",    "occupancy",
    "group_PDB",    "type_symbol",   "label_alt_id", "pdbx_PDB_ins_code", "pdbx_PDB_model_num",
    "auth_atom_id", "label_atom_id", "auth_comp_id", "label_comp_id",     "auth_seq_id",
    "label_seq_id", "auth_asym_id",  "label_asym_id"};

enum {
    ASSEMBLY_ID,
    EXPRESSION,
    CHAIN_LIST
};
static const char *const RECIPE_COLUMNS[] = {"assembly_id", "oper_expression", "asym_id_list"};

enum {
    OPERATOR_ID = 12
};
static const char *const OPERATOR_COLUMNS[] = {"matrix[1][1]",
                                               "matrix[1][2]",
                                               "matrix[1][3]",
                                               "vector[1]",
                                               "matrix[2][1]",
                                               "matrix[2][2]",
                                               "matrix[2][3]",
                                               "vector[2]",
                                               "matrix[3][1]",
                                               "matrix[3][2]",
                                               "matrix[3][3]",
                                               "vector[3]",
                                               "id"};

static const char *const CELL_COLUMNS[] = {"length_a",    "length_b",   "length_c",
                                           "angle_alpha", "angle_beta", "angle_gamma"};

/* Helices, strands and links each have two ends, with these columns for one and then the other. */
enum {
    END_CHAIN = 0,
    END_NUMBER = 2,
    END_INSERTION_CODE = 4,
    END_COLUMNS,
    NOTE_TYPE = 2 * END_COLUMNS,
    LINK_ATOMS,
    LINK_SYMMETRIES = LINK_ATOMS + 2
};
static const char *const SPAN_COLUMNS[] = {
    "beg_auth_asym_id",      "beg_label_asym_id",     "beg_auth_seq_id",   "beg_label_seq_id",
    "pdbx_beg_PDB_ins_code", "end_auth_asym_id",      "end_label_asym_id", "end_auth_seq_id",
    "end_label_seq_id",      "pdbx_end_PDB_ins_code", "conf_type_id"};
static const char *const LINK_COLUMNS[] = {"ptnr1_auth_asym_id",
                                           "ptnr1_label_asym_id",
                                           "ptnr1_auth_seq_id",
                                           "ptnr1_label_seq_id",
                                           "pdbx_ptnr1_PDB_ins_code",
                                           "ptnr2_auth_asym_id",
                                           "ptnr2_label_asym_id",
                                           "ptnr2_auth_seq_id",
                                           "ptnr2_label_seq_id",
                                           "pdbx_ptnr2_PDB_ins_code",
                                           "conn_type_id",
                                           "ptnr1_label_atom_id",
                                           "ptnr2_label_atom_id",
                                           "ptnr1_symmetry",
                                           "ptnr2_symmetry"};

static const char *const METRIC_COLUMNS[] = {"type", "name"};

enum {
    COMPONENT,
    COMPONENT_ATOMS,
    BOND_ORDER = COMPONENT_ATOMS + 2,
    BOND_TYPE, /* the same, in the restraints of Refmac and Phenix */
    IS_AROMATIC
};
static const char *const COMPONENT_COLUMNS[] = {"comp_id",     "atom_id_1", "atom_id_2",
                                                "value_order", "type",      "pdbx_aromatic_flag"};

/* The values that tell one residue from the next. */
enum {
    KEY_NAME,
    KEY_NUMBER,
    KEY_INSERTION_CODE,
    KEY_CHAIN,
    KEY_LABEL,
    KEY_COUNT
};

/* A model's rows need not be adjacent, so other models' may lie among these. */
typedef struct model_rows {
    gesso_mark start;
    size_t first, count;
} model_rows;

typedef struct mmcif_reader {
    const gesso_cif_syntax *syntax;
    gesso_cif_reading reading;
    gesso_source *source;
    gesso_builder *builder;
    gesso_name residue[KEY_COUNT];

    gesso_names models;
    model_rows *rows; /* numbered as `models` */
    size_t rows_capacity, row_count;
    uint32_t model; /* of the latest row */

    /* Of the data blocks with atoms, in this pass over the file. */
    size_t block_count, latest_block;
    bool has_more_blocks;
    gesso_name block_model; /* of the latest row of a later block, and its place in that block */
    size_t block_frame, most_block_frames;

    gesso_recipes recipes;
    gesso_notes notes;
    gesso_order_table components;
    gesso_cell cell;
    bool has_cell, has_plddt;
} mmcif_reader;

static inline bool name_equals(const gesso_name *name, gesso_text text) {
    if (text.length >= sizeof name->text) {
        return false;
    }
    for (size_t i = 0; i < text.length; i++) {
        if (name->text[i] != text.start[i]) {
            return false;
        }
    }
    return name->text[text.length] == 0;
}

static gesso_text prefer_author(const gesso_text *values, int author_column) {
    return values[author_column + (values[author_column].length == 0)];
}

/* How many blocks with atoms come before the row's. */
static size_t blocks_before(const mmcif_reader *reader, const gesso_cif_row *row) {
    return reader->block_count -
           (reader->block_count > 0 && row->data_block == reader->latest_block);
}

/* The cell and the assemblies are those of the first structure, and are read once. */
static bool is_later_structure(const mmcif_reader *reader, const gesso_cif_row *row) {
    return reader->source->is_counted || blocks_before(reader, row) > 0;
}

static bool start_residue(mmcif_reader *reader, const gesso_text key[KEY_COUNT],
                          gesso_error *error) {
    for (int i = 0; i < KEY_COUNT; i++) {
        if (!gesso_name_set(&reader->residue[i], key[i], error)) {
            return false;
        }
    }
    gesso_text text = key[KEY_NUMBER];
    int32_t number = 0;
    if (text.length && !gesso_field_int32(text, &number)) {
        return gesso_fail(error, "'%.*s' is not a residue number", GESSO_QUOTE(text));
    }
    gesso_residue_desc residue = {
        .name = key[KEY_NAME],
        .chain = reader->residue[KEY_CHAIN],
        .label = reader->block_count > 1
                     ? GESSO_UNLISTED_LABEL
                     : reader->residue[key[KEY_LABEL].length ? KEY_LABEL : KEY_CHAIN],
        .number = number,
        .insertion_code = gesso_text_first(key[KEY_INSERTION_CODE])};
    return gesso_builder_add_residue(reader->builder, &residue, error);
}

static bool enter_residue(mmcif_reader *reader, const gesso_text *values, gesso_error *error) {
    const gesso_text key[KEY_COUNT] = {prefer_author(values, AUTH_RESIDUE),
                                       prefer_author(values, AUTH_NUMBER), values[INSERTION_CODE],
                                       prefer_author(values, AUTH_CHAIN), values[LABEL_CHAIN]};
    bool is_same = reader->builder->view.chain_count > reader->builder->first_open_chain;
    for (int i = 0; is_same && i < KEY_COUNT; i++) {
        is_same = name_equals(&reader->residue[i], key[i]);
    }
    return is_same || start_residue(reader, key, error);
}

static bool fail_coordinate(const mmcif_reader *reader, const gesso_cif_row *row, int column,
                            gesso_error *error) {
    gesso_text text = row->values[column];
    const char *fault = text.length    ? "not a finite coordinate: "
                        : row->numbers ? "missing, or not a finite coordinate"
                                       : "missing";
    gesso_fail(error, "the atom's %s is %s%.*s", ATOM_COLUMNS[column], fault, GESSO_QUOTE(text));
    return gesso_blame_numbered_atom(error, (int64_t)reader->builder->view.atom_count + 1,
                                     prefer_author(row->values, AUTH_ATOM));
}

static bool add_atom(mmcif_reader *reader, const gesso_cif_row *row, gesso_error *error) {
    const gesso_text *values = row->values;
    gesso_atom_desc atom = {.altloc = gesso_text_first(values[ALTLOC]),
                            .is_hetero = gesso_text_first(values[GROUP]) == 'H'};
    double number;
    for (int axis = 0; axis < 3; axis++) {
        if (!gesso_cif_number(row, CARTN_X + axis, &number)) {
            return fail_coordinate(reader, row, CARTN_X + axis, error);
        }
        atom.position[axis] = (float)number;
    }
    atom.b_factor = gesso_cif_number(row, B_FACTOR, &number) ? (float)number : 0;
    atom.value = gesso_cif_number(row, OCCUPANCY, &number) ? (float)number : NAN;
    if (reader->builder->view.atom_count == 0 && !isnan(atom.value) &&
        !gesso_builder_add_occupancy(reader->builder, error)) {
        return false;
    }
    gesso_text symbol = values[SYMBOL];
    atom.element =
        gesso_element_find(gesso_text_first(symbol), gesso_text_first(gesso_text_after(symbol, 1)));
    atom.element = atom.element ? atom.element : GESSO_ELEMENT_FROM_NAME;
    return gesso_name_set(&atom.name, prefer_author(values, AUTH_ATOM), error) &&
           enter_residue(reader, values, error) &&
           gesso_builder_add_atom(reader->builder, &atom, error);
}

static bool index_row(mmcif_reader *reader, const gesso_cif_row *row, size_t known_models,
                      gesso_error *error) {
    if (reader->model == known_models) {
        if (!gesso_reserve(&reader->rows, &reader->rows_capacity, known_models + 1,
                           sizeof(model_rows), error)) {
            return false;
        }
        reader->rows[known_models] = (model_rows){row->start, .first = reader->row_count};
    }
    model_rows *rows = &reader->rows[reader->model];
    rows->count = ++reader->row_count - rows->first;
    return true;
}

static bool read_later_atom(mmcif_reader *reader, const gesso_cif_row *row, bool starts_block,
                            gesso_error *error) {
    gesso_text model = row->values[MODEL];
    if (starts_block) {
        gesso_builder_start_model(reader->builder);
        reader->has_more_blocks = true;
    }
    if (starts_block || !name_equals(&reader->block_model, model)) {
        reader->block_frame = starts_block ? 0 : reader->block_frame + 1;
        reader->most_block_frames = GESSO_MAX(reader->most_block_frames, reader->block_frame + 1);
        if (!gesso_name_set(&reader->block_model, model, error)) {
            return false;
        }
    }
    return reader->block_frame != reader->source->frame || add_atom(reader, row, error);
}

static bool read_atom(void *user, const gesso_cif_row *row, gesso_error *error) {
    mmcif_reader *reader = user;
    bool is_first_pass = !reader->source->is_counted;
    bool starts_block = blocks_before(reader, row) == reader->block_count;
    reader->block_count += starts_block;
    reader->latest_block = row->data_block;
    if (reader->block_count > 1) {
        return read_later_atom(reader, row, starts_block, error);
    }
    gesso_text model = row->values[MODEL];
    size_t known_models = reader->models.count;
    bool is_same = known_models && name_equals(&reader->models.names[reader->model], model);
    if (!is_same && !gesso_names_add_text(&reader->models, model, &reader->model, error)) {
        return false;
    }
    return (!is_first_pass || index_row(reader, row, known_models, error)) &&
           (reader->model != reader->source->frame || add_atom(reader, row, error));
}

static bool read_recipe(void *user, const gesso_cif_row *row, gesso_error *error) {
    mmcif_reader *reader = user;
    if (is_later_structure(reader, row)) {
        return true;
    }
    const gesso_text *values = row->values;
    gesso_recipe *recipe =
        gesso_recipes_add(&reader->recipes, values[ASSEMBLY_ID], row->line, error);
    if (recipe && !values[CHAIN_LIST].length) {
        recipe->fault = "no chains are given";
    }
    return recipe && gesso_string_append(&recipe->labels, values[CHAIN_LIST], error) &&
           gesso_string_append(&recipe->expression, values[EXPRESSION], error);
}

static bool read_operator(void *user, const gesso_cif_row *row, gesso_error *error) {
    mmcif_reader *reader = user;
    if (is_later_structure(reader, row)) {
        return true;
    }
    gesso_operator read = {.line = row->line};
    for (int i = 0; i < OPERATOR_ID; i++) {
        read.is_broken |= !gesso_cif_number(row, i, &read.rows[i / 4][i % 4]);
    }
    gesso_recipes *recipes = &reader->recipes;
    uint32_t number;
    if (!gesso_names_add_text(&recipes->operator_ids, row->values[OPERATOR_ID], &number, error)) {
        return false;
    }
    if (number < recipes->operator_count) {
        recipes->operators[number].is_broken = true;
        return true;
    }
    return gesso_recipes_add_operator(recipes, &read, error);
}

static bool read_cell(void *user, const gesso_cif_row *row, gesso_error *error) {
    (void)error;
    mmcif_reader *reader = user;
    double parameters[GESSO_CELL_PARAMETERS];
    bool ok = !is_later_structure(reader, row);
    for (int i = 0; ok && i < GESSO_CELL_PARAMETERS; i++) {
        ok = gesso_cif_number(row, i, &parameters[i]);
    }
    if (ok) {
        reader->has_cell = gesso_cell_from_parameters(&reader->cell, parameters);
    }
    return true;
}

static bool add_note(mmcif_reader *reader, const gesso_cif_row *row, uint8_t kind,
                     gesso_error *error) {
    gesso_place ends[2] = {0};
    for (int i = 0; i < 2; i++) {
        const gesso_text *values = row->values + i * END_COLUMNS;
        ends[i].chain = prefer_author(values, END_CHAIN);
        ends[i].insertion_code = gesso_text_first(values[END_INSERTION_CODE]);
        ends[i].atom = kind == GESSO_NOTE_LINK ? row->values[LINK_ATOMS + i] : ends[i].atom;
        if (!gesso_field_int32(prefer_author(values, END_NUMBER), &ends[i].number)) {
            return true;
        }
    }
    reader->notes.model = (uint32_t)blocks_before(reader, row);
    reader->notes.is_by_model = true;
    return reader->source->is_counted || gesso_notes_add(&reader->notes, kind, ends, error);
}

/* Files made with DSSP also list strands, turns and polyproline stretches here. */
static bool read_conformation(void *user, const gesso_cif_row *row, gesso_error *error) {
    gesso_text type = row->values[NOTE_TYPE];
    if (gesso_text_starts_any_case(type, "STRN")) {
        return add_note(user, row, GESSO_SECONDARY_STRAND, error);
    }
    return !gesso_text_starts_any_case(type, "HELX") || gesso_text_has_any_case(type, "_PP_") ||
           gesso_text_has_any_case(type, "_N") || add_note(user, row, GESSO_SECONDARY_HELIX, error);
}

static bool read_strand(void *user, const gesso_cif_row *row, gesso_error *error) {
    return add_note(user, row, GESSO_SECONDARY_STRAND, error);
}

static bool read_link(void *user, const gesso_cif_row *row, gesso_error *error) {
    gesso_text symmetries[2];
    for (int i = 0; i < 2; i++) {
        gesso_text given = row->values[LINK_SYMMETRIES + i];
        symmetries[i] = given.length ? given : gesso_text_from("1_555");
    }
    bool is_in_one_copy = gesso_texts_equal(symmetries[0], symmetries[1]);
    gesso_text type = row->values[NOTE_TYPE];
    bool is_bond =
        gesso_text_starts_any_case(type, "covale") || gesso_text_starts_any_case(type, "disulf");
    return !is_bond || !is_in_one_copy || add_note(user, row, GESSO_NOTE_LINK, error);
}

static bool read_metric(void *user, const gesso_cif_row *row, gesso_error *error) {
    (void)error;
    mmcif_reader *reader = user;
    for (size_t i = 0; i < GESSO_COUNT(METRIC_COLUMNS) && !is_later_structure(reader, row); i++) {
        reader->has_plddt |= gesso_text_has_any_case(row->values[i], "pLDDT");
    }
    return true;
}

static bool read_component_bond(void *user, const gesso_cif_row *row, gesso_error *error) {
    static const char *const ORDERS[] = {"sing", "doub", "trip", "arom"};
    mmcif_reader *reader = user;
    const gesso_text *values = row->values;
    gesso_text text = values[values[BOND_ORDER].length ? BOND_ORDER : BOND_TYPE];
    gesso_bond_order order = GESSO_BOND_UNKNOWN;
    for (size_t i = 0; i < GESSO_COUNT(ORDERS); i++) {
        order =
            gesso_text_starts_any_case(text, ORDERS[i]) ? GESSO_BOND_SINGLE + (unsigned)i : order;
    }
    order = gesso_text_starts_any_case(values[IS_AROMATIC], "Y") ? GESSO_BOND_AROMATIC : order;
    return !order || gesso_order_table_add(&reader->components, values[COMPONENT],
                                           values + COMPONENT_ATOMS, order, error);
}

#define COLUMNS(names) names, GESSO_COUNT(names)
static const gesso_cif_category CATEGORIES[] = {
    {"_atom_site.", COLUMNS(ATOM_COLUMNS), OCCUPANCY + 1, read_atom},
    {"_pdbx_struct_assembly_gen.", COLUMNS(RECIPE_COLUMNS), 0, read_recipe},
    {"_pdbx_struct_oper_list.", COLUMNS(OPERATOR_COLUMNS), OPERATOR_ID, read_operator},
    {"_cell.", COLUMNS(CELL_COLUMNS), GESSO_CELL_PARAMETERS, read_cell},
    {"_struct_conf.", COLUMNS(SPAN_COLUMNS), 0, read_conformation},
    {"_struct_sheet_range.", COLUMNS(SPAN_COLUMNS), 0, read_strand},
    {"_struct_conn.", COLUMNS(LINK_COLUMNS), 0, read_link},
    {"_ma_qa_metric.", COLUMNS(METRIC_COLUMNS), 0, read_metric},
    {"_chem_comp_bond.", COLUMNS(COMPONENT_COLUMNS), 0, read_component_bond},
};
_Static_assert(GESSO_COUNT(CATEGORIES) <= GESSO_CIF_MOST_CATEGORIES, "the parser has no room");

static bool read_frame(gesso_source *source, gesso_builder *builder) {
    mmcif_reader *reader = source->state;
    reader->builder = builder;
    reader->block_count = 0;
    if (source->is_counted && reader->has_more_blocks) {
        reader->syntax->destroy_file(reader->reading.file);
        reader->reading.file = NULL;
        return gesso_stream_seek(&source->stream, source->marks[0]) &&
               reader->syntax->read_file(&reader->reading);
    }
    if (source->is_counted) {
        const model_rows *rows = &reader->rows[source->frame];
        return reader->syntax->read_rows(&reader->reading, rows->start, rows->count);
    }
    reader->source = source;
    reader->syntax = source->reader->is_binary ? &gesso_cif_binary : &gesso_cif_text;
    reader->reading = (gesso_cif_reading){&source->stream, COLUMNS(CATEGORIES), reader, NULL};
    bool ok = reader->syntax->read_file(&reader->reading);
    size_t count = reader->models.count;
    /* After a cut, the last model is whole only if it is as long as the first. */
    bool is_whole =
        ok || count == 0 || (count > 1 && reader->rows[count - 1].count >= reader->rows[0].count);
    source->frame_count = GESSO_MAX(count, reader->most_block_frames) - !is_whole;
    return ok;
}

static bool complete_frame(gesso_source *source, gesso_builder *builder) {
    const mmcif_reader *reader = source->state;
    builder->view.has_cell = reader->has_cell;
    builder->view.cell = reader->cell;
    if (reader->has_plddt) {
        gesso_note_plddt(builder);
    }
    gesso_error cause;
    /* A later block may have more frames than the one that the assemblies are for. */
    bool has_first_block = source->frame < reader->models.count;
    return ((!has_first_block || gesso_recipes_copy(&builder->recipes, &reader->recipes, &cause)) &&
            gesso_order_table_add_all(&builder->components, &reader->components, &cause) &&
            gesso_notes_apply(&reader->notes, builder, &cause)) ||
           gesso_stream_pass_on_at(&source->stream, GESSO_FAULT_BROKEN, 0, &cause);
}

static void free_reader(void *state) {
    mmcif_reader *reader = state;
    if (reader->reading.file) {
        reader->syntax->destroy_file(reader->reading.file);
    }
    gesso_names_free(&reader->models);
    free(reader->rows);
    gesso_recipes_free(&reader->recipes);
    gesso_notes_free(&reader->notes);
    gesso_order_table_release(&reader->components);
}

const gesso_molecule_reader gesso_mmcif_reader = {read_frame, complete_frame,
                                                  .state_bytes = sizeof(mmcif_reader),
                                                  .free_state = free_reader, .finds_frames = true};

const gesso_molecule_reader gesso_bcif_reader = {read_frame,
                                                 complete_frame,
                                                 .state_bytes = sizeof(mmcif_reader),
                                                 .free_state = free_reader,
                                                 .is_binary = true,
                                                 .finds_frames = true};
