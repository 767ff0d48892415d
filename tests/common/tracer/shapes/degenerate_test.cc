// Surfaces that coincide, and sizes of zero or less. What is expected is what
// POV-Ray 3.7 draws.

#include <algorithm>
#include <string>

#include "gtest/gtest.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

// The share of a slanting view of the origin that is red.
double RedShare(const std::string& objects) {
  const TestPicture picture = RenderText(R"(
      #default { pigment { rgb z } finish { ambient 1 diffuse 0 } }
      #declare Red = pigment { rgb x }
      #declare Clear = pigment { rgbt 1 }
      camera { location <0.7, 8.3, -5.1> angle 2 look_at 0 })" +
                                             objects,
                                         32, 24);
  const auto red = std::ranges::count_if(
      picture.pixels, [](const Rgb& pixel) { return pixel.x > 0.5; });
  return static_cast<double>(red) / picture.pixels.size();
}

constexpr char kTable[] = "box { <-3, -1, -3>, <3, 0, 3> }";
constexpr const char* kSheets[] = {
    "disc { 0, y, 1", "triangle { <-2, 0, -1>, <2, 0, -1>, 2 * z",
    "polygon { 4, <-2, 0, -1>, <2, 0, -1>, 2 * z, <-2, 0, -1>"};

TEST(CoincidenceTest, APlaneHidesWhatIsLevelWithItInEitherOrder) {
  const std::string floor = "plane { y, 0 pigment { Red } }";
  for (const std::string level :
       {kTable, "box { <-1, -1, -1>, <1, 0, 1> rotate 20 * y }",
        "cylinder { -0.3 * y, 0, 1 }", "disc { 0, y, 1 }",
        "box { <-1, 0, -1>, 1 pigment { Clear } }"}) {
    EXPECT_EQ(RedShare(floor + level), 1) << level;
    EXPECT_EQ(RedShare(level + floor), 1) << level;
  }
}

TEST(CoincidenceTest, WhatIsJustAboveAPlaneIsSeen) {
  EXPECT_EQ(RedShare("plane { y, 0 } box { -1, <1, 1e-9, 1> pigment { Red } }"),
            1);
}

TEST(CoincidenceTest, ASheetIsSeenOnAFaceInEitherOrder) {
  for (const std::string shape : kSheets) {
    const std::string sheet = shape + " pigment { Red } }";
    EXPECT_EQ(RedShare(kTable + sheet), 1) << shape;
    EXPECT_EQ(RedShare(sheet + kTable), 1) << shape;
  }
}

TEST(CoincidenceTest, TheObjectWhoseBoxIsEnteredFirstIsSeen) {
  const std::string glass =
      R"(box { <-1, 0, -1>, 1 texture { pigment { Clear } }
                                     interior_texture { pigment { Red } } })";
  EXPECT_EQ(RedShare(kTable + glass), 1);
  EXPECT_EQ(RedShare(glass + kTable), 1);

  const std::string pool = R"(difference { box { -4, <4, 2, 4> }
      box { <-3, 0, -3>, 3 } pigment { Red } })";
  const std::string water = "box { <-3, 0, -3>, <3, 1, 3> pigment { Clear } }";
  EXPECT_EQ(RedShare(water + pool), 1);
}

TEST(CoincidenceTest, OfTwoCopiesTheFirstIsSeen) {
  const std::string red = "sphere { 0, 1 pigment { Red } }";
  EXPECT_EQ(RedShare(red + "sphere { 0, 1 }"), 1);
  EXPECT_EQ(RedShare("sphere { 0, 1 }" + red), 0);
}

// Enough for POV-Ray to build its tree of boxes.
constexpr char kCrowd[] = "light_source { 9 rgb 1 } sphere { 9 * x, 1 }";

TEST(NegativeSizeTest, WhatHasShrunkPastNothingIsNotSeen) {
  for (const std::string shape :
       {"sphere { 0, -1", "sphere { 0, -1 rotate 30 scale 2",
        "union { sphere { 0, -1 } sphere { 9, 1 }", "cone { -y, -1, y, 0",
        "torus { 0.1, -1", "disc { 0, 0, 1"}) {
    EXPECT_EQ(RedShare(kCrowd + shape + " pigment { Red } }"), 0) << shape;
  }
}

TEST(NegativeSizeTest, ASphereIsSeenWhereItsBoxIsNotAskedOrIsMended) {
  EXPECT_EQ(
      RedShare("light_source { 9 rgb 1 } sphere { 0, -1 pigment { Red } }"), 1);
  for (const std::string shape :
       {"sphere { 0, -1 scale <1, 2, 1>",
        "sphere { 0, -1 transform { rotate 9 }",
        "union { sphere { 0, -1 } sphere { 9, 1 } scale <1, 2, 1>",
        "intersection { sphere { 0, -1 } box { -2, 2 }",
        "sphere { 0, 1 scale -1", "cylinder { -y, y, -1"}) {
    EXPECT_EQ(RedShare(kCrowd + shape + " pigment { Red } }"), 1) << shape;
  }
}

TEST(NegativeSizeTest, AMatrixThatFlattensAnAxisLeavesIt) {
  EXPECT_EQ(DebugOutput(R"(
      #declare O = box { 0, 1 matrix <2, 0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0> }
      #debug vstr(3, max_extent(O), " ", 0, 0))"),
            "2 1 3");
}

}  // namespace
}  // namespace tileray
