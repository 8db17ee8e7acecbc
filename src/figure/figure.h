/* The insides of a figure. */
#ifndef GESSO_FIGURE_FIGURE_H
#define GESSO_FIGURE_FIGURE_H

#include "base/array.h"
#include "formats/molecule/residue_values.h"
#include "geometry/vector.h"
#include "molecule/cartoon_path.h"
#include "molecule/colors.h"
#include "scene/scene.h"
#include "volume/accessible.h"

#include <gesso/cartoon.h>
#include <gesso/figure.h>
#include <gesso/fit.h>
#include <gesso/selection.h>

typedef enum gesso_style {
    GESSO_STYLE_AUTO,
    GESSO_STYLE_SPACEFILL,
    GESSO_STYLE_BALL_AND_STICK,
    GESSO_STYLE_STICKS,
    GESSO_STYLE_CARTOON,
    GESSO_STYLE_SURFACE,
    GESSO_STYLE_GAUSSIAN
} gesso_style;

static inline bool gesso_is_surface(gesso_style style) {
    return style == GESSO_STYLE_SURFACE || style == GESSO_STYLE_GAUSSIAN;
}

typedef enum gesso_switch {
    GESSO_SWITCH_AUTO,
    GESSO_SWITCH_ON,
    GESSO_SWITCH_OFF
} gesso_switch;

enum {
    /* Fewer are a small molecule, which gets balls and sticks with the orders of its bonds. */
    GESSO_FEW_ATOMS = 200,
    GESSO_HIDDEN_BY_DEFAULT = GESSO_ATOM_LATER_ALTLOC | GESSO_ATOM_SOLVENT | GESSO_ATOM_VIRTUAL
};

/* In ångströms: too little to see, and more than rounding in a depth. */
#define GESSO_SWELLING 0.003F
#define GESSO_WATER_RADIUS 1.4F

typedef struct gesso_layer_surface {
    /* As its settings give them. A resolution or spacing of 0 is left to the atoms. */
    float probe, stated_resolution, spacing;
    int per_chain, cavities; /* a gesso_switch and a gesso_cavities */
    gesso_selection *whole;  /* of which it is a patch, or NULL */
    gesso_selection *pocket; /* the atoms round which it is trimmed, or NULL */
    /* From the first frame. */
    float mean_radius, resolution;
    float usual_spacing; /* for a picture of the whole figure */
    size_t atom_count;   /* with copies counted once */
    size_t layers_beneath;
} gesso_layer_surface;

typedef struct gesso_figure_layer {
    char *text;                 /* of the selection, as given; NULL for all */
    gesso_selection *selection; /* NULL for all */
    gesso_style style;
    gesso_coloring coloring;
    gesso_translucency translucency;
    gesso_switch orders, cut;
    bool is_metallic; /* among balls and sticks, metals are spheres that touch */
    float scale;      /* of balls and sticks */
    char name[64];    /* for the legend; may be empty */
    gesso_cartoon_form form;
    float width;        /* of a cartoon; 0 for the usual */
    bool fades;         /* round a site, and in front of it */
    bool only_recolors; /* an earlier layer, in the present frame */
    bool is_implied;    /* it may match nothing, and has no legend */
    bool lacks_style;   /* as the caller gave it */
    gesso_layer_surface surface;
    uint8_t hidden_flags;
    size_t atom_count; /* that it matched in the first frame, over all copies */
    gesso_legend legend;
} gesso_figure_layer;

static inline const char *gesso_layer_text(const gesso_figure_layer *layer) {
    return layer->text ? layer->text : "all";
}

/* The places of the implied layers. A figure has all up to the last that it needs. */
enum {
    GESSO_LAYER_PARTNERS = 1,
    GESSO_LAYER_RESIDUES,
    GESSO_LAYER_VEILED,
    GESSO_LAYER_LIGAND,
    GESSO_MOST_IMPLIED_LAYERS = GESSO_LAYER_LIGAND
};

typedef struct gesso_placed_atom {
    gesso_vector point; /* in the assembly */
    uint32_t atom, copy;
} gesso_placed_atom;

typedef struct gesso_placed_atoms {
    size_t count;
    gesso_placed_atom *items; /* a copy at a time; the holder frees them */
} gesso_placed_atoms;

