// Joins two opposite orthographic views into one map of the sky maps' atlas. A texel holds, in
// 16 bits each, how far the scene reaches towards either side; 0 is nothing.

uniform usampler2D front;
uniform usampler2D back; // upside down
uniform vec4 rects[2];   // the corners of what each view has drawn
uniform vec2 corner;     // of the map in the atlas
uniform float side;
uniform vec2 center_depths; // of the map's centre in each view
uniform float steps_in_unit;

out uvec4 result;

int height_in(uint depth, vec2 at, vec4 rect, float center_depth) {
    vec2 inside = min(at - rect.xy, rect.zw - at);
    float height = (center_depth - uintBitsToFloat(depth)) * steps_in_unit + 32768.5;
    return depth != 0u && min(inside.x, inside.y) > 0.0 ? int(clamp(height, 1.0, 65535.0)) : 0;
}

void main() {
    // Four rows of the map are dealt into each row of the atlas.
    ivec2 dealt = ivec2(gl_FragCoord.xy - corner);
    vec2 at = vec2(dealt.x >> 2, dealt.y << 2 | dealt.x & 3) + 0.5;
    vec2 flipped = vec2(at.x, side - at.y);
    int ahead = height_in(texelFetch(front, ivec2(at), 0).x, at, rects[0], center_depths.x);
    int behind =
        height_in(texelFetch(back, ivec2(flipped), 0).x, flipped, rects[1], center_depths.y);
    result = uvec4(uint(ahead) << 16 | uint(behind));
}
