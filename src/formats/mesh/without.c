/* Stand-ins for the files of this folder that a build leaves out. */
#include "base/error.h"
#include "formats/mesh/draft.h"

#if !GESSO_HAS_ASSIMP
bool gesso_read_with_assimp(gesso_draft *draft, gesso_bytes file) {
    (void)file;
    return gesso_draft_fail(draft, "this %s file needs Assimp, which this build lacks",
                            draft->suffix);
}

bool gesso_import_with_assimp(gesso_draft *draft, gesso_bytes file) {
    (void)file;
    return gesso_draft_fail(draft, "it needs Assimp, which this build lacks");
}
#endif
