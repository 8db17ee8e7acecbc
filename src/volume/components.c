#include "volume/components.h"

#include "base/memory.h"
#include "geometry/mesh_data.h"
#include "geometry/vector.h"

#include <stdlib.h>
#include <string.h>

/* Union-find, with path halving. */
static uint32_t root_of(uint32_t *parents, uint32_t vertex) {
    while (parents[vertex] != vertex) {
        vertex = parents[vertex] = parents[parents[vertex]];
    }
    return vertex;
}

/* Gives each vertex the number of its component, and returns how many there are. */
static uint32_t number_components(const gesso_mesh_data *mesh, uint32_t *parents) {
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        parents[i] = i;
    }
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->triangles[i];
        uint32_t a = root_of(parents, corners[0]), b = root_of(parents, corners[1]);
        uint32_t c = root_of(parents, corners[2]);
        parents[a] = parents[b] = parents[c] = GESSO_MIN(GESSO_MIN(a, b), c);
    }
    /* A parent comes before its children, so it already has its number. */
    uint32_t count = 0;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        parents[i] = parents[i] == i ? count++ : parents[parents[i]];
    }
    return count;
}

/* By the divergence theorem: each triangle adds the tetrahedron that joins it to one point. */
static void add_volumes(const gesso_mesh_data *mesh, const uint32_t *components, double *volumes) {
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        gesso_vector corners[3];
        for (int k = 0; k < 3; k++) {
            corners[k] =
                gesso_vector_subtract(gesso_vector_load(mesh->positions[mesh->triangles[i][k]]),
                                      gesso_vector_load(mesh->positions[0]));
        }
        volumes[components[mesh->triangles[i][0]]] +=
            gesso_vector_dot(corners[0], gesso_vector_cross(corners[1], corners[2])) / 6;
    }
}

void gesso_keep_marked(gesso_mesh_data *mesh, uint32_t *labels, uint32_t *marks) {
    uint32_t *places = marks;
    uint32_t vertex_count = 0;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        places[i] = places[i] ? vertex_count++ : GESSO_NO_INDEX;
        if (places[i] != GESSO_NO_INDEX) {
            memmove(mesh->positions[places[i]], mesh->positions[i], sizeof *mesh->positions);
            memmove(mesh->normals[places[i]], mesh->normals[i], sizeof *mesh->normals);
            if (labels) {
                labels[places[i]] = labels[i];
            }
        }
    }
    size_t triangle_count = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        uint32_t *kept = mesh->triangles[triangle_count];
        for (int k = 0; k < 3; k++) {
            kept[k] = places[mesh->triangles[i][k]];
        }
        triangle_count += kept[0] != GESSO_NO_INDEX;
    }
    mesh->vertex_count = vertex_count;
    mesh->triangle_count = triangle_count;
}

/* With `votes`, their sum stands in for a component's volume. */
static bool keep(gesso_mesh_data *mesh, uint32_t *labels, double least, double most,
                 bool ignores_sign, const int8_t *votes, gesso_error *error) {
    uint32_t *places = gesso_allocate(mesh->vertex_count, sizeof *places, error);
    double *volumes =
        places ? gesso_allocate(number_components(mesh, places), sizeof *volumes, error) : NULL;
    if (!volumes) {
        free(places);
        return false;
    }
    if (!votes) {
        add_volumes(mesh, places, volumes);
    }
    for (size_t i = 0; votes && i < mesh->vertex_count; i++) {
        volumes[places[i]] += votes[i];
    }
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        double volume = ignores_sign ? fabs(volumes[places[i]]) : volumes[places[i]];
        places[i] = volume >= least && volume <= most;
    }
    gesso_keep_marked(mesh, labels, places);
    free(places);
    free(volumes);
    return true;
}

bool gesso_keep_components(gesso_mesh_data *mesh, uint32_t *labels, double least, double most,
                           gesso_error *error) {
    return keep(mesh, labels, least, most, false, NULL, error);
}

bool gesso_drop_specks(gesso_mesh_data *mesh, double least, gesso_error *error) {
    return keep(mesh, NULL, least, INFINITY, true, NULL, error);
}

bool gesso_drop_outvoted(gesso_mesh_data *mesh, const int8_t *votes, gesso_error *error) {
    return keep(mesh, NULL, 0, INFINITY, false, votes, error);
}
