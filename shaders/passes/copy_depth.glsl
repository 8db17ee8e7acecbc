// Keeps the depths of a G-buffer, for the depth test of passes/composite.glsl.

uniform usampler2D surfaces;
uniform vec2 surface_texel;
uniform float gesso_margin;

out uvec4 result;

void main() {
    result = texture(surfaces, (gl_FragCoord.xy + gesso_margin) * surface_texel).xxxx;
}
