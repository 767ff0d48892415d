// Radiosity: slats, studs and wires a few pixels wide under a white sky, with samples let lie closer than a pixel.
#version 3.7;
#include "effort.inc"
global_settings {
  assumed_gamma 1
  radiosity {
    count By(50, 150, 1600)
    error_bound By(0.8, 0.4, 0.15)
    nearest_count By(5, 8, 10), 4
    minimum_reuse By(0.005, 0.002, 0.001)
    pretrace_start By(0.02, 0.01, 0.01) pretrace_end By(0.01, 0.005, 0.004)
    recursion_limit 1 always_sample on
  }
}
#default { pigment { rgb 0.9 } finish { diffuse 0.9 } }
camera { location <0.6, 3, -4> look_at 0 angle 50 }
background { rgb 1 }
plane { y, 0 }
#for (Slat, 0, 11) box { <0, 0, 0.2>, <0.04, 0.25, 1.5> translate (0.15 * Slat - 2) * x } #end
#for (Stud, 0, 47) cylinder { 0, 0.08 * y, 0.07 translate <0.3 + 0.22 * mod(Stud, 8), 0, 0.2 + 0.22 * div(Stud, 8)> } #end
#for (Wire, 0, 4) cylinder { -0.8 * x, 0.8 * x, 0.02 + 0.01 * Wire translate <-0.8, 0.06, -0.3 - 0.25 * Wire> } #end
#for (Bead, 0, 15) sphere { <0.5 + 0.25 * mod(Bead, 4), 0.08, -1.3 + 0.25 * div(Bead, 4)>, 0.08 } #end
