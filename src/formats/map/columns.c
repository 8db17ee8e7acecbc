/* Which columns of a file of reflections make the map. */
#include "formats/map/readers.h"

#include "base/memory.h"

/* As Refmac, Phenix, BUSTER and the PDB name them. */
static const struct {
    const char *amplitude, *phase;
    gesso_map_kind kind;
} USUAL[] = {
    {"FWT", "PHWT", GESSO_MAP_CRYSTAL},
    {"2FOFCWT", "PH2FOFCWT", GESSO_MAP_CRYSTAL},
    {"pdbx_FWT", "pdbx_PHWT", GESSO_MAP_CRYSTAL},
    {"DELFWT", "PHDELWT", GESSO_MAP_DIFFERENCE},
    {"DELFWT", "DELPHWT", GESSO_MAP_DIFFERENCE},
    {"FOFCWT", "PHFOFCWT", GESSO_MAP_DIFFERENCE},
    {"pdbx_DELFWT", "pdbx_DELPHWT", GESSO_MAP_DIFFERENCE},
};
_Static_assert(GESSO_COUNT(USUAL) <= GESSO_MOST_COLUMN_PAIRS, "the list has no room");

static gesso_map_kind kind_named(gesso_text name) {
    return gesso_text_equals_any_case(name, "2fofc")  ? GESSO_MAP_CRYSTAL
           : gesso_text_equals_any_case(name, "fofc") ? GESSO_MAP_DIFFERENCE
                                                      : GESSO_MAP_AUTO;
}

size_t gesso_list_column_pairs(gesso_map_reading *reading,
                               gesso_column_pair pairs[GESSO_MOST_COLUMN_PAIRS]) {
    const gesso_map_desc *desc = reading->desc;
    gesso_text rest = gesso_text_from(desc->columns ? desc->columns : "");
    gesso_text first = gesso_text_next_item(&rest);
    gesso_text second = gesso_text_next_item(&rest);
    gesso_map_kind kind = kind_named(first);
    if (gesso_text_next_item(&rest).length > 0 ||
        (first.length > 0 && second.length == 0 && kind == GESSO_MAP_AUTO)) {
        gesso_stream_fail(
            &reading->stream,
            "the columns are 2fofc, fofc, or two labels such as FWT,PHWT; not '%.40s'",
            desc->columns);
        return 0;
    }
    if (second.length > 0) {
        pairs[0] = (gesso_column_pair){first, second, GESSO_MAP_CRYSTAL};
        return 1;
    }
    size_t count = 0;
    for (size_t i = 0; i < GESSO_COUNT(USUAL); i++) {
        if (kind == GESSO_MAP_AUTO || kind == USUAL[i].kind) {
            pairs[count++] = (gesso_column_pair){gesso_text_from(USUAL[i].amplitude),
                                                 gesso_text_from(USUAL[i].phase), USUAL[i].kind};
        }
    }
    return count;
}

bool gesso_lack_columns(gesso_map_reading *reading, const char *present) {
    gesso_error cause;
    gesso_fail(&cause, "it has no map coefficients%s%.40s%s%s%s",
               reading->desc->columns ? " '" : ", such as FWT and PHWT",
               reading->desc->columns ? reading->desc->columns : "",
               reading->desc->columns ? "'" : "", *present ? "; its amplitudes and phases are" : "",
               present);
    return gesso_stream_pass_on_at(&reading->stream, GESSO_FAULT_BROKEN, 0, &cause);
}
