// Release 0.2.0 left the frames of `tileray spin.pov 32 24 --frames=4 --subset=1..3 --format=png` here.
#version 3.7;
global_settings { assumed_gamma 1 #if (frame_number = 3) radiosity { count 8 error_bound 4 recursion_limit 1 } #end }
camera { location <0, 1.1, -4> }
light_source { <3, 5, -4> rgb 1 }
background { rgb <0.2, 0.3, 0.6> }
plane { y, 0 pigment { rgb 0.8 } }
sphere { <clock - 0.5, 1, 0>, 1 pigment { rgb <1, 0.4, 0.1> } }
