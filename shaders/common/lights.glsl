// The scene's LIGHT_COUNT lights, and the two terms that the classic looks are made of.

// Two for each of up to eight: direction or place, and 1 for a point; colour, and 1 / range^2.
uniform vec4 gesso_lights[16];
// Two more for each: what gives a spot's fade from the direction to it; and 1 / cutoff^2.
uniform vec4 gesso_cones[16];

struct Light {
    vec3 direction; // towards it
    vec3 color;
};

// A point light fades at its cone and its cutoff as KHR_lights_punctual recommends.
Light light_from(vec4 at, vec4 color, vec4 cone, float cutoff, vec3 position, bool may_be_point) {
    vec3 towards = at.xyz - position * at.w;
    float squared = dot(towards, towards);
    vec3 direction = normalize(towards);
    float in_cone = clamp(dot(cone.xyz, direction) + cone.w, 0.0, 1.0);
    float in_reach = max(1.0 - (squared * cutoff) * (squared * cutoff), 0.0);
    float share = in_cone * in_cone * in_reach / (1.0 + color.a * squared);
    return Light(may_be_point ? direction : at.xyz, may_be_point ? color.rgb * share : color.rgb);
}

// The CPU's rasteriser lights vertices with this too.
vec3 diffuse_from(vec4 at, vec4 color, vec4 cone, float cutoff, vec3 position, vec3 normal,
                  bool may_be_point) {
    Light light = light_from(at, color, cone, cutoff, position, may_be_point);
    return light.color * max(dot(normal, light.direction), 0.0);
}

// The shares of the first three lights that cast shadows let through to this pixel.
vec3 gesso_unshadowed = vec3(1.0);

float gesso_share_of(int index) {
    return index == 0   ? gesso_unshadowed.x
           : index == 1 ? gesso_unshadowed.y
           : index == 2 ? gesso_unshadowed.z
                        : 1.0;
}

// The first light's shadow is left to the look, which has it as surface.shadow.
Light light_at(int index, vec3 position) {
    Light light =
        light_from(gesso_lights[2 * index], gesso_lights[2 * index + 1], gesso_cones[2 * index],
                   gesso_cones[2 * index + 1].x, position, GESSO_HAS_POINT_LIGHTS);
    light.color *= index == 0 ? 1.0 : gesso_share_of(index);
    return light;
}

vec3 diffuse_light(vec3 position, vec3 normal) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < LIGHT_COUNT; i++) {
        Light light = light_at(i, position);
        sum += light.color *
               ((i == 0 ? gesso_unshadowed.x : 1.0) * max(dot(normal, light.direction), 0.0));
    }
    return sum;
}

vec3 specular_light(vec3 position, vec3 normal, vec3 to_eye, float shininess) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < LIGHT_COUNT; i++) {
        Light light = light_at(i, position);
        sum += light.color * (i == 0 ? gesso_unshadowed.x : 1.0) *
               pow(max(dot(light.direction, reflect(-to_eye, normal)), 1e-6), shininess);
    }
    return sum;
}
