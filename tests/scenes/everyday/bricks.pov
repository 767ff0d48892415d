// Thousands of placements of one hollow brick, under area lights.
#version 3.7;
global_settings { assumed_gamma 1.0 max_trace_level 12 }
camera { location <70, 55, -80> look_at <0, 0, 0> angle 55 }
background { rgb 1 }
light_source { <-90, 160, -110> rgb 0.8 area_light 30 * x, 30 * z, 6, 6 adaptive 1 jitter circular orient }
light_source { <120, 90, -40> rgb 0.4 area_light 40 * y, 40 * z, 5, 5 adaptive 0 jitter }
#declare Brick = union {
  difference { box { 0.02, <3.98, 1.2, 1.98> } box { <0.2, -1, 0.2>, <3.8, 1, 1.8> } }
  #for (I, 0, 7) cylinder { 1.2 * y, 1.42 * y, 0.3 translate <mod(I, 4) + 0.5, 0, div(I, 4) + 0.5> } #end
}
#declare R = seed(5);
#for (X, -10, 9) #for (Z, -20, 19) #for (Y, 0, 4 + 4 * sin(X / 2) * cos(Z / 5))
  object {
    Brick translate <4 * X, 1.2 * Y, 2 * Z>
    pigment { rgb <int(rand(R) * 2), int(rand(R) * 3) / 2, 0.1> } finish { phong 0.5 reflection 0.08 }
  }
#end #end #end
plane { y, 0 pigment { rgb 0.8 } }
