#include <cmath>
#include <fstream>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/tracer/built_stage.h"
#include "gtest/gtest.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

// A scene whose one object has the given modifiers.
class TexturedBall {
 public:
  explicit TexturedBall(const std::string& modifiers, int quality = 9)
      : scene_(ParseText("sphere { 0, 1 " + modifiers + " }")),
        stage_(*scene_, quality) {}

  const Textures& textures() const { return *stage_.textures; }
  const Scene& scene() const { return *scene_; }
  Id<Texture> texture() const {
    return scene_->All<Surface>().back().outside.texture;
  }
  const Layer& layer() const { return scene()[scene()[texture()].layers][0]; }

  std::vector<LayerSample> Sample(const Vec3<Double>& point, Mask lanes) const {
    const SurfacePoints points = {point, {0.6, 0, -0.8}, {0, 0, 1}, {0.3, 0.6}};
    std::vector<LayerSample> layers;
    textures().Sample(texture().index, point, nullptr, points, 1, lanes,
                      /*want_normals=*/true, layers);
    return layers;
  }

 private:
  std::shared_ptr<const Scene> scene_;
  BuiltStage stage_;
};

std::vector<double> Numbers(const std::string& text) {
  std::vector<double> numbers;
  for (const auto& part : absl::StrSplit(text, ',', absl::SkipWhitespace())) {
    numbers.push_back(std::stod(std::string(part)));
  }
  return numbers;
}

struct Evaluated {
  std::vector<double> values;
  double tolerance;
};

Evaluated Evaluate(const std::string& expression, const std::string& point) {
  if (expression.starts_with("normal")) {
    const TexturedBall ball(expression);
    const std::vector<double> at = Numbers(point);
    const Vec3d normal =
        GetLane(ball.textures().PerturbNormal(
                    ball.layer().normal, {at[0], at[1], at[2]},
                    Normalize(Vec3d{0.2, 0.3, -1}), Mask(true)),
                0);
    return {{normal.x, normal.y, normal.z}, 1e-4};
  }
  if (expression.starts_with("vturbulence")) {
    return {Numbers(DebugOutput(absl::StrCat(
                "#debug vstr(3, ", expression.substr(0, expression.size() - 1),
                ", <", point, R"(>), ",", 0, 14))"))),
            1e-9};
  }
  const bool is_pigment = expression.starts_with("pigment");
  const std::string call = "F(" + point + ")";
  return {Numbers(DebugOutput(absl::StrCat(
              "#declare F = function { ", expression, " } #debug ",
              is_pigment ? "vstr(5, " + call + R"(, ",")" : "str(" + call,
              ", 0, 14)"))),
          is_pigment ? 2e-6 : 1e-9};
}

// Returns the number of rows.
int ExpectValuesOf(const std::string& table) {
  std::ifstream file(DATA_FOLDER "/" + table);
  int rows = 0;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with('#') || line.starts_with("expression")) continue;
    SCOPED_TRACE(line);
    const std::vector<std::string> fields = absl::StrSplit(line, '\t');
    const std::vector<double> expected = Numbers(fields[2]);
    const auto [values, tolerance] = Evaluate(fields[0], fields[1]);
    EXPECT_EQ(values.size(), expected.size());
    for (size_t i = 0; i < std::min(values.size(), expected.size()); ++i) {
      EXPECT_NEAR(values[i], expected[i], tolerance);
    }
    ++rows;
  }
  return rows;
}

TEST(PatternsTest, GiveTheValuesMeasuredFromPovRay) {
  EXPECT_EQ(ExpectValuesOf("texture-values.tsv"), 518);
}

TEST(PatternsTest, TilingsAndPavementsGiveTheValuesMeasuredFromPovRay) {
  EXPECT_EQ(ExpectValuesOf("tiling-values.tsv"), 27 * 4 + 112 * 2);
}

