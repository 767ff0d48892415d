#ifndef COMMON_TRACER_VOLUMES_MIXTURE_H_
#define COMMON_TRACER_VOLUMES_MIXTURE_H_

#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "common/math/lane_math.h"
#include "common/math/lanes.h"
#include "common/scene/media.h"
#include "common/tracer/core/rays.h"
#include "common/tracer/core/stage.h"
#include "common/tracer/core/unseen.h"
#include "common/tracer/geometry/interior_lists.h"

namespace tileray {

inline bool HasMedia(const Stage& stage) {
  return stage.quality >= 9 && !stage.scene.All<Medium>().empty();
}

TILERAY_INLINE Vec3<Float> Transmittance(const Vec3<Float>& depth) {
  return {FastExp(-depth.x), FastExp(-depth.y), FastExp(-depth.z)};
}

// The media that act together along a stretch of a ray.
class Mixture {
 public:
  // For each unit of length.
  struct Particles {
    Vec3<Float> extinction;
    Vec3<Float> varying_extinction;  // Of the media that have a density.
    Vec3<Float> emission;
    Vec3<Float> scattering;
  };

  // The atmosphere's.
  explicit Mixture(const Stage& stage);
  // Those of all the interiors in a list.
  Mixture(const Stage& stage, const InteriorLists& interiors, uint32_t list);

  bool empty() const { return parts_.empty(); }

  bool scatters() const { return scatters_; }
  bool is_isotropic() const { return is_isotropic_; }
  bool collects_photons() const { return collects_photons_; }
  // The medium with the most intervals, whose sampling settings hold for all.
  const Medium& leader() const { return *leader_; }
  float aa_threshold() const { return aa_threshold_; }
  // Of method 3, in each interval.
  uint32_t cells() const {
    return is_exact() ? Max(1U, (leader_->min_samples + 1) / 2)
                      : Max(2U, leader_->min_samples / 2 + 1);
  }
  // The part of an interval from one cell to the next.
  float cell_step() const {
    return 1 / static_cast<float>(is_exact() ? cells() : cells() + 1);
  }
  // Whether method 3 is exact for an even medium, as in POV-Ray 3.8. In 3.7 its
  // cells stop short of the interval's end, and do not dim their own light.
  bool is_exact() const { return stage_.world.for_povray_38 != 0; }

  Particles At(const Vec3<Double>& points, Mask lanes) const;
  // `cosine` is between the ray and the way to the light.
  Float Phase(Float cosine) const;

  // The optical depth of the first `length` of the rays; 0 outside `lanes`.
  // `at_start`, if not null, is the varying extinction at their origins.
  Vec3<Float> Depth(const Rays& rays, const Double& length, const UInt& seed,
                    Mask lanes, const Vec3<Float>* at_start) const;

 private:
  struct Part {
    bool Varies() const {
      return medium->densities.count != 0 && extinction != Rgb{0, 0, 0};
    }

    const Medium* medium;
    const Transform* frame;  // Null for the world's.
    Rgb extinction;
  };

  void Add(Range<Medium> media, const Transform* frame);
  Vec3<Float> DensityOf(const Part& part, const Vec3<Double>& points,
                        Mask lanes) const;
  Vec3<Float> VaryingExtinction(const Vec3<Double>& points, Mask lanes) const;

  const Stage& stage_;
  absl::InlinedVector<Part, 8> parts_;
  const Medium* leader_ = nullptr;
  float aa_threshold_ = 0;
  Rgb constant_extinction_ = {0, 0, 0};
  bool extinction_varies_ = false;
  bool emits_ = false;
  bool scatters_ = false;
  bool is_isotropic_ = true;
  bool collects_photons_ = false;
};

// Calls visit(mixture, some_lanes) for the media of the rays' interiors.
template <typename Visit>
void ForEachMixture(const Stage& stage, const InteriorLists& interiors,
                    const UInt& lists, Mask lanes, const Visit& visit) {
  ForEachDistinct(lists, lanes & (lists != InteriorLists::kEmpty),
                  [&](uint32_t list, Mask same) {
                    if (!interiors[list].all_hollow) return;
                    const Mixture mixture(stage, interiors, list);
                    if (!mixture.empty()) visit(mixture, same);
                  });
}

// What media leave of light that goes `length` along the rays: those of the
// interiors in `bounded` lanes, and the atmosphere in `open` ones. `at_start`
// is as for the interiors' Mixture::Depth.
Vec3<Float> ThroughMedia(const Stage& stage, const InteriorLists& interiors,
                         const UInt& lists, const Rays& rays,
                         const Double& length, const UInt& seed, Mask bounded,
                         Mask open, const Vec3<Float>* at_start = nullptr);

}  // namespace tileray

#endif  // COMMON_TRACER_VOLUMES_MIXTURE_H_
