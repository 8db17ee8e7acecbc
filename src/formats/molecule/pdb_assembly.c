#include "formats/molecule/pdb_assembly.h"

#include "base/numbers.h"

static const char BIOMT[] = "BIOMT";

/* Whether `key` occurs in the text, which then moves on past it. */
static bool skip_past(gesso_text *text, const char *key) {
    const char *found = memmem(text->start, text->length, key, strlen(key));
    if (found) {
        *text = gesso_text_between(found + strlen(key), gesso_text_end(*text));
    }
    return found != NULL;
}

/* With no BIOMOLECULE line, the records are of assembly 1. */
static gesso_recipe *latest_recipe(gesso_recipes *recipes, size_t line, gesso_error *error) {
    return recipes->count ? &recipes->items[recipes->count - 1]
                          : gesso_recipes_add(recipes, gesso_text_from("1"), line, error);
}

/* A list that follows operators starts the assembly's next part. */
static bool read_chains(gesso_text list, size_t line, gesso_recipes *recipes, gesso_error *error) {
    gesso_recipe *recipe = latest_recipe(recipes, line, error);
    if (recipe && recipe->operator_count > 0) {
        gesso_name id = recipes->assembly_ids.names[recipe->assembly];
        recipe = gesso_recipes_add(recipes, gesso_text_from(id.text), line, error);
    }
    return recipe && gesso_string_append(&recipe->labels, list, error) &&
           gesso_string_append(&recipe->labels, gesso_text_from(","), error);
}

/* Goes by the numbers and not by columns, which shift from operator 1000 on. */
static bool parse_row(gesso_text text, int64_t *serial, double row[4]) {
    const char *end = gesso_text_end(text);
    const char *at = gesso_parse_integer(gesso_skip_space(text.start, end), end, serial);
    for (int column = 0; at && column < 4; column++) {
        bool is_apart = at < end && (gesso_is_space(*at) || *at == '-');
        at = is_apart ? gesso_parse_real(gesso_skip_space(at, end), end, &row[column]) : NULL;
    }
    return at && (at == end || gesso_is_space(*at));
}

/* `text` starts at the row's digit. */
static bool read_row(gesso_pdb_remark *remark, gesso_text text, size_t line, gesso_recipes *recipes,
                     gesso_error *error) {
    gesso_recipe *recipe = latest_recipe(recipes, line, error);
    if (!recipe || recipe->fault) {
        return recipe != NULL;
    }
    int row = remark->rows_read;
    double values[4];
    int64_t serial = 0;
    if (!text.length ||
        !parse_row((gesso_text){text.start + 1, text.length - 1}, &serial, values)) {
        recipe->fault = "a BIOMT row needs a serial and four numbers";
    } else if (text.start[0] != '1' + row ||
               (row > 0 && (serial != remark->serial || !recipe->operator_count))) {
        recipe->fault = "a BIOMT row is missing or out of order";
    }
    if (recipe->fault) {
        recipe->line = line;
        return true;
    }
    if (row == 0 && !gesso_recipes_add_operator(recipes, &(gesso_operator){.line = line}, error)) {
        return false;
    }
    recipe->operator_count += row == 0;
    gesso_operator *open = &recipes->operators[recipes->operator_count - 1];
    memcpy(open->rows[row], values, sizeof values);
    *remark = (gesso_pdb_remark){(row + 1) % 3, serial};
    open->is_broken = remark->rows_read != 0;
    return true;
}

bool gesso_pdb_read_remark(gesso_pdb_remark *remark, gesso_text text, size_t line,
                           gesso_recipes *recipes, gesso_error *error) {
    text = gesso_text_trim(text);
    if (gesso_text_starts_with(text, BIOMT) && skip_past(&text, BIOMT)) {
        /* The remark's own prose can start a line with "BIOMT TRANSFORMATIONS". */
        bool is_prose = text.length > 1 && text.start[0] == ' ' && gesso_is_letter(text.start[1]);
        return is_prose || read_row(remark, text, line, recipes, error);
    }
    if (skip_past(&text, "BIOMOLECULE:")) {
        *remark = (gesso_pdb_remark){0};
        return gesso_recipes_add(recipes, gesso_text_next_item(&text), line, error) != NULL;
    }
    return !skip_past(&text, "CHAINS:") || read_chains(text, line, recipes, error);
}
