#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "common/math/color.h"
#include "common/scene/curved_shapes.h"
#include "coordinator/language/parser.h"
#include "coordinator/statements/curved_shapes/linked_draft.h"
#include "coordinator/statements/curved_shapes/statements.h"
#include "coordinator/statements/textures/image_source.h"

namespace tileray {
namespace {

using enum Keyword;

uint16_t ToHeight(double level) {
  return static_cast<uint16_t>(Min(Max(level, 0.0), 1.0) * 65535);
}

uint32_t ColumnsOf(const ImageSource& source) {
  return source.raster->width / (source.is_pot ? 2 : 1);
}

// In rows from the bottom of the image. Each kind of file has its own rule.
template <typename Sample>
std::vector<uint16_t> HeightsOf(const ImageSource& source,
                                const std::vector<Sample>& samples) {
  const Raster& raster = *source.raster;
  const uint32_t columns = ColumnsOf(source);
  const auto map = [&](const auto& height_of) {
    std::vector<uint16_t> heights(size_t{columns} * raster.height);
    uint16_t* next = heights.data();
    for (size_t row = raster.height; row-- > 0;) {
      const Sample* pixel = &samples[row * raster.width * raster.channels];
      for (uint32_t i = 0; i < columns; ++i, pixel += raster.channels) {
        *next++ = static_cast<uint16_t>(height_of(pixel));
      }
    }
    return heights;
  };
  const GammaCurve gamma = source.gamma.value_or(GammaCurve());
  const auto level = [&](Sample sample) {
    return gamma.Decode(static_cast<double>(sample) / raster.full_sample);
  };
  const bool has_color = raster.channels >= 3;
  const bool has_bytes = raster.full_sample == 255;

  if (source.is_pot && sizeof(Sample) == 1) {
    return map([&](const Sample* p) {
      return 256 * p[0] + p[size_t{columns} * raster.channels];
    });
  }
  if (!raster.palette.empty()) {
    return map([](const Sample* p) { return 256 * p[0]; });
  }
  if (has_color && has_bytes) {
    return map([&](const Sample* p) {
      return 256 * std::lround(255 * level(p[0])) +
             std::lround(255 * level(p[1]));
    });
  }
  if (has_color && (raster.format == ImageFormat::kHdr ||
                    raster.format == ImageFormat::kExr)) {
    // As if they were bytes: what is brighter than white wraps round.
    return map([&](const Sample* p) {
      const double height = (256 * level(p[0]) + level(p[1])) * 255;
      return height > 0 ? static_cast<int32_t>(Min(height, 1e9)) : 0;
    });
  }
  if (has_color) {
    return map([&](const Sample* p) {
      return ToHeight(Grey(Vec3d{level(p[0]), level(p[1]), level(p[2])}));
    });
  }
  if (has_bytes && raster.format == ImageFormat::kPng && gamma.IsLinear()) {
    // POV-Ray takes these through a colour, which loses a level now and then.
    return map([](const Sample* p) {
      const float grey = static_cast<float>(p[0]) / 255;
      return 257 * static_cast<int>(255 * Grey(Rgb{grey, grey, grey}));
    });
  }
  return map([&](const Sample* p) { return ToHeight(level(p[0]) + 1e-9); });
}

class HeightFieldDraft final : public LinkedDraft {
 public:
  using LinkedDraft::LinkedDraft;

  BoxOverflow GetBoxOverflow() const override { return BoxOverflow::kPoints; }
  // It is solid to any depth, so its box limits nothing.
  Bounds Narrow(const Bounds& box, const Bounds& /*extent*/,
                const Transform& /*placement*/,
                bool /*inverted*/) const override {
    return box;
  }
};

}  // namespace

ParsedShape ParseHeightField(Context& context) {
  Parser& parser = context.parser;
  const Place place = parser.place();
  const ImageSource source = ParseImageSource(context);
  if (source.raster == nullptr) return {};
  HeightField field = {.columns = ColumnsOf(source)};
  for (;;) {
    if (parser.Accept(kSmooth)) {
      field.smooth = parser.ParseSwitch();
    } else if (parser.Accept(kWaterLevel)) {
      field.water_level =
          parser.ParseFloat() / (parser.version() < 200 ? 256 : 1);
    } else if (parser.Accept(kHierarchy)) {
      parser.ParseSwitch();
    } else {
      break;
    }
  }
  const size_t rows = source.raster->height;
  if (field.columns < 2 || rows < 2) {
    parser.WarnAt(place,
                  "this height_field has fewer than 2 by 2 pixels, so it is "
                  "left out");
    return {EmptyDraft::Solid({{0, 0, 0}, {1, 1, 1}})};
  }
  if (field.columns * rows > HeightField::kMaxSamples) {
    parser.FailAt(place, "a height_field has a limit of 2^30 pixels");
    return {};
  }

  std::vector<uint16_t> heights =
      std::visit([&](const auto& all) { return HeightsOf(source, all); },
                 source.raster->samples);
  const auto [least, most] = std::ranges::minmax(heights);
  const Bounds box = {
      {0, Max(least / HeightField::kLevels, field.water_level), 0},
      {1, most / HeightField::kLevels, 1}};
  return {std::make_shared<HeightFieldDraft>(
      box,
      [field, all = std::move(heights)](SceneBuilder& builder) -> ShapeRef {
        HeightField record = field;
        record.heights = builder.InternAll<uint16_t>(all);
        return builder.Intern(record);
      })};
}

}  // namespace tileray
