/* No picture depends on the order in which a file lists a residue's atoms or a chain's residues. */
#include "support/patches.h"
#include "support/structures.h"

#include "base/memory.h"

static gesso_error error;

static void shuffle(uint32_t *items, size_t count, uint64_t *seed) {
    for (size_t i = count; i > 1; i--) {
        size_t other = (size_t)random_between(seed, 0, (double)i);
        uint32_t held = items[i - 1];
        items[i - 1] = items[other];
        items[other] = held;
    }
}

/* The atoms, chain by chain; with no seed, otherwise as they are. */
static const uint32_t *choose_order(const gesso_molecule *molecule, uint64_t seed) {
    uint32_t *order = keep(calloc(molecule->atom_count, sizeof *order));
    uint32_t *residues = keep(calloc(molecule->residue_count, sizeof *residues));
    bool shuffles = seed != 0;
    size_t done = 0;
    for (uint32_t chain = 0; chain < molecule->chain_count; chain++) {
        size_t count = 0;
        for (uint32_t i = 0; i < molecule->residue_count; i++) {
            if (molecule->residues[i].chain == chain) {
                residues[count++] = i;
            }
        }
        shuffle(residues, shuffles ? count : 0, &seed);
        for (size_t i = 0; i < count; i++) {
            const gesso_residue *residue = &molecule->residues[residues[i]];
            for (uint32_t k = 0; k < residue->atom_count; k++) {
                order[done + k] = gesso_residue_atom(molecule, residue, k);
            }
            shuffle(order + done, shuffles ? residue->atom_count : 0, &seed);
            done += residue->atom_count;
        }
    }
    return order;
}

/* A plain PDB file keeps its other records. */
static gesso_molecule *reorder_records(const char *path, const uint32_t *order, size_t count) {
    const char **atoms = keep(calloc(count, sizeof *atoms));
    FILE *file = fopen(scratch_path("shuffled.pdb"), "w");
    require(file, "cannot write");
    size_t found = 0;
    for (const char *line = read_bytes(path, NULL); *line; line = strchr(line, '\n') + 1) {
        if (strncmp(line, "ATOM", 4) == 0 || strncmp(line, "HETATM", 6) == 0) {
            atoms[found++] = line;
        } else if (strncmp(line, "TER", 3) != 0 && strncmp(line, "END", 3) != 0) {
            fwrite(line, 1, strcspn(line, "\n") + 1, file);
        }
    }
    require(found == count, "%s has %zu atoms", path, found);
    for (size_t i = 0; i < count; i++) {
        fwrite(atoms[order[i]], 1, strcspn(atoms[order[i]], "\n") + 1, file);
    }
    fclose(file);
    return load_molecule(scratch_path("shuffled.pdb"));
}

static gesso_molecule *reorder_arrays(const gesso_molecule *from, const uint32_t *order) {
    size_t count = from->atom_count;
    float(*positions)[3] = keep(calloc(count, sizeof *positions));
    const char **labels = keep(calloc(3 * count, sizeof *labels));
    int32_t *numbers = keep(calloc(count, sizeof *numbers));
    uint8_t *elements = keep(calloc(count, 1));
    bool *is_hetero = keep(calloc(count, 1));
    char *letters = keep(calloc(2, count));
    for (size_t i = 0; i < count; i++) {
        uint32_t atom = order[i];
        const gesso_residue *residue = &from->residues[from->residue_indices[atom]];
        const gesso_chain *chain = &from->chains[residue->chain];
        memcpy(positions[i], from->positions[atom], sizeof *positions);
        labels[i] = from->names[from->name_indices[atom]].text;
        labels[count + i] = residue->name;
        labels[2 * count + i] = chain->is_unnamed ? "" : chain->name.text;
        numbers[i] = residue->number;
        elements[i] = from->elements[atom];
        is_hetero[i] = from->flags[atom] & GESSO_ATOM_HETERO;
        letters[i] = residue->insertion_code;
        letters[count + i] = (char)(from->altlocs ? from->altlocs[atom] : 0);
    }
    gesso_molecule *made = gesso_molecule_create(
        &(gesso_molecule_arrays){count, positions[0], elements, .names = labels,
                                 .residue_names = labels + count, .residue_numbers = numbers,
                                 .insertion_codes = letters, .chains = labels + 2 * count,
                                 .altlocs = letters + count, .is_hetero = is_hetero},
        &error);
    assert_ok(made);
    return made;
}

