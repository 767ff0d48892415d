// Nothing that a 16-bit or floating-point picture could show is left out.

#include <cmath>
#include <string>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

using absl::StrCat;

constexpr char kWall[] =
    "plane { -z, -1 pigment { rgb 1 } finish { ambient 0 diffuse 1 } }";

TEST(FaintLightTest, AFadingLightNeverDropsToNothing) {
  for (const double distance : {10.0, 300.0, 3000.0}) {
    const Rgb color =
        CenterColor(StrCat(kWall, "light_source { ", 1 - distance,
                           " * z rgb 1 fade_distance 1 fade_power 2 }"));
    EXPECT_NEAR(color.x * (1 + distance * distance), 2, 1e-3) << distance;
  }
}

TEST(FaintLightTest, ManyFiltersGoOnDimmingABrightLight) {
  const Rgb color = CenterColor(
      StrCat(kWall,
             "light_source { -50 * z rgb 1e6 } #for (I, 1, 22) "
             "disc { -I * z, z, 1 pigment { rgbf <1, 1, 1, 0.5> } } #end"));
  EXPECT_NEAR(color.x, std::ldexp(1e6, -22), 1e-3);
}

TEST(FaintLightTest, ThickSmokeHidesABrightSky) {
  const Rgb color = CenterColor(
      "background { rgb 1e6 } box { <-1, -1, 1>, <1, 1, 2> hollow pigment { "
      "rgbt 1 } interior { media { absorption 100 intervals 100 } } }");
  EXPECT_LT(color.x, 1e-7);
}

TEST(FaintLightTest, MediaShowAFaintLight) {
  const Rgb color = CenterColor(
      "light_source { 9 * y rgb 1e-5 } box { <-1, -1, 1>, <1, 1, 2> hollow "
      "pigment { rgbt 1 } interior { media { scattering { 1, 1 extinction 0 } "
      "} } }");
  EXPECT_NEAR(color.x, 1e-5, 1e-7);
}

}  // namespace
}  // namespace tileray
