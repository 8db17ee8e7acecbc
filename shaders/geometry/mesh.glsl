// Writes a triangle's surface, with its material's maps, into the G-buffer. The CPU's twin is
// src/render/cpu/materials.h, which skips the maps that no pixel needs; tests/test_maps.c holds the
// two together.
#include <common/cut.glsl>
#include <geometry/mesh_material.glsl>
#include <geometry/store.glsl>

// Two for each map: the columns of its mapping, and then 1 for the second set of coordinates.
uniform vec4 gesso_mappings[10];
uniform float gesso_depth_scale; // just under 1 for a face that glows
uniform sampler2D gesso_base_map;
uniform sampler2D gesso_metal_map;
uniform sampler2D gesso_normal_map;
uniform sampler2D gesso_occlusion_map;
uniform sampler2D gesso_emissive_map;

in vec3 mesh_position;
in vec3 mesh_normal;
in vec4 mesh_texcoords;
in vec4 mesh_tangent;
#ifdef GESSO_COLORS
in vec4 mesh_color;
#else
flat in vec4 mesh_color;
#endif
#ifdef GESSO_VERTEX_LIGHT
in vec3 mesh_front_light;
in vec3 mesh_back_light;
#endif
flat in uvec3 mesh_copy;

// The slots are those of gesso_model_slot.
vec2 texcoord_of(int slot) {
    vec4 columns = gesso_mappings[2 * slot];
    vec4 rest = gesso_mappings[2 * slot + 1];
    vec2 stored = rest.z > 0.0 ? mesh_texcoords.zw : mesh_texcoords.xy;
    return columns.xy * stored.x + columns.zw * stored.y + rest.xy;
}

// Past 1, where the fit ends, a square root stands for the curve.
vec3 encoded_if(float flag, vec3 light) {
    return flag > 0.0 ? to_srgb(clamp(light, 0.0, 1.0)) * sqrt(max(light, 1.0)) : light;
}

// A driver may ask for the texture of a function that is never called.
#ifdef GESSO_NORMAL_MAP
vec3 mapped_normal(vec3 normal) {
    vec2 texcoord = texcoord_of(2);
#ifdef GESSO_TANGENTS
    vec3 across = mesh_tangent.xyz - normal * dot(normal, mesh_tangent.xyz);
    vec3 up = cross(normal, across) * mesh_tangent.w;
#else
    // The directions in which u grows and v shrinks.
    vec2 du = vec2(dFdx(texcoord.x), dFdy(texcoord.x));
    vec2 dv = vec2(dFdx(texcoord.y), dFdy(texcoord.y));
    float side = sign(du.x * dv.y - du.y * dv.x);
    vec3 across = (dFdx(mesh_position) * dv.y - dFdy(mesh_position) * dv.x) * side;
    vec3 up = (dFdx(mesh_position) * du.y - dFdy(mesh_position) * du.x) * side;
#endif
    vec3 bend = texture(gesso_normal_map, texcoord).xyz * 2.0 - 1.0;
    bend.xy *= gesso_factors[0].z / max(vec2(length(across), length(up)), 1e-30);
    return normalize(across * bend.x + up * bend.y + normal * bend.z);
}
#endif

// Maps are read before any discard, which would leave their derivatives undefined.
void main() {
    bool is_front = gl_FrontFacing != (mesh_copy.z == 1u);
    vec3 normal = normalize(mesh_normal);
    vec4 color = mesh_color;
    vec4 material = vec4(gesso_factors[0].xy, 1.0, 1.0);
    vec3 emission = gesso_factors[1].rgb;
    uint vertex_light = 0u;
#ifdef GESSO_BASE_MAP
    color *= decoded_if(gesso_factors[2].y, texture(gesso_base_map, texcoord_of(0)));
#endif
#if defined(GESSO_COLORS) || defined(GESSO_BASE_MAP)
    color.rgb = encoded_if(gesso_factors[2].x, color.rgb);
#endif
#ifdef GESSO_METAL_MAP
    material.xy *= texture(gesso_metal_map, texcoord_of(1)).bg;
#endif
#ifdef GESSO_NORMAL_MAP
    normal = mapped_normal(normal);
#endif
#ifdef GESSO_OCCLUSION_MAP
    material.z = mix(1.0, texture(gesso_occlusion_map, texcoord_of(3)).r, gesso_factors[0].w);
#endif
#ifdef GESSO_EMISSIVE_MAP
    emission *= decoded_if(gesso_factors[2].z, texture(gesso_emissive_map, texcoord_of(4))).rgb;
    emission = encoded_if(gesso_factors[2].x, emission);
#endif
#ifdef GESSO_VERTEX_LIGHT
    vertex_light = pack_radiance(is_front ? mesh_front_light : mesh_back_light) | 1u << 31;
#endif
#ifdef GESSO_BLEND
    material.a = color.a;
#endif
    if (color.a < gesso_factors[1].a || is_cut_away(vec3(mesh_position.xy, -mesh_position.z))) {
        discard;
    }
    store(max(-mesh_position.z, 1e-30) * gesso_depth_scale, is_front ? normal : -normal,
          uvec2(mesh_copy.y << 24 | pack_color(color.rgb), mesh_copy.x), material,
          uvec2(pack_radiance(emission), vertex_light));
}
