// Joins two opposite orthographic views into one square of the sky maps' atlas. A texel holds, in
// 16 bits each, how far the scene reaches towards either side; 0 is nothing.

uniform usampler2D front;
uniform vec2 front_texel;
uniform usampler2D back; // upside down
uniform vec2 back_texel;
uniform vec4 rects[2]; // the corners of what each view has drawn
uniform vec2 corner;   // of the square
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
    vec2 at = gl_FragCoord.xy - corner;
    vec2 flipped = vec2(at.x, side - at.y);
    int ahead = height_in(texture(front, at * front_texel).x, at, rects[0], center_depths.x);
    int behind =
        height_in(texture(back, flipped * back_texel).x, flipped, rects[1], center_depths.y);
    result = uvec4(uint(ahead) << 16 | uint(behind));
}
