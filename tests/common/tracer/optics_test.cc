// Every expected value here is worked out from the optics.

#include <cmath>
#include <string>

#include "absl/strings/str_cat.h"
#include "common/math/scalar_math.h"
#include "gtest/gtest.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

// Glow shows its colour whatever the light, and Matte shows the light.
constexpr char kMaterials[] = R"(
  #macro Glow(C) pigment { rgb C } finish { ambient 1 diffuse 0 } #end
  #macro Matte(C) pigment { rgb C } finish { ambient 0 diffuse 1 } #end
  #macro Mirror(R) pigment { rgb 0 } finish { ambient 0 diffuse 0 reflection R } #end
  #macro Clear(C) pigment { rgbf <C.x, C.y, C.z, 1> } finish { ambient 0 diffuse 0 } #end
  #macro Look(From, At) camera { location From look_at At } #end
)";

Rgb Seen(const std::string& scene) { return CenterColor(kMaterials + scene); }
Rgb Gray(double level) { return Convert<float>(Vec3d{level, level, level}); }

TEST(DepthTest, TheNearerSphereHidesTheFartherInEitherOrder) {
  const std::string near = "sphere { 3 * z, 1 Glow(x) }";
  const std::string far = "sphere { 9 * z, 4 Glow(y) }";
  EXPECT_TRUE(IsNear(Seen(near + far), {1, 0, 0}));
  EXPECT_TRUE(IsNear(Seen(far + near), {1, 0, 0}));
}

TEST(DepthTest, WhatIsBehindTheCameraIsNotSeen) {
  EXPECT_TRUE(IsNear(Seen("background { rgb z } sphere { -3 * z, 1 Glow(x) }"),
                     {0, 0, 1}));
}

TEST(ShadowTest, TheEdgeIsWhereTheTangentFromTheLightLands) {
  // The tangent leaves the light at asin(1 / 2) from the vertical.
  const double edge = 4 * std::tan(std::asin(0.5));
  const auto floor_at = [](double x) {
    return Seen(absl::StrCat("Look(<", x, ", 0.5, -0.1>, <", x, R"(, 0, 0>)
        light_source { 4 * y rgb 1 } sphere { 2 * y, 1 } plane { y, 0 Matte(1) })"));
  };
  EXPECT_TRUE(IsNear(floor_at(edge - 0.001), Gray(0)));
  EXPECT_TRUE(IsNear(floor_at(edge + 0.001), Gray(std::cos(kPi / 6))));
}

TEST(ShadowTest, WhatLiesBeyondTheLightCastsNone) {
  const std::string scene = R"(light_source { 0 rgb 1 }
      sphere { -3 * x, 1 Matte(x) } sphere { 3 * x, 1 Matte(y) })";
  EXPECT_TRUE(IsNear(Seen("Look(-z, -2 * x)" + scene), {1, 0, 0}));
  EXPECT_TRUE(IsNear(Seen("Look(-z, 2 * x)" + scene), {0, 1, 0}));
}

TEST(ShadowTest, ShadowlessLightsAndShadowlessObjectsCastNone) {
  const std::string floor = "Look(<0, 1, -1>, 0) plane { y, 0 Matte(1) }";
  EXPECT_TRUE(IsNear(
      Seen(floor +
           "light_source { 9 * y rgb 1 shadowless } sphere { 5 * y, 1 }"),
      Gray(1)));
  EXPECT_TRUE(
      IsNear(Seen(floor +
                  "light_source { 9 * y rgb 1 } sphere { 5 * y, 1 no_shadow }"),
             Gray(1)));
}

TEST(ShadowTest, BothSurfacesOfAFilterColourIt) {
  EXPECT_TRUE(IsNear(Seen(R"(Look(<0, 1, -1>, 0) plane { y, 0 Matte(1) }
      light_source { 9 * y rgb 1 } sphere { 5 * y, 1 Clear(<1, 0.5, 0>) })"),
                     {1, 0.25, 0}));
}

