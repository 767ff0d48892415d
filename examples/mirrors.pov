// A ring of mirrored balls round a glass one, on a chequered floor.
#version 3.7;
global_settings { assumed_gamma 1.0 max_trace_level 8 }

camera { location <0, 4.2, -9.5> look_at <0, 0.7, 0> right x * image_width / image_height angle 48 }
light_source { <-9, 13, -9> rgb <0.9, 0.85, 0.75> area_light 3 * x, 3 * z, 9, 9 adaptive 1 circular orient }
light_source { <10, 7, -5> rgb <0.2, 0.25, 0.35> }
sky_sphere { pigment { gradient y color_map { [0 rgb <0.75, 0.8, 0.9>] [0.5 rgb <0.1, 0.25, 0.6>] } } }

plane {
  y, 0
  pigment { checker rgb 0.75, rgb <0.12, 0.14, 0.18> }
  finish { diffuse 0.7 reflection 0.15 }
  rotate y * 25
}

#declare Balls = 9;
#for (I, 0, Balls - 1)
  #local Hue = 2 * pi * I / Balls;
  sphere {
    <2.9, 0.7, 0>, 0.7
    pigment { rgb 0.5 + 0.45 * <cos(Hue), cos(Hue - 2 * pi / 3), cos(Hue + 2 * pi / 3)> }
    finish { diffuse 0.4 phong 0.9 phong_size 120 reflection { 0.55 metallic } }
    rotate y * 360 * I / Balls
  }
#end

sphere {
  <0, 1.3, 0>, 1.3
  pigment { rgbf <0.95, 1, 0.98, 0.97> }
  finish { specular 0.8 roughness 0.002 reflection { 0, 1 fresnel } conserve_energy }
  interior { ior 1.5 }
}
