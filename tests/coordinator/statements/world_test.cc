// Cameras, settings and the sky, as records.

#include "common/scene/world.h"

#include <string>

#include "common/math/scalar_math.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

using ::testing::HasSubstr;

MATCHER_P(IsAt, expected, "") { return Length(arg - expected) < 1e-9; }

Camera CameraOf(const std::string& text) {
  return ParseText(text)->All<Camera>()[0];
}

World WorldOf(const std::string& text) {
  return ParseText(text)->All<World>()[0];
}

TEST(CameraTest, ItemsComeInAnyOrderAndTransformsLast) {
  const Camera camera = CameraOf(
      "camera { translate y angle 90 look_at 0 right 4 * x location -5 * x }");
  EXPECT_THAT(camera.location, IsAt(Vec3d{-5, 1, 0}));
  EXPECT_THAT(camera.direction, IsAt(Vec3d{2, 0, 0}));
  EXPECT_THAT(camera.right, IsAt(Vec3d{0, 0, -4}));
}

TEST(CameraTest, OldItemsActAtOnceAndCarryOver) {
  const Camera camera = CameraOf(
      "#version 3.1; camera { look_at x location z } camera { translate y }");
  EXPECT_THAT(camera.location, IsAt(Vec3d{0, 1, 1}));
  EXPECT_THAT(camera.direction, IsAt(Vec3d{1, 0, 0}));
}

TEST(CameraTest, MirroredRightSurvivesLookAt) {
  const Camera camera = CameraOf("camera { right -x location -z look_at 0 }");
  EXPECT_THAT(camera.right, IsAt(Vec3d{-1, 0, 0}));
  EXPECT_THAT(camera.up, IsAt(Vec3d{0, 1, 0}));
}

TEST(CameraTest, OrthographicFitsTheTargetUnlessGivenASize) {
  const std::string camera = "camera { orthographic location -5*z look_at 0 ";
  EXPECT_THAT(CameraOf(camera + "}").up, IsAt(Vec3d{0, 5, 0}));
  EXPECT_THAT(CameraOf(camera + "up 2 * y }").up, IsAt(Vec3d{0, 2, 0}));
  EXPECT_THAT(CameraOf("#declare C = " + camera + "} camera { C }").up,
              IsAt(Vec3d{0, 5, 0}));
}

TEST(CameraTest, BlurNeedsAnApertureAndSamples) {
  EXPECT_EQ(CameraOf("camera { blur_samples 9 }").max_blur_samples, 0);
  const Camera camera =
      CameraOf("camera { aperture 1 blur_samples 4, 9 focal_point 7 * x }");
  EXPECT_EQ(camera.min_blur_samples, 4);
  EXPECT_EQ(camera.max_blur_samples, 9);
  EXPECT_DOUBLE_EQ(camera.focal_distance, 7);
}

TEST(CameraTest, ImpossibleViewsAreRefused) {
  EXPECT_THAT(ParseError("camera { look_at 0 }"), HasSubstr("its location"));
  EXPECT_THAT(ParseError("camera { angle 180 }"), HasSubstr("less than 180"));
  EXPECT_EQ(ParseError("camera { fisheye angle 270 }"), "");
}

// A wall that is red where x < 0 and green elsewhere, and two faces, one before
// each half.
constexpr char kWallAndFaces[] = R"(
    plane { z, -5 finish { ambient 1 }
            pigment { object { plane { x, 0 } rgb y, rgb x } } }
    #declare Faces = mesh {
      triangle { -2 * x, -x, y - 2 * x uv_vectors <-1, 0>, <0.1, 0>, <0.1, 2> }
      triangle { x, 2 * x, x + y uv_vectors <0.1, 0>, <1, 0>, <0.1, 2> }
    })";

TEST(MeshCameraTest, EachPixelLooksAlongItsFacesNormal) {
  for (const char* distribution : {"0", "1", "2", "3"}) {
    const TestPicture picture =
        RenderText(std::string(kWallAndFaces) + "camera { mesh_camera { 1 " +
                       distribution + " mesh { Faces } } }",
                   3, 1);
    EXPECT_EQ(picture.At(0, 0), (Rgb{1, 0, 0})) << distribution;
    EXPECT_EQ(picture.At(1, 0), (Rgb{0, 1, 0})) << distribution;
  }
}

TEST(MeshCameraTest, RaysOfSeveralMeshesAreAveraged) {
  EXPECT_EQ(CenterColor(std::string(kWallAndFaces) + R"(camera { mesh_camera {
                2 0 mesh { Faces } mesh { Faces translate 9 * x } } })"),
            (Rgb{0.5F, 0.5F, 0}));
}

