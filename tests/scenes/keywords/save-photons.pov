// A mirror's caustic, with a photon map that it saves.
#version 3.7;
global_settings { assumed_gamma 1 photons { spacing 0.2 save_file "mirror.ph" } radiosity { count 8 nearest_count 1 } }
camera { location <0, 3, -4> look_at 0 }
light_source { <-4, 4, 0> rgb 0.7 }
box { <-2, -1, -2>, <2, 0, 2> pigment { rgb 0.8 } }
box { <1, 0, -1>, <1.1, 1, 1> finish { reflection 1 } photons { target reflection on } }
