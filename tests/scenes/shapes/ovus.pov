// Eggs from pointed to top-heavy; one is cut, one mapped and one glass.
#version 3.7;
#include "studio.inc"

#for (I, 0, 5)
  ovus {
    0.5, 0.1 + I * 0.15
    pigment { rgb <0.9, 0.3 + I / 10, 0.1 + I / 8> }
    finish { reflection 0.1 }
    translate <I * (1.1 + I / 12) - 3.9, 0.5, 2>
  }
#end
difference {
  ovus { 1, 0.65 }
  ovus { 0.9, 0.55 }
  box { <0, 0, -2>, <2, 2, 0> }
  pigment { rgb <0.2, 0.6, 0.3> }
  translate <-2.4, 1, -1>
}
ovus {
  0.8, 0.5
  uv_mapping
  pigment { checker rgb 1, rgb <0.2, 0.3, 0.9> scale <1 / 12, 1 / 8, 1> translate 0.5 * z }
  rotate -60 * z
  translate <-0.1, 0.8, -1.8>
}
ovus { 0.9, 0.6 pigment { rgbf <0.9, 1, 0.9, 0.9> } interior { ior 1.4 } translate <2.7, 0.91, -1> }
