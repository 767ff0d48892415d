// What holds for every shape, on seeded random rays.

#include <limits>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "common/tracer/accel/shaft.h"
#include "common/tracer/built_stage.h"
#include "gtest/gtest.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

struct Specimen {
  const char* name;
  const char* statement;
  double depth = 2e-6;  // How far from the surface a hit may be.
  double tilt = 2e-3;   // How far a normal may lean, in radians.
  double step = 5e-4;   // Of finite differences.
  // Whether rays can get from inside to outside without a hit.
  bool leaks = false;
  // Whether some of its surface is there only for rays from one side.
  bool is_one_way = false;
};

void PrintTo(const Specimen& specimen, std::ostream* out) {
  *out << specimen.name;
}

const Specimen kSpecimens[] = {
    {"Sphere", "sphere { 0.1, 1 }"},
    {"Plane", "plane { <1, 2, 3>, 0.2 }"},
    {"Box", "box { -1, <0.5, 1, 0.8> }"},
    {"Cylinder", "cylinder { -1, 1, 0.6 }"},
    {"Cone", "cone { -y, 1, y, 0.2 }"},
    {"PointedCone", "cone { -y, 0, y, 1.2 }"},
    {"DoubleCone", "cone { -y, 1, y, -0.7 }"},
    {.name = "OpenCone",
     .statement = "cone { -y, 1, y, 0.2 open }",
     .leaks = true},
    {.name = "Disc",
     .statement = "disc { 0, <1, 2, 3>, 1, 0.3 }",
     .leaks = true},
    {"Triangle", "triangle { -x, y, <1, -1, 1> }"},
    {"Mesh",
     "mesh2 { vertex_vectors { 4, -1, x, y, z } face_indices { 4, "
     "<0,1,2>, <0,1,3>, <0,2,3>, <1,2,3> } inside_vector <1,2,3> }"},
    {"BipyramidMesh",
     "mesh { #for (I, 0, 8) #for (Top, -1, 1, 2) triangle { Top * y, "
     "vrotate(x, 40 * I * y), vrotate(x, mod(40 * I + 40, 360) * y) } #end "
     "#end "
     "inside_vector <1, -3, 2> }"},
    {"Torus", "torus { 1, 0.4 }"},
    {"Quadric", "quadric { <1, -2, 3>, <0.3, 0, 0.2>, <0, 0.1, 0>, -0.5 }"},
    {"Polygon",
     "polygon { 9, <-1,-1>, <1,-1>, <1,1>, <-1,1>, <-1,-1>, "
     "<0,0>, <0.5,0>, <0,0.5>, <0,0> }"},
    {"Cubic",
     "polynomial { 3, xyz(3,0,0):1e4, xyz(1,2,0):-3e4, "
     "xyz(0,0,1):-1e4 }"},
    {"Quartic",
     "polynomial { 4, xyz(4,0,0):1e4, xyz(0,4,0):1e4, "
     "xyz(0,0,4):1e4, xyz(2,0,0):-1e4, xyz(0,2,0):-1e4, "
     "xyz(0,0,2):-1e4, xyz(0,0,0):3e3 }"},
    {"NinthOrder",
     "polynomial { 9, xyz(9,0,0):1e4, xyz(0,8,0):1e4, "
     "xyz(2,3,2):4e4, xyz(0,0,2):1e4, xyz(0,0,0):-9e3 }"},
    {"RoundedBox", "superellipsoid { <0.1, 0.3> }"},
    {"PinchedStar", "superellipsoid { <2.5, 2.5> scale 2 }"},
    {"PinchedSpindle", "superellipsoid { <0.5, 2.6> }"},
    {"Ovus", "ovus { 0.8, 0.45 }"},
    {"TopHeavyOvus", "ovus { 0.6, 0.9 }"},
    {"LongOvus", "ovus { 0.6, 0.3 distance 1.1 radius 3 }"},
    {"Lemon", "lemon { <0.1, -1, 0>, 0.5, <0, 1, 0.3>, 0.2, 1.6 }"},
    {"PointedLemon", "lemon { -y, 0, y, 0, 1.2 }"},
    {"MergedTorus", "torus { 0.4, 0.8 merge }"},
    {"Spindle", "torus { 0.4, 1.2 intersection }"},
    {"LinearLathe",
     "lathe { 6, <0.4,-1>, <1,-1>, <1,0>, <0.7,0.2>, <1.2,1>, <0.4,-1> }"},
    {"CubicLathe",
     "lathe { cubic_spline 7, <0.4,0>, <0.8,-1>, <1.3,0.2>, "
     "<0.9,1>, <0.4,0>, <0.8,-1>, <1.3,0.2> }"},
    {"BezierLathe",
     "lathe { bezier_spline 4, <0,-1>, <2,-1>, <0.5,1>, <0,1> }"},
    {"Sor", "sor { 6, <0,-2>, <0.5,-1>, <1,-0.4>, <0.4,0.3>, <0.7,1>, <1,2> }"},
    {"LinearPrism",
     "prism { -1, 1, 9, <-1,-1>, <1,-1>, <1,1>, <-1,1>, <-1,-1>,"
     "<0,0>, <0.5,0>, <0,0.5>, <0,0> }"},
    {"ConvexPrism",
     "prism { -1, 0.5, 7, <-1,-1>, <0,-1>, <1,-1>, <1.2,0.5>, <0,1>, <-1,0.4>, "
     "<-1,-1> }"},
    {"Pyramid",
     "prism { conic_sweep 0, 1.5, 4, <-1,-0.5>, <0,1>, <1,-0.6>, <-1,-0.5> "
     "translate -y }"},
    {"Pentagram",
     "prism { -1, 1, 6, <0,1>, <0.6,-0.8>, <-1,0.3>, <1,0.3>, <-0.6,-0.8>, "
     "<0,1> }"},
    {"CubicPrism",
     "prism { cubic_spline -0.5, 0.5, 8, <0,0.2>, <-1,-1>, "
     "<1,-1>, <1,1>, <-1,1>, <0,0.2>, <-1,-1>, <1,-1> }"},
    {"ConicPrism",
     "prism { quadratic_spline conic_sweep -1, 1.2, 6, <-1,1>, "
     "<-1,-1>, <1,-1>, <1,1>, <-1,1>, <-1,-1> }"},
    {"Text", "text { ttf \"timrom.ttf\" \"Q&a\" 0.4, 0 scale 2 translate -1 }"},
    {"LinearSweep",
     "sphere_sweep { linear_spline 4, -1, 0.3, x, 0.6, y, 0.1, "
     "<0, 1.1, 0>, 0.5 }"},
    {"CubicSweep",
     "sphere_sweep { cubic_spline 6, -2, 0.1, -1, 0.3, x, 0.5, "
     "y, 0.2, -x, 0.4, z, 0.3 }"},
    {"BSplineSweep",
     "sphere_sweep { b_spline 6, -2, 0.1, -1, 0.3, 2 * x, 0.4, "
     "2 * y, 0.2, -x, 0.4, z, 0.3 }"},
    {"Blob",
     "blob { threshold 0.5 sphere { -0.5, 1, 2 } cylinder { -x, x, 0.7, 1 } "
     "sphere { 0, 1, 1.5 scale <0.5, 1, 2> rotate 20 } "
     "sphere { <0.5, 0, 0>, 0.4, -3 } }",
     1e-4},
    {"CrowdedBlob",
     "blob { threshold 0.6 #declare R = seed(3); #for (I, 1, 150) "
     "sphere { <rand(R), rand(R), rand(R)> * 2 - 1, 0.3, 1 } #end }",
     1e-4},
    {"MixedBlob",
     "blob { threshold 0.4 #declare R = seed(5); #for (I, 1, 12) "
     "#declare P = <rand(R), rand(R), rand(R)> * 2 - 1; "
     "cylinder { P, P * (1 - I / 12) + 0.1, 0.3, 1 } sphere { P / 2, 0.3, -1 } "
     "sphere { 0, 0.5, 1.2 scale <1, 0.7, 1.4> rotate 30 * I translate -P } "
     "#end }",
     1e-4},
    {.name = "HeightField",
     .statement = "height_field { function 70, 45 { 0.5 + 0.4 * sin(9 * x) * "
                  "cos(7 * y) } translate -0.5 scale 2 }",
     .leaks = true},
    {"WholeIsosurface",
     "isosurface { function { sqrt(x * x + y * y + z * z) - 0.75 + 0.2 * "
     "sin(4 * x) } max_gradient 2 accuracy 1e-5 all_intersections }",
     2e-5, 2e-3, 1e-2},
    // A ray from outside does not meet the container's far wall.
    {"Isosurface",
     "isosurface { function { sqrt(x * x + y * y + z * z) - 1.1 + 0.2 * "
     "sin(4 * x) } max_gradient 2 accuracy 1e-5 all_intersections }",
     2e-5, 2e-3, 1e-2, true, true},
    {"RoundIsosurface",
     "isosurface { function { y - 0.3 * sin(3 * x) * z } max_gradient 2 "
     "accuracy 1e-5 contained_by { sphere { 0.1, 1 } } all_intersections }",
     2e-5, 2e-3, 1e-2, true, true},
    // Its normal is that of the next iteration's surface.
    {"JuliaFractal",
     "julia_fractal { <-0.1, 0.1, 0.2, 0> max_iteration 4 precision 300 }",
     2e-6, 0.2},
    {"BicubicPatch",
     "bicubic_patch { type 1 u_steps 6 v_steps 6 #for (I, 0, 15) "
     "<mod(I, 4) - 1.5, sin(I * I) / 2, div(I, 4) - 1.5>, #end }",
     2e-6, 0.04},
    {"Parametric",
     "parametric { function { u * cos(v) } function { v / 8 } function "
     "{ u * sin(v) } <0.2, -5>, <1.3, 5> contained_by { sphere { 0, 1.3 } } }",
     2e-6, 0.04, 5e-4, false, true},
};

