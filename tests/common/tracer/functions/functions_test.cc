#include "common/tracer/functions/functions.h"

#include <cmath>
#include <cstdint>
#include <memory>
#include <random>
#include <vector>

#include "common/scene/checker.h"
#include "common/scene/curved_shapes.h"
#include "common/tracer/built_stage.h"
#include "gtest/gtest.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

using enum FunctionOp;

TEST(FunctionsTest, ALaneDoesNotDependOnTheOthers) {
  const std::shared_ptr<const Scene> scene = ParseText(R"(
      #declare Hetero = function { internal(29) }
      #declare Ridge = function { internal(58) }
      #declare Ridged = function { internal(59) }
      #declare Noise = function { internal(76) }
      #declare Path = function { spline { natural_spline 0, 1, 2, 5, 4, 0 } }
      isosurface { function {
        sum(I, x, y * 2, Noise(x, y, z) + prod(J, 1, z, sin(I + J)))
        + Noise(x, y, z) + Path(x).x + mod(x, y) + pow(x, z)
        + Hetero(x, y, z, 0.5, 2, x, 0.3, y, z) + Ridge(x, y, z, 2, y, 0.5, 0, 0.4, x)
        + Ridged(x, y, z, 0.5, 2, z, 0.9, 2, y) } })");
  const BuiltStage stage(*scene);
  std::mt19937 random(3);
  const auto coordinate = [&](int) { return 0.1 + random() % 4000 / 1000.0; };
  for (int round = 0; round < 50; ++round) {
    const Vec3<Double> points = {Generate(coordinate), Generate(coordinate),
                                 Generate(coordinate)};
    const Double together = stage.functions->Evaluate({0}, points, Mask(true));
    for (int lane = 0; lane < kLanes; ++lane) {
      const Vec3<Double> point = GetLane(points, lane);
      EXPECT_EQ(together[lane],
                stage.functions->Evaluate({0}, point, Mask::First(1))[0]);
    }
  }
}

TEST(FunctionsTest, AnyNumberOfCallsGivesWhatEachGivesAlone) {
  const std::shared_ptr<const Scene> scene =
      ParseText("isosurface { function { sum(I, 1, x, I * y) + pow(y, z) } }");
  const BuiltStage stage(*scene);
  std::vector<double> points;
  std::vector<double> expected;
  for (int count = 1; count < 9 * kLanes; ++count) {
    const Vec3d point = {count % 5 + 0.5, count * 0.1, count % 4 * 0.5};
    points.insert(points.end(), {point.x, point.y, point.z});
    expected.push_back(stage.functions->Evaluate({0}, point, Mask(true))[0]);
    std::vector<double> results(count);
    stage.functions->EvaluateMany({0}, points, results);
    ASSERT_EQ(results, expected);
  }
}

constexpr const char* kNoisyScene = R"(
    #declare Ridged = function { internal(59) }
    #declare Noise = function { internal(76) }
    #declare Agate = function { pattern { agate } }
    isosurface { function {
      Noise(3 * x, y, z) + Ridged(x, y, z, 1, 2, 12, 0.9, 2, 3) + Agate(x, y, z)
      + sin(9 * x) + cos(9 * y) + atan2(x, z) + atan(9 * y) } })";

std::vector<Vec3<Double>> RandomPackets(size_t count) {
  std::mt19937 random(count);
  std::uniform_real_distribution<double> uniform(-3, 3);
  const auto coordinate = [&](int) { return uniform(random); };
  std::vector<Vec3<Double>> packets(count);
  for (Vec3<Double>& packet : packets) {
    packet = {Generate(coordinate), Generate(coordinate), Generate(coordinate)};
  }
  return packets;
}

