/* Proteins and nucleic acids as ribbons, arrows, tubes and bases, in a plain mesh. Nothing here
 * needs GL, and every function may be called from any thread. */
#ifndef GESSO_CARTOON_H
#define GESSO_CARTOON_H

#include <gesso/model.h>
#include <gesso/molecule.h>

/* A residue takes about 2 * along * around triangles, and a nucleotide twice that. */
typedef struct gesso_cartoon_detail {
    unsigned along;  /* segments a residue, 1 to 32 */
    unsigned around; /* an even number from 4 to 32 */
} gesso_cartoon_detail;

/* The detail that keeps this many residues, counted over all copies, near half a million triangles.
 * Past 30,000 residues it can fall little further. */
GESSO_API gesso_cartoon_detail gesso_cartoon_detail_for(size_t residue_count);

/* How many amino acids and nucleotides these ascending atoms belong to. */
GESSO_API size_t gesso_cartoon_count_residues(const gesso_molecule *molecule, const uint32_t *atoms,
                                              size_t atom_count);

typedef enum gesso_cartoon_form {
    GESSO_CARTOON_RIBBONS,
    GESSO_CARTOON_TUBE,
    GESSO_CARTOON_PUTTY /* a tube as thick as its B-factors are high, against their mean */
} gesso_cartoon_form;

typedef struct gesso_cartoon_desc {
    const gesso_molecule *molecule;
    /* Ascending; default: all. A residue is drawn if its C-alpha, or its C4' or else P, is among
     * them. Cartoons of adjoining selections meet exactly. */
    const uint32_t *atoms;
    size_t atom_count;
    const uint32_t *colors;      /* 0xRRGGBB for each stored atom; default: the mesh has none */
    const uint8_t *secondary;    /* for each residue; default: from gesso_secondary_assign() */
    gesso_cartoon_detail detail; /* default: what suits one copy of these atoms */
    /* A gap in a chain is dashed if the residue before it is drawn, and the one after it is drawn
     * too or is among these atoms of other cartoons. */
    const uint32_t *adjoining_atoms;
    size_t adjoining_count;
    gesso_cartoon_form form;
    float width; /* a factor on the breadth and thickness of ribbons and tubes; default 1 */
    bool hides_bases;
    /* For each residue, a further factor on the breadth, whose root acts on the thickness. */
    const float *residue_widths;
} gesso_cartoon_desc;

typedef struct gesso_cartoon {
    /* Closed surfaces with normals. It is empty where the atoms hold no chain. */
    gesso_mesh_data mesh;
    uint32_t *vertex_atoms; /* the atom that each vertex stands for; one for a whole triangle */
    /* The given atoms whose residues are not drawn, or not in full: ligands, ions, water,
     * lone residues and chromophores. */
    size_t other_count;
    uint32_t *other_atoms;
} gesso_cartoon;

/* Returns NULL on failure. The caller destroys the result, which owns its arrays. */
GESSO_API gesso_cartoon *gesso_cartoon_create(const gesso_cartoon_desc *desc, gesso_error *error);
GESSO_API void gesso_cartoon_destroy(gesso_cartoon *cartoon);

#endif
