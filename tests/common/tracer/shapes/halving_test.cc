#include "common/tracer/shapes/curved/halving.h"

#include <cmath>
#include <memory>
#include <optional>
#include <random>
#include <string>

#include "absl/strings/str_cat.h"
#include "common/tracer/built_stage.h"
#include "gtest/gtest.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

constexpr double kAccuracy = 1e-3;
constexpr double kLength = 4;

// The rule itself, one piece after another.
struct PlainSearch {
  double ValueAt(double t) const {
    return sign *
           functions.Evaluate({0}, origin + direction * t, Mask(true))[0];
  }

  std::optional<double> Root(double a, double b) const {
    if (b - a < kAccuracy) {
      return ValueAt(b) < 0 ? std::optional(b) : std::nullopt;
    }
    if (!(ValueAt(a) + ValueAt(b) < steepness * (b - a))) return std::nullopt;
    const std::optional<double> near = Root(a, (a + b) / 2);
    return near ? near : Root((a + b) / 2, b);
  }

  const Functions& functions;
  Vec3d origin, direction;
  double sign, steepness;
};

TEST(HalvingTest, FindsTheRootThatAPlainRecursionFinds) {
  const std::shared_ptr<const Scene> scene = ParseText(
      "isosurface { function { y - 0.3 * sin(5 * x) * cos(4 * z) } }");
  const BuiltStage stage(*scene);
  const SlopeBound proven = BoundSlope(*scene, (*scene)[Id<Function>{0}],
                                       Bounds::Around({}, {5, 5, 5}), 2);
  ASSERT_LT(proven.radius, 3);
  std::mt19937 random(1);
  std::uniform_real_distribution<double> uniform(-1, 1);
  const auto any = [&](int) { return uniform(random); };
  int roots = 0;
  // Too small, enough, and so large that the pieces fill many batches.
  for (const double steepness : {0.7, 2.5, 150.0}) {
    for (int round = 0; round < 160 / kLanes; ++round) {
      const Rays rays = {
          {Generate(any), Generate(any), Generate(any)},
          Normalize(Vec3<Double>{Generate(any), Generate(any), Generate(any)})};
      const Mask all(true);
      const Double first = stage.functions->Evaluate({0}, rays.origin, all);
      const HalvingSearch search = {
          .span = {0, kLength},
          .sign = Select(first < 0, Double(-1), 1),
          .first_value = first,
          .last_value = stage.functions->Evaluate({0}, rays.At(kLength), all),
          .steepness = steepness,
          .before = kInfinity,
          .any_root = Mask(false),
          .precision = Precision::kDouble,
          .slope = round % 2 == 0 ? SlopeBound() : proven};
      Double root = -1;
      SearchByHalving(*stage.functions, scene->All<Isosurface>()[0], rays,
                      search, all, root);
      for (int lane = 0; lane < kLanes; ++lane) {
        const PlainSearch plain = {*stage.functions, GetLane(rays.origin, lane),
                                   GetLane(rays.direction, lane),
                                   search.sign[lane], steepness};
        const std::optional<double> expected = plain.Root(0, kLength);
        roots += static_cast<int>(expected.has_value());
        EXPECT_NEAR(root[lane], expected.value_or(-1), 1e-12) << steepness;
      }
    }
  }
  EXPECT_GT(roots, 150);
}

TEST(HalvingTest, NoiseOfAnyHeightIsFoundToWithinTheAccuracy) {
  for (const std::string height : {"1", "1e5"}) {
    const std::string misses =
        DebugOutput(absl::StrCat("#declare H = ", height, R"(;
        #declare Noise = function { internal(76) }
        #declare Land = function { y - H * Noise(x / H, 0, z / H) }
        #declare Shape = isosurface { function { Land(x, y, z) } max_gradient 2
                                      contained_by { box { -2 * H, 2 * H } } }
        #declare Misses = 0;
        #for (I, 1, 20)
          #declare P = trace(Shape, <I / 11, 3, 0.3> * H, -y);
          #declare Depth = -Land(P.x, P.y, P.z);
          #declare Misses = Misses + (Depth < -1e-5 | Depth > 1.01e-3);
        #end
        #debug str(Misses, 0, 0))"));
    EXPECT_EQ(misses, "0") << height;
  }
}

}  // namespace
}  // namespace tileray
