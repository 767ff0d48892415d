// min_extent and max_extent give the boxes that POV-Ray 3.7 gives.

#include <string>

#include "gtest/gtest.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

std::string ExtentOf(const std::string& object) {
  return DebugOutput("#declare O = " + object + R"(
      #debug concat(vstr(3, min_extent(O) + 1e-5, ",", 0, 2), " ",
                    vstr(3, max_extent(O) + 1e-5, ",", 0, 2)))");
}

TEST(ExtentTest, SphereStaysTightUntilAGeneralTransform) {
  EXPECT_EQ(ExtentOf("sphere { 0, 1 rotate 45 * z }"),
            "-1.00,-1.00,-1.00 1.00,1.00,1.00");
  EXPECT_EQ(ExtentOf("sphere { 0, 1 transform { rotate 45 * z } }"),
            "-1.41,-1.41,-1.00 1.41,1.41,1.00");
  EXPECT_EQ(ExtentOf("sphere { 0, 1 rotate 45 * z scale <2, 1, 1> }"),
            "-2.00,-1.00,-1.00 2.00,1.00,1.00");
}

TEST(ExtentTest, GroupsGrowAtEveryTurnButShapesDoNot) {
  EXPECT_EQ(ExtentOf("box { -1, 1 rotate 45 * z rotate -45 * z }"),
            "-1.00,-1.00,-1.00 1.00,1.00,1.00");
  EXPECT_EQ(ExtentOf("union { box { -1, 1 } rotate 45 * z rotate -45 * z }"),
            "-2.00,-2.00,-1.00 2.00,2.00,1.00");
}

TEST(ExtentTest, TiltedCylinderIsBoxedInItsOwnFrame) {
  EXPECT_EQ(ExtentOf("cylinder { 0, 1, 1 }"),
            "-1.00,-1.00,-1.15 2.00,2.00,2.15");
}

TEST(ExtentTest, OnlyAxisPlanesCutADifference) {
  EXPECT_EQ(ExtentOf("difference { box { -1, 1 } plane { y, 0.5 } "
                     "box { <0, -2, -2>, 2 } plane { <1, 1, 0>, 0 } }"),
            "-1.00,0.50,-1.00 1.00,1.00,1.00");
}

TEST(ExtentTest, SmallerClipReplacesTheBox) {
  EXPECT_EQ(ExtentOf("box { 0, 2 clipped_by { box { 1, 2.5 } } translate x }"),
            "2.00,1.00,1.00 3.50,2.50,2.50");
  EXPECT_EQ(ExtentOf("box { 0, 2 clipped_by { box { 1, 9 } } }"),
            "0.00,0.00,0.00 2.00,2.00,2.00");
}

TEST(ExtentTest, LightMakesAUnionEndless) {
  EXPECT_EQ(DebugOutput(R"(
      #declare O = union { box { 0, 1 } light_source { 0 rgb 1 } }
      #debug str(max_extent(O).x, 0, 0))"),
            "10000000000");
}

}  // namespace
}  // namespace tileray
