#include "common/scene/media.h"

#include "common/scene/checker.h"
#include "common/scene/textures.h"

namespace tileray {

void Density::Check(Checker& checker) const { checker.Link(pigment); }

void Medium::Check(Checker& checker) const {
  checker.Require(
      phase >= Phase::kIsotropic && phase <= Phase::kHenyeyGreenstein,
      "a kind of scattering");
  checker.Require(method >= Method::kRandom && method <= Method::kAdaptive,
                  "a way to sample media");
  checker.Require(intervals >= 1 && intervals <= kMaxMediaIntervals,
                  "sane media intervals");
  checker.Require(min_samples >= 1 && min_samples <= max_samples &&
                      max_samples <= kMaxMediaSamples,
                  "sane media samples");
  checker.Require(aa_level >= 1 && aa_level <= kMaxMediaAaLevel,
                  "a sane aa_level");
  checker.Link(densities);
}

void Atmosphere::Check(Checker& checker) const { checker.Link(media); }

void AddMediaTables(TableRegistry& registry) {
  registry.Add<Density>("densities");
  registry.Add<Medium>("media");
  registry.Add<Atmosphere>("atmospheres");
}

}  // namespace tileray
