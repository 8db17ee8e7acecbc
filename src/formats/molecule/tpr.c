/* GROMACS's run input files, whose layout changes with its versions. They are only recognised. */
#include "formats/molecule/readers.h"

static bool refuse(gesso_source *source, gesso_builder *builder) {
    (void)builder;
    return gesso_stream_fail(&source->stream,
                             "a TPR file cannot be read; convert it with 'gmx editconf -f FILE.tpr "
                             "-o FILE.gro', and give that in its place");
}

const gesso_molecule_reader gesso_tpr_reader = {refuse, .is_binary = true};
