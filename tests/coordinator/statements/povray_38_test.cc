// What POV-Ray 3.8 adds and changes. Figures that no formula beside them gives
// were read from 3.8.0-beta.2.

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

using ::testing::DoubleNear;
using ::testing::HasSubstr;
using ::testing::Pointwise;

const std::string v37 = "#version 3.7; global_settings { assumed_gamma 1 } ";
const std::string v38 = "#version 3.8; global_settings { assumed_gamma 1 } ";
const std::string glow = " finish { emission 1 diffuse 0 ambient 0 } ";

Rgb Gray(float value) { return {value, value, value}; }

// The components of `vector`, after `scene`.
std::vector<double> Evaluate(const std::string& scene,
                             const std::string& vector, int size = 3) {
  std::vector<double> values;
  for (const absl::string_view word :
       absl::StrSplit(DebugOutput(absl::StrCat(scene, " #debug vstr(", size,
                                               ", ", vector, ", \",\", 0, 6)")),
                      ',')) {
    EXPECT_TRUE(absl::SimpleAtod(word, &values.emplace_back())) << word;
  }
  return values;
}

auto Is(const std::vector<double>& expected) {
  return Pointwise(DoubleNear(2e-4), expected);
}

std::vector<double> ColorOf(const std::string& pigment,
                            const std::string& start = v38,
                            const std::string& at = "0.25, 0.3, 0.1") {
  return Evaluate(
      start + "#declare F = function { pigment { " + pigment + " } }",
      "F(" + at + ")", 5);
}

double ValueOf(const std::string& pattern, const std::string& start = v38,
               const std::string& at = "0.25, 0.3, 0.1") {
  return Evaluate(
      start + "#declare F = function { pattern { " + pattern + " } }",
      "F(" + at + ")*x")[0];
}

// Where a ray first meets a shape, and the normal there.
std::vector<double> HitOf(const std::string& shape, const std::string& ray,
                          const std::string& start = v38) {
  const std::string scene = start + "#declare O = " + shape +
                            " #declare N = 0*x; #declare P = trace(O, " + ray +
                            ", N);";
  std::vector<double> hit = Evaluate(scene, "P");
  for (const double part : Evaluate(scene, "N")) hit.push_back(part);
  return hit;
}

std::vector<double> Holds(const std::string& shape,
                          const std::string& start = v38) {
  return Evaluate(start + "#declare O = " + shape,
                  "<inside(O, 0.2*x), inside(O, 2*x), inside(O, 4*x)>");
}

TEST(Povray38DefaultsTest, PigmentAndAmbientFollowTheVersion) {
  const std::string lit = "light_source { 0 rgb 1 } plane { z, 1 }";
  const std::string unlit = "plane { z, 1 pigment { rgb 1 } }";
  EXPECT_TRUE(IsNear(CenterColor(v38 + lit), Gray(0.6F)));
  EXPECT_TRUE(IsNear(CenterColor(v38 + unlit), Gray(0)));
  EXPECT_TRUE(IsNear(CenterColor(v37 + lit), Gray(0)));
  EXPECT_TRUE(IsNear(CenterColor(v38 + "#version 3.7;" + unlit), Gray(0.1F)));
  EXPECT_TRUE(IsNear(CenterColor("#version 3.71;" + unlit), Gray(0.1F)));
  EXPECT_TRUE(
      IsNear(CenterColor(v38 + "#default { finish { phong 0 } } #version 3.7;" +
                         unlit),
             Gray(0)));
}

TEST(Povray38DefaultsTest, RightIsTheShapeOfThePicture) {
  const std::string scene =
      "camera {} plane { z, 1 pigment { user_defined { function { x } } }" +
      glow + "}";
  EXPECT_NEAR(RenderText(v38 + scene, 4, 2).At(3, 0).x, 0.375 * 2, 1e-4);
  EXPECT_NEAR(RenderText(v37 + scene, 4, 2).At(3, 0).x, 0.375 * 1.33, 1e-4);
}