TEST(FunctionsTest, PacketsTogetherGiveWhatEachPointGivesAlone) {
  const std::shared_ptr<const Scene> scene = ParseText(kNoisyScene);
  const BuiltStage stage(*scene);
  const Id<Function> function = scene->All<Isosurface>()[0].function;
  for (const Precision precision : {Precision::kDouble, Precision::kFloat}) {
    for (size_t count = 1; count < 10; ++count) {
      const std::vector<Vec3<Double>> packets = RandomPackets(count);
      const Mask lanes = Mask::FromBits(~(count * 0x1235));
      std::vector<Double> together(count);
      stage.functions->EvaluatePackets(function, packets, lanes, precision,
                                       together.data());
      for (size_t p = 0; p < count; ++p) {
        for (const int lane : EachLane(lanes)) {
          const Vec3<Double> point = GetLane(packets[p], lane);
          Double alone;
          stage.functions->EvaluatePackets(function, {&point, 1}, Mask(true),
                                           precision, &alone);
          ASSERT_EQ(together[p][lane], alone[0]);
        }
      }
    }
  }
}

TEST(FunctionsTest, FloatsGiveNearlyWhatDoublesGive) {
  const std::shared_ptr<const Scene> scene = ParseText(kNoisyScene);
  const BuiltStage stage(*scene);
  const Id<Function> function = scene->All<Isosurface>()[0].function;
  for (const Vec3<Double>& points : RandomPackets(100)) {
    Double in_floats;
    stage.functions->EvaluatePackets(function, {&points, 1}, Mask(true),
                                     Precision::kFloat, &in_floats);
    const Double exact =
        stage.functions->Evaluate(function, points, Mask(true));
    ASSERT_TRUE(All(Abs(in_floats - exact) < 2e-5));
  }
}

TEST(FunctionsTest, PowersAreAsInC) {
  const std::shared_ptr<const Scene> scene =
      ParseText("isosurface { function { pow(x, y) } }");
  const BuiltStage stage(*scene);
  for (const double x : {-10.0, -1.0, -0.3, 0.0, 0.7, 1.0, 10.0}) {
    for (const double y : {-101.0, -3.0, -0.4, 0.0, 0.5, 2.0, 7.3, 100.0}) {
      const double power =
          stage.functions->Evaluate({0}, Vec3d{x, y, 0}, Mask(true))[0];
      const double exact = std::pow(x, y);
      EXPECT_TRUE(power == exact || (std::isnan(power) && std::isnan(exact)) ||
                  (y != 2 && std::abs(power / exact - 1) < 1e-13))
          << x << '^' << y << " gave " << power;
    }
  }
}

bool IsSound(const std::vector<Instruction>& code) {
  // Nothing in this code links to another record.
  class LoneChecker : public Checker {
   public:
    const Scene& scene() const override { return records; }
    bool Require(bool holds, const char*) override { return is_sound &= holds; }
    bool LinkRecords(TableId table, uint32_t, uint32_t) override {
      return is_sound &= table == Instruction::kTable;
    }
    Scene records;
    bool is_sound = true;
  } checker;
  const Function function = {.code = checker.records.AddAll<Instruction>(code),
                             .parameter_count = 1,
                             .register_count = 3};
  function.Check(checker);
  return checker.is_sound;
}

TEST(FunctionsTest, CodeThatCouldMisbehaveIsRefused) {
  EXPECT_TRUE(IsSound({{.op = kLoop, .result = 1, .index = 2},
                       {.op = kSin, .result = 2, .a = 1},
                       {.op = kSum, .a = 2}}));
  EXPECT_FALSE(IsSound({{.op = kCount}}));
  EXPECT_FALSE(IsSound({{.op = kSin, .result = 3}}));
  EXPECT_FALSE(IsSound({{.op = kSin, .a = 2}}));
  EXPECT_FALSE(IsSound({{.op = kLoad}}));
  EXPECT_FALSE(IsSound({{.op = kStore, .index = UINT32_MAX - 1}}));
  EXPECT_FALSE(IsSound({{.op = kRidge}}));
  EXPECT_FALSE(IsSound({{.op = kLoop, .index = 2}, {.op = kSum}}));
  EXPECT_FALSE(IsSound({{.op = kPigment}}));
}

}  // namespace
}  // namespace tileray
