#ifdef GL_ES
precision mediump float;
#endif
uniform samplerCube iChannel1;
void mainImage(out vec4 color, in vec2 at) {
    color = texture(iChannel0, at / iResolution.xy) * dFdy(iTime) + vec4(1 / 2, 0x1, 1e3, 2u);
}
