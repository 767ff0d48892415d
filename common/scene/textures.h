#ifndef COMMON_SCENE_TEXTURES_H_
#define COMMON_SCENE_TEXTURES_H_

#include "common/scene/record.h"

namespace tileray {

struct Texture {
  static constexpr TableId kTable = 80;
};
struct Pigment {
  static constexpr TableId kTable = 81;
};
struct Normal {
  static constexpr TableId kTable = 82;
};

}  // namespace tileray

#endif  // COMMON_SCENE_TEXTURES_H_