// Every number that one lane gets, in order.
std::vector<double> SeenBy(const std::vector<LayerSample>& layers, int lane) {
  std::vector<double> seen;
  for (const LayerSample& layer : layers) {
    if (!layer.lanes[lane]) continue;
    const Rgb rgb = GetLane(layer.color.rgb, lane);
    seen.insert(seen.end(), {rgb.x, rgb.y, rgb.z, layer.color.filter[lane],
                             layer.color.transmit[lane], layer.share[lane]});
    if (!layer.is_bumpy) continue;
    const Vec3d normal = GetLane(layer.normal, lane);
    seen.insert(seen.end(), {normal.x, normal.y, normal.z});
  }
  return seen;
}

constexpr const char* kTextures[] = {
    "pigment { granite } normal { wrinkles 0.5 }",
    "pigment { bozo noise_generator 3 turbulence 0.7 lambda 2.3 }",
    "pigment { wood turbulence 0.2 } normal { dents }",
    "pigment { marble turbulence 1 } normal { agate slope_map {[0 <0,1>][1 "
    "<1,0>]} }",
    "pigment { crackle form <1, 0.2, 0.3> } normal { facets coords 0.4 }",
    "pigment { crackle metric 3 solid } normal { waves }",
    "pigment { mandel 40 interior 1, 1 warp { black_hole 0, 1 repeat 2 "
    "turbulence 0.1 } }",
    "pigment { magnet 2 julia <0.3, 0.2>, 20 exterior 6, 0.001 warp { toroidal "
    "} }",
    "pigment { cells pigment_map { [0.2 onion] [0.5 rgb x] [0.9 leopard] } }",
    "pigment { image_map { function 7, 5 { x * y } interpolate 3 map_type 1 } "
    "} "
    "normal { bump_map { function 4, 4 { x } once interpolate 4 } }",
    "pigment { wrinkles color_map { [0.5 rgb 0] [0.6 rgb 1] } }",
    "pigment { tiling 17 }",
    "pigment { tiling 25 } normal { tiling 27 }",
    "pigment { pavement number_of_sides 6 number_of_tiles 4 pattern 3 form 2 }",
    "texture { spotted texture_map { [0.3 pigment { hexagon }] "
    "[0.5 normal { quilted }] [0.7 pigment { brick scale 0.1 }] } }",
    "texture { pigment { radial } } "
    "texture { pigment { bozo color_map { [0.4 rgb 1] [0.6 rgbt 1] } } }",
};

TEST(PatternsTest, APointGivesTheSameBitsAloneAndAmongOthers) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> coordinate(-1, 1);
  for (const char* texture : kTextures) {
    SCOPED_TRACE(texture);
    const TexturedBall ball(texture);
    for (const double spread : {0.001, 0.02, 0.3, 1.0, 5.0}) {
      for (int packet = 0; packet < 10; ++packet) {
        Vec3<Double> points;
        for (int axis = 0; axis < 3; ++axis) {
          const double center = 2 * coordinate(random);
          points[axis] = Generate(
              [&](int) { return center + spread * coordinate(random); });
        }
        const std::vector<LayerSample> together =
            ball.Sample(points, Mask(true));
        for (int lane = 0; lane < kLanes; ++lane) {
          ASSERT_EQ(
              SeenBy(together, lane),
              SeenBy(ball.Sample(GetLane(points, lane), Mask::First(1)), 0));
        }
      }
    }
  }
}

TEST(PatternsTest, WildNeighboursLeaveAPointAlone) {
  using Limits = std::numeric_limits<double>;
  constexpr Vec3d kPoint = {0.3, 0.4, 0.7};
  for (const char* texture : kTextures) {
    SCOPED_TRACE(texture);
    const TexturedBall ball(texture);
    for (const double wild :
         {Limits::quiet_NaN(), Limits::infinity(), -1e300, 3e9}) {
      Vec3<Double> points = {wild, wild, wild};
      SetLane(points, 1, kPoint);
      EXPECT_EQ(SeenBy(ball.Sample(points, Mask(true)), 1),
                SeenBy(ball.Sample(kPoint, Mask(true)), 0));
    }
  }
}

