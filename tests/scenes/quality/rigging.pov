// Anti-aliasing: nearly level and nearly upright threads, whose gaps are long, running out of a hull and over a sail.
// Efforts: +A0.3 | +A0.1 +R4 | +A0.0 +R9
#version 3.7;
global_settings { assumed_gamma 1 }
camera { orthographic location -5 * z right 8 * x up 6 * y }
background { rgb <0.5, 0.7, 1> }
#default { pigment { rgb 0 } finish { ambient 0 diffuse 0 emission 1 } }
#for (Thread, 0, 13)
  cylinder { 0, 7 * x, 0.006 + 0.0005 * Thread rotate (0.6 * Thread - 4) * z translate <-3.5, 0.19 * Thread, 0> }
  cylinder { 0, -3 * y, 0.012 - 0.0005 * Thread rotate (0.9 * Thread - 6) * z translate <0.4 * Thread - 3, -0.2, 0> }
#end
box { <-4, -0.5, 0>, <-3.2, 3, 1> rotate 3 * z }
sphere { <1.5, 0, 3>, 1.7 pigment { rgb <1, 0.9, 0.7> } }