/* In the frame of the assembly. */
typedef struct gesso_figure_site {
    char *asked;          /* the caller's selection */
    char *text;           /* selects the ligand; NULL for no site */
    char *first_near;     /* selects the atoms that touched it in the first frame */
    size_t molecule_size; /* in atoms, of the frames that those two hold for */
    gesso_placed_atoms ligand, neighbors;
    size_t objects[2]; /* the first and the end of those that show the ligand and later layers */
    gesso_site_parts shown;
    bool has_any_partner;      /* the caller has not chosen which atoms are drawn */
    gesso_vector best_side[2]; /* towards the eye, and up */
    gesso_vector to_eye, center;
    double radius;
} gesso_figure_site;

typedef struct gesso_figure_measurement {
    char *text;
    gesso_measurement result;
} gesso_figure_measurement;

struct gesso_figure {
    gesso_owner owner; /* first, so that the figure is found from it */
    gesso_scene *scene;
    gesso_figure_layer *layers;
    size_t layer_count, implied_count;
    gesso_look *look;
    bool shows_cell, may_be_empty;
    bool stands_on_z; /* a box or a membrane, whose own axes mean more than the principal ones */
    gesso_assembly *assembly;
    bool has_default_assembly;
    size_t file_index;
    char name[64];            /* empty unless it is one of several */
    size_t stored_atom_count; /* of the molecule that the assembly is for */
    float transform[16];
    size_t hidden_solvent, hidden_sites;
    gesso_axes axes; /* of the first layer */
    float center[3]; /* of the assembly, if a layer is coloured by radius */
    gesso_residue_values table;
    const gesso_map *potential;
    int picture_side;
    float crowding;
    bool is_for_export, view_stays;
    gesso_view view;  /* that surfaces are refined for; of width 0 if they are not */
    float seen_pixel; /* the size of its pixels on the figure; 0 if that was not surveyed */
    bool *is_seen;    /* in it, for each stored atom, until the next drawing; NULL if not known */
    float shortfall;  /* how many times coarser than it calls for they had to be; or 0 */

    gesso_selection *contact_sides[2]; /* NULL for no contacts, or for only those of a site */
    gesso_figure_site site;
    bool has_water_contacts;
    gesso_contacts *contacts;
    gesso_figure_measurement *measurements;
    size_t measurement_count;

    struct gesso_arrows *arrows; /* NULL for none */

    gesso_object **objects;
    size_t object_count, object_capacity;
    gesso_object *cell;
};

/* The cube outside which a point is a stray. */
typedef struct gesso_bulk {
    float center[3], reach;
    bool has_strays;
} gesso_bulk;

/* Atoms that a layer's sticks may lead to. */
typedef struct gesso_overlap {
    gesso_selected *selected;         /* NULL until it is needed */
    const gesso_atom_group **by_copy; /* counted through all parts; NULL for a copy with none */
} gesso_overlap;

/* One pass over a figure's layers, which makes its objects or, where it can, updates them. */
typedef struct gesso_drawing {
    gesso_figure *figure;
    const gesso_molecule *molecule;
    gesso_error *error;
    bool is_first;
    size_t used_objects;
    gesso_color_tables tables;
    gesso_topology *topology;
    gesso_overlap shown, ribbons; /* what any layer draws as balls or sticks, and as a cartoon */
    gesso_anchor *anchors;        /* NULL until they are needed */
    gesso_bulk atoms;             /* as stored */
    gesso_bulk copies;            /* by where each puts the middle of those */
    bool shows_bulk, shows_stray_atom, shows_stray_copy;
    uint32_t stray_atom; /* the first that is shown */
    /* For each stored atom. */
    float *charges; /* NULL until they are needed */
    float *radii;
    uint32_t *colors;
    uint8_t *groups;
    /* For a layer that is recoloured: how many places after it is the one that colours each atom.
     */
    uint8_t *painters[1 + GESSO_MOST_IMPLIED_LAYERS + GESSO_MOST_LAYERS];
} gesso_drawing;

/* Atoms with their colours in `drawing->colors`, and the copies of them that are to be drawn. */
typedef struct gesso_piece {
    gesso_atom_list list;
    gesso_copies copies;
    gesso_style style;
    float swelling;  /* added to radii, so that a later layer covers an earlier one */
    float shrinkage; /* one less the layer's scale */
    bool has_virtual_sites;
    bool is_faded;           /* its mesh has been given alphas */
    size_t cartoon_residues; /* of the whole layer, times the crowding; they set its detail */
    gesso_switch orders;
    const gesso_atom_group *shown, *ribbons; /* the overlaps in these copies; either may be NULL */
    const gesso_figure_layer *layer;
} gesso_piece;

