#include "molecule/classify.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "base/parallel.h"
#include "molecule/elements.h"
#include "spatial/neighbors.h"

#include <stdlib.h>

enum {
    RESIDUES_PER_TASK = 1 << 14,
    REMEMBERED_NAME_BITS = 8,
    /* In a larger residue no Drude particle is sought. */
    LARGEST_POLARIZED_RESIDUE = 1000
};

/* In ångströms. A wall keeps a Drude particle within 0.25 of its atom, and no bond is so short. */
static const float LONGEST_DRUDE_SPRING = 0.5F;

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
                                         "C3",  "G3",  "U3",  "RA",  "RC",  "RG",  "RU",  "RA5",
                                         "RC5", "RG5", "RU5", "RA3", "RC3", "RG3", "RU3", ""};
static const short_name WATERS[] = {"HOH",  "DOD",  "WAT",   "H2O",   "SOL",  "TIP",  "TIP3",
                                    "TIP4", "TIP5", "TIP3P", "TIP4P", "TP3",  "T3P",  "T4P",
                                    "T5P",  "SPC",  "SPCE",  "OPC",   "SWM4", "SWM6", "TIP5P",
                                    "TP4",  "TP5",  "HO4",   "HO5",   ""};

/* Names that only the Martini model uses. */
static const short_name BEADS[] = {"BB", "BB1", "SC1", "GL1", "ROH", "PO4", "AM1", ""};
static const short_name WATER_BEADS[] = {"W", "WF", "PW", "SW", "TW", "WN", ""};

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

/* What an atom's name suggests about its being a virtual site. */
enum site_name {
    SITE_NEVER,
    SITE_ALWAYS,   /* a lone pair */
    SITE_IN_WATER, /* and elsewhere if it has no element */
    SITE_DRUDE     /* if it lies on the atom whose name it extends */
};

typedef struct classifier {
    gesso_builder *builder;
    uint8_t *site_names; /* by name */
    bool has_site_names;
} classifier;

static uint8_t find_site_name(const char *name) {
    if (strncasecmp(name, "LP", 2) == 0 || strncmp(name, "EP", 2) == 0) {
        return SITE_ALWAYS;
    }
    if (name[0] == 'D' && name[1] && strchr("CNOSPFBI", name[1])) {
        return SITE_DRUDE;
    }
    return name[0] == 'M' || name[0] == 'Q' || strcmp(name, "OM") == 0 ? SITE_IN_WATER : SITE_NEVER;
}

/* The first atom of this name, or GESSO_NO_ATOM. */
static uint32_t find_atom(const gesso_molecule *molecule, const gesso_residue *residue,
                          const char *name) {
    for (uint32_t i = 0; i < residue->atom_count; i++) {
        uint32_t atom = gesso_residue_atom(molecule, residue, i);
        if (strcmp(gesso_atom_name(molecule, atom), name) == 0) {
            return atom;
        }
    }
    return GESSO_NO_ATOM;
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
    uint32_t first = gesso_residue_atom(molecule, residue, 0);
    for (uint32_t i = 1; i < residue->atom_count; i++) {
        if (molecule->name_indices[gesso_residue_atom(molecule, residue, i)] !=
            molecule->name_indices[first]) {
            return 0;
        }
    }
    uint8_t stated = molecule->elements[first];
    if (!is_open(stated)) {
        return stated;
    }
    const char *name = gesso_atom_name(molecule, first);
    uint8_t by_atom = ion_element(name);
    uint8_t by_residue = ion_element(residue->name);
    if (by_residue && (!by_atom || by_atom == by_residue)) {
        return by_residue;
    }
    /* With no sign of an ion, a lone " CA " is what is left of a residue in a backbone trace. */
    bool is_ion = stated == GESSO_ELEMENT_FROM_WIDE_NAME || strcmp(residue->name, "ION") == 0;
    return is_ion && by_atom ? by_atom : element_by_name(name, GESSO_RESIDUE_LIGAND, false);
}

/* For a residue whose name is not known. */
static uint8_t find_kind(const gesso_molecule *molecule, const gesso_residue *residue) {
    uint32_t first = gesso_residue_atom(molecule, residue, 0);
    if (is_open(molecule->elements[first]) && is_listed(WATER_BEADS, residue->name)) {
        return GESSO_RESIDUE_WATER;
    }
    /* A file with no residues may hold a whole crystal of one element. */
    bool is_solid =
        !residue->name[0] && residue->atom_count > 1 && !is_open(molecule->elements[first]);
    uint8_t lone = is_solid ? 0 : lone_element(molecule, residue);
    if (lone > GESSO_HYDROGEN && (lone < GESSO_CARBON || lone > GESSO_OXYGEN)) {
        return GESSO_RESIDUE_ION;
    }
    /* Deposited files use UNK for an unknown amino acid, and other programs for any molecule. */
    bool is_unknown_amino_acid = strcmp(residue->name, "UNK") == 0 &&
                                 !(molecule->flags[first] & GESSO_ATOM_HETERO) &&
                                 find_atom(molecule, residue, "CA") != GESSO_NO_ATOM;
    return is_unknown_amino_acid ? GESSO_RESIDUE_PROTEIN : GESSO_RESIDUE_LIGAND;
}

