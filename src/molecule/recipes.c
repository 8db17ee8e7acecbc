#include "molecule/recipes.h"

#include "base/memory.h"

#include <stdlib.h>

static bool has_room(size_t count, const char *what, gesso_error *error) {
    return count < GESSO_MOST_COPIES ||
           gesso_fail(error, "more than the limit of %d assembly %s", GESSO_MOST_COPIES, what);
}

gesso_recipe *gesso_recipes_add(gesso_recipes *recipes, gesso_text assembly_id, size_t line,
                                gesso_error *error) {
    gesso_recipe recipe = {.line = line, .first_operator = recipes->operator_count};
    if (!has_room(recipes->count, "parts", error) ||
        !gesso_names_add_text(&recipes->assembly_ids, assembly_id, &recipe.assembly, error) ||
        !gesso_reserve(&recipes->items, &recipes->capacity, recipes->count + 1, sizeof recipe,
                       error)) {
        return NULL;
    }
    recipes->items[recipes->count] = recipe;
    return &recipes->items[recipes->count++];
}

bool gesso_recipes_add_operator(gesso_recipes *recipes, const gesso_operator *added,
                                gesso_error *error) {
    if (!has_room(recipes->operator_count, "operators", error) ||
        !gesso_reserve(&recipes->operators, &recipes->operator_capacity,
                       recipes->operator_count + 1, sizeof *added, error)) {
        return false;
    }
    recipes->operators[recipes->operator_count++] = *added;
    return true;
}

bool gesso_recipes_label(gesso_recipes *recipes, const gesso_name *label, uint32_t first_atom,
                         gesso_error *error) {
    gesso_label_run run = {.first_atom = first_atom};
    if (!gesso_names_add(&recipes->labels, label, &run.label, error)) {
        return false;
    }
    if (recipes->run_count > 0 && recipes->runs[recipes->run_count - 1].label == run.label) {
        return true;
    }
    if (!gesso_reserve(&recipes->runs, &recipes->run_capacity, recipes->run_count + 1, sizeof run,
                       error)) {
        return false;
    }
    recipes->runs[recipes->run_count++] = run;
    return true;
}

static bool copy_string(gesso_string *string, const gesso_string *from, gesso_error *error) {
    return !from->bytes || gesso_string_append(string, gesso_string_text(from), error);
}

bool gesso_recipes_copy(gesso_recipes *recipes, const gesso_recipes *from, gesso_error *error) {
    bool ok =
        gesso_names_add_all(&recipes->assembly_ids, &from->assembly_ids, error) &&
        gesso_names_add_all(&recipes->operator_ids, &from->operator_ids, error) &&
        gesso_reserve(&recipes->items, &recipes->capacity, from->count, sizeof *from->items, error);
    for (size_t i = 0; ok && i < from->operator_count; i++) {
        ok = gesso_recipes_add_operator(recipes, &from->operators[i], error);
    }
    for (size_t i = 0; ok && i < from->count; i++) {
        gesso_recipe *copy = &recipes->items[recipes->count++];
        *copy = from->items[i];
        copy->labels = copy->expression = (gesso_string){0};
        ok = copy_string(&copy->labels, &from->items[i].labels, error) &&
             copy_string(&copy->expression, &from->items[i].expression, error);
    }
    return ok;
}

void gesso_recipes_free(gesso_recipes *recipes) {
    for (size_t i = 0; i < recipes->count; i++) {
        free(recipes->items[i].labels.bytes);
        free(recipes->items[i].expression.bytes);
    }
    free(recipes->items);
    free(recipes->operators);
    free(recipes->runs);
    gesso_names_free(&recipes->assembly_ids);
    gesso_names_free(&recipes->labels);
    gesso_names_free(&recipes->operator_ids);
}
