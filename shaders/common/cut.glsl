// How far a point lies inside the part that is cut away, for both back ends. The point is x, y and
// depth. A cut of fewer than three planes repeats one.

float cut_distance(vec3 point, vec4 first, vec4 second, vec4 third, bool either) {
    vec4 at = vec4(point, 1.0);
    vec3 heights = vec3(dot(first, at), dot(second, at), dot(third, at));
    return either ? max(max(heights.x, heights.y), heights.z)
                  : min(min(heights.x, heights.y), heights.z);
}

uniform vec4 gesso_cut_planes[3];
uniform bool gesso_cut_either;

bool is_cut_away(vec3 point) {
#ifdef GESSO_CUT
    return cut_distance(point, gesso_cut_planes[0], gesso_cut_planes[1], gesso_cut_planes[2],
                        gesso_cut_either) >= 0.0;
#else
    return false;
#endif
}
