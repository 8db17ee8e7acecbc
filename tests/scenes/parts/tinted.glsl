uniform vec3 tint;

vec3 look(Surface surface) {
    return vec3(surface.color.r, tint.gb);
}
