// Media and indirect light, against physics.

#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/module/tracer_module.h"
#include "common/scene/indirect.h"
#include "common/scene/shared_passes.h"
#include "common/tracer/caches/bright_spots.h"
#include "gtest/gtest.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

using absl::StrCat;

Rgb Grey3(double level) { return Convert<float>(Vec3d{level, level, level}); }

Rgb MeanColor(const std::string& text) {
  const TestPicture picture = RenderText(text, 12, 12);
  Rgb sum = {0, 0, 0};
  for (const Rgb& pixel : picture.pixels) sum += pixel;
  return sum / static_cast<float>(picture.pixels.size());
}

// Two units thick, straight ahead.
std::string Slab(const std::string& media) {
  return StrCat(
      "box { <-9, -9, 2>, <9, 9, 4> hollow pigment { rgbt 1 } interior { ",
      media, " } }");
}

TEST(MediaTest, SlabObeysBeersLawWithEveryMethod) {
  for (const char* medium : {"absorption <0.05, 0.25, 1>",
                             "absorption <0.1, 0.5, 2> density { rgb 0.5 }"}) {
    for (int method = 1; method <= 3; ++method) {
      EXPECT_TRUE(IsNear(CenterColor("background { rgb 1 }" +
                                     Slab(StrCat("media { method ", method, " ",
                                                 medium, " }"))),
                         {std::exp(-0.1F), std::exp(-0.5F), std::exp(-2.0F)}))
          << method << medium;
    }
  }
}

TEST(MediaTest, ShadowObeysBeersLaw) {
  EXPECT_TRUE(IsNear(
      CenterColor(
          "camera { location 5 * z } light_source { 0 rgb 1 }"
          "plane { -z, -6 pigment { rgb 1 } finish { ambient 0 diffuse 1 } }" +
          Slab("media { absorption 0.5 }")),
      Grey3(std::exp(-1))));
}

TEST(MediaTest, EmissionGrowsWithThicknessAndMediaAdd) {
  EXPECT_TRUE(IsNear(CenterColor(Slab("media { emission <0.1, 0, 0> } "
                                      "media { emission <0.1, 0.3, 0> }")),
                     {0.4F, 0.6F, 0}));
}

TEST(MediaTest, ScatteringFollowsItsPhaseFunction) {
  const auto lit_from_the_side = [](const char* scattering) {
    return CenterColor(
        "light_source { <1e5, 0, 3> rgb 1 }" +
        Slab(StrCat("media { scattering { ", scattering, " extinction 0 } }")));
  };
  EXPECT_TRUE(IsNear(lit_from_the_side("1, 0.1"), Grey3(0.2)));
  EXPECT_TRUE(IsNear(lit_from_the_side("4, 0.1"), Grey3(0.2 * 0.79937)));
  EXPECT_TRUE(IsNear(lit_from_the_side("5, 0.1 eccentricity 0.5"),
                     Grey3(0.2 * 0.75 / std::pow(1.25, 1.5))));
}

TEST(MediaTest, NarrowBeamInTheAtmosphereIsFound) {
  EXPECT_TRUE(
      IsNear(CenterColor("light_source { <0, 9, 37> rgb 1 cylinder radius 0.1 "
                         "falloff 0.1 point_at 37 * z }"
                         "media { scattering { 1, 1 extinction 0 } method 2 }"),
             Grey3(0.2)));
}

TEST(MediaTest, ThinShadowBetweenTwoLitSamplesIsSeen) {
  // Method 3 has two cells here, and the first one's middle is at z = 2 + 1/3.
  EXPECT_TRUE(IsNear(
      CenterColor(
          "light_source { <1e5, 0, 3> rgb 1 } sphere { <20, 0, 2.33>, 0.1 }" +
          Slab("media { scattering { 1, 0.03 extinction 0 } samples 2 aa_level "
               "1 }")),
      Grey3(0.05)));
}

