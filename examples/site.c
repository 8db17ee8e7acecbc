/* The figure of a binding site, and a list of its contacts: site [FILE LIGAND], such as
 * site 1cbs.cif 'resn REA'. With no file it draws a magnesium ion in its six waters. */
#include <gesso/gesso.h>
#include <stdio.h>

static gesso_molecule *make_hydrate(gesso_error *error) {
    const float bond = 2.07F;
    const float positions[][3] = {{0, 0, 0},     {bond, 0, 0}, {-bond, 0, 0}, {0, bond, 0},
                                  {0, -bond, 0}, {0, 0, bond}, {0, 0, -bond}};
    const char *symbols[] = {"Mg", "O", "O", "O", "O", "O", "O"};
    const char *residues[] = {"MG", "HOH", "HOH", "HOH", "HOH", "HOH", "HOH"};
    const int32_t numbers[] = {1, 2, 3, 4, 5, 6, 7};
    return gesso_molecule_create(&(gesso_molecule_arrays){7, positions[0], .symbols = symbols,
                                                          .residue_names = residues,
                                                          .residue_numbers = numbers},
                                 error);
}

static void print_atom(const gesso_molecule *molecule, uint32_t atom) {
    const gesso_residue *residue = &molecule->residues[molecule->residue_indices[atom]];
    printf("  %s %d %s", residue->name, residue->number,
           molecule->names[molecule->name_indices[atom]].text);
}

static void print_contacts(gesso_stage_input shown) {
    const gesso_contacts *contacts = gesso_figure_contacts(shown.figure);
    for (size_t i = 0; i < contacts->count; i++) {
        const gesso_contact *contact = &contacts->items[i];
        printf("%s, %.2f Å:", gesso_contact_kind_name(contact->kind), (double)contact->distance);
        print_atom(shown.molecule, contact->atoms[0]);
        print_atom(shown.molecule, contact->atoms[1]);
        putchar('\n');
    }
}

int main(int argc, char **argv) {
    gesso_error error;
    gesso_molecule *molecule =
        argc > 2 ? gesso_molecule_load(&(gesso_molecule_desc){.path = argv[1]}, &error)
                 : make_hydrate(&error);
    gesso_stage *stage = molecule ? gesso_stage_create(NULL, &error) : NULL;
    bool ok = stage &&
              gesso_stage_add_data(stage, &(gesso_stage_data){.molecule = molecule}, &error) &&
              gesso_stage_set(stage, "site", argc > 2 ? argv[2] : "ion", &error) &&
              gesso_stage_set(stage, "contact-lengths", "", &error) &&
              gesso_stage_save(stage, "site.png", &error);
    if (ok) {
        print_contacts(gesso_stage_input_at(stage, 0));
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    gesso_stage_destroy(stage);
    gesso_molecule_destroy(molecule);
    return !ok;
}
