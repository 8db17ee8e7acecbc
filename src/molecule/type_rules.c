#include "molecule/type_rules.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "molecule/classify.h"

#include <gesso/color.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static bool parse_property(gesso_type_rule *rule, gesso_text word, gesso_error *error) {
    double radius;
    if (gesso_parse_real(word.start, gesso_text_end(word), &radius) == gesso_text_end(word)) {
        rule->radius = radius <= GESSO_LARGEST_COORDINATE && radius > 0 ? (float)radius : 0;
        return rule->radius > 0 ||
               gesso_fail(error, "the radius '%.*s' is not above 0 and within 1e9",
                          GESSO_QUOTE(word));
    }
    if (gesso_element_by_symbol(word)) {
        rule->element = gesso_element_by_symbol(word);
        return true;
    }
    char name[48];
    float rgba[4];
    snprintf(name, sizeof name, "%.*s", GESSO_QUOTE(word));
    if (!gesso_color_parse(name, rgba, NULL) || rgba[3] < 1) {
        return gesso_fail(error, "'%s' is not an element's symbol, a radius or a colour", name);
    }
    rule->color = gesso_color_pack(rgba);
    rule->has_color = true;
    return true;
}

/* Its place from 1, or 0 if there is none. */
static uint8_t find_rule(const gesso_type_rules *rules, const char *type) {
    size_t number = rules->count;
    while (number > 0 && strcmp(rules->items[number - 1].type.text, type) != 0) {
        number--;
    }
    return (uint8_t)number;
}

static bool parse_rule(gesso_type_rules *rules, const char *text, gesso_error *error) {
    const char *equals = strchr(text, '=');
    gesso_text rest = gesso_text_trim(gesso_text_from(equals ? equals + 1 : strchr(text, 0)));
    gesso_name type = {0};
    if (equals &&
        !gesso_name_set(&type, gesso_text_trim(gesso_text_between(text, equals)), error)) {
        return false;
    }
    if (!type.text[0] || rest.length == 0 || strchr(rest.start, '=')) {
        return gesso_fail(error,
                          "'%s' is not one type with its element, radius or colour, as in 1=Cu or "
                          "2=0.7,red; give each type on its own",
                          text);
    }
    size_t number = find_rule(rules, type.text);
    if (number == 0 && rules->count == GESSO_MOST_TYPE_RULES) {
        return gesso_fail(error, "more than the limit of %d types", GESSO_MOST_TYPE_RULES);
    }
    gesso_type_rule *rule = &rules->items[number ? number - 1 : rules->count++];
    rule->type = type;
    bool ok = true;
    for (gesso_text word; ok && (word = gesso_text_next_item(&rest)).length > 0;) {
        ok = parse_property(rule, word, error);
    }
    return ok;
}

bool gesso_type_rules_parse(gesso_type_rules *rules, const char *const *texts, size_t count,
                            gesso_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = parse_rule(rules, texts[i], error);
    }
    return ok;
}

bool gesso_builder_take_types(gesso_builder *builder, const gesso_type_rules *rules,
                              gesso_error *error) {
    if (!rules || rules->count == 0) {
        return true;
    }
    if ((builder->type_rules = gesso_allocate(1, sizeof *rules, error))) {
        *builder->type_rules = *rules;
    }
    return builder->type_rules != NULL;
}

/* By the first of these that has a rule: its number, its type's name, its name and its symbol. */
static uint8_t match_atom(const gesso_builder *builder, const float *numbers, size_t atom) {
    const gesso_molecule *view = &builder->view;
    const gesso_type_rules *rules = builder->type_rules;
    char number[16] = "";
    if (numbers && fabsf(numbers[atom]) <= (float)GESSO_LARGEST_COORDINATE) {
        snprintf(number, sizeof number, "%d", (int)numbers[atom]);
    }
    const char *const names[] = {
        number, view->type_indices ? view->types[view->type_indices[atom]].text : "",
        gesso_atom_name(view, (uint32_t)atom), gesso_element_at(view->elements[atom])->symbol};
    uint8_t found = 0;
    for (size_t i = 0; !found && i < GESSO_COUNT(names); i++) {
        found = find_rule(rules, names[i]);
    }
    return found;
}

/* The latest atom of each name stands for later ones that are like it, which saves the search. */
static void match_atoms(gesso_builder *builder, uint32_t *latest) {
    const gesso_molecule *view = &builder->view;
    const float *numbers = gesso_molecule_column(view, "type");
    for (uint32_t atom = 0; atom < view->atom_count; atom++) {
        uint32_t other = latest[view->name_indices[atom]];
        bool is_alike =
            other < atom && view->name_indices[other] == view->name_indices[atom] &&
            view->elements[other] == view->elements[atom] &&
            (!numbers || numbers[other] == numbers[atom]) &&
            (!view->type_indices || view->type_indices[other] == view->type_indices[atom]);
        builder->rule_numbers[atom] =
            is_alike ? builder->rule_numbers[other] : match_atom(builder, numbers, atom);
        latest[view->name_indices[atom]] = atom;
    }
}

bool gesso_apply_type_elements(gesso_builder *builder, gesso_error *error) {
    gesso_molecule *view = &builder->view;
    gesso_type_rules *rules = builder->type_rules;
    uint32_t *latest = gesso_allocate(view->name_count, sizeof *latest, error);
    builder->rule_numbers = latest ? gesso_allocate(view->atom_count, 1, error) : NULL;
    if (builder->rule_numbers) {
        match_atoms(builder, latest);
    }
    free(latest);
    for (gesso_type_rule *rule = rules->items; rule < rules->items + rules->count; rule++) {
        view->unit = rule->element && builder->lacks_unit ? NULL : view->unit;
    }
    for (size_t atom = 0; builder->rule_numbers && atom < view->atom_count; atom++) {
        size_t number = builder->rule_numbers[atom];
        gesso_type_rule *rule = number ? &rules->items[number - 1] : &(gesso_type_rule){0};
        rule->is_matched = true;
        /* In another unit an element's radii mean nothing, so it only lends its colour. */
        if (rule->element && view->unit && !rule->has_color) {
            rule->color = gesso_element_at(rule->element)->color;
            rule->has_color = true;
        } else if (rule->element && !view->unit) {
            builder->elements[atom] = rule->element;
            builder->flags[atom] &= (uint8_t)~GESSO_ATOM_VIRTUAL;
        }
    }
    return builder->rule_numbers != NULL;
}

float gesso_own_radius(const gesso_molecule *molecule, size_t atom, float usual) {
    const gesso_builder *builder = gesso_builder_of(molecule);
    size_t number = builder && builder->rule_numbers ? builder->rule_numbers[atom] : 0;
    float given = number ? builder->type_rules->items[number - 1].radius : 0;
    return given > 0 ? given : usual;
}

bool gesso_apply_type_radii(gesso_builder *builder, gesso_error *error) {
    const gesso_molecule *view = &builder->view;
    const gesso_type_rules *rules = builder->type_rules;
    bool has_radius = false;
    for (size_t i = 0; i < rules->count; i++) {
        has_radius |= rules->items[i].radius > 0;
    }
    float *radii = has_radius ? gesso_allocate(view->atom_count, sizeof *radii, error) : NULL;
    if (!radii) {
        return !has_radius;
    }
    for (size_t atom = 0; atom < view->atom_count; atom++) {
        radii[atom] = gesso_own_radius(view, atom, gesso_molecule_radius(view, atom));
    }
    free(builder->radii);
    builder->view.radii = builder->radii = radii;
    return true;
}
