// What POV-Ray makes of careless, old or extreme scenes.

#include <fstream>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "common/math/scalar_math.h"
#include "common/scene/world.h"
#include "gtest/gtest.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

constexpr char kStage[] =
    "#version 3.7; global_settings { assumed_gamma 1 } "
    "camera { location <.4, 1.5, -4.6> look_at <.03, .02, 0> angle 48 } "
    "light_source { <-3, 6, -7> rgb 1 } "
    "#declare Picture = \"" DATA_FOLDER "/palette.png\"; ";

TEST(QuirksTest, EachPixelIsPovRays) {
  std::ifstream table(DATA_FOLDER "/../quirks.tsv");
  int count = 0;
  for (std::string line; std::getline(table, line);) {
    if (line.starts_with("//")) continue;
    const std::vector<std::string> row = absl::StrSplit(line, '\t');
    ASSERT_EQ(row.size(), 7U) << line;
    const TestPicture picture = RenderText(kStage + row[6], 64, 48);
    EXPECT_TRUE(IsNear(
        picture.At(std::stoi(row[1]), std::stoi(row[2])),
        {std::stof(row[3]), std::stof(row[4]), std::stof(row[5])}, 2e-3F))
        << row[0];
    ++count;
  }
  EXPECT_GE(count, 40);
}

// POV-Ray has no picture to match here: it crashes, or draws not-a-number.
TEST(QuirksTest, ADeclaredRainbowIsDrawn) {
  EXPECT_TRUE(IsNear(CenterColor(R"(
    #declare Bow = rainbow {
      angle 45 width 4 distance 1 direction x + z color_map { [0 rgb x] }
    }
    rainbow { Bow })"),
                     {1, 0, 0}));
}

TEST(QuirksTest, AnInfiniteFilterStaysInfinite) {
  // POV-Ray draws such a pigment black, not as if it had no filter.
  const auto scene = ParseText("background { rgb 1 / <1, 1, 1, 0, 1> }");
  EXPECT_EQ(scene->All<World>()[0].background.filter, kInfinity);
}

TEST(QuirksTest, GroundFogWithoutAltitudeEndsAtItsOffset) {
  // The ray is in the fog for half of its length, which is one `distance`.
  EXPECT_TRUE(IsNear(CenterColor(R"(
    camera { direction y up z }
    plane { -y, -2 pigment { rgb 0 } }
    fog { rgb 1 distance 1 fog_type 2 fog_offset 1 })"),
                     {0.6321F, 0.6321F, 0.6321F}));
}

}  // namespace
}  // namespace tileray