TEST(Povray38ShapesTest, LemonIsAnArcBetweenTwoRims) {
  // Through (0, 0) and (0, 2) with radius 3, the centre is at (-sqrt 8, 1).
  EXPECT_THAT(HitOf("lemon { 0, 0, 2*y, 0, 3 }", "<5, 1, 0>, -x", v37),
              Is({3 - std::sqrt(8.0), 1, 0, 1, 0, 0}));
  EXPECT_THAT(HitOf("lemon { 0, 0.5, 2*z, 0.2, 3 }", "<0.1, 0, 5>, -z"),
              Is({0.1, 0, 2, 0, 0, 1}));
  EXPECT_THAT(HitOf("lemon { 0, 0.5, 2*z, 0.2, 3 open }", "<0.1, 0, 5>, -z"),
              Is({0, 0, 0, 0, 0, 0}));
  EXPECT_THAT(
      Evaluate(v38 + "#declare O = lemon { 0, 0.5, 1, 0.2, 3 rotate 30*x }",
               "max_extent(O)"),
      Is({1.5237, 0.9303, 1.7386}));
  EXPECT_THAT(Evaluate(v38 + "#declare O = lemon { 0, 0.5, 2*y, 0.2, 0.1 }",
                       "max_extent(O)"),
              Is({1.0713, 2, 1.0713}));
  EXPECT_THAT(ParseError("lemon { 0, -1, y, 0, 3 }"), HasSubstr("negative"));
  EXPECT_THAT(ParseError("lemon { 0, 1, 0, 0, 3 }"), HasSubstr("one point"));
}

TEST(Povray38ShapesTest, OvusWithNoTopIsASphereAtAnySize) {
  for (const double bottom : {0.31, 0.5, 0.73, 0.9, 1.7}) {
    EXPECT_THAT(
        Evaluate(absl::StrCat(v38, "#declare O = ovus { ", bottom, ", 0 }"),
                 "max_extent(O)"),
        Is({2 * bottom, bottom, 2 * bottom}));
  }
}

TEST(Povray38ShapesTest, OvusTakesADistanceAndARadius) {
  EXPECT_THAT(Evaluate(v37 + "#declare O = ovus { 1, 0.5 distance 2 radius 1.8 "
                             "precision 0.01 }",
                       "max_extent(O)"),
              Is({1.49, 2.5, 1.49}));
  EXPECT_THAT(HitOf("ovus { 1, 0.5 distance 2 radius 4 }", "5*y, -y"),
              Is({0, 2.5, 0, 0, 1, 0}));
  EXPECT_THAT(ParseError("ovus { 1, 0.5 distance 3 }"),
              HasSubstr("at least 2.25"));
  for (const auto& [y, v] :
       {std::pair(-0.7, 0.8105F), {0.3, 0.6F}, {1.4, 0.1615F}}) {
    EXPECT_TRUE(IsNear(CenterColor(absl::StrCat(
                           v38, "camera { location <0, ", y,
                           ", -9> } ovus { 1, 0.5 pigment { uv_mapping "
                           "user_defined { function { x }, function { y } } }",
                           glow, "}")),
                       {0.75F, v, 0}));
  }
}

TEST(Povray38ShapesTest, SpindleModesChooseTheSurfaceAndTheInside) {
  const std::vector<double> spindle = {1, 0, 0, 1, 0, 0};
  const std::vector<double> outer = {3, 0, 0, 1, 0, 0};
  EXPECT_THAT(HitOf("torus { 1, 2 }", "0*x, x"), Is(spindle));
  EXPECT_THAT(HitOf("torus { 1, 2 merge }", "0*x, x", v37), Is(outer));
  EXPECT_THAT(HitOf("torus { 1, 2 difference }", "5*x, -x"), Is(outer));
  EXPECT_THAT(HitOf("torus { 1, 2 intersection }", "5*x, -x"), Is(spindle));
  EXPECT_THAT(Holds("torus { 1, 2 union }"), Is({1, 1, 0}));
  EXPECT_THAT(Holds("torus { 1, 2 difference }"), Is({0, 1, 0}));
  EXPECT_THAT(Holds("torus { 1, 2 intersection }"), Is({1, 0, 0}));
  EXPECT_THAT(Holds("torus { 2, -1 }"), Is({1, 0, 1}));
  EXPECT_THAT(Holds("torus { 2, -1 }", v37), Is({0, 1, 0}));
}

