// Anti-aliasing method 1 on lines that slip between the centres of pixels.

#include <cstdint>

#include "gtest/gtest.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

// A third of a pixel wide, it sinks by a row in 14 columns, and so is on a
// centre for five of them.
TEST(ThinLinesTest, ANearlyLevelThreadHasNoGaps) {
  const TestPicture picture =
      RenderScene(*ParseText(R"(
        camera { orthographic location -z right 64 * x up 16 * y }
        box {
          <-40, -0.17, 0>, <40, 0.17, 1> rotate -4 * z
          pigment { rgb 1 } finish { ambient 1 }
        })"),
                  {.width = 64,
                   .height = 16,
                   .antialiasing = Antialiasing::kMethod1,
                   .jitter = 0});
  for (uint32_t x = 0; x < picture.width; ++x) {
    float column = 0;
    for (uint32_t y = 0; y < picture.height; ++y) column += picture.At(x, y).x;
    EXPECT_GT(column, 0.25) << x;
  }
}

}  // namespace
}  // namespace tileray
