// The geometry of a triangle that is drawn straight through its look. The surface buffer says what
// hides it, or else the target's depth test does.
#include <common/surface_reader.glsl>
#include <geometry/mesh.glsl>

Surface find_surface() {
    Surface surface = mesh_surface();
#ifndef GESSO_PLAIN
    float nearest = uintBitsToFloat(stored_at(vec2(0.0)).x);
    if (nearest > 0.0 && -surface.position.z > nearest * 1.00001) {
        discard;
    }
#endif
    return surface;
}
