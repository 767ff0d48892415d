// Particles that glow, absorb and scatter, inside objects or everywhere.

#ifndef COMMON_SCENE_MEDIA_H_
#define COMMON_SCENE_MEDIA_H_

#include <cstdint>

#include "common/math/color.h"
#include "common/scene/record.h"

namespace tileray {

struct Pigment;

inline constexpr uint32_t kMaxMediaIntervals = 1 << 12;
inline constexpr uint32_t kMaxMediaSamples = 1 << 14;
inline constexpr uint32_t kMaxMediaAaLevel = 12;

TILERAY_BEGIN_RECORDS

// One factor of a medium's density, in the frame of its interior.
struct Density {
  static constexpr TableId kTable = 112;
  Id<Pigment> pigment;

  void Check(Checker& checker) const;
};

struct Medium {
  static constexpr TableId kTable = 113;
  enum class Phase : uint32_t {
    kIsotropic = 1,
    kHazy,
    kMurky,
    kRayleigh,
    kHenyeyGreenstein,
  };
  enum class Method : uint32_t { kRandom = 1, kEven, kAdaptive };

  Rgb absorption = {0, 0, 0};
  Rgb emission = {0, 0, 0};
  Rgb scattering = {0, 0, 0};
  float extinction = 1;
  float eccentricity = 0;
  Phase phase = Phase::kIsotropic;
  uint32_t collects_photons = 1;
  Range<Density> densities;

  Method method = Method::kAdaptive;
  uint32_t intervals = 1;
  uint32_t min_samples = 10;
  uint32_t max_samples = 10;
  uint32_t aa_level = 3;
  float aa_threshold = 0.1F;
  float jitter = 0;
  float ratio = 0.9F;
  float variance = 1.0F / 128;
  float confidence = 0.9F;

  void Check(Checker& checker) const;
};

// The media outside all objects. A Scene has one of these, or none.
struct Atmosphere {
  static constexpr TableId kTable = 114;
  Range<Medium> media;

  void Check(Checker& checker) const;
};

TILERAY_END_RECORDS

}  // namespace tileray

#endif  // COMMON_SCENE_MEDIA_H_
