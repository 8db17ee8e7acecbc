// Comes before a user's fragment shader, which sees the whole picture in that picture's own pixels.
// Zero in these uniforms changes nothing.

uniform vec4 gesso_pixel_map; // the scale, less one, and the shift from the target's pixels
uniform vec3 gesso_point;     // as in vertex.glsl
uniform bool gesso_is_opaque;
uniform bool gesso_premultiplies; // for a blend mode that cannot take straight alpha

#ifdef GESSO_POINTS
in vec2 gesso_point_coord;
#endif

#define gesso_as_gl_PointCoord (gesso_point.x > 0.0 ? gesso_point_coord : gl_PointCoord)
#define gesso_as_gl_FragCoord                                                                      \
    (gl_FragCoord + vec4(gl_FragCoord.xy * gesso_pixel_map.xy + gesso_pixel_map.zw, 0.0, 0.0))
#define gesso_dFdx(value) (dFdx(value) / (1.0 + gesso_pixel_map.x))
#define gesso_dFdy(value) (dFdy(value) / (1.0 + gesso_pixel_map.y))
#define gesso_fwidth(value) (fwidth(value) / (1.0 + gesso_pixel_map.x))

// What is written. With no blending GL's window ignores alpha, but a picture would keep it.
vec4 gesso_settled(vec4 color) {
    return vec4(gesso_premultiplies ? color.rgb * color.a : color.rgb,
                gesso_is_opaque ? 1.0 : color.a);
}

vec4 gesso_settled(vec3 color) {
    return vec4(color, 1.0);
}
