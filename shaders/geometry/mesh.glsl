// The surface of a triangle, with its material's maps.
#include <common/cut.glsl>
#include <common/surface.glsl>

// Metallic, roughness, normal scale, occlusion strength; emissive colour, alpha cutoff.
uniform vec4 gesso_factors[2];
uniform sampler2D gesso_base_map;
uniform sampler2D gesso_metal_map;
uniform sampler2D gesso_normal_map;
uniform sampler2D gesso_occlusion_map;
uniform sampler2D gesso_emissive_map;

in vec3 mesh_position;
in vec3 mesh_normal;
in vec2 mesh_texcoord;
in vec4 mesh_tangent;
#ifdef GESSO_COLORS
in vec4 mesh_color;
#else
flat in vec4 mesh_color;
#endif
in vec3 mesh_front_light;
in vec3 mesh_back_light;
flat in uvec3 mesh_copy;

// A driver may ask for the texture of a function that is never called.
#ifdef GESSO_NORMAL_MAP
vec3 mapped_normal(vec3 normal) {
#ifdef GESSO_TANGENTS
    vec3 across = mesh_tangent.xyz - normal * dot(normal, mesh_tangent.xyz);
    vec3 up = cross(normal, across) * mesh_tangent.w;
#else
    // The directions in which u grows and v shrinks.
    vec2 du = vec2(dFdx(mesh_texcoord.x), dFdy(mesh_texcoord.x));
    vec2 dv = vec2(dFdx(mesh_texcoord.y), dFdy(mesh_texcoord.y));
    float side = sign(du.x * dv.y - du.y * dv.x);
    vec3 across = (dFdx(mesh_position) * dv.y - dFdy(mesh_position) * dv.x) * side;
    vec3 up = (dFdx(mesh_position) * du.y - dFdy(mesh_position) * du.x) * side;
#endif
    vec3 bend = texture(gesso_normal_map, mesh_texcoord).xyz * 2.0 - 1.0;
    bend.xy *= gesso_factors[0].z / max(vec2(length(across), length(up)), 1e-30);
    return normalize(across * bend.x + up * bend.y + normal * bend.z);
}
#endif

// Maps are read before any discard, which would leave their derivatives undefined.
Surface mesh_surface() {
    bool is_front = gl_FrontFacing != (mesh_copy.z == 1u);
    Surface surface = plain_surface();
    surface.position = mesh_position;
    surface.normal = normalize(mesh_normal);
    surface.color = mesh_color;
    surface.vertex_light = is_front ? mesh_front_light : mesh_back_light;
    surface.group = mesh_copy.y & 255u;
    surface.metallic = gesso_factors[0].x;
    surface.roughness = gesso_factors[0].y;
    surface.emission = gesso_factors[1].rgb;
#ifdef GESSO_BASE_MAP
    surface.color *= texture(gesso_base_map, mesh_texcoord);
#endif
#ifdef GESSO_METAL_MAP
    vec4 metal = texture(gesso_metal_map, mesh_texcoord);
    surface.metallic *= metal.b;
    surface.roughness *= metal.g;
#endif
#ifdef GESSO_NORMAL_MAP
    surface.normal = mapped_normal(surface.normal);
#endif
#ifdef GESSO_OCCLUSION_MAP
    surface.cavity = mix(1.0, texture(gesso_occlusion_map, mesh_texcoord).r, gesso_factors[0].w);
#endif
#ifdef GESSO_EMISSIVE_MAP
    surface.emission *= texture(gesso_emissive_map, mesh_texcoord).rgb;
#endif
    surface.normal *= is_front ? 1.0 : -1.0;
#ifdef GESSO_MASK
    if (surface.color.a < gesso_factors[1].a) {
        discard;
    }
#endif
#ifndef GESSO_BLEND
    surface.color.a = 1.0;
#endif
    if (is_cut_away(vec3(mesh_position.xy, -mesh_position.z))) {
        discard;
    }
    return surface;
}
