// A difference that is both deep and wide.
#version 3.7;
global_settings { assumed_gamma 1.0 max_trace_level 12 }
camera { location <2.6, 2, -3.2> look_at 0 angle 50 }
light_source { <5, 9, -4> rgb 0.9 }
light_source { <1, 1, -8> rgb 0.3 }
#declare R = seed(7);
#declare Sponge = box { -1, 1 }
#for (Depth, 1, 40)
  #declare Sponge = difference {
    object { Sponge }
    #for (I, 1, 15) sphere { <rand(R), rand(R), rand(R)> * 2.2 - 1.1, 0.05 + 0.12 * rand(R) } #end
    cylinder { -2 * y, 2 * y, 0.04 translate rand(R) * x rotate <rand(R), rand(R), rand(R)> * 360 }
  }
#end
object { Sponge pigment { rgb <1, 0.8, 0.2> } }
plane { y, -1.01 pigment { rgb 0.7 } }