struct Ray {
  Vec3d At(double distance) const { return origin + direction * distance; }
  Vec3d origin, direction;
};

struct Crossing {
  bool operator==(const Crossing&) const = default;
  double distance;
  Vec3d normal;
};
using Answer = std::optional<Crossing>;

class EveryShapeTest : public testing::TestWithParam<Specimen> {
 protected:
  static constexpr int kRays = 400;
  static constexpr double kFar = 9;

  EveryShapeTest()
      : scene_(ParseText(std::string("object { ") + GetParam().statement +
                         " scale <1.2, 0.9, 1> rotate <20, 30, 40> }")),
        stage_(*scene_) {}

  // A few run along the shape's own axes, where equations degenerate.
  std::vector<Ray> RandomRays() const {
    std::mt19937 random(7);
    std::uniform_real_distribution<double> unit(-1, 1);
    const auto point = [&] {
      return Vec3d{unit(random), unit(random), unit(random)};
    };
    const Affine turn = Transform::Rotation({20, 30, 40}).to_world;
    std::vector<Ray> rays;
    for (int i = 0; i < kRays; ++i) {
      Vec3d direction = point();
      if (i % 10 == 0) direction[i / 10 % 3] = 0;
      if (i % 20 == 0) direction[(i / 10 + 1) % 3] = 0;
      direction = turn.Direction(Normalize(direction));
      rays.push_back({point() - direction * (i % 3 == 0 ? 0 : 4), direction});
    }
    return rays;
  }

