// Expected figures are those that POV-Ray 3.7 gives.

#include <string>
#include <utility>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/scenes.h"
#include "tests/support/scratch_folder.h"

namespace tileray {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// The point and the normal that trace() finds.
std::string Traced(const std::string& shape, const std::string& ray,
                   const std::string& digits = "3") {
  return DebugOutput("#declare O = " + shape + " #declare N = <0, 0, 0>; " +
                     "#declare P = trace(O, " + ray + ", N) + 1e-12; " +
                     R"(#debug concat(vstr(3, P, ",", 0, )" + digits +
                     R"(), " ", vstr(3, N + 1e-4, ",", 0, 2)))");
}

TEST(CurvedShapesTest, NormalsFollowTheDirectionOfTheCurve) {
  EXPECT_EQ(Traced("lathe { 2, <1, 0>, <2, 1> }", "<5, 0.5, 0>, -x"),
            "1.500,0.500,0.000 0.71,-0.71,0.00");
  EXPECT_EQ(Traced("lathe { 2, <2, 1>, <1, 0> }", "<5, 0.5, 0>, -x"),
            "1.500,0.500,0.000 -0.71,0.71,0.00");
  EXPECT_EQ(Traced("prism { conic_sweep 0, 1, 5, 0, u, 1, v, 0 }",
                   "<5, 0.5, 0.25>, -x"),
            "0.500,0.500,0.250 0.71,-0.71,0.00");
  EXPECT_EQ(Traced("polygon { 5, 0, y, x + y, x, 0 }", "<0.5, 0.5, 3>, -z"),
            "0.500,0.500,0.000 0.00,0.00,-1.00");
}

TEST(CurvedShapesTest, SorInterpolatesTheSquareOfItsRadius) {
  EXPECT_EQ(
      Traced("sor { 4, <1, -1>, <1, 0>, <2, 1>, <1, 2> }", "<5, 0.5, 0>, -x"),
      "1.620,0.500,0.000 0.61,-0.80,0.00");
}

TEST(CurvedShapesTest, TextStartsAtItsInkAndIsTilted) {
  const std::string text = R"(text { ttf "timrom.ttf" "I" 1, 0 })";
  EXPECT_EQ(Traced(text, "<5, 0.3, 0.5>, -x", "7"),
            "0.2000035,0.3000000,0.5000000 -1.00,0.00,0.00");
}

TEST(CurvedShapesTest, TextExtentIsRoundedAsPovRayReportsIt) {
  EXPECT_EQ(DebugOutput(R"(#declare T = text { ttf "timrom.ttf" "ii" 1, 0.5 }
                           #debug vstr(3, max_extent(T), ",", 0, 6))"),
            "1.011018,1.196018,1.000022");
}

TEST(CurvedShapesTest, SweepHasNoInnerWalls) {
  EXPECT_EQ(Traced("sphere_sweep { linear_spline 3, 0, 1, 3 * x, 1, "
                   "<3, 3, 0>, 1 }",
                   "<0, 0.1, 0>, x"),
            "4.000,0.100,0.000 1.00,0.00,0.00");
}

TEST(CurvedShapesTest, HeightsAreSixteenBits) {
  EXPECT_EQ(Traced("height_field { function 4, 4 { 0.5 } }",
                   "<0.3, 5, 0.4>, -y", "8"),
            "0.30000000,0.49998474,0.40000000 0.00,1.00,0.00");
}

TEST(CurvedShapesTest, HeightsOfARealValuedImageAreItsRedAndThenItsGreen) {
  std::string image = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 2\n";
  for (int pixel = 0; pixel < 4; ++pixel) image += "\x40\xC0\x80\x80";
  const ScratchFolder folder;
  EXPECT_EQ(
      Traced("height_field { hdr \"" + folder.Write("a.hdr", image) + "\" }",
             "<0.3, 5, 0.4>, -y"),
      "0.300,0.254,0.400 0.00,1.00,0.00");
}

TEST(CurvedShapesTest, AFunctionImageMayBeAPattern) {
  EXPECT_EQ(Traced("height_field { function 5, 5 { pattern { gradient x } } }",
                   "<0.25, 5, 0.4>, -y")
                .substr(0, 17),
            "0.250,0.250,0.400");
}

TEST(CurvedShapesTest, ARayMeetsOnlyMaxTraceCrossingsOfAnIsosurface) {
  // Crossings at z = -0.5 and 0.5, of which the first is cut away.
  const auto hit = [](const std::string& limit) {
    return Traced("isosurface { function { abs(z) - 0.5 } accuracy 1e-6 " +
                      limit + " clipped_by { plane { -z, 0 } } }",
                  "-5 * z, z")
        .substr(12, 5);
  };
  EXPECT_EQ(hit(""), "0.000");
  EXPECT_EQ(hit("max_trace 2"), "0.500");
  EXPECT_EQ(hit("all_intersections"), "0.500");
}

TEST(CurvedShapesTest, AShadowRayIsFilteredByEveryCrossingOfAnIsosurface) {
  EXPECT_TRUE(IsNear(CenterColor(R"(
      camera { location <0, -2, -1> look_at -3 * y } light_source { 9 * y rgb 1 }
      isosurface { function { abs(y) - 0.5 } pigment { rgbt 0.5 } }
      plane { y, -3 pigment { rgb 1 } finish { ambient 0 diffuse 1 } })"),
                     {0.25, 0.25, 0.25}));
}

TEST(CurvedShapesTest, AHypercomplexCubeIsASquare) {
  EXPECT_EQ(Traced(R"(julia_fractal { <-0.083, 0.1, -0.83, -0.025>
                      hypercomplex cube max_iteration 4 precision 200 })",
                   "<0.31, 0.23, -5>, z"),
            "0.310,0.230,-0.649 0.74,0.47,-0.47");
}

