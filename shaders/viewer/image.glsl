// The viewer's image, placed by pan and zoom, over a backing and a chequerboard.

uniform sampler2D image; // premultiplied
uniform vec4 placing;    // texture coordinates at the target's corner, and their steps
uniform vec4 backing;    // premultiplied
uniform vec4 squares;    // the target's corner and a pixel's size, in squares; then their opacity

out vec4 color;

void main() {
    vec2 at = placing.xy + gl_FragCoord.xy * placing.zw;
    vec2 square = floor(squares.xy + gl_FragCoord.xy * squares.z);
    float grey = mix(1.0, 0.8, mod(square.x + square.y, 2.0));
    color = texture(image, at);
    color += backing * (1.0 - color.a);
    color += vec4(vec3(grey), 1.0) * squares.w * (1.0 - color.a);
    color *= float(at == clamp(at, 0.0, 1.0));
}
