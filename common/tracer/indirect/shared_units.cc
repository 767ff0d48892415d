#include "common/tracer/indirect/shared_units.h"

#include <algorithm>
#include <vector>

#include "common/tracer/indirect/bounced_light.h"
#include "common/tracer/indirect/indirect_light.h"
#include "common/tracer/indirect/photon_shooter.h"
#include "common/tracer/indirect/shared_light.h"
#include "common/tracer/sampling/random.h"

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

std::string SharedUnits::Run(uint32_t pass, uint32_t unit,
                             const std::atomic<bool>& cancelled) {
  const SharedLight* shared = stage_.shared;
  const SharedPass* plan = shared == nullptr ? nullptr : shared->OpenPass(pass);
  if (plan == nullptr || unit >= plan->units) return {};
  switch (plan->kind) {
    case SharedPass::Kind::kPhotons:
      if (!shooter_) shooter_ = std::make_unique<PhotonShooter>(stage_);
      return Pack(shooter_->Shoot(unit, plan->units, cancelled));
    case SharedPass::Kind::kPhotonRadii:
      return Pack(shared->photons().FindRadii(unit, plan->units));
    case SharedPass::Kind::kRadiosity:
      tracer_.Watch(cancelled);
      return SurveyBlock(unit);
  }
  return {};
}

std::string SharedUnits::SurveyBlock(uint32_t unit) {
  const Survey& survey = stage_.shared->open_survey();
  if (survey.skips_settled && !stage_.shared->WasUnsettled(unit)) return {};
  BouncedLight& bounced = *tracer_.indirect()->bounced();
  // A loaded cache has only its gaps filled.
  constexpr float kGap = 0.05F;
  bounced.BeginSurvey(
      stage_.scene.All<IrradianceSample>().empty() ? survey.coverage : kGap);

  const uint32_t side = survey.block_side;
  const uint32_t left = unit % survey.columns * side;
  const uint32_t top = unit / survey.columns * side;
  std::vector<Places> places;
  std::vector<Radiance> seen(PathTracer::kBatchPackets);
  for (uint32_t first = 0; first < side * side; first += kLanes) {
    // In strips four high, so that a packet is nearly square.
    const UInt index = UInt::Index() + first;
    const uint32_t high = std::min(side, 4U);
    const UInt strip = index / (side * high);
    const UInt within = index - strip * (side * high);
    const UInt column = within / high + left;
    const UInt row = strip * high + (within & (high - 1)) + top;
    // Jittered, so that no row of thin things is missed by every survey.
    const UInt seed = Mix(Mix(column, row), side * survey.blocks_along);
    const auto place = [&](const UInt& cell, const Float& random) {
      return (Double(Int(cell)) + Double(0.25F + random * 0.5F)) *
             survey.spacing;
    };
    const Double x = place(column, Uniform(seed));
    const Double y = place(row, SecondUniform(seed));
    places.push_back({x - 0.5, y - 0.5,
                      (index < side * side) & (x < 1.0 * settings_.width) &
                          (y < 1.0 * settings_.height)});
    if (places.size() == seen.size() || first + kLanes >= side * side) {
      view_.Look(places, std::span(seen).first(places.size()));
      places.clear();
    }
  }
  return Pack(bounced.EndSurvey());
}

}  // namespace tileray
