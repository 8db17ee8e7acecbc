/* The CIF of small molecules and minerals: a cell, symmetry, and sites in fractions of the cell.
 * Each data block with sites is a frame. The first read keeps what all blocks say. */
#include "formats/molecule/readers.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/molecule/cell.h"
#include "formats/molecule/cif.h"
#include "formats/molecule/fields.h"
#include "formats/molecule/space_group.h"
#include "formats/molecule/unit_cell.h"
#include "molecule/elements.h"

#include <stdlib.h>

enum {
    /* Sites times operators, which bounds the time spent on special positions. */
    MOST_IMAGES = 2000000,
    NAME_BYTES = 48
};

enum {
    FRACTION_X,
    OCCUPANCY = 3,
    U_FACTOR,
    B_FACTOR,
    LABEL,
    SYMBOL,
    DISORDER_GROUP,
    CALCULATION
};
static const char *const SITE_COLUMNS[] = {
    "fract_x",        "fract_y", "fract_z",     "occupancy",      "U_iso_or_equiv",
    "B_iso_or_equiv", "label",   "type_symbol", "disorder_group", "calc_flag"};

static const char *const CELL_COLUMNS[] = {"length_a",    "length_b",   "length_c",
                                           "angle_alpha", "angle_beta", "angle_gamma"};

/* Under the dictionary's present names, and its older ones. */
enum {
    OPERATOR,
    HALL_SYMBOL,
    GROUP_NAME,
    GROUP_NUMBER
};
static const char *const GROUP_COLUMNS[] = {"symop_operation_xyz", "name_Hall", "name_H-M_alt",
                                            "IT_number"};
static const char *const OLD_GROUP_COLUMNS[] = {"equiv_pos_as_xyz", "space_group_name_Hall",
                                                "space_group_name_H-M", "Int_Tables_number"};
static const char *const OPERATOR_COLUMNS[] = {"operation_xyz"};

typedef struct block {
    size_t first_site, site_count, line;
    gesso_symmetry_operator *operators;
    size_t operator_count, operator_capacity;
    double parameters[GESSO_CELL_PARAMETERS];
    char hall_symbol[NAME_BYTES], group_name[NAME_BYTES];
    int32_t group_number;
} block;

typedef struct crystal_file {
    gesso_cif_reading reading;
    block *blocks;
    size_t block_count, block_capacity, latest_block;
    gesso_crystal_site *sites;
    size_t site_count, site_capacity;
    gesso_symmetry group; /* of the block in hand */
} crystal_file;

/* A block with no sites gives its place to the next. */
static block *enter_block(crystal_file *file, const gesso_cif_row *row, gesso_error *error) {
    size_t count = file->block_count;
    if (count > 0 && row->data_block == file->latest_block) {
        return &file->blocks[count - 1];
    }
    if (!gesso_reserve(&file->blocks, &file->block_capacity, count + 1, sizeof(block), error)) {
        return NULL;
    }
    if (count > 0 && file->blocks[count - 1].site_count == 0) {
        free(file->blocks[--count].operators);
    }
    file->blocks[count] = (block){file->site_count, .parameters = {0, 0, 0, 90, 90, 90}};
    file->block_count = count + 1;
    file->latest_block = row->data_block;
    file->group.count = 0;
    return &file->blocks[count];
}

/* From a symbol such as "Si4+", or a label such as "Cl1", "C12A", "OW" or "Wat". */
static uint8_t find_element(gesso_text symbol, gesso_text label) {
    gesso_text name = symbol.length ? symbol : label;
    if (gesso_text_starts_any_case(name, "Wat")) {
        return GESSO_OXYGEN;
    }
    char first = gesso_text_first(name), second = gesso_text_first(gesso_text_after(name, 1));
    bool is_hydroxyl = symbol.length == 0 && first == 'H' && second == 'O';
    uint8_t element = is_hydroxyl ? 0 : gesso_element_find(first, second);
    return element ? element : gesso_element_find(first, 0);
}

/* The parts of a disordered group are numbered from 1, with a minus near a special position. */
static char find_altloc(gesso_text group) {
    int32_t number;
    char first = gesso_to_upper(gesso_text_first(group));
    if (!gesso_field_int32(group, &number)) {
        return (char)(gesso_is_upper(first) ? first : 0);
    }
    return (char)(number == 0 ? 0 : 'A' + GESSO_MIN(llabs(number) - 1, 'Z' - 'A'));
}

