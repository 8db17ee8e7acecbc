/* A molecule in a scene: layers of selected atoms, each in a style and colours. docs/molecules.md
 * describes them. A figure is for the thread of its scene. */
#ifndef GESSO_FIGURE_H
#define GESSO_FIGURE_H

#include <gesso/contacts.h>
#include <gesso/legend.h>
#include <gesso/map.h>
#include <gesso/molecule.h>
#include <gesso/scene.h>

enum {
    GESSO_MOST_LAYERS = 64
};

/* Any member may be NULL or empty. */
typedef struct gesso_layer {
    /* Default: all. Later alternate locations are left out unless the selection names them. So
     * are solvent and virtual sites, unless it names them, is "all", or would otherwise be empty.
     */
    const char *select;
    /* "spacefill", "ball-and-stick", "sticks", "metallic", "cartoon", "tube", "putty", "surface" or
     * "gaussian". Default: the first layer's, which is ball-and-stick under 200 atoms and else
     * spacefill. */
    const char *style;
    /* A scheme, "column:NAME", or one colour. Default: what suits the layer. */
    const char *color;
    /* "KEY=VALUE; KEY=VALUE": `opacity` and `rim`, as in gesso_translucency; `orders`, on,
     * off or auto, for double, triple and aromatic bonds; `scale`, of balls and sticks; `width`, of
     * a cartoon; and `name`, for the legend; `cut`, off to keep it whole. docs/surfaces.md has
     * those for surfaces, and `colormap`. */
    const char *settings;
} gesso_layer;

/* Strings are copied. */
typedef struct gesso_figure_desc {
    gesso_layer base;
    const gesso_layer *layers; /* further ones, each over those before it */
    size_t layer_count;
    const char *assembly; /* an id, "none" or "2x2x1"; default: the file's first */
    bool shows_cell;      /* the edges of the unit cell, which the file must have */
    gesso_look *look;
    gesso_warnings warnings;
    /* A layer may match nothing and the cell may be missing, as suits one molecule of several. */
    bool may_be_empty;
    size_t file_index; /* its place among them, from 0, which `file 1` matches */
    /* Of one molecule among several. Its default colour is then one of its own, which goes by
     * `file_index` and has this name in the legend. */
    const char *name;
    bool is_overlaid;       /* on others, so that the default style is not spacefill */
    const float *transform; /* 16 floats that move it, or NULL */
    /* Dashes for the contacts of these drawn atoms, with any others or with `contact_partners`. The
     * default style is then a cartoon, which shows the atoms at their ends as sticks. */
    const char *contacts, *contact_partners;
    bool has_water_contacts;         /* as `through_waters` in gesso_contacts_desc */
    const char *const *measurements; /* dashed too; each as gesso_measure() takes it */
    size_t measurement_count;
    /* A ligand, which gets the figure of a binding site that docs/figures.md describes. All else
     * here overrides that. Of several that it matches, the first of the largest is taken. */
    const char *site;
    /* A figure with a site. Where this molecule has no such ligand, as an apo structure has none,
     * its default atoms are then the side chains near that figure's, as sticks. */
    const struct gesso_figure *site_figure;
    const char *settings;      /* for every layer, under its own */
    const char *values_path;   /* a table of numbers for residues, for the scheme "values" */
    const char *values_column; /* the name of its column to take, if it has several */
    /* For the scheme "potential"; it must last while the figure is updated. Where no layer names
     * their scheme, this and the table colour the first that has no colour. */
    const gesso_map *potential;
    int picture_side;   /* the shorter, in pixels, which surfaces are made for; default 1080 */
    bool is_for_export; /* they are then made true to their area, whatever the picture */
    /* A vector to draw as arrows, such as "forces" or "v; scale=2; color=red; select=type 1". */
    const char *arrows;
    /* How many times its own atoms the scene's molecules have; default 1. They share one budget of
     * triangles, so that ribbons and surfaces are as fine as if they came from one file. */
    float crowding;
} gesso_figure_desc;

/* Finds the faults that do not depend on the molecule, before any file is read. */
GESSO_API bool gesso_layer_check(const gesso_layer *layer, gesso_error *error);

/* Owned by its scene. */
typedef struct gesso_figure gesso_figure;

/* `desc` may be NULL. A layer that matches no atom is an error. The molecule may be destroyed
 * afterwards; the calls below that need it are given it again. Atoms or copies far from the rest
 * get a warning, and gesso_scene_frame passes over them. */
GESSO_API gesso_figure *gesso_scene_add_molecule(gesso_scene *scene, const gesso_molecule *molecule,
                                                 const gesso_figure_desc *desc, gesso_error *error);
