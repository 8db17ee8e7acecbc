/* What a file says about residues by chain and number, before or after it gives their atoms:
 * secondary structure and links. Errors give the cause alone. */
#ifndef GESSO_FORMATS_MOLECULE_NOTES_H
#define GESSO_FORMATS_MOLECULE_NOTES_H

#include "molecule/builder.h"

/* A residue, as the file names it. */
typedef struct gesso_place {
    gesso_text chain;
    int32_t number;
    char insertion_code;
    gesso_text atom; /* for a link */
} gesso_place;

typedef struct gesso_note gesso_note;

/* All zero is empty. */
typedef struct gesso_notes {
    gesso_names chains, places;
    gesso_note *items;
    size_t count, capacity;
    /* The model that notes are added for. Unless `is_by_model` they all apply to every model. */
    uint32_t model;
    bool is_by_model;
} gesso_notes;

enum {
    /* In place of a gesso_secondary: a bond between an atom at each end. */
    GESSO_NOTE_LINK = 255
};

bool gesso_notes_add(gesso_notes *notes, uint8_t kind, const gesso_place ends[2],
                     gesso_error *error);

/* Applies the notes to every copy of their chains. Those that name nothing there are passed over.
 */
bool gesso_notes_apply(const gesso_notes *notes, gesso_builder *builder, gesso_error *error);

void gesso_notes_free(gesso_notes *notes);

/* Says that the B factors are pLDDT, if they are in its range. Fractions become percentages. */
void gesso_note_plddt(gesso_builder *builder);

#endif