  // Each ray takes the lane of its index, plus `first_lane`.
  std::vector<Answer> Trace(std::span<const Ray> rays, double after,
                            double before, int first_lane = 0) const {
    const Double junk = std::numeric_limits<double>::quiet_NaN();
    Rays packet = {{junk, junk, junk}, {junk, junk, junk}};
    const int count = static_cast<int>(rays.size());
    for (int i = 0; i < count; ++i) {
      SetLane(packet.origin, first_lane + i, rays[i].origin);
      SetLane(packet.direction, first_lane + i, rays[i].direction);
    }
    const Mask lanes =
        Mask::First(first_lane + count) ^ Mask::First(first_lane);
    const Geometry& geometry = *stage_.geometry;
    Hits hits;
    const Mask hit =
        geometry.Intersect(object_, packet, {after, before}, lanes, hits);
    EXPECT_TRUE(None(hit & !lanes));
    std::vector<Answer> answers(count);
    if (None(hit)) return answers;
    const Object& object = (*scene_)[object_];
    const Vec3<Double> normals = geometry.Normal(
        object, geometry.Locate(object, packet.At(hits.distance), hits), hit);
    for (const int lane : EachLane(hit)) {
      answers[lane - first_lane] = {hits.distance[lane],
                                    Normalize(GetLane(normals, lane))};
    }
    return answers;
  }
  Answer Trace(const Ray& ray, double after = kMinHitDistance,
               double before = kFar) const {
    return Trace(std::span(&ray, 1), after, before, kLanes - 1)[0];
  }

