// What POV-Ray 3.8 adds to the language. Each number is shown as a ball's colour.
#version 3.8;
global_settings { assumed_gamma 1 }
camera { location -6 * z }
background { rgb 0.2 }

#declare Balls = array;
#macro Show(Shade, optional Size)
  #ifndef (local.Size) #local Size = 0.9; #end
  #declare global.Balls[dimension_size(Balls, 1)] = dictionary { .Shade: Shade, ["Size"]: Size }
#end
#macro Pair() (tau / 10, "ab") #end

#declare (A, Text) = Pair();
#declare <B, , C> = <0.1, 0.2, 0.3>;
#declare Things = array mixed optional { 0.5, "text", , x }
#declare {D, optional E} = Things;
#declare deprecated once "use A" Old = A;
Show(Old, )
Show(B + C + strlen(Text) / 10, 1)
Show(D + defined(Things[2]), Missing)
#undef Balls[0].Size

#for (I, 0, dimension_size(Balls, 1) - 1)
  sphere {
    (I - 1) * 2 * x, #ifdef (Balls[I].Size) Balls[I].Size #else 0.7 #end
    pigment { rgb Balls[I]["Shade"] } finish { emission 1 }
  }
#end
