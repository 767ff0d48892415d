// Media, radiosity, photons and subsurface scattering, with each of their keywords.
#version 3.7;
global_settings {
  assumed_gamma 1
  mm_per_unit 8
  radiosity {
    count 20, 200 nearest_count 3, 2 recursion_limit 2 error_bound 0.8 low_error_factor 0.6
    pretrace_start 0.08 pretrace_end 0.04 minimum_reuse 0.02 maximum_reuse 0.2 always_sample off
    adc_bailout 0.01 brightness 0.9 gray_threshold 0.1 max_sample 4 normal on media on subsurface off
  }
  photons {
    spacing 0.06 gather 20, 80 jitter 0.4 media 20, 2 max_trace_level 6 adc_bailout 0.01
    autostop 0 expand_thresholds 0.2, 40 radius 0, 1, 0, 1
  }
  subsurface { samples 12, 2 radiosity off }
}
#default { radiosity { importance 0.8 } }

camera { location <0, 3, -7> look_at <0, 0.7, 0> right x * image_width / image_height angle 55 }
background { rgb <0.1, 0.15, 0.25> }
light_source {
  <-4, 7, -3> rgb 0.9 spotlight radius 25 falloff 30 point_at 0 area_light x / 2, z / 2, 2, 2 jitter
  media_attenuation on media_interaction on photons { reflection on refraction on area_light }
}
light_source { <5, 4, -5> rgb 0.15 media_interaction off photons { reflection off refraction off } }
light_source { <0, 5, 6> rgb 0.1 media_interaction off photons { reflection off refraction off } }

plane { y, 0 hollow pigment { rgb 0.7 } normal { bumps 0.3 scale 0.3 } }
sphere {
  <-1.8, 1.2, 0>, 0.7 pigment { rgbf 1 } finish { reflection 0.1 } interior { ior 1.5 }
  photons { target 1 reflection on refraction on collect off }
}
box {
  <-0.5, 0, -0.5>, <0.5, 1.4, 0.5> pigment { rgb <0.9, 0.6, 0.3> } interior { ior 1.4 }
  finish { subsurface { translucency <2, 1, 0.5> anisotropy 0 } } radiosity { importance 1 }
}

#declare Haze = media {
  scattering { 5, 0.1 eccentricity 0.3 extinction 0.5 } collect on
  method 3 intervals 1 samples 4 aa_level 2 aa_threshold 0.1 jitter 0.2 ratio 0.9
}
box {
  <-2.6, 0.01, -0.9>, <-0.6, 0.45, 1.2> hollow pigment { rgbt 1 } interior { media { Haze } }
  photons { pass_through }
}
sphere {
  0, 1 hollow no_radiosity pigment { rgbt 1 }
  interior {
    media {
      emission <1.5, 0.7, 0.2> absorption 0.4 method 1 samples 6, 12 confidence 0.9 variance 0.01
      density { spherical turbulence 0.3 } density { gradient y density_map { [0 rgb 0.5] [1 bozo] } }
    }
  }
  translate <2, 1.01, 0>
}
