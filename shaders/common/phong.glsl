uniform float shininess = 16.0;
uniform float specular = 0.7;

vec3 phong(Surface surface) {
    return surface.color.rgb * diffuse_light(surface.position, surface.normal) +
           specular * specular_light(surface.position, surface.normal, surface.to_eye, shininess);
}
