#include "coordinator/statements/textures/image_source.h"

#include <cmath>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/module/loader.h"
#include "common/scene/functions.h"
#include "common/scene/world.h"
#include "coordinator/assets/raster_store.h"
#include "coordinator/assets/read_raster.h"
#include "coordinator/language/files/scene_files.h"
#include "coordinator/language/parser.h"
#include "coordinator/settings/parse_options.h"
#include "coordinator/statements/asset_cache.h"
#include "coordinator/statements/textures/emit_function.h"
#include "coordinator/statements/textures/images.h"
#include "coordinator/statements/textures/numbers.h"

namespace tileray {
namespace {

using enum Keyword;

std::shared_ptr<const Raster> Load(
    Context& context, Place place, const std::optional<std::string>& path,
    std::map<std::string, std::shared_ptr<const Raster>>& cache,
    RasterStore::Decoder decode) {
  if (!path) return nullptr;
  std::shared_ptr<const Raster>& cached = cache[*path];
  if (cached != nullptr) return cached;
  Parser& parser = context.parser;
  RasterStore unkept;
  RasterStore& store =
      context.options.rasters != nullptr ? *context.options.rasters : unkept;
  const absl::StatusOr<std::string> contents = parser.files().Read(*path);
  const absl::StatusOr<std::shared_ptr<const Raster>> raster =
      contents.ok() ? store.Decode(*path, *contents, decode)
                    : contents.status();
  if (raster.ok()) return cached = *raster;
  parser.FailAt(place, absl::StrCat("cannot read ", *path, ": ",
                                    raster.status().message()));
  return nullptr;
}

// The format's keyword only suggests extensions: the contents decide.
std::optional<std::string> FindImage(Parser& parser) {
  const Keyword format = parser.AtString() ? kEndOfInput : parser.Peek();
  const auto find = [&](std::initializer_list<std::string_view> extensions) {
    if (format != kEndOfInput) parser.Skip();
    return parser.FindFile(parser.ParseFileName(), extensions, "image");
  };
  // clang-format off
  switch (format) {
    case kEndOfInput: case kPng: return find({".png"});
    case kBmp: return find({".bmp"});
    case kExr: return find({".exr"});
    case kGif: return find({".gif"});
    case kHdr: return find({".hdr"});
    case kIff: return find({".iff", ".lbm"});
    case kJpeg: return find({".jpg", ".jpeg"});
    case kPgm: return find({".pgm"});
    case kPot: return find({".pot"});
    case kPpm: return find({".ppm"});
    case kSys: return find({".bmp", ".png"});
    case kTga: return find({".tga"});
    case kTiff: return find({".tif", ".tiff"});
    default: break;
  }
  // clang-format on
  parser.FailExpected("an image's format, such as png, or its name");
  return std::nullopt;
}

// A function of x, y and z that gives the five parts of a pigment's colour.
Id<Function> EmitColorFunction(SceneBuilder& builder,
                               const PigmentDraft& pigment) {
  std::vector<Instruction> code = {
      {.op = FunctionOp::kPigment,
       .a = 0,
       .b = 1,
       .c = 2,
       .index = EmitPigment(builder, pigment).index}};
  for (uint16_t part = 0; part < 5; ++part) {
    code.push_back({.op = FunctionOp::kLoad, .result = part, .index = part});
  }
  return builder.Add(Function{.code = builder.AddAll<Instruction>(code),
                              .parameter_count = 3,
                              .register_count = 5,
                              .result_count = 5,
                              .results = {0, 1, 2, 3, 4}});
}

// Values outside [0, 1] wrap round.
uint16_t ToSample(float value) {
  const float scaled = value * 65535;
  return std::abs(scaled) < 0x1p62F ? static_cast<int64_t>(scaled) : 0;
}

std::vector<uint16_t> SampleFunction(Probe& probe, Id<Function> function,
                                     const Raster& shape) {
  const bool has_color = shape.channels == 4;
  const auto coordinate = [](uint32_t index, uint32_t count) {
    return count == 1 ? 0 : index / (count - 1.0);
  };
  std::vector<uint16_t> samples;
  samples.reserve(size_t{shape.width} * shape.height * shape.channels);
  std::vector<double> points(size_t{shape.width} * 3);
  std::vector<double> results(size_t{shape.width} * (has_color ? 5 : 1));
  for (uint32_t x = 0; x < shape.width; ++x) {
    points[3 * x] = coordinate(x, shape.width);
  }
  for (uint32_t y = 0; y < shape.height; ++y) {
    for (uint32_t x = 0; x < shape.width; ++x) {
      points[3 * x + 1] = coordinate(y, shape.height);
    }
    probe.Evaluate(function, points, results);
    for (uint32_t x = 0; x < shape.width; ++x) {
      if (has_color) {
        const double* color = &results[5 * x];
        samples.insert(samples.end(),
                       {ToSample(color[0]), ToSample(color[1]),
                        ToSample(color[2]), ToSample(1 - color[4])});
      } else {
        samples.push_back(ToSample(results[x]));
      }
    }
  }
  return samples;
}

std::shared_ptr<const Raster> ParseFunctionImage(Context& context) {
  Parser& parser = context.parser;
  auto raster = std::make_shared<Raster>(Raster{.full_sample = 65535});
  raster->width = ParseIntWithin(parser, 1, kMaxImageSide, "an image's width");
  parser.AcceptComma();
  raster->height =
      ParseIntWithin(parser, 1, kMaxImageSide, "an image's height");

  Scene scene;
  SceneBuilder builder(scene);
  const uint32_t usual_generator = parser.version() < 350 ? 1 : 2;
  scene.Add(World{.working_gamma = context.assumed_gamma.value_or(GammaCurve()),
                  .noise_generator = context.noise_generator != 0
                                         ? context.noise_generator
                                         : usual_generator});
  Id<Function> function;
  parser.ExpectOpen();
  if (parser.Accept(kPigment)) {
    raster->channels = 4;
    const PigmentDraft pigment = ParseBlankPigment(context);
    if (!parser.failed()) function = EmitColorFunction(builder, pigment);
  } else {
    const FunctionPtr body = parser.ParseFunctionBody();
    if (!parser.failed()) function = EmitFunction(builder, body);
  }
  if (const absl::Status size = raster->CheckSize(); !size.ok()) {
    parser.Fail(std::string(size.message()));
  }
  if (builder.refusal()) parser.Fail(*builder.refusal());
  const auto& module = LoadTracerModule();
  if (!module.ok()) parser.Fail(std::string(module.status().message()));
  parser.ExpectClose();
  if (parser.failed()) return nullptr;
  raster->samples =
      SampleFunction(*(*module)->NewProbe(scene), function, *raster);
  return raster;
}

}  // namespace

ImageSource ParseImageSource(Context& context) {
  Parser& parser = context.parser;
  ImageSource source = {.is_pot = parser.Peek() == kPot};
  if (parser.Accept(kFunction)) {
    source.raster = ParseFunctionImage(context);
  } else {
    const Place place = parser.place();
    source.raster = Load(context, place, FindImage(parser),
                         context.assets.images, ReadImage);
  }
  if (source.raster == nullptr) return {};
  source.premultiplied = source.raster->premultiplied;
  for (;;) {
    if (parser.Accept(kGamma)) {
      // POV-Ray reads a gamma that is left out before `filter` as 1.
      source.gamma = parser.Peek() == kFilter || parser.Peek() == kTransmit
                         ? GammaCurve()
                         : ParseGamma(parser, "gamma");
    } else if (parser.Accept(kPremultiplied)) {
      source.premultiplied = parser.ParseSwitch();
    } else {
      return source;
    }
  }
}

std::shared_ptr<const Raster> ParseDensityFile(Context& context) {
  Parser& parser = context.parser;
  parser.Expect(kDf3);
  const Place place = parser.place();
  return Load(context, place,
              parser.FindFile(parser.ParseFileName(), {".df3"}, "density file"),
              context.assets.densities, ReadDensityFile);
}

}  // namespace tileray