TEST(Povray38ShapesTest, PolarityPutsTheInsideAboveTheThreshold) {
  const std::string shape =
      "isosurface { function { 2 - abs(x) } threshold 1 contained_by { box { "
      "-3, 3 } } polarity ";
  EXPECT_THAT(Holds(shape + "1 }"), Is({1, 0, 0}));
  EXPECT_THAT(Holds(shape + "-1 }"), Is({0, 1, 0}));
  EXPECT_THAT(HitOf(shape + "on accuracy 1e-5 }", "5*x, -x"),
              Is({1, 0, 0, 1, 0, 0}));
}

TEST(Povray38ShapesTest, NormalsThatFacedInwardsFaceOutwards) {
  const std::pair<std::string, std::string> cases[] = {
      {"prism { bezier_spline -1, 1, 8, <0, -1>, <2, -1>, <2, 1>, <0, 1>, <0, "
       "1>, <-2, 1>, <-2, -1>, <0, -1> }",
       "<0.01, 0, -5>, z"},
      {"prism { 1, 2, 5, <-1, -1>, <1, -1>, <1, 1>, <-1, 1>, <-1, -1> rotate "
       "90*x }",
       "-5*z, z"},
      {"triangle { <1, -1, 0>, <-1, -1, 0>, y translate z }", "-5*z, z"},
      {"quadric { 1, 0, 0, -1 inverse }", "-5*z, z"}};
  for (const auto& [shape, ray] : cases) {
    EXPECT_NEAR(HitOf(shape, ray)[5] * HitOf(shape, ray, v37)[5], -1, 1e-3)
        << shape;
  }
}

TEST(Povray38PatternsTest, UserDefinedPigmentHasAFunctionForEachChannel) {
  EXPECT_THAT(ColorOf("user_defined { function { x }, function { 4*y }, , , "
                      "function { z } } scale 0.5",
                      v37),
              Is({0.5, 2.4, 0, 0, 0.2}));
  EXPECT_TRUE(
      IsNear(CenterColor("background { rgb 1 } plane { z, 1 pigment { "
                         "user_defined { , , , , function { 0.3 } } } }"),
             Gray(0.3F)));
  EXPECT_THAT(ParseError("plane { z, 1 normal { user_defined {} } }"),
              HasSubstr("pigments and densities only"));
}

TEST(Povray38PatternsTest, PotentialIsTheRawFieldOfABlobOrAnIsosurface) {
  const std::string blob =
      "potential { blob { threshold 0.3 sphere { 0, 1, 2 } ";
  const std::string field =
      "potential { isosurface { function { 8*x + y } threshold 0.5 ";
  EXPECT_NEAR(ValueOf(blob + "} }"), 1.4028, 1e-4);
  EXPECT_NEAR(ValueOf(blob + "translate 0.25*x inverse } } threshold on"),
              -1.32, 1e-4);
  EXPECT_NEAR(ValueOf(field + "polarity 1 } } threshold on"), 1.8, 1e-4);
  EXPECT_NEAR(ValueOf(field + "} } triangle_wave"), 0.6, 1e-4);
  EXPECT_THAT(
      ParseError("#declare P = pigment { potential { sphere { 0, 1 } } }"),
      HasSubstr("only a blob or an isosurface"));
}

TEST(Povray38PatternsTest, BlendModesMixInOtherSpaces) {
  const auto blended = [](const std::string& map, const std::string& gamma) {
    return ColorOf(
        "gradient x " + map +
            " [0 rgbft <0.9, 0.2, 0.05, 0.1, 0.8>] [1 rgbft <0.1, 0.3, 0.6, "
            "0.7, 0>] }",
        "#version 3.8; global_settings { assumed_gamma " + gamma + " }");
  };
  EXPECT_THAT(blended("color_map { blend_mode 1", "2"),
              Is({0.7810, 0.2291, 0.3031, 0.3606, 0.6928}));
  EXPECT_THAT(blended("pigment_map { blend_mode 2", "1"),
              Is({0.6062, 0.2227, 0.1213, 0.25, 0.6}));
  EXPECT_THAT(blended("color_map { blend_mode 2 blend_gamma srgb", "2"),
              Is({0.6783, 0.2244, 0.1673, 0.3606, 0.6928}));
  EXPECT_THAT(blended("color_map { blend_mode 3", "2"),
              Is({0.7024, 0.2061, 0.2726, 0.3606, 0.6928}));
}

