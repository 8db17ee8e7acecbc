// The texel that passes/light_filter.glsl leaves for shading. It holds shares of light that are
// lost, so that zeros mean full light:
//   x  of the first three lights, in 10 bits each
//   y  of all the sky, and of the broad part of it round the first light, in 16 bits each

uniform usampler2D gesso_world_light;
uniform vec2 gesso_world_light_texel;
uniform float gesso_margin; // pixels that it and the G-buffer have round the tile

uint gesso_pack_sky_loss(vec2 lost) {
    ivec2 steps = ivec2(lost * 65535.0 + 0.5);
    return uint(steps.x) | uint(steps.y) << 16;
}

vec2 gesso_unpack_sky_loss(uint word) {
    return vec2(ivec2(word & 0xffffu, word >> 16)) * (1.0 / 65535.0);
}

uvec2 gesso_world_light_here() {
    return texture(gesso_world_light, (gl_FragCoord.xy + gesso_margin) * gesso_world_light_texel)
        .xy;
}

vec2 gesso_sky_shares() {
    return 1.0 - gesso_unpack_sky_loss(gesso_world_light_here().y);
}

vec3 gesso_light_shares() {
    uint word = gesso_world_light_here().x;
    return 1.0 - vec3(ivec3(word, word >> 10, word >> 20) & 1023) * (1.0 / 1023.0);
}
