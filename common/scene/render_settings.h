// The options that change pixels. With a Scene, they decide every byte.

#ifndef COMMON_SCENE_RENDER_SETTINGS_H_
#define COMMON_SCENE_RENDER_SETTINGS_H_

#include <cstddef>
#include <cstdint>

#include "common/math/gamma.h"
#include "common/scene/record.h"

namespace tileray {

// How a tile's pixels are stored: rows from the top, channels interleaved,
// nothing between rows.
enum class SampleType : uint32_t {
  k8Bit,   // Encoded with file_gamma; alpha is straight.
  k16Bit,  // Likewise, and big-endian.
  kFloat,  // Linear, unclipped and premultiplied.
  kDepth,  // No colour, but one float: the distance seen, or infinity.
};

enum class Antialiasing : uint32_t { kOff, kMethod1, kMethod2, kMethod3 };

inline constexpr uint32_t kMaxPictureSide = 1 << 20;
inline constexpr uint32_t kMaxAntialiasDepth = 9;
// Methods 1 and 3 work on whole blocks of this side, which are fixed in the
// frame.
inline constexpr uint32_t kAntialiasBlock = 16;
// The least side of a tile that fills packets of rays.
inline constexpr uint32_t kPacketBlock = 8;

TILERAY_BEGIN_RECORDS

struct RenderSettings {
  uint32_t width = 800;
  uint32_t height = 600;
  uint32_t quality = 9;

  Antialiasing antialiasing = Antialiasing::kOff;
  float antialias_threshold = 0.3F;
  uint32_t antialias_depth = 3;
  float antialias_gamma = 2.5F;
  float jitter = 1;
  // These two are for method 3.
  float antialias_confidence = 0.9F;
  uint32_t stochastic_seed = 0;

  SampleType sample_type = SampleType::k8Bit;
  uint32_t alpha = 0;  // Whether there is a fourth channel.
  GammaCurve file_gamma = GammaCurve::Srgb();

  bool IsDepth() const { return sample_type == SampleType::kDepth; }
  size_t BytesPerSample() const {
    return IsDepth() ? sizeof(float)
                     : size_t{1} << static_cast<int>(sample_type);
  }
  size_t BytesPerPixel() const {
    return BytesPerSample() * (IsDepth() ? 1 : alpha != 0 ? 4 : 3);
  }
  // Tiles waste no work if their sides lie on multiples of this.
  uint32_t TileGrain() const {
    return antialiasing == Antialiasing::kMethod1 ||
                   antialiasing == Antialiasing::kMethod3
               ? kAntialiasBlock
               : kPacketBlock;
  }
  bool operator==(const RenderSettings&) const = default;
};

// Pixels, counted from the top left of the picture.
struct Rect {
  uint32_t left = 0;
  uint32_t top = 0;
  uint32_t width = 0;
  uint32_t height = 0;

  uint64_t Area() const { return uint64_t{width} * height; }
  bool operator==(const Rect&) const = default;
};

TILERAY_END_RECORDS

}  // namespace tileray

#endif  // COMMON_SCENE_RENDER_SETTINGS_H_
