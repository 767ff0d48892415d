// Radiosity from photons alone: a room lit by the caustics of a mirror and a glass ball.
// `radius` keeps POV-Ray from adding a halo to each, which would not shrink fast enough to give a truth.
#version 3.7;
#include "effort.inc"
global_settings {
  assumed_gamma 1
  radiosity {
    count By(60, 250, 3000)
    error_bound By(1.5, 0.6, 0.4)
    nearest_count By(5, 8, 10)
    pretrace_start 0.08 pretrace_end By(0.04, 0.02, 0.01)
    recursion_limit 1
  }
  photons { spacing By(0.03, 0.015, 0.008) radius By(0.15, 0.08, 0.04) }
}
#default { pigment { rgb 0.9 } finish { diffuse 0.9 } }
camera { location <0, 1.5, -3.8> look_at <0, 1.1, 0> angle 70 }
box { <-2.5, 0, -4>, <2.5, 3, 2> hollow }
light_source { <-1, 2.9, 0> rgb <14, 11, 7> cylinder radius 0.35 falloff 0.35 point_at <-1, 0, 0> }
disc { <-1, 0.5, 0>, <0.3, 1, 0.8>, 0.5 pigment { rgb 0 } finish { reflection 1 } photons { target reflection on collect off } }
light_source { <1.2, 2.9, 0> rgb <5, 8, 12> cylinder radius 0.35 falloff 0.35 point_at <1.2, 0, 0> }
sphere { <1.2, 1.1, 0>, 0.4 pigment { rgbf 1 } finish { diffuse 0 } interior { ior 1.5 } photons { target refraction on collect off } }
box { <-0.2, 0, 0.6>, <0.4, 0.7, 1.2> }
