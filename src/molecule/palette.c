#include "molecule/palette.h"

#include "base/memory.h"
#include "molecule/contrast.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SHADES = 7,
    SKETCH_HASHES = 4,
    WORD_RESIDUES = 6,
    MOST_KINDS = 256
};

/* The hues lie along the blue-yellow axis first, and neighbouring shades differ in lightness, which
 * is what people with red-green colour blindness go by. */
static const uint32_t HUES[][SHADES] = {
    {0x5f9ed8, 0xa9dbe6, 0x8391d6, 0x62b7c4, 0xb9c4f0, 0x4d84bf, 0x8cc2ee},
    {0xf0b455, 0xe58a5c, 0xf5d898, 0xcf9a58, 0xf3b59a, 0xc9764f, 0xe6c76e},
    {0xb58bcb, 0xe3b4d6, 0x927bbf, 0xd18cb4, 0xcfbbea, 0xa86ea4, 0xeec9dc},
    {0x62b89c, 0xbcd996, 0x4a9a88, 0x9ad6b8, 0x8bb26c, 0xcfe6c0, 0x74a890},
};
/* Nucleic acid among proteins stays quiet, since there is often more of it than of them. */
static const uint32_t NUCLEIC_SHADES[] = {0xd5d7dc, 0xe6d9bd, 0xaeb6c4, 0xc8b9a4};

typedef struct strand {
    const char *name;
    uint32_t chain, namesake;       /* the first chain of its name */
    uint32_t sketch[SKETCH_HASHES]; /* the greatest hashes of its words of residues */
    uint64_t word;
    size_t atom_count;
    bool is_nucleic, is_shown;
    size_t kind;
    uint8_t family; /* as in gesso_chain_colors */
} strand;

typedef struct kind {
    const strand *example;
    size_t atom_count, rank, shades_used;
} kind;

uint32_t gesso_distinct_color(size_t number) {
    /* An odd period keeps the colours of dimers and tetramers from falling into stripes. */
    static const uint8_t ORDER[][2] = {{0, 0}, {1, 0}, {0, 1}, {2, 0}, {3, 0}, {1, 2},
                                       {0, 2}, {1, 1}, {0, 4}, {0, 3}, {2, 1}};
    const uint8_t *place = ORDER[number % GESSO_COUNT(ORDER)];
    return HUES[place[0]][place[1]];
}

size_t gesso_color_few(uint32_t colors[GESSO_MOST_LEGEND_ENTRIES], size_t count) {
    count = count <= GESSO_MOST_LEGEND_ENTRIES ? count : 0;
    for (size_t i = 0; i < count; i++) {
        colors[i] = gesso_distinct_color(i);
    }
    gesso_separate_colors(colors, count);
    return count;
}

/* Chains that share most of their words very likely share one of these hashes, even if their ends
 * differ (A. Broder, "On the resemblance and containment of documents", 1997). */
static void read_sequences(const gesso_molecule *molecule, const gesso_polymers *polymers,
                           strand *strands) {
    for (size_t i = 0; i < polymers->count; i++) {
        const gesso_residue *residue = &molecule->residues[polymers->monomers[i].residue];
        strand *chain = &strands[residue->chain];
        uint8_t letter = (uint8_t)(residue->name[0] * 49 + residue->name[1] * 7 + residue->name[2]);
        chain->word = (chain->word << 8 | letter) & ((UINT64_C(1) << 8 * WORD_RESIDUES) - 1);
        chain->atom_count += residue->atom_count;
        chain->is_nucleic = residue->kind == GESSO_RESIDUE_NUCLEIC;
        uint64_t hash = chain->word;
        for (size_t j = 0; j < SKETCH_HASHES; j++) {
            hash = (hash ^ hash >> 29) * GESSO_HASH_MULTIPLIER;
            chain->sketch[j] = GESSO_MAX(chain->sketch[j], (uint32_t)(hash >> 32));
        }
    }
}

static bool are_alike(const strand *a, const strand *b) {
    size_t shared = 0;
    for (size_t i = 0; i < SKETCH_HASHES; i++) {
        shared += a->sketch[i] == b->sketch[i];
    }
    return shared >= SKETCH_HASHES / 2;
}

static int by_chain(const void *first, const void *second) {
    const strand *a = first;
    const strand *b = second;
    return (a->chain > b->chain) - (a->chain < b->chain);
}