static inline bool gesso_shows_contacts(const gesso_piece *piece) {
    return piece->layer && piece->layer->is_implied;
}

/* A layer, or the ligands of a cartoon, while it is drawn. */
typedef struct gesso_layer_job {
    gesso_drawing *drawing;
    gesso_coloring *coloring;
    gesso_legend *legend; /* NULL if it is already made */
    gesso_selected *selected;
    gesso_piece piece;
    size_t layer_index, piece_count, piece_atoms, radial_copies;
} gesso_layer_job;

static inline gesso_atom_list gesso_atoms_of(const gesso_drawing *drawing,
                                             const gesso_atom_group *group) {
    return (gesso_atom_list){drawing->molecule, group->atoms, group->atom_count};
}

static inline gesso_selected *gesso_figure_select(const gesso_figure *figure,
                                                  const gesso_molecule *molecule,
                                                  const gesso_selection *selection,
                                                  uint8_t hidden_flags, gesso_error *error) {
    gesso_selected_desc desc = {molecule, selection, figure->assembly, hidden_flags,
                                figure->file_index};
    return gesso_selected_create(&desc, error);
}

static inline size_t gesso_count_copies_before(const gesso_assembly *assembly, size_t part) {
    size_t count = 0;
    for (size_t i = 0; i < part; i++) {
        count += assembly->parts[i].transform_count;
    }
    return count;
}

/* figure.c. Release the layer either way. */
bool gesso_layer_parse(const gesso_layer *given, const char *shared_settings,
                       gesso_figure_layer *layer, gesso_error *error);
void gesso_layer_release(gesso_figure_layer *layer);
/* Destroys all but the first `kept` objects. */
void gesso_drop_objects(gesso_figure *figure, size_t kept);

/* settings.c: adds to what the layer has. */
bool gesso_layer_parse_settings(const char *text, gesso_figure_layer *layer, gesso_error *error);

/* layers.c */
/* Draws every layer of the figure, which must have its assembly. `first` is the figure's descriptor
 * the first time, and NULL afterwards. */
bool gesso_draw_layers(gesso_figure *figure, const gesso_molecule *molecule,
                       const gesso_figure_desc *first, gesso_error *error);
/* In the figure's assembly, with strays in groups of their own. */
gesso_selected *gesso_select_atoms(const gesso_drawing *drawing, const gesso_selection *selection,
                                   uint8_t hidden_flags);
/* Of the ligands of a cartoon. */
gesso_coloring gesso_coloring_of_extras(const gesso_figure *figure, size_t index);

/* recoloring.c */
/* Finds the layers that only recolour. `selected` has each layer's atoms, or NULL. */
bool gesso_find_recolorings(gesso_drawing *drawing, gesso_selected *const *selected);
/* Puts the colours of the job's piece into the drawing. */
bool gesso_color_piece(const gesso_layer_job *work);

/* overlaps.c */
/* Whether all that a layer selects is drawn in one style. */
bool gesso_is_drawn_whole(const gesso_figure *figure, size_t index);
/* What a layer draws in its style, once later layers have taken theirs. */
gesso_selected *gesso_select_remainder(const gesso_drawing *drawing, size_t index);
/* What a cartoon draws as sticks: ligands, ions, and the side chains that hold ligands. */
gesso_selected *gesso_select_extras(const gesso_drawing *drawing, size_t index);
/* What the first layer has that no later one of its style has. */
gesso_selected *gesso_select_own_color(const gesso_drawing *drawing);
/* Makes those of the drawing's overlaps that the figure can have. */
bool gesso_find_overlaps(gesso_drawing *drawing);
void gesso_overlap_release(gesso_overlap *overlap);

/* defaults.c: settles all that a layer leaves to the molecule. It may replace its atoms. */
bool gesso_settle_layer(gesso_drawing *drawing, size_t index, gesso_selected **selected);
bool gesso_fit_selected(const gesso_drawing *drawing, const gesso_selected *selected,
                        gesso_axes *axes);

/* How much of a depth cue helps it, from 0 to below 1. */
float gesso_figure_depth_cue(const gesso_figure *figure);

/* pieces.c */
bool gesso_draw_selected(gesso_layer_job *work);

