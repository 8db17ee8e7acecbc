// A G-buffer's pixel as the passes see it that look it up in sky maps and shadow maps.
#include <common/gbuffer.glsl>
#include <common/lens.glsl>

uniform usampler2D surfaces;
uniform vec2 surface_texel;

// Neighbouring pixels take different samples, and passes/light_filter.glsl pools them: A. Keller
// and W. Heidrich, "Interleaved Sampling" (2001). A pixel's set of samples is
// (x + stride * y + phase) modulo the number of sets, and the phase moves on from sample to sample.
uniform float set_count;
uniform float set_stride;
uniform float phase_rate;
// A view may hold a square of samples for each pixel of the picture.
uniform float sample_scale;
uniform float first_sample;
uniform vec2 pattern_start; // so that tiles continue each other's pattern

// A close-up has finer maps for the sphere in which most of the picture lies, and a pass for each.
uniform vec4 detail_sphere;
uniform bool is_detail;

struct Receiver {
    vec3 position;
    vec3 normal;
    float set;
    float sample_number; // among those of the picture's pixel
    // In texels: what rises less above the tangent plane is the surface itself. A mesh's normals
    // are smoothed or mapped, so its facets stray from that plane.
    float bias;
};

// Discards empty pixels, and those that belong to the other pass.
Receiver find_receiver() {
    uvec2 texel = texture(surfaces, gl_FragCoord.xy * surface_texel).xy;
    if (texel.x == 0u) {
        discard;
    }
    float depth = uintBitsToFloat(texel.x);
    vec3 position = vec3(plane_at(gl_FragCoord.xy) * spread_at(depth), -depth);
    vec2 at = gl_FragCoord.xy + pattern_start;
    vec2 pixel = vec2(ivec2(at * (1.0 / sample_scale)));
    vec2 within = at - 0.5 - pixel * sample_scale;
    float sample_number = first_sample + within.x + sample_scale * within.y;
    float number = pixel.x + set_stride * pixel.y + float(int(sample_number * phase_rate));
    float set = number - set_count * float(int((number + 0.5) / set_count));

    // Each set changes over at its own radius, so that the filter leaves no seam.
    vec3 aside = position - detail_sphere.xyz;
    float radius = detail_sphere.w * (0.98 - 0.1 * set / set_count);
    if (detail_sphere.w > 0.0) {
        if ((radius * radius - dot(aside, aside)) * (is_detail ? 1.0 : -1.0) < 0.0) {
            discard;
        }
    }
    return Receiver(position, unpack_normal(texel.y), set, sample_number,
                    texel.y >> 31 == 1u ? 0.2 : 0.04);
}

// From -1 to 1, and 0 for a pixel's first sample. Irrational steps spread any number evenly.
vec2 scattered(Receiver receiver, vec2 steps) {
    vec2 way = receiver.sample_number * steps;
    return 2.0 * (way - vec2(ivec2(way + 0.5)));
}
