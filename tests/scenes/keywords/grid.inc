// A stage with room for ten by eight small things.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { orthographic location <4.5, 3.5, -9> right 10.01 * x up 8.01 * y }
light_source { <-10, 30, -50> rgb 1 }
#default { pigment { rgb 0.8 } }

#declare Cell = 0;
// Moves something that is about a unit across to the next free place.
#macro Next()
  scale 0.45 rotate <-20, 25, 0> translate <mod(Cell, 10), div(Cell, 10), 0>
  #declare Cell = Cell + 1;
#end