TEST(Povray38PatternsTest, MapsMayBeLong) {
  EXPECT_THAT(ColorOf("gradient x color_map { #for (I, 0, 1000) [I/1000 red "
                      "mod(I, 7)] #end }"),
              Is({250 % 7, 0, 0, 0, 0}));
}

TEST(Povray38PatternsTest, CrackleRepeatsWithoutASeam) {
  for (const std::string pattern :
       {"crackle repeat <3, 4, 0>", "crackle solid repeat <3, 4, 0>"}) {
    const double value = ValueOf(pattern);
    EXPECT_NEAR(ValueOf(pattern, v38, "-2.75, 8.3, 0.1"), value, 1e-5);
    EXPECT_GT(std::abs(ValueOf(pattern, v38, "0.25, 0.3, 3.1") - value), 1e-3);
  }
  const std::string pattern = "crackle repeat <3, 4, 0>";
  EXPECT_NEAR(ValueOf(pattern, v38, "-1e-6, 0.3, 0.1"),
              ValueOf(pattern, v38, "1e-6, 0.3, 0.1"), 1e-4);
}

TEST(Povray38PatternsTest, TurbulenceAlsoMovesThePointOfMarbleAndWood) {
  const std::string at = "0.3, 0.45, 0.2";
  const std::string in_include = v38 + "#version 3.5;";
  EXPECT_NEAR(ValueOf("marble turbulence 0.7", in_include, at), 0.7533, 2e-4);
  EXPECT_NEAR(ValueOf("wood turbulence 0.7", in_include, at), 0.4166, 2e-4);
  EXPECT_NEAR(ValueOf("marble turbulence 0.7", v37, at), 0.3447, 2e-4);
}

TEST(Povray38PatternsTest, NewSyntaxAnywhereMakesAllMarbleThatOf38) {
  const std::string scene =
      "camera { location <0.3, 0.45, -1> } plane { z, 0.2 pigment { marble "
      "turbulence 0.7 color_map { [0 rgb 0] [1 rgb 1] } }" +
      glow + "}";
  EXPECT_TRUE(IsNear(CenterColor(scene), Gray(0.3447F)));
  for (const std::string syntax :
       {"#declare A = array;", "#declare (A, B) = (1, 2);", "#declare A = tau;",
        "#declare F = finish { fresnel 1 }"}) {
    EXPECT_TRUE(IsNear(CenterColor(scene + syntax), Gray(0.7533F))) << syntax;
    EXPECT_TRUE(IsNear(CenterColor(syntax + scene), Gray(0.7533F))) << syntax;
  }
}

TEST(Povray38PatternsTest, AnExponentMakesAPowerOfAMagnet) {
  const std::string at = "0.9, 0.8, 0";
  EXPECT_EQ(ValueOf("magnet 2 mandel 25 exponent 3", v38, at),
            ValueOf("mandel 25 exponent 3", v38, at));
}

TEST(Povray38PatternsTest, SlopeToAPointGivesTheHitUnitLength) {
  // The normal is -z, and so meets <0, 0, 0.5> - z at a cosine of 0.5.
  EXPECT_TRUE(IsNear(
      CenterColor(v38 + "plane { z, 2 pigment { slope { point_at 0.5*z } }" +
                  glow + "}"),
      Gray(2.0F / 3)));
}

TEST(Povray38PatternsTest, NamingAPatternStartsItAfresh) {
  const std::string old =
      "#declare P = pigment { gradient x scale 2 color_map { [0 red 1] [1 "
      "green 1] } }";
  EXPECT_THAT(ColorOf("P gradient y", v38 + old), Is({0.7, 0.3, 0, 0, 0}));
  EXPECT_THAT(ColorOf("P gradient y", v37 + old), Is({0.85, 0.15, 0, 0, 0}));
  EXPECT_EQ(ColorOf("checker frequency 3 phase 0.5 sine_wave"),
            ColorOf("checker"));
}

