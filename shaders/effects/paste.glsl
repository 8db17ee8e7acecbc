// Lays a texture over the picture, a texel to each pixel of the finished picture.

uniform sampler2D source;
uniform vec2 corner; // where the first texel starts, in the target's pixels
uniform vec2 stride; // texels to a pixel of the target; negative upwards, as the top row is first
uniform vec2 texel;

out vec4 color;

void main() {
    color = textureLod(source, (floor((gl_FragCoord.xy - corner) * stride) + 0.5) * texel, 0.0);
}
