#include "common/scene/indirect.h"

#include <algorithm>

#include "common/math/bounds.h"
#include "common/scene/checker.h"
#include "common/scene/world.h"

namespace tileray {
namespace {

// False for NaN too.
template <typename T>
bool IsWithin(const Vec3<T>& v, double limit) {
  return Abs(v.x) <= limit && Abs(v.y) <= limit && Abs(v.z) <= limit;
}

constexpr double kBrightest = 1e30;
constexpr double kUnit = 1.001;

}  // namespace

float Radiosity::WeightOfBounce(uint32_t bounce) const {
  float weight = 1;
  for (uint32_t i = 0; i < bounce; ++i) weight *= Abs(brightness) / 2;
  return weight;
}

uint32_t Radiosity::Bounces() const {
  uint32_t bounces = 1;
  while (bounces < recursion_limit &&
         WeightOfBounce(bounces + 1) >= adc_bailout) {
    ++bounces;
  }
  return bounces;
}

void Radiosity::Check(Checker& checker) const {
  checker.Require(count >= 1 && count <= kMaxRadiosityCount,
                  "a sane radiosity count");
  checker.Require(
      recursion_limit >= 1 && recursion_limit <= kMaxRadiosityBounces,
      "a sane recursion_limit");
}

void Photons::Check(Checker& checker) const {
  checker.Require(max_trace_level <= kMaxTraceLevel,
                  "a sane max_trace_level for photons");
  checker.Require(media_steps <= kMaxMediaPhotonSteps,
                  "sane steps for photons in media");
}

void Subsurface::Check(Checker& checker) const {
  checker.Require(diffuse_samples <= kMaxSubsurfaceSamples &&
                      single_samples <= kMaxSubsurfaceSamples,
                  "sane subsurface samples");
}

bool IrradianceSample::IsSound() const {
  return IsWithin(point, Bounds::kFar) && IsWithin(normal, kUnit) &&
         radius > 0 && radius <= Bounds::kFar && IsWithin(mean, kBrightest) &&
         IsWithin(gradient.x, kBrightest) && IsWithin(gradient.y, kBrightest) &&
         IsWithin(gradient.z, kBrightest) && bounce < kMaxRadiosityBounces &&
         std::ranges::all_of(
             walls,
             [](const Vec3f& wall) { return IsWithin(wall, Bounds::kFar); });
}

void IrradianceSample::Check(Checker& checker) const {
  checker.Require(IsSound(), "a sound radiosity sample");
}

bool PhotonCluster::IsSound() const {
  return IsWithin(point, Bounds::kFar) && IsWithin(normal, kUnit) &&
         IsWithin(to_light, kUnit) && IsWithin(power, kBrightest) && count > 0;
}

void PhotonCluster::Check(Checker& checker) const {
  checker.Require(IsSound(), "sound photons");
}

void AddIndirectTables(TableRegistry& registry) {
  registry.Add<Radiosity>("radiosity settings");
  registry.Add<Photons>("photon settings");
  registry.Add<Subsurface>("subsurface settings");
  registry.Add<IrradianceSample>("radiosity samples");
  registry.Add<PhotonCluster>("photons");
}

}  // namespace tileray