TEST(Povray38PatternsTest, ASecondBrickKeepsTheFirst) {
  const std::string old =
      "#declare P = pigment { brick rgb 0, rgb 1 scale 0.1 }";
  EXPECT_THAT(ColorOf("P brick rgb 0, rgb 1", v38 + old, "0.2, 0.2, 0.2"),
              Is({0, 0, 0, 0, 0}));
  EXPECT_THAT(ColorOf("brick rgb 0, rgb 1", v38, "0.2, 0.2, 0.2"),
              Is({1, 1, 1, 0, 0}));
}

TEST(Povray38PatternsTest, NamingANormalsPatternResetsItsAccuracy) {
  const auto lit = [](const std::string& start, const std::string& normal) {
    return CenterColor(start +
                       "#declare N = normal { bumps accuracy 0.6 } "
                       "light_source { <3, 2, -1> 1 } plane { z, 1.3 pigment { "
                       "rgb 1 } normal { " +
                       normal + " translate 0.1 } }");
  };
  EXPECT_EQ(lit(v38, "N granite"), lit(v38, "granite"));
  EXPECT_NE(lit(v37, "N granite"), lit(v37, "granite"));
}

TEST(Povray38PatternsTest, LooseMarbleHasItsTriangleWave) {
  const auto drawn = [](const std::string& start) {
    return CenterColor(start +
                       "#version 2.0; camera { location <0.2, 0, -1> } plane { "
                       "z, 1 texture { marble color_map { [0 rgb 0] [1 rgb 1] "
                       "} finish { ambient 1 } } }");
  };
  EXPECT_TRUE(IsNear(drawn(v38), Gray(0.4F)));
  EXPECT_TRUE(IsNear(drawn(v37), Gray(0.2F)));
}

TEST(Povray38PatternsTest, BlendModesLeaveALoneEntryAsItIs) {
  EXPECT_THAT(ColorOf("gradient x color_map { blend_mode 3 [0.5 rgb <0.02, "
                      "-0.05, 0.2>] [1 rgb 1] }"),
              Is({0.02, -0.05, 0.2, 0, 0}));
}

TEST(Povray38FogTest, ACopyLosesItsTurbulence) {
  const auto through = [](const std::string& fog) {
    return CenterColor(v38 +
                       "#declare F = fog { distance 3 rgb 1 turbulence 0.7 "
                       "octaves 2 omega 0.9 lambda 3 } sphere { 4*z, 1.5 } fog "
                       "{ " +
                       fog + " }");
  };
  EXPECT_EQ(through("F"), through("distance 3 rgb 1 turbulence 0"));
  EXPECT_EQ(through("F turbulence 0.7"),
            through("distance 3 rgb 1 turbulence 0.7"));
}

TEST(Povray38ImagesTest, AngularMapIsALightProbe) {
  const std::string map =
      "image_map { function 1001, 1001 { pigment { user_defined { function { x "
      "}, function { 1 - y } } } } map_type 7 }";
  // Half a turn from z spans half of the image.
  const double turns = std::acos(-2.0 / 3) / (2 * kPi) / std::sqrt(5.0);
  EXPECT_THAT(ColorOf(map, v38, "1, 2, -2"),
              Pointwise(DoubleNear(1e-3),
                        {0.5 + turns, 0.5 + 2 * turns, 0.0, 0.0, 0.0}));
}

TEST(Povray38ImagesTest, GammaMayBeThatOfTelevision) {
  const std::string image = "image_map { function 1, 1 { 100/255 } gamma ";
  EXPECT_NEAR(ColorOf(image + "bt709 }")[0], 0.16699, 3e-5);
  EXPECT_NEAR(ColorOf(image + "bt2020 }")[0], 0.16712, 3e-5);
}

TEST(Povray38ImagesTest, TransmitAllIsAPartOfWhatAlphaLeaves) {
  const std::string map =
      "image_map { function 1, 1 { pigment { rgbt <1, 1, 1, 0.6> } } filter "
      "all 0.3 transmit all 0.2 }";
  EXPECT_THAT(ColorOf(map), Is({1, 1, 1, 0.12, 0.68}));
  EXPECT_THAT(ColorOf(map, v37), Is({1, 1, 1, 0.3, 0.8}));
}

