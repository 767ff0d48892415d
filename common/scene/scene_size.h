#ifndef COMMON_SCENE_SCENE_SIZE_H_
#define COMMON_SCENE_SCENE_SIZE_H_

#include <cstddef>

#include "common/scene/scene.h"

namespace tileray {

// Of all its tables.
inline size_t BytesOf(const Scene& scene) {
  size_t bytes = 0;
  for (TableId id = 0; id < kTableCount; ++id) {
    bytes += scene.table(id).bytes().size();
  }
  return bytes;
}

}  // namespace tileray

#endif  // COMMON_SCENE_SCENE_SIZE_H_