TEST(CurvedShapesTest, AnIsosurfaceShadowsAFloorThatItAlmostTouches) {
  EXPECT_TRUE(IsNear(CenterColor(R"(
      camera { location y look_at 0 } light_source { 9 * y rgb 1 }
      isosurface { function { -1 } contained_by { box { <-1, 5e-4, -1>, 0.5 } }
                   no_image }
      plane { y, 0 pigment { rgb 1 } finish { ambient 0.25 } })"),
                     {0.25, 0.25, 0.25}));
}

TEST(CurvedShapesTest, FractalIsBisectedToItsInnerSide) {
  EXPECT_EQ(Traced("julia_fractal { <0.1, 0, 0, 0> max_iteration 5 }",
                   "-5 * z, z", "6"),
            "0.000000,0.000000,-1.010564 0.00,0.00,-1.00");
}

TEST(CurvedShapesTest, ParametricEndsAtItsContainer) {
  const std::string sheet =
      "parametric { function { u } function { v } function { 0 } -2, 2 "
      "contained_by { sphere { 0, 1 } } }";
  EXPECT_THAT(Traced(sheet, "<0.1, 0.1, 5>, -z"), HasSubstr(" 0.00,0.00,1.00"));
  EXPECT_THAT(Traced(sheet, "<0.9, 0.9, 5>, -z"), HasSubstr(" 0.00,0.00,0.00"));
}

TEST(CurvedShapesTest, ALongParametricCoilIsRoundAllAlong) {
  // Rays meet the outer side of the wire, 1.1 from the axis, turn by turn.
  EXPECT_EQ(DebugOutput(R"(
      #declare Coil = parametric {
        function { (1 + 0.1 * cos(v)) * cos(u) }
        function { 0.1 * sin(v) + u / pi / 8 }
        function { (1 + 0.1 * cos(v)) * sin(u) }
        0, <600 * pi, 2 * pi> contained_by { box { -2, <2, 99, 2> } } accuracy 1e-6 }
      #declare Worst = 0;
      #for (Turn, 0, 359, 7)
        #declare Way = vrotate(x, Turn * y);
        #declare Up = (360 - Turn) / 1440 * y;
        #declare Hit = trace(Coil, 2 * Way + Up, -Way);
        #declare Worst = max(Worst, abs(1.1 - vlength(Hit - Up)));
      #end
      #debug str(Worst, 0, 2))"),
            "0.00");
}

