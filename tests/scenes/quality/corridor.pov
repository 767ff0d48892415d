// Radiosity: a loose error_bound, four bounces of the light of ten lamps round a corner, and a dim mirror.
#version 3.7;
#include "effort.inc"
global_settings {
  assumed_gamma 1
  radiosity {
    count By(40, 150, 450)
    error_bound By(3, 0.6, 0.2)
    nearest_count By(5, 8, 8)
    pretrace_start 0.08 pretrace_end By(0.04, 0.02, 0.01)
    recursion_limit 4
  }
}
#default { pigment { rgb 0.95 } finish { diffuse 0.85 } }
camera { location <-1.2, 1.2, -3.7> look_at <0.2, 0.9, 0> angle 75 }
box { <-2, 0, -4>, <2, 2.4, 4> hollow }
box { <-2, 0, 0>, <0.4, 2.4, 2> }
box { <-1.8, 0.3, -0.02>, <-0.2, 2, 0> pigment { rgb 0 } finish { reflection 0.2 } }
sphere { <0.9, 0.4, -1.2>, 0.4 }
#for (Lamp, 0, 9)
  light_source { <-1.5 + 0.15 * Lamp, 0.4 + 0.17 * Lamp, 2.6 + 0.4 * mod(Lamp, 3)> rgb <1.3 - 0.1 * Lamp, 0.8, 0.3 + 0.1 * Lamp> / 6 }
#end
