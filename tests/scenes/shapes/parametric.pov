// A closed surface, a one-sided one, and one that its container cuts.
#version 3.7;
#include "studio.inc"

parametric {
  function { (1 + 0.4 * cos(v)) * cos(u) }
  function { 0.4 * sin(v) + 0.25 * sin(3 * u) }
  function { (1 + 0.4 * cos(v)) * sin(u) }
  <0, 0>, <2 * pi, 2 * pi>
  contained_by { box { -1.5, 1.5 } }
  max_gradient 1.5
  precompute 14 x, y, z
  pigment { rgb <0.9, 0.5, 0.1> }
  translate <-2.9, 0.8, 0>
}

parametric {
  function { (1 + v * cos(u / 2)) * cos(u) }
  function { (1 + v * cos(u / 2)) * sin(u) }
  function { v * sin(u / 2) }
  <0, -0.35>, <2 * pi, 0.35>
  contained_by { sphere { 0, 1.4 } }
  max_gradient 1.5
  precompute 14 x, y, z
  uv_mapping
  pigment { gradient x frequency 2 color_map { [0 rgb <0.2, 0.3, 0.9>] [1 rgb 1] } triangle_wave }
  rotate 30 * y
  translate <0, 1.6, 1>
}

parametric {
  function { u }
  function { 0.3 * sin(3 * u) * cos(2 * v) }
  function { v }
  <-2, -2>, <2, 2>
  contained_by { box { -1.2, 1.2 } }
  precompute 14 x, y, z
  pigment { rgb <0.2, 0.6, 0.3> }
  translate <2.8, 0.8, -0.5>
}
