/* Stand-ins for the files of this folder that a build leaves out. */
#include "formats/molecule/cif.h"

#include <stdlib.h>

#if !GESSO_HAS_MSGPACK
static bool refuse(gesso_cif_reading *reading) {
    return gesso_stream_fail(reading->stream, "BinaryCIF needs msgpack-c, which this build lacks");
}

const gesso_cif_syntax gesso_cif_binary = {refuse, .destroy_file = free};
#endif
