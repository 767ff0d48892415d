// Solids that are cut from others, and tests of points.

#include <memory>
#include <random>
#include <string>

#include "absl/strings/str_cat.h"
#include "common/tracer/accel/shaft.h"
#include "common/tracer/built_stage.h"
#include "common/tracer/geometry/cut_bounds.h"
#include "gtest/gtest.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

// A scene's first object.
struct Solid {
  explicit Solid(const std::string& text)
      : scene(ParseText(text)), stage(*scene) {}

  bool Holds(const Vec3d& point) const {
    return Any(stage.geometry->Inside(id, point, Mask::First(1)));
  }
  // kInfinity for none.
  double NextHit(const Vec3d& origin, const Vec3d& direction,
                 double after) const {
    Hits hits;
    return Any(stage.geometry->Intersect({origin, direction}, {after, 20},
                                         Mask::First(1), 0, hits))
               ? hits.distance[0]
               : kInfinity;
  }
  Bounds CutBox() const {
    return CutBounds(*scene, *stage.geometry,
                     (*scene)[Id<Group>{(*scene)[id].shape}]);
  }

  std::shared_ptr<const Scene> scene;
  Id<Object> id = (*scene)[scene->All<World>()[0].objects][0].object;
  BuiltStage stage;
};

class CutSolidTest : public testing::TestWithParam<const char*> {
 protected:
  Vec3d RandomPoint() {
    return {unit_(random_), unit_(random_), unit_(random_)};
  }

  // The speck far away gives the scene a tree.
  const Solid solid_{absl::StrCat("object { ", GetParam(),
                                  " rotate <20, 30, 40> pigment { rgb 1 } } "
                                  "sphere { 50, 1e-3 }")};

 private:
  std::mt19937 random_{3};
  std::uniform_real_distribution<double> unit_{-1, 1};
};

TEST_P(CutSolidTest, InsideFlipsAtEachHitAndNowhereElse) {
  int hits = 0;
  for (int ray = 0; ray < 400; ++ray) {
    const Vec3d direction = Normalize(RandomPoint());
    const Vec3d origin = RandomPoint() - direction * 4;
    bool inside = false;
    double next = solid_.NextHit(origin, direction, kMinHitDistance);
    for (int step = 0; step < 160; ++step) {
      const double at = 0.05 * step;
      while (next < at) {
        next = solid_.NextHit(origin, direction, next);
        inside = !inside;
        ++hits;
      }
      ASSERT_EQ(solid_.Holds(origin + direction * at), inside) << ray;
    }
  }
  EXPECT_GT(hits, 50);
}

TEST_P(CutSolidTest, ShaftThatIsCalledClearHoldsNoHit) {
  for (int trial = 0; trial < 400; ++trial) {
    const Vec3d point = RandomPoint() * 2;
    const Bounds light = Bounds::Around(RandomPoint() * 5, {0.3, 0.3, 0.3});
    if (Any(solid_.stage.geometry->MayBlock(Shaft(point, light, 0),
                                            Mask::First(1)))) {
      continue;
    }
    for (int sample = 0; sample < 10; ++sample) {
      const Vec3d way = light.low + (RandomPoint() + 1) * 0.3 - point;
      ASSERT_GT(solid_.NextHit(point, Normalize(way), 0), Length(way)) << trial;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    All, CutSolidTest,
    testing::Values(
        "intersection { torus { 1, 0.3 } box { <0, -1, 0>, 2 } }",
        "difference { torus { 1, 0.3 } box { <0.2, -1, -2>, 2 rotate 25 * y } "
        "}",
        "difference { sphere { 0, 1 } plane { <1, 0.1, 0>, -0.2 } "
        "box { <-2, 0.3, -0.5>, 2 } }",
        "difference { prism { -1, 1, 4, <-1,-1>, <1,-1>, <0,1>, <-1,-1> } "
        "prism { -2, 2, 4, <-1,-1>, <1,-1>, <0,1>, <-1,-1> scale 0.6 } }",
        "difference { merge { sphere { -0.4, 0.8 } difference { "
        "cylinder { -x, x, 0.7 } cone { -y, 0.1, y, 0.6 } } } "
        "union { torus { 0.8, 0.2 } sphere { <0, 0.8, 0>, 0.4 } } "
        "intersection { box { -0.6, 0.9 } sphere { z, 0.7 } } }"));

TEST(CutBoundsTest, LeaveOutWhatABoxOrPlaneCutsOff) {
  for (const char* cutter : {"box { <0, -1, -2>, 2 }", "plane { -x, 0 }"}) {
    const Bounds box = Solid(absl::StrCat("difference { torus { 1, 0.2 } ",
                                          cutter, " rotate 90 * z }"))
                           .CutBox();
    EXPECT_NEAR(box.low.y, -1.2, 1e-5) << cutter;
    EXPECT_NEAR(box.high.y, 0, 1e-5) << cutter;
  }
}

TEST(MeshInsideTest, LinesThroughEdgesAndCornersAreCountedRightly) {
  const Solid octahedron(R"(
      mesh {
        #for (X, -1, 1, 2) #for (Y, -1, 1, 2) #for (Z, -1, 1, 2)
          triangle { X * x, Y * y, Z * z }
        #end #end #end
        inside_vector x
      })");
  for (int cell = 0; cell < 11 * 11 * 11; ++cell) {
    const Vec3<int> place = {cell % 11 - 5, cell / 11 % 11 - 5, cell / 121 - 5};
    const Vec3d point = Convert<double>(place) / 4 + Vec3d{0.1, 0, 0};
    EXPECT_EQ(octahedron.Holds(point), Dot(Abs(point), Vec3d{1, 1, 1}) < 1)
        << cell;
  }
}

}  // namespace
}  // namespace tileray
