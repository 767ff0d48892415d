// Light that does not come straight from a lamp. A Scene has one record of
// Radiosity, Photons or Subsurface if that effect is on, and none otherwise.

#ifndef COMMON_SCENE_INDIRECT_H_
#define COMMON_SCENE_INDIRECT_H_

#include <array>
#include <cstdint>

#include "common/math/color.h"
#include "common/math/vec.h"
#include "common/scene/record.h"

namespace tileray {

inline constexpr uint32_t kMaxRadiosityCount = 1 << 20;
inline constexpr uint32_t kMaxRadiosityBounces = 20;
inline constexpr uint32_t kMaxMediaPhotonSteps = 1 << 14;
inline constexpr uint32_t kMaxSubsurfaceSamples = 1 << 16;

// What a `photons` block says, on an object or on a light.
enum PhotonFlags : uint32_t {
  kReflectionOn = 1 << 0,
  kReflectionOff = 1 << 1,
  kRefractionOn = 1 << 2,
  kRefractionOff = 1 << 3,
  kPhotonTarget = 1 << 4,
  kPassThrough = 1 << 5,
  kCollectOff = 1 << 6,
  kAreaPhotons = 1 << 7,
};

// `flags` are those of a light and of a surface together.
constexpr bool ReflectsPhotons(uint32_t flags) {
  return (flags & (kReflectionOn | kReflectionOff)) == kReflectionOn;
}
constexpr bool RefractsPhotons(uint32_t flags) {
  return (flags & (kRefractionOn | kRefractionOff)) == kRefractionOn;
}

TILERAY_BEGIN_RECORDS

struct Radiosity {
  static constexpr TableId kTable = 115;
  uint32_t count = 35;
  uint32_t nearest_count = 5;
  uint32_t recursion_limit = 2;
  float adc_bailout = 0.01F;
  float brightness = 1;
  float error_bound = 1.8F;
  float gray_threshold = 0;
  float low_error_factor = 0.5F;
  float max_sample = 0;  // No limit unless it is positive.
  float minimum_reuse = 0.015F;
  float maximum_reuse = 0.2F;
  float pretrace_end = 0.04F;
  float default_importance = 1;
  uint32_t always_samples = 0;
  uint32_t uses_normals = 0;
  uint32_t sees_media = 0;
  uint32_t sees_subsurface = 0;
  uint32_t uses_brilliance = 0;

  // The weight that POV-Ray compares with adc_bailout for the rays of a bounce;
  // the first bounce is 1.
  float WeightOfBounce(uint32_t bounce) const;
  // How many bounces are traced before that weight is too small; at least one.
  uint32_t Bounces() const;
  void Check(Checker& checker) const;
};

struct Photons {
  static constexpr TableId kTable = 116;
  float spacing = 1;   // No photons unless it is positive.
  uint32_t count = 0;  // If not 0, it picks the spacing.
  uint32_t gather = 100;
  float jitter = 0.4F;
  uint32_t max_trace_level = 0;  // 0 for the World's.
  float adc_bailout = -1;        // Negative for the World's.
  uint32_t media_steps = 0;      // 0 for no photons in media.
  float media_spacing = 1;       // As a multiple of `spacing`.
  float surface_radius = 0;      // 0 to have it chosen.
  float surface_radius_factor = 1;
  float media_radius = 0;
  float media_radius_factor = 1;
  uint32_t is_loaded = 0;  // The Scene holds the map, and none are shot.

  void Check(Checker& checker) const;
};

struct Subsurface {
  static constexpr TableId kTable = 117;
  float mm_per_unit = 10;
  uint32_t diffuse_samples = 50;
  uint32_t single_samples = 50;
  uint32_t takes_radiosity = 0;

  void Check(Checker& checker) const;
};

// The next two are what shared passes find, and what a Scene holds of a loaded
// file. Their layout is that of the files: changing it needs a new version.

// The light that falls on a point from all around.
struct IrradianceSample {
  static constexpr TableId kTable = 118;
  static constexpr size_t kMaxWalls = 3;
  static constexpr float kBrillianceStep = 1.0F / 256;
  Vec3d point;
  Vec3f normal;
  float radius;        // How far it holds, on a flat surface.
  Rgb mean;            // Weighted by the cosine.
  Vec3<Rgb> gradient;  // How `mean` changes with each component of the normal.
  // It does not hold beyond these planes. Each is given by the way to its
  // nearest point; zero is none.
  std::array<Vec3f, kMaxWalls> walls = {};
  uint16_t bounce = 0;  // How many diffuse bounces lie between it and the eye.
  // The power of the cosine that `mean` is weighted by, less 1, in steps.
  int16_t extra_brilliance = 0;

  bool IsSound() const;
  void Check(Checker& checker) const;
};

// Photons that landed close together, going the same way.
struct PhotonCluster {
  static constexpr TableId kTable = 119;
  Vec3d point;
  Vec3f normal;    // Of the side that they hit; zero in a medium.
  Vec3f to_light;  // Of unit length.
  Rgb power;
  uint32_t count;

  bool IsInMedium() const { return normal == Vec3f{0, 0, 0}; }
  bool IsSound() const;
  void Check(Checker& checker) const;
};

TILERAY_END_RECORDS

}  // namespace tileray

#endif  // COMMON_SCENE_INDIRECT_H_
