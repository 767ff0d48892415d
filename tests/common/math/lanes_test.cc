#include "common/math/lanes.h"

#include <cmath>
#include <vector>

#include "common/math/bounds.h"
#include "common/math/lane_math.h"
#include "common/math/scalar_math.h"
#include "common/math/transform.h"
#include "common/math/vec.h"
#include "gtest/gtest.h"

namespace tileray {
namespace {

TEST(LanesTest, OneMaskSelectsAmongDoublesAndFloats) {
  const Mask low = Double::Index() < 2;
  EXPECT_EQ(low.Bits(), 3U);
  EXPECT_EQ(Select(low, Float(1), 2)[1], 1);
  EXPECT_EQ(Select(low, Double(1), 2)[2], 2);
  EXPECT_EQ(Mask::FromBits(5).Bits(), 5U);
  EXPECT_EQ(Count(Mask::First(3)), 3);
}

TEST(LanesTest, ToIntSaturates) {
  EXPECT_EQ(ToInt(Double(-2.7))[0], -2);
  EXPECT_EQ(ToInt(Double(1e30))[0], 2147483520);
  EXPECT_EQ(ToInt(Float(NAN))[0], -2147483520);
}

TEST(LanesTest, EachDistinctKeyIsVisitedOnce) {
  std::vector<int> counts;
  ForEachDistinct(Int::Index() & 1, Mask::First(3),
                  [&](int, Mask lanes) { counts.push_back(Count(lanes)); });
  EXPECT_EQ(counts, (std::vector{2, 1}));
}

TEST(LanesTest, VectorsMixWithPlainOnes) {
  const Vec3<Double> ones = Vec3d{1, 1, 1};
  const Vec3<Double> sum = ones * Double::Index() + Vec3d{1, 2, 3} * 2;
  EXPECT_EQ(GetLane(sum, 1), (Vec3d{3, 5, 7}));
  EXPECT_EQ(GetLane(Select(Mask::First(1), sum, ones), 1), (Vec3d{1, 1, 1}));
}

TEST(LaneMathTest, FastPowIsGoodToAMillionth) {
  for (int step = 1; step < 2000; ++step) {
    const float base = static_cast<float>(step) / 1000;
    for (const float exponent : {0.0F, 1 / 2.4F, 1.0F, 2.2F}) {
      const double exact = std::pow(static_cast<double>(base), exponent);
      ASSERT_NEAR(FastPow(base, exponent)[0], exact, 2e-6 * exact);
    }
  }
  EXPECT_EQ(FastPow(0, 2)[0], 0);
  EXPECT_EQ(FastPow(0, 0)[0], 1);
}

TEST(LaneMathTest, EveryLaneGetsItsOwnAnswer) {
  const Double powers = Pow(Double(2), Double::Index());
  EXPECT_EQ(powers[kLanes - 1], 1 << (kLanes - 1));
  EXPECT_NEAR(Sin(Double(kPi / 6))[1], 0.5, 1e-15);
}

TEST(TransformTest, RotationIsLeftHandedAndInvertible) {
  const Transform turn =
      Transform::Rotation({0, 90, 0}).Then(Transform::Translation({0, 1, 0}));
  const Vec3d moved = turn.to_world.Point(Vec3d{1, 0, 0});
  EXPECT_LT(Length(moved - Vec3d{0, 1, -1}), 1e-15);
  const Affine inverse = Transform::FromMatrix(turn.to_world)->to_local;
  EXPECT_LT(Length(inverse.Point(moved) - Vec3d{1, 0, 0}), 1e-15);
}

TEST(BoundsTest, EndlessSidesStayEndlessWhenScaledDown) {
  const Affine shrink = Transform::Scaling({1e-3, 1e-3, 1e-3}).to_world;
  EXPECT_FALSE(Bounds::Everything().Mapped(shrink).IsFinite());
}

}  // namespace
}  // namespace tileray
