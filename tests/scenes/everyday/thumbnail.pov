// A first scene with the standard includes, small enough that starting up is most of the work.
#version 3.7;
global_settings { assumed_gamma 1.0 }
#include "colors.inc"
#include "textures.inc"
camera { location <0, 2.5, -6> look_at <0, 0.7, 0> angle 50 }
light_source { <6, 9, -7> color White }
background { color SkyBlue }
plane { y, 0 pigment { checker color White color Gray50 } }
sphere { <-1.5, 0.8, 0>, 0.8 texture { Polished_Chrome } }
box { -0.55, 0.55 texture { DMFWood4 scale 2 } rotate 30 * y translate <0.2, 0.55, 0.4> }
cone { <1.7, 0, -0.3>, 0.6, <1.7, 1.5, -0.3>, 0 pigment { Red_Marble scale 0.5 } finish { Shiny } }
