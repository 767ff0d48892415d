#ifndef COMMON_TRACER_CORE_RAY_PACKET_H_
#define COMMON_TRACER_CORE_RAY_PACKET_H_

#include <cstdint>

#include "common/math/lanes.h"
#include "common/math/vec.h"
#include "common/scene/record.h"
#include "common/tracer/core/rays.h"

namespace tileray {

template <typename T>
TILERAY_INLINE void CopyLane(Lanes<T>& to, int to_lane, const Lanes<T>& from,
                             int lane) {
  to.Set(to_lane, from[lane]);
}
template <typename T>
TILERAY_INLINE void CopyLane(Vec3<T>& to, int to_lane, const Vec3<T>& from,
                             int lane) {
  CopyLane(to.x, to_lane, from.x, lane);
  CopyLane(to.y, to_lane, from.y, lane);
  CopyLane(to.z, to_lane, from.z, lane);
}

// Rays that look for a colour, with what they remember of their way.
struct RayPacket {
  enum History : uint32_t {
    kLevelBits = 0xffff,  // The trace level that its children will have.
    kReflected = 1 << 16,
    kOneBand = 1 << 17,  // It stands for one band of the spectrum.
    kThroughTranslucent = 1 << 24,
    kTwiceThroughTranslucent = 1 << 25,
  };

  Mask Has(History flag) const { return (history & flag) != 0; }
  UInt ChildLevel() const { return history & kLevelBits; }

  Rays rays;
  Mask lanes;
  Float weight;
  UInt path;       // The seed of its random numbers.
  UInt interiors;  // A list of InteriorLists.
  UInt history;
  Float band;            // From 0.5 for violet to -0.5 for red.
  UInt twin = kNoIndex;  // Of the hit that it goes on from, as in Hits.
};

// All but its place in `lanes`.
TILERAY_INLINE void CopyLane(RayPacket& to, int to_lane, const RayPacket& from,
                             int lane) {
  CopyLane(to.rays.origin, to_lane, from.rays.origin, lane);
  CopyLane(to.rays.direction, to_lane, from.rays.direction, lane);
  CopyLane(to.weight, to_lane, from.weight, lane);
  CopyLane(to.path, to_lane, from.path, lane);
  CopyLane(to.interiors, to_lane, from.interiors, lane);
  CopyLane(to.history, to_lane, from.history, lane);
  CopyLane(to.band, to_lane, from.band, lane);
  CopyLane(to.twin, to_lane, from.twin, lane);
}

// What rays see.
struct Radiance {
  Vec3<Float> rgb;
  Float transparency;
};

TILERAY_INLINE void CopyLane(Radiance& to, int to_lane, const Radiance& from,
                             int lane) {
  CopyLane(to.rgb, to_lane, from.rgb, lane);
  CopyLane(to.transparency, to_lane, from.transparency, lane);
}

// The same for one ray.
struct PixelColor {
  Vec3f rgb;
  float transparency;

  PixelColor operator+(const PixelColor& other) const {
    return {rgb + other.rgb, transparency + other.transparency};
  }
  PixelColor operator*(float factor) const {
    return {rgb * factor, transparency * factor};
  }
};

TILERAY_INLINE PixelColor GetLane(const Radiance& radiance, int lane) {
  return {GetLane(radiance.rgb, lane), radiance.transparency[lane]};
}

inline constexpr Vec3f kBlack = {0, 0, 0};
inline constexpr Vec3f kWhite = {1, 1, 1};

}  // namespace tileray

#endif  // COMMON_TRACER_CORE_RAY_PACKET_H_
