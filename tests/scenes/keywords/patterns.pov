// Patterns, wave forms, warps and maps.
#include "grid.inc"
#declare Ramp = color_map { [0 rgb z] [0.5 rgb y] [1 rgb x] }
#macro Ball() sphere { 0, 1 #end
#macro Paint() Ball() pigment { #end
#macro Done() } Next() } #end
#macro Ramped() color_map { Ramp } Done() #end

Paint() agate agate_turb 0.5 Ramped()
Paint() aoi Ramped()
Paint() boxed scale 2 Ramped()
Paint() bozo noise_generator 3 Ramped()
Paint() bumps frequency 2 phase 0.2 Ramped()
Paint() cells scale 0.4 Ramped()
Paint() crackle form <-1, 1, 0> metric 3 offset 0.1 Ramped()
Paint() crackle solid Ramped()
Paint() cylindrical Ramped()
Paint() density_file df3 "two.df3" interpolate 1 translate -0.5 scale 2 Ramped()
Paint() dents scale 0.3 Ramped()
Paint() function { x * y } triangle_wave Ramped()
Paint() gradient x sine_wave Ramped()
Paint() granite scale 4 scallop_wave Ramped()
Paint() julia <0.3, 0.5>, 9 exponent 3 interior 1, 1 exterior 1, 1 Ramped()
Paint() leopard scale 0.2 cubic_wave Ramped()
Paint() magnet 1 mandel 9 Ramped()
Paint() marble turbulence 0.3 octaves 3 omega 0.4 lambda 3 poly_wave 2 Ramped()
Paint() onion translate x ramp_wave Ramped()
Paint() pavement number_of_sides 4 number_of_tiles 3 pattern 1 Ramped()
Paint() pigment_pattern { checker rgb 0.2, rgb 0.7 } Ramped()
Paint() planar Ramped()
Paint() quilted control0 0.2 control1 0.7 Ramped()
Paint() radial Ramped()
Paint() ripples scale 0.4 Ramped()
Paint() slope { y, 0, 1 altitude <0, 0.1, 0> } Ramped()
Paint() spherical translate x Ramped()
Paint() spiral1 3 Ramped()
Paint() spiral2 3 Ramped()
Paint() spotted Ramped()
Paint() tiling 5 Ramped()
Paint() waves scale 0.4 Ramped()
Paint() wood Ramped()
Paint() wrinkles Ramped()
Paint() brick rgb 1, rgb x brick_size <1, 0.5, 0.7> mortar 0.1 Done()
Paint() cubic rgb x, rgb y, rgb z, rgb 1, rgb 0.5, rgb 0 Done()
Paint() hexagon rgb x, rgb y, rgb z quick_color rgb 1 Done()
Paint() square rgb x, rgb y, rgb z, rgb 1 Done()
Paint() triangular rgb x, rgb y, rgb z, rgb 1, rgb 0.5, rgb 0 Done()
Paint() object { box { 0, -2 } rgb x, rgb y } Done()
Paint() average pigment_map { [1 rgb x] [2 wood color_map { Ramp }] } Done()
Paint() wood warp { repeat x offset 0.1 * y flip x } Ramped()
Paint() wood warp { black_hole -z, 1 strength 2 falloff 2 inverse type 0 } Ramped()
Paint() wood warp { toroidal major_radius 0.5 dist_exp 1 orientation z } Ramped()

Ball() normal { facets coords 0.3 Done()
Ball() normal { facets size 0.3 Done()
Ball() normal { wood bump_size 0.5 accuracy 0.01 no_bump_scale scale 0.5
                slope_map { [0 <0, 1>] [1 <1, -1>] } Done()
Ball() normal { gradient y normal_map { [0 dents] [1 ripples] } Done()

#declare Red = texture { pigment { rgb x } }
#declare Blue = texture { pigment { rgb z } }
Ball() texture { gradient y texture_map { [0 Red] [1 Blue] } Done()
Ball() texture { tiles { texture { Red } tile2 texture { Blue } } Done()