  std::vector<Crossing> AllCrossings(const Ray& ray) const {
    std::vector<Crossing> all;
    for (Answer next = Trace(ray); next; next = Trace(ray, next->distance)) {
      all.push_back(*next);
    }
    return all;
  }

  bool Inside(const Vec3d& point) const {
    return Any(stage_.geometry->Inside(object_, point, Mask::First(1)));
  }
  bool IsSolid() const {
    const Object& object = (*scene_)[object_];
    return stage_.geometry->shapes(object).IsSolid(object.shape);
  }

  std::shared_ptr<const Scene> scene_;
  Id<Object> object_ = (*scene_)[scene_->All<World>()[0].objects][0].object;
  BuiltStage stage_;
};

TEST_P(EveryShapeTest, HitsLieInTheBoundsAndOnTheSurface) {
  const Bounds bounds = stage_.geometry->SurfaceBounds(object_);
  int checked = 0;
  for (const Ray& ray : RandomRays()) {
    for (const Crossing& hit : AllCrossings(ray)) {
      const Vec3d point = ray.At(hit.distance);
      EXPECT_GE(MinComponent(Min(point - bounds.low, bounds.high - point)),
                -1e-6);
      // Another ray through the point, from the other side, meets it too.
      const double facing = Dot(hit.normal, ray.direction);
      if (Abs(facing) < 0.2) continue;
      const Vec3d back = -Normalize(ray.direction + hit.normal * facing);
      const double slack = 5 * GetParam().depth;
      EXPECT_TRUE(GetParam().is_one_way ||
                  Trace({point - back, back}, 1 - slack, 1 + slack))
          << testing::PrintToString(point);
      ++checked;
    }
  }
  EXPECT_GT(checked, 20);
}

TEST_P(EveryShapeTest, NormalsAgreeWithFiniteDifferences) {
  const double step = GetParam().step;
  int checked = 0;
  for (const Ray& ray : RandomRays()) {
    const Answer hit = Trace(ray);
    if (!hit || Abs(Dot(hit->normal, ray.direction)) < 0.3) continue;
    const Vec3d side = Normalize(Cross(ray.direction, Vec3d{0.3, 0.5, 0.7}));
    for (const Vec3d& aside : {side, Cross(side, ray.direction)}) {
      const Ray left = {ray.origin - aside * step, ray.direction};
      const Ray right = {ray.origin + aside * step, ray.direction};
      const Answer on_left = Trace(left);
      const Answer on_right = Trace(right);
      if (!on_left || !on_right) continue;
      // Edges and creases have no one normal.
      const Vec3d kink = on_left->normal + on_right->normal - hit->normal * 2;
      const Vec3d chord =
          right.At(on_right->distance) - left.At(on_left->distance);
      if (Length(kink) > 1e-3 || Length(chord) > 10 * step) continue;
      EXPECT_LT(Abs(Dot(Normalize(chord), hit->normal)), GetParam().tilt)
          << testing::PrintToString(ray.At(hit->distance));
      ++checked;
    }
  }
  EXPECT_GT(checked, 20);
}

