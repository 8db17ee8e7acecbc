// A sprite with no shader of its own. The tint has its alpha in the same form as the texture.

uniform sampler2D u_texture;
uniform bool gesso_premultiplies; // as in dialects/fragment.glsl

in vec2 texcoord;
flat in vec4 tint;
flat in vec4 limits; // keep the filter from the rest of an atlas
out vec4 color;

void main() {
#ifdef KEEPS_TO_TEXELS
    vec2 size = vec2(textureSize(u_texture, 0));
    color = textureLod(u_texture, (floor(texcoord * size) + 0.5) / size, 0.0) * tint;
#else
    color = texture(u_texture, clamp(texcoord, limits.xy, limits.zw)) * tint;
#endif
    color.rgb *= gesso_premultiplies ? color.a : 1.0;
}
