/* What a file says about its assemblies, kept as said until one is asked for. */
#ifndef GESSO_MOLECULE_RECIPES_H
#define GESSO_MOLECULE_RECIPES_H

#include "molecule/names.h"

typedef struct gesso_operator {
    double rows[3][4]; /* rotation, with the translation as the last column */
    size_t line;
    bool is_broken; /* a value is missing, or the id is defined twice */
} gesso_operator;

/* "Apply these operators to these chains": one part of an assembly. It owns its strings. */
typedef struct gesso_recipe {
    uint32_t assembly; /* a number in `assembly_ids` */
    size_t line;
    gesso_string labels; /* a list; with no bytes, all atoms */
    gesso_string
        expression; /* of operator ids, as in mmCIF; with no bytes, the run below applies */
    size_t first_operator, operator_count;
    const char *fault; /* if set, a constant that says why the records cannot be used */
} gesso_recipe;

/* Adjacent atoms with one label: the kind of chain name that the file's assemblies go by. */
typedef struct gesso_label_run {
    uint32_t label; /* a number in `labels` */
    uint32_t first_atom;
} gesso_label_run;

/* All zero is empty. */
typedef struct gesso_recipes {
    gesso_names assembly_ids, labels;
    gesso_names operator_ids; /* where operators have ids, numbered as `operators` */
    gesso_recipe *items;
    size_t count, capacity;
    gesso_operator *operators;
    size_t operator_count, operator_capacity;
    gesso_label_run *runs;
    size_t run_count, run_capacity;
} gesso_recipes;

/* Appends an empty recipe, valid until the next is added. Returns NULL on failure. */
gesso_recipe *gesso_recipes_add(gesso_recipes *recipes, gesso_text assembly_id, size_t line,
                                gesso_error *error);

bool gesso_recipes_add_operator(gesso_recipes *recipes, const gesso_operator *added,
                                gesso_error *error);

/* Gives `label` to the atoms from `first_atom` on. */
bool gesso_recipes_label(gesso_recipes *recipes, const gesso_name *label, uint32_t first_atom,
                         gesso_error *error);

/* Copies all but the labels into recipes that have nothing else. */
bool gesso_recipes_copy(gesso_recipes *recipes, const gesso_recipes *from, gesso_error *error);

void gesso_recipes_free(gesso_recipes *recipes);

/* Whether an assembly's id is such as "2x2x1". It gives the cells along each edge. */
bool gesso_parse_supercell(const char *id, size_t counts[3]);

/* Fills in a part's transforms, at most `most` of them. The holder frees them, on failure too. */
bool gesso_recipe_expand(const gesso_recipes *recipes, const gesso_recipe *recipe, size_t most,
                         gesso_assembly_part *part, gesso_error *error);

enum {
    /* The largest deposited assemblies have a few thousand. */
    GESSO_MOST_COPIES = 1000000
};

/* Far past any real model, and small enough that sums and squares stay finite as floats. */
#define GESSO_LARGEST_COORDINATE 1e9

#endif
