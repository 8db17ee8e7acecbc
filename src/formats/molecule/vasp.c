/* VASP's POSCAR, CONTCAR and XDATCAR: a comment, a scale, three edges, species with their counts,
 * and positions. An XDATCAR has many lists of positions, and repeats the rest if its cell varies.
 */
#include "formats/molecule/readers.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/molecule/cell.h"
#include "formats/molecule/fields.h"
#include "formats/molecule/moment.h"
#include "molecule/classify.h"

#include <cglm/mat3.h>

enum {
    MOST_SPECIES = 128
};

typedef struct vasp_header {
    gesso_cell cell;
    double scales[3];
    gesso_name names[MOST_SPECIES];
    size_t counts[MOST_SPECIES];
    size_t name_count, species_count;
} vasp_header;

/* The letters of a word such as "Fe_pv", "O/1a2b" or "Mn12". */
static gesso_text letters_of(gesso_text word) {
    size_t length = 0;
    while (length < word.length && gesso_is_letter(word.start[length])) {
        length++;
    }
    return (gesso_text){word.start, length};
}

static void add_name(vasp_header *header, gesso_text name) {
    if (header->name_count < MOST_SPECIES) {
        gesso_name_set(&header->names[header->name_count++], name, NULL);
    }
}

/* VASP 4 names no species, but a comment often holds a formula, as "Mn12 O12" or "Cubic BN" do. */
static void take_formula(vasp_header *header, gesso_text comment) {
    for (gesso_text word; (word = gesso_text_next_word(&comment)).length > 0;) {
        size_t before = header->name_count;
        while (word.length > 0) {
            gesso_text symbol = {word.start,
                                 word.length > 1 && gesso_is_lower(word.start[1]) ? 2 : 1};
            if (gesso_is_upper(word.start[0]) && gesso_element_by_symbol(symbol)) {
                add_name(header, symbol);
            } else if (!gesso_is_digit(word.start[0])) {
                header->name_count = before;
                break;
            }
            word = gesso_text_after(word, symbol.length);
        }
    }
}

static bool need_numbers(gesso_stream *stream, double *values, size_t least, size_t *count) {
    gesso_text line;
    if (!gesso_stream_need(stream, &line)) {
        return false;
    }
    *count = gesso_take_numbers(&line, values, 3);
    return *count >= least ||
           gesso_stream_fail(stream, "the line must start with %zu number%s%s", least,
                             least == 1 ? "" : "s", gesso_unseen_cause(line));
}

/* The scale is one factor, one for each axis, or the cell's volume with a minus. */
static bool read_cell(gesso_stream *stream, vasp_header *header) {
    double edges[9], *scales = header->scales;
    size_t scale_count = 0, count;
    bool ok = need_numbers(stream, scales, 1, &scale_count);
    for (size_t edge = 0; ok && edge < 3; edge++) {
        ok = need_numbers(stream, &edges[3 * edge], 3, &count);
    }
    if (!ok) {
        return false;
    }
    mat3 unscaled;
    for (int i = 0; i < 9; i++) {
        unscaled[i / 3][i % 3] = (float)edges[i];
    }
    if (scale_count < 3) {
        scales[0] = scales[0] < 0 ? cbrt(-scales[0] / fabsf(glm_mat3_det(unscaled))) : scales[0];
        scales[1] = scales[2] = scales[0];
    }
    for (int i = 0; i < 9; i++) {
        edges[i] *= scales[i % 3];
    }
    return gesso_cell_from_vectors(&header->cell, edges, 1) ||
           gesso_stream_fail(stream, "the cell is flat, or is not finite");
}

static bool read_species(gesso_stream *stream, vasp_header *header) {
    gesso_text line;
    bool ok = gesso_stream_need(stream, &line);
    bool has_names = ok && gesso_is_letter(gesso_text_first(gesso_text_trim(line)));
    if (has_names) {
        header->name_count = 0;
        for (gesso_text word; (word = gesso_text_next_word(&line)).length > 0;) {
            add_name(header, letters_of(word));
        }
        ok = gesso_stream_need(stream, &line);
    }
    while (ok && header->species_count < MOST_SPECIES &&
           gesso_field_atom_count(gesso_text_next_word(&line),
                                  &header->counts[header->species_count], NULL)) {
        header->species_count++;
    }
    bool are_named = header->name_count == header->species_count;
    for (size_t i = 0; !are_named && i < header->species_count; i++) {
        header->names[i] = (gesso_name){0};
        snprintf(header->names[i].text, sizeof header->names[i].text, "%u", (unsigned)i + 1);
    }
    return ok && ((header->species_count > 0 && (are_named || !has_names)) ||
                  gesso_stream_fail(stream, "each species needs a count of atoms%s",
                                    gesso_unseen_cause(line)));
}

