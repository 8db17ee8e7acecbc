// The twin of cut_depth() in src/spatial/project.h.

uniform vec4 gesso_cut_planes[3];
uniform int gesso_cut_count;
uniform bool gesso_cut_either;

// `point` is x, y and depth.
bool is_cut_away(vec3 point) {
#ifdef GESSO_CUT
    int above = 0;
    for (int i = 0; i < 3; i++) {
        above += int(i < gesso_cut_count && dot(gesso_cut_planes[i], vec4(point, 1.0)) >= 0.0);
    }
    return above >= (gesso_cut_either ? 1 : gesso_cut_count);
#else
    return false;
#endif
}
