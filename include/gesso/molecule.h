/* Molecules as plain arrays: atoms, residues and chains, and assemblies as lists of transforms.
 *
 * Lengths are in ångströms. Molecules and assemblies never change unless they are moved, so any
 * number of threads may read one. Every function here may be called from any thread. */
#ifndef GESSO_MOLECULE_H
#define GESSO_MOLECULE_H

#include <gesso/base.h>

enum {
    /* Atomic numbers run from 1 to 118. Number 0 is an unknown element, a bead or a dummy site. */
    GESSO_ELEMENT_COUNT = 119
};

typedef struct gesso_element {
    char symbol[4]; /* "C", "Fe"; "X" for the unknown element */
    float radius;   /* van der Waals */
    uint32_t color; /* 0xRRGGBB, sRGB */
} gesso_element;

/* Never NULL: a number past the table gives the unknown element. */
GESSO_API const gesso_element *gesso_element_at(unsigned atomic_number);

/* Text with no space around it, filled up with at least one NUL. */
typedef struct gesso_name {
    char text[16];
} gesso_name;

enum gesso_atom_flag {
    GESSO_ATOM_SOLVENT = 1,      /* part of a water */
    GESSO_ATOM_LATER_ALTLOC = 2, /* an alternate location other than its residue's first */
    GESSO_ATOM_HETERO = 4,       /* a HETATM record */
    GESSO_ATOM_VIRTUAL = 8       /* a force field's lone pair, Drude particle or massless site */
};

enum gesso_residue_kind {
    GESSO_RESIDUE_LIGAND,
    GESSO_RESIDUE_PROTEIN,
    GESSO_RESIDUE_NUCLEIC,
    GESSO_RESIDUE_WATER,
    GESSO_RESIDUE_ION
};

enum gesso_secondary {
    GESSO_SECONDARY_LOOP,
    GESSO_SECONDARY_HELIX,
    GESSO_SECONDARY_STRAND
};

typedef enum gesso_bond_order {
    GESSO_BOND_UNKNOWN,
    GESSO_BOND_SINGLE,
    GESSO_BOND_DOUBLE,
    GESSO_BOND_TRIPLE,
    GESSO_BOND_AROMATIC
} gesso_bond_order;

typedef struct gesso_residue {
    char name[6];
    char insertion_code;             /* 0 for none */
    uint8_t kind;                    /* a gesso_residue_kind */
    uint8_t secondary;               /* a gesso_secondary, as the file gives it */
    int32_t number;                  /* the author's */
    uint32_t chain;                  /* index into `chains` */
    uint32_t first_atom, atom_count; /* read its atoms through gesso_residue_atom */
    uint32_t segment;                /* index into `segments` */
} gesso_residue;

/* A chain's residues need not be adjacent: files put its ligands and waters after all polymers.
 * Chains share a name where a file holds several copies. */
typedef struct gesso_chain {
    gesso_name name; /* the author's chain name, else the segment name, else empty */
    uint32_t first_residue;
    uint32_t model; /* from 0, in a molecule that is several models, blocks or files together */
    /* The file has several polymers with no name, and `name` was made up to tell them apart. */
    bool is_unnamed;
} gesso_chain;

enum {
    GESSO_ALL_AXES = 7
};

/* A unit cell or a simulation's box. */
typedef struct gesso_cell {
    float origin[3];
    float vectors[3][3]; /* the edges a, b and c */
    /* In a simulation's box, a bit for each edge along which it repeats. 0 for a crystal's cell. */
    uint8_t periodic_axes;
    bool lacks_origin; /* the file does not say where the box is */
    bool is_compact;   /* it stands for the Wigner-Seitz cell round its middle */
    bool is_crystal;   /* the atoms are all that a crystal's cell holds, and no asymmetric unit */
} gesso_cell;

/* A number for each atom, such as a charge or a column of a LAMMPS dump. In a column of words, each
 * word has a whole number that stands for it. */
