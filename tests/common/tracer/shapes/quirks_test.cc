// Where POV-Ray draws something other than the shape as it is defined, and does
// so steadily. Each figure is the sum of a channel over POV-Ray 3.7's picture.

#include <initializer_list>
#include <string>

#include "gtest/gtest.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

constexpr char kStudio[] = R"(
    camera { location <1.5, 2, -4.5> look_at 0 angle 50 }
    light_source { <3, 6, -9> rgb 1 }
    #default { pigment { rgb x } }
    #declare Green = pigment { rgb y }
    // With fewer objects and lights, POV-Ray builds no tree of boxes.
    #macro Crowd() sphere { 99, 1 } #end
    #declare Left = box { -1, <0.5, 0, 1> }
    #declare Right = box { <-0.5, -1, -0.8>, <1, 0, 0.8> pigment { Green } }
    #declare Big = sphere { 0, 3 }
    #declare Small = sphere { 0, 0.5 }
)";

struct Case {
  const char* objects;
  float red, green;
};

void ExpectAsPovRay(std::initializer_list<Case> cases) {
  for (const auto& [objects, red, green] : cases) {
    Rgb sum = {0, 0, 0};
    for (const Rgb& pixel :
         RenderText(std::string(kStudio) + objects, 64, 48).pixels) {
      sum += pixel;
    }
    EXPECT_TRUE(IsNear(sum, {red, green, 0}, 0.5F + 0.003F * (red + green)))
        << objects;
  }
}

TEST(QuirksTest, TransformsAfterAListOfObjectsMoveThem) {
  ExpectAsPovRay({
      {"sphere { 0, 1 clipped_by { plane { y, 0 } plane { x, 0 } rotate 50 * z "
       "} }",
       107.5, 0.0},
      {"union { object { Left } object { Right } bounded_by { Small scale 1.5 "
       "translate 0.5 * x } }",
       13.5, 90.0},
      {"sphere { 0, 1 pigment { object { Left translate 0.5 rgb x rgb y } } }",
       284.8, 17.7},
  });
}

TEST(QuirksTest, AShapeKeepsOnlyTheBoxOfItsBounds) {
  ExpectAsPovRay({
      {"Crowd() plane { y, 0 bounded_by { Small } }", 116.7, 0.0},
      {"Crowd() sphere { 0, 1.5 bounded_by { Small } }", 184.6, 0.0},
      {"torus { 1, 0.5 bounded_by { Small } }", 168.5, 0.0},
  });
}

TEST(QuirksTest, SomeShapesIgnoreThatBoxInAVerySmallScene) {
  ExpectAsPovRay({
      {"plane { y, 0 bounded_by { Small } }", 1213.0, 0.0},
      {"box { -1, 1 bounded_by { Small } }", 578.1, 0.0},
      {"blob { sphere { 0, 2, 3 } bounded_by { Small } }", 535.7, 0.0},
  });
}

TEST(QuirksTest, AShapeLosesThatBoxWhenItsUnionMoves) {
  ExpectAsPovRay({
      {"union { sphere { 0, 1.5 bounded_by { Small } } Crowd() }", 184.6, 0.0},
      {"union { sphere { 0, 1.5 bounded_by { Small } } Crowd() rotate 9 }",
       736.1, 0.0},
  });
}

TEST(QuirksTest, ARayThatPassesTheBoundsSeesBeyondThem) {
  ExpectAsPovRay({
      {"Crowd() intersection { plane { y, 0 } plane { x + y, 0 } bounded_by { "
       "sphere { 0, 1 } } }",
       240.2, 0.0},
      {"Crowd() difference { plane { y, 0 } object { Small } bounded_by { "
       "sphere { 0, 1 } } }",
       249.6, 0.0},
  });
}

TEST(QuirksTest, ABoxThatIsTooSmallCutsTheObjectOff) {
  ExpectAsPovRay({
      {"intersection { disc { 0, y, 0.7 } sphere { 0, 1 } }", 57.8, 0.0},
      {"Crowd() sphere { 0, 1 clipped_by { disc { 0, y, 0.5 } } }", 46.7, 0.0},
      {"intersection { sphere { 0, 1 } union { sphere { -z, 0.5 inverse } "
       "sphere { x, 0.2 } } }",
       232.2, 0.0},
      {"intersection { sphere { 0, 1 } box { -0.8, 0.8 bounded_by { Small } } "
       "}",
       139.3, 0.0},
      {"intersection { box { -2, <2, -0.5, 2> } union { height_field { "
       "function 4, 4 { x } } sphere { -y, 0.1 } } }",
       32.0, 0.0},
      {"merge { sphere { 0, -0.8 } sphere { x, 0.5 } }", 101.9, 0.0},
      {"sphere_sweep { cubic_spline 4, <-1, -9, 0>, 0.2, -x, 0.2, x, 0.2, <1, "
       "-9, 0>, 0.2 }",
       50.7, 0.0},
  });
}