TEST(MeshCameraTest, SeesNothingBeyondItsDistance) {
  const std::string camera =
      std::string(kWallAndFaces) + "camera { mesh_camera { 1 0 4 Faces } ";
  EXPECT_EQ(CenterColor(camera + "}"), (Rgb{0, 0, 0}));
  EXPECT_EQ(CenterColor(camera + "location 2 * z }"), (Rgb{1, 0, 0}));
}

TEST(SettingsTest, FinalVersionDecidesTheDefaults) {
  const World modern = WorldOf("#version 3.1; #version 3.7;");
  EXPECT_EQ(modern.is_legacy, 0);
  EXPECT_TRUE(modern.working_gamma == GammaCurve::Power(1));
  EXPECT_EQ(modern.noise_generator, 2);
  const World old = WorldOf("#version 3.7; #version 3.1;");
  EXPECT_EQ(old.is_legacy, 1);
  EXPECT_TRUE(old.working_gamma == GammaCurve::Unknown());
  EXPECT_EQ(old.noise_generator, 1);
}

TEST(SettingsTest, SceneWithNoVersionIsLegacy) {
  EXPECT_EQ(WorldOf("// No #version here.").is_legacy, 1);
}

TEST(SettingsTest, OnlyTheFirstAssumedGammaCounts) {
  EXPECT_TRUE(WorldOf(R"(#version 3.7;
      global_settings { assumed_gamma srgb } global_settings { assumed_gamma 2 }
  )")
                  .working_gamma == GammaCurve::Srgb());
}

TEST(SettingsTest, LegacyBackgroundIsOpaque) {
  EXPECT_EQ(CenterColor("#version 3.6; background { rgbt <1, 0, 0, 1> }"),
            (Rgb{1, 0, 0}));
  EXPECT_EQ(CenterColor("background { rgbt <1, 0, 0, 0.75> }"),
            (Rgb{0.25F, 0, 0}));
}

TEST(AtmosphereTest, SkyTransformReachesLaterPigmentsToo) {
  const std::string halves =
      "pigment { object { plane { z, 0 } rgb x, rgb y } }";
  EXPECT_EQ(CenterColor("sky_sphere { " + halves + " }"), (Rgb{1, 0, 0}));
  EXPECT_EQ(CenterColor("sky_sphere { rotate 180 * y " + halves + " }"),
            (Rgb{0, 1, 0}));
}

TEST(AtmosphereTest, FogStartsFromANameAndTurns) {
  const auto scene = ParseText(R"(
      #declare Mist = fog { distance 5 fog_type 2 rgb 1 }
      fog { Mist rotate 90 * x } fog { Mist distance 0 })");
  ASSERT_EQ(scene->All<Fog>().size(), 1);
  EXPECT_EQ(scene->All<Fog>()[0].distance, 5);
  EXPECT_THAT(scene->All<Fog>()[0].up, IsAt(Vec3d{0, 0, 1}));
}

TEST(AtmosphereTest, CameraBehindADiscIsStillInTheFog) {
  const std::string fog = "fog { distance 1 rgb y } ";
  EXPECT_EQ(CenterColor(fog + "disc { 5 * y, y, 1 }"), (Rgb{0, 1, 0}));
  EXPECT_EQ(CenterColor(fog + "plane { y, 5 }"), (Rgb{0, 0, 0}));
}

TEST(AtmosphereTest, TotalReflectionOfTheSkyIsIridescent) {
  const auto sheen = [](double wavelength) {
    const double facing = 0.28;
    return static_cast<float>(
        1 + 0.5 * Cos(2 * kPi * 0.3 * 2 * facing / wavelength));
  };
  EXPECT_TRUE(IsNear(CenterColor(R"(
      background { rgb 1 }
      camera { location -y direction <0.96, 0.28, 0> }
      plane { y, 0 pigment { rgbf 1 } interior { ior 1.5 }
              finish { irid { 0.5 thickness 0.3 } } })"),
                     {sheen(0.70), sheen(0.52), sheen(0.48)}));
}

TEST(ErrorTest, NamesThePlaceAndWhatWasExpected) {
  const std::string error = ParseError("\nsphere { 0, 1 pigmnt {} }");
  EXPECT_THAT(error, HasSubstr("test.pov:2:15"));
  EXPECT_THAT(error, HasSubstr("expected an object modifier"));
}

}  // namespace
}  // namespace tileray
