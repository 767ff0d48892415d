// The floor, lights and camera that these scenes share.
global_settings { assumed_gamma 1 }
camera { location <0, 6, -11> right x * image_width / image_height angle 48 look_at <0, 0.9, 0> }
light_source { <-9, 14, -10> rgb 0.8 }
light_source { <12, 8, -4> rgb <0.3, 0.3, 0.4> }
background { rgb <0.25, 0.35, 0.55> }
plane { y, 0 pigment { checker rgb 0.75, rgb 0.55 } }
#default { finish { phong 0.5 phong_size 60 } }
