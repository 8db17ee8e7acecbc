/* Which atoms each layer draws once later layers have taken theirs, and what it meets of the other
 * layers. Each of these sets is written as a selection, so that it can differ from copy to copy. */
#include "base/error.h"
#include "base/memory.h"
#include "figure/figure.h"
#include "molecule/selection_tree.h"

#include <stdio.h>
#include <stdlib.h>

typedef void printer(FILE *stream, const gesso_figure *figure, size_t index);

static bool is_cartoon(const gesso_figure_layer *layer) {
    return layer->style == GESSO_STYLE_CARTOON;
}

static bool is_opaque(const gesso_figure_layer *layer) {
    return layer->translucency.opacity == 1;
}

/* Whether a later layer takes its atoms away from an earlier one, which would hide it or show
 * through it. Opaque balls and sticks that are drawn alike simply cover each other, which keeps the
 * earlier layer the same in all copies. A translucent layer and one of another style
 * show in each other; in the same style, the later one is how atoms are faded or restored. */
static bool takes_over(const gesso_figure_layer *later, const gesso_figure_layer *earlier) {
    if (gesso_is_surface(later->style) || later->only_recolors || earlier->surface.pocket) {
        return false;
    }
    if (later->style == earlier->style) {
        return is_cartoon(later) || !is_opaque(earlier) || !is_opaque(later) ||
               later->orders != earlier->orders || later->scale != earlier->scale;
    }
    if (!is_opaque(later) || earlier->style == GESSO_STYLE_SPACEFILL ||
        gesso_is_surface(earlier->style)) {
        return is_opaque(later) && is_opaque(earlier);
    }
    return !is_cartoon(later) && !is_cartoon(earlier) && later->style != GESSO_STYLE_SPACEFILL;
}

bool gesso_is_drawn_whole(const gesso_figure *figure, size_t index) {
    bool is_whole = !is_cartoon(&figure->layers[index]);
    for (size_t i = index + 1; i < figure->layer_count; i++) {
        is_whole &= !takes_over(&figure->layers[i], &figure->layers[index]);
    }
    return is_whole;
}

/* A layer that only recolours neither adds atoms nor takes any. */
static void print_layer(FILE *stream, const char *joiner, const gesso_figure_layer *layer) {
    if (layer->only_recolors) {
        return;
    }
    uint8_t hidden = layer->hidden_flags;
    fprintf(stream, " %s ((%s)%s%s%s)", joiner, gesso_layer_text(layer),
            hidden & GESSO_ATOM_SOLVENT ? " and not solvent" : "",
            hidden & GESSO_ATOM_LATER_ALTLOC ? " and not alternate" : "",
            hidden & GESSO_ATOM_VIRTUAL ? " and not virtual" : "");
}

static void print_remainder(FILE *stream, const gesso_figure *figure, size_t index) {
    const gesso_figure_layer *layer = &figure->layers[index];
    print_layer(stream, is_cartoon(layer) ? "polymer and" : "", layer);
    for (size_t i = index + 1; i < figure->layer_count; i++) {
        if (takes_over(&figure->layers[i], layer)) {
            print_layer(stream, "and not", &figure->layers[i]);
        }
    }
}

static void print_bonded(FILE *stream, const gesso_figure_layer *layer) {
    if (!gesso_is_surface(layer->style)) {
        print_layer(stream, is_cartoon(layer) ? "or not polymer and" : "or", layer);
    }
}

/* All that layers select and draw as balls or sticks. */
static void print_atoms(FILE *stream, const gesso_figure *figure) {
    fputs("(none", stream);
    for (size_t i = 0; i < figure->layer_count; i++) {
        const gesso_figure_layer *layer = &figure->layers[i];
        print_bonded(stream, layer);
    }
    fputc(')', stream);
}

/* The side chains that hold a ligand which is drawn. */
static void print_holders(FILE *stream, const gesso_figure *figure) {
    fputs("(sidechain and byres sidechain and bound_to ligand and ", stream);
    print_atoms(stream, figure);
    fputc(')', stream);
}

static void print_extras(FILE *stream, const gesso_figure *figure, size_t index) {
    fputs("(not polymer or ", stream);
    print_holders(stream, figure);
    fputc(')', stream);
    for (size_t i = index; i < figure->layer_count; i++) {
        const gesso_figure_layer *layer = &figure->layers[i];
        if ((is_opaque(layer) && !gesso_is_surface(layer->style)) || is_cartoon(layer) ||
            layer->style == GESSO_STYLE_STICKS) {
            print_layer(stream, i == index ? "and" : "and not", layer);
        }
    }
}