/* styles.c */
bool gesso_draw_piece(gesso_drawing *drawing, const gesso_piece *piece);
/* A ball, at least that large, for each of the piece's atoms whose radius in the drawing is set. */
bool gesso_draw_joints(gesso_drawing *drawing, const gesso_piece *piece);
/* The piece gives the copies. */
bool gesso_draw_sticks(gesso_drawing *drawing, const gesso_piece *piece, gesso_sticks_desc desc);
/* `residue_widths` as in gesso_cartoon_desc. */
bool gesso_draw_cartoon(gesso_drawing *drawing, const gesso_piece *piece,
                        const float *residue_widths);
bool gesso_find_anchors(gesso_drawing *drawing);
/* `atoms` has one for each vertex. The inside of a closed mesh is not drawn. */
bool gesso_draw_mesh(gesso_drawing *drawing, const gesso_piece *piece, const gesso_mesh_data *mesh,
                     const uint32_t *atoms, bool is_closed);

/* surfaces.c */
bool gesso_draw_surface(gesso_drawing *drawing, const gesso_piece *given);
bool gesso_has_same_surface(const gesso_figure_layer *earlier, const gesso_figure_layer *later);

/* fineness.c */
typedef struct gesso_fineness {
    float spacing;
    /* If the spacing is only for what is seen: how far each of the piece's atoms lies outside
     * that in its nearest copy. Else NULL. The caller frees it. */
    float *outside;
    float rough_spacing; /* for the rest */
    bool may_hold_eye;   /* then its inside must be drawn too */
} gesso_fineness;

bool gesso_settle_fineness(const gesso_drawing *drawing, gesso_figure_layer *layer,
                           const gesso_selected *selected);
bool gesso_choose_fineness(const gesso_drawing *drawing, const gesso_piece *piece,
                           gesso_fineness *chosen);
/* As gesso_figure_refine, but only says whether the figure must be updated. */
bool gesso_figure_take_view(gesso_figure *figure, const gesso_view *view, bool stays,
                            bool *is_stale, gesso_error *error);
/* The same for a camera that rests for a while: surfaces that are fine enough for it are kept. */
bool gesso_figure_take_resting_view(gesso_figure *figure, const gesso_view *view, bool *is_stale,
                                    gesso_error *error);
/* That suits the surveyed view, for the layer whose objects have this shell. */
float gesso_coarsest_spacing(const gesso_figure *figure, const void *shell);
/* How far from its centre an atom can shape the layer's surface. */
float gesso_surface_reach(const gesso_figure_layer *layer);

/* In reaches: the fine part of a surface has the atoms up to this far outside what is seen. */
#define GESSO_FINE_MARGIN 1.5F

/* survey.c: sets the figure's `seen_pixel` and `is_seen`, by drawing the scene as it is. */
bool gesso_figure_survey(gesso_figure *figure, const gesso_view *view, bool *needs_refining,
                         gesso_error *error);

/* copy_potentials.c */
typedef GESSO_ARRAY(gesso_ball) gesso_charges; /* the radius is the charge */

/* Appends the charges of all copies of `sources`, as the copy of the mesh at `transform` has them.
 */
bool gesso_gather_charges(const gesso_drawing *drawing, const gesso_selected *sources,
                          const float transform[16], const gesso_mesh_data *mesh,
                          gesso_charges *charges);
/* Gives each copy one with like surroundings, which stands for itself too. `point` is any in the
 * copies. The caller frees the result. */
size_t *gesso_find_like_copies(gesso_copies copies, const float point[3], size_t most_kinds,
                               gesso_error *error);

/* values.c */
/* Gives the figure its table and its potential, once it has its layers. */
bool gesso_take_values(gesso_figure *figure, const gesso_figure_desc *desc, gesso_error *error);
/* Gives the layer's colouring its numbers for this frame, if its scheme needs that. */
bool gesso_find_values(gesso_drawing *drawing, gesso_figure_layer *layer);
/* Of a table or a potential that does not fit the molecule. */
bool gesso_warn_of_values(const gesso_drawing *drawing, const gesso_figure_desc *desc);
/* Fills in the mesh's colours, from the charges or else from the figure's map. */
bool gesso_color_by_potential(const gesso_drawing *drawing, const gesso_coloring *coloring,
                              const gesso_charges *charges, gesso_mesh_data *mesh);

