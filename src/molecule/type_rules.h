/* The elements, radii and colours that a user gives to types of atoms. Errors give the cause alone.
 */
#ifndef GESSO_MOLECULE_TYPE_RULES_H
#define GESSO_MOLECULE_TYPE_RULES_H

#include "molecule/builder.h"

enum {
    GESSO_MOST_TYPE_RULES = 64
};

typedef struct gesso_type_rule {
    gesso_name type;
    uint8_t element; /* 0 if none is given */
    float radius;    /* likewise */
    uint32_t color;
    bool has_color, is_matched;
} gesso_type_rule;

/* All zero is empty. */
typedef struct gesso_type_rules {
    size_t count;
    gesso_type_rule items[GESSO_MOST_TYPE_RULES];
} gesso_type_rules;

/* Each text is as in gesso_molecule_desc. Those for one type add up. */
bool gesso_type_rules_parse(gesso_type_rules *rules, const char *const *texts, size_t count,
                            gesso_error *error);

/* Once the atoms have their elements, and before the size of beads is chosen. */
bool gesso_apply_type_elements(gesso_builder *builder, gesso_error *error);
/* After that choice. */
bool gesso_apply_type_radii(gesso_builder *builder, gesso_error *error);

/* The radius that a rule gives an atom, or else `usual`. */
float gesso_own_radius(const gesso_molecule *molecule, size_t atom, float usual);

/* The rule that colours an atom, or NULL. `builder` may be NULL. */
static inline const gesso_type_rule *gesso_coloring_rule(const gesso_builder *builder,
                                                         size_t atom) {
    size_t number = builder && builder->rule_numbers ? builder->rule_numbers[atom] : 0;
    return number && builder->type_rules->items[number - 1].has_color
               ? &builder->type_rules->items[number - 1]
               : NULL;
}

#endif
