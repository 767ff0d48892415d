// A glass of nested liquids, with ice and bubbles.
#version 3.7;
global_settings { assumed_gamma 1.0 max_trace_level 12 }
camera { location <0, 3.6, -5.5> look_at 1.3 * y angle 45 }
light_source { <-6, 9, -5> rgb 1 }
background { rgb <0.5, 0.6, 0.8> }
plane { y, 0 pigment { checker rgb 0.9, rgb 0.3 scale 0.5 } }
#macro Clear(Color, Index)
  pigment { rgbf <Color.x, Color.y, Color.z, 0.98> }
  finish { specular 0.6 roughness 0.003 reflection { 0, 1 fresnel } conserve_energy }
  interior { ior Index fade_distance 3 fade_power 2 fade_color Color }
#end
difference { cone { 0.01 * y, 0.8, 2.6 * y, 1.05 } cone { 0.3 * y, 0.74, 2.7 * y, 0.99 } Clear(<1, 1, 1>, 1.5) }
cone { 0.29 * y, 0.75, 1.1 * y, 0.835 Clear(<1, 0.3, 0.2>, 1.4) }
cone { 1.09 * y, 0.836, 2.1 * y, 0.94 Clear(<1, 0.85, 0.4>, 1.33) }
#declare R = seed(2);
#for (I, 0, 2) box { -0.25, 0.25 rotate 90 * <rand(R), rand(R), 0> translate <0.45, 2, 0> rotate 120 * I * y Clear(<1, 1, 1>, 1.31) } #end
#for (I, 1, 60) sphere { <0.65 * rand(R), 0.4 + 1.2 * rand(R), 0>, 0.03 rotate 360 * rand(R) * y Clear(<1, 1, 1>, 1) } #end
