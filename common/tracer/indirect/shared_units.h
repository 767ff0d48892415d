#ifndef COMMON_TRACER_INDIRECT_SHARED_UNITS_H_
#define COMMON_TRACER_INDIRECT_SHARED_UNITS_H_

#include <cstdint>
#include <memory>
#include <string>

#include "common/scene/render_settings.h"
#include "common/scene/shared_passes.h"
#include "common/tracer/cameras/view.h"
#include "common/tracer/core/stage.h"
#include "common/tracer/paths/path_tracer.h"

namespace tileray {

class PhotonShooter;
class Surveyor;

// Does the units of the shared passes. One thread's.
class SharedUnits {
 public:
  // `view` looks through `tracer`.
  SharedUnits(const Stage& stage, const RenderSettings& settings,
              PathTracer& tracer, View& view);
  ~SharedUnits();

  // As Painter::RunSharedUnit. A result is an array of records.
  std::string Run(uint32_t pass, uint32_t unit, Slice slice);

  // Those that `tracer` has not counted.
  uint64_t rays() const;

 private:
  Surveyor MakeSurveyor();

  const Stage& stage_;
  const RenderSettings& settings_;
  PathTracer& tracer_;
  View& view_;
  std::unique_ptr<PhotonShooter> shooter_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_INDIRECT_SHARED_UNITS_H_
