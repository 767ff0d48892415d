#include "common/tracer/cameras/lens.h"

#include <algorithm>
#include <cmath>

#include "common/tracer/core/random.h"
#include "common/tracer/core/stopping_rule.h"
#include "common/tracer/patterns/textures.h"

namespace tileray {
namespace {

double RadicalInverse(uint32_t index, uint32_t base) {
  double value = 0;
  for (double digit = 1.0 / base; index > 0; index /= base, digit /= base) {
    value += digit * (index % base);
  }
  return value;
}

Vec2d Halton(uint32_t index) {
  return {RadicalInverse(index, 2) - 0.5, RadicalInverse(index, 3) - 0.5};
}

// Whole hexagonal rings that fill the lens, each batch spread over all of it.
std::vector<Vec2d> HexagonalPoints(int rings) {
  const double spacing = 1 / (std::numbers::sqrt3 * (rings + 1));
  std::vector<Vec2d> points = {{0, 0}};
  for (int place = 0; place < rings; ++place) {
    for (int ring = rings; ring > place; --ring) {
      for (int side = 0; side < 6; ++side) {
        const double corner = side * kPi / 3;
        const double edge = corner + 2 * kPi / 3;
        points.push_back({spacing * (ring * Cos(corner) + place * Cos(edge)),
                          spacing * (ring * Sin(corner) + place * Sin(edge))});
      }
    }
  }
  // Middling radii first, so that stopping early does not change the blur's
  // size.
  const auto oddness = [](const Vec2d& it) {
    return std::lround(1e6 * Abs(Sqrt(it.x * it.x + it.y * it.y) - 0.34));
  };
  std::ranges::stable_sort(points.begin() + 1, points.end(), {}, oddness);
  return points;
}

std::vector<Vec2d> DiscPoints(uint32_t count) {
  std::vector<Vec2d> points = {
      {-0.25, 0.25}, {0.25, 0.25}, {-0.25, -0.25}, {0.25, -0.25}};
  if (count >= 7)
    points = HexagonalPoints(count >= 37 ? 3 : count >= 19 ? 2 : 1);
  for (uint32_t index = 1; points.size() < count; ++index) {
    const Vec2d point = Halton(index);
    if (point.x * point.x + point.y * point.y <= 0.25) points.push_back(point);
  }
  points.resize(count);
  return points;
}

// Points of the unit square, as dense as the pigment is bright.
std::vector<Vec2d> BokehPoints(const Stage& stage, Id<Pigment> bokeh,
                               uint32_t count) {
  constexpr uint32_t kTriesForAPoint = 200;
  std::vector<Vec2d> points;
  for (uint32_t index = 1; points.size() < count; ++index) {
    const Vec2d point = Halton(index);
    const Vec3d place = {point.x + 0.5, point.y + 0.5, 0};
    const float density =
        Grey(stage.textures->PigmentAt(bokeh, place, Mask::First(1)).rgb)[0];
    if (density > RadicalInverse(index, 5) ||
        index > kTriesForAPoint * (points.size() + 1)) {
      points.push_back(point);
    }
  }
  return points;
}

}  // namespace

Lens::Lens(const Stage& stage, const Camera& camera)
    : camera_(camera),
      right_(Normalize(Cross(camera.up, camera.direction))),
      up_(Normalize(Cross(camera.direction, right_))),
      points_(camera.bokeh
                  ? BokehPoints(stage, camera.bokeh, camera.max_blur_samples)
                  : DiscPoints(camera.max_blur_samples)),
      jitter_(0.5 / Sqrt(static_cast<double>(points_.size()))),
      settled_variances_(SettledVariances(camera.max_blur_samples,
                                          camera.blur_variance,
                                          camera.blur_confidence)) {
  for (uint32_t taken = 1;
       taken < camera.min_blur_samples && taken <= max_samples(); ++taken) {
    settled_variances_[taken - 1] = -1;
  }
}

uint32_t Lens::BatchEnd(uint32_t taken) const {
  uint32_t batch = 4;
  if (taken == 0 && max_samples() >= 7) batch = 7;
  if ((taken == 7 || taken == 13) && max_samples() >= 19) batch = 6;
  return std::min(taken + batch, max_samples());
}

Vec2<Double> Lens::PixelOffset(uint32_t sample, const UInt& seed) {
  // A lattice with a random shift covers the pixel more evenly than chance.
  const UInt step =
      seed + ((sample * 0xc13fU) << 16) + ((sample * 0x91e1U) & 0xffff);
  constexpr float kCorner = 0.5F + 1.0F / 32;
  return {Double(Uniform(step) - kCorner),
          Double(SecondUniform(step) - kCorner)};
}

void Lens::Focus(uint32_t sample, const UInt& seed, Rays& rays) const {
  const UInt shake = SeedFor(seed, Purpose::kLens, sample);
  const Vec2d point = points_[sample];
  const Double across = point.x + Double(2 * Uniform(shake) - 1) * jitter_;
  const Double upward =
      point.y + Double(2 * SecondUniform(shake) - 1) * jitter_;
  const Vec3<Double> shift =
      (right_ * across + up_ * upward) * Double(camera_.aperture / 2);
  rays = {rays.origin + shift,
          rays.direction *
                  Double(camera_.focal_distance / Length(camera_.direction)) -
              shift};
}

}  // namespace tileray
