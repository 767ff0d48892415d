#ifndef COMMON_TRACER_INDIRECT_SURVEYOR_H_
#define COMMON_TRACER_INDIRECT_SURVEYOR_H_

#include <cstdint>
#include <vector>

#include "common/scene/indirect.h"
#include "common/scene/render_settings.h"
#include "common/scene/shared_passes.h"
#include "common/tracer/caches/bright_spots.h"
#include "common/tracer/cameras/view.h"
#include "common/tracer/core/stage.h"
#include "common/tracer/indirect/bounced_light.h"

namespace tileray {

// Does the units of radiosity's passes. One thread's.
class Surveyor {
 public:
  // `seen` lights the hits of `view`.
  Surveyor(const Stage& stage, const RenderSettings& settings, View& view,
           BouncedLight& seen)
      : stage_(stage), settings_(settings), view_(view), seen_(seen) {}

  // For a block of the pilot survey.
  std::vector<Glint> FindGlints(const Survey& survey, uint32_t unit);
  // For a block of any other. Every slice looks at the whole block, and then
  // gathers at its share of the sites.
  std::vector<IrradianceSample> TakeSamples(const Survey& survey, uint32_t unit,
                                            Slice slice);

 private:
  void LookAtBlock(const Survey& survey, uint32_t unit);
  // How far off the opening is, through which a ray saw the sky; 0 if the sky
  // is open all round it.
  float DistanceToOpening(const Vec3d& point, const Vec3f& normal,
                          const Vec3f& direction) const;

  const Stage& stage_;
  const RenderSettings& settings_;
  View& view_;
  BouncedLight& seen_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_INDIRECT_SURVEYOR_H_
