// Side^3 atoms, a third of them translucent.
#version 3.7;
global_settings { assumed_gamma 1.0 max_trace_level 12 }
#ifndef (Side) #declare Side = 30; #end
camera { location <1.3, 0.9, -1.7> * Side look_at 0 angle 48 }
background { rgb 0.9 }
light_source { <3, 4, -5> * Side rgb 0.8 }
light_source { <-4, 3, -3> * Side rgb 0.4 }
#declare R = seed(3);
#for (I, 1, pow(Side, 3))
  sphere {
    (<rand(R), rand(R), rand(R)> - 0.5) * Side, 0.25 + 0.2 * rand(R)
    pigment { rgbt <rand(R), 0.4, rand(R), (mod(I, 3) = 0 ? 0.6 : 0)> }
    finish { specular 0.5 }
  }
#end
