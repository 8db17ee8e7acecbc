/* Writing small BinaryCIF files in tests. */
#ifndef TESTS_BCIF_WRITER_H
#define TESTS_BCIF_WRITER_H

#include "support/support.h"

/* A file whose one category is atom_site. `columns` are JSON objects split by commas, with single
 * quotes for double ones, and a string that starts with '#' for bytes in hexadecimal. */
const char *write_bcif(const char *name, double row_count, const char *columns);

/* A column's JSON, with a mask if `extra` gives one. */
#define BCIF_COLUMN(name, bytes, encodings, extra)                                                 \
    "{'name':'" name "','data':{'data':'#" bytes "','encoding':[" encodings "]}" extra "}"
#define BCIF_BYTES(type) "{'kind':'ByteArray','type':" #type "}"

#endif
