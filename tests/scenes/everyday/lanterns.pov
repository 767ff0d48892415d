// A thousand fading lights over a town of boxes.
#version 3.7;
global_settings { assumed_gamma 1.0 max_trace_level 12 }
camera { location <0, 22, -46> look_at <0, 0, -6> angle 60 }
plane { y, 0 pigment { rgb 0.7 } }
#declare R = seed(9);
#for (I, 0, 999)
  #declare At = <mod(I, 40) * 2 - 40, 0, div(I, 40) * 2 - 25>;
  light_source { At + <1.4, 0.8 + rand(R), 1.4> rgb <1, 0.5 + rand(R) / 2, rand(R)> fade_distance 0.5 fade_power 2 }
  #if (rand(R) < 0.5) box { At, At + <0.9, 0.5 + 2 * rand(R), 0.9> pigment { rgb 0.8 } finish { phong 0.3 } } #end
#end
