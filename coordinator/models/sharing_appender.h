#ifndef COORDINATOR_MODELS_SHARING_APPENDER_H_
#define COORDINATOR_MODELS_SHARING_APPENDER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "common/scene/basic_shapes.h"

#define XXH_INLINE_ALL
#include "xxhash.h"

namespace tileray {

// Adds to a list, unless it remembers an equal entry. Neighbouring triangles
// come close together, so a small memory finds nearly all that they share.
template <typename T>
class SharingAppender {
 public:
  explicit SharingAppender(std::vector<T>& list) : list_(list) {}

  Mesh::Corners Append(const std::array<T, 3>& three) {
    return {IndexOf(three[0]), IndexOf(three[1]), IndexOf(three[2])};
  }

  uint32_t IndexOf(const T& entry) {
    if (list_.size() >= kShortList) {
      if (recent_.empty()) recent_.resize(kRemembered);
      uint32_t& index = recent_[XXH3_64bits(&entry, sizeof(T)) % kRemembered];
      if (list_[index] == entry) return index;
      index = list_.size();
    }
    list_.push_back(entry);
    return list_.size() - 1;
  }

 private:
  // A multiple of 3, so that sharing starts with a triangle.
  static constexpr size_t kShortList = 1026;
  static constexpr size_t kRemembered = 1 << 15;

  std::vector<T>& list_;
  std::vector<uint32_t> recent_;
};

}  // namespace tileray

#endif  // COORDINATOR_MODELS_SHARING_APPENDER_H_
