// Radiosity: a yard lit only by a small glowing ball and by a small sun painted on the sky.
#version 3.7;
#include "effort.inc"
global_settings {
  assumed_gamma 1
  radiosity {
    count By(100, 500, 10000), By(1000, 5000, 10000)
    error_bound By(1, 0.5, 0.3)
    nearest_count By(5, 10, 10)
    pretrace_start 0.08 pretrace_end By(0.04, 0.01, 0.01)
    recursion_limit 1
  }
}
#default { pigment { rgb 0.8 } finish { diffuse 0.8 } }
camera { location <0, 3, -5> look_at 0.4 * y angle 55 }
sky_sphere { pigment { gradient y color_map { [0.992 rgb <0.02, 0.03, 0.06>] [0.992 rgb <18, 20, 24>] } scale 2.001 translate -1.0005 * y rotate <-30, 0, -35> } }
plane { y, 0 }
box { <-3, 0, 2>, <3, 2, 2.1> }
sphere { <-1.2, 0.5, 0.3>, 0.5 }
box { <0.6, 0, -0.4>, <1.4, 0.9, 0.4> }
sphere { <-0.3, 1.4, -0.6>, 0.12 pigment { rgb <1, 0.5, 0.15> } finish { emission 60 diffuse 0 } }