TEST(QuirksTest, NegativeSizes) {
  ExpectAsPovRay({
      {"cone { -y, -1, y, -0.5 }", 189.9, 0.0},
      {"cone { -y, -1, y, 0.5 }", 161.6, 0.0},
      {"cone { -y, -1, y, 0 }", 0.0, 0.0},
      {"torus { -1.5, 0.3 }", 205.9, 0.0},
      {"torus { -1, -0.5 }", 384.3, 0.0},
      {"intersection { sphere { 0, 1 } torus { 1, -0.5 } }", 162.2, 0.0},
      {"lathe { 3, <-1, -1>, <1, 0>, <0.5, 1> }", 320.8, 0.0},
      {"sphere_sweep { linear_spline 2, -x, -0.5, x, 0.5 }", 123.9, 0.0},
      {"superellipsoid { <1, -1> }", 0.0, 0.0},
      {"text { internal 1 \"A\" -0.5, 0 scale 3 translate -1 }", 227.3, 0.0},
      {"isosurface { function { x * x + y * y + z * z - 0.8 } accuracy 0 "
       "max_gradient 4 contained_by {} }",
       239.2, 0.0},
  });
}

TEST(QuirksTest, AShapeWithNoSurfaceStillCountsInASolid) {
  ExpectAsPovRay({
      {"difference { sphere { 0, 1 } triangle { 0, 0, 0 } }", 0.0, 0.0},
      {"intersection { sphere { 0, 1 } text { internal 1 \"\" 1, 0 } }", 0.0,
       0.0},
      {"difference { sphere { 0, 1 } text { internal 1 \"\" 1, 0 } }", 302.5,
       0.0},
      {"height_field { function 1, 5 { x } }", 0.0, 0.0},
      {"julia_fractal { <-0.08, 0, -0.8, -0.03> max_iteration 1 }", 0.0, 0.0},
  });
}

TEST(QuirksTest, NestingDecidesWhichOfTwoLevelFacesIsSeen) {
  ExpectAsPovRay({
      {"union { object { Left } object { Right } split_union off }", 187.1,
       142.2},
      {"union { object { Left } object { Right } bounded_by { Big } }", 187.1,
       142.2},
      {"union { object { Left } object { Right } clipped_by { Big } }", 187.1,
       142.2},
      {"intersection { union { object { Left } object { Right } } Big }", 236.2,
       93.1},
      {"intersection { intersection { union { object { Left } object { Right } "
       "} Big } Big }",
       187.1, 142.2},
      {"intersection { plane { y, 0 } plane { y, 0 pigment { Green } } sphere "
       "{ 0, 1 } }",
       60.1, 94.2},
  });
}

TEST(QuirksTest, AnIsosurfaceHoldsThePointsWhereItsFunctionIsNotANumber) {
  ExpectAsPovRay({
      {"difference { box { -0.9, 0.9 } isosurface { function { pow(x, 1.5) + y "
       "} max_gradient 4 } }",
       211.9, 0.0},
  });
}

TEST(QuirksTest, TheFarWallOfAContainerIsMetOnlyFromWellWithinIt) {
  ExpectAsPovRay({
      {"difference { box { -1.2, 0.9 } isosurface { function { x * x + y * y + "
       "z * z - 1.5 } max_gradient 4 all_intersections translate -0.5 * z } }",
       430.0, 0.0},
      {"isosurface { function { sqrt(x * x + y * y + z * z) - 1 } accuracy "
       "0.05 contained_by { box { <-2, -0.2, -2>, <2, 0.2, 2> } } pigment { "
       "rgbt <1, 0, 0, 0.5> } scale 2 }",
       470.9, 0.0},
  });
}

TEST(QuirksTest, AQuadricKeepsItsBoundsOnlyIfNothingElseLimitsIt) {
  ExpectAsPovRay({
      {"Crowd() quadric { <-1, 0.4, 1.2>, 0, 0, -0.8 bounded_by { sphere { 0, "
       "1 } } }",
       316.5, 0.0},
      {"Crowd() quadric { <1, 0, 1>, 0, 0, -0.5 bounded_by { sphere { 0, 1 } } "
       "}",
       340.2, 0.0},
  });
}

TEST(QuirksTest, APatchIgnoresItsClips) {
  ExpectAsPovRay({
      {"bicubic_patch { type 1 #for (I, 0, 15) <mod(I, 4), div(I, 4), 0> / 3 "
       "#end clipped_by { plane { x, 0.5 } } }",
       114.3, 0.0},
  });
}

TEST(QuirksTest, ABezierPrismFacesTheOtherWayAndMustHaveNoGap) {
  ExpectAsPovRay({
      {"prism { bezier_spline -1, 0.7, 4, -u, <3, 2>, <3, -2>, -u pigment { "
       "rgb x } interior_texture { pigment { Green } } }",
       532.0, 0.0},
      {"prism { bezier_spline -1, 0.7, 8, -u, v, 1, 0, u, -v, -1, -u }", 0.0,
       0.0},
  });
}

TEST(QuirksTest, ARayMeetsAParametricSurfaceOnlyOnce) {
  ExpectAsPovRay({
      {"parametric { function { cos(u) } function { v } function { sin(u) } "
       "<0, -1>, <2 * pi, 1> contained_by { box { -2, 2 } } precompute 10 x, "
       "y, z clipped_by { plane { -z, 0 } } }",
       77.6, 0.0},
  });
}

