// Each kind of spline, a changing radius, a cut and a mirror.
#version 3.7;
#include "studio.inc"

sphere_sweep {
  b_spline 43
  #for (I, 0, 42)
    #local A = 2 * pi * I / 40;
    , <sin(A) + 2 * sin(2 * A), cos(A) - 2 * cos(2 * A), -sin(3 * A)> * 0.55, 0.25
  #end
  tolerance 1e-4
  pigment { rgb <0.9, 0.5, 0.1> }
  finish { reflection 0.2 }
  translate <0, 1.9, 1.5>
}

sphere_sweep {
  cubic_spline 24
  #for (I, 0, 23)
    , vrotate(<1.1 - I / 26, I / 9, 0>, y * I * 50), 0.3 - I / 100
  #end
  tolerance 1e-4
  pigment { rgb <0.2, 0.6, 0.3> }
  translate <-3.3, 0.2, -0.5>
}

sphere_sweep {
  linear_spline 5, <0, 0.5, 0>, 0.5, <1, 2, 1>, 0.15, <-0.6, 2.4, 0>, 0.4,
  <1.2, 0.8, -1>, 0.1, <0, 0.3, -1.6>, 0.3
  tolerance 1e-4
  pigment { rgb <0.3, 0.4, 0.9> }
  translate <3, 0, -0.3>
}

difference {
  box { <-1.6, 0, -0.7>, <1.6, 0.5, 0.7> }
  sphere_sweep {
    cubic_spline 6, <-3, 0.5, 0>, 0.2, <-1.7, 0.5, 0.3>, 0.3, <-0.5, 0.5, -0.3>, 0.25,
    <0.6, 0.5, 0.3>, 0.3, <1.7, 0.5, -0.3>, 0.2, <3, 0.5, 0>, 0.2
    tolerance 1e-4
  }
  pigment { rgb <0.8, 0.3, 0.3> }
  translate -2.7 * z
}
