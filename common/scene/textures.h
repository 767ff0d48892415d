// Pigments, normals, and the textures that are made of them.

#ifndef COMMON_SCENE_TEXTURES_H_
#define COMMON_SCENE_TEXTURES_H_

#include <cstdint>

#include "common/math/color.h"
#include "common/math/gamma.h"
#include "common/scene/patterns.h"
#include "common/scene/record.h"

namespace tileray {

class Scene;
struct Finish;
struct Normal;
struct Texture;

inline constexpr uint32_t kMaxMapEntries = 1 << 20;
// The most layers that one hit may have to shade, over all entries of maps.
inline constexpr uint32_t kMaxLayersAtAHit = 4096;

template <typename T>
inline constexpr TableId kMapTableOf = kTableCount;
template <>
inline constexpr TableId kMapTableOf<Pigment> = 88;
template <>
inline constexpr TableId kMapTableOf<Normal> = 89;
template <>
inline constexpr TableId kMapTableOf<Texture> = 90;

TILERAY_BEGIN_RECORDS

template <typename T>
struct MapEntry {
  static constexpr TableId kTable = kMapTableOf<T>;
  float key = 0;  // For an average, a share of the whole.
  Id<T> value;

  void Check(Checker& checker) const;
};

// A stretch of a colour map. A value v belongs to the first span whose `end`
// it does not exceed, or else the last, and has the colour
// color + slope * (v - key).
struct ColorSpan {
  static constexpr TableId kTable = 91;
  Rgbft<float> color = {};
  Rgbft<float> slope = {};
  float key = 0;
  float end = 0;  // Never decreases along a map.

  bool IsFlat() const {
    return slope.rgb == Rgb{0, 0, 0} && slope.filter == 0 &&
           slope.transmit == 0;
  }
};

struct SlopeEntry {
  static constexpr TableId kTable = 92;
  float key = 0;
  float height = 0;
  float slope = 0;
};

// How neighbouring entries of a map of pigments are mixed.
struct ColorBlend {
  enum class Mode : uint32_t {
    kAsWritten,
    kLight,
    kCurve,              // The values that `curve` makes of the light.
    kBrightnessByCurve,  // Hue as kLight, and brightness as kCurve.
  };
  Mode mode = Mode::kAsWritten;
  GammaCurve curve = GammaCurve::Power(2.5);
};

// `color` if the pattern has no formula; else an image, functions, colours or
// pigments.
struct Pigment {
  static constexpr TableId kTable = 81;
  Pattern pattern;
  Rgbft<float> color = {};
  Range<ColorSpan> colors;
  Range<MapEntry<Pigment>> entries;
  ColorBlend blend;  // Of `entries`.
  uint32_t has_quick_color = 0;
  Rgbft<float> quick_color = {};

  void Check(Checker& checker) const;
};

struct Normal {
  static constexpr TableId kTable = 82;
  Pattern pattern;
  Id<Transform> frame;  // All of the pattern's transforms together.
  float amount = 0.5F;
  float accuracy = 0.02F;
  uint32_t no_bump_scale = 0;
  Range<SlopeEntry> slopes;
  Range<MapEntry<Normal>> entries;

  void Check(Checker& checker) const;
};

struct Layer {
  static constexpr TableId kTable = 93;
  Id<Pigment> pigment;
  Id<Normal> normal;
  Id<Finish> finish;

  void Check(Checker& checker) const;
};

// `color` and `finish` if plain; else layers, top first; else a pattern of
// other textures.
struct Texture {
  static constexpr TableId kTable = 80;
  enum Flags : uint32_t {
    kPlain = 1 << 0,
    kOpaque = 1 << 1,
    kUsesUv = 1 << 2,
    kHasNormal = 1 << 3,  // At any depth.
    // A layer's normal may change the look of the layers sampled after it.
    kOrderMatters = 1 << 4,
  };

  Rgbft<float> color = {};
  Id<Finish> finish;
  uint32_t flags = 0;
  uint32_t layers_at_a_hit = 1;  // An upper bound.
  Range<Layer> layers;
  Pattern pattern;
  Id<Transform> frame;  // All of the pattern's transforms together.
  Range<MapEntry<Texture>> entries;

  void Check(Checker& checker) const;
};

TILERAY_END_RECORDS

// What `layers_at_a_hit` should be, given that of its entries.
uint64_t CountLayersAtAHit(const Scene& scene, const Texture& texture);

}  // namespace tileray

#endif  // COMMON_SCENE_TEXTURES_H_
