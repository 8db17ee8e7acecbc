/* AMBER's parameter and topology files, and CHAMBER's: lists in fixed columns, each under a %FLAG
 * and a %FORMAT. There are no positions. */
#include "formats/molecule/readers.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/molecule/fields.h"
#include "formats/molecule/masses.h"

#include <stdlib.h>

enum section {
    NAMES,
    TYPES,
    RESIDUE_NAMES,
    POINTERS, /* the first list of numbers */
    CHARGES,
    MASSES,
    ELEMENTS,
    RESIDUE_STARTS,
    HYDROGEN_BONDS,
    OTHER_BONDS,
    SECTION_COUNT
};

static const char *const FLAGS[SECTION_COUNT] = {"ATOM_NAME",
                                                 "AMBER_ATOM_TYPE",
                                                 "RESIDUE_LABEL",
                                                 "POINTERS",
                                                 "CHARGE",
                                                 "MASS",
                                                 "ATOMIC_NUMBER",
                                                 "RESIDUE_POINTER",
                                                 "BONDS_INC_HYDROGEN",
                                                 "BONDS_WITHOUT_HYDROGEN"};

/* Places among the pointers. */
enum {
    ATOM_COUNT = 0,
    HYDROGEN_BOND_COUNT = 2,
    RESIDUE_COUNT = 11,
    OTHER_BOND_COUNT = 12
};

/* The square root of Coulomb's constant in AMBER's units, by which charges are multiplied. */
static const double CHARGE_SCALE = 18.2223;

typedef union item {
    gesso_name name;
    double number;
} item;

typedef struct prmtop_file {
    item *items[SECTION_COUNT];
    size_t counts[SECTION_COUNT], capacities[SECTION_COUNT];
} prmtop_file;

/* The 8 of "%FORMAT(10I8)", or 0. */
static size_t find_width(gesso_text format) {
    while (format.length > 0 && !gesso_is_letter(format.start[0])) {
        format = gesso_text_after(format, 1);
    }
    format = gesso_text_after(format, 1);
    int64_t width;
    return gesso_parse_integer(format.start, gesso_text_end(format), &width) && width > 0
               ? (size_t)width
               : 0;
}

static bool add_items(prmtop_file *file, size_t section, size_t width, gesso_text line,
                      gesso_error *error) {
    if (width == 0) {
        return gesso_fail(error, "%s has no %%FORMAT that gives a width", FLAGS[section]);
    }
    for (; gesso_text_trim(line).length > 0; line = gesso_text_after(line, width)) {
        if (!gesso_reserve(&file->items[section], &file->capacities[section],
                           file->counts[section] + 1, sizeof(item), error)) {
            return false;
        }
        item *added = &file->items[section][file->counts[section]++];
        gesso_text field = gesso_text_columns(line, 0, width);
        if (section < POINTERS ? !gesso_name_set(&added->name, field, error)
                               : !gesso_field_real(field, &added->number)) {
            return gesso_fail(error, "'%.*s' is no value for %s%s", GESSO_QUOTE(field),
                              FLAGS[section], gesso_unseen_cause(line));
        }
    }
    return true;
}

static bool read_sections(gesso_stream *stream, prmtop_file *file) {
    size_t section = SECTION_COUNT, width = 0;
    for (gesso_text line; gesso_stream_next(stream, &line);) {
        gesso_error cause;
        if (gesso_text_starts_with(line, "%FLAG")) {
            gesso_text flag = gesso_text_trim(gesso_text_after(line, strlen("%FLAG")));
            for (section = 0;
                 section < SECTION_COUNT && !gesso_text_equals(flag, FLAGS[section]);) {
                section++;
            }
        } else if (gesso_text_starts_with(line, "%FORMAT")) {
            width = find_width(gesso_text_after(line, strlen("%FORMAT")));
        } else if (section < SECTION_COUNT && gesso_text_first(line) != '%' &&
                   !add_items(file, section, width, line, &cause)) {
            return gesso_stream_pass_on(stream, &cause);
        }
    }
    return !stream->fault;
}

