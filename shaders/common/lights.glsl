#include <common/surface.glsl>

uniform vec3 gesso_to_light;
