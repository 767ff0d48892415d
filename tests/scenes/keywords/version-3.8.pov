// The words that POV-Ray 3.8 adds to shapes, textures and cameras.
#version 3.8;
global_settings { assumed_gamma 1 }
camera { user_defined location -6*z direction { function { x }, function { y }, function { 1 } } }
light_source { <3, 5, -6> rgb 9 fade_power 1 }

lemon { <-1.5, -1, 0>, 0.2, <-1.5, 1, 0>, 0.4, 1.5
  pigment { user_defined { function { abs(y) }, function { 0.5 } } }
}
isosurface { function { 0.8 - x*x - y*y - z*z } polarity 1 max_gradient 4
  pigment {
    potential { blob { sphere { y, 2, 1 } } }
    color_map { blend_mode 2 blend_gamma bt709 [0 rgb <1, 0, 0>] [1 rgb <0, 0, 1>] }
  }
  translate x
}
plane { y, -1 pigment { image_map { ppm "four.ppm" gamma bt2020 map_type 7 } } }
