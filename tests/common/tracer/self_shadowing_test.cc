// Shapes that do shade themselves, though their kin cannot.

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

// Of the far wall of a room round the camera, with a light on the camera's
// axis.
float WallOf(const char* room, double light) {
  return CenterColor(absl::StrCat("#default { pigment { rgb 1 } finish { "
                                  "ambient 0 diffuse 1 } }",
                                  "light_source { ", light, " * z rgb 1 }",
                                  room))
      .x;
}

TEST(SelfShadowingTest, AClosedRoomKeepsOutTheLight) {
  for (const char* room :
       {"sphere { 0, 2 }", "sphere { 0, -2 }", "sphere { 0, 2 inverse }",
        "box { -2, 2 }", "box { -2, 2 inverse }", "box { -2, 2 scale -1 }",
        "cylinder { -2 * y, 2 * y, 2 }", "cylinder { -2 * y, 2 * y, 2 open }",
        "quadric { 1, 0, 0, -4 }", "quadric { -1, 0, 0, 4 }"}) {
    EXPECT_EQ(WallOf(room, -5), 0) << room;
    EXPECT_NEAR(WallOf(room, -1), 1, 1e-3) << room;
  }
}

}  // namespace
}  // namespace tileray