// The eye is at a cosine of 0.5 to the floor's normal, and the light, 10 away,
// at 0.8.
Rgb FloorColor(const std::string& finish, const std::string& start = v38,
               const std::string& pigment = "rgb 1",
               const std::string& light = "") {
  return CenterColor(start +
                     "camera { location <-sqrt(3), 1, 0> look_at 0 } "
                     "light_source { <6, 8, 0> rgb 1 " +
                     light + " } plane { y, 0 pigment { " + pigment +
                     " } finish { diffuse 0 ambient 0 " + finish +
                     " } interior { ior 1.5 } }");
}

TEST(Povray38FinishTest, FresnelTakesFromMatteTermsAndScalesHighlights) {
  const std::pair<std::string, float> cases[] = {
      {"emission 0.5 fresnel", 0.4554F},
      {"diffuse 1 fresnel 1", 0.6967F},
      {"diffuse 1 fresnel 0.5", 0.7476F},
      {"phong 1 phong_size 2 fresnel 1", 0.0371F},
      {"specular 1 roughness 0.5 fresnel 0.5", 0.0264F}};
  for (const auto& [finish, value] : cases) {
    EXPECT_TRUE(IsNear(FloorColor(finish, v37), Gray(value), 2e-4F)) << finish;
  }
}

TEST(Povray38FinishTest, MetallicSpecularIsTintedByTheHalfwayAngle) {
  const auto green = [](const std::string& start, const std::string& lobe) {
    return CenterColor(start +
                       "light_source { 1000 * vrotate(-z, 80*y) 1 } plane { z, "
                       "1 pigment { red 1 } finish { metallic " +
                       lobe + " } }")
        .y;
  };
  EXPECT_NEAR(green(v38, "specular 1 roughness 100"), 0.02, 2e-3);
  EXPECT_NEAR(green(v37, "specular 1 roughness 100"), 0.262, 5e-3);
  EXPECT_NEAR(green(v38, "phong 1 phong_size 0.01"), 0.258, 5e-3);
}

TEST(Povray38FinishTest, FresnelAlsoSwitchesThatOfTheReflection) {
  const std::pair<std::string, float> cases[] = {
      {"reflection 0.8 fresnel 1", 0.0714F},
      {"fresnel 1 reflection 0.8", 0.0714F},
      {"reflection { 0.2, 0.8 fresnel } fresnel 0", 0.5F},
      {"fresnel 1 reflection { 0.2, 0.8 fresnel off }", 0.5F},
      {"reflection { 0.8 fresnel } reflection { 0.8 }", 0.0714F}};
  for (const auto& [finish, value] : cases) {
    EXPECT_TRUE(IsNear(FloorColor(finish, v38 + "background { rgb 1 }"),
                       Gray(value), 2e-4F))
        << finish;
  }
}

TEST(Povray38FinishTest, UseAlphaHidesHighlightsAndReflection) {
  const std::string clear = "rgbft <1, 1, 1, 0.3, 0.2>";
  const std::string sky = v38 + "sky_sphere { pigment { function { y > 0 } } }";
  EXPECT_TRUE(IsNear(FloorColor("phong 1 phong_size 2 use_alpha", v38, clear),
                     Gray(0.8457F / 2)));
  EXPECT_TRUE(IsNear(FloorColor("reflection 0.8 use_alpha on", sky, clear),
                     Gray(0.4F)));
}

TEST(Povray38LightTest, FadesByAnInversePowerFromNoDistance) {
  EXPECT_TRUE(IsNear(FloorColor("diffuse 1", v38, "rgb 1", "fade_power 2"),
                     Gray(0.008F), 1e-5F));
  EXPECT_TRUE(IsNear(FloorColor("diffuse 1", v37, "rgb 1", "fade_power 2"),
                     Gray(0.8F)));
}

TEST(Povray38LightTest, RadiosityMayHeedBrilliance) {
  // Under a sky as bright as its height, the mean of height * cos^b / pi is
  // 2 / (b + 2). Each half of the floor must keep to its own samples.
  const auto floor = [](const std::string& setting) {
    return RenderText(
        v38 + "global_settings { radiosity { count 400 " + setting + R"( } }
      camera { orthographic location y look_at 0 sky z }
      sky_sphere { pigment { function { y } } }
      plane { y, 0 texture { function { x > 0 } texture_map {
        [0 finish { diffuse 1 }] [1 finish { diffuse 1 brilliance 3 }] } } })",
        8, 6);
  };
  EXPECT_TRUE(IsNear(floor("brilliance on").At(3, 3), Gray(2.0F / 3), 0.01F));
  EXPECT_TRUE(IsNear(floor("brilliance on").At(4, 3), Gray(2.0F / 5), 0.01F));
  EXPECT_TRUE(IsNear(floor("").At(4, 3), Gray(2.0F / 3), 0.01F));
}

