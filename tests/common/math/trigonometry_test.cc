#include <cmath>
#include <random>

#include "common/math/scalar_math.h"
#include "gtest/gtest.h"

namespace tileray {
namespace {

// Holds `ours` to a function of long doubles, on arguments up to `largest`.
void ExpectNearestDoubles(double (*ours)(double), auto exact, double largest) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> arguments(-largest, largest);
  int others = 0;
  for (int i = 0; i < 10'000; ++i) {
    const double x = arguments(random);
    const auto nearest = static_cast<double>(exact(x));
    if (ours(x) == nearest) continue;
    ++others;
    EXPECT_EQ(std::nextafter(nearest, ours(x)), ours(x)) << x;
  }
  EXPECT_LE(others, 10) << largest;
}

TEST(TrigonometryTest, NearlyEveryResultIsTheNearestDouble) {
  for (const double largest : {1e-3, 7.0, 1e5}) {
    ExpectNearestDoubles(Sin, sinl, largest);
    ExpectNearestDoubles(Cos, cosl, largest);
  }
  ExpectNearestDoubles(Acos, acosl, 1);
}

TEST(TrigonometryTest, QuarterTurnsLeaveTheRightDust) {
  EXPECT_EQ(Sin(kPi), 1.2246467991473532e-16);
  EXPECT_EQ(Cos(kPi / 2), 6.123233995736766e-17);
  EXPECT_EQ(Sin(kPi / 2), 1);
  EXPECT_EQ(Cos(kPi), -1);
}

TEST(TrigonometryTest, EndsOfTheDomains) {
  EXPECT_TRUE(std::signbit(Sin(-0.0)));
  EXPECT_EQ(Sin(1e-300), 1e-300);
  EXPECT_DOUBLE_EQ(Sin(1e22), -0.8522008497671888);
  EXPECT_TRUE(std::isnan(Cos(kInfinity)));
  EXPECT_EQ(Acos(1), 0);
  EXPECT_EQ(Acos(-1), kPi);
  EXPECT_TRUE(std::isnan(Acos(2)));
}

}  // namespace
}  // namespace tileray
