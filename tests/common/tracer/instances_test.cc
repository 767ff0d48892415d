// Instances look like the copies that they stand for.

#include <cstddef>
#include <string>

#include "absl/strings/str_cat.h"
#include "common/scene/objects.h"
#include "coordinator/statements/prototypes.h"
#include "gtest/gtest.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

using absl::StrCat;

constexpr char kParts[] = R"(
  camera { location <0, 3, -7> look_at 0 }
  light_source { <5, 9, -6> rgb 1 area_light x, z, 2, 2 }
  plane { y, -1.5 pigment { rgb 0.7 } finish { reflection 0.2 } }
  #declare Beads = union {
    #for (I, 0, 7) sphere { 0.4 * x, 0.12 rotate 45 * I * y } #end
    cylinder { -0.4 * x, 0.4 * x, 0.1 pigment { gradient x scale 0.3 } }
    sphere { 0.3 * y, 0.2 pigment { uv_mapping checker scale 0.2 } }
  }
  #declare Block = difference {
    box { -0.4, 0.4 normal { bumps 0.5 scale 0.2 } pigment { rgb 1 } }
    #for (I, 0, 7) sphere { 0.45 * x, 0.13 rotate 45 * I * z } #end
  }
  #declare Cluster = union {
    object { Beads rotate 30 translate y }
    object { Beads pigment { wood scale 0.2 } scale <1, 2, 1> translate -x }
    object { Block translate x }
    mesh {
      triangle { 0, y, x texture { pigment { marble scale 0.2 } } }
      triangle { 0, -y, x }
    }
  }
)";

// Out of sight, these are the first copies of the parts, and fill the
// allowance.
std::string EarlierCopies() {
  return StrCat(
      "#for (I, 0, ", Prototypes::kAllowance / 32,
      ") union { object { Cluster } object { Beads } object { Block } "
      "translate <3 * I, -99, 0> } #end ");
}

class InstancesTest : public testing::TestWithParam<const char*> {};

TEST_P(InstancesTest, LookLikeCopies) {
  const auto copied = ParseText(StrCat(kParts, GetParam()));
  const auto instanced = ParseText(StrCat(kParts, EarlierCopies(), GetParam()));
  ASSERT_TRUE(copied->All<Prototype>().empty());
  ASSERT_EQ(instanced->All<Prototype>().size(), 3);

  const RenderSettings settings = {.width = 80, .height = 60};
  const TestPicture expected = RenderScene(*copied, settings);
  const TestPicture actual = RenderScene(*instanced, settings);
  int different = 0;
  for (size_t i = 0; i < expected.pixels.size(); ++i) {
    different += IsNear(actual.pixels[i], expected.pixels[i]) ? 0 : 1;
  }
  EXPECT_LE(different, 2);
}

INSTANTIATE_TEST_SUITE_P(
    Placements, InstancesTest,
    testing::Values(
        "object { Cluster scale 1.5 rotate 20 pigment { rgb <1, 0, 0> } }",
        "object { Cluster pigment { checker scale 0.2 } scale <2, 1, -1.5> "
        "interior_texture { pigment { rgb <0, 1, 0> } } }",
        "object { Cluster scale 2 pigment { rgbf 0.9 } interior { ior 1.4 } }",
        "object { Block scale 3 no_shadow pigment { rgb <0, 0, 1> } }",
        "object { Beads scale 4 clipped_by { plane { x, 0.5 } } }",
        "intersection { object { Beads scale 4 } sphere { 0, 1.7 } pigment { "
        "rgb 1 } }"));

TEST(InstancesGrowthTest, ABillionLeavesTakeFewRecords) {
  const auto scene = ParseText(R"(
    #declare Row = sphere { 0, 0.4 }
    #for (I, 0, 29)
      #declare Row = union { object { Row } object { Row translate pow(2, I) * x } }
    #end
    object { Row translate <-1e9, 0, 2> pigment { rgb 1 } finish { ambient 1 } }
  )");
  EXPECT_LT(scene->All<Object>().size(), 2 * Prototypes::kAllowance);
  EXPECT_EQ(RenderScene(*scene, {.width = 1, .height = 1}).At(0, 0).x, 1);
}

}  // namespace
}  // namespace tileray
