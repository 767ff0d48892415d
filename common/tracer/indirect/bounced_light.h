#ifndef COMMON_TRACER_INDIRECT_BOUNCED_LIGHT_H_
#define COMMON_TRACER_INDIRECT_BOUNCED_LIGHT_H_

#include <cstdint>
#include <vector>

#include "common/scene/indirect.h"
#include "common/tracer/caches/gather_cache.h"
#include "common/tracer/caches/irradiance_cache.h"
#include "common/tracer/core/stage.h"
#include "common/tracer/indirect/gatherer.h"
#include "common/tracer/shading/indirect_shading.h"

namespace tileray {

// Radiosity at the hits of one PathTracer, from the cache of their bounce.
// Where that has a gap, a hit of the camera gathers its own light, and a hit of
// a gather sends one ray on, which is right on average.
class BouncedLight {
 public:
  // What Shade does.
  enum class Task : uint8_t {
    kShade,
    kLeaveDark,
    // These two give black, and the lights need not be looked at either.
    kScout,     // Sends one ray on, for the survey of a later bounce.
    kNoteGaps,  // Notes the hits that the cache covers too little.
  };

  // For hits with `bounce` diffuse bounces behind them.
  BouncedLight(const Stage& stage, const Radiosity& radiosity, uint32_t bounce);

  Gatherer& gatherer() { return gatherer_; }
  // That of the hits of its gathers; null after the last bounce.
  BouncedLight* next();

  // What it adds to the hits' colours.
  Vec3<Float> Shade(const ShadedHits& shaded);

  void SetTask(Task task, float wanted_coverage = 0);
  bool is_surveying() const { return task_ >= Task::kScout; }
  // What has been noted since the last call, in a fixed order.
  std::vector<Gatherer::Site> TakeGaps();

 private:
  // One side of some hits.
  struct Side {
    const Vec3<Double>& points;
    Vec3<Float> normals;
    UInt seed;
    Float prominence;      // How much each shows in its pixel.
    Int extra_brilliance;  // As in IrradianceSample.
  };

  // The part of light from all around that a side of a finish gives back.
  float DiffuseOf(const Finish& finish, bool back) const;
  // That of each hit's top layer, if radiosity heeds it.
  Int ExtraBrilliance(const ShadedHits& shaded) const;

  Vec3<Float> ShadeSide(const ShadedHits& shaded, bool back);
  void NoteGaps(const Side& side, Mask lanes);
  Vec3<Float> FindForGather(const Side& side, Mask lanes);
  Irradiance Find(const Side& side, Mask lanes);
  void GatherOwn(const Side& side, Mask lanes, Irradiance& light);

  const Radiosity& radiosity_;
  const IrradianceCache& cache_;
  const GatherCache* const gather_cache_;  // Takes its place after bounce 0.
  Gatherer gatherer_;
  Task task_ = Task::kShade;
  float wanted_coverage_ = 0;
  std::vector<Gatherer::Site> gaps_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_INDIRECT_BOUNCED_LIGHT_H_
