#include "common/tracer/shading/beam_crossing.h"

#include <random>

#include "common/tracer/lights/incidence.h"
#include "gtest/gtest.h"

namespace tileray {
namespace {

TEST(BeamCrossingTest, HoldsJustThePointsThatAHardEdgedBeamLights) {
  std::mt19937 random(5);
  const auto any = [&] {
    return std::uniform_real_distribution<double>(-1, 1)(random);
  };
  const auto any_point = [&] { return Vec3d{any(), any(), any()}; };
  int lit_points = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    Light light;
    light.kind = trial % 2 == 0 ? Light::Kind::kSpot : Light::Kind::kCylinder;
    light.position = any_point();
    light.point_at = any_point();
    light.radius = light.falloff = Abs(any());
    const Rays rays = {any_point() * 2.0, Normalize(any_point())};
    const BeamCrossing crossing(light, rays, 5);

    const Double distance = (Double::Index() + 0.5) * (5.0 / kLanes);
    const Vec3<Double> points = rays.At(distance);
    const Incidence way = Illuminate(light, light.position, points);
    const Mask lit = way.color.x > 0;
    // A cylinder's wall goes on behind the light.
    const Mask ahead =
        Dot(points - light.position, light.point_at - light.position) > 0;
    ASSERT_EQ((crossing.At(distance) & ahead).Bits(), lit.Bits()) << trial;
    ASSERT_TRUE(None(lit & !crossing.Anywhere())) << trial;
    lit_points += Count(lit);
  }
  EXPECT_GT(lit_points, 100);
}

}  // namespace
}  // namespace tileray