typedef struct gesso_atom_column {
    char name[64];       /* as in the file; the parts of a vector are "forces[1]" and so on */
    const float *values; /* NaN where the file has no finite number */
} gesso_atom_column;

/* When in its run a frame was saved, as far as its file says. */
typedef struct gesso_moment {
    bool has_time, has_step;
    double time; /* in the program's unit: picoseconds from GROMACS, AMBER, CHARMM and NAMD */
    int64_t step;
} gesso_moment;

/* One model of a file, with at least one atom, in the file's order (a LAMMPS dump's by id).
 *
 * It is plain data. A copy of the struct serves wherever a const molecule is asked for, for as long
 * as the original is neither moved nor destroyed, and its members may be set to other arrays. */
typedef struct gesso_molecule {
    const char *format; /* such as "pdb", "mmcif", "extxyz" or "generated" */
    size_t model_count; /* 0 where the models were not counted */

    size_t atom_count;
    const float (*positions)[3];
    const uint8_t *elements; /* atomic numbers */
    const uint8_t *flags;    /* gesso_atom_flag bits */
    const float *b_factors;
    const uint32_t *residue_indices; /* into `residues` */
    const uint32_t *name_indices;    /* into `names` */

    size_t name_count;
    const gesso_name *names; /* each distinct atom name once */
    size_t residue_count;
    const gesso_residue *residues;
    size_t chain_count;
    const gesso_chain *chains;
    size_t assembly_count;
    const gesso_name *assembly_ids; /* for gesso_assembly_create */

    bool has_secondary; /* the file assigns secondary structure */
    /* The bonds that the file lists, each once. Most formats list only the unusual ones. */
    size_t bond_count;
    const uint32_t (*bonds)[2];
    bool has_all_bonds;

    bool has_plddt; /* `b_factors` holds a prediction's confidence, from 0 to 100 */
    bool has_cell;
    gesso_cell cell;
    size_t column_count;
    const gesso_atom_column *columns;

    /* Read these through gesso_molecule_radius. */
    const float *radii; /* NULL unless the file gives them; some may be 0 */
    float bead_radius;  /* above 0 where most atoms are beads or numbered types, not elements */

    const uint8_t *bond_orders; /* a gesso_bond_order for each of `bonds`, or NULL */
    const char *altlocs;        /* each atom's letter, or 0; NULL if no atom has one */
    size_t segment_count;
    const gesso_name *segments;   /* the first is empty, and stands for none */
    const uint32_t *type_indices; /* into `types`; NULL unless the file gives atom types */
    size_t type_count;
    const gesso_name *types;
    const uint32_t *residue_atoms; /* NULL unless the file lists a residue's atoms apart */
    size_t frame; /* of its file, from 0; `model` in a selection counts on from this */

    /* NULL for ångströms; else the unit of all lengths, which is empty if reduced or not known. */
    const char *unit;
    bool lacks_positions; /* a topology alone: they are all 0, and it cannot be drawn */
    gesso_moment moment;

    struct gesso_builder *storage; /* owns the arrays and the topology */
} gesso_molecule;

/* The atom at `index`, from 0, among those of a residue. They ascend. */
static inline uint32_t gesso_residue_atom(const gesso_molecule *molecule,
                                          const gesso_residue *residue, uint32_t index) {
    uint32_t place = residue->first_atom + index;
    return molecule->residue_atoms ? molecule->residue_atoms[place] : place;
}

typedef struct gesso_molecule_desc {
    /* A file; "-" for standard input, which needs `format`; or "pdb:2btv" for an entry of the
     * Protein Data Bank, which is downloaded once into the user's cache folder. */
    const char *path;
    const char *format; /* a format's name; by default the path's suffix decides */
    size_t frame;       /* which model, from 0 */
    bool count_models;  /* read to the end of even a long trajectory, to fill in model_count */
    gesso_warnings warnings;
    /* Where entries are downloaded from. By default GESSO_PDB_URL, or else the RCSB. */
    const char *pdb_url;
    gesso_progress progress;
    bool all_models; /* in place of `frame`: every model, together in one molecule */
    /* Up to 64 texts such as "1=Cu" or "B=0.7,red": a type's number or name, and then any of an
     * element, a radius and a colour for its atoms. */
    const char *const *types;
    size_t type_count;
    /* The velocities and forces of GRO, GSD, TRR and NetCDF files become the columns vx to fz. */
    bool reads_vectors;
} gesso_molecule_desc;

