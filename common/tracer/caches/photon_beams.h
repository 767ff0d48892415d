#ifndef COMMON_TRACER_CACHES_PHOTON_BEAMS_H_
#define COMMON_TRACER_CACHES_PHOTON_BEAMS_H_

#include <cstdint>
#include <vector>

#include "common/math/lanes.h"
#include "common/scene/indirect.h"
#include "common/scene/objects.h"
#include "common/tracer/core/rays.h"
#include "common/tracer/core/stage.h"

namespace tileray {

// As in POV-Ray, photons miss what a ray from the eye would, and no_shadow.
inline constexpr uint32_t kHiddenFromDirectPhotons =
    Object::kNoShadow | Object::kNoImage;
inline constexpr uint32_t kHiddenFromReflectedPhotons =
    Object::kNoShadow | Object::kNoReflection;

// The photons that one light sends at one target: the points of a square grid
// that lie in a disc. Each stands for the same solid angle, or the same area if
// the light is parallel.
struct PhotonBeam {
  static constexpr uint32_t kPatchSide = 32;

  uint32_t PatchesAlong() const { return (side + kPatchSide - 1) / kPatchSide; }
  // The rays through grid points; `lanes` loses those outside the disc.
  Rays Aim(const UInt& column, const UInt& row, const UInt& seed, float jitter,
           Mask& lanes) const;

  const Light* light;
  Id<Object> target;
  Vec3d source;     // The middle of the disc's plane, for a parallel light.
  Vec3d axis;       // Of unit length.
  double distance;  // To the middle of the target.
  double extent;    // The disc's radius.
  double step;
  double spacing;  // The step, as a length at the target.
  // What one photon uses up of `count`: those that branch land more often.
  double cost = 1;
  uint32_t side = 0;
  uint64_t first_patch = 0;
};

// All the beams of a scene, cut into patches that are numbered through.
class PhotonBeams {
 public:
  // The spacing is widened so that no more than these strike targets, which
  // bounds memory, and no more than these are shot, which bounds time.
  static constexpr double kMaxStrikes = 1 << 26;
  static constexpr double kMaxPhotons = 1 << 30;

  PhotonBeams(const Stage& stage, const Photons& photons);

  uint64_t patches() const { return patches_; }
  const PhotonBeam& BeamOf(uint64_t patch) const;
  // A point near which photons land.
  const Vec3d& center() const { return center_; }

 private:
  std::vector<PhotonBeam> beams_;
  uint64_t patches_ = 0;
  Vec3d center_ = {0, 0, 0};
};

}  // namespace tileray

#endif  // COMMON_TRACER_CACHES_PHOTON_BEAMS_H_
