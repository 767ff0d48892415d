#ifndef COMMON_TRACER_INDIRECT_BOUNCED_LIGHT_H_
#define COMMON_TRACER_INDIRECT_BOUNCED_LIGHT_H_

#include <cstdint>
#include <vector>

#include "common/scene/indirect.h"
#include "common/tracer/indirect/gatherer.h"
#include "common/tracer/indirect/irradiance_cache.h"
#include "common/tracer/indirect/shaded_hits.h"
#include "common/tracer/stage.h"

namespace tileray {

// Radiosity. What the camera sees reads the cache; what a gathering ray sees
// sends one ray on, so deeper bounces need no cache of their own.
class BouncedLight {
 public:
  // For hits with `bounce` diffuse bounces behind them.
  BouncedLight(const Stage& stage, const Radiosity& radiosity, uint32_t bounce);

  Gatherer& gatherer() { return gatherer_; }

  // What it adds to the hits' colours.
  Vec3<Float> Shade(const ShadedHits& shaded);

  // Until the survey ends, Shade gives black, and notes the hits whose coverage
  // by the cache is less than this.
  void BeginSurvey(float coverage);
  bool is_surveying() const { return wanted_coverage_ > 0; }
  // New samples for those hits, in a fixed order.
  std::vector<IrradianceSample> EndSurvey();

 private:
  Vec3<Float> ShadeSide(const ShadedHits& shaded, bool back);
  // `prominence` is how much each hit shows in its pixel.
  Irradiance Find(const Vec3<Double>& points, const Vec3<Float>& normals,
                  const UInt& seed, const Float& prominence, Mask lanes);
  void Note(const Vec3<Double>& points, const Vec3<Float>& normals,
            const UInt& seed, Mask lanes);
  void DropTwins();

  const Radiosity& radiosity_;
  const IrradianceCache* const cache_;  // Null after the first bounce.
  Gatherer gatherer_;
  float wanted_coverage_ = 0;
  std::vector<Gatherer::Site> sites_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_INDIRECT_BOUNCED_LIGHT_H_
