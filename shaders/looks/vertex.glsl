vec3 look(Surface surface) {
    return occluded(surface.color.rgb * surface.vertex_light, surface);
}