// The entries of a pigment_map see the whole warped point, and its spans are
// not known to be flat, so it takes none of a color_map's short cuts.
TEST(PatternsTest, AColourMapGivesWhatTheSameMapOfPigmentsGives) {
  std::mt19937 random(2);
  std::uniform_real_distribution<double> uniform(-3, 3);
  const auto coordinate = [&](int) { return uniform(random); };
  for (const char* pattern :
       {"wrinkles", "wrinkles noise_generator 1", "wrinkles frequency 3",
        "wrinkles phase 0.2", "gradient y turbulence 0.5",
        "gradient <0, 1, 1> turbulence 0.5", "marble warp { turbulence 1 }",
        "marble turbulence 1 warp { turbulence 1 }",
        "marble rotate 30 * y warp { turbulence 1 }",
        "planar rotate 90 * x warp { turbulence 0.5 }",
        "wood warp { turbulence 1 } warp { turbulence <0, 0.5, 1> }"}) {
    SCOPED_TRACE(pattern);
    const auto dress = [&](const char* map, const char* entry) {
      return absl::StrCat("pigment { ", pattern, " ", map, " { [0.3 ", entry,
                          " 0] [0.4 rgb 0.5] [0.55 rgb 0.5] [0.7 rgb 1] } }");
    };
    const TexturedBall colors(dress("color_map", "rgb"));
    const TexturedBall pigments(dress("pigment_map", "checker rgb 0 rgb"));
    for (int packet = 0; packet < 40; ++packet) {
      const Vec3<Double> at = {Generate(coordinate), Generate(coordinate),
                               Generate(coordinate)};
      ASSERT_TRUE(
          All(Abs(colors.Sample(at, Mask(true))[0].color.rgb.x -
                  pigments.Sample(at, Mask(true))[0].color.rgb.x) < 1e-5F));
    }
  }
}

TEST(PatternsTest, LayersThatAreHiddenAreNotSampled) {
  const TexturedBall ball(R"(
    texture { pigment { granite } }
    texture { pigment { checker rgb 1, rgbt <1, 1, 1, 0.5> } })");
  const Vec3<Double> points = {Double::Index() + 0.5, 0.5, 0.5};
  const std::vector<LayerSample> layers = ball.Sample(points, Mask::First(4));
  ASSERT_EQ(layers.size(), 2U);
  EXPECT_EQ(layers[1].lanes.Bits(), 0b1010U);
  EXPECT_TRUE(ball.textures().Traits(ball.texture()).opaque);
}

TEST(PatternsTest, SlopeSeesTheNormalThatTheEntryBeforeItLeft) {
  const TexturedBall ball(R"(
    #declare T = texture { slope x texture_map {
      [0.5 pigment { rgb y }]
      [0.5 pigment { rgb x } normal { gradient x 100 }] } };
    texture { average texture_map { [T] [T] } })");
  const std::vector<LayerSample> layers = ball.Sample({0.5, 0, 0}, Mask(true));
  ASSERT_EQ(layers.size(), 2U);
  EXPECT_EQ(GetLane(layers[0].color.rgb, 0), (Rgb{1, 0, 0}));
  EXPECT_EQ(GetLane(layers[1].color.rgb, 0), (Rgb{0, 1, 0}));
}

TEST(PatternsTest, ALongColourMapIsFollowedThroughout) {
  const TexturedBall ball(R"(
    pigment { gradient x color_map {
      #for (I, 0, 255) [I / 255 rgb pow(I / 255, 2)] #end } })");
  for (int step = 0; step < 1000; ++step) {
    const double x = step / 1000.0;
    EXPECT_NEAR(ball.Sample({x, 0, 0}, Mask(true))[0].color.rgb.x[0], x * x,
                1e-5);
  }
}

TEST(PatternsTest, LowQualityUsesQuickColoursAndNoNormals) {
  const std::string texture =
      "pigment { bozo quick_color rgb 0.25 } normal { bumps }";
  const auto layer = [&](int quality) {
    return TexturedBall(texture, quality).Sample({0, 0, 0}, Mask(true))[0];
  };
  EXPECT_EQ(layer(5).color.rgb.x[0], 0.25F);
  EXPECT_NE(layer(6).color.rgb.x[0], 0.25F);
  EXPECT_FALSE(layer(7).is_bumpy);
  EXPECT_TRUE(layer(8).is_bumpy);
}

}  // namespace
}  // namespace tileray
