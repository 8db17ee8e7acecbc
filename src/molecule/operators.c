/* From a recipe's operators to transforms. An expression such as "(1-60)(61,62)" stands for every
 * product of one operator from each bracket, with the rightmost applied first. */
#include "molecule/recipes.h"

#include "base/memory.h"
#include "base/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    /* Deposited files have one or two. */
    MOST_FACTORS = 8
};

/* Of the rows' dot products. Old entries give rotations to few digits. */
static const double RIGID_TOLERANCE = 0.05;

typedef struct factor {
    uint32_t *operators;
    size_t count, capacity;
} factor;

typedef struct operator_product {
    const gesso_recipes *recipes;
    factor factors[MOST_FACTORS];
    size_t factor_count;
    size_t count; /* the product of the finished factors' sizes */
    size_t most;
} operator_product;

static bool is_rigid(const gesso_operator *tested) {
    bool rigid = true;
    for (int i = 0; i < 3; i++) {
        const double *a = tested->rows[i];
        rigid &= fabs(a[3]) <= GESSO_LARGEST_COORDINATE;
        for (int j = 0; j <= i; j++) {
            const double *b = tested->rows[j];
            rigid &= fabs(a[0] * b[0] + a[1] * b[1] + a[2] * b[2] - (i == j)) <= RIGID_TOLERANCE;
        }
    }
    return rigid;
}

static bool check_room(const operator_product *product, uint64_t added, gesso_error *error) {
    return product->factors[product->factor_count].count + added <=
               product->most / product->count ||
           gesso_fail(error, "more than the limit of %d copies", GESSO_MOST_COPIES);
}

static bool add_operator(operator_product *product, size_t index, gesso_error *error) {
    const gesso_operator *added = &product->recipes->operators[index];
    if (added->is_broken || !is_rigid(added)) {
        return gesso_fail(error, "the operator on line %zu is %s", added->line,
                          added->is_broken ? "incomplete or defined twice"
                                           : "not a rotation and a shift");
    }
    factor *open = &product->factors[product->factor_count];
    if (!check_room(product, 1, error) ||
        !gesso_reserve(&open->operators, &open->capacity, open->count + 1, sizeof(uint32_t),
                       error)) {
        return false;
    }
    open->operators[open->count++] = (uint32_t)index;
    return true;
}

static bool add_id(operator_product *product, gesso_text id, gesso_error *error) {
    uint32_t index;
    return gesso_names_find(&product->recipes->operator_ids, id, &index)
               ? add_operator(product, index, error)
               : gesso_fail(error, "operator '%.*s' is not defined", GESSO_QUOTE(id));
}

/* An id, or a range of numbered ids. */
static bool add_item(operator_product *product, gesso_text item, gesso_error *error) {
    const char *end = gesso_text_end(item);
    int64_t first;
    int64_t last;
    const char *dash = gesso_parse_integer(item.start, end, &first);
    if (!dash || dash == end || *dash != '-' || gesso_parse_integer(dash + 1, end, &last) != end ||
        last < first) {
        return add_id(product, item, error);
    }
    bool ok = check_room(product, (uint64_t)(last - first) + 1, error);
    for (int64_t number = first; ok && number <= last; number++) {
        char id[24];
        snprintf(id, sizeof id, "%" PRId64, number);
        ok = add_id(product, gesso_text_from(id), error);
    }
    return ok;
}

static bool finish_factor(operator_product *product, gesso_error *error) {
    product->count *= product->factors[product->factor_count++].count;
    return product->count > 0 || gesso_fail(error, "no operators are given");
}

static bool add_factor(operator_product *product, gesso_text list, gesso_error *error) {
    if (product->factor_count == MOST_FACTORS) {
        return gesso_fail(error, "more than the limit of %d brackets of operators", MOST_FACTORS);
    }
    for (gesso_text item; (item = gesso_text_next_item(&list)).length;) {
        if (!add_item(product, item, error)) {
            return false;
        }
    }
    return finish_factor(product, error);
}

static bool add_expression(operator_product *product, gesso_text expression, gesso_error *error) {
    if (!gesso_text_starts_with(expression, "(")) {
        return add_factor(product, expression, error);
    }
    const char *end = gesso_text_end(expression);
    for (const char *at = expression.start; at < end;) {
        const char *close = memchr(at, ')', (size_t)(end - at));
        if (*at != '(' || !close) {
            return gesso_fail(error, "cannot read the operators '%.*s'", GESSO_QUOTE(expression));
        }
        if (!add_factor(product, gesso_text_between(at + 1, close), error)) {
            return false;
        }
        at = gesso_skip_space(close + 1, end);
    }
    return true;
}

static bool add_recipe(operator_product *product, const gesso_recipe *recipe, gesso_error *error) {
    if (recipe->expression.bytes) {
        return add_expression(product, gesso_text_trim(gesso_string_text(&recipe->expression)),
                              error);
    }
    for (size_t i = 0; i < recipe->operator_count; i++) {
        if (!add_operator(product, recipe->first_operator + i, error)) {
            return false;
        }
    }
    return finish_factor(product, error);
}

/* In doubles, so that a product is as exact as its factors. */
static void multiply_out(const operator_product *product, size_t copy, float transform[16]) {
    double columns[4][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
    for (size_t i = product->factor_count; i-- > 0;) {
        const factor *taken = &product->factors[i];
        const gesso_operator *applied =
            &product->recipes->operators[taken->operators[copy % taken->count]];
        copy /= taken->count;
        for (int column = 0; column < 4; column++) {
            double v[4];
            memcpy(v, columns[column], sizeof v);
            for (int row = 0; row < 3; row++) {
                const double *r = applied->rows[row];
                columns[column][row] = r[0] * v[0] + r[1] * v[1] + r[2] * v[2] + r[3] * v[3];
            }
        }
    }
    for (int i = 0; i < 16; i++) {
        transform[i] = (float)columns[i / 4][i % 4];
    }
}

bool gesso_recipe_expand(const gesso_recipes *recipes, const gesso_recipe *recipe, size_t most,
                         gesso_assembly_part *part, gesso_error *error) {
    operator_product product = {.recipes = recipes, .count = 1, .most = most};
    float(*transforms)[16] = add_recipe(&product, recipe, error)
                                 ? gesso_allocate(product.count, sizeof *transforms, error)
                                 : NULL;
    for (size_t copy = 0; transforms && copy < product.count; copy++) {
        multiply_out(&product, copy, transforms[copy]);
    }
    part->transforms = transforms;
    part->transform_count = product.count;
    for (size_t i = 0; i < MOST_FACTORS; i++) {
        free(product.factors[i].operators);
    }
    return transforms != NULL;
}
