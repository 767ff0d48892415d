// Isosurface mountains round a lake, under clouds and haze.
#version 3.7;
global_settings { assumed_gamma 1.0 }
#include "functions.inc"
camera { location <0, 2.6, -11> look_at <0, 0.9, 0> angle 60 }
light_source { <-900, 600, -500> rgb <1.5, 1.35, 1.1> }
sky_sphere {
  pigment { gradient y color_map { [0 rgb <0.7, 0.75, 0.85>] [0.4 rgb <0.15, 0.3, 0.7>] } }
  pigment { bozo turbulence 0.6 scale <0.4, 0.1, 0.4> color_map { [0.5 rgbt 1] [0.8 rgb 1] } }
}
fog { fog_type 2 distance 45 rgb <0.7, 0.75, 0.85> fog_offset 0.3 fog_alt 1.2 }
isosurface {
  function {
    y + 0.9 - 1.5 * f_ridged_mf(x / 7, 0.3, z / 7, 0.9, 2.1, 6, 0.9, 2, 2) * (0.85 + z / 22)
    + 0.08 * f_noise3d(4 * x, 4 * y, 4 * z)
  }
  contained_by { box { <-16, -0.1, -9>, <16, 4, 16> } }
  accuracy 0.001 max_gradient 4
  texture {
    pigment {
      slope y turbulence 0.05
      color_map { [0.8 rgb <0.3, 0.25, 0.2>] [0.88 rgb <0.35, 0.3, 0.15>] [0.94 rgb <0.1, 0.22, 0.05>] }
    }
    normal { granite 0.3 scale 0.3 }
    finish { ambient 0.08 }
  }
}
plane {
  y, 0.25
  pigment { rgb <0.02, 0.06, 0.08> }
  normal { bumps 0.06 scale <0.3, 1, 0.1> }
  finish { reflection { 0.1, 0.8 } specular 0.4 }
}
