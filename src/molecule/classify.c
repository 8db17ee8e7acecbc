#include "molecule/classify.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "base/parallel.h"
#include "molecule/elements.h"
#include "spatial/neighbors.h"

enum {
    RESIDUES_PER_TASK = 1 << 14
};

/* Above a peptide bond (1.33 Å) and a phosphate ester (1.6 Å), and below any contact. */
static const float LONGEST_LINK = 2.0F;

/* The wwPDB's names, then those of Amber, CHARMM and GROMACS. Lists end in an empty name. */
typedef char short_name[8];
static const short_name AMINO_ACIDS[] = {
    "ALA",  "ARG",  "ASN",  "ASP",  "CYS",  "GLN",  "GLU",  "GLY",  "HIS",  "ILE",
    "LEU",  "LYS",  "MET",  "PHE",  "PRO",  "SER",  "THR",  "TRP",  "TYR",  "VAL",
    "MSE",  "SEC",  "PYL",  "ASX",  "GLX",  "HID",  "HIE",  "HIP",  "HSD",  "HSE",
    "HSP",  "CYX",  "CYM",  "ASH",  "GLH",  "LYN",  "HISA", "HISB", "HISD", "HISE",
    "HISH", "HIS1", "LYSH", "CYSH", "CYS2", "ASPH", "GLUH", "ASPP", "GLUP", ""};
static const short_name NUCLEOTIDES[] = {"A",   "C",   "G",   "U",   "T",   "DA",  "DC",  "DG",
                                         "DT",  "DU",  "DI",  "DA5", "DC5", "DG5", "DT5", "DA3",
                                         "DC3", "DG3", "DT3", "A5",  "C5",  "G5",  "U5",  "A3",
                                         "C3",  "G3",  "U3",  "RA",  "RC",  "RG",  "RU",  ""};
static const short_name WATERS[] = {"HOH",  "DOD",  "WAT",   "H2O",   "SOL",  "TIP", "TIP3",
                                    "TIP4", "TIP5", "TIP3P", "TIP4P", "TP3",  "T3P", "T4P",
                                    "T5P",  "SPC",  "SPCE",  "OPC",   "SWM4", ""};

/* Names that only the Martini model uses. */
static const short_name BEADS[] = {"BB", "BB1", "SC1", "GL1", "ROH", ""};
static const short_name WATER_BEADS[] = {"W", "WF", "PW", ""};

/* CHARMM's and the wwPDB's ions that are not named by their symbol. */
static const struct {
    char name[4], symbol[3];
} IONS[] = {{"SOD", "Na"}, {"POT", "K"},  {"CLA", "Cl"}, {"CAL", "Ca"}, {"CES", "Cs"},
            {"LIT", "Li"}, {"RUB", "Rb"}, {"BAR", "Ba"}, {"IOD", "I"}};

static bool is_listed(const short_name *list, const char *name) {
    short_name key = "";
    for (size_t i = 0; i < sizeof key && name[i]; i++) {
        key[i] = gesso_to_upper(name[i]);
    }
    while ((*list)[0] && memcmp(*list, key, sizeof key) != 0) {
        list++;
    }
    return (*list)[0] != 0;
}

bool gesso_is_water_name(const char *residue_name) {
    return is_listed(WATERS, residue_name);
}

uint8_t gesso_kind_by_name(const char *residue_name) {
    if (is_listed(AMINO_ACIDS, residue_name)) {
        return GESSO_RESIDUE_PROTEIN;
    }
    if (gesso_is_water_name(residue_name)) {
        return GESSO_RESIDUE_WATER;
    }
    return is_listed(NUCLEOTIDES, residue_name) ? GESSO_RESIDUE_NUCLEIC : GESSO_RESIDUE_LIGAND;
}

static const char *atom_name(const gesso_molecule *molecule, size_t atom) {
    return molecule->names[molecule->name_indices[atom]].text;
}

static const float *find_position(const gesso_molecule *molecule, size_t residue,
                                  const char *name) {
    const gesso_residue *searched = &molecule->residues[residue];
    for (size_t i = searched->first_atom; i < searched->first_atom + searched->atom_count; i++) {
        if (strcmp(atom_name(molecule, i), name) == 0) {
            return molecule->positions[i];
        }
    }
    return NULL;
}

