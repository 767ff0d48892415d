#include "tests/support/scenes.h"

#include <atomic>
#include <span>
#include <utility>

#include "common/module/loader.h"
#include "common/scene/shared_passes.h"

namespace tileray {
namespace {

absl::StatusOr<ParsedScene> Parse(std::string_view text, ParseOptions options) {
  if (options.scene_path.empty()) options.scene_path = "test.pov";
  options.scene_text = text;
  if (text.find("#version") == std::string_view::npos) {
    options.scene_text->insert(
        0, "#version 3.7; global_settings { assumed_gamma 1 } ");
  }
  return ParseScene(options);
}

}  // namespace

std::shared_ptr<const Scene> ParseText(std::string_view text,
                                       ParseOptions options) {
  absl::StatusOr<ParsedScene> parsed = Parse(text, std::move(options));
  if (parsed.ok()) return parsed->scene;
  ADD_FAILURE() << parsed.status().message();
  return Parse("", {}).value().scene;
}

std::string ParseError(std::string_view text, ParseOptions options) {
  return std::string(Parse(text, std::move(options)).status().message());
}

std::string DebugOutput(std::string_view text, ParseOptions options) {
  std::string output;
  options.debug = [&](std::string_view more) { output += more; };
  ParseText(text, std::move(options));
  return output;
}

TestPicture RenderScene(const Scene& scene, RenderSettings settings) {
  settings.sample_type = SampleType::kFloat;
  const TaskControl never;
  const std::unique_ptr<Tracer> tracer =
      LoadTracerModule().value()->NewTracer(scene, settings, /*threads=*/1);
  uint32_t pass_number = 0;
  for (const SharedPass& pass : PlanSharedPasses(scene, settings)) {
    std::vector<std::string> results(pass.units);
    const std::unique_ptr<Painter> painter = tracer->NewPainter();
    for (uint32_t unit = 0; unit < pass.units; ++unit) {
      results[unit] = painter->RunSharedUnit(pass_number, unit, Slice(), never);
    }
    EXPECT_TRUE(tracer->AcceptSharedPass(results)) << pass.name;
    ++pass_number;
  }

  const Rect whole = {0, 0, settings.width, settings.height};
  const size_t channels = settings.BytesPerPixel() / sizeof(float);
  std::vector<float> samples(whole.Area() * channels);
  tracer->NewPainter()->PaintTile(
      whole, std::as_writable_bytes(std::span(samples)), never);
  TestPicture picture = {settings.width, settings.height};
  for (size_t i = 0; i < samples.size(); i += channels) {
    picture.pixels.push_back({samples[i], samples[i + 1], samples[i + 2]});
    if (settings.alpha != 0) picture.alphas.push_back(samples[i + 3]);
  }
  return picture;
}

TestPicture RenderText(std::string_view text, uint32_t width, uint32_t height) {
  ParseOptions options;
  options.width = width;
  options.height = height;
  return RenderScene(*ParseText(text, options), {width, height});
}

Rgb CenterColor(std::string_view text) {
  return RenderText(text, 1, 1).At(0, 0);
}

testing::AssertionResult IsNear(const Rgb& actual, const Rgb& expected,
                                float tolerance) {
  const Rgb gap = Abs(actual - expected);
  if (gap.x <= tolerance && gap.y <= tolerance && gap.z <= tolerance) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << testing::PrintToString(actual) << " is not near "
         << testing::PrintToString(expected);
}

}  // namespace tileray
