// Small things in map coordinates, a long way from the origin.
#version 3.7;
global_settings { assumed_gamma 1.0 max_trace_level 12 }
#declare Here = <51234, 310, 41876>;
camera { location Here + <0, 6, -14> look_at Here angle 50 }
light_source { Here + <-300, 500, -400> rgb 1 }
plane { y, Here.y pigment { rgb 0.6 } }
#declare R = seed(4);
#for (I, 1, 8000)
  #declare At = Here + <rand(R) - 0.5, 0, rand(R) - 0.5> * 16;
  cone { At, 0.04, At + <rand(R) - 0.5, 1 + rand(R), rand(R) - 0.5> * 0.3, 0.01 pigment { rgb <0.3, 0.4 + rand(R) / 2, 0.1> } }
#end
