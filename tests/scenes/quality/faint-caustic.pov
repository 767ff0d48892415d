// Photons: a mirror ball and a diverging lens scatter a spotlight's few photons thinly over a dark floor.
#version 3.7;
#include "effort.inc"
global_settings {
  assumed_gamma 1
  photons { spacing By(0.03, 0.01, 0.0015) autostop 0 expand_thresholds 0.2, 40 }
}
camera { location <0, 7, -6> look_at 0 angle 60 }
light_source { <-1.5, 20, 0> rgb 6 cylinder radius 0.45 falloff 0.45 point_at <-1.5, 0, 0> }
light_source { <1.5, 20, 0> rgb <3, 2, 1> cylinder radius 0.45 falloff 0.45 point_at <1.5, 0, 0> }
plane { y, 0 pigment { rgb 1 } finish { ambient 0 diffuse 1 } }
box { <-1, 0, -1.6>, <-0.4, 0.4, -1.2> pigment { rgb 1 } finish { ambient 0 diffuse 1 } }
sphere { <-1.5, 1, 0>, 0.5 finish { reflection 1 } photons { target reflection on collect off } }
sphere { <1.5, 2.5, 0>, 0.5 pigment { rgbf 1 } interior { ior 1.5 } photons { target refraction on collect off } }
