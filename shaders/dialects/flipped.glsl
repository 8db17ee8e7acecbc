// For dialects that have a picture's bottom row at v = 0, where Gesso's textures have the top.
// Texture coordinates are turned over as they come in, and back at each look-up.

uniform float gesso_flips; // 1, or 0 to change nothing

vec2 gesso_flip(vec2 at) {
    return vec2(at.x, at.y + gesso_flips * (1.0 - 2.0 * at.y));
}

vec3 gesso_flip(vec3 at) {
    return vec3(gesso_flip(at.xy), at.z);
}

vec4 gesso_flip(vec4 at) {
    return vec4(gesso_flip(at.xy), at.zw);
}

vec4 gesso_texture(sampler2D image, vec2 at) {
    return texture(image, gesso_flip(at));
}

vec4 gesso_texture(samplerCube image, vec3 at) {
    return texture(image, at);
}

// Volumes and shadow maps are no pictures, and have no way up.
vec4 gesso_texture(sampler3D image, vec3 at) {
    return texture(image, at);
}

vec4 gesso_textureLod(sampler3D image, vec3 at, float level) {
    return textureLod(image, at, level);
}

vec4 gesso_texelFetch(sampler3D image, ivec3 at, int level) {
    return texelFetch(image, at, level);
}

uvec4 gesso_texelFetch(highp usampler3D image, ivec3 at, int level) {
    return texelFetch(image, at, level);
}

float gesso_texture(sampler2DShadow image, vec3 at) {
    return texture(image, at);
}

float gesso_texture(samplerCubeShadow image, vec4 at) {
    return texture(image, at);
}

float gesso_textureProj(sampler2DShadow image, vec4 at) {
    return textureProj(image, at);
}

float gesso_textureOffset(sampler2DShadow image, vec3 at, ivec2 offset) {
    return texture(image, at + vec3(vec2(offset) / vec2(textureSize(image, 0)), 0.0));
}

#ifdef GESSO_FRAGMENT
vec4 gesso_texture(sampler3D image, vec3 at, float bias) {
    return texture(image, at, bias);
}

vec4 gesso_texture(sampler2D image, vec2 at, float bias) {
    return texture(image, gesso_flip(at), bias);
}

vec4 gesso_texture(samplerCube image, vec3 at, float bias) {
    return texture(image, at, bias);
}
#endif

vec4 gesso_textureLod(sampler2D image, vec2 at, float level) {
    return textureLod(image, gesso_flip(at), level);
}

vec4 gesso_textureLod(samplerCube image, vec3 at, float level) {
    return textureLod(image, at, level);
}

vec4 gesso_textureGrad(sampler2D image, vec2 at, vec2 across, vec2 up) {
    return textureGrad(image, gesso_flip(at), across, up);
}

vec4 gesso_textureGrad(samplerCube image, vec3 at, vec3 across, vec3 up) {
    return textureGrad(image, at, across, up);
}

vec4 gesso_textureProj(sampler2D image, vec3 at) {
    return gesso_texture(image, at.xy / at.z);
}

vec4 gesso_textureProj(sampler2D image, vec4 at) {
    return gesso_texture(image, at.xy / at.w);
}

vec4 gesso_textureOffset(sampler2D image, vec2 at, ivec2 offset) {
    return gesso_texture(image, at + vec2(offset) / vec2(textureSize(image, 0)));
}

vec4 gesso_textureLodOffset(sampler2D image, vec2 at, float level, ivec2 offset) {
    return gesso_textureLod(image, at + vec2(offset) / vec2(textureSize(image, int(level))), level);
}

ivec2 gesso_flip(ivec2 at, ivec2 size) {
    return ivec2(at.x, gesso_flips > 0.0 ? size.y - 1 - at.y : at.y);
}

vec4 gesso_texelFetch(sampler2D image, ivec2 at, int level) {
    return texelFetch(image, gesso_flip(at, textureSize(image, level)), level);
}

vec4 gesso_texelFetchOffset(sampler2D image, ivec2 at, int level, ivec2 offset) {
    return gesso_texelFetch(image, at + offset, level);
}

uvec4 gesso_texelFetch(highp usampler2D image, ivec2 at, int level) {
    return texelFetch(image, gesso_flip(at, textureSize(image, level)), level);
}

uvec4 gesso_texture(highp usampler2D image, vec2 at) {
    return texture(image, gesso_flip(at));
}