static picture picture_of(const gesso_molecule *molecule, gesso_layer layer) {
    gesso_scene *scene = gesso_scene_create(test_context(), NULL, &error);
    gesso_figure *figure = gesso_scene_add_molecule(
        scene, molecule, &(gesso_figure_desc){layer, .assembly = "none"}, &error);
    assert_ok(figure);
    gesso_framing framing = {.aspect = 1};
    gesso_figure_orient(figure, &framing);
    picture image = scene_picture(scene, gesso_scene_frame(scene, &framing),
                                  (gesso_capture_desc){240, 240, .samples = 1});
    gesso_scene_destroy(scene);
    assert_true(find_color(image, 0xffffff, 0).count < 238 * 238);
    return image;
}

static void assert_order_is_unseen(const char *path, uint64_t seed) {
    static const gesso_layer LAYERS[] = {{.style = "cartoon", .color = "rainbow"},
                                         {.style = "cartoon"},
                                         {.style = "sticks", .settings = "orders=on"},
                                         {.style = "spacefill"}};
    gesso_molecule *original = load_molecule(path), *made[2];
    bool is_text = strcmp(strrchr(path, '.'), ".pdb") == 0;
    for (int i = 0; i < 2; i++) {
        const uint32_t *order = choose_order(original, i ? seed : 0);
        made[i] = is_text ? reorder_records(path, order, original->atom_count)
                          : reorder_arrays(original, order);
    }
    assert_memory_not_equal(made[0]->positions, made[1]->positions, original->atom_count * 12);
    size_t bonds[2];
    for (int i = 0; i < 2; i++) {
        assert_ok(gesso_molecule_count_bonds(made[i], &bonds[i], &error));
    }
    assert_int_equal(bonds[0], bonds[1]);
    for (size_t i = 0; i < GESSO_COUNT(LAYERS); i++) {
        /* Sums in another order round otherwise, which can tip a pixel on an edge. */
        size_t count =
            count_different(picture_of(made[0], LAYERS[i]), picture_of(made[1], LAYERS[i]), 8);
        require(count <= 3, "%s as %s: %zu pixels differ", path, LAYERS[i].style, count);
    }
    gesso_molecule_destroy(made[0]);
    gesso_molecule_destroy(made[1]);
    gesso_molecule_destroy(original);
}

static void made_up_chains_with_gaps_are_the_same_in_any_order(void **state) {
    (void)state;
    put_peptide((peptide_desc){'A', 16, -60, -45, .missing_number = 9});
    put_peptide((peptide_desc){'B', 9, -119, 113, .beside = 15, .missing_number = 3});
    put_peptide((peptide_desc){'C', 12, -60, -45, .beside = -15, .is_trace = true});
    gesso_molecule_destroy(take_molecule("HELIX    1   1 GLY A    2  GLY A   15  1\n"));
    for (uint64_t seed = 1; seed <= 5; seed++) {
        assert_order_is_unseen(scratch_path("made.pdb"), seed);
    }
}

static void real_files_are_the_same_in_any_order(void **state) {
    (void)state;
    static const char *const FILES[] = {"1crn.pdb",
                                        "1ejg.pdb",
                                        "1avg.pdb",
                                        "4hhb.pdb",
                                        "2buk-no-element-column.pdb",
                                        "1lcd.cif",
                                        "4opj.cif.gz",
                                        "4p5j.cif",
                                        "4zxb.cif.gz",
                                        "1lzh.pdb.gz",
                                        "1cbs.bcif",
                                        "1a8o.pqr",
                                        "lysozyme_frames.gro",
                                        "2juy_crlf.pdb.gz",
                                        "amber_receptor.pdb.gz"};
    for (size_t i = 0; i < GESSO_COUNT(FILES); i++) {
        assert_order_is_unseen(data_path(formatted("molecules/%s", FILES[i])), i + 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(made_up_chains_with_gaps_are_the_same_in_any_order),
        cmocka_unit_test(real_files_are_the_same_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