TEST(QuirksTest, NoImageInAWholeUnionHidesOnlyBehindGlass) {
  ExpectAsPovRay({
      {"union { sphere { 0, 1 no_image } Crowd() split_union off } box { -2, "
       "<0.6, 2, -1.9> pigment { rgbt 1 } }",
       167.2, 0.0},
  });
}

TEST(QuirksTest, InverseLeavesSomeShapesFacingAsTheyDid) {
  ExpectAsPovRay({
      {"quadric { 1, 0, 0, -1 inverse pigment { rgb x } interior_texture { "
       "pigment { Green } } }",
       302.5, 0.0},
      {"triangle { -x, x, y inverse pigment { rgb x } interior_texture { "
       "pigment { Green } } }",
       100.1, 0.0},
      {"julia_fractal { <0.1, 0, 0, 0> max_iteration 4 inverse pigment { rgb x "
       "} interior_texture { pigment { Green } } }",
       315.9, 0.0},
      {"mesh { triangle { -x, x, y } inverse pigment { rgb x } "
       "interior_texture { pigment { Green } } }",
       0.0, 100.1},
  });
}

TEST(QuirksTest, APatternThatJumpsAtABoxsFaceDoesNotSpeckleIt) {
  const TestPicture picture = RenderText(
      "camera { location <0.38, 1.67, -4.6> angle 30 } box { <-9, -9, 0>, 9 "
      "pigment { function { z != 0 } } finish { ambient 1 } }",
      32, 24);
  for (const Rgb& pixel : picture.pixels) ASSERT_EQ(pixel, picture.pixels[0]);
}

TEST(QuirksTest, WhatIsNotANumberTakesAMapsFirstEntry) {
  EXPECT_TRUE(IsNear(
      CenterColor("#default { finish { ambient 1 } } plane { z, 2 texture { "
                  "function { acos(z) } texture_map { [0.1 pigment { red 1 }] "
                  "[0.5 pigment { blue 1 }] [0.9 pigment { green 1 }] } } }"),
      {1, 0, 0}));
}

TEST(QuirksTest, AnInvertedSolidKeepsItsBox) {
  ExpectAsPovRay({
      {"intersection { sphere { 0, 1 } triangle { -x, x, y + z } inverse }",
       161.9, 0.0},
  });
}

TEST(QuirksTest, ACamerasSecondNormalAmendsItsFirst) {
  ExpectAsPovRay({
      {"camera { location -3 * z normal { bumps 0.3 scale 0.3 } normal { scale "
       "0.5 } } sphere { 0, 1 }",
       470.5, 0.0},
  });
}

TEST(QuirksTest, AQuadricsBoxNarrowsWithinThatOfItsClip) {
  ExpectAsPovRay({
      {"Crowd() quadric { x + z, 0, 0, -0.3 clipped_by { height_field { "
       "function 4, 4 { x } translate -0.5 scale <6, 1, 6> } } }",
       79.5, 0.0},
  });
}

TEST(QuirksTest, ANegativeScaleDoesNotMirrorTheMapOfABox) {
  ExpectAsPovRay({
      {"box { -1, 1 uv_mapping pigment { gradient x color_map { [0 rgb x] [1 "
       "rgb y] } } scale <-1, 1, 1> }",
       116.3, 461.8},
  });
}

TEST(QuirksTest, ALightGroupDoesNotLightWhatItsLightsLookLike) {
  ExpectAsPovRay({
      {"light_group { light_source { 0 rgb 1 looks_like { sphere { 0, 1 } } } "
       "light_source { -9 * x rgb 1 } }",
       302.5, 0.0},
  });
}

TEST(QuirksTest, OfTwoTouchingPartsOfOneGlassOnlyOneIsCrossed) {
  ExpectAsPovRay({
      {"union { box { -1, <1, 0, 1> } cylinder { 0, y, 0.9 } pigment { rgbt "
       "<1, 0, 0, 0.5> } finish { ambient 0.5 diffuse 0 } interior { ior 1.01 "
       "} }",
       385.1, 0.0},
  });
}

TEST(QuirksTest, AnIntersectionOfNothingHoldsEverything) {
  ExpectAsPovRay({
      {"intersection { sphere { 0, 1 } intersection {} }", 302.5, 0.0},
      {"intersection { sphere { 0, 1 } difference {} }", 302.5, 0.0},
  });
}

TEST(QuirksTest, WhatMeansNothingIsAccepted) {
  ExpectAsPovRay({
      {"mesh2 { vertex_vectors { 3, -x, x, y } face_indices { 1, <0, 1, 2> } "
       "uv_indices { 1, 0 } }",
       100.1, 0.0},
      {"bicubic_patch { type 2 accuracy 0.1 #for (I, 0, 15) <mod(I, 4), div(I, "
       "4), 0> / 3 #end }",
       114.3, 0.0},
  });
}

}  // namespace
}  // namespace tileray
