#include "coordinator/statements/textures/emit_patterns.h"

#include <algorithm>
#include <cmath>
#include <variant>
#include <vector>

#include "coordinator/statements/solid.h"
#include "coordinator/statements/textures/emit_function.h"

namespace tileray {
namespace {

using Kind = Formula::Kind;

Id<SampleGrid> AddGrid(SceneBuilder& builder,
                       const std::shared_ptr<const Raster>& owner) {
  const Raster& raster = *owner;
  const auto add = [&]<typename T>(const std::vector<T>& samples) -> uint32_t {
    if (builder.scene().All<T>().size() + samples.size() < kNoIndex) {
      return builder.AddBulk<T>(samples, owner);
    }
    builder.Refuse("a scene's images may have at most 2^32 samples together");
    return 0;
  };
  return builder.Add(
      SampleGrid{.width = raster.width,
                 .height = raster.height,
                 .depth = raster.depth,
                 .channels = raster.channels,
                 .type = static_cast<SampleGrid::Type>(raster.samples.index()),
                 .first = std::visit(add, raster.samples)});
}

Id<SampleGrid> EmitGrid(SceneBuilder& builder,
                        const std::shared_ptr<const Raster>& raster) {
  return builder.Once(raster, [&] { return AddGrid(builder, raster); });
}

// The light that each whole sample stands for.
Range<float> EmitLevels(SceneBuilder& builder, const ConvertedImage& image) {
  const Raster& raster = *image.raster;
  std::vector<float> levels(raster.full_sample > 255 ? 65536 : 256);
  const bool is_grey_png = raster.format == ImageFormat::kPng &&
                           raster.channels == 1 && levels.size() == 256;
  for (size_t i = 0; i < levels.size(); ++i) {
    const float level =
        image.curves(static_cast<double>(i) / raster.full_sample);
    // POV-Ray keeps these in 8 bits even after converting them.
    levels[i] = is_grey_png
                    ? std::trunc(255 * Grey(Rgb{level, level, level})) / 255
                    : level;
  }
  return builder.InternAll<float>(levels);
}

struct Samples {
  Id<SampleGrid> grid;
  Range<float> levels;
};

Samples AddSamples(SceneBuilder& builder, const ConvertedImage& image) {
  const Raster& raster = *image.raster;
  if (!std::holds_alternative<std::vector<float>>(raster.samples)) {
    return {EmitGrid(builder, image.raster), image.palette.empty()
                                                 ? EmitLevels(builder, image)
                                                 : Range<float>()};
  }
  if (image.curves.file == image.curves.working)
    return {EmitGrid(builder, image.raster)};
  const auto converted = std::make_shared<Raster>(raster);
  auto& samples = std::get<std::vector<float>>(converted->samples);
  for (size_t i = 0; i < samples.size(); ++i) {
    if (i % raster.channels < 3) samples[i] = image.curves(samples[i]);
  }
  return {AddGrid(builder, converted)};
}

Id<ImageMap> AddImageMap(SceneBuilder& builder, const ImageDraft& image) {
  const Samples samples = builder.Once(
      image.converted, [&] { return AddSamples(builder, *image.converted); });
  ImageMap record = image.record;
  record.grid = samples.grid;
  record.levels = samples.levels;
  record.palette = builder.InternAll<PaletteColor>(image.palette);
  return builder.Intern(record);
}

Id<Formula> EmitFormula(SceneBuilder& builder, const PatternDraft& pattern) {
  Formula formula = pattern.formula;
  switch (formula.kind) {
    case Kind::kDensityFile:
      formula.density = EmitGrid(builder, pattern.density);
      break;
    case Kind::kFunction:
      formula.function = EmitFunction(builder, pattern.function);
      break;
    case Kind::kImage:
    case Kind::kImageMap:
      formula.image = builder.Once(
          pattern.image, [&] { return AddImageMap(builder, *pattern.image); });
      break;
    case Kind::kUserDefined:
      formula.channels = EmitFunctions(builder, *pattern.channels);
      break;
    case Kind::kObject:
    case Kind::kPotential:
      formula.object = EmitSolid(builder, pattern.solid);
      break;
    case Kind::kPigment:
      formula.pigment = EmitPigment(builder, pattern.pigment);
      break;
    default:
      break;
  }
  return builder.Intern(formula);
}

// In POV-Ray 3.7, marble and wood have only a turbulent term of their own.
bool LacksWarpOf38(const Formula& formula) {
  return (formula.kind == Kind::kMarble || formula.kind == Kind::kWood) &&
         formula.number == 0;
}

// Bare turbulence acts last, wherever it was written.
void AddBareTurbulence(const Formula& formula, std::vector<Warp>& warps) {
  if (formula.turbulence == Vec3d{0, 0, 0}) return;
  warps.push_back(
      {.turbulence = formula.turbulence, .octaves = formula.octaves});
}

template <typename Record>
void AddWarpsOf38To(Scene& scene) {
  for (const Record& record : scene.All<Record>()) {
    const Formula* formula = scene.Find(record.pattern.formula);
    if (formula == nullptr || !LacksWarpOf38(*formula)) continue;
    const auto earlier = scene[record.pattern.warps];
    std::vector<Warp> warps(earlier.begin(), earlier.end());
    AddBareTurbulence(*formula, warps);
    const_cast<Record&>(record).pattern.warps = scene.AddAll<Warp>(warps);
  }
}

}  // namespace

void AddWarpsOf38(Scene& scene) {
  AddWarpsOf38To<Pigment>(scene);
  AddWarpsOf38To<Normal>(scene);
  AddWarpsOf38To<Texture>(scene);
}

Pattern EmitPattern(SceneBuilder& builder, const PatternDraft& pattern) {
  const Formula& formula = pattern.formula;
  if (formula.kind == Kind::kNone) return {};
  std::vector<Warp> warps;
  for (size_t i = pattern.steps.size(); i-- > 0;) {
    warps.push_back(pattern.steps[i].warp);
    warps.back().then = builder.InternTransform(pattern.steps[i].before);
  }
  if (!LacksWarpOf38(formula)) AddBareTurbulence(formula, warps);
  return {EmitFormula(builder, pattern),
          builder.InternTransform(pattern.transform),
          builder.InternAll<Warp>(warps)};
}

Id<Transform> EmitFrame(SceneBuilder& builder, const PatternDraft& pattern) {
  Transform frame;
  for (const PatternDraft::Step& step : pattern.steps) {
    frame = frame.Then(step.before);
  }
  frame = frame.Then(pattern.transform);
  frame.to_world.offset = frame.to_local.offset = {0, 0, 0};
  return builder.InternTransform(frame);
}

}  // namespace tileray
