// Radiosity's caches and its importance sampling, against what must be.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/tracer/accel/disc_tree.h"
#include "common/tracer/core/hemisphere.h"
#include "gtest/gtest.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

using absl::StrCat;

constexpr uint32_t kSide = 60;

// The floor from -3 to 3, seen from above under a white sky.
TestPicture Yard(const std::string& radiosity, const std::string& things) {
  return RenderText(
      StrCat("global_settings { radiosity { ", radiosity, " } }",
             "camera { orthographic location 6 * y direction -y up 6 * z right "
             "6 * x } background { rgb 1 }"
             "#default { pigment { rgb 1 } finish { diffuse 0.8 } } plane { y, "
             "0 }",
             things),
      kSide, kSide);
}

// Of the pixels within `radius` of the middle.
float Brightest(const TestPicture& picture, double radius) {
  float brightest = 0;
  for (uint32_t y = 0; y < kSide; ++y) {
    for (uint32_t x = 0; x < kSide; ++x) {
      if (std::hypot(x + 0.5 - kSide / 2.0, y + 0.5 - kSide / 2.0) <
          radius * kSide / 6) {
        brightest = std::max(brightest, MaxComponent(picture.At(x, y)));
      }
    }
  }
  return brightest;
}

TEST(RadiosityLeakTest, SealedRoomsStayDark) {
  for (const char* room : {
           "difference { box { <-1.5, -1, -1.5>, <1.5, 1, 1.5> } "
           "box { <-1.45, -2, -1.45>, <1.45, 0.95, 1.45> } no_image }",
           "box { <-1.45, -1, -1.45>, <1.45, 0.4, 1.45> rotate 30 * y no_image "
           "}",
           "cylinder { -y, y, 1.45 no_image }",
           "sphere { 0, 1.45 no_image }",
       }) {
    for (const char* settings :
         {"count 80 recursion_limit 1", "recursion_limit 3", "error_bound 0.5",
          "count 10 error_bound 5 minimum_reuse 0.1"}) {
      const TestPicture picture = Yard(settings, room);
      EXPECT_LT(Brightest(picture, 1.4), 1e-4) << room << settings;
      EXPECT_GT(picture.At(0, 0).x, 0.6) << room << settings;
    }
  }
}

TEST(RadiosityLeakTest, RoofDoesNotLightTheFloorBeneathIt) {
  // The camera sees the floor through the roof, but for a strip of it.
  const TestPicture picture = Yard("",
                                   "box { <-2, -1, -2>, <2, 0.2, 2> no_image } "
                                   "box { <1.5, 0.2, -2>, <2, 0.201, 2> }");
  EXPECT_GT(picture.At(kSide * 4 / 5, kSide / 2).x, 0.7);
  EXPECT_LT(Brightest(picture, 1.4), 1e-4);
}

TEST(RadiosityTest, NoLineRunsAlongACorner) {
  const TestPicture picture = RenderText(R"(
    global_settings { radiosity { count 60 recursion_limit 2 } }
    #default { pigment { rgb 0.8 } finish { ambient 0 diffuse 0.9 } }
    camera { location <-1.6, 1.4, -2.8> look_at <0.3, 0.9, 1> angle 75 }
    light_source { <-30, 25, 6> rgb <9, 8, 6.7> }
    sky_sphere { pigment { rgb <1, 1.4, 2> } }
    difference {
      box { <-2.1, -0.1, -3.1>, <2.1, 2.6, 2.1> }
      box { <-2, 0, -3>, <2, 2.5, 2> }
      box { <-3, 1, 0>, <-1.9, 2, 1.2> }
    }
    box { <-1.2, 0, 1.4>, <-0.4, 1.2, 1.95> })",
                                         240, 180);
  // Where the far wall meets the floor, on both sides of the box.
  float steepest_ridge = 0;
  for (const uint32_t left : {32, 96}) {
    for (uint32_t x = left; x < left + 22; ++x) {
      for (uint32_t y = 105; y < 123; ++y) {
        const float beside =
            std::max(picture.At(x, y - 1).y, picture.At(x, y + 1).y);
        steepest_ridge = std::max(steepest_ridge, picture.At(x, y).y / beside);
      }
    }
  }
  EXPECT_LT(steepest_ridge, 1.05);
}

// The root mean square of the floor's error, as a part of the right light.
template <typename Right>
double RelativeError(const TestPicture& picture, const Right& right) {
  double sum = 0;
  for (uint32_t y = 0; y < kSide; ++y) {
    for (uint32_t x = 0; x < kSide; ++x) {
      const double aside =
          std::hypot(x + 0.5 - kSide / 2.0, y + 0.5 - kSide / 2.0) * 6 / kSide;
      sum += std::pow(picture.At(x, y).x / right(aside) - 1, 2);
    }
  }
  return std::sqrt(sum / (kSide * kSide));
}

// At most one plain ray in 400 meets each of these, and a sample sends 200.
TEST(BrightSpotsTest, SmallLampLightsTheFloorEvenly) {
  const TestPicture picture = Yard(
      "count 200 error_bound 0.4 recursion_limit 1",
      "background { rgb 0 } sphere { 4 * y, 0.2 no_image finish { emission 500 "
      "diffuse 0 } }");
  EXPECT_LT(RelativeError(picture,
                          [](double aside) {
                            return 0.8 * 500 * 0.04 * 4 /
                                   std::pow(16 + aside * aside, 1.5);
                          }),
            0.05);
}

TEST(BrightSpotsTest, SmallSunInTheSkyLightsTheFloorEvenly) {
  const TestPicture picture =
      Yard("count 200 error_bound 0.4 recursion_limit 1",
           "sky_sphere { pigment { function { y > 0.999 } "
           "color_map { [0 rgb 0] [1 rgb 500] } } }");
  EXPECT_LT(
      RelativeError(picture,
                    [](double) { return 0.8 * 500 * (1 - 0.999 * 0.999); }),
      0.05);
}