static int by_name(const void *first, const void *second) {
    int order = strcmp(((const strand *)first)->name, ((const strand *)second)->name);
    return order ? order : by_chain(first, second);
}

static void find_namesakes(strand *strands, size_t count) {
    qsort(strands, count, sizeof *strands, by_name);
    for (size_t i = 0; i < count; i++) {
        bool repeats =
            i > 0 && strands[i].name[0] && strcmp(strands[i].name, strands[i - 1].name) == 0;
        strands[i].namesake = repeats ? strands[i - 1].namesake : strands[i].chain;
    }
    qsort(strands, count, sizeof *strands, by_chain);
}

/* Returns the number of kinds of protein. The most massive kind of each polymer has rank 0. */
static size_t find_kinds(strand *strands, size_t count, kind kinds[MOST_KINDS]) {
    size_t kind_count = 0;
    for (size_t i = 0; i < count; i++) {
        size_t found = 0;
        while (found < kind_count && !are_alike(kinds[found].example, &strands[i])) {
            found++;
        }
        if (found == kind_count && kind_count < MOST_KINDS) {
            kinds[kind_count++] = (kind){.example = &strands[i]};
        }
        strands[i].kind = found < MOST_KINDS ? found : i % MOST_KINDS;
        kinds[strands[i].kind].atom_count += strands[i].atom_count;
    }
    size_t proteins = 0;
    for (size_t i = 0; i < kind_count; i++) {
        proteins += !kinds[i].example->is_nucleic && kinds[i].atom_count > 0;
        for (size_t j = 0; j < kind_count; j++) {
            bool is_ahead = kinds[j].atom_count + (j < i) > kinds[i].atom_count;
            kinds[i].rank +=
                is_ahead && kinds[j].example->is_nucleic == kinds[i].example->is_nucleic;
        }
    }
    return proteins;
}

/* The chains that a legend would list, as the first of each name. */
typedef struct listing {
    uint32_t chains[GESSO_MOST_LEGEND_ENTRIES + 1];
    size_t count;
    size_t chain_count; /* under those names, with namesakes */
} listing;

/* Those with listed atoms. It stops once they are too many. */
static listing list_shown(gesso_atom_list shown, strand *strands) {
    const gesso_molecule *molecule = shown.molecule;
    size_t count = 0;
    for (size_t i = 0; i < shown.count && count <= GESSO_MOST_LEGEND_ENTRIES;) {
        const gesso_residue *residue = gesso_residue_of(molecule, shown.atoms[i]);
        strand *first = &strands[strands[residue->chain].namesake];
        count += !first->is_shown;
        first->is_shown = true;
        /* The rest of a whole residue says nothing new. */
        size_t last = i + residue->atom_count - 1;
        bool is_whole = !molecule->residue_atoms && last < shown.count &&
                        gesso_residue_of(molecule, shown.atoms[last]) == residue;
        i = is_whole ? last + 1 : i + 1;
    }
    listing list = {0};
    for (uint32_t i = 0; i < molecule->chain_count; i++) {
        list.chain_count += strands[strands[i].namesake].is_shown;
        if (strands[i].is_shown) {
            list.chains[list.count++] = i;
        }
    }
    return list;
}

/* All names if they fit, so that a chain has one colour whatever is selected. */
static void separate_chains(listing shown, const strand *strands, size_t count, uint32_t *colors) {
    listing all = {0};
    for (uint32_t i = 0; i < count && all.count <= GESSO_MOST_LEGEND_ENTRIES; i++) {
        if (strands[i].namesake == i) {
            all.chains[all.count++] = i;
        }
    }
    const listing *list = all.count <= GESSO_MOST_LEGEND_ENTRIES ? &all : &shown;
    uint32_t few[GESSO_COUNT(list->chains)];
    for (size_t i = 0; i < list->count; i++) {
        few[i] = colors[list->chains[i]];
    }
    gesso_separate_colors(few, list->count);
    for (size_t i = 0; i < list->count; i++) {
        colors[list->chains[i]] = few[i];
    }
}

/* The same name, or the next letter. */
static bool goes_on(const char *name, const char *next) {
    return strcmp(name, next) == 0 || (!name[1] && next[0] == name[0] + 1 && !next[1]);
}

/* Such as "C-J, P-T". What does not fit becomes "…". The strands are in the order of their names.
 */
