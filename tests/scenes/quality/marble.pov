// Subsurface: a flat slab, which is easy to sample, in the wide penumbra of an area light, and a thin leaf.
#version 3.7;
#include "effort.inc"
global_settings { assumed_gamma 1 mm_per_unit 30 subsurface { samples By(12, 50, 500), By(3, 12, 60) } }
camera { location <0, 5, -5> look_at 0 angle 45 }
light_source { <-1, 7, 1> rgb 1.3 area_light 4 * x, 4 * z, 4, 4 }
#declare Stone = material {
  texture { pigment { rgb <0.9, 0.8, 0.7> } finish { diffuse 0.9 ambient 0 subsurface { translucency <3, 2, 1> } } }
  interior { ior 1.5 }
}
plane { y, -0.5 pigment { rgb 0.2 } }
box { <-1.4, -0.5, -1>, <1, 0, 1> material { Stone } }
box { <1.2, 0, 0>, <2, 1, 0.02> material { Stone } }
#for (Bar, 0, 2) box { <-1.8 + 1.2 * Bar, 3.5, -2>, <-1.2 + 1.2 * Bar, 3.55, 2> pigment { rgb 0 } no_image } #end