static void print_ribbons(FILE *stream, const gesso_figure *figure, size_t index) {
    (void)index;
    fputs("polymer and (none", stream);
    for (size_t i = 0; i < figure->layer_count; i++) {
        if (is_cartoon(&figure->layers[i])) {
            print_layer(stream, "or", &figure->layers[i]);
        }
    }
    fputc(')', stream);
}

static bool has_cartoon(const gesso_figure *figure) {
    bool found = false;
    for (size_t i = 0; i < figure->layer_count; i++) {
        found |= is_cartoon(&figure->layers[i]);
    }
    return found;
}

/* Of the atoms that spacefill loses to a later cartoon, none count as shown. Nor do those of
 * translucent spheres, inside which a stick would be seen to end in mid-air. */
static void print_shown(FILE *stream, const gesso_figure *figure, size_t index) {
    fputs("none", stream);
    for (size_t i = 0; i < figure->layer_count; i++) {
        const gesso_figure_layer *layer = &figure->layers[i];
        if (gesso_is_surface(layer->style) ||
            (layer->style == GESSO_STYLE_SPACEFILL && !is_opaque(layer))) {
            continue;
        }
        print_bonded(stream, layer);
        for (size_t k = i + 1; !is_cartoon(layer) && k < figure->layer_count; k++) {
            if (is_cartoon(&figure->layers[k]) && takes_over(&figure->layers[k], layer)) {
                print_layer(stream, "and not", &figure->layers[k]);
            }
        }
    }
    if (has_cartoon(figure)) {
        fputs(" or ", stream);
        print_ribbons(stream, figure, index);
        fputs(" and ", stream);
        print_holders(stream, figure);
    }
}

static gesso_selection *compose(const gesso_drawing *drawing, printer *print, size_t index) {
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (stream) {
        print(stream, drawing->figure, index);
    }
    bool is_written = (stream && fclose(stream) == 0) || gesso_fail_memory(drawing->error);
    gesso_selection *selection = is_written ? gesso_selection_compose(text, drawing->error) : NULL;
    free(text);
    return selection;
}

static gesso_selected *select_printed(const gesso_drawing *drawing, printer *print, size_t index) {
    gesso_selection *selection = compose(drawing, print, index);
    gesso_selected *selected = selection ? gesso_select_atoms(drawing, selection, 0) : NULL;
    gesso_selection_destroy(selection);
    return selected;
}

gesso_selected *gesso_select_remainder(const gesso_drawing *drawing, size_t index) {
    return select_printed(drawing, print_remainder, index);
}

gesso_selected *gesso_select_extras(const gesso_drawing *drawing, size_t index) {
    return select_printed(drawing, print_extras, index);
}

static void print_own_color(FILE *stream, const gesso_figure *figure, size_t index) {
    const gesso_figure_layer *layer = &figure->layers[index];
    print_layer(stream, "", layer);
    for (size_t i = index + 1; i < figure->layer_count; i++) {
        if (figure->layers[i].style == layer->style && !figure->layers[i].is_implied) {
            fprintf(stream, " and not (%s)", gesso_layer_text(&figure->layers[i]));
        }
    }
}

gesso_selected *gesso_select_own_color(const gesso_drawing *drawing) {
    return select_printed(drawing, print_own_color, 0);
}

static bool find_overlap(gesso_drawing *drawing, printer *print, gesso_overlap *overlap) {
    const gesso_assembly *assembly = drawing->figure->assembly;
    gesso_selection *selection = compose(drawing, print, 0);
    bool ok = selection &&
              (overlap->selected = gesso_figure_select(drawing->figure, drawing->molecule,
                                                       selection, 0, drawing->error)) &&
              (overlap->by_copy = gesso_allocate(assembly->copy_count, sizeof(gesso_atom_group *),
                                                 drawing->error));
    for (size_t i = 0, part = 0, before = 0; ok && i < overlap->selected->group_count; i++) {
        const gesso_atom_group *group = &overlap->selected->groups[i];
        for (; part < group->part; part++) {
            before += assembly->parts[part].transform_count;
        }
        for (size_t k = 0; k < group->copy_count; k++) {
            overlap->by_copy[before + group->copies[k]] = group;
        }
    }
    gesso_selection_destroy(selection);
    return ok;
}

bool gesso_find_overlaps(gesso_drawing *drawing) {
    const gesso_figure *figure = drawing->figure;
    return (drawing->shown.selected || figure->layer_count == 1 ||
            find_overlap(drawing, print_shown, &drawing->shown)) &&
           (drawing->ribbons.selected || !has_cartoon(figure) ||
            find_overlap(drawing, print_ribbons, &drawing->ribbons));
}

void gesso_overlap_release(gesso_overlap *overlap) {
    gesso_selected_destroy(overlap->selected);
    free(overlap->by_copy);
}
