// Finishes, interiors, solid geometry and the flags of objects.
#include "grid.inc"
plane { z, 2 pigment { checker rgb 0.2, rgb 0.9 translate 0.1 scale 0.4 } }
#macro Ball() sphere { 0, 1 #end
#macro Done() } Next() } #end

Ball() finish { ambient 0.3 diffuse albedo 0.5 brilliance 2 emission 0.1 Done()
Ball() finish { phong 1 phong_size 9 metallic crand 0.01 Done()
Ball() finish { specular 1 roughness 0.1 irid { 0.3 thickness 0.5 } Done()
Ball() finish { reflection 0.5 reflection_exponent 0.5 Done()
Ball() pigment { rgbf 0.9 } finish { refraction 0.9 ior 1.2 Done()
Ball() material {
  texture {
    pigment { rgbf 1 }
    finish { reflection { 0.1, 1 fresnel exponent 1 } conserve_energy }
  }
  interior {
    ior 1.4 caustics 0.2 dispersion 1.01 dispersion_samples 3
    fade_distance 1 fade_power 2 fade_color x
  }
Done()

Ball() no_shadow no_reflection no_radiosity hollow double_illuminate Next() }
Ball() no_image Next() }
Ball() clipped_by { plane { -z, 0 } } pigment { rgb y }
  interior_texture { pigment { rgb x } Done()
Ball() uv_mapping pigment { checker rgb x, rgb y scale 0.2 Done()
cone { -y, 1, y, 0.2 open matrix <1, 0, 0, 0.3, 1, 0, 0, 0, 1, 0, 0, 0> Next() }
disc { 0, z, 1, 0.5 transform { rotate 40 * x inverse } Next() }
triangle { -x, x, y Next() }
smooth_triangle { -x, -x - z, x, x - z, y, y - z Next() }

#macro Parts() box { -0.7, 0.7 pigment { rgb x } } cylinder { -z, z, 0.5 } #end
union { Parts() split_union off bounded_by { sphere { 0, 1 } } Next() }
composite { Parts() Next() }
merge { Parts() Next() }
intersection { Parts() Next() }
difference { Parts() cutaway_textures Next() }

#declare Red = texture { pigment { rgb x } }
mesh {
  triangle { -x, x, y uv_vectors 0, u, v texture { Red } }
  smooth_triangle { -x, -x - z, x, x - z, -y, -y - z }
  inside_vector z hierarchy on Next()
}
mesh2 {
  vertex_vectors { 3, -x, x, y }
  normal_vectors { 2, -z, y - z }
  uv_vectors { 1, <0, 0> }
  texture_list { 2, texture { Red } texture { pigment { rgb y } } }
  face_indices { 1, <0, 1, 2>, 0, 0, 1 }
  normal_indices { 1, <0, 0, 1> }
  uv_indices { 1, <0, 0, 0> }
  Next()
}
