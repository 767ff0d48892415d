// Subsurface scattering, against values measured from POV-Ray 3.7.0.10.

#include <cmath>
#include <string>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

using absl::StrCat;

constexpr char kOverhead[] = "light_source { 1000 * y rgb 0.5 }";

std::string Slab(double top, double bottom) {
  return StrCat("box { <-1000, ", bottom, ", -1000>, <1000, ", top,
                ", 1000> pigment { rgb 0.8 } interior { ior 1.3 } finish { "
                "ambient 0 diffuse 1 subsurface { translucency 1 } } }");
}

float FromAbove(const std::string& samples, const std::string& scene) {
  return CenterColor(
             StrCat("global_settings { mm_per_unit 1 subsurface { samples ",
                    samples,
                    " } } camera { location 50 * y direction -y up z }", scene))
      .y;
}

TEST(SubsurfaceTest, AFloorUnderASlabDoesNotBrightenIt) {
  EXPECT_NEAR(FromAbove("400, 40", kOverhead + Slab(0, -3) + "plane { y, -3 }"),
              0.407, 0.004);
}

TEST(SubsurfaceTest, AThinLeafConvergesOnPovRaysValue) {
  EXPECT_NEAR(FromAbove("2000, 40", kOverhead + Slab(0, -0.1)), 0.363, 0.01);
}

TEST(SubsurfaceTest, SingleScatteringFallsWithTheLightsCosine) {
  EXPECT_NEAR(FromAbove("0, 200", "light_source { <8660, 5000, 0> rgb 1 }" +
                                      Slab(0, -1000)),
              0.015, 0.001);
}

TEST(SubsurfaceTest, WhatIsBehindShowsThroughUnlessSomethingIsWithin) {
  const std::string leaf = "background { rgb 0.5 }" + Slab(0, -0.5);
  EXPECT_NEAR(FromAbove("0, 0", leaf), 0.302, 0.002);
  EXPECT_EQ(FromAbove("0, 0", leaf + "sphere { -0.25 * y, 0.1 }"), 0);
}

// POV-Ray's mean is 0.406, and its standard deviation 0.014.
TEST(SubsurfaceTest, AChannelWithAShortPathIsNotSpeckled) {
  const TestPicture picture = RenderText(StrCat(kOverhead, R"(
        global_settings { mm_per_unit 1 subsurface { samples 50, 50 } }
        camera { location 50 * y direction -y up z angle 0.01 }
        sphere {
          -y, 1 pigment { rgb 0.8 } interior { ior 1.3 }
          finish { ambient 0 diffuse 1 subsurface { translucency <0.3, 0.001, 0.3> } }
        })"),
                                         16, 16);
  double squares = 0;
  for (const Rgb& pixel : picture.pixels) {
    squares += (pixel.y - 0.406) * (pixel.y - 0.406);
  }
  EXPECT_LT(std::sqrt(squares / picture.pixels.size()), 0.014);
}

TEST(SubsurfaceTest, NoTranslucencyIsBlack) {
  EXPECT_EQ(FromAbove("20, 4", StrCat(kOverhead,
                                      "sphere { 0, 1 pigment { rgb 1 } "
                                      "finish { ambient 0 subsurface { } } }")),
            0);
}

TEST(SubsurfaceTest, GlassThatSendsPhotonsStillCastsItsShadow) {
  const TestPicture picture = RenderText(R"(
    global_settings {
      mm_per_unit 100 subsurface { samples 20, 4 } photons { spacing 0.03 }
    }
    camera { location <0, 4, -6> look_at 0.5 * y }
    light_source { <-6, 6, 0> rgb 1 }
    sphere {
      <-0.5, 1.2, 0>, 0.9 pigment { rgbf 1 } interior { ior 1.5 }
      photons { target refraction on }
    }
    box {
      <-4, -1, -3>, <4, 0, 3> pigment { rgb 0.7 } interior { ior 1.3 }
      finish { subsurface { translucency 1 } }
    })",
                                         48, 36);
  EXPECT_LT(picture.At(33, 20).y, picture.At(33, 26).y / 2);
}

}  // namespace
}  // namespace tileray
