#ifndef COORDINATOR_MODELS_SHARING_APPENDER_H_
#define COORDINATOR_MODELS_SHARING_APPENDER_H_

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "common/scene/basic_shapes.h"

namespace tileray {

// Best in its high bits. It reads a word at a time, since a wider load of
// fields that were just stored would stall.
template <typename T>
uint64_t HashOfWords(const T& entry) {
  uint64_t hash = 0;
  for (const uint32_t word :
       std::bit_cast<std::array<uint32_t, sizeof(T) / 4>>(entry)) {
    hash = (std::rotl(hash, 23) ^ word) * 0x9E3779B97F4A7C15;
  }
  return hash;
}

// Adds to a list, unless it remembers an equal entry. Neighbouring triangles
// come close together, so a small memory finds nearly all that they share.
template <typename T>
class SharingAppender {
 public:
  explicit SharingAppender(std::vector<T>& list) : list_(list) {}

  Mesh::Corners Append(const std::array<T, 3>& three) {
    return {IndexOf(three[0]), IndexOf(three[1]), IndexOf(three[2])};
  }

  [[gnu::always_inline]] uint32_t IndexOf(const T& entry) {
    if (list_.size() >= kShortList) {
      if (recent_.empty()) recent_.resize(1 << kSlotBits);
      const auto tag = static_cast<uint32_t>(HashOfWords(entry) >> 32);
      Slot& slot = recent_[tag >> (32 - kSlotBits)];
      if (slot.tag == tag && list_[slot.index] == entry) return slot.index;
      slot = {tag, static_cast<uint32_t>(list_.size())};
    }
    list_.push_back(entry);
    return list_.size() - 1;
  }

 private:
  // The tag spares a new entry a look at an old one, which has left the cache.
  struct Slot {
    uint32_t tag = 0;
    uint32_t index = 0;
  };

  // A multiple of 3, so that sharing starts with a triangle.
  static constexpr size_t kShortList = 1026;
  static constexpr int kSlotBits = 15;

  std::vector<T>& list_;
  std::vector<Slot> recent_;
};

}  // namespace tileray

#endif  // COORDINATOR_MODELS_SHARING_APPENDER_H_
