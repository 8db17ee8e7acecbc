#version 300 es
#ifdef GL_EXT_conservative_depth
#extension GL_EXT_conservative_depth : enable
#endif
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp usampler2D;
