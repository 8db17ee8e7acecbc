// Slides each row sideways, along a sine that travels down the picture.
#pragma reach wave_amplitude

uniform float wave_amplitude = 8.0; // pixels
uniform float wave_length = 96.0;   // pixels
uniform float wave_speed = 0.5;     // waves a second

vec4 effect(vec2 at) {
    float turns = at.y * source_size.y / max(wave_length, 1e-3) - time * wave_speed;
    float shift = wave_amplitude * sin(radians(360.0) * fract(turns));
    return source_smooth(at + vec2(shift / source_size.x, 0.0));
}