static void name_family(const strand *strands, size_t count, uint8_t family, char *text,
                        size_t size) {
    for (size_t first = 0, last, length = 0; first < count; first = last + 1) {
        last = first;
        if (strands[first].family != family || !strands[first].name[0]) {
            continue;
        }
        while (last + 1 < count && strands[last + 1].family == family &&
               goes_on(strands[last].name, strands[last + 1].name)) {
            last++;
        }
        bool is_range = strcmp(strands[first].name, strands[last].name) != 0;
        char item[2 * sizeof(gesso_name) + sizeof ", -"];
        size_t added =
            (size_t)snprintf(item, sizeof item, "%s%s%s%s", length ? ", " : "", strands[first].name,
                             is_range ? "-" : "", is_range ? strands[last].name : "");
        bool fits = length + added + sizeof "…" <= size;
        snprintf(text + length, size - length, "%s", fits ? item : "…");
        if (!fits) {
            return;
        }
        length += added;
    }
}

static bool form_families(strand *strands, size_t count, gesso_chain_colors *result,
                          gesso_error *error) {
    if (!(result->families = gesso_allocate(count, 1, error))) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        result->families[i] = strands[i].family = strands[strands[i].namesake].family;
    }
    qsort(strands, count, sizeof *strands, by_name);
    for (size_t i = 0; i < GESSO_MOST_FAMILIES; i++) {
        gesso_legend_entry *entry = &result->entries[i];
        entry->color = i < GESSO_COUNT(HUES) ? HUES[i][0] : NUCLEIC_SHADES[0];
        name_family(strands, count, (uint8_t)(i + 1), entry->text, sizeof entry->text);
    }
    qsort(strands, count, sizeof *strands, by_chain);
    return true;
}

/* For the first chain of each name. Returns the number of kinds of protein. */
static size_t choose_shades(strand *strands, size_t count, bool has_copies, uint32_t *colors) {
    kind kinds[MOST_KINDS];
    size_t proteins = find_kinds(strands, count, kinds);
    size_t distinct = 0;
    size_t nucleic = 0;
    for (size_t i = 0; i < count; i++) {
        kind *own = &kinds[strands[i].kind];
        if (strands[i].namesake != i) {
            continue;
        }
        if (proteins > 0 && strands[i].is_nucleic) {
            colors[i] = NUCLEIC_SHADES[nucleic++ % GESSO_COUNT(NUCLEIC_SHADES)];
            strands[i].family = GESSO_MOST_FAMILIES;
        } else if (proteins == 0 || (proteins == 1 && !has_copies)) {
            colors[i] = gesso_distinct_color(distinct++);
        } else {
            size_t shade = own->rank / GESSO_COUNT(HUES) + own->shades_used++;
            colors[i] = HUES[own->rank % GESSO_COUNT(HUES)][shade % SHADES];
            strands[i].family = (uint8_t)(own->rank % GESSO_COUNT(HUES) + 1);
        }
    }
    return proteins;
}

bool gesso_color_chains(gesso_atom_list shown, const gesso_polymers *polymers,
                        const gesso_coloring *coloring, gesso_chain_colors *result,
                        gesso_error *error) {
    const gesso_molecule *molecule = shown.molecule;
    size_t count = molecule->chain_count;
    uint32_t *colors = result->colors = gesso_allocate(count, sizeof *colors, error);
    strand *strands = colors ? gesso_allocate(count, sizeof *strands, error) : NULL;
    if (!strands) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        strands[i] = (strand){molecule->chains[i].name.text, .chain = i};
    }
    read_sequences(molecule, polymers, strands);
    find_namesakes(strands, count);
    size_t proteins = choose_shades(strands, count, coloring->has_copies, colors);
    listing list = list_shown(shown, strands);
    size_t in_picture = list.chain_count * GESSO_MAX(coloring->shown_copies, (size_t)1);
    bool has_shades = proteins > 1 || (proteins == 1 && coloring->has_copies);
    /* A ribosome's many kinds share the hues, and so its legend says more by naming single chains.
     */
    bool is_repetitive = in_picture > list.count || proteins <= GESSO_COUNT(HUES);
    bool ok = true;
    if (has_shades && is_repetitive && in_picture > GESSO_MOST_LEGEND_ENTRIES &&
        list.count > SHADES) {
        ok = form_families(strands, count, result, error);
    } else {
        separate_chains(list, strands, count, colors);
    }
    for (size_t i = 0; i < count; i++) {
        colors[i] = colors[strands[i].namesake];
    }
    free(strands);
    return ok;
}