TEST_P(EveryShapeTest, InsideFlipsAtEachHitAndNowhereElse) {
  // Some shapes see nothing this near to a ray's start.
  constexpr double kBlind = 0.02;
  for (const Ray& ray : RandomRays()) {
    double previous = kBlind;
    std::vector<Crossing> hits = AllCrossings(ray);
    std::erase_if(hits, [](const auto& hit) { return hit.distance < kBlind; });
    hits.push_back({kFar, {0, 0, 0}});
    for (size_t i = 0; i < hits.size(); ++i) {
      const double at = hits[i].distance;
      const double margin = 5 * GetParam().depth;
      const bool inside = Inside(ray.At((previous + at) / 2));
      EXPECT_TRUE(IsSolid() || !inside);
      for (int count = 0; !GetParam().leaks; ++count) {
        const double sample = previous + 0.01 + 0.11 * count;
        if (sample >= at - 0.01) break;
        ASSERT_EQ(Inside(ray.At(sample)), inside)
            << testing::PrintToString(ray.At(sample));
      }
      if (IsSolid() && Abs(Dot(hits[i].normal, ray.direction)) > 0.2 &&
          Min(at - previous, hits[i + 1].distance - at) > margin) {
        EXPECT_NE(Inside(ray.At(at - margin)), Inside(ray.At(at + margin)))
            << testing::PrintToString(ray.At(at));
      }
      previous = at;
    }
  }
}

TEST_P(EveryShapeTest, AnswerDependsOnNeitherOtherLanesNorTheStretch) {
  const std::vector<Ray> scattered = RandomRays();
  std::vector<Ray> rays = scattered;
  for (int i = 0; i < kRays; ++i) {
    const Ray& leader = scattered[i / kLanes];
    rays.push_back(
        {leader.origin + scattered[i].direction * 0.02, leader.direction});
  }
  for (size_t first = 0; first < rays.size(); first += kLanes) {
    const std::span packet(&rays[first], kLanes);
    const std::vector<Answer> together = Trace(packet, kMinHitDistance, kFar);
    for (int lane = 0; lane < kLanes; ++lane) {
      const Answer& answer = together[lane];
      ASSERT_TRUE(Trace(packet[lane]) == answer) << first + lane;
      if (!answer) continue;
      ASSERT_TRUE(Trace(packet[lane], answer->distance * 0.9,
                        answer->distance) == answer)
          << first + lane;
    }
  }
}

TEST_P(EveryShapeTest, ShadowRaysAgreeWithOthers) {
  for (const Ray& ray : RandomRays()) {
    constexpr double kLight = 4;
    Occlusion occlusion;
    stage_.geometry->Occlude({ray.origin, ray.direction},
                             {kMinHitDistance, kLight}, Mask::First(1),
                             occlusion);
    EXPECT_EQ(Any(occlusion.blocked),
              Trace(ray, kMinHitDistance, kLight).has_value());
  }
}

TEST_P(EveryShapeTest, ShaftThatIsCalledClearHoldsNoHit) {
  const std::vector<Ray> rays = RandomRays();
  for (size_t i = 1; i < rays.size(); ++i) {
    const Answer hit = Trace(rays[i]);
    const Vec3d point = hit ? rays[i].At(hit->distance) : rays[i].origin;
    const Bounds light =
        Bounds::Around(rays[i - 1].At(-2), Abs(rays[i].direction) * 0.5);
    constexpr double kStart = 1e-4;
    if (Any(stage_.geometry->MayBlock(object_, Shaft(point, light, kStart),
                                      Mask::First(1)))) {
      continue;
    }
    for (int corner = 0; corner < 27; ++corner) {
      const Vec3d share =
          Convert<double>(Vec3<int>{corner % 3, corner / 3 % 3, corner / 9}) /
          2;
      const Vec3d way = light.low + (light.high - light.low) * share - point;
      const double length = Length(way);
      ASSERT_FALSE(Trace({point, way / length}, kStart * length, length)) << i;
    }
  }
}

TEST_P(EveryShapeTest, SurvivesRaysThatAreNoNumbers) {
  const double oddities[] = {std::numeric_limits<double>::quiet_NaN(),
                             std::numeric_limits<double>::infinity(), 1e300, 0};
  for (const double odd : oddities) {
    for (const Ray& ray :
         {Ray{{odd, 0, 0}, {0, 0, 1}}, Ray{{0.1, 0.2, 0.3}, {odd, odd, odd}}}) {
      const Answer hit = Trace(ray);
      EXPECT_TRUE(!hit || (hit->distance > 0 && hit->distance <= kFar));
      Inside(ray.At(1));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, EveryShapeTest, testing::ValuesIn(kSpecimens),
                         [](const auto& info) { return info.param.name; });

}  // namespace
}  // namespace tileray
