#include "common/tracer/functions/slope_bound.h"

#include <array>
#include <memory>
#include <random>

#include "absl/strings/str_cat.h"
#include "common/math/lane_noise.h"
#include "common/scene/curved_shapes.h"
#include "common/tracer/built_stage.h"
#include "common/tracer/functions/functions.h"
#include "gtest/gtest.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

std::shared_ptr<const Scene> SceneOf(const char* formula) {
  return ParseText(absl::StrCat("#declare Noise = function { internal(76) }",
                                "isosurface { function { ", formula, " } }"));
}

SlopeBound BoundOf(const Scene& scene) {
  const Isosurface& surface = scene.All<Isosurface>().front();
  return BoundSlope(scene, scene[surface.function], surface.container, 2);
}

TEST(SlopeBoundTest, HoldsTheSlopeBetweenAnyTwoPoints) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> uniform(-0.99, 0.99);
  const auto any = [&](int) { return uniform(random); };
  for (const char* formula :
       {"y - 0.2 * Noise(2 * x, 3 * y + z, 7 * z)", "x * y * z - 2 * x",
        "z + 0.3 * sin(5 * x) * cos(4 * y)", "max(x, min(-y, 0.2), abs(z))",
        "x / (y - 3) + atan(4 * z)", "1 - x / 3 - Noise(x * x, sin(y), 0)"}) {
    const auto scene = SceneOf(formula);
    const BuiltStage stage(*scene);
    const SlopeBound bound = BoundOf(*scene);
    ASSERT_LT(bound.radius, 10) << formula;
    const auto at = [&](const Vec3<Double>& points) {
      return stage.functions->Evaluate(
          scene->All<Isosurface>().front().function, points, Mask(true));
    };
    for (int round = 0; round < 4000 / kLanes; ++round) {
      const Vec3<Double> from = {Generate(any), Generate(any), Generate(any)};
      const Vec3<Double> step =
          Vec3<Double>{Generate(any), Generate(any), Generate(any)} * 0.01;
      ASSERT_TRUE(
          All(Abs(at(from + step) - at(from) - Dot(bound.center, step)) <=
              bound.radius * Length(step) + 1e-12))
          << formula;
    }
  }
}

TEST(SlopeBoundTest, ProvesNothingOfWhatMayJump) {
  for (const char* formula : {"y - floor(x)", "y - 1 / x", "select(x, y, z)",
                              "y - (x < 0)", "y - mod(x, 0.3)"}) {
    EXPECT_EQ(BoundOf(*SceneOf(formula)).radius, kInfinity) << formula;
  }
}

// The slope along `way` at a place in a cell, if each corner has the row that
// adds most to it: of the table, and of all unit gradients.
Vec2d WorstSlopes(const Vec3d& place, const Vec3d& way) {
  Vec2d sums = {0, 0};
  for (int index = 0; index < 8; ++index) {
    Vec3d offset, weights, rates;
    for (int axis = 0; axis < 3; ++axis) {
      const double t = place[axis];
      const int side = index >> axis & 1;
      offset[axis] = t - side;
      weights[axis] = 1 - side + (2 * side - 1) * t * t * (3 - 2 * t);
      rates[axis] = (2 * side - 1) * 6 * t * (1 - t);
    }
    const auto [x, y, z] = weights;
    const double rate = Dot(way, rates * Vec3d{y * z, z * x, x * y});
    const Vec3d factors = offset * rate + way * (x * y * z);
    double most = -kInfinity;
    for (const double* row = kLatticeReals.data();
         row != kLatticeReals.data() + 256; ++row) {
      const double slope = row[0] * rate / 2 + row[1] * factors.x +
                           row[2] * factors.y + row[3] * factors.z;
      if (slope > most) most = slope;
    }
    sums = {sums.x + most, sums.y + Length(factors)};
  }
  return sums;
}

TEST(SlopeBoundTest, NoCellOfNoiseIsSteeperThanItsBound) {
  // Climbs from many starts.
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  const auto noise = [&] {
    return Vec3d{normal(random), normal(random), normal(random)};
  };
  Vec2d steepest = {0, 0};
  for (int start = 0; start < 40; ++start) {
    Vec3d place = {0.5, 0.5, 0.5};
    Vec3d way = Normalize(noise());
    double best = 0;
    for (int step = 1; step < 150; ++step) {
      const Vec3d there =
          Min(Max(place + noise() / step, Vec3d{0, 0, 0}), Vec3d{1, 1, 1});
      const Vec3d turned = Normalize(way + noise() * (4.0 / step));
      const Vec2d slopes = WorstSlopes(there, turned);
      steepest = {Max(steepest.x, slopes.x), Max(steepest.y, slopes.y)};
      const double slope = start % 4 == 0 ? slopes.y : slopes.x;
      if (slope > best) best = slope, place = there, way = turned;
    }
  }
  const std::array<double, 3> found = {steepest.x, steepest.x * 0.48985582,
                                       steepest.y * 1.59 / 2};
  for (uint32_t generator = 1; generator <= 3; ++generator) {
    EXPECT_LT(found[generator - 1] * 1.01, SteepestNoise(generator));
    EXPECT_GT(found[generator - 1] * 1.1, SteepestNoise(generator));
  }
}

}  // namespace
}  // namespace tileray
