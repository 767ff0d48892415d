// Capped, open, cut, mapped and glass vases.
#version 3.7;
#include "studio.inc"

#macro Profile()
  8, <0, -0.3>, <0.45, 0>, <0.8, 0.5>, <0.85, 1>, <0.4, 1.7>, <0.3, 2.1>, <0.55, 2.5>, <0.8, 2.7>
#end

sor { Profile() sturm pigment { rgb <0.9, 0.5, 0.1> } finish { reflection 0.2 } translate <-3.4, 0, 1> }
sor { Profile() open sturm pigment { rgb <0.2, 0.6, 0.3> } rotate <-80, 40, 0> translate <0.3, 0.7, -1.4> }
sor {
  Profile()
  sturm
  uv_mapping
  pigment { checker rgb 1, rgb <0.2, 0.3, 0.9> scale <1 / 12, 1 / 10, 1> translate 0.5 * z }
  translate <-1.1, 0, 2>
}
difference {
  sor { Profile() sturm }
  sor { Profile() sturm scale <0.85, 1, 0.85> translate 0.1 * y }
  box { <-1, 0.6, -1>, <0, 3, 0> }
  pigment { rgb <0.8, 0.3, 0.3> }
  translate <1.3, 0, 2>
}
sor { Profile() sturm pigment { rgbf <0.9, 1, 0.9, 0.9> } interior { ior 1.4 } translate <3.2, 0.01, -0.5> }
