// For materials that ask for no light: not even ambient occlusion darkens them.

vec3 look(Surface surface) {
    return surface.color.rgb;
}
