// Image maps. A file's contents decide its format, whatever keyword names it.
#include "grid.inc"
#macro Card() box { 0, 1 #end
#macro Done() translate -0.5 scale 1.5 Next() } #end
#macro Mapped() "four.ppm" } } Done() #end
#macro Map() Card() pigment { image_map { #end

Map() bmp Mapped() Map() exr Mapped() Map() gif Mapped() Map() hdr Mapped()
Map() iff Mapped() Map() jpeg Mapped() Map() pgm Mapped() Map() png Mapped()
Map() sys Mapped() Map() tga Mapped() Map() tiff Mapped()
Map() ppm "four.ppm" gamma 2 premultiplied off once map_type 0 interpolate 2
  transmit all 0.2 } } Done()
Card() pigment { image_pattern { ppm "four.ppm" use_alpha } } Done()
Card() normal { bump_map { ppm "four.ppm" use_color interpolate 2 } } Done()
Card() normal { bump_map { ppm "four.ppm" use_index } } Done()
Card() texture {
  material_map { ppm "four.ppm" texture { pigment { rgb x } } texture {} }
} Done()
height_field { pot "four.ppm" Done()
