// Where photons go, and how finely they are kept. What concerns flags and
// counts was measured with POV-Ray 3.7.

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/tracer/caches/photon_bins.h"
#include "gtest/gtest.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

using absl::StrCat;

// The lamp gives the middle of the floor this, and its mirror image the next.
constexpr float kDirect = 0.832F;
constexpr float kMirrored = 0.447F;

float Floor(const std::string& photons, const std::string& floor,
            const std::string& things) {
  return CenterColor(
             StrCat("global_settings { photons { ", photons, " } }",
                    "camera { location 0.5 * y direction -y up z right x }"
                    "light_source { <-2, 3, 0> rgb 1 } plane { y, 0 "
                    "pigment { rgb 1 } finish { ambient 0 diffuse 1 } ",
                    floor, " }", things))
      .x;
}

std::string Mirror(const std::string& flag) {
  return StrCat(
      "box { <2, 0, -1>, <2.1, 2, 1> finish { reflection 1 } "
      "photons { target reflection on } ",
      flag, " }");
}

// A clear pane between the lamp and the middle of the floor.
std::string Pane(const std::string& modifiers) {
  return StrCat(
      "box { <-1.5, 1, -1>, <0, 1.1, 1> pigment { rgbf 1 } "
      "photons { target refraction on } ",
      modifiers, " }");
}

TEST(PhotonPathsTest, MissWhatARayFromTheEyeWould) {
  const auto lit = [](const char* floor, const std::string& things) {
    return Floor("spacing 0.03", floor, things) - kDirect;
  };
  EXPECT_NEAR(lit("", Mirror("")), kMirrored, 0.03);
  EXPECT_NEAR(lit("", Mirror("no_reflection")), kMirrored, 0.03);
  EXPECT_NEAR(lit("", Mirror("no_image")), 0, 1e-3);
  EXPECT_NEAR(lit("no_reflection", Mirror("")), 0, 1e-3);
  EXPECT_NEAR(lit("", Mirror("") + "box { <1, 1, -1>, <1.1, 3, 1> no_image }"),
              kMirrored, 0.03);
}

TEST(PhotonPathsTest, TargetIsOpaqueOnlyOnceSomePhotonHasLanded) {
  EXPECT_NEAR(Floor("spacing 0.03", "", Pane("no_image")), kDirect, 1e-3);
  EXPECT_NEAR(Floor("spacing 0.03", "", Pane("no_image") + Mirror("")),
              kMirrored, 0.03);
}

TEST(PhotonPathsTest, WhatPassesThemThroughIsNoTarget) {
  EXPECT_NEAR(
      Floor("spacing 0.03", "",
            Pane("interior { ior 3 } rotate 20 * z photons { pass_through }")),
      kDirect, 1e-3);
}

TEST(PhotonPathsTest, NoneAreShotAtASpacingOrCountThatMakesNoSense) {
  for (const char* amount : {"spacing 0", "spacing -1", "count -1"}) {
    EXPECT_NEAR(Floor(amount, "", Mirror("") + Pane("")), kDirect, 1e-3)
        << amount;
  }
  EXPECT_NEAR(Floor("spacing 0.03 count 0", "", Mirror("")),
              kDirect + kMirrored, 0.03);
}

std::vector<PhotonCluster> ClustersOfSquare(double side, bool backwards) {
  PhotonBins bins(/*gather=*/100);
  bins.SetScale({0, 0, 0}, /*cell_size=*/1, /*typical_power=*/1);
  for (int i = 0; i < 1024; ++i) {
    const int at = backwards ? 1023 - i : i;
    const int row = at / 32;
    bins.Add(Vec3d{0.5 + side * (at % 32) / 32, 0, 0.5 + side * row / 32},
             Vec3f{0, 1, 0}, Vec3f{0, 1, 0}, Vec3f{1, 1, 1}, Mask::First(1));
  }
  std::vector<PhotonCluster> clusters;
  bins.Drain(clusters);
  return clusters;
}

TEST(PhotonBinsTest, FocusWithinOneCellKeepsItsDetailInAnyOrder) {
  const std::vector<PhotonCluster> clusters = ClustersOfSquare(0.5, false);
  const std::vector<PhotonCluster> reversed = ClustersOfSquare(0.5, true);
  ASSERT_EQ(clusters.size(), reversed.size());
  float power = 0;
  for (size_t i = 0; i < clusters.size(); ++i) {
    EXPECT_LE(clusters[i].count, 8);
    EXPECT_EQ(clusters[i].point, reversed[i].point);
    power += clusters[i].power.x;
  }
  EXPECT_EQ(power, 1024);
}

TEST(PhotonBinsTest, PhotonsAtOnePointAreOneCluster) {
  EXPECT_EQ(ClustersOfSquare(0, false).size(), 1);
}

}  // namespace
}  // namespace tileray