static inline void gesso_store_color(uint32_t color, uint8_t rgba[4]) {
    memcpy(rgba,
           (uint8_t[4]){(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color, UINT8_MAX},
           4);
}

/* sticks.c */
bool gesso_draw_bonded(gesso_drawing *drawing, const gesso_piece *piece);

/* implied.c. Texts are the caller's to free, and NULL on failure. */
/* Puts a layer in place of another. It takes `select`, which may be NULL after a failure. */
bool gesso_imply_layer(gesso_figure_layer *layer, char *select, gesso_layer looks,
                       gesso_error *error);
/* Likewise, but only its atoms change. */
bool gesso_reselect_layer(gesso_figure_layer *layer, char *select, gesso_error *error);
/* What the caller's layers select. */
char *gesso_compose_drawn(const gesso_figure *figure, gesso_error *error);
/* The side chains of some residues, and the backbones and waters that hold ends of contacts. */
char *gesso_compose_residues(const char *side_chains, const char *ends, const char *among,
                             gesso_error *error);
bool gesso_imply_contacts(gesso_figure *figure, const char *select, const char *partners,
                          gesso_error *error);

/* binding_site.c */
bool gesso_imply_site(gesso_figure *figure, const gesso_molecule *molecule,
                      const gesso_figure_desc *desc, gesso_error *error);
/* Before each pass over the layers. */
bool gesso_update_site(const gesso_drawing *drawing);
/* The colours of its carbons; none for a figure with no site. */
void gesso_explain_site(const gesso_figure *figure, gesso_legend *legend);
void gesso_site_release(gesso_figure_site *site);

/* fading.c: for a layer that fades. */
bool gesso_draw_faded_cartoon(gesso_drawing *drawing, const gesso_piece *piece);
bool gesso_draw_faded_mesh(gesso_drawing *drawing, const gesso_piece *piece,
                           const gesso_mesh_data *mesh, const uint32_t *atoms);

/* dashes.c */
bool gesso_draw_dashes(gesso_drawing *drawing);
/* Of the arc that marks an angle. `share` runs from 0 on the first arm to 1 on the second. */
void gesso_point_on_arc(const float corner[3][3], double share, float point[3]);
/* The kinds of contact that the figure has; perhaps none. */
void gesso_explain_dashes(const gesso_figure *figure, gesso_legend *legend);

/* cell.c */
bool gesso_draw_cell(gesso_drawing *drawing);

/* solids.c */
/* Chooses a style if the first layer has none and is of a solid. Returns whether z is to be up. */
bool gesso_settle_solid(gesso_figure *figure, const gesso_molecule *molecule);
bool gesso_draw_metallic(gesso_drawing *drawing, const gesso_piece *piece);

/* arrows.c. The last four also take a figure that has none. */
struct gesso_arrows *gesso_arrows_create(const char *text, gesso_error *error);
void gesso_arrows_destroy(struct gesso_arrows *arrows);
bool gesso_arrows_are_fitted(const struct gesso_arrows *arrows);
bool gesso_arrows_cover(gesso_figure *figure, const gesso_molecule *molecule, gesso_error *error);
bool gesso_draw_arrows(gesso_drawing *drawing);
void gesso_explain_arrows(const gesso_figure *figure, gesso_legend *legend);

/* sites.c */
/* As gesso_figure_find_sites, for the atoms that are drawn as sticks. */
bool gesso_figure_find_stick_sites(const gesso_figure *figure, const gesso_molecule *molecule,
                                   const char *select, gesso_atom_site *sites, size_t capacity,
                                   size_t *count, gesso_error *error);
gesso_atom_site gesso_site_of(const gesso_molecule *molecule, uint32_t atom,
                              const float transform[16]);

/* strays.c */
void gesso_find_bulk(gesso_drawing *drawing);
bool gesso_is_stray_atom(const gesso_drawing *drawing, uint32_t atom);
/* Afterwards a group has only strays, or none. */
bool gesso_split_strays(const gesso_drawing *drawing, gesso_selected *selected);
/* Strays count towards axes and ranges only where there is nothing else. */
bool gesso_is_measured(const gesso_drawing *drawing, const gesso_selected *selected,
                       const gesso_atom_group *group);
/* Notes whether the objects from `first` on, which show this group, are of strays. */
void gesso_note_strays(gesso_drawing *drawing, const gesso_atom_group *group, size_t first);
void gesso_warn_of_strays(const gesso_drawing *drawing, const gesso_warnings *warnings);

#endif
