// What every record of a Scene is made of.
//
// A record is a trivially copyable struct with no padding, no pointers and no
// bool, since its bytes are hashed, sent, and read from strangers. It names
// its table with `static constexpr TableId kTable`, and may have a
// `void Check(Checker&) const` that states what the tracer relies on.

#ifndef COMMON_SCENE_RECORD_H_
#define COMMON_SCENE_RECORD_H_

#include <cstdint>

#include "common/math/transform.h"
#include "common/math/vec.h"

// Between these, padding in a struct is a compile error.
#define TILERAY_BEGIN_RECORDS      \
  _Pragma("clang diagnostic push") \
      _Pragma("clang diagnostic error \"-Wpadded\"")
#define TILERAY_END_RECORDS _Pragma("clang diagnostic pop")

namespace tileray {

class Checker;

// Tables are numbered by family:
//     0 to 15  plain numbers        64 to 79   objects, lights, camera, sky
//    16 to 47  shapes               80 to 103  textures
//    48 to 63  parts of shapes     104 to 111  functions
//                                  112 to 127  media and bounced light
using TableId = uint16_t;
inline constexpr TableId kTableCount = 128;
constexpr bool IsShapeTable(TableId table) { return table >= 16 && table < 48; }

template <typename T>
inline constexpr TableId kTableOf = T::kTable;
template <>
inline constexpr TableId kTableOf<uint8_t> = 0;
template <>
inline constexpr TableId kTableOf<uint16_t> = 1;
template <>
inline constexpr TableId kTableOf<uint32_t> = 2;
template <>
inline constexpr TableId kTableOf<float> = 3;
template <>
inline constexpr TableId kTableOf<double> = 4;
template <>
inline constexpr TableId kTableOf<Vec2f> = 5;
template <>
inline constexpr TableId kTableOf<Vec2d> = 6;
template <>
inline constexpr TableId kTableOf<Vec3f> = 7;
template <>
inline constexpr TableId kTableOf<Vec3d> = 8;
template <>
inline constexpr TableId kTableOf<Vec3<uint32_t>> = 9;
template <>
inline constexpr TableId kTableOf<Transform> = 10;

inline constexpr uint32_t kNoIndex = UINT32_MAX;

// A record of T's table, or none.
template <typename T>
struct Id {
  uint32_t index = kNoIndex;

  explicit operator bool() const { return index != kNoIndex; }
  bool operator==(const Id&) const = default;
};

// Consecutive records of T's table.
template <typename T>
struct Range {
  uint32_t first = 0;
  uint32_t count = 0;

  bool operator==(const Range&) const = default;
};

}  // namespace tileray

#endif  // COMMON_SCENE_RECORD_H_
