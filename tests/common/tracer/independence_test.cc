// A ray's answer depends on the ray alone.

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <numeric>
#include <random>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/module/loader.h"
#include "common/tracer/accel/bvh.h"
#include "common/tracer/built_stage.h"
#include "common/tracer/indirect/indirect_light.h"
#include "common/tracer/paths/path_tracer.h"
#include "gtest/gtest.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

// Something of everything that rays could share by mistake.
constexpr char kCrowd[] = R"(
  camera { location <0, 3, -7> look_at 0 }
  fog { distance 60 rgb 0.6 }
  light_source { <-5, 9, -6> rgb 0.7 area_light 2 * x, 2 * z, 5, 5 adaptive 1 jitter }
  light_source { <6, 5, -2> rgb 0.5 spotlight point_at 0 }
  plane { y, -3 pigment { checker rgb 1, rgb 0.2 } finish { reflection 0.3 crand 0.1 } }
  #declare R = seed(1);
  #macro Somewhere() (<rand(R), rand(R), rand(R)> * 6 - 3) #end
  #macro Look()
    pigment { rgbf <rand(R), rand(R), rand(R), (rand(R) < 0.3 ? 0.7 : 0)> }
    finish { phong rand(R) reflection (rand(R) < 0.5 ? 0.4 : 0) }
    #if (rand(R) < 0.2) normal { bumps 0.3 scale 0.2 } #end
  #end
  #for (I, 1, 70)
    sphere { Somewhere(), 0.3 Look() interior { ior 1.4 dispersion (I < 9 ? 1.05 : 1) } }
    cone { 0, 0.2, 0.6 * y, 0.1 rotate Somewhere() * 60 translate Somewhere() Look() }
    box { 0, 0.4 rotate Somewhere() * 60 translate Somewhere() Look() #if (I < 20) no_image #end }
    difference { box { -0.3, 0.3 } sphere { 0, 0.38 } translate Somewhere() Look() }
  #end
  // Two surfaces in one place.
  box { <-3, -2.5, -3>, <0, -2, 0> pigment { rgb x } }
  box { <-2, -2.5, -2>, <1, -2, 1> pigment { rgb y } }
  mesh2 {
    vertex_vectors { 900 #for (I, 0, 299) #local P = Somewhere(); , P, P + Somewhere() / 6, P + Somewhere() / 6 #end }
    texture_list { 5 #for (I, 1, 5) texture { Look() } #end }
    face_indices { 300 #for (I, 0, 299) , <3 * I, 3 * I + 1, 3 * I + 2>, mod(I, 5), mod(I, 3), mod(I, 4) #end }
  }
)";

struct Ray {
  Vec3d origin, direction;
};
using ColorBits = std::array<uint32_t, 4>;

Vec3d RandomPoint(std::mt19937& random, double reach) {
  std::uniform_real_distribution<double> coordinate(-reach, reach);
  return {coordinate(random), coordinate(random), coordinate(random)};
}

// Traces rays[order[i]] with `to_a_packet` rays to a packet.
std::vector<ColorBits> TraceInOrder(PathTracer& tracer,
                                    const std::vector<Ray>& rays,
                                    const std::vector<uint32_t>& order,
                                    size_t to_a_packet, bool one_path = false) {
  std::vector<RayPacket> packets(rays.size() / to_a_packet,
                                 {{}, Mask::First(to_a_packet), 1, 0, 0, 1, 0});
  for (size_t i = 0; i < order.size(); ++i) {
    RayPacket& packet = packets[i / to_a_packet];
    SetLane(packet.rays.origin, i % to_a_packet, rays[order[i]].origin);
    SetLane(packet.rays.direction, i % to_a_packet, rays[order[i]].direction);
    packet.path.Set(i % to_a_packet, one_path ? 0 : order[i]);
  }
  std::vector<Radiance> seen(packets.size());
  tracer.Trace(packets, seen);
  std::vector<ColorBits> colors(rays.size());
  for (size_t i = 0; i < order.size(); ++i) {
    // Adding zero makes a negative zero positive.
    const PixelColor color =
        GetLane(seen[i / to_a_packet], i % to_a_packet) + PixelColor{};
    colors[order[i]] = std::bit_cast<ColorBits>(color);
  }
  return colors;
}

TEST(IndependenceTest, ARayGivesTheSameBitsAloneAndAmongShuffledOthers) {
  const auto scene = ParseText(kCrowd);
  const BuiltStage stage(*scene);
  PathTracer tracer(stage, /*alpha=*/false, IndirectLight::Make);

  std::mt19937 random(1);
  std::vector<Ray> rays;
  for (int bundle = 0; bundle < 256; ++bundle) {
    const Vec3d origin = RandomPoint(random, 6);
    const Vec3d target = RandomPoint(random, 3);
    for (int i = 0; i < 16; ++i) {
      rays.push_back(
          {origin, Normalize(target + RandomPoint(random, 0.2) - origin)});
    }
  }
  std::vector<uint32_t> order(rays.size());
  std::iota(order.begin(), order.end(), 0);
  const std::vector<ColorBits> alone = TraceInOrder(tracer, rays, order, 1);
  EXPECT_GT(tracer.rays(), 10 * rays.size());
  EXPECT_EQ(TraceInOrder(tracer, rays, order, kLanes), alone);
  std::ranges::shuffle(order, random);
  EXPECT_EQ(TraceInOrder(tracer, rays, order, kLanes), alone);
}

// So few objects that streams list them, under every kind of light.
constexpr char kSparse[] = R"(
  #declare R = seed(4);
  #macro Somewhere() (<rand(R), rand(R), rand(R)> * 6 - 3 + Away) #end
  #default { pigment { rgb 0.8 } finish { phong 1 reflection 0.3 } }
  light_source { <-5, 9, -6> + Away rgb 0.3 }
  light_source { <1, 2, 0> + Away rgb 0.3 fade_distance 2 fade_power 2 }
  light_source { <4, 9, 1> + Away rgb 0.3 parallel point_at Away }
  light_source { <1, 9, 4> + Away rgb 0.3 cylinder point_at Away radius 2 falloff 3 }
  light_source { <6, 5, -2> + Away rgb 0.3 spotlight point_at Away radius 5 falloff 12 }
  light_source { <-6, 5, 2> + Away rgb 0.3 spotlight point_at Away radius 12 falloff 5 }
  light_source { <0, 6, -4> + Away rgb 0.3 area_light 3 * x, 3 * z, 4, 4 jitter }
  light_source { <0, 1, -5> + Away rgb 0.3 area_light x, y, 3, 3 circular orient }
  plane { y, Away.y - 3 }
  plane { <1, 0.2, 0.1>, -4 translate Away }
  plane { -z, -4 translate Away clipped_by { plane { x, 0 translate Away } } }
  #for (I, 1, 4)
    sphere { Somewhere(), 0.6 #if (I = 1) no_shadow #end }
    sphere { Somewhere(), 0.6 pigment { rgbf 0.8 } interior { ior 1.3 } }
    cylinder { Somewhere(), Somewhere(), 0.1 }
    triangle { Somewhere(), Somewhere(), Somewhere() }
    torus { 0.6, 0.2 rotate 50 * I translate Somewhere() }
  #end
)";

TEST(IndependenceTest, WhatAStreamDecidesChangesNoBit) {
  for (const double away : {0.0, 1e5}) {
    const auto scene = ParseText(
        absl::StrCat("#declare Away = <1, 1, 1> * ", away, ";", kSparse));
    const BuiltStage stage(*scene);
    PathTracer tracer(stage, /*alpha=*/false, IndirectLight::Make);
    std::mt19937 random(3);
    std::vector<uint32_t> order(256);
    std::iota(order.begin(), order.end(), 0);
    for (int bundle = 0; bundle < 40; ++bundle) {
      const Vec3d origin = RandomPoint(random, 3);
      const Vec3d target = RandomPoint(random, 3);
      std::vector<Ray> rays(order.size());
      std::vector<ColorBits> alone;
      alone.reserve(rays.size());
      for (Ray& ray : rays) {
        ray = {origin + away + RandomPoint(random, 0.05 * (bundle % 2)),
               Normalize(target + RandomPoint(random, 0.2) - origin)};
        alone.push_back(TraceInOrder(tracer, {ray}, {0}, 1)[0]);
      }
      ASSERT_EQ(TraceInOrder(tracer, rays, order, kLanes, /*one_path=*/true),
                alone)
          << bundle;
    }
  }
}

// Paints the picture in square tiles, each row of tiles on a thread of its own.
std::vector<std::byte> PaintInTiles(const Scene& scene,
                                    const RenderSettings& settings,
                                    uint32_t side) {
  const auto tracer = (*LoadTracerModule())->NewTracer(scene, settings, 2);
  const size_t pixel_size = settings.BytesPerPixel();
  std::vector<std::byte> picture(pixel_size * settings.width * settings.height);
  const auto paint_row = [&](uint32_t top) {
    const TaskControl control;
    const auto painter = tracer->NewPainter();
    for (uint32_t left = 0; left < settings.width; left += side) {
      const Rect tile = {left, top, std::min(side, settings.width - left),
                         std::min(side, settings.height - top)};
      std::vector<std::byte> pixels(tile.Area() * pixel_size);
      painter->PaintTile(tile, pixels, control);
      for (uint32_t y = 0; y < tile.height; ++y) {
        std::copy_n(&pixels[y * tile.width * pixel_size],
                    tile.width * pixel_size,
                    &picture[((top + y) * settings.width + left) * pixel_size]);
      }
    }
  };
  std::vector<std::jthread> threads;
  for (uint32_t top = 0; top < settings.height; top += side)
    threads.emplace_back(paint_row, top);
  threads.clear();
  return picture;
}

TEST(IndependenceTest, TilesAndThreadsChangeNoBit) {
  const std::string blurred =
      "camera { location <0, 3, -7> look_at 0 aperture 0.5 focal_point 0 "
      "blur_samples 12 }";
  const std::pair<std::string, Antialiasing> cases[] = {
      {"", Antialiasing::kMethod1},
      {"", Antialiasing::kMethod2},
      {"", Antialiasing::kMethod3},
      {blurred, Antialiasing::kOff}};
  for (const auto& [camera, method] : cases) {
    const auto scene = ParseText(kCrowd + camera);
    const RenderSettings settings = {.width = 31,
                                     .height = 22,
                                     .antialiasing = method,
                                     .sample_type = SampleType::kFloat};
    EXPECT_EQ(PaintInTiles(*scene, settings, 7),
              PaintInTiles(*scene, settings, 64));
  }
}

TEST(BvhTest, OffersEveryPartThatARayMeets) {
  std::mt19937 random(2);
  for (const uint32_t count : {0, 1, 2, 9, 300, 30000}) {
    std::vector<Bounds> boxes;
    boxes.reserve(count);
    for (uint32_t i = 0; i < count; ++i) {
      // Piles of equal boxes, and boxes of every size, strain the builder.
      const Vec3d center =
          i % 7 == 0 ? Vec3d{1, 1, 1}
                     : RandomPoint(random, i % 5 == 0 ? Pow(2, i % 40) : 3);
      boxes.push_back(Bounds::Around(center, Abs(RandomPoint(random, 0.3))));
    }
    const Bvh tree(
        count, [&](uint32_t part) { return boxes[part]; }, /*threads=*/2);

    for (int trial = 0; trial < 8; ++trial) {
      Rays rays = {RandomPoint(random, 4), Vec3d{1, 0, 0}};
      const Vec3d heading = RandomPoint(random, trial % 2);
      for (int lane = 1; lane < kLanes; ++lane) {
        SetLane(rays.direction, lane,
                Normalize(heading + RandomPoint(random, 0.1)));
      }
      std::vector<uint32_t> offered(count);
      tree.Traverse(rays, {0, 10}, Mask(true), [&](uint32_t part, Mask lanes) {
        offered[part] |= lanes.Bits();
      });
      for (uint32_t part = 0; part < count; ++part) {
        const Vec3<Double> low =
            (boxes[part].low - rays.origin) / rays.direction;
        const Vec3<Double> high =
            (boxes[part].high - rays.origin) / rays.direction;
        const Mask meets = Max(MaxComponent(Min(low, high)), Double(0)) <=
                           Min(MinComponent(Max(low, high)), Double(10));
        ASSERT_EQ(meets.Bits() & ~offered[part], 0U) << part << " of " << count;
      }
    }
  }
}

}  // namespace
}  // namespace tileray
