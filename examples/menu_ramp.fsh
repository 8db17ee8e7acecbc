// A colour ramp, as a Cocos2D game would have it.

varying vec2 v_texCoord;
uniform sampler2D u_texture;
uniform sampler2D u_colorRampTexture;

void main() {
    vec4 color = texture2D(u_texture, v_texCoord);
    gl_FragColor = vec4(texture2D(u_colorRampTexture, vec2(color.r, 0.0)).r,
                        texture2D(u_colorRampTexture, vec2(color.g, 0.0)).g,
                        texture2D(u_colorRampTexture, vec2(color.b, 0.0)).b, color.a);
}
