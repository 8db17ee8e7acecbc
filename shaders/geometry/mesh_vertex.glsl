#include <common/lens.glsl>
#include <geometry/mesh_material.glsl>
#ifdef GESSO_VERTEX_LIGHT
#include <common/lights.glsl>
#endif

uniform vec4 gesso_clip; // scale and shift from the image plane to the viewport
uniform float gesso_farthest;
uniform vec3 gesso_center;   // of the mesh; the rows act on positions measured from it
uniform float gesso_outward; // -1 where the normals oppose the winding

in vec3 position;
in vec3 normal;
in vec2 texcoord;
in vec2 second_texcoord;
in vec4 tangent;
in vec4 color;
in uint hit_index;
in float group;

in vec4 row_x;
in vec4 row_y;
in vec4 row_depth;
in vec4 tint;
in uvec4 copy; // first id, group, whether vertex colours count, whether it is mirrored

out vec3 mesh_position;
out vec3 mesh_normal;
out vec4 mesh_texcoords;
out vec4 mesh_tangent;
#ifdef GESSO_COLORS
out vec4 mesh_color;
#else
flat out vec4 mesh_color;
#endif
#ifdef GESSO_VERTEX_LIGHT
out vec3 mesh_front_light;
out vec3 mesh_back_light;
#endif
flat out uvec3 mesh_copy; // id, group, whether it is mirrored

void main() {
    vec4 point = vec4(position - gesso_center, 1.0);
    mesh_position = vec3(dot(row_x, point), dot(row_y, point), -dot(row_depth, point));

    // Cofactors are the inverse transpose times the determinant, whose sign is put right.
    float handedness = copy.w == 1u ? -1.0 : 1.0;
    mat3 rows =
        mat3(row_x.xyz, row_y.xyz, -row_depth.xyz) / length(abs(row_x.xyz) + abs(row_y.xyz));
    mat3 cofactors =
        mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    mesh_normal = normal * cofactors * (handedness * gesso_outward);

    mesh_texcoords = vec4(0.0);
    mesh_tangent = vec4(0.0);
    mesh_color = tint;
#if defined(GESSO_COLORS) || defined(GESSO_BASE_MAP)
    mesh_color = decoded_if(gesso_factors[2].x, tint);
#endif
    mesh_copy = copy.xyw;
#if defined(GESSO_BASE_MAP) || defined(GESSO_METAL_MAP) || defined(GESSO_NORMAL_MAP) ||            \
    defined(GESSO_OCCLUSION_MAP) || defined(GESSO_EMISSIVE_MAP)
    mesh_texcoords = vec4(texcoord, second_texcoord);
#endif
#ifdef GESSO_TANGENTS
    mesh_tangent = vec4(tangent.xyz * rows, tangent.w * handedness);
#endif
#ifdef GESSO_COLORS
    mesh_color *= copy.z == 1u ? decoded_if(gesso_factors[2].x, color) : vec4(1.0);
#endif
#ifdef GESSO_HIT_INDICES
    mesh_copy.x += hit_index;
#endif
#ifdef GESSO_GROUPS
    mesh_copy.y += uint(group * 255.0 + 0.5);
#endif
#ifdef GESSO_VERTEX_LIGHT
    mesh_front_light = diffuse_light(mesh_position, normalize(mesh_normal));
    mesh_back_light = diffuse_light(mesh_position, -normalize(mesh_normal));
#endif

    // Fragments write their own depth, so z only has to clip what lies behind the eye.
    float depth = -mesh_position.z;
    float w = spread_at(depth);
    float ahead = (depth - 1e-5 * gesso_farthest * gesso_perspective) /
                  mix(gesso_farthest, 1.0, gesso_perspective);
    gl_Position = vec4(mesh_position.xy * gesso_clip.xy + gesso_clip.zw * w, ahead - w, w);
}
