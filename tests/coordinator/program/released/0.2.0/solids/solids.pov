// Release 0.2.0 left half of the tiles of `tileray solids.pov 32 24 --output=solids.png` here.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 1.1, -4> }
light_source { <3, 5, -4> rgb 1 }
background { rgb <0.2, 0.3, 0.6> }
plane { y, 0 pigment { rgb 0.8 } }
sphere { <-1, 1, 0>, 1 pigment { rgb <1, 0.4, 0.1> } }
box { <0.5, 0.1, 0>, <1.7, 2.3, 1> pigment { rgb <0.1, 0.8, 0.3> } }
