/* Finding a far frame with no walk to it, in a binary file whose frames have sizes that repeat. */
#ifndef GESSO_FORMATS_MOLECULE_STRIDE_H
#define GESSO_FORMATS_MOLECULE_STRIDE_H

#include "formats/molecule/source.h"

/* Where a frame starts, up to the one that follows those seen. */
gesso_mark gesso_source_mark(const gesso_source *source, size_t frame);

/* Now and then looks for a cycle in the sizes of the frames seen so far. If the file's end bears
 * it out, all frames up to there count as seen. */
void gesso_source_try_stride(gesso_source *source);

#endif
