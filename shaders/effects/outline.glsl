// Ink where colour or alpha changes sharply, which includes the edge of a cut-out.
#pragma reach outline_width

uniform vec4 outline_color = vec4(0.0, 0.0, 0.0, 1.0);
uniform float outline_width = 1.0;     // pixels on each side of an edge
uniform float outline_threshold = 0.2; // the change, of 0 to 1, that gets half the ink

float change(vec2 at, vec2 direction) {
    vec2 offset = round(direction * outline_width) / source_size;
    vec4 difference = abs(premultiplied(source(at + offset)) - premultiplied(source(at - offset)));
    return max(max(difference.r, difference.g), max(difference.b, difference.a));
}

vec4 effect(vec2 at) {
    float edge = max(max(change(at, vec2(1.0, 0.0)), change(at, vec2(0.0, 1.0))),
                     max(change(at, vec2(0.7, 0.7)), change(at, vec2(0.7, -0.7))));
    float threshold = max(outline_threshold, 1e-3);
    float ink = outline_color.a * smoothstep(0.5 * threshold, 1.5 * threshold, edge);
    vec4 color = source(at);
    return ink > 0.0 ? straight(mix(premultiplied(color), vec4(outline_color.rgb, 1.0), ink))
                     : color;
}