TEST(CurvedShapesTest, BlobMixesItsComponentsTextures) {
  EXPECT_TRUE(IsNear(CenterColor(R"(
      #default { finish { ambient 1 diffuse 0 } }
      blob {
        threshold 0.5
        sphere { -0.3 * x, 1, 1 pigment { rgb x } }
        sphere { 0.3 * x, 1, 3 }
        pigment { rgb z }
        translate 5 * z
      })"),
                     {0.25F, 0, 0.75F}));
}

TEST(CurvedShapesTest, BadInputIsAnErrorWithItsPlace) {
  const std::pair<const char*, const char*> cases[] = {
      {"lathe { cubic_spline 3, 0, 1, 2 }", "at least 4 points"},
      {"lathe { bezier_spline 5, 0, 1, 2, 3, 4 }", "in fours"},
      {"lathe { 3, 0, -1, 2 }", "negative radius"},
      {"lathe { 2000000000, 0, 1 }", "expected"},
      {"sor { 4, 0, 2, 1, 3 }", "must rise"},
      {"prism { 0, 1, 2, 0, 1 }", "at least 3 points"},
      {"polygon { 2, 0, 1 }", "at least 3 points"},
      {"sphere_sweep { b_spline 2, 0, 1, 1, 1 }", "at least 4 points"},
      {"blob { threshold 1 }", "needs a component"},
      {"poly { 36, <1> }", "from 2 to 35"},
      {"polynomial { 2, xyz(2, 1, 0): 1 }", "this power"},
      {"ovus { -1, 1 }", "negative"},
      {"julia_fractal { 0 sin }", "sqr or cube"},
      {"julia_fractal { 0 slice <1, 0, 0, 0>, 0 }", "slice"},
      {"julia_fractal { 0 precision 1e9 }", "up to 1000000"},
      {R"(text { ttf "absent.ttf" "A" 1, 0 })", "absent.ttf"}};
  for (const auto& [shape, cause] : cases) {
    EXPECT_THAT(ParseError(shape),
                AllOf(HasSubstr("test.pov:"), HasSubstr(cause)));
  }
}

TEST(CurvedShapesTest, TruncatedFontIsAnError) {
  const ScratchFolder folder;
  const std::string path =
      folder.Write("cut.ttf", std::string("\0\1\0\0\0\11\0\0\0\0\0\0glyf", 16));
  EXPECT_THAT(ParseError("text { ttf \"" + path + "\" \"A\" 1, 0 }"),
              AllOf(HasSubstr("test.pov:"), HasSubstr("damaged")));
}

TEST(CurvedShapesTest, DegenerateShapesAreAccepted) {
  for (const char* shape :
       {"polygon { 3, 0, x, 2 * x }", "polygon { 5, 0, x, y, z, 0 }",
        "prism { cubic_spline 0, 1, 6, 0, u, 1, v, 2, 3 }", "torus { 0, 0 }",
        "ovus { 0, 0 }", "lathe { 2, 0, 0 }", "blob { sphere { 0, 0, 0 } }",
        "sphere_sweep { linear_spline 2, 0, 0, 0, 0 }",
        R"(text { internal 1 " " 1, 0 })", "polynomial { 3 }",
        "isosurface { function { sqrt(-1 - x * x) } }"}) {
    EXPECT_TRUE(IsNear(CenterColor(std::string("background { rgb 1 } "
                                               "camera { location <0.3, 0.2, "
                                               "-5> look_at <0.9, 0.8, 0> } ") +
                                   shape),
                       {1, 1, 1}))
        << shape;
  }
}

}  // namespace
}  // namespace tileray
