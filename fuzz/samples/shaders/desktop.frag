/* A pair, and a file that it includes. */
#version 120
#extension GL_OES_standard_derivatives : require
#include "library"
uniform vec3 tint = vec3(1.0, 0.5f, true);
uniform sampler2D texture, ramp;
varying vec3 normal;
float gain = tint.x * 2;
void main() {
    gl_FragColor = texture2D(texture, gl_TexCoord[0].xy) * twice(1) + gl_LightSource[0].diffuse;
}
=====
varying vec3 normal;
attribute float radius;
void main() {
    normal = gl_NormalMatrix * gl_Normal;
    gl_PointSize = radius;
    gl_Position = ftransform();
}
=====
#pragma include <common/srgb.glsl>
#define TWO \
    2
float twice(float round) { return round * TWO; } // a comment