/* Whether atom `from` of either neighbouring pair's first residue is bonded to `to` of its second.
 */
static bool is_linked(const gesso_molecule *molecule, size_t residue, const char *from,
                      const char *to) {
    size_t last = GESSO_MIN(residue + 1, molecule->residue_count - 1);
    for (size_t first = residue - (residue > 0); first < last; first++) {
        const float *a = find_position(molecule, first, from);
        const float *b = a ? find_position(molecule, first + 1, to) : NULL;
        if (b && gesso_squared_distance(a, b) < LONGEST_LINK * LONGEST_LINK) {
            return true;
        }
    }
    return false;
}

static bool is_organic_letter(char letter) {
    return letter && strchr("HCNOSPD", gesso_to_upper(letter));
}

/* `is_wide`: the name's place in its columns says that its element has two letters. */
static uint8_t element_by_name(const char *name, uint8_t kind, bool is_wide) {
    while (gesso_is_digit(*name)) {
        name++;
    }
    if (!name[0]) {
        return 0;
    }
    uint8_t single = gesso_element_find(name[0], 0);
    const char pair[3] = {gesso_to_upper(name[0]), gesso_to_upper(name[1])};
    if (strcmp(pair, "SE") == 0 || strcmp(pair, "CL") == 0 || strcmp(pair, "BR") == 0) {
        return gesso_element_find(pair[0], pair[1]);
    }
    if (kind != GESSO_RESIDUE_LIGAND) {
        return is_organic_letter(name[0]) || !gesso_is_letter(name[1]) ? single : 0;
    }
    if (!gesso_is_letter(name[1])) {
        return single;
    }
    uint8_t both = gesso_element_find(name[0], name[1]);
    bool is_spelled_out = gesso_is_upper(name[0]) && gesso_is_lower(name[1]);
    bool is_likely = both <= GESSO_BISMUTH && (is_wide || !is_organic_letter(name[0]));
    if (both && (is_spelled_out || is_likely)) {
        return both;
    }
    return strchr("HCNOSPBFI", pair[0]) ? single : 0;
}

/* The element that a whole name stands for, as "NA", "Cl-", "ZN2" and "SOD" do; or 0. */
static uint8_t ion_element(const char *name) {
    for (size_t i = 0; i < GESSO_COUNT(IONS); i++) {
        if (strcmp(name, IONS[i].name) == 0) {
            return gesso_element_find(IONS[i].symbol[0], IONS[i].symbol[1]);
        }
    }
    bool is_longer = gesso_is_letter(name[1]) && gesso_is_letter(name[2]);
    return is_longer ? 0 : gesso_element_find(name[0], name[1]);
}

bool gesso_is_bead_name(const char *atom_name) {
    return is_listed(BEADS, atom_name) || is_listed(WATER_BEADS, atom_name);
}

uint8_t gesso_element_by_symbol(gesso_text name) {
    if (name.length == 2 && gesso_is_letter(name.start[1])) {
        return gesso_element_find(name.start[0], name.start[1]);
    }
    return name.length == 1 ? gesso_element_find(name.start[0], 0) : 0;
}

uint8_t gesso_element_by_atom_name(const char *name) {
    bool is_ion_name = (gesso_is_letter(name[1]) && gesso_is_letter(name[2])) ||
                       strcmp(name, "NA") == 0 || strpbrk(name, "+-");
    uint8_t ion = is_ion_name ? ion_element(name) : 0;
    return ion ? ion : element_by_name(name, GESSO_RESIDUE_LIGAND, false);
}

static bool is_open(uint8_t element) {
    return element >= GESSO_ELEMENT_COUNT;
}

/* The element of a residue that is one atom, in one place or several; 0 for any other residue. */
static uint8_t lone_element(const gesso_molecule *molecule, const gesso_residue *residue) {
    size_t first = residue->first_atom;
    for (size_t i = first + 1; i < first + residue->atom_count; i++) {
        if (molecule->name_indices[i] != molecule->name_indices[first]) {
            return 0;
        }
    }
    uint8_t stated = molecule->elements[first];
    if (!is_open(stated)) {
        return stated;
    }
    const char *name = atom_name(molecule, first);
    uint8_t by_atom = ion_element(name);
    uint8_t by_residue = ion_element(residue->name);
    if (by_residue && (!by_atom || by_atom == by_residue)) {
        return by_residue;
    }
    /* With no sign of an ion, a lone " CA " is what is left of a residue in a backbone trace. */
    bool is_ion = stated == GESSO_ELEMENT_FROM_WIDE_NAME || strcmp(residue->name, "ION") == 0;
    return is_ion && by_atom ? by_atom : element_by_name(name, GESSO_RESIDUE_LIGAND, false);
}

