attribute vec4 position;
attribute vec3 normal;

uniform mat4 modelViewProjectionMatrix;
uniform mat3 normalMatrix;
uniform vec3 diffuseColor;

varying lowp vec4 colorVarying;

void main() {
    float facing = max(normalize(normalMatrix * normal).z, 0.0);
    colorVarying = vec4(diffuseColor * facing, 1.0);
    gl_Position = modelViewProjectionMatrix * position;
}
