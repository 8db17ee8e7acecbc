// Comes before a user's vertex shader. Zero in these uniforms changes nothing.

uniform vec4 gesso_tile; // the scale, less one, and the shift that fit the picture to the target
uniform vec3
    gesso_point; // 1 / the resolution if points are squares; target pixels a pixel, less one

#ifdef GESSO_POINTS
out vec2 gesso_point_coord;
#endif

#define gesso_as_gl_VertexID (gesso_point.x > 0.0 ? gl_InstanceID : gl_VertexID)
#define ftransform() (gesso_as_gl_ModelViewProjectionMatrix * gesso_as_gl_Vertex)

void gesso_finish() {
#ifdef GESSO_POINTS
    vec2 corner = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1);
    gl_Position.xy +=
        (2.0 * corner - 1.0) * max(gl_PointSize, 1.0) * gesso_point.xy * gl_Position.w;
    gesso_point_coord = vec2(corner.x, 1.0 - corner.y);
    gl_PointSize *= 1.0 + gesso_point.z;
#endif
    gl_Position.xy += gl_Position.xy * gesso_tile.xy + gesso_tile.zw * gl_Position.w;
}