static bool check_counts(const prmtop_file *file, gesso_error *error) {
    if (file->counts[POINTERS] <= OTHER_BOND_COUNT) {
        return gesso_fail(error, "no %%FLAG POINTERS, so this is no topology of AMBER 7 or later; "
                                 "in place of a GROMACS topology, give a GRO file");
    }
    const item *pointers = file->items[POINTERS];
    for (size_t section = 0; section < SECTION_COUNT; section++) {
        double wanted = section == RESIDUE_NAMES || section == RESIDUE_STARTS
                            ? pointers[RESIDUE_COUNT].number
                        : section == HYDROGEN_BONDS ? 3 * pointers[HYDROGEN_BOND_COUNT].number
                        : section == OTHER_BONDS    ? 3 * pointers[OTHER_BOND_COUNT].number
                                                    : pointers[ATOM_COUNT].number;
        bool is_exempt = section == POINTERS || (section == ELEMENTS && !file->counts[section]);
        if (!is_exempt && (double)file->counts[section] != wanted) {
            return gesso_fail(error, "%s has %zu values, but POINTERS calls for %.0f",
                              FLAGS[section], file->counts[section], wanted);
        }
    }
    return (file->counts[RESIDUE_STARTS] > 0 && file->items[RESIDUE_STARTS]->number == 1) ||
           gesso_fail(error, "the first residue does not start at atom 1");
}

static bool add_atoms(const prmtop_file *file, gesso_builder *builder, gesso_error *error) {
    item *const *items = file->items;
    bool ok = gesso_builder_add_column(builder, gesso_text_from("charge"), error);
    for (size_t i = 0, residue = 0; ok && i < file->counts[NAMES]; i++) {
        if (residue < file->counts[RESIDUE_STARTS] &&
            items[RESIDUE_STARTS][residue].number == (double)i + 1) {
            gesso_text name = gesso_text_from(items[RESIDUE_NAMES][residue++].name.text);
            ok = gesso_builder_add_residue(
                builder, &(gesso_residue_desc){name, .number = (int32_t)residue}, error);
        }
        gesso_atom_desc atom = {items[NAMES][i].name,
                                .value = (float)(items[CHARGES][i].number / CHARGE_SCALE)};
        double number = items[ELEMENTS] ? items[ELEMENTS][i].number : 0;
        atom.element =
            number >= 1 && number < GESSO_ELEMENT_COUNT
                ? (uint8_t)number
                : gesso_element_by_mass_and_name(items[MASSES][i].number, atom.name.text);
        ok = ok && gesso_builder_add_atom(builder, &atom, error) &&
             gesso_builder_set_type(builder, gesso_text_from(items[TYPES][i].name.text), error);
    }
    return ok && (builder->view.residue_count == file->counts[RESIDUE_STARTS] ||
                  gesso_fail(error, "RESIDUE_POINTER does not ascend through the atoms"));
}

/* A bond is the places of two atoms' x among all coordinates, and then its type. */
static bool add_bonds(const prmtop_file *file, size_t section, gesso_builder *builder,
                      gesso_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i + 2 < file->counts[section]; i += 3) {
        double a = file->items[section][i].number / 3, b = file->items[section][i + 1].number / 3;
        ok = fmin(a, b) >= 0 && fmax(a, b) < (double)builder->view.atom_count
                 ? gesso_builder_add_bond(builder, (uint32_t)a, (uint32_t)b, GESSO_BOND_UNKNOWN,
                                          error)
                 : gesso_fail(error, "bond %zu of %s is to no atom", i / 3 + 1, FLAGS[section]);
    }
    return ok;
}

static bool read_frame(gesso_source *source, gesso_builder *builder) {
    if (source->frame > 0 || !builder) {
        return source->frame == 0;
    }
    prmtop_file file = {0};
    gesso_error cause;
    builder->view.has_all_bonds = builder->view.lacks_positions = true;
    bool ok = read_sections(&source->stream, &file) &&
              ((check_counts(&file, &cause) && add_atoms(&file, builder, &cause) &&
                add_bonds(&file, HYDROGEN_BONDS, builder, &cause) &&
                add_bonds(&file, OTHER_BONDS, builder, &cause)) ||
               gesso_stream_pass_on_at(&source->stream, GESSO_FAULT_BROKEN, 0, &cause));
    for (size_t section = 0; section < SECTION_COUNT; section++) {
        free(file.items[section]);
    }
    return ok;
}

const gesso_molecule_reader gesso_prmtop_reader = {read_frame, .lacks_positions = true};
