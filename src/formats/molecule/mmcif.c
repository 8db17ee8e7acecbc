/* PDBx/mmCIF files: atoms from atom_site, and assemblies from pdbx_struct_assembly_gen and
 * pdbx_struct_oper_list. The author's names and numbers win over the label_ ones. */
#include "formats/molecule/readers.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "formats/molecule/cif.h"
#include "molecule/elements.h"

#include <math.h>

enum {
    CARTN_X,
    CARTN_Y,
    CARTN_Z,
    B_FACTOR,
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
    "Cartn_x",       "Cartn_y",      "Cartn_z",           "B_iso_or_equiv",     "group_PDB",
    "type_symbol",   "label_alt_id", "pdbx_PDB_ins_code", "pdbx_PDB_model_num", "auth_atom_id",
    "label_atom_id", "auth_comp_id", "label_comp_id",     "auth_seq_id",        "label_seq_id",
    "auth_asym_id",  "label_asym_id"};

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

/* The values that tell one residue from the next. */
enum {
    KEY_NAME,
    KEY_NUMBER,
    KEY_INSERTION_CODE,
    KEY_CHAIN,
    KEY_LABEL,
    KEY_COUNT
};

typedef struct mmcif_reader {
    const gesso_molecule_desc *desc;
    gesso_builder *builder;
    gesso_names models; /* a model's rows need not be adjacent */
    uint32_t model;     /* of the latest row */
    size_t data_block;  /* the first with atoms */
    bool has_more_structures;
    gesso_name residue[KEY_COUNT];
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

static char first_character(gesso_text text) {
    return (char)(text.length ? text.start[0] : 0);
}

/* A number may end with its uncertainty in brackets. */
static bool parse_number(gesso_text text, double *value) {
    const char *end = gesso_text_end(text);
    const char *stop = gesso_parse_real(text.start, end, value);
    return stop && (stop == end || (*stop == '(' && end[-1] == ')')) &&
           fabs(*value) <= GESSO_LARGEST_COORDINATE;
}

static bool is_later_structure(const mmcif_reader *reader, const gesso_cif_row *row) {
    return reader->models.count > 0 && row->data_block != reader->data_block;
}

static bool start_residue(mmcif_reader *reader, const gesso_text key[KEY_COUNT],
                          gesso_error *error) {
    for (int i = 0; i < KEY_COUNT; i++) {
        if (!gesso_name_set(&reader->residue[i], key[i], error)) {
            return false;
        }
    }
    gesso_text text = key[KEY_NUMBER];
    int64_t number = 0;
    if (text.length &&
        (gesso_parse_integer(text.start, gesso_text_end(text), &number) != gesso_text_end(text) ||
         number < INT32_MIN || number > INT32_MAX)) {
        return gesso_fail(error, "'%.*s' is not a residue number", GESSO_QUOTE(text));
    }
    gesso_residue_desc residue = {
        .name = key[KEY_NAME],
        .chain = reader->residue[KEY_CHAIN],
        .label = reader->residue[key[KEY_LABEL].length ? KEY_LABEL : KEY_CHAIN],
        .number = (int32_t)number,
        .insertion_code = first_character(key[KEY_INSERTION_CODE])};
    return gesso_builder_add_residue(reader->builder, &residue, error);
}

static bool enter_residue(mmcif_reader *reader, const gesso_text *values, gesso_error *error) {
    const gesso_text key[KEY_COUNT] = {prefer_author(values, AUTH_RESIDUE),
                                       prefer_author(values, AUTH_NUMBER), values[INSERTION_CODE],
                                       prefer_author(values, AUTH_CHAIN), values[LABEL_CHAIN]};
    bool is_same = reader->builder->view.residue_count > 0;
    for (int i = 0; is_same && i < KEY_COUNT; i++) {
        is_same = name_equals(&reader->residue[i], key[i]);
    }
    return is_same || start_residue(reader, key, error);
}

static bool add_atom(mmcif_reader *reader, const gesso_text *values, gesso_error *error) {
    gesso_atom_desc atom = {.altloc = first_character(values[ALTLOC]),
                            .is_hetero = first_character(values[GROUP]) == 'H'};
    double number;
    for (int axis = 0; axis < 3; axis++) {
        gesso_text text = values[CARTN_X + axis];
        if (!parse_number(text, &number)) {
            return gesso_fail(error, "the atom's %s is %s%.*s", ATOM_COLUMNS[CARTN_X + axis],
                              text.length ? "not a finite coordinate: " : "missing",
                              GESSO_QUOTE(text));
        }
        atom.position[axis] = (float)number;
    }
    atom.b_factor = parse_number(values[B_FACTOR], &number) ? (float)number : 0;
    gesso_text symbol = values[SYMBOL];
    atom.element = gesso_element_find(first_character(symbol),
                                      (char)(symbol.length > 1 ? symbol.start[1] : 0));
    atom.element = atom.element ? atom.element : GESSO_ELEMENT_FROM_NAME;
    return gesso_name_set(&atom.name, prefer_author(values, AUTH_ATOM), error) &&
           enter_residue(reader, values, error) &&
           gesso_builder_add_atom(reader->builder, &atom, error);
}

static bool read_atom(void *user, const gesso_cif_row *row, gesso_error *error) {
    mmcif_reader *reader = user;
    if (is_later_structure(reader, row)) {
        reader->has_more_structures = true;
        return true;
    }
    reader->data_block = row->data_block;
    gesso_text model = row->values[MODEL];
    bool is_same = reader->models.count && name_equals(&reader->models.names[reader->model], model);
    if (!is_same && !gesso_names_add_text(&reader->models, model, &reader->model, error)) {
        return false;
    }
    return reader->model != reader->desc->frame || add_atom(reader, row->values, error);
}

static bool read_recipe(void *user, const gesso_cif_row *row, gesso_error *error) {
    mmcif_reader *reader = user;
    if (is_later_structure(reader, row)) {
        return true;
    }
    const gesso_text *values = row->values;
    gesso_recipe *recipe =
        gesso_recipes_add(&reader->builder->recipes, values[ASSEMBLY_ID], row->line, error);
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
        read.is_broken |= !parse_number(row->values[i], &read.rows[i / 4][i % 4]);
    }
    gesso_recipes *recipes = &reader->builder->recipes;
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

static const gesso_cif_category CATEGORIES[] = {
    {"_atom_site.", ATOM_COLUMNS, GESSO_COUNT(ATOM_COLUMNS), read_atom},
    {"_pdbx_struct_assembly_gen.", RECIPE_COLUMNS, GESSO_COUNT(RECIPE_COLUMNS), read_recipe},
    {"_pdbx_struct_oper_list.", OPERATOR_COLUMNS, GESSO_COUNT(OPERATOR_COLUMNS), read_operator},
};

bool gesso_read_mmcif(const gesso_molecule_desc *desc, gesso_builder *builder, gesso_error *error) {
    mmcif_reader reader = {.desc = desc, .builder = builder};
    bool ok = gesso_cif_read(desc->path, CATEGORIES, GESSO_COUNT(CATEGORIES), &reader, error);
    builder->view.model_count = reader.models.count;
    gesso_names_free(&reader.models);
    if (ok && reader.has_more_structures) {
        gesso_warn(&desc->warnings, "%s: only the first data block with atoms is read", desc->path);
    }
    return ok;
}
