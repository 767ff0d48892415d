// A little of many features, with a standard include and a standard font.
#version 3.7;
#include "colors.inc"
#include "functions.inc"
global_settings { assumed_gamma 1 }

camera { location <0, 3, -9> look_at <0, 0.8, 0> angle 48 }
light_source { <-6, 9, -7> White area_light 3 * x, 3 * z, 5, 5 jitter }
light_source { <7, 6, -4> Orange * 0.5 spotlight point_at 0 radius 15 falloff 30 }
sky_sphere { pigment { bozo turbulence 0.6 scale 0.2 color_map { [0.4 SkyBlue] [0.8 White] } } }
fog { fog_type 2 distance 150 color Gray30 fog_offset 1 fog_alt 2 }

plane {
  y, 0
  pigment { checker Gray30, Gray70 }
  normal { ripples 0.2 }
  finish { reflection 0.2 }
}
sphere {
  <0, 1, -1>, 1
  pigment { rgbf <0.9, 1, 0.9, 0.9> }
  finish { specular 0.8 roughness 0.01 reflection { 0.05, 1 fresnel } }
  interior { ior 1.5 }
}
difference {
  box { -0.7, 0.7 }
  sphere { 0, 0.9 }
  pigment { wood turbulence 0.1 scale 0.2 }
  rotate 30 * y
  translate <-2.5, 0.7, -1>
}
torus {
  0.7, 0.25
  pigment { marble turbulence 1 color_map { [0 Maroon] [1 Wheat] } }
  finish { phong 0.7 }
  rotate -50 * x
  translate <2.5, 0.8, -1>
}
isosurface {
  function { sqrt(x * x + y * y + z * z) - 0.7 + 0.1 * sin(9 * x) - 0.2 * f_noise3d(3 * x, 3 * y, 3 * z) }
  contained_by { sphere { 0, 1.1 } }
  max_gradient 3
  pigment { crackle scale 0.3 color_map { [0 Black] [0.2 Gold] } }
  translate <-1.8, 1, 2>
}
blob {
  threshold 0.5
  sphere { <1.5, 0.8, 2>, 1, 1 }
  sphere { <2.4, 1.3, 2>, 1, 1 }
  pigment { granite color_map { [0 Navy] [1 Cyan] } }
}
text { ttf "timrom.ttf" "tileray" 0.2, 0 pigment { Red } translate <-1.3, 2.5, 1> }
