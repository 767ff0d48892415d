// Variance is least when rays are as dense as the root mean square of what they
// see. In a cone that takes the part w of the plain rays, of which the part a
// see a contrast c, that is c sqrt(a / w) times the plain density, and so
// sqrt(c^2 a w) rays for each plain one: the spot's demand.

#include "common/tracer/caches/bright_spots.h"

#include <algorithm>
#include <array>
#include <functional>

#include "common/math/bounds.h"
#include "common/tracer/accel/largest_axis.h"

namespace tileray {
namespace {

constexpr size_t kMaxSpots = GuideCones::kMost;
constexpr int kMaxDepth = 12;
// One cone's rays are spread more evenly than those of two.
constexpr double kSplitPenalty = 1.15;
constexpr double kMargin = 5;
// The part of the demand that is met, and the most rays for each plain one.
constexpr double kGuidedPart = 0.5;
// Floats cannot aim within a narrower cone.
constexpr float kLeastHeight = 2e-5F;

}  // namespace

bool Glint::IsSound() const {
  return Length(point) <= Bounds::kFar && distance > 0 &&
         distance <= Bounds::kFar && share > 0 && share <= 1 && contrast > 0 &&
         contrast <= 1e9F;
}

void GuideCones::Add(const Cone& cone, uint32_t count) {
  for (int axis = 0; axis < 3; ++axis) axes_[axis][size_] = cone.axis[axis];
  heights_[size_] = cone.height;
  densities_[size_] = static_cast<float>(cone.rays) /
                      (2 * static_cast<float>(count) * cone.height);
  rays_[size_++] = cone.rays;
}

BrightSpots::BrightSpots(std::vector<Glint> glints) {
  const auto sky = std::ranges::stable_partition(
      glints, [](const Glint& glint) { return glint.is_sky == 0; });
  // Until the spots that there is no room for hardly matter.
  for (double penalty = kSplitPenalty;; penalty *= kSplitPenalty) {
    spots_.clear();
    double total = 0;
    for (const std::span<Glint> part :
         {std::span(glints.begin(), sky.begin()), std::span<Glint>(sky)}) {
      if (!part.empty()) total += Cluster(part, penalty, 0);
    }
    std::ranges::stable_sort(spots_, std::greater(), &Spot::demand);
    if (spots_.size() <= kMaxSpots) break;
    spots_.resize(kMaxSpots);
    double kept = 0;
    for (const Spot& spot : spots_) kept += spot.demand;
    if (kept > 0.95 * total) break;
  }
}

BrightSpots::Spot BrightSpots::Enclose(std::span<const Glint> glints) {
  Vec3d low = glints.front().point;
  Vec3d high = low;
  double area = 0;
  double strength = 0;
  double weight = 0;
  for (const Glint& glint : glints) {
    low = Min(low, glint.point);
    high = Max(high, glint.point);
    const double distance_sq = double{glint.distance} * glint.distance;
    const double part = double{glint.share} * glint.contrast * glint.contrast;
    area += glint.share * distance_sq;
    strength += part * distance_sq;
    weight += part;
  }
  const Vec3d center = (low + high) * 0.5;
  double radius = 0;
  for (const Glint& glint : glints) {
    radius = Max(radius, Length(glint.point - center));
  }
  // What is bright goes on past the outermost glint, by a few of their
  // spacings.
  radius += kMargin * Sqrt(area / static_cast<double>(glints.size()));
  return {center, radius, strength, weight * radius / Sqrt(strength),
          glints.front().is_sky != 0};
}

double BrightSpots::Cluster(std::span<Glint> glints, double penalty,
                            int depth) {
  const Spot whole = Enclose(glints);
  const size_t before = spots_.size();
  Vec3d width = {0, 0, 0};
  for (const Glint& glint : glints) {
    width = Max(width, Abs(glint.point - whole.center));
  }
  const int axis = LargestAxis(width);
  const size_t above =
      std::ranges::stable_partition(glints, [&](const Glint& glint) {
        return glint.point[axis] < whole.center[axis];
      }).size();
  if (depth < kMaxDepth && above > 0 && above < glints.size()) {
    double demand =
        Cluster(glints.first(glints.size() - above), penalty, depth + 1);
    demand += Cluster(glints.last(above), penalty, depth + 1);
    if (demand * penalty < whole.demand) return demand;
    spots_.resize(before);
  }
  spots_.push_back(whole);
  return whole.demand;
}

GuideCones BrightSpots::ConesFrom(const Vec3d& point, const Vec3f& normal,
                                  uint32_t count) const {
  std::array<GuideCones::Cone, kMaxSpots> seen;
  std::array<double, kMaxSpots> demands;
  size_t found = 0;
  double total = 0;
  for (const Spot& spot : spots_) {
    const Vec3d way = spot.is_sky ? spot.center : spot.center - point;
    const double distance = Length(way);
    const double sine = spot.radius / distance;
    if (!(sine < 0.9)) continue;
    const Vec3f axis = Convert<float>(way / distance);
    const double cosine = Min(Dot(axis, normal) + sine / 2, 1.0);
    // The glints' shares were thinned by cosines, of a half on average.
    const double demand = Sqrt(2 * spot.strength) / distance * sine * cosine;
    // It must at least double the density of the rays in the cone.
    if (!(cosine > 0 && demand > sine * sine * cosine)) continue;
    seen[found] = {
        axis, Max(static_cast<float>(1 - Sqrt(1 - sine * sine)), kLeastHeight)};
    demands[found++] = demand;
    total += demand;
  }
  const double rays = count * kGuidedPart / Max(total, 1.0);
  GuideCones cones;
  for (size_t i = 0; i < found; ++i) {
    seen[i].rays = static_cast<uint32_t>(demands[i] * rays + 0.7);
    if (seen[i].rays > 0) cones.Add(seen[i], count);
  }
  return cones;
}

}  // namespace tileray