static void decide_elements(gesso_builder *builder, const gesso_residue *residue) {
    const gesso_molecule *molecule = &builder->view;
    bool is_bead = residue->kind != GESSO_RESIDUE_ION && is_listed(WATER_BEADS, residue->name);
    /* Some programs start every name in the first column, which then says nothing. */
    bool is_aligned = false;
    for (uint32_t i = 0; i < residue->atom_count; i++) {
        uint32_t atom = gesso_residue_atom(molecule, residue, i);
        const char *name = gesso_atom_name(molecule, atom);
        is_aligned |= builder->elements[atom] != GESSO_ELEMENT_FROM_WIDE_NAME && strlen(name) < 4;
        is_bead |= is_open(builder->elements[atom]) && is_listed(BEADS, name);
    }
    uint8_t ion = residue->kind == GESSO_RESIDUE_ION ? lone_element(molecule, residue) : 0;
    for (uint32_t i = 0; i < residue->atom_count; i++) {
        uint32_t atom = gesso_residue_atom(molecule, residue, i);
        uint8_t *element = &builder->elements[atom];
        if (*element == GESSO_ELEMENT_OF_SITE) {
            *element = 0;
            builder->flags[atom] |= GESSO_ATOM_VIRTUAL;
        } else if (is_open(*element)) {
            bool is_wide = is_aligned && *element == GESSO_ELEMENT_FROM_WIDE_NAME;
            *element = ion || is_bead ? ion
                                      : element_by_name(gesso_atom_name(molecule, atom),
                                                        residue->kind, is_wide);
        }
    }
}

static bool is_virtual(const classifier *work, const gesso_residue *residue, uint32_t atom) {
    const gesso_molecule *molecule = &work->builder->view;
    uint8_t site = work->site_names[molecule->name_indices[atom]];
    if (site == SITE_NEVER) {
        return false;
    }
    if (residue->kind == GESSO_RESIDUE_WATER || site != SITE_DRUDE) {
        return residue->kind == GESSO_RESIDUE_WATER || site == SITE_ALWAYS ||
               !molecule->elements[atom];
    }
    uint32_t parent = residue->atom_count <= LARGEST_POLARIZED_RESIDUE
                          ? find_atom(molecule, residue, gesso_atom_name(molecule, atom) + 1)
                          : GESSO_NO_ATOM;
    return parent != GESSO_NO_ATOM &&
           gesso_squared_distance(molecule->positions[atom], molecule->positions[parent]) <
               LONGEST_DRUDE_SPRING * LONGEST_DRUDE_SPRING;
}

/* A virtual site belongs to real atoms. Among beads, any name is just a name. */
static void flag_virtual_sites(const classifier *work, const gesso_residue *residue) {
    gesso_builder *builder = work->builder;
    bool has_atoms = false;
    for (uint32_t i = 0; !has_atoms && i < residue->atom_count; i++) {
        has_atoms = builder->elements[gesso_residue_atom(&builder->view, residue, i)] != 0;
    }
    for (uint32_t i = 0; has_atoms && i < residue->atom_count; i++) {
        uint32_t atom = gesso_residue_atom(&builder->view, residue, i);
        if (is_virtual(work, residue, atom)) {
            builder->flags[atom] |= GESSO_ATOM_VIRTUAL;
            builder->elements[atom] = 0;
        }
    }
}

static void classify_residues(void *user, size_t task, size_t thread) {
    (void)thread;
    const classifier *work = user;
    gesso_builder *builder = work->builder;
    size_t end = GESSO_MIN((task + 1) * RESIDUES_PER_TASK, builder->view.residue_count);
    for (size_t index = task * RESIDUES_PER_TASK; index < end; index++) {
        gesso_residue *residue = &builder->residues[index];
        if (residue->kind == GESSO_RESIDUE_LIGAND) {
            residue->kind = find_kind(&builder->view, residue);
        }
        uint8_t solvent = residue->kind == GESSO_RESIDUE_WATER ? GESSO_ATOM_SOLVENT : 0;
        bool has_open = false;
        for (uint32_t i = 0; i < residue->atom_count; i++) {
            uint32_t atom = gesso_residue_atom(&builder->view, residue, i);
            builder->flags[atom] |= solvent;
            has_open |= is_open(builder->elements[atom]);
        }
        if (has_open) {
            decide_elements(builder, residue);
        }
        if (work->has_site_names) {
            flag_virtual_sites(work, residue);
        }
    }
}

bool gesso_classify(gesso_builder *builder, gesso_error *error) {
    classifier work = {builder, .site_names = gesso_allocate(builder->view.name_count, 1, error)};
    if (!work.site_names) {
        return false;
    }
    for (size_t i = 0; i < builder->view.name_count; i++) {
        work.site_names[i] = find_site_name(builder->view.names[i].text);
        work.has_site_names |= work.site_names[i] != SITE_NEVER;
    }
    gesso_parallel_for(gesso_divide_up(builder->view.residue_count, RESIDUES_PER_TASK),
                       classify_residues, &work);
    free(work.site_names);
    return true;
}

/* A file has few distinct names, so the lists are searched only for those not met lately. */
static void name_residues(void *user, size_t task, size_t thread) {
    (void)thread;
    gesso_builder *builder = user;
    uint64_t names[1 << REMEMBERED_NAME_BITS] = {0};
    uint8_t kinds[GESSO_COUNT(names)] = {GESSO_RESIDUE_LIGAND};
    size_t end = GESSO_MIN((task + 1) * RESIDUES_PER_TASK, builder->view.residue_count);
    for (size_t index = task * RESIDUES_PER_TASK; index < end; index++) {
        gesso_residue *residue = &builder->residues[index];
        uint64_t name = 0;
        memcpy(&name, residue->name, sizeof residue->name);
        size_t slot = name * GESSO_HASH_MULTIPLIER >> (64 - REMEMBERED_NAME_BITS);
        if (names[slot] != name) {
            names[slot] = name;
            kinds[slot] = gesso_kind_by_name(residue->name);
        }
        residue->kind = kinds[slot];
    }
}

void gesso_classify_by_name(gesso_builder *builder) {
    gesso_parallel_for(gesso_divide_up(builder->view.residue_count, RESIDUES_PER_TASK),
                       name_residues, builder);
}
