// What an effect may use. It defines `vec4 effect(vec2 at)`, where `at` runs from 0 at the top left
// to 1 at the bottom right. Colours have straight alpha.

uniform vec2 source_size; // in pixels
uniform int effect_pass;  // from 1, under `#pragma passes`; 0 where one pass must do it all

uniform sampler2D gesso_source;
uniform vec2 gesso_alpha_form;    // whether the source is premultiplied, and whether the result is
uniform vec2 gesso_source_corner; // of the tile that the texture holds, in pixels
uniform bool gesso_source_is_flipped; // bottom row first
uniform bool gesso_keeps_to_texels;

in vec2 gesso_texcoord;
in vec4 gesso_color;
out vec4 gesso_result;

vec4 premultiplied(vec4 color) {
    return vec4(color.rgb * color.a, color.a);
}

vec4 straight(vec4 color) {
    return vec4(color.rgb / max(color.a, 1e-6), color.a);
}

vec4 source(vec2 at) {
    vec2 pixel = at * source_size;
    vec2 size = vec2(textureSize(gesso_source, 0));
#ifdef GESSO_CHAINED
    // A software driver takes twice as long to filter, even at a pixel's centre.
    pixel = clamp(floor(pixel) - gesso_source_corner, vec2(0.0), size - 1.0);
    pixel.y = gesso_source_is_flipped ? size.y - 1.0 - pixel.y : pixel.y;
    vec4 color = texelFetch(gesso_source, ivec2(pixel), 0);
#else
    vec4 color = texture(gesso_source, (gesso_keeps_to_texels ? floor(pixel) + 0.5 : pixel) / size);
#endif
    return gesso_alpha_form.x > 0.0 ? straight(color) : color;
}

// Between pixels, with no fringe from the colours of transparent ones.
vec4 source_smooth(vec2 at) {
    vec2 pixel = at * source_size - 0.5;
    vec2 low = (floor(pixel) + 0.5) / source_size;
    vec2 high = low + 1.0 / source_size;
    vec2 share = fract(pixel);
    vec4 upper =
        mix(premultiplied(source(low)), premultiplied(source(vec2(high.x, low.y))), share.x);
    vec4 lower =
        mix(premultiplied(source(vec2(low.x, high.y))), premultiplied(source(high)), share.x);
    return straight(mix(upper, lower, share.y));
}

void gesso_finish(vec4 color) {
    color = clamp(color, 0.0, 1.0);
    gesso_result = (gesso_alpha_form.y > 0.0 ? premultiplied(color) : color) * gesso_color;
}
