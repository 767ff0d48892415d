#include "coordinator/models/showcase.h"

#include "absl/strings/str_cat.h"

namespace tileray {
namespace {

// The model is scaled into a sphere of radius 1, which is in view however it
// turns.
constexpr char kScene[] = R"(
global_settings { assumed_gamma 1 }
#default {
  pigment { srgb <0.62, 0.7, 0.8> }
  finish { ambient 0.12 diffuse 0.8 specular 0.15 roughness 0.02 }
}
#declare Model = #include input_file_name
#declare Size = max_extent(Model) - min_extent(Model);
#declare Scale = 2 / max(vlength(Size), 1e-30);
object {
  Model
  translate -min_extent(Model) - Size / 2
  scale Scale
  rotate Tilt * x
  rotate 360 * clock * y
}
#declare Height = abs(vdot(vrotate(Size, Tilt * x), y)) * Scale;
plane {
  y, -Height / 2 - 0.001
  pigment { srgb 0.85 }
  finish { ambient 0.2 diffuse 0.65 specular 0 }
}
background { srgb 0.85 }

#declare Aspect = image_width / image_height;
#declare HalfAngle = radians(15);
camera {
  location vrotate(-z / sin(HalfAngle), <25, -30, 0>)
  direction z / (2 * tan(HalfAngle)) * min(Aspect, 1)
  right Aspect * x
  look_at 0
}
light_source {
  <-5, 12, -9>, rgb 0.95
  area_light 2 * x, 2 * y, 9, 9 adaptive 2 circular orient jitter
}
light_source { <12, 4, -6>, rgb 0.35 shadowless }
)";

}  // namespace

std::string ShowcaseScene(bool stands_on_z) {
  return absl::StrCat("#version 3.7;\n#declare Tilt = ", stands_on_z ? 90 : 0,
                      ";", kScene);
}

}  // namespace tileray
