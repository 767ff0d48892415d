// Settings, cameras, lights and the sky.
#version 3.7;
global_settings {
  assumed_gamma 1 adc_bailout 0.01 ambient_light 0.5 irid_wavelength rgb 0.5
  max_trace_level 4 number_of_waves 5 max_intersections 9 hf_gray_16 off
}
#declare Card = mesh { triangle { 0, x, y } }
camera { mesh_camera { 1 0 mesh { Card } } }
camera { fisheye } camera { omnimax } camera { panoramic } camera { spherical }
camera { ultra_wide_angle } camera { cylinder 2 } camera { orthographic }
#default { camera { right 1.25 * x up y } }
camera {
  perspective location <0, 2, -9> direction z sky y angle 70 look_at y
  aperture 0.01 blur_samples 2, 4 focal_point 0 confidence 0.8 variance 0.01
  bokeh { pigment { rgb 1 } }
}

background { rgb z }
sky_sphere { pigment { rgbt <0.2, 0.4, 0.6, 0.5> } }
fog { fog_type 2 distance 20 fog_offset 0 fog_alt 0.5 turbulence 0.1 turb_depth 0.2 rgb 0.5 }
rainbow {
  direction z angle 20 width 5 distance 99 arc_angle 170 falloff_angle 90
  color_map { [0 rgbt <1, 0, 0, 0.5>] [1 rgbt <0, 1, 0, 0.5>] }
}

light_source { <-3, 4, 0> rgb x spotlight point_at -3 * x radius 9 falloff 20 tightness 2 }
light_source { 9 * y rgb 0.1 shadowless media_attenuation off media_interaction off }
light_source { 9 * y rgb y parallel point_at 0 projected_through { sphere { 5 * y, 1 } } }
light_source {
  <3, 3, 0> rgb 0.4 area_light x, z, 3, 3 adaptive 1 jitter circular orient
  area_illumination looks_like { sphere { 0, 0.2 pigment { rgb 1 } } }
}
light_group {
  light_source { -9 * z rgb z } sphere { y, 1 pigment { rgb 1 } } global_lights on
}
plane { y, 0 pigment { rgb 0.8 } }
