// Where a pixel's ray meets a sphere or a stick, for both back ends. `aside` is the ray's offset
// from the centre, at the centre's depth; measuring from there keeps small far spheres precise.
// `slope` is the ray's x and y per unit of depth, and counts as zero unless `is_slanted`.

// The ray enters the sphere (b + sqrt(discriminant)) / a in front of its centre. Gives a, b and the
// discriminant.
vec3 ray_quadratic(vec2 aside, vec2 slope, float radius, bool is_slanted) {
    float inside = radius * radius - aside.x * aside.x - aside.y * aside.y;
    float a = dot(slope, slope) + 1.0;
    float b = dot(aside, slope);
    return is_slanted ? vec3(a, b, b * b + a * inside) : vec3(1.0, 0.0, inside);
}

// From the centre to the hit, with z towards the viewer; then the discriminant. Where that is
// negative the ray misses, and the rest has no meaning (on the CPU it is NaN).
vec4 sphere_hit(vec2 aside, vec2 slope, float radius, bool is_slanted) {
    vec3 terms = ray_quadratic(aside, slope, radius, is_slanted);
    float z = is_slanted ? (terms.y + sqrt(terms.z)) / terms.x : sqrt(terms.z);
    return vec4(is_slanted ? aside - z * slope : aside, z, terms.z);
}

// A stick is a sphere swept along an axis, which is given as a unit vector and half the length.
// This is how far along it lies the sphere that the ray meets first: where the ray enters the
// endless cylinder, or else the nearer end.
float stick_slide(vec2 aside, vec2 slope, float radius, vec4 axis, bool is_slanted) {
    vec3 terms = ray_quadratic(aside, slope, radius, is_slanted);
    float start = dot(aside, axis.xy);
    float rate = is_slanted ? dot(slope, axis.xy) + axis.z : axis.z;
    float a = max(terms.x - rate * rate, 1e-7);
    float b = terms.y - start * rate;
    float c = dot(aside, aside) - start * start - radius * radius;
    return clamp(start - rate * (b + sqrt(max(b * b - a * c, 0.0))) / a, -axis.w, axis.w);
}
