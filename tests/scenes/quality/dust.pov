// Media sampled at random: more samples where they vary, in a spotlight that is a jittered area light.
#version 3.7;
#include "effort.inc"
global_settings { assumed_gamma 1 }
camera { location <0, 1.5, -7> look_at 1.5 * y angle 45 }
light_source { <1, 6, 0> rgb 1.5 spotlight point_at 0 radius 12 falloff 18 area_light x, z, 2, 2 jitter }
#for (Rung, 0, 4) cylinder { -2 * z, 2 * z, 0.07 translate <0.4 * Rung - 0.2, 3.4, 0> pigment { rgb 0.2 } } #end
box {
  <-2, 0, -1>, <2, 3.2, 1> hollow pigment { rgbt 1 }
  interior {
    media {
      scattering { 1, 0.8 extinction 0 } method 1 intervals 3
      samples By(2, 4, 150), By(8, 40, 150) variance By(1 / 500, 1 / 20000, 0) confidence By(0.9, 0.99, 0.99)
    }
  }
}
