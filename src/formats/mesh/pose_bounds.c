/* The box round a model in a pose. */
#include "formats/mesh/draft.h"
#include "geometry/rig.h"

#include <stdlib.h>

static bool grow_by_instances(const gesso_model *model, const gesso_posture *posture,
                              gesso_bounds *bounds, gesso_error *error) {
    const gesso_rig *rig = model->rig;
    gesso_mesh_data posed = {0};
    size_t capacity = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < rig->instances.count; i++) {
        size_t mesh = model->instances[i].mesh;
        const gesso_bind_pose *bind = rig->meshes.items[mesh].bind;
        if (bind && (i == 0 || mesh != model->instances[i - 1].mesh)) {
            posed.vertex_count = bind->mesh.vertex_count;
            ok = gesso_reserve(&posed.positions, &capacity, posed.vertex_count,
                               sizeof *posed.positions, error) &&
                 (gesso_rig_deform(rig, posture, mesh, &posed) ||
                  gesso_fail(error, "the pose puts a vertex too far away to draw"));
        }
        if (ok) {
            *bounds = gesso_grow_bounds(*bounds, bind ? &posed : &model->meshes[mesh],
                                        gesso_rig_instance_transform(rig, posture, i, mesh).cells);
        }
    }
    free(posed.positions);
    return ok;
}

bool gesso_model_bounds(const gesso_model *model, const gesso_pose *pose, double min[3],
                        double max[3], gesso_error *error) {
    gesso_posture posture;
    gesso_bounds bounds = GESSO_NO_BOUNDS;
    bool ok = gesso_posture_make(&posture, model->rig, error) &&
              gesso_posture_set(&posture, model->rig, pose, error) &&
              (!model->rig || grow_by_instances(model, &posture, &bounds, error));
    gesso_posture_release(&posture);
    for (size_t axis = 0; ok && axis < 3; axis++) {
        min[axis] = (model->rig ? bounds.min : model->min)[axis];
        max[axis] = (model->rig ? bounds.max : model->max)[axis];
        ok = isfinite(max[axis] - min[axis]) || gesso_fail(error, "the pose is not finite");
    }
    return ok;
}
