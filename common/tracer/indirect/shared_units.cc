#include "common/tracer/indirect/shared_units.h"

#include <vector>

#include "common/tracer/caches/shared_light.h"
#include "common/tracer/indirect/indirect_light.h"
#include "common/tracer/indirect/photon_shooter.h"
#include "common/tracer/indirect/surveyor.h"

namespace tileray {
namespace {

template <typename Record>
std::string Pack(const std::vector<Record>& records) {
  const auto* bytes = reinterpret_cast<const char*>(records.data());
  return {bytes, bytes + records.size() * sizeof(Record)};
}

}  // namespace

SharedUnits::SharedUnits(const Stage& stage, const RenderSettings& settings,
                         PathTracer& tracer, View& view)
    : stage_(stage), settings_(settings), tracer_(tracer), view_(view) {}

SharedUnits::~SharedUnits() = default;

uint64_t SharedUnits::rays() const { return shooter_ ? shooter_->rays() : 0; }

std::string SharedUnits::Run(uint32_t pass, uint32_t unit, Slice slice) {
  const SharedLight* shared = stage_.shared;
  const SharedPass* plan = shared == nullptr ? nullptr : shared->OpenPass(pass);
  if (plan == nullptr || unit >= plan->units) return {};
  switch (plan->kind) {
    case SharedPass::Kind::kPhotons:
      if (!shooter_) shooter_ = std::make_unique<PhotonShooter>(stage_);
      return Pack(shooter_->Shoot(unit, plan->units));
    case SharedPass::Kind::kPhotonRadii:
      return Pack(shared->photons().FindRadii(unit, plan->units));
    case SharedPass::Kind::kBrightSpots:
      return Pack(MakeSurveyor().FindGlints(shared->open_survey(), unit));
    case SharedPass::Kind::kRadiosity:
      if (shared->IsSettled(unit)) return {};
      return Pack(
          MakeSurveyor().TakeSamples(shared->open_survey(), unit, slice));
  }
  return {};
}

Surveyor SharedUnits::MakeSurveyor() {
  return {stage_, settings_, view_, *IndirectLight::BouncedLightOf(tracer_)};
}

}  // namespace tileray
