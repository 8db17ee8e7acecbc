// Adds a translucent layer to a light's map of such layers. A texel is the depth of the first, with
// the alpha of all of them in place of its lowest eight bits.

uniform usampler2D nearer; // the same map, before this layer
uniform vec2 nearer_texel;
uniform usampler2D surfaces;
uniform vec2 surface_texel;
uniform usampler2D materials;
uniform vec2 material_texel;
uniform usampler2D opaque;
uniform vec2 opaque_texel;

out uvec4 result;

void main() {
    uint before = texture(nearer, gl_FragCoord.xy * nearer_texel).x;
    uint depth = texture(surfaces, gl_FragCoord.xy * surface_texel).x;
    uint limit = texture(opaque, gl_FragCoord.xy * opaque_texel).x;
    int alpha = int(texture(materials, gl_FragCoord.xy * material_texel).x >> 24);
    float clear = float(255 - int(before & 255u)) * float(255 - alpha) * (1.0 / 255.0);
    uint after = (before != 0u ? before : depth) >> 8 << 8 | uint(int(255.5 - clear));
    result = uvec4(depth != 0u && (limit == 0u || depth < limit) ? after : before);
}