/* The name of the format that gesso_molecule_load would read, or NULL if `format` (or, where that
 * is NULL, the suffix of `path`) is no molecule format. The file is not opened. */
GESSO_API const char *gesso_molecule_format(const char *path, const char *format);

/* Returns NULL on failure. The caller destroys the result. */
GESSO_API gesso_molecule *gesso_molecule_load(const gesso_molecule_desc *desc, gesso_error *error);

/* A made-up virus capsid, the same at every call, whose assembly has about three million atoms. */
GESSO_API gesso_molecule *gesso_molecule_generate(gesso_error *error);

/* Frees the arrays, which all copies of the struct share. */
GESSO_API void gesso_molecule_destroy(gesso_molecule *molecule);

/* The radius to draw an atom with. */
GESSO_API float gesso_molecule_radius(const gesso_molecule *molecule, size_t atom);

/* The colour of an atom's element, as 0xRRGGBB. Beads and numbered types get one for each name. */
GESSO_API uint32_t gesso_molecule_element_color(const gesso_molecule *molecule, size_t atom);

/* The values of the column with this name, in any letter case, or NULL. */
GESSO_API const float *gesso_molecule_column(const gesso_molecule *molecule, const char *name);

/* The box around the centres of all stored atoms. */
GESSO_API void gesso_molecule_bounds(const gesso_molecule *molecule, float min[3], float max[3]);

/* How many stored atoms there are of each atomic number. */
GESSO_API void gesso_molecule_count_elements(const gesso_molecule *molecule,
                                             size_t counts[GESSO_ELEMENT_COUNT]);

typedef struct gesso_atom_range {
    uint32_t first, count;
} gesso_atom_range;

/* Some of the stored atoms (at least one), placed once by each transform (at least one). */
typedef struct gesso_assembly_part {
    size_t atom_count; /* in one copy */
    size_t range_count;
    const gesso_atom_range *ranges; /* ascending, and neither overlapping nor touching */
    size_t transform_count;
    const float (*transforms)[16]; /* column-major, rigid to the file's precision */
} gesso_assembly_part;

typedef struct gesso_assembly {
    gesso_name id;     /* "none" for the atoms as stored */
    size_t atom_count; /* over all copies, solvent and later altlocs included; below 2^32 */
    size_t copy_count; /* transforms over all parts */
    size_t part_count;
    const gesso_assembly_part *parts;
} gesso_assembly;

typedef struct gesso_assembly_desc {
    const gesso_molecule *molecule;
    /* "none" gives every stored atom once, where it is. The default is the file's first assembly
     * together with the atoms that no assembly lists, or "none" if it has none. An id such as
     * "2x2x1" is a supercell of a crystal or a periodic box. */
    const char *id;
    gesso_warnings warnings;
} gesso_assembly_desc;

/* Works out one assembly's transforms. Returns NULL if there is no such id (the error lists those
 * that there are), or if its records are broken or past the limits. The caller destroys the result,
 * which holds no pointer into the molecule. */
GESSO_API gesso_assembly *gesso_assembly_create(const gesso_assembly_desc *desc,
                                                gesso_error *error);
GESSO_API void gesso_assembly_destroy(gesso_assembly *assembly);

/* The exact box around the atoms' centres in all copies. `molecule` is the one it was made from. */
GESSO_API void gesso_assembly_bounds(const gesso_assembly *assembly, const gesso_molecule *molecule,
                                     float min[3], float max[3]);

#endif