TEST(Povray38LightTest, MediaMethod3CoversItsIntervalAndDimsItself) {
  const auto slab = [](const std::string& media) {
    return CenterColor(v38 +
                       "box { <-1, -1, 1>, <1, 1, 2> hollow pigment { rgbt 1 } "
                       "interior { media { samples 4 " +
                       media + " } } }");
  };
  EXPECT_TRUE(IsNear(slab("emission 0.9 absorption 4"),
                     Gray(0.9F * (1 - std::exp(-4.0F)) / 4)));
  EXPECT_TRUE(
      IsNear(slab("emission 1 density { function { z - 1 } }"), Gray(0.5F)));
}

TEST(Povray38LightTest, FilterDarkensAnOpaqueBackground) {
  const std::string sky = "background { rgbft <1, 1, 1, 0.3, 0.2> }";
  EXPECT_TRUE(IsNear(CenterColor(v38 + sky), Gray(0.5F)));
  EXPECT_TRUE(IsNear(CenterColor(v37 + sky), Gray(0.8F)));
}

TEST(Povray38CameraTest, FunctionsGiveEachRay) {
  const auto corner = [](const std::string& camera) {
    return RenderText("camera { user_defined " + camera +
                          " } plane { z, 10 pigment { user_defined { function "
                          "{ x }, function { y }, function { 1 } } }" +
                          glow + "}",
                      2, 2)
        .At(1, 0);
  };
  const std::string origins =
      "location { function { 4*x }, function { 8*v }, function { 5 } }";
  EXPECT_TRUE(IsNear(corner(origins), {1, 2, 1}));
  EXPECT_TRUE(
      IsNear(corner(origins + "direction z + x translate y"), {6, 2, 1}));
  EXPECT_TRUE(IsNear(corner("direction { function { x } function { y } "
                            "function { 1 } } translate y"),
                     {2.5F, 3.5F, 1}));
  EXPECT_TRUE(IsNear(
      corner(
          "direction { function { sqrt(-x) } function { 0 } function { 1 } }"),
      Gray(0)));
}

// Of stripes, 30% black, that are far finer than a pixel.
double ErrorOfMethod3(RenderSettings settings) {
  static const auto scene = ParseText(
      "camera { orthographic right 32*x up 32*y } plane { z, 1 pigment { "
      "gradient x + 0.37*y color_map { [0.3 rgb 0] [0.3 rgb 1] } scale 0.0137 "
      "}" +
      glow + "}");
  settings.width = settings.height = 32;
  settings.antialiasing = Antialiasing::kMethod3;
  double squares = 0;
  for (const Rgb& pixel : RenderScene(*scene, settings).pixels)
    squares += (pixel.x - 0.7) * (pixel.x - 0.7);
  return std::sqrt(squares / (32 * 32));
}

TEST(Povray38AntialiasingTest, Method3IsNoNoisierThanPovrayAndConverges) {
  EXPECT_LT(ErrorOfMethod3({}), 0.129);
  EXPECT_LT(ErrorOfMethod3({.antialias_threshold = 0.1F, .antialias_depth = 4}),
            0.044);
  EXPECT_LT(
      ErrorOfMethod3({.antialias_threshold = 0.03F, .antialias_depth = 5}),
      0.015);
  EXPECT_GT(ErrorOfMethod3({.antialias_confidence = 0.5F}),
            1.5 * ErrorOfMethod3({.antialias_confidence = 0.99F}));
}

TEST(Povray38AntialiasingTest, TheSeedAlonePicksTheGrain) {
  EXPECT_EQ(ErrorOfMethod3({.stochastic_seed = 1}),
            ErrorOfMethod3({.stochastic_seed = 1}));
  EXPECT_NE(ErrorOfMethod3({.stochastic_seed = 1}),
            ErrorOfMethod3({.stochastic_seed = 2}));
}

}  // namespace
}  // namespace tileray
