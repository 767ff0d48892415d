// Where POV-Ray draws specks or garbage, or stops. Each scene is compared with
// one that differs too little to show, and that has no such trouble.

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gtest/gtest.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

// How many pixels change visibly when the $ in `scene` is replaced either way.
int ChangedPixels(const std::string& scene, const char* one,
                  const char* other) {
  const auto render = [&](const char* value) {
    return RenderText(absl::StrReplaceAll(scene, {{"$", value}}), 64, 48);
  };
  const TestPicture first = render(one);
  const TestPicture second = render(other);
  int changed = 0;
  for (size_t i = 0; i < first.pixels.size(); ++i) {
    changed += IsNear(first.pixels[i], second.pixels[i], 0.02F) ? 0 : 1;
  }
  return changed;
}

constexpr char kTable[] = R"(
    global_settings { max_trace_level 12 }
    camera { location <0.3, 3, -5> look_at y angle 50 }
    light_source { <-5, 6, 2> rgb 1 }
    plane { y, -0.01 pigment { rgb 1 } }
    #declare Glass = pigment { rgbf <0.8, 1, 1, 0.95> }
    #declare Amber = pigment { rgbf <1, 0.5, 0, 0.9> }
)";

// A drink that is wider and deeper than the hollow of its glass by $.
std::string Drink(const char* glass, const char* drink) {
  return absl::StrCat(kTable, R"(
      difference { cylinder { 0, 2.5 * y, 1.2 } cylinder { 0.2 * y, 3 * y, 1.1 } )",
                      glass, R"( }
      cylinder { (0.2 - $) * y, 2 * y, 1.1 + $ )",
                      drink, "}");
}

TEST(TouchingTest, ADrinkThatJustFillsItsGlassIsSeenThroughIt) {
  EXPECT_LT(ChangedPixels(Drink("pigment { Glass }", "pigment { Amber }"), "0",
                          "-0.0011"),
            15);
}

TEST(TouchingTest, NoAirPartsADrinkThatBendsLightFromItsGlass) {
  const std::string scene =
      Drink("pigment { Glass } interior { ior 1.5 } no_shadow",
            "pigment { Amber } interior { ior 1.33 } no_shadow");
  EXPECT_LT(ChangedPixels(scene, "0", "0.0002"), 15);
  EXPECT_GT(ChangedPixels(scene, "0", "-0.0002"), 100);
}

TEST(TouchingTest, MilkIsSeenThroughItsGlass) {
  EXPECT_LT(
      ChangedPixels(Drink("pigment { Glass }", "pigment { rgb <1, 0, 1> }"),
                    "0", "0.0002"),
      15);
}

TEST(TouchingTest, ShapesOfDifferentKindsTouchAtAnyScale) {
  EXPECT_LT(ChangedPixels(absl::StrCat(kTable, R"(
      lathe { 4, <120, 0>, <120, 250>, <110, 250>, <110, 0>
              scale 0.01 pigment { Glass } }
      sor { 4, <1, -1>, <1, 0.1>, <1, 2>, <1, 3>
            scale <1.1 + $, 1, 1.1 + $> pigment { Amber } })"),
                          "0", "-0.0011"),
            15);
}

TEST(MendedTest, FocalBlurLeavesEachParallelRayItsOrigin) {
  for (const char* projection : {"orthographic", "cylinder 3", "cylinder 4"}) {
    const TestPicture picture =
        RenderText(absl::StrCat("camera { ", projection, R"(
        location -6 * z right 4 * x up 4 * y
        aperture 0.01 blur_samples 8 focal_point 0 }
        sphere { 0, 1 pigment { rgb 1 } finish { ambient 1 } })"),
                   9, 9);
    EXPECT_TRUE(IsNear(picture.At(4, 4), {1, 1, 1})) << projection;
    EXPECT_TRUE(IsNear(picture.At(0, 4) + picture.At(4, 0), {0, 0, 0}))
        << projection;
  }
}

TEST(MendedTest, PolygonsWithRoundedCornersAreDrawn) {
  const std::string ball = R"(
      camera { location <0, 40, -170> look_at 0 angle 45 }
      #macro Corner(I, J)
        #local P = vrotate(vrotate(50 * y, 18 * J * z), 12 * I * y);
        <val(str(P.x, 0, $)), val(str(P.y, 0, $)), val(str(P.z, 0, $))>
      #end
      #for (I, 0, 29) #for (J, 1, 8)
        polygon { 5, Corner(I, J), Corner(I + 1, J), Corner(I + 1, J + 1),
                  Corner(I, J + 1), Corner(I, J)
                  pigment { rgb <I / 29, J / 8, 1> } finish { ambient 1 } }
      #end #end)";
  for (const char* decimals : {"2", "4", "6"}) {
    EXPECT_LT(ChangedPixels(ball, decimals, "14"), 12) << decimals;
  }
}

TEST(MendedTest, APolygonThatIsBentIsStillLeftOut) {
  EXPECT_EQ(
      ChangedPixels(R"(background { rgb 1 } camera { location -3 * z } $)",
                    "polygon { 5, 0, x, <1, 1, 0.1>, y, 0 }", ""),
      0);
}

TEST(MendedTest, ACylinderWithNoLengthIsLeftOut) {
  const std::string scene = R"(background { rgb 1 } camera { location -3 * z }
      #declare O = difference { union { sphere { 0, 1 } $ } $ }
      object { O translate max_extent(O) / 9 })";
  for (const char* nothing :
       {"cylinder { y, y, 0.5 }", "cone { 0, 2, 0, 1 open }"}) {
    EXPECT_EQ(ChangedPixels(scene, nothing, ""), 0) << nothing;
  }
}

TEST(MendedTest, APatchIsSmoothWhereAnEdgeHasShrunkToAPoint) {
  EXPECT_EQ(ChangedPixels(R"(
      camera { location <0.8, 0.8, -3> look_at <0.03, 0.03, -1> angle 0.8 }
      light_source { <5, 4, -9> 1 }
      #declare K = 0.5523;
      bicubic_patch { type 1 u_steps $ v_steps $
        <0, 0, -1>, <K, 0, -1>, <1, 0, -K>, x,   -z, <K, K * K, -1>, <1, K, -K>, <1, K, 0>,
        -z, <K * K, K, -1>, <K, 1, -K>, <K, 1, 0>,   -z, <0, K, -1>, <0, 1, -K>, y
        pigment { rgb 1 } })",
                          "4", "7"),
            0);
}

TEST(MendedTest, ACharacterBeyondSixteenBitsHasItsOwnGlyph) {
  const std::string scene = R"(
      global_settings { charset utf8 } background { rgb 1 }
      camera { location <0.5, 0.3, -1.5> }
      text { ttf ")" TEST_FONT R"(" $ 0.1, 0 })";
  EXPECT_EQ(ChangedPixels(scene, R"(substr("A𝔸😀", 3, 1))", "chr(128512)"), 0);
  // Neither the replacement character nor the mark of a missing one.
  for (const char* other : {"chr(65533)", "chr(1114111)", R"("𝔸")"}) {
    EXPECT_GT(ChangedPixels(scene, R"("😀")", other), 50) << other;
  }
}

TEST(MendedTest, ABlobWithNoThresholdFillsItsComponents) {
  EXPECT_LT(ChangedPixels("background { rgb 1 } camera { location -3 * z } $",
                          "blob { threshold 0 sphere { 0, 1, 1 } }",
                          "sphere { 0, 1 }"),
            3);
}

}  // namespace
}  // namespace tileray
