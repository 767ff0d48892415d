// Release 0.2.0 left the shared passes and half of the tiles of `tileray lit.pov 32 24` here.
#version 3.7;
global_settings { assumed_gamma 1 radiosity { count 8 error_bound 4 recursion_limit 1 } }
camera { location <0, 1, -4> }
light_source { <3, 5, -4> rgb 1 }
background { rgb <0.2, 0.3, 0.6> }
plane { y, 0 pigment { rgb 0.8 } }
sphere { y, 1 pigment { rgb <1, 0.4, 0.1> } }
