/* Assimp's nodes and meshes as instances of plain arrays. Its pointers and indices are checked as
 * they are followed. */
#include "formats/mesh/assimp.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/mesh/faces.h"
#include "geometry/rig.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_DEPTH = 1024
};

typedef struct placed_node {
    const struct aiNode *node;
    gesso_affine world;
} placed_node;

/* What became of one of Assimp's meshes. */
typedef struct mesh_state {
    bool is_converted, is_drawn, is_posed;
    size_t index;
} mesh_state;

typedef struct conversion {
    gesso_draft *draft;
    const struct aiScene *scene;
    placed_node *nodes;
    size_t node_count, node_capacity;
    gesso_text_index node_numbers; /* by name, once a mesh has bones; SIZE_MAX for a shared name */
    gesso_texcoord_map *maps;
    mesh_state *states;
    bool has_lines;
} conversion;

static bool fail_damaged(const conversion *work, const char *what) {
    gesso_draft_fail(work->draft, "damaged %s", what);
    return false;
}

static gesso_vector load_vector(struct aiVector3D v) {
    return (gesso_vector){v.x, v.y, v.z};
}

/* Assimp's matrices are row-major. */
static gesso_affine multiply(const gesso_affine *left, const struct aiMatrix4x4 *right) {
    float rows[4][4];
    memcpy(rows, right, sizeof rows);
    gesso_affine product = GESSO_UNMOVED;
    for (size_t column = 0; column < 4; column++) {
        gesso_vector v = {rows[0][column], rows[1][column], rows[2][column]};
        v = gesso_vector_transform(left->cells, v, column == 3);
        memcpy(&product.cells[4 * column], &v, sizeof v);
    }
    return product;
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is limited
static bool place_nodes(conversion *work, const struct aiNode *node, const gesso_affine *parent,
                        size_t depth) {
    gesso_draft *draft = work->draft;
    if (!node || (node->mNumChildren && !node->mChildren) || (node->mNumMeshes && !node->mMeshes)) {
        return fail_damaged(work, "node");
    }
    if (depth == MOST_DEPTH || work->node_count == GESSO_MOST_INSTANCES) {
        return gesso_draft_fail(draft, "more than %d nodes, or %d levels of them",
                                GESSO_MOST_INSTANCES, MOST_DEPTH);
    }
    if (!gesso_reserve(&work->nodes, &work->node_capacity, work->node_count + 1,
                       sizeof *work->nodes, draft->error)) {
        return gesso_draft_blame(draft, false);
    }
    gesso_affine world = multiply(parent, &node->mTransformation);
    work->nodes[work->node_count++] = (placed_node){node, world};
    bool ok = true;
    for (unsigned i = 0; ok && i < node->mNumChildren; i++) {
        ok = place_nodes(work, node->mChildren[i], &world, depth + 1);
    }
    return ok;
}

static bool read_faces(conversion *work, const struct aiMesh *source, gesso_faces *faces,
                       bool *is_drawn) {
    gesso_error *error = work->draft->error;
    faces->positions = gesso_allocate(source->mNumVertices, sizeof *faces->positions, error);
    bool ok = faces->positions != NULL;
    for (unsigned i = 0; ok && i < source->mNumVertices; i++) {
        faces->positions[i] = load_vector(source->mVertices[i]);
    }
    *is_drawn = source->mNumFaces == 0;
    for (unsigned i = 0; ok && i < source->mNumFaces; i++) {
        const struct aiFace *face = &source->mFaces[i];
        for (unsigned corner = 0; corner < face->mNumIndices; corner++) {
            if (!face->mIndices || face->mIndices[corner] >= source->mNumVertices) {
                return fail_damaged(work, "face: a vertex that it uses does not exist");
            }
        }
        work->has_lines |= face->mNumIndices == 2;
        *is_drawn |= face->mNumIndices != 2;
        ok = gesso_faces_add(
            faces, &(gesso_face){.vertices = face->mIndices, .count = face->mNumIndices}, error);
    }
    return gesso_draft_blame(work->draft, ok);
}

static void store_texcoord(const gesso_texcoord_map *map, struct aiVector3D v_up, float uv[2]) {
    for (size_t i = 0; i < 2; i++) {
        const double *row = map->rows[i];
        uv[i] = (float)(row[0] * v_up.x + row[1] * (1.0 - v_up.y) + row[2]);
    }
}

static bool read_vertices(const conversion *work, const struct aiMesh *source,
                          gesso_mesh_data *mesh) {
    gesso_error *error = work->draft->error;
    const gesso_texcoord_map *map = &work->maps[source->mMaterialIndex];
    const struct aiVector3D *texcoords = source->mTextureCoords[map->set];
    const struct aiColor4D *colors = source->mColors[0];
    size_t count = mesh->vertex_count = source->mNumVertices;
    mesh->positions = gesso_allocate(count, sizeof *mesh->positions, error);
    mesh->normals = source->mNormals ? gesso_allocate(count, sizeof *mesh->normals, error) : NULL;
    mesh->texcoords = texcoords ? gesso_allocate(count, sizeof *mesh->texcoords, error) : NULL;
    mesh->colors = colors ? gesso_allocate(count, sizeof *mesh->colors, error) : NULL;
    if (!mesh->positions || (source->mNormals && !mesh->normals) ||
        (texcoords && !mesh->texcoords) || (colors && !mesh->colors)) {
        return false;
    }
    /* Colours that are all clear have no alpha. */
    bool has_alpha = false;
    for (size_t i = 0; colors && i < count; i++) {
        has_alpha |= colors[i].a > 0;
    }
    for (size_t i = 0; i < count; i++) {
        gesso_vector_store(load_vector(source->mVertices[i]), mesh->positions[i]);
        if (mesh->normals) {
            gesso_vector_store(load_vector(source->mNormals[i]), mesh->normals[i]);
        }
        if (texcoords) {
            store_texcoord(map, texcoords[i], mesh->texcoords[i]);
        }
        if (colors) {
            mesh->colors[i][0] = gesso_unit_to_byte(colors[i].r);
            mesh->colors[i][1] = gesso_unit_to_byte(colors[i].g);
            mesh->colors[i][2] = gesso_unit_to_byte(colors[i].b);
            mesh->colors[i][3] = gesso_unit_to_byte(has_alpha ? colors[i].a : 1);
        }
    }
    return true;
}

static bool index_nodes(conversion *work) {
    for (size_t i = 0; i < work->node_count; i++) {
        gesso_text_key name = {.text = gesso_text_from(work->nodes[i].node->mName.data)};
        size_t *number = gesso_text_index_add(&work->node_numbers, name, i, work->draft->error);
        if (!number) {
            return false;
        }
        *number = *number == i ? i : SIZE_MAX;
    }
    return true;
}

/* A bone is known only by its node's name. NULL unless exactly one node has it. */
static const gesso_affine *find_joint(const conversion *work, const struct aiBone *bone) {
    gesso_text_key name = {.text = gesso_text_from(bone->mName.data)};
    const size_t *number = gesso_text_index_find(&work->node_numbers, name);
    return number && *number != SIZE_MAX ? &work->nodes[*number].world : NULL;
}

/* Sums each vertex's weighted joint matrices, so that the last cell holds the total weight. */
static bool blend_joints(const conversion *work, const struct aiMesh *source,
                         gesso_affine *blends) {
    for (unsigned i = 0; i < source->mNumBones; i++) {
        const struct aiBone *bone = source->mBones[i];
        const gesso_affine *joint = bone ? find_joint(work, bone) : NULL;
        if (!joint) {
            return false;
        }
        gesso_affine skin = multiply(joint, &bone->mOffsetMatrix);
        for (unsigned n = 0; bone->mWeights && n < bone->mNumWeights; n++) {
            struct aiVertexWeight weight = bone->mWeights[n];
            for (size_t cell = 0; weight.mVertexId < source->mNumVertices && cell < 16; cell++) {
                blends[weight.mVertexId].cells[cell] += weight.mWeight * skin.cells[cell];
            }
        }
    }
    return true;
}

static void pose_vertex(gesso_mesh_data *mesh, size_t vertex, const double m[16]) {
    gesso_vector moved = gesso_vector_transform(m, gesso_vector_load(mesh->positions[vertex]), 1);
    gesso_vector_store(gesso_vector_add_scaled((gesso_vector){0}, moved, 1 / m[15]),
                       mesh->positions[vertex]);
    if (mesh->normals) {
        gesso_vector turned =
            gesso_vector_transform(m, gesso_vector_load(mesh->normals[vertex]), 0);
        gesso_vector_store_unit(turned, mesh->normals[vertex]);
    }
}

/* Moves a skinned mesh to where its joints stand with no animation, in the scene's coordinates.
 * Where they cannot be told apart it stays as it was bound. */
static bool pose(conversion *work, const struct aiMesh *source, const gesso_affine *world,
                 gesso_mesh_data *mesh, bool *is_posed) {
    if (!work->node_numbers.root && !index_nodes(work)) {
        return false;
    }
    gesso_affine *blends = gesso_allocate(mesh->vertex_count, sizeof *blends, work->draft->error);
    if (!blends) {
        return false;
    }
    *is_posed = blend_joints(work, source, blends);
    for (size_t i = 0; *is_posed && i < mesh->vertex_count; i++) {
        pose_vertex(mesh, i, (blends[i].cells[15] > 0 ? &blends[i] : world)->cells);
    }
    free(blends);
    return true;
}

static bool convert_mesh(conversion *work, const struct aiMesh *source, const gesso_affine *world,
                         mesh_state *state) {
    gesso_draft *draft = work->draft;
    state->is_converted = true;
    if (!source || source->mMaterialIndex >= work->scene->mNumMaterials ||
        (source->mNumVertices && !source->mVertices) || (source->mNumFaces && !source->mFaces) ||
        (source->mNumBones && !source->mBones)) {
        return fail_damaged(work, "mesh");
    }
    gesso_faces faces = {0};
    bool ok = source->mNumVertices == 0 || read_faces(work, source, &faces, &state->is_drawn);
    state->index = draft->model.mesh_count;
    if (ok && state->is_drawn) {
        gesso_mesh_data *mesh = gesso_draft_add_mesh(draft);
        if (mesh) {
            *mesh = faces.surface.mesh;
            faces.surface.mesh = (gesso_mesh_data){0};
        }
        ok = mesh &&
             gesso_draft_blame(draft, read_vertices(work, source, mesh) &&
                                          (source->mNumBones == 0 ||
                                           pose(work, source, world, mesh, &state->is_posed)));
    }
    gesso_faces_release(&faces);
    return ok;
}

static bool add_instance(conversion *work, const gesso_affine *world, unsigned index) {
    if (index >= work->scene->mNumMeshes) {
        return fail_damaged(work, "node: a mesh that it uses does not exist");
    }
    const struct aiMesh *source = work->scene->mMeshes[index];
    mesh_state *state = &work->states[index];
    if (!state->is_converted && !convert_mesh(work, source, world, state)) {
        return false;
    }
    gesso_placement *placement = state->is_drawn ? gesso_draft_add_placement(work->draft) : NULL;
    if (placement) {
        placement->mesh = state->index;
        placement->material = source->mMaterialIndex;
        memcpy(placement->transform, state->is_posed ? &GESSO_UNMOVED : world, sizeof *world);
    }
    return placement || !state->is_drawn;
}

static bool convert_scene(conversion *work) {
    const struct aiScene *scene = work->scene;
    if (!scene->mNumMeshes || !scene->mMeshes || !scene->mMaterials) {
        return true;
    }
    bool ok = place_nodes(work, scene->mRootNode, &GESSO_UNMOVED, 0) &&
              gesso_assimp_add_materials(work->draft, scene, work->maps);
    for (size_t i = 0; ok && i < work->node_count; i++) {
        const placed_node *placed = &work->nodes[i];
        for (unsigned n = 0; ok && n < placed->node->mNumMeshes; n++) {
            ok = add_instance(work, &placed->world, placed->node->mMeshes[n]);
        }
    }
    if (ok && work->has_lines) {
        gesso_warn(&work->draft->desc->warnings, "%s: lines are not drawn",
                   work->draft->desc->path);
    }
    return ok;
}

bool gesso_assimp_add_scene(gesso_draft *draft, const struct aiScene *scene) {
    conversion work = {
        .draft = draft,
        .scene = scene,
        .maps = gesso_allocate(scene->mNumMaterials, sizeof *work.maps, draft->error),
        .states = gesso_allocate(scene->mNumMeshes, sizeof *work.states, draft->error)};
    bool ok = work.maps && work.states ? convert_scene(&work) : gesso_draft_blame(draft, false);
    free(work.nodes);
    gesso_text_index_release(&work.node_numbers);
    free(work.maps);
    free(work.states);
    return ok;
}