TEST(ShadowTest, HalfOfAnAreaLightGivesHalfTheLight) {
  EXPECT_TRUE(IsNear(Seen(R"(Look(<0, 1, -1>, 0) plane { y, 0 Matte(1) }
      light_source { 9 * y rgb 1 area_light 2 * x, 2 * z, 4, 4 }
      box { <0, 4, -5>, <5, 5, 5> })"),
                     Gray(0.5)));
}

TEST(HighlightTest, TakesTheColourOfTheLightUnlessMetallic) {
  const auto highlight = [](const std::string& light,
                            const std::string& finish) {
    return Seen(absl::StrCat("light_source { 0 rgb ", light,
                             "} sphere { 5 * z, 1 pigment { rgb <0.2, 0.5, 1> }"
                             "finish { ambient 0 diffuse 0 ",
                             finish, "} }"));
  };
  EXPECT_TRUE(IsNear(highlight("1.5 * x", "phong 0.5"), {0.75, 0, 0}));
  EXPECT_TRUE(IsNear(highlight("1.5 * x", "specular 0.5"), {0.75, 0, 0}));
  EXPECT_TRUE(IsNear(highlight("1", "phong 1 metallic"), {0.2, 0.5, 1}));
}

TEST(HighlightTest, FallsOffAsAPowerOfTheCosine) {
  // The light is 20 degrees from the mirror direction, 10 from the halfway one.
  const std::string scene =
      R"(light_source { vrotate(-9 * z, 20 * y) + z rgb 1 }
      plane { -z, -1 finish { ambient 0 diffuse 0 )";
  EXPECT_TRUE(IsNear(Seen(scene + "phong 1 phong_size 10 } }"),
                     Gray(std::pow(std::cos(Radians(20)), 10))));
  EXPECT_TRUE(IsNear(Seen(scene + "specular 1 roughness 0.02 } }"),
                     Gray(std::pow(std::cos(Radians(10)), 50))));
}

// A ray at 45 degrees between two mirrors, which meets a wall after `bounces`.
Rgb AfterBounces(int bounces, int max_trace_level) {
  return Seen(absl::StrCat("global_settings { max_trace_level ",
                           max_trace_level, R"( }
      Look(0, <1, 0, 1>) plane { x, 1 Mirror(0.9) } plane { x, -1 Mirror(0.9) }
      plane { z, )",
                           2 * bounces, " Glow(1) }"));
}

TEST(ReflectionTest, SixLevelsShowTheFifthBounceAndNotTheSixth) {
  EXPECT_TRUE(IsNear(AfterBounces(5, 6), Gray(std::pow(0.9, 5))));
  EXPECT_TRUE(IsNear(AfterBounces(6, 6), Gray(0)));
  EXPECT_TRUE(IsNear(AfterBounces(4, 5), Gray(std::pow(0.9, 4))));
  EXPECT_TRUE(IsNear(AfterBounces(5, 5), Gray(0)));
}

TEST(ReflectionTest, GlassReflectsFourPercentHeadOn) {
  EXPECT_TRUE(IsNear(Seen(R"(background { rgb 1 }
      sphere { 5 * z, 1 finish { reflection { 0, 1 fresnel } } interior { ior 1.5 } })"),
                     Gray(0.04)));
}

TEST(ReflectionTest, FlagsHideObjectsFromOneKindOfRay) {
  const std::string mirror =
      "plane { -z, -9 Mirror(0.5) } sphere { 5 * z, 1 Glow(1) no_image ";
  EXPECT_TRUE(IsNear(Seen(mirror + "}"), Gray(0.5)));
  EXPECT_TRUE(IsNear(Seen(mirror + "no_reflection }"), Gray(0)));
}

constexpr char kWall[] = "triangle { <-5, -5, 4>, <5, -5, 4>, <0, 5, 4> ";

TEST(TriangleTest, BothSidesAreDrawnAndEachIsLitFromItsOwn) {
  const std::string scene = absl::StrCat(
      kWall,
      "Matte(1) } light_source { 0 rgb x } light_source { 9 * z rgb y }");
  EXPECT_TRUE(IsNear(Seen(scene), {1, 0, 0}));
  EXPECT_TRUE(IsNear(Seen("Look(8 * z, 0)" + scene), {0, 1, 0}));
}

TEST(TriangleTest, NoBrillianceIsLitAlikeFromEveryAngle) {
  for (const char* light : {"0", "<30, 0, 3>"}) {
    EXPECT_TRUE(
        IsNear(Seen(absl::StrCat(kWall, "Matte(0.5) finish { brilliance 0 } }",
                                 "light_source { ", light, " rgb 1 }")),
               Gray(0.5)));
  }
}

TEST(TriangleTest, ColouredLightsAddUpAndFadeWithDistance) {
  // 2 / (1 + (d / 4)^2) is 1 at 4, and 0.4 at 8.
  EXPECT_TRUE(IsNear(Seen(absl::StrCat(kWall, R"(Matte(1) }
      light_source { 0 rgb <3, 1, 0> fade_distance 4 fade_power 2 }
      light_source { -4 * z rgb <0, 1, 1> fade_distance 4 fade_power 2 })")),
                     {3, 1.4, 0.4}));
}

TEST(TriangleTest, OneBehindTheCameraShowsInAMirror) {
  EXPECT_TRUE(IsNear(Seen(absl::StrCat(kWall, "Mirror(0.7) }", kWall,
                                       "Glow(<1, 0, 1>) translate -9 * z }")),
                     {0.7, 0, 0.7}));
}

TEST(TriangleTest, ALitBackShowsInAMirror) {
  // The ray passes the small triangle, and comes back to its far side.
  EXPECT_TRUE(
      IsNear(Seen(absl::StrCat("Look(0, <1, 0, 4>)", kWall, R"(Mirror(0.5) }
      triangle { <1, -1, 2>, <2, -1, 2>, <1.5, 1, 2> Matte(y) }
      light_source { <1.5, 0, 3> rgb 1 })")),
             {0, 0.5, 0}));
}

TEST(TriangleTest, AMeshBlendsItsCornersTextures) {
  EXPECT_TRUE(IsNear(Seen(R"(mesh2 {
      vertex_vectors { 4, <-1, -1, 1>, <3, -1, 1>, <-1, 3, 1>, <3, 3, 1> }
      texture_list { 3, texture { Glow(x) }, texture { Glow(y) }, texture { Glow(z) } }
      face_indices { 2, <0, 1, 2>, 0, 1, 2, <1, 2, 3>, 0, 0, 0 } })"),
                     {0.5, 0.25, 0.25}));
}

TEST(LightTest, AParallelLightComesFromOneDirectionEverywhere) {
  EXPECT_TRUE(IsNear(Seen(R"(Look(<50, 1, -1>, 50 * x) plane { y, 0 Matte(1) }
      light_source { <0, 3, 4> rgb 1 parallel point_at 0 })"),
                     Gray(0.6)));
}

TEST(LightTest, ASpotlightEndsAtItsFalloff) {
  const auto floor_at = [](double degrees) {
    const double x = std::tan(Radians(degrees));
    return Seen(absl::StrCat("Look(<", x, ", 1, -1>, <", x,
                             R"(, 0, 0>) plane { y, 0 Matte(1) }
        light_source { y rgb 1 spotlight point_at 0 radius 20 falloff 30 })"));
  };
  EXPECT_TRUE(IsNear(floor_at(19), Gray(std::cos(Radians(19)))));
  EXPECT_TRUE(IsNear(floor_at(31), Gray(0)));
}

TEST(LightTest, TheInnermostGroupLightsAndTheOutermostLetsInTheRest) {
  const auto floor_in = [](const std::string& inner, const std::string& outer) {
    return Seen(absl::StrCat(R"(Look(<0, 1, -1>, 0) light_source { y rgb x }
        light_group { light_source { y rgb 1 } sphere { -9 * y, 1 } }
        light_group { light_source { y rgb y }
          light_group { light_source { y rgb z } plane { y, 0 Matte(1) }
                        global_lights )",
                             inner, "} global_lights ", outer, "}"));
  };
  EXPECT_TRUE(IsNear(floor_in("off", "on"), {1, 0, 1}));
  EXPECT_TRUE(IsNear(floor_in("on", "off"), {0, 0, 1}));
}

TEST(GlassTest, ASlabShiftsTheRayBySnellsLaw) {
  const double shift = std::tan(std::asin(std::sin(kPi / 4) / 1.5));
  EXPECT_TRUE(IsNear(Seen(absl::StrCat(R"(Look(0, <1, 0, 1>)
      box { <-9, -9, 1>, <9, 9, 2> Clear(<1, 1, 1>) interior { ior 1.5 } }
      sphere { <)",
                                       2 + shift, ", 0, 3>, 0.001 Glow(1) }")),
                     Gray(1)));
}

TEST(GlassTest, APrismReflectsTotally) {
  EXPECT_TRUE(IsNear(Seen(R"(sphere { <-9, 0, 3>, 0.01 Glow(1) }
      intersection { box { <-1, -1, 2>, <1, 1, 4> } plane { x + z, 0 translate 3 * z }
                     Clear(<1, 1, 1>) interior { ior 1.5 } })"),
                     Gray(1)));
}

TEST(GlassTest, LightFadesWithThePathInside) {
  EXPECT_TRUE(
      IsNear(Seen(R"(background { rgb 1 } sphere { 5 * z, 1 Clear(<1, 1, 1>)
      interior { fade_distance 1 fade_power 1001 } })"),
             Gray(std::exp(-2))));
}

TEST(GlassTest, TheBandsOfASpectrumAddUpToWhite) {
  // All but the tails of red and blue beyond 380 to 730 nm, as in POV-Ray.

  EXPECT_TRUE(
      IsNear(Seen(R"(background { rgb 1 } sphere { 5 * z, 1 Clear(<1, 1, 1>)
      interior { ior 1.5 dispersion 1.05 } })"),
             Gray(1), 0.02F));
}

TEST(SolidTest, AMergeHasNoInnerSurfacesAndAUnionHas) {
  const std::string pair =
      "{ sphere { 5 * z, 1 } sphere { 6 * z, 1 } Clear(<0.5, 0.5, 0.5>) } "
      "background { rgb 1 }";
  EXPECT_TRUE(IsNear(Seen("merge" + pair), Gray(0.25)));
  EXPECT_TRUE(IsNear(Seen("union" + pair), Gray(0.0625)));
}

TEST(SolidTest, ACutShowsTheCuttersTextureOrWhatItCutsThrough) {
  const std::string cut =
      "difference { sphere { 5 * z, 1 Glow(x) } sphere { 4 * z, 0.5 ";
  EXPECT_TRUE(IsNear(Seen(cut + "Glow(y) } }"), {0, 1, 0}));
  EXPECT_TRUE(IsNear(Seen(cut + "} cutaway_textures }"), {1, 0, 0}));
}

TEST(FogTest, HidesThingsExponentially) {
  const auto clear = static_cast<float>(std::exp(-2));
  EXPECT_TRUE(
      IsNear(Seen("fog { distance 2 rgb z } sphere { 5 * z, 1 Glow(x) }"),
             {clear, 0, 1 - clear}));
}

TEST(AntialiasTest, BothMethodsFindHowMuchOfAPixelIsCovered) {
  const auto scene = ParseText(absl::StrCat(kMaterials, R"(
      camera { orthographic right 3 * x up y } box { <-9, -9, 1>, <-0.22, 9, 2> Glow(1) })"));
  for (const Antialiasing method :
       {Antialiasing::kMethod1, Antialiasing::kMethod2}) {
    const RenderSettings settings = {.width = 3,
                                     .height = 1,
                                     .antialiasing = method,
                                     .antialias_depth = 7,
                                     .jitter = 0};
    const TestPicture picture = RenderScene(*scene, settings);
    EXPECT_TRUE(IsNear(picture.At(0, 0), Gray(1)));
    EXPECT_TRUE(IsNear(picture.At(1, 0), Gray(0.28), 0.01F));
    EXPECT_TRUE(IsNear(picture.At(2, 0), Gray(0)));
  }
}

}  // namespace
}  // namespace tileray