static gesso_atom_desc describe_atom(const gesso_cif_row *row) {
    gesso_text label = row->values[row->values[LABEL].length ? LABEL : SYMBOL];
    gesso_atom_desc atom = {.element = find_element(row->values[SYMBOL], label),
                            .altloc = find_altloc(row->values[DISORDER_GROUP])};
    memcpy(atom.name.text, label.start, GESSO_MIN(label.length, sizeof atom.name - 1));
    double number;
    atom.value = gesso_cif_number(row, OCCUPANCY, &number) ? (float)number : 1;
    atom.b_factor = gesso_cif_number(row, U_FACTOR, &number)   ? (float)(8 * M_PI * M_PI * number)
                    : gesso_cif_number(row, B_FACTOR, &number) ? (float)number
                                                               : 0;
    return atom;
}

/* Other tables, such as that of displacements, have names that start alike, and no positions. */
static bool read_site(void *user, const gesso_cif_row *row, gesso_error *error) {
    crystal_file *file = user;
    const gesso_text *values = row->values;
    if (values[0].length + values[1].length + values[2].length == 0 ||
        gesso_text_equals_any_case(values[CALCULATION], "dum")) {
        return true;
    }
    gesso_crystal_site site = {.atom = describe_atom(row)};
    for (int axis = 0; axis < 3; axis++) {
        if (!gesso_cif_number(row, FRACTION_X + axis, &site.fraction[axis])) {
            return gesso_fail(error, "the %s of site %s is not a finite number: '%.*s'%s",
                              SITE_COLUMNS[axis], site.atom.name.text, GESSO_QUOTE(values[axis]),
                              gesso_unseen_cause(values[axis]));
        }
    }
    block *own = enter_block(file, row, error);
    if (!own || !gesso_reserve(&file->sites, &file->site_capacity, file->site_count + 1,
                               sizeof site, error)) {
        return false;
    }
    own->line = own->site_count++ ? own->line : row->line;
    file->sites[file->site_count++] = site;
    return true;
}

static bool read_cell(void *user, const gesso_cif_row *row, gesso_error *error) {
    block *own = enter_block(user, row, error);
    for (int i = 0; own && i < GESSO_CELL_PARAMETERS; i++) {
        if (row->values[i].length && !gesso_cif_number(row, i, &own->parameters[i])) {
            return gesso_fail(error, "the cell's %s is not a finite number: '%.*s'",
                              CELL_COLUMNS[i], GESSO_QUOTE(row->values[i]));
        }
    }
    return own != NULL;
}

static bool read_operator(void *user, const gesso_cif_row *row, gesso_error *error) {
    crystal_file *file = user;
    block *own = enter_block(file, row, error);
    if (!own || !gesso_symmetry_parse(&file->group, row->values[OPERATOR], error) ||
        !gesso_reserve(&own->operators, &own->operator_capacity, file->group.count,
                       sizeof *own->operators, error)) {
        return false;
    }
    for (; own->operator_count < file->group.count; own->operator_count++) {
        own->operators[own->operator_count] = file->group.operators[own->operator_count];
    }
    return true;
}

static void keep_name(char name[NAME_BYTES], gesso_text value) {
    if (value.length > 0) {
        snprintf(name, NAME_BYTES, "%.*s", GESSO_QUOTE(value));
    }
}

static bool read_group(void *user, const gesso_cif_row *row, gesso_error *error) {
    block *own = enter_block(user, row, error);
    if (!own) {
        return false;
    }
    keep_name(own->hall_symbol, row->values[HALL_SYMBOL]);
    keep_name(own->group_name, row->values[GROUP_NAME]);
    if (row->values[GROUP_NUMBER].length > 0) {
        gesso_field_int32(row->values[GROUP_NUMBER], &own->group_number);
    }
    return read_operator(user, row, error);
}

/* Newer files write a dot after the category. */
#define COLUMNS(names) names, GESSO_COUNT(names), 0
static const gesso_cif_category CATEGORIES[] = {
    {"_atom_site_", COLUMNS(SITE_COLUMNS), read_site},
    {"_atom_site.", COLUMNS(SITE_COLUMNS), read_site},
    {"_cell_", COLUMNS(CELL_COLUMNS), read_cell},
    {"_cell.", COLUMNS(CELL_COLUMNS), read_cell},
    {"_space_group_symop.", COLUMNS(OPERATOR_COLUMNS), read_operator},
    {"_space_group_", COLUMNS(GROUP_COLUMNS), read_group},
    {"_space_group.", COLUMNS(GROUP_COLUMNS), read_group},
    {"_symmetry_", COLUMNS(OLD_GROUP_COLUMNS), read_group},
};
_Static_assert(GESSO_COUNT(CATEGORIES) <= GESSO_CIF_MOST_CATEGORIES, "the parser has no room");

