#include "common/tracer/caches/shared_light.h"

#include <algorithm>
#include <cstring>
#include <optional>

namespace tileray {
namespace {

// The records of all units, if they are whole.
template <typename Record>
std::optional<std::vector<Record>> Unpack(
    std::span<const std::string> results) {
  size_t bytes = 0;
  for (const std::string& result : results) {
    if (result.size() % sizeof(Record) != 0) return std::nullopt;
    bytes += result.size();
  }
  if (bytes / sizeof(Record) > INT32_MAX) return std::nullopt;
  std::vector<Record> records(bytes / sizeof(Record));
  auto* next = reinterpret_cast<char*>(records.data());
  for (const std::string& result : results) {
    next = std::ranges::copy(result, next).out;
  }
  if constexpr (requires { &Record::IsSound; }) {
    if (!std::ranges::all_of(records, &Record::IsSound)) return std::nullopt;
  }
  return records;
}

}  // namespace

std::unique_ptr<SharedLight> SharedLight::Make(const Stage& stage,
                                               const RenderSettings& settings) {
  if (PlanSharedPasses(stage.scene, settings).empty()) return nullptr;
  return std::make_unique<SharedLight>(stage, settings);
}

SharedLight::SharedLight(const Stage& stage, const RenderSettings& settings)
    : plan_(PlanSharedPasses(stage.scene, settings)),
      radiosity_(SettingsOf<Radiosity>(stage)) {
  if (radiosity_ != nullptr) {
    surveys_ = PlanSurveys(*radiosity_, settings);
    irradiance_ = std::make_unique<IrradianceCache>(
        *radiosity_, ReuseRule(stage, *radiosity_, settings, 0));
    for (uint32_t bounce = 1; bounce < radiosity_->Bounces(); ++bounce) {
      gather_caches_.emplace_back(
          ReuseRule(stage, *radiosity_, settings, bounce));
    }
    AddSamples(stage.scene.All<IrradianceSample>());
  }
  if (plan_.front().kind != SharedPass::Kind::kBrightSpots) {
    const Photons& photons = *SettingsOf<Photons>(stage);
    beams_ = std::make_unique<PhotonBeams>(stage, photons);
    photons_ =
        std::make_unique<PhotonMap>(photons, beams_->center(), stage.threads);
    photons_->Store(stage.scene.All<PhotonCluster>());
  }
}

void SharedLight::AddSamples(std::span<const IrradianceSample> samples) {
  irradiance_->Add(samples);
  for (GatherCache& cache : gather_caches_) cache.Add(samples);
}

bool SharedLight::Accept(std::span<const std::string> results) {
  const SharedPass* pass = OpenPass(accepted_);
  if (pass == nullptr || results.size() != pass->units) return false;
  switch (pass->kind) {
    case SharedPass::Kind::kPhotons: {
      const auto clusters = Unpack<PhotonCluster>(results);
      if (!clusters) return false;
      photons_->Store(*clusters);
      break;
    }
    case SharedPass::Kind::kPhotonRadii: {
      const auto radii = Unpack<float>(results);
      if (!radii || !photons_->SetRadii(*radii)) return false;
      if (radiosity_ != nullptr) {
        coarse_photons_ =
            std::make_unique<CoarsePhotons>(*photons_, radiosity_->count);
      }
      break;
    }
    case SharedPass::Kind::kBrightSpots: {
      auto glints = Unpack<Glint>(results);
      if (!glints) return false;
      bright_spots_ = BrightSpots(*std::move(glints));
      ++surveyed_;
      break;
    }
    case SharedPass::Kind::kRadiosity: {
      const auto samples = Unpack<IrradianceSample>(results);
      if (!samples) return false;
      AddSamples(*samples);
      unsettled_.clear();
      for (const std::string& result : results) {
        unsettled_.push_back(!result.empty());
      }
      ++surveyed_;
      break;
    }
  }
  ++accepted_;
  return true;
}

bool SharedLight::IsSettled(uint32_t unit) const {
  const Survey& now = open_survey();
  if (!now.skips_settled) return false;
  const Survey& last = surveys_[surveyed_ - 1];
  const uint32_t finer = now.blocks_along / last.blocks_along;
  const uint32_t column =
      std::min(unit % now.columns / finer, last.columns - 1);
  const uint32_t row = std::min(unit / now.columns / finer, last.rows - 1);
  return !unsettled_[row * last.columns + column];
}

}  // namespace tileray
