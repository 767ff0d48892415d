// Photons: the sharp focus and cusps of a glass ball and a metal ring, from close by, under a dim lamp that does not burn them out.
#version 3.7;
#include "effort.inc"
global_settings {
  assumed_gamma 1 max_trace_level 6
  photons { spacing By(0.04, 0.015, 0.001) }
}
camera { location <1.2, 2.2, -1.2> look_at <1.1, 0, 0> angle 42 }
light_source { <-30, 24, 0> rgb 0.03 }
plane { y, 0 pigment { rgb 1 } finish { ambient 0 diffuse 1 } }
sphere { <-0.2, 0.8, 0.3>, 0.8 pigment { rgbf 1 } interior { ior 1.5 } photons { target refraction on collect off } }
cylinder {
  0, 0.3 * y, 0.4 open translate <1.55, 0, -0.3>
  finish { reflection 4 } photons { target reflection on collect off }
}