/* Of two origins, the right one puts sites on special positions, and so gives fewer atoms. */
static bool choose_origin(gesso_symmetry *group, const char *const symbols[2],
                          const gesso_asymmetric_unit *unit, gesso_error *error) {
    size_t counts[2];
    for (int i = 0; i < 2; i++) {
        gesso_symmetry_from_hall(group, gesso_text_from(symbols[i]));
        counts[i] = gesso_count_cell_atoms(unit, group);
    }
    gesso_symmetry_from_hall(group, gesso_text_from(symbols[counts[1] < counts[0]]));
    return counts[0] != counts[1] ||
           gesso_fail(error, "no symmetry operators are listed, and the space group has two "
                             "origins: end its name in ':1' or ':2'");
}

static bool check_size(const block *own, const gesso_symmetry *group, gesso_error *error) {
    return own->site_count <= MOST_IMAGES / group->count ||
           gesso_fail(error, "sites times symmetry operators pass the limit of %d", MOST_IMAGES);
}

static bool find_group(gesso_symmetry *group, const block *own, const gesso_asymmetric_unit *unit,
                       gesso_error *error) {
    bool is_named = own->group_name[0] || own->group_number || own->hall_symbol[0];
    if (own->operator_count > 0 || !is_named) {
        for (group->count = 0; group->count < own->operator_count; group->count++) {
            group->operators[group->count] = own->operators[group->count];
        }
        return gesso_symmetry_parse(group, gesso_text_from("x,y,z"), error);
    }
    if (gesso_symmetry_from_hall(group, gesso_text_from(own->hall_symbol))) {
        return true;
    }
    bool is_hexagonal = fabs(own->parameters[5] - 120) < 0.1;
    const char *symbols[2];
    size_t count = gesso_find_hall_symbols(gesso_text_from(own->group_name), own->group_number,
                                           is_hexagonal, symbols);
    if (count == 0) {
        return gesso_fail(error,
                          "no symmetry operators are listed, and the space group '%s' is not known",
                          own->group_name[0] ? own->group_name : own->hall_symbol);
    }
    gesso_symmetry_from_hall(group, gesso_text_from(symbols[0]));
    return count == 1 ||
           (check_size(own, group, error) && choose_origin(group, symbols, unit, error));
}

static bool fill_cell(crystal_file *file, const block *own, gesso_builder *builder,
                      gesso_error *error) {
    gesso_asymmetric_unit unit = {.sites = file->sites + own->first_site,
                                  .site_count = own->site_count};
    return (gesso_cell_from_parameters(&unit.cell, own->parameters) ||
            gesso_fail(error, "these sites need a cell, and it is missing or flat")) &&
           find_group(&file->group, own, &unit, error) && check_size(own, &file->group, error) &&
           gesso_fill_unit_cell(builder, &unit, &file->group, error);
}

static bool read_frame(gesso_source *source, gesso_builder *builder) {
    crystal_file *file = source->state;
    if (!file->reading.file) {
        file->reading =
            (gesso_cif_reading){&source->stream, CATEGORIES, GESSO_COUNT(CATEGORIES), file, NULL};
        if (!gesso_cif_text.read_file(&file->reading)) {
            return false;
        }
        size_t count = file->block_count;
        source->frame_count = count - (count > 0 && file->blocks[count - 1].site_count == 0);
    }
    if (source->frame >= source->frame_count) {
        return false;
    }
    const block *own = &file->blocks[source->frame];
    gesso_error cause;
    return fill_cell(file, own, builder, &cause) ||
           gesso_stream_pass_on_at(&source->stream, GESSO_FAULT_BROKEN, own->line, &cause);
}

static void free_file(void *state) {
    crystal_file *file = state;
    gesso_cif_text.destroy_file(file->reading.file);
    for (size_t i = 0; i < file->block_count; i++) {
        free(file->blocks[i].operators);
    }
    free(file->blocks);
    free(file->sites);
}

static bool has_tag(gesso_text text, const char *tag) {
    return memmem(text.start, text.length, tag, strlen(tag)) != NULL;
}

bool gesso_is_core_cif(gesso_text start) {
    return start.length > 0 && !has_tag(start, "_atom_site.Cartn_x") &&
           (has_tag(start, "_cell_length_a") || has_tag(start, "_atom_site_fract_x") ||
            has_tag(start, "_atom_site.fract_x"));
}

const gesso_molecule_reader gesso_core_cif_reader = {
    read_frame, .state_bytes = sizeof(crystal_file), .free_state = free_file, .finds_frames = true};
