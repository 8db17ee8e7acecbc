// Positions are in the finished picture's pixels. The names are those of src/gpu/names.c.

in vec2 a_position;
in vec2 a_texCoord;
in vec4 a_color;
in vec4 gesso_limits;

uniform vec4 gesso_tile; // as in dialects/vertex.glsl
uniform vec2 u_resolution;

out vec2 texcoord;
flat out vec4 tint;
flat out vec4 limits;

void main() {
    vec2 whole = 2.0 * a_position / u_resolution - 1.0;
    gl_Position = vec4(whole + whole * gesso_tile.xy + gesso_tile.zw, 0.0, 1.0);
    texcoord = a_texCoord;
    tint = a_color;
    limits = gesso_limits;
}
