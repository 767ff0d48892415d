// Directives, expressions, strings, arrays and splines.
#include "grid.inc"
#macro Show(Number) sphere { 0, 1 pigment { rgb mod(abs(Number), 1) } Next() } #end

Show(acos(0.1) + acosh(2) + asin(0.2) + asinh(2) + atan(3) + atanh(0.4))
Show(ceil(0.5) + cos(1) + cosh(1) + degrees(1) + exp(1) + floor(2.5) + int(1.5))
Show(ln(2) + log(2) + radians(9) + sin(1) + sinh(1) + sqrt(2) + tan(1) + tanh(1))
Show(atan2(1, 2) + max(1, 2) + min(1, 2) + pow(2, 0.3) + select(-1, 2, 3) + pi)
Show((bitwise_and(6, 3) + bitwise_or(1, 2) + bitwise_xor(1, 3) + version) / 7)
Show((true + false + yes + no + on + off + clock + clock_on + (now > 0)) / 7)
Show(rand(seed(7)) + vdot(x, y + z) + vlength(vcross(x, vnormalize(y + z))))
Show(vaxis_rotate(x, y, 30).x + vrotate(x, 9).y + vturbulence(2, 0.5, 3, 0.3).z)
Show((u + v).u / 3 + t.t / 4 + (file_exists("grid.inc") + defined(Cell)) / 9)

#declare Text = concat(chr(65), strlwr("B"), strupr("c"), substr("def", 2, 1));
Show((asc(Text) + strlen(Text) + strcmp(Text, "B") + val(str(0.3, 0, 2))) / 11)
Show(strlen(concat(vstr(2, u, ",", 0, 1), datetime(0))) / 100)

#declare Tint = color red 0.1 green 0.2 blue 0.3 filter 0 transmit 0 alpha 0;
#declare Tints = array[7] {
  rgbf 0.1, rgbt 0.2, rgbft 0.3, srgb 0.4, srgbf 0.5, srgbt 0.6, srgbft 0.7
}
#for (I, 0, dimension_size(Tints, dimensions(Tints)) - 1)
  Show(Tints[I].gray + Tint.red)
#end

#declare Knots = spline { natural_spline 0, <0, 0>, 1, <1, 2>, 2, <0, 1> }
Show(Knots(0.3, linear_spline).x + Knots(0.3, quadratic_spline).y + Knots(0.3).x)
#declare Series = function(N) { sum(K, 1, N, K) / prod(K, 1, N, K) }
#declare Ball = function { internal(61) }
Show(Series(5) + Ball(1, 1, 1, 1))

#local Count = 0;
#while (Count < 3)
  #switch (Count)
    #case (0) Show(0.1) #break
    #range (1, 1.5) Show(0.2) #break
    #else Show(0.3)
  #end
  #if (Count = 0) Show(0.4) #elseif (Count = 1) Show(0.5) #end
  #local Count = Count + 1;
#end
#undef Count
#ifdef (Count) #error "Count is still there" #end
#ifndef (Count) #debug "" #render "" #statistics "" #end
#declare deprecated once Old = 1;
#warning "This is only a test."

#declare Cube = box { -1, 1 }
Show(trace(Cube, -3 * z, z).z / 3 + inside(Cube, <0, 0, 0>) / 5)
Show(min_extent(Cube).x / 3 + max_extent(Cube).y / 7)
