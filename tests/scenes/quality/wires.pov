// Anti-aliasing: wires and stars thinner than a pixel.
// Efforts: +A0.3 | +A0.1 +AM2 +R3 | +A0.0 +R9
#version 3.7;
global_settings { assumed_gamma 1 }
camera { orthographic location -5 * z right 8 * x up 6 * y }
#default { finish { ambient 0 diffuse 0 emission 1 } }
#for (Wire, 0, 23)
  cylinder { 0.4 * x, 2.8 * x, 0.004 + 0.0004 * Wire rotate (7 + 15 * Wire) * z translate -x pigment { rgb 1 } }
#end
#declare Chance = seed(7);
#for (Star, 1, 500) sphere { <2 + 2 * rand(Chance), 6 * rand(Chance) - 3, 0>, 0.012 pigment { rgb 2 } } #end