static bool read_header(gesso_stream *stream, vasp_header *header, gesso_text comment) {
    *header = (vasp_header){0};
    take_formula(header, comment);
    return read_cell(stream, header) && read_species(stream, header);
}

static bool read_atom(gesso_stream *stream, const vasp_header *header, bool is_cartesian,
                      gesso_atom_desc *atom, gesso_builder *builder) {
    gesso_text line;
    gesso_error cause;
    vec3 given;
    if (!gesso_stream_need(stream, &line)) {
        return false;
    }
    bool ok = gesso_take_position(&line, given, &cause);
    if (ok) {
        glm_mat3_mulv((vec3 *)header->cell.vectors, given, atom->position);
    }
    for (int axis = 0; ok && axis < 3; axis++) {
        double value = is_cartesian ? given[axis] * header->scales[axis] : atom->position[axis];
        atom->position[axis] = (float)value;
        ok = fabs(value) <= GESSO_LARGEST_COORDINATE ||
             gesso_fail(&cause, "the atom's %c is past the limit of 1e9", 'x' + axis);
    }
    return (ok && gesso_builder_add_atom(builder, atom, &cause)) ||
           gesso_stream_pass_on(stream, &cause);
}

static bool read_atoms(gesso_stream *stream, const vasp_header *header, gesso_text mode,
                       gesso_builder *builder) {
    char letter = gesso_to_upper(gesso_text_first(gesso_text_trim(mode)));
    gesso_error cause;
    bool ok = !builder ||
              gesso_builder_add_residue(
                  builder, &(gesso_residue_desc){gesso_text_from(""), .number = 1}, &cause) ||
              gesso_stream_pass_on(stream, &cause);
    for (size_t species = 0; ok && species < header->species_count; species++) {
        gesso_atom_desc atom = {
            header->names[species],
            .element = gesso_element_by_symbol(gesso_text_from(header->names[species].text))};
        ok = builder || gesso_stream_skip_lines(stream, header->counts[species]);
        for (size_t i = 0; ok && builder && i < header->counts[species]; i++) {
            ok = read_atom(stream, header, letter == 'C' || letter == 'K', &atom, builder);
        }
    }
    if (builder) {
        builder->view.has_cell = true;
        builder->view.cell = header->cell;
        builder->view.cell.is_crystal = true;
    }
    return ok;
}

/* What follows the positions, such as velocities, is left unread. */
static bool read_structure(gesso_source *source, gesso_builder *builder) {
    gesso_stream *stream = &source->stream;
    gesso_text line;
    bool ok = source->frame == 0 && gesso_stream_need(stream, &line) &&
              read_header(stream, source->state, line) && gesso_stream_need(stream, &line);
    if (ok && gesso_to_upper(gesso_text_first(gesso_text_trim(line))) == 'S') {
        ok = gesso_stream_need(stream, &line);
    }
    return ok && read_atoms(stream, source->state, line, builder);
}

static bool read_step(gesso_source *source, gesso_builder *builder) {
    gesso_stream *stream = &source->stream;
    gesso_text line;
    if (!(source->frame == 0 ? gesso_stream_need : gesso_stream_next_filled)(stream, &line)) {
        return false;
    }
    bool has_header = source->frame == 0 || !gesso_text_has_any_case(line, "configuration=");
    if (has_header &&
        !(read_header(stream, source->state, line) && gesso_stream_need(stream, &line))) {
        return false;
    }
    if (builder) {
        builder->view.moment = gesso_moment_in(line);
    }
    return read_atoms(stream, source->state, line, builder);
}

const gesso_molecule_reader gesso_poscar_reader = {read_structure,
                                                   .state_bytes = sizeof(vasp_header)};
const gesso_molecule_reader gesso_xdatcar_reader = {read_step, .state_bytes = sizeof(vasp_header)};
