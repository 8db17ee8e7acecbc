vec3 look(Surface surface) {
    return occluded(surface.color.rgb * diffuse_light(surface.position, surface.normal), surface);
}
