// Looks each channel up on its own in the ramp's top row: v reads texel min(floor(v w), w - 1).
#pragma reach 0

uniform sampler2D ramp;

vec4 effect(vec2 at) {
    vec4 color = source(at);
    float width = float(textureSize(ramp, 0).x);
    // In whole levels, so that rounding cannot move a value over a texel's edge.
    vec3 levels = floor(color.rgb * 255.0 + 0.5);
    vec3 texels = min(floor((levels * width + 0.5) / 255.0), width - 1.0);
    vec3 across = (texels + 0.5) / width;
    return vec4(textureLod(ramp, vec2(across.r, 0.0), 0.0).r,
                textureLod(ramp, vec2(across.g, 0.0), 0.0).g,
                textureLod(ramp, vec2(across.b, 0.0), 0.0).b, color.a);
}