TEST(MediaTest, DensityMovesWithItsObject) {
  const std::string ball =
      "sphere { 0, 1 hollow pigment { rgbt 1 } interior { media { emission 1 "
      "method 2 samples 200 density { spherical } } } scale 0.5 "
      "translate 7 * z }";
  EXPECT_TRUE(IsNear(CenterColor(ball), Grey3(0.5)));
}

std::string Furnace(const std::string& radiosity) {
  return StrCat("global_settings { radiosity { adc_bailout 0 ", radiosity,
                " } } sphere { 0.3, 2 pigment { rgb 1 } "
                "finish { emission 0.25 diffuse 0.5 } }");
}

TEST(RadiosityTest, ClosedFurnaceSumsTheSeries) {
  EXPECT_TRUE(IsNear(MeanColor(Furnace("recursion_limit 1")), Grey3(0.375)));
  EXPECT_TRUE(IsNear(MeanColor(Furnace("recursion_limit 3")), Grey3(0.46875)));
  EXPECT_TRUE(IsNear(MeanColor(Furnace("recursion_limit 12")), Grey3(0.5)));
}

TEST(RadiosityTest, BrightnessAndMaxSampleActOnEachBounce) {
  EXPECT_TRUE(IsNear(MeanColor(Furnace("brightness 0.5")),
                     Grey3(0.25 * (1 + 0.25 + 0.0625))));
  EXPECT_TRUE(IsNear(MeanColor(Furnace("max_sample 0.1")), Grey3(0.3)));
}

// A white floor under a glowing ball that fills a quarter of its view.
Rgb UnderBall(const std::string& radiosity, const std::string& ball) {
  return MeanColor(StrCat(
      "global_settings { radiosity { count 4000 ", radiosity,
      " } } camera { location 0.5 * y direction -y up z * 0.01 right x * 0.01 }"
      "plane { y, 0 pigment { rgb 1 } finish { diffuse 1 } }"
      "sphere { 2 * y, 1 pigment { rgb <1, 0, 0> } "
      "finish { emission 1 diffuse 0 } ",
      ball, " }"));
}

TEST(RadiosityTest, FloorGetsTheFormFactor) {
  EXPECT_TRUE(IsNear(UnderBall("", ""), {0.25F, 0, 0}, 0.004F));
  EXPECT_TRUE(IsNear(UnderBall("", "no_image"), {0.25F, 0, 0}, 0.004F));
  EXPECT_TRUE(IsNear(UnderBall("", "radiosity { importance 0.2 }"),
                     {0.25F, 0, 0}, 0.01F));
  EXPECT_TRUE(
      IsNear(UnderBall("gray_threshold 1", ""), Grey3(0.25 * 0.297), 0.004F));
  EXPECT_TRUE(IsNear(UnderBall("", "no_radiosity"), Grey3(0)));
}

// A floor, seen from close above its origin.
constexpr char kFloor[] =
    "camera { location 0.5 * y direction -y up z right x }"
    "box { <-1, -1, -1>, <1, 0, 1> pigment { rgb 1 } "
    "finish { ambient 0 diffuse 1 } }";

TEST(PhotonsTest, MirrorThrowsTheLightOfTheMirroredLamp) {
  for (const char* amount : {"spacing 0.02", "count 200000"}) {
    for (const char* fade : {"", "fade_distance 4 fade_power 2"}) {
      const Rgb by_photons = MeanColor(
          StrCat("global_settings { photons { ", amount, " } }", kFloor,
                 "light_source { <-2, 3, 0> rgb 1 ", fade,
                 " } box { <2, 0, -1>, <2.1, 2, 1> finish { reflection 1 } "
                 "photons { target reflection on } }"));
      const Rgb by_two_lamps =
          MeanColor(StrCat(kFloor, "light_source { <-2, 3, 0> rgb 1 ", fade,
                           " } light_source { <6, 3, 0> rgb 1 ", fade, " }"));
      EXPECT_TRUE(IsNear(by_photons, by_two_lamps, 0.01F)) << amount << fade;
    }
  }
}