GESSO_API void gesso_figure_destroy(gesso_figure *figure);

/* Shows another frame of a trajectory, first moved by `transform` (16 floats, or NULL). Selections
 * are made anew, and may now be empty; styles, schemes and the ranges of colour maps stay. */
GESSO_API bool gesso_figure_update(gesso_figure *figure, const gesso_molecule *molecule,
                                   const float *transform, gesso_error *error);

/* Widens each range of colours that was left to the values, and any such scale of arrows, to cover
 * this frame too. Legends change at once, and the scene at the next update. */
GESSO_API bool gesso_figure_cover(gesso_figure *figure, const gesso_molecule *molecule,
                                  gesso_error *error);
/* Whether there is any. */
GESSO_API bool gesso_figure_has_open_range(const gesso_figure *figure);

/* Makes the figure's surfaces again if they are too coarse for this view, as in a close-up. If the
 * camera `stays`, only what it sees need be fine. `molecule` is the one that was last shown. */
GESSO_API bool gesso_figure_refine(gesso_figure *figure, const gesso_molecule *molecule,
                                   const gesso_view *view, bool stays, gesso_error *error);

/* How many atoms of solvent the first layer leaves out without having been told to. */
GESSO_API size_t gesso_figure_count_hidden_solvent(const gesso_figure *figure);
/* Likewise for virtual sites, other than those of that solvent. */
GESSO_API size_t gesso_figure_count_hidden_sites(const gesso_figure *figure);

/* How many atoms, over all copies, a layer matched when the figure was made. The base is layer 0.
 */
GESSO_API size_t gesso_figure_count_atoms(const gesso_figure *figure, size_t layer);

/* What the colours of a layer mean, or NULL past the last. The figure owns it. */
GESSO_API const gesso_legend *gesso_figure_legend(const gesso_figure *figure, size_t layer);

/* Sets the side to look from, and what is up, so that the atoms' longest axis lies across the frame
 * and their shortest along the line of sight. Round shapes are left as they are. A box or a
 * membrane is seen obliquely, with z up. */
GESSO_API void gesso_figure_orient(const gesso_figure *figure, gesso_framing *framing);

/* As last drawn, or NULL: if none were asked for, or past the last. The figure owns them. */
GESSO_API const gesso_contacts *gesso_figure_contacts(const gesso_figure *figure);
GESSO_API const gesso_measurement *gesso_figure_measurement_at(const gesso_figure *figure,
                                                               size_t index);
/* Where in the scene a point of the molecule's assembly is, such as one of those. */
GESSO_API void gesso_figure_place(const gesso_figure *figure, const float point[3],
                                  double placed[3]);

/* Looks from the side where a few atoms are spread out and least hidden by the layers; with no
 * `select`, the site's ligand. It leaves the framing as it is for hundreds of atoms, for atoms far
 * apart, and where nothing is near them. */
GESSO_API bool gesso_figure_find_view(const gesso_figure *figure, const gesso_molecule *molecule,
                                      const char *select, gesso_framing *framing,
                                      gesso_error *error);

typedef struct gesso_site_parts {
    const char *ligand, *neighbors; /* selections of what is drawn as sticks */
    uint32_t atom;                  /* the ligand's first */
    bool is_one_of_several;
} gesso_site_parts;

/* NULL for a figure with no site. The figure owns it. */
GESSO_API const gesso_site_parts *gesso_figure_site_parts(const gesso_figure *figure);
/* What lies between this camera and a site's ligand fades from the next gesso_figure_update on.
 * Returns whether that is needed. At first the camera is that of gesso_figure_find_view. */
GESSO_API bool gesso_figure_face(gesso_figure *figure, const gesso_camera *camera);

typedef struct gesso_atom_site {
    uint32_t atom;
    double position[3]; /* in the scene */
    char residue[48];   /* such as "A/HIS 87" */
    char name[64];      /* such as "A/HIS 87/NE2" */
} gesso_atom_site;

/* Returns false if the hit is on no atom of this figure. */
GESSO_API bool gesso_figure_identify(const gesso_figure *figure, const gesso_molecule *molecule,
                                     const gesso_hit *hit, gesso_atom_site *site);

/* Finds the selected atoms of the layers, in all copies, or with `by_residue` one central atom for
 * each residue. More than `capacity` is an error. */
GESSO_API bool gesso_figure_find_sites(const gesso_figure *figure, const gesso_molecule *molecule,
                                       const char *select, bool by_residue, gesso_atom_site *sites,
                                       size_t capacity, size_t *count, gesso_error *error);

#endif