static uint8_t find_kind(const gesso_molecule *molecule, size_t index) {
    const gesso_residue *residue = &molecule->residues[index];
    uint8_t kind = gesso_kind_by_name(residue->name);
    if (kind != GESSO_RESIDUE_LIGAND) {
        return kind;
    }
    if (is_open(molecule->elements[residue->first_atom]) && is_listed(WATER_BEADS, residue->name)) {
        return GESSO_RESIDUE_WATER;
    }
    /* A file with no residues may hold a whole crystal of one element. */
    bool is_solid = !residue->name[0] && residue->atom_count > 1 &&
                    !is_open(molecule->elements[residue->first_atom]);
    uint8_t lone = is_solid ? 0 : lone_element(molecule, residue);
    if (lone > GESSO_HYDROGEN && (lone < GESSO_CARBON || lone > GESSO_OXYGEN)) {
        return GESSO_RESIDUE_ION;
    }
    /* Deposited files use UNK for an unknown amino acid, and other programs for any molecule. */
    bool is_unknown_amino_acid = strcmp(residue->name, "UNK") == 0 &&
                                 !(molecule->flags[residue->first_atom] & GESSO_ATOM_HETERO) &&
                                 find_position(molecule, index, "CA");
    if (is_unknown_amino_acid || is_linked(molecule, index, "C", "N")) {
        return GESSO_RESIDUE_PROTEIN;
    }
    return is_linked(molecule, index, "O3'", "P") ? GESSO_RESIDUE_NUCLEIC : GESSO_RESIDUE_LIGAND;
}

static void decide_elements(gesso_builder *builder, const gesso_residue *residue) {
    const gesso_molecule *molecule = &builder->view;
    size_t first = residue->first_atom;
    size_t end = first + residue->atom_count;
    bool is_bead = false;
    /* Some programs start every name in the first column, which then says nothing. */
    bool is_aligned = false;
    for (size_t i = first; i < end; i++) {
        is_aligned |= builder->elements[i] != GESSO_ELEMENT_FROM_WIDE_NAME &&
                      strlen(atom_name(molecule, i)) < 4;
        is_bead |= is_open(builder->elements[i]) && is_listed(BEADS, atom_name(molecule, i));
    }
    is_bead |= is_listed(WATER_BEADS, residue->name);
    uint8_t ion = residue->kind == GESSO_RESIDUE_ION ? lone_element(molecule, residue) : 0;
    for (size_t i = first; i < end; i++) {
        if (is_open(builder->elements[i])) {
            bool is_wide = is_aligned && builder->elements[i] == GESSO_ELEMENT_FROM_WIDE_NAME;
            builder->elements[i] =
                ion || is_bead ? ion
                               : element_by_name(atom_name(molecule, i), residue->kind, is_wide);
        }
    }
}

/* Of the neighbouring residues it reads only what no task writes. */
static void classify_residues(void *user, size_t task, size_t thread) {
    (void)thread;
    gesso_builder *builder = user;
    size_t end = GESSO_MIN((task + 1) * RESIDUES_PER_TASK, builder->view.residue_count);
    for (size_t index = task * RESIDUES_PER_TASK; index < end; index++) {
        gesso_residue *residue = &builder->residues[index];
        residue->kind = find_kind(&builder->view, index);
        uint8_t solvent = residue->kind == GESSO_RESIDUE_WATER ? GESSO_ATOM_SOLVENT : 0;
        bool has_open = false;
        for (size_t i = residue->first_atom; i < residue->first_atom + residue->atom_count; i++) {
            builder->flags[i] |= solvent;
            has_open |= is_open(builder->elements[i]);
        }
        if (has_open) {
            decide_elements(builder, residue);
        }
    }
}

void gesso_classify(gesso_builder *builder) {
    gesso_parallel_for(gesso_divide_up(builder->view.residue_count, RESIDUES_PER_TASK),
                       classify_residues, builder);
}