TEST(PhotonsTest, LandOnlyOnWhatTheirLightGroupHolds) {
  const std::string group =
      "global_settings { photons { spacing 0.05 } } "
      "light_group { light_source { <-2, 3, 0> rgb 1 } "
      "box { <2, 0, -1>, <2.1, 2, 1> finish { reflection 1 } "
      "photons { target reflection on } } }";
  EXPECT_TRUE(IsNear(MeanColor(StrCat(group, kFloor)), Grey3(0)));
}

TEST(PhotonsTest, PaneDoesNotCountItsLightTwice) {
  for (const char* dispersion : {"", "dispersion 1.02"}) {
    EXPECT_TRUE(IsNear(
        MeanColor(StrCat(
            "global_settings { photons { spacing 0.02 } }", kFloor,
            "light_source { 9 * y rgb 1 parallel point_at 0 }"
            "box { <-1, 1, -1>, <1, 1.1, 1> pigment { rgbf <1, 0.5, 0, 1> } "
            "interior { ior 1.5 ",
            dispersion,
            " } "
            "photons { target refraction on collect off } }")),
        {1, 0.25F, 0}, 0.03F));
  }
}

TEST(PhotonsTest, OnlyWhatPassesThemThroughLetsThemReachATarget) {
  const auto under = [](const char* modifier) {
    return MeanColor(StrCat(
        "global_settings { photons { spacing 0.03 } }", kFloor,
        "light_source { 30 * y rgb 1 } box { <-1, 1, -1>, <1, 1.1, 1> "
        "pigment { rgbf 1 } photons { target refraction on collect off } }"
        "box { <-2, 3, -2>, <2, 3.1, 2> pigment { rgbf <1, 0.5, 0, 1> } ",
        modifier, " }",
        // Some photons land, whatever becomes of the others.
        "sphere { 9 * x, 0.2 pigment { rgbf 1 } photons { target refraction on "
        "} }"));
  };
  EXPECT_TRUE(IsNear(under(""), {0, 0, 0}));
  EXPECT_TRUE(IsNear(under("photons { pass_through }"), {1, 0.25F, 0}, 0.02F));
  EXPECT_TRUE(IsNear(under("no_shadow"), {1, 1, 1}, 0.02F));
}

TEST(PhotonsTest, LightMediaAsTheLampWould) {
  const auto beam = [](const char* photons) {
    return MeanColor(StrCat(
        photons,
        "camera { angle 8 }"
        "light_source { <0, 9, 3> rgb 1 parallel point_at 3 * z }"
        "box { <-1, 2, 2.5>, <1, 2.1, 3.5> pigment { rgbt 1 } "
        "photons { target refraction on } }"
        "box { <-1, -1, 2>, <1, 1, 4> hollow pigment { rgbt 1 } interior { "
        "media { scattering { 1, 0.2 extinction 0 } method 2 samples 40 } } "
        "photons { refraction on } }"));
  };
  EXPECT_TRUE(
      IsNear(beam("global_settings { photons { spacing 0.03 media 100 } }"),
             beam(""), 0.03F));
}

TEST(SubsurfaceTest, ThickSlabGivesBackAboutItsColour) {
  const Rgb color = MeanColor(
      "global_settings { subsurface { samples 200, 0 } }"
      "camera { location 9 * y direction -y up z * 0.1 right x * 0.1 }"
      "light_source { 1e4 * y rgb 1 } box { -9, <9, 0, 9> "
      "pigment { rgb <0.8, 0.5, 0.2> } interior { ior 1.5 } "
      "finish { ambient 0 diffuse 1 subsurface { translucency 1 } } }");
  EXPECT_TRUE(IsNear(color, Rgb{0.8F, 0.5F, 0.2F} * (0.96F * 0.96F), 0.02F));
}

TEST(SubsurfaceTest, LightComesThroughAThinSheetOnlyWhenItIsOn) {
  const std::string sheet =
      "light_source { 9 * z rgb 1 } box { <-9, -9, 2>, <9, 9, 2.1> "
      "pigment { rgb 0.8 } interior { ior 1.4 } "
      "finish { ambient 0 diffuse 1 subsurface { translucency 1 } } }";
  EXPECT_EQ(CenterColor(sheet).x, 0);
  EXPECT_GT(CenterColor("global_settings { subsurface {} }" + sheet).x, 0.1);
}