TEST(RadiosityTest, GathersSeeEachOfManyLampsWithItsOwnShadow) {
  // The floor's only light is from a ceiling that one lamp of 21 reaches.
  const std::string lit =
      "background { rgb 0 } plane { -y, -2 no_image } "
      "light_source { -1e4 * y rgb 1 media_interaction off } ";
  std::string hidden = "sphere { <0, -1e4, 5e3>, 100 }";
  for (int i = 0; i < 20; ++i) {
    absl::StrAppend(&hidden, "light_source { <", i, ", -1e4, 5e3> rgb 1 }");
  }
  const TestPicture picture = RenderText(
      StrCat(
          "global_settings { radiosity { recursion_limit 1 max_sample 0.9 } }"
          "camera { location y look_at 0.01 * z }"
          "#default { pigment { rgb 1 } finish { diffuse 0.8 } }"
          "plane { y, 0 no_shadow }",
          lit, hidden),
      12, 12);
  for (const Rgb& pixel : picture.pixels) {
    ASSERT_TRUE(IsNear(pixel, {0.64F, 0.64F, 0.64F}, 0.005F));
  }
}

TEST(RadiosityTest, PhotonsBounceAsTheMirroredLampsLightDoes) {
  // The camera sees a ceiling, lit only by a tile of floor.
  const auto ceiling = [](const char* light) {
    const TestPicture picture = RenderText(
        StrCat("global_settings { radiosity { count 1000 recursion_limit 1 }"
               "photons { spacing 0.01 } }"
               "camera { location 0.5 * y direction y up z right x }"
               "#default { pigment { rgb 1 } finish { diffuse 1 } }"
               "box { <-0.3, 1, -0.3>, <0.3, 1.1, 0.3> no_shadow photons { "
               "collect off } }"
               "box { <-0.5, -0.01, -0.5>, <0.5, 0, 0.5> }"
               "plane { y, -0.001 pigment { rgb 0 } }"
               "light_source { <-2, 3, 0> rgb 1 }",
               light),
        8, 8);
    return picture.At(4, 4);
  };
  const Rgb by_two_lamps = ceiling("light_source { <6, 3, 0> rgb 1 }");
  EXPECT_TRUE(IsNear(
      ceiling("box { <2, 0, -1>, <2.1, 2, 1> no_radiosity finish { diffuse 0 "
              "reflection 1 } photons { target reflection on } }"),
      by_two_lamps, 0.02F * by_two_lamps.x));
}

TEST(ShiftedLatticeTest, FavoursNoPartOfTheSquare) {
  constexpr int kCells = 12;
  constexpr uint32_t kPoints = 1 << 19;
  for (const uint32_t count : {1, 2, 5, 35, 100, 777}) {
    const ShiftedLattice lattice(count);
    std::array<std::array<int, kCells>, kCells> found = {};
    const uint32_t all = kPoints / (count * kLanes) * count * kLanes;
    for (uint32_t first = 0; first < all; first += kLanes) {
      const UInt ray = UInt::Index() + first;
      const Vec2<Float> point = lattice.Point(ray - ray / count * count,
                                              lattice.ShiftFor(Mix(ray, 1)));
      for (int lane = 0; lane < kLanes; ++lane) {
        ++found[std::min<int>(ToInt(point.x * kCells)[lane], kCells - 1)]
               [std::min<int>(ToInt(point.y * kCells)[lane], kCells - 1)];
      }
    }
    for (const auto& row : found) {
      for (const int points : row) {
        ASSERT_NEAR(1.0 * points * kCells * kCells / all, 1, 0.08) << count;
      }
    }
  }
}

TEST(DiscTreeTest, FindsWhatTryingEveryDiscDoes) {
  std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::uniform_real_distribution<float> any(-1, 1);
  const auto vector = [&] {
    return Vec3f{any(random), any(random), any(random)};
  };
  for (const int size : {0, 1, 5, 6, 13, 500}) {
    std::vector<DiscTree::Disc> discs(size);
    for (DiscTree::Disc& disc : discs) {
      disc = {vector(), Normalize(vector()), 0.4F + 0.3F * any(random)};
    }
    const DiscTree tree(discs);
    for (int i = 0; i < 200; ++i) {
      const Vec3f point = vector() * 1.3F;
      const Vec3f normal = Normalize(vector());
      const auto distance = [&](uint32_t index) {
        return Length(point - discs[index].center);
      };
      std::vector<uint32_t> expected, around, nearest;
      for (uint32_t index = 0; index < discs.size(); ++index) {
        if (distance(index) < discs[index].radius &&
            Abs(Dot(normal, discs[index].normal)) > 0.3F) {
          expected.push_back(index);
        }
      }
      if (Any(tree.MayHold(point))) {
        const uint32_t leaf = tree.LeavesOf(point)[0];
        tree.Around(leaf, point, normal, 0.3F,
                    [&](uint32_t index, const Vec3f&, float) {
                      around.push_back(index);
                    });
        tree.NearestFirst(leaf, point, normal, 0.3F, [&](uint32_t index) {
          EXPECT_GT(distance(index) * 1.001F,
                    nearest.empty() ? 0 : distance(nearest.back()));
          nearest.push_back(index);
          return false;
        });
      }
      ASSERT_EQ(around, expected);
      std::erase_if(expected, [&](uint32_t index) {
        return Dot(normal, discs[index].normal) < 0;
      });
      std::ranges::sort(nearest);
      ASSERT_EQ(nearest, expected);
    }
  }
}

}  // namespace
}  // namespace tileray
