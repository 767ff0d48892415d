// The curved shapes.
#include "grid.inc"
global_settings { charset utf8 charset sys charset ascii }

torus { 0.7, 0.3 sturm Next() }
quadric { <1, 2, 3>, 0, 0, -1 Next() }
polygon { 4, -u, u, v, -u Next() }
poly { 2, <1, 0, 0, 0, 2, 0, 0, 1, 0, -1> Next() }
polynomial { 2, xyz(2, 0, 0): 1, xyz(0, 2, 0): 1, xyz(0, 0, 2): 3, xyz(0, 0, 0): -1 Next() }
quartic {
  <1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
   1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, -0.5> Next()
}
superellipsoid { <0.4, 0.6> scale 0.7 Next() }
ovus { 0.6, 0.4 Next() }
blob { threshold 0.4 component 1, 1, -0.4 * x sphere { 0.4 * x, 1, strength 1 } Next() }
lathe { cubic_spline 4, <0, -2>, <0.9, -0.8>, <0.3, 0.8>, <1, 2> Next() }
sor { 4, <0, -2>, <0.9, -0.8>, <0.3, 0.8>, <1, 2> Next() }
prism { linear_sweep bezier_spline -0.5, 0.5, 4, -u, 2 * v, 2 * u, -u Next() }
prism { conic_sweep 0.2, 1, 4, -u, u, v, -u Next() }
sphere_sweep { b_spline 4, -3 * x, 0.1, -x, 0.3, y, 0.3, 3 * x, 0.1 tolerance 0.001 Next() }
height_field { function 9, 9 { x * y } smooth water_level 0.1 Next() }
text { ttf "timrom.ttf" "Ab" 0.2, 0 translate -0.5 Next() }
bicubic_patch {
  type 1 flatness 0 u_steps 2 v_steps 2
  #for (I, 0, 15) <mod(I, 4) / 2 - 0.75, div(I, 4) / 2 - 0.75, mod(I, 3) / 2> #end
  Next()
}
julia_fractal { <-0.1, 0.6, 0.2, 0> quaternion sqr max_iteration 4 precision 9 scale 0.8 Next() }
julia_fractal { <0.3, 0.1, 0, 0> quaternion cube max_iteration 3 slice t, 0 scale 0.8 Next() }
julia_fractal { <0.3, 0.1, 0, 0> hypercomplex pwr(2, 0) max_iteration 3 scale 0.4 Next() }
julia_fractal { <0.3, 0.1, 0, 0> hypercomplex reciprocal max_iteration 3 scale 0.2 Next() }
isosurface {
  function { x * x + abs(y) + z * z - 0.8 } contained_by { box { -1, 1 } }
  max_gradient 4 evaluate 4, 1.2, 0.9 max_trace 2 all_intersections Next()
}
parametric {
  function { u } function { v } function { u * v } -0.7, 0.7
  accuracy 0.01 precompute 4 x, y, z Next()
}
