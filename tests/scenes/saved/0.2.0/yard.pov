// Release 0.2.0 wrote yard.rca, yard.ph and yard.ppm with:
//   tileray povray +Iyard.pov +W32 +H24 +FP +RFO -D
// With Declare=Dark=1 the sky and the mirror are gone, so that their light can only come from the files.
#version 3.7;
#ifndef (Dark) #declare Dark = 0; #end
global_settings {
  assumed_gamma 1
  radiosity { count 200 error_bound 1.5 nearest_count 2 recursion_limit 1 normal on }
  photons { spacing 0.06 #if (Dark) load_file #else save_file #end "yard.ph" }
}
#default { pigment { rgb 0.9 } finish { diffuse 0.8 } }
camera { location <0, 5, -1> look_at 0 angle 50 }
light_source { <-2, 6, 0> rgb <0.5, 0.2, 0> spotlight radius 15 falloff 15 point_at <3, 3, 0> }
plane { y, 0 normal { ripples 0.3 } }
sphere { <-1, 0.4, 0>, 0.6 }
#if (!Dark)
  sky_sphere { pigment { gradient x color_map { [0 rgb <0, 0.1, 0.6>] [1 rgb <0, 0.5, 0.1>] } scale 2 translate -x } }
  box { <3, 2.3, -0.5>, <3.1, 3.2, 0.5> no_radiosity pigment { rgb 0 } finish { reflection 1 } photons { target reflection on } }
#end