template <typename Record>
std::string BytesOf(const Record& record) {
  return {reinterpret_cast<const char*>(&record), sizeof(record)};
}

TEST(SharedPassTest, MalformedResultsAreRefused) {
  const auto scene = ParseText(
      "global_settings { radiosity {} photons { count 100 } }"
      "sphere { 3 * z, 1 photons { target } }");
  const RenderSettings settings = {16, 16};
  const auto tracer = TilerayTracerModule()->NewTracer(*scene, settings, 1);
  const std::vector<SharedPass> passes = PlanSharedPasses(*scene, settings);
  const auto accepts = [&](size_t pass, const std::string& first) {
    std::vector<std::string> results(passes[pass].units);
    results.front() = first;
    return tracer->AcceptSharedPass(results);
  };
  const double nan = std::numeric_limits<double>::quiet_NaN();
  EXPECT_FALSE(tracer->AcceptSharedPass({}));
  EXPECT_FALSE(accepts(0, "short"));
  EXPECT_FALSE(accepts(0, BytesOf(PhotonCluster{{nan, 0, 0}, {}, {}, {}, 1})));
  ASSERT_TRUE(accepts(0, BytesOf(PhotonCluster{{}, {}, {}, {}, 1})));
  EXPECT_FALSE(accepts(1, ""));
  EXPECT_FALSE(accepts(1, BytesOf(-1.0F)));
  ASSERT_TRUE(accepts(1, BytesOf(1.0F)));
  EXPECT_FALSE(accepts(2, BytesOf(Glint{{nan, 0, 0}, 1, 1, 1})));
  ASSERT_TRUE(accepts(2, BytesOf(Glint{{}, 1, 1, 1})));
  EXPECT_FALSE(accepts(3, BytesOf(IrradianceSample{{}, {}, -1})));
  for (size_t pass = 3; pass < passes.size(); ++pass) {
    ASSERT_TRUE(accepts(pass, BytesOf(IrradianceSample{{}, {}, 1})));
  }
  EXPECT_FALSE(accepts(2, ""));
}

TEST(SharedPassTest, SlicesAddUpToTheirUnit) {
  const auto scene = ParseText(
      "global_settings { radiosity { count 20 recursion_limit 2 error_bound "
      "0.4 } }"
      "#default { pigment { rgb 0.8 } }"
      "light_source { <2, 3, 0> rgb 1 } plane { y, -1 }"
      "sphere { 4 * z, 1 } box { <-3, -1, 6>, <3, 2, 7> }");
  const RenderSettings settings = {96, 72};
  const auto tracer = TilerayTracerModule()->NewTracer(*scene, settings, 1);
  const TaskControl never;
  int shared_out = 0;
  uint32_t number = 0;
  for (const SharedPass& pass : PlanSharedPasses(*scene, settings)) {
    const std::unique_ptr<Painter> painter = tracer->NewPainter();
    std::vector<std::string> results;
    for (uint32_t unit = 0; unit < pass.units; ++unit) {
      const auto run = [&](Slice slice) {
        return painter->RunSharedUnit(number, unit, slice, never);
      };
      results.push_back(run({}));
      if (!pass.HasSlices()) continue;
      const std::string middle = run({7, 40});
      ASSERT_TRUE(run({0, 7}) + middle + run({40, 64}) == results.back())
          << pass.name << unit;
      if (!middle.empty() && middle != results.back()) ++shared_out;
    }
    ASSERT_TRUE(tracer->AcceptSharedPass(results));
    ++number;
  }
  EXPECT_GT(shared_out, 100);
}

TEST(SharedPassTest, LowQualityHasNone) {
  const auto scene = ParseText("global_settings { radiosity {} }");
  EXPECT_TRUE(PlanSharedPasses(*scene, {.quality = 8}).empty());
}

}  // namespace
}  // namespace tileray
