// What only saves work changes nothing.

#include <memory>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/module/tracer_module.h"
#include "common/tracer/built_stage.h"
#include "common/tracer/geometry/geometry.h"
#include "gtest/gtest.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

// The search of one object goes past no snug bound, and that of the scene does.
TEST(ShortcutsTest, SnugBoundsTurnAwayNoHit) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> uniform(-1, 1);
  const auto any = [&](int) { return uniform(random); };
  const auto anywhere = [&] {
    return Vec3<Double>{Generate(any), Generate(any), Generate(any)};
  };
  for (const char* solid :
       {"torus { 0.8, 0.1", "torus { 0.3, 0.6", "sphere { 0.2, 0.7",
        "cone { -x, 0.3, 0.5, 0.1", "box { <-1, 0, 0>, <1, 0.1, 0.2>",
        "intersection { torus { 0.8, 0.1 } box { <0, -2, 0>, 2 }",
        "difference { sphere { 0, 0.7 } cylinder { -y, y, 0.3 }",
        "difference { box { -0.6, 0.6 } torus { 0.6, 0.1 }"}) {
    for (const char* placement :
         {"", "scale 0.9 rotate <30, 40, 50>", "rotate 35 scale <1, 0.4, -0.8>",
          "matrix <1, 0.5, 0, 0, 1, 0, 0.3, 0, 1, 0, 0, 0>"}) {
      const auto scene = ParseText(absl::StrCat(solid, " ", placement, "}"));
      const BuiltStage stage(*scene);
      const Id<Object> whole = (*scene)[stage.world.objects].front().object;
      int met = 0;
      for (int round = 0; round < 1600 / kLanes; ++round) {
        const Vec3<Double> origin = anywhere() * Double(round % 2 ? 1 : 3000);
        const Rays rays = {origin, Normalize(anywhere() - origin)};
        const Stretch all = {kMinHitDistance, kMissDistance};
        Hits hits;
        const Mask expected =
            stage.geometry->Intersect(whole, rays, all, Mask(true), hits);
        ASSERT_EQ(
            stage.geometry->Intersect(rays, all, Mask(true), 0, hits).Bits(),
            expected.Bits())
            << solid << placement;
        met += Count(expected);
      }
      EXPECT_GT(met, 20) << solid << placement;
    }
  }
}

// A sky sphere is never taken to be plain.
TEST(ShortcutsTest, APlainBackgroundHidesNothingSmall) {
  const std::string specks = R"(
      #default { finish { ambient 1 } pigment { rgb 1 } }
      #declare R = seed(3);
      #for (I, 1, 12) sphere { <rand(R), rand(R), rand(R)> * 4 - 2, 0.03 } #end
      plane { y, -2.2 })";
  for (const char* kind : {"", "orthographic"}) {
    const std::string scene = absl::StrCat(
        "camera { ", kind, " location <1, 0, -5> look_at 0 angle 60 }", specks);
    EXPECT_EQ(
        RenderText(scene + "background { rgb x }", 200, 150).pixels,
        RenderText(scene + "sky_sphere { pigment { rgb x } }", 200, 150).pixels)
        << kind;
  }
}

TEST(ShortcutsTest, NeighbouringTilesShareTheirSeam) {
  const auto scene =
      ParseText("plane { z, 9 pigment { granite } finish { ambient 1 } }");
  const RenderSettings settings = {
      .width = 96, .height = 90, .antialiasing = Antialiasing::kMethod1};
  const Rect middle = {32, 32, 32, 32};
  const auto paint_middle_after = [&](const std::vector<Rect>& others) {
    const auto tracer = TilerayTracerModule()->NewTracer(*scene, settings, 1);
    std::vector<std::byte> pixels(middle.Area() * settings.BytesPerPixel());
    for (const Rect& tile : others) {
      tracer->NewPainter()->PaintTile(tile, pixels, {});
    }
    const std::unique_ptr<Painter> painter = tracer->NewPainter();
    painter->PaintTile(middle, pixels, {});
    return std::pair(pixels, painter->rays());
  };
  const auto [alone, rays_alone] = paint_middle_after({});
  const auto [last, rays_last] = paint_middle_after(
      {{0, 32, 32, 32}, {64, 32, 32, 32}, {32, 0, 32, 32}, {32, 64, 32, 26}});
  EXPECT_EQ(last, alone);
  EXPECT_EQ(rays_alone - rays_last, 34U * 34 - 30 * 30);
}

}  // namespace
}  // namespace tileray
