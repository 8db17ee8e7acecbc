/* A receptor and the files that lie beside it, such as a docked ligand's, as one molecule. Contacts
 * and sites are then found in it as in any other. */
#include "molecule/join.h"
#include "molecule/roles.h"
#include "spatial/proximity.h"
#include "stage/stage.h"

#include <stdlib.h>

/* In ångströms. */
static const float TOUCHING = 4, CLASHING = 1.5F;
/* A polymer with a larger share of clashing atoms lies on top of the other, as a homologue does. */
static const double MOST_CLASHING = 0.02;

static bool can_join(const gesso_subject *subject) {
    return subject->kind == GESSO_SUBJECT_MOLECULE && subject->molecule &&
           !subject->molecule->lacks_positions && gesso_builder_of(subject->molecule);
}

static size_t count_near(const gesso_proximity *targets, const gesso_molecule *molecule,
                         float distance) {
    size_t total = 0;
    for (size_t first = 0; first < molecule->atom_count; first += GESSO_PROXIMITY_PLACES) {
        size_t count = GESSO_MIN(molecule->atom_count - first, (size_t)GESSO_PROXIMITY_PLACES);
        uint8_t near[GESSO_PROXIMITY_PLACES] = {0};
        gesso_proximity_mark(targets, molecule->positions + first, count, distance, near);
        for (size_t i = 0; i < count; i++) {
            total += near[i];
        }
    }
    return total;
}

static bool find_if_beside(const gesso_molecule *host, const gesso_molecule *guest, bool *is_beside,
                           gesso_error *error) {
    gesso_proximity *targets = gesso_proximity_create(host->positions, host->atom_count, error);
    *is_beside = targets && count_near(targets, guest, TOUCHING) > 0 &&
                 (double)count_near(targets, guest, CLASHING) <=
                     MOST_CLASHING * (double)GESSO_MIN(host->atom_count, guest->atom_count);
    gesso_proximity_destroy(targets);
    return targets != NULL;
}

bool gesso_may_form_complex(const gesso_choices *given, const gesso_subjects *inputs) {
    return (given->site || given->contacts) && !given->superpose && !given->align &&
           inputs->count > 1 && inputs->count <= GESSO_MOST_JOINED_FILES;
}

bool gesso_complex_form(gesso_complex *joined, const gesso_choices *given,
                        const gesso_subjects *inputs, gesso_error *error) {
    gesso_molecule_destroy(joined->molecule);
    *joined = (gesso_complex){0};
    size_t count = gesso_may_form_complex(given, inputs) ? inputs->count : 0, host = 0;
    const gesso_subject *items = inputs->items;
    while (host < count && !(can_join(&items[host]) && gesso_has_polymer(items[host].molecule))) {
        host++;
    }
    joined->host = host;
    for (size_t i = 0; host < count && i < count; i++) {
        bool joins = i != host && can_join(&items[i]);
        if (joins && gesso_has_polymer(items[i].molecule) &&
            !find_if_beside(items[host].molecule, items[i].molecule, &joins, error)) {
            return false;
        }
        joined->guests |= (uint32_t)joins << i;
    }
    return gesso_complex_renew(joined, inputs, error);
}

bool gesso_complex_renew(gesso_complex *joined, const gesso_subjects *inputs, gesso_error *error) {
    if (joined->guests == 0) {
        return true;
    }
    gesso_joined_file files[GESSO_MOST_JOINED_FILES] = {
        {inputs->items[joined->host].molecule, joined->host}};
    size_t count = 1;
    for (size_t i = 0; i < inputs->count; i++) {
        if (gesso_complex_has_guest(joined, i)) {
            files[count++] = (gesso_joined_file){inputs->items[i].molecule, i};
        }
    }
    gesso_molecule *molecule = gesso_molecule_join(files, count, error);
    if (molecule) {
        gesso_molecule_destroy(joined->molecule);
        joined->molecule = molecule;
    }
    return molecule || gesso_subject_blame(&inputs->items[joined->host], error);
}

const gesso_molecule *gesso_build_molecule(const gesso_build *set, const gesso_subject *shown) {
    const gesso_complex *joined = &set->joined;
    return shown->molecule && joined->molecule && shown == &set->inputs->items[joined->host]
               ? joined->molecule
               : shown->molecule;
}
