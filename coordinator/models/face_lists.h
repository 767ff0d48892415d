// The lists of a mesh that have an entry for every face, or none at all.

#ifndef COORDINATOR_MODELS_FACE_LISTS_H_
#define COORDINATOR_MODELS_FACE_LISTS_H_

#include <cstddef>
#include <vector>

#include "common/scene/basic_shapes.h"

namespace tileray {

// In any one list of a mesh.
inline constexpr int kMaxMeshEntries = 300'000'000;
inline constexpr Mesh::Corners kNoCorners = {kNoIndex, kNoIndex, kNoIndex};

// Sets the indices of face number `face`; those skipped so far get none.
inline void SetCorners(std::vector<Mesh::Corners>& list, size_t face,
                       const Mesh::Corners& corners) {
  list.resize(face, kNoCorners);
  list.push_back(corners);
}

inline void FillUp(std::vector<Mesh::Corners>& list, size_t face_count) {
  if (!list.empty()) list.resize(face_count, kNoCorners);
}

}  // namespace tileray

#endif  // COORDINATOR_MODELS_FACE_LISTS_H_
