// Which ray a pixel has; src/spatial/lens.h defines the terms.

uniform vec2 gesso_lens_origin;
uniform float gesso_lens_step;
uniform float gesso_perspective; // 1 or 0

vec2 plane_at(vec2 fragment) {
    return gesso_lens_origin + (fragment - 0.5) * gesso_lens_step;
}

// What turns lengths on the image plane into lengths at this depth.
float spread_at(float depth) {
    return gesso_perspective * depth + (1.0 - gesso_perspective);
}
