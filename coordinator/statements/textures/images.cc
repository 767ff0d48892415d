#include "coordinator/statements/textures/images.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "coordinator/language/parser.h"
#include "coordinator/statements/asset_cache.h"
#include "coordinator/statements/blocks.h"
#include "coordinator/statements/textures/image_source.h"
#include "coordinator/statements/textures/numbers.h"

namespace tileray {
namespace {

using enum Keyword;

ImageCurves ChooseCurves(const Context& context, const ImageSource& source,
                         ImageUse use) {
  if (use != ImageUse::kColor) return {source.gamma.value_or(GammaCurve()), {}};
  const GammaCurve working = context.assumed_gamma.value_or(GammaCurve());
  if (source.gamma) return {*source.gamma, working};
  const Parser& parser = context.parser;
  const bool is_legacy = !parser.version_was_set() || parser.version() < 370;
  if (is_legacy && !context.assumed_gamma) return {};
  const Raster& raster = *source.raster;
  if (raster.gamma) return {*raster.gamma, working};
  const bool is_srgb = raster.format && raster.format != ImageFormat::kPnm &&
                       raster.format != ImageFormat::kTiff &&
                       raster.format != ImageFormat::kIff;
  if (is_legacy || !is_srgb) return {};
  return {GammaCurve::Srgb(), working};
}

std::vector<PaletteColor> ConvertPalette(const Raster& raster,
                                         const ImageCurves& curves) {
  std::vector<PaletteColor> palette(raster.palette.empty() ? 0 : 256);
  for (size_t i = 0; i < std::min(raster.palette.size(), palette.size()); ++i) {
    const auto [red, green, blue, alpha] = raster.palette[i];
    palette[i].color = {
        {curves(red / 255.0), curves(green / 255.0), curves(blue / 255.0)},
        0,
        1 - alpha / 255.0F};
  }
  return palette;
}

std::shared_ptr<const ConvertedImage> Converted(
    Context& context, const std::shared_ptr<const Raster>& raster,
    const ImageCurves& curves) {
  auto& by_file = context.assets.conversions;
  for (auto [known, end] = by_file.equal_range(raster.get()); known != end;
       ++known) {
    if (known->second->curves == curves) return known->second;
  }
  auto converted = std::make_shared<ConvertedImage>(
      ConvertedImage{raster, curves, ConvertPalette(*raster, curves)});
  // A function's image is never met again.
  if (raster->format) by_file.emplace(raster.get(), converted);
  return converted;
}

// What follows `filter` or `transmit`.
void ParseTransparency(Parser& parser, float Rgbft<float>::* channel,
                       float& added, ImageDraft& image) {
  if (parser.Accept(kAll)) {
    const double amount = parser.ParseFloat();
    if (image.palette.empty()) added = amount;
    for (PaletteColor& entry : image.palette) entry.color.*channel = amount;
    return;
  }
  if (image.palette.empty()) {
    return parser.Fail("this image has no palette, so `all` must follow");
  }
  const int index =
      ParseIntWithinOr(parser, 0, 255, 0, "an index of the palette");
  parser.AcceptComma();
  image.palette[index].color.*channel = parser.ParseFloat();
}

ImageMap::Projection ParseProjection(Parser& parser) {
  const int type = parser.ParseInt();
  if (type == 5) return ImageMap::Projection::kTorus;
  if (type == 7) return ImageMap::Projection::kAngular;
  if (type >= 0 && type <= 2) return static_cast<ImageMap::Projection>(type);
  parser.Warn("map_type should be 0, 1, 2, 5 or 7; 0 is used");
  return {};
}

// Null for a type that POV-Ray does not know, and finds no samples with.
std::optional<ImageMap::Filter> ParseFilter(Parser& parser) {
  const int type = parser.ParseInt();
  if (type == 0) return ImageMap::Filter{};
  if (type >= 2 && type <= 4) return static_cast<ImageMap::Filter>(type - 1);
  parser.Warn("interpolate should be 0, 2, 3 or 4");
  return std::nullopt;
}

std::shared_ptr<const ImageDraft> BlackImage() {
  const auto raster = std::make_shared<Raster>(
      Raster{.width = 1, .height = 1, .samples = std::vector<uint8_t>{0}});
  return std::make_shared<ImageDraft>(
      ImageDraft{std::make_shared<ConvertedImage>(ConvertedImage{raster})});
}

bool AcceptOption(Parser& parser, ImageDraft& image) {
  ImageMap& record = image.record;
  if (parser.Accept(kOnce)) {
    record.flags |= ImageMap::kOnce;
  } else if (parser.Accept(kMapType)) {
    record.projection = ParseProjection(parser);
  } else if (parser.Accept(kRepeat)) {
    record.repeat = parser.ParseVector2();
    record.flags |= ImageMap::kRepeatOrOffset;
  } else if (parser.Accept(kOffset)) {
    record.offset = parser.ParseVector2();
    record.flags |= ImageMap::kRepeatOrOffset;
  } else if (parser.Accept(kUseIndex)) {
    record.flags |= ImageMap::kUseIndex;
  } else if (parser.Accept(kUseAlpha)) {
    record.flags |= ImageMap::kUseAlpha;
  } else if (parser.Accept(kUseColor)) {
    record.flags &= ~(ImageMap::kUseIndex | ImageMap::kUseAlpha);
  } else if (parser.Accept(kFilter) || parser.Accept(kAlpha)) {
    ParseTransparency(parser, &Rgbft<float>::filter, record.added_filter,
                      image);
  } else if (parser.Accept(kTransmit)) {
    ParseTransparency(parser, &Rgbft<float>::transmit, record.added_transmit,
                      image);
  } else {
    return false;
  }
  return true;
}

// From version 3.8, `filter all` and `transmit all` are parts of what the alpha
// channel leaves. POV-Ray takes an image that has none to leave nothing.
void AddWithinAlpha(Parser& parser, const Raster& raster, ImageMap& record) {
  if (record.added_filter == 0 && record.added_transmit == 0) return;
  if (raster.HasAlpha() ||
      std::holds_alternative<std::vector<float>>(raster.samples)) {
    record.flags |= ImageMap::kAddsWithinAlpha;
    return;
  }
  parser.Warn(
      "under version 3.8, `filter all` and `transmit all` do nothing to an "
      "image with no alpha channel or palette; put `#version 3.7;` before it");
  record.added_filter = record.added_transmit = 0;
}

bool MayPassLight(const ImageDraft& image) {
  const ImageMap& record = image.record;
  return (record.flags & (ImageMap::kOnce | ImageMap::kHasAlpha)) != 0 ||
         record.added_filter != 0 || record.added_transmit != 0 ||
         std::ranges::any_of(image.palette, [](const PaletteColor& entry) {
           return entry.color.filter != 0 || entry.color.transmit != 0;
         });
}

}  // namespace

float ImageCurves::operator()(double value) const {
  return file == working ? value : working.Encode(file.Decode(value));
}

std::shared_ptr<const ImageDraft> ParseImage(Context& context, ImageUse use,
                                             float* bump_size) {
  Parser& parser = context.parser;
  auto image = std::make_shared<ImageDraft>();
  ImageMap& record = image->record;
  if (parser.AtNumber()) {
    parser.Warn("an orientation or a map type before the image is ignored");
    parser.ParseNumeric();
  }
  const ImageSource source = ParseImageSource(context);
  if (source.raster == nullptr) return nullptr;
  const Raster& raster = *source.raster;
  image->converted =
      Converted(context, source.raster, ChooseCurves(context, source, use));
  image->palette = image->converted->palette;
  record.full_alpha = raster.full_sample;
  // POV-Ray keeps an alpha channel for these even if the file has none.
  const bool is_real =
      std::holds_alternative<std::vector<float>>(raster.samples);
  if (raster.HasAlpha() ||
      (use == ImageUse::kPattern && (is_real || !raster.palette.empty()))) {
    record.flags |= ImageMap::kHasAlpha;
  }
  if (source.premultiplied) record.flags |= ImageMap::kPremultiplied;
  std::optional<ImageMap::Filter> filter = record.filter;
  for (;;) {
    if (parser.Accept(kInterpolate)) {
      filter = ParseFilter(parser);
    } else if (!AcceptOption(parser, *image) &&
               (bump_size == nullptr ||
                !AcceptFloat(parser, kBumpSize, *bump_size))) {
      break;
    }
  }
  if (!filter && use != ImageUse::kColor) return BlackImage();
  record.filter = filter.value_or(record.filter);
  if (parser.IsVersion38()) AddWithinAlpha(parser, raster, record);
  image->may_pass_light = MayPassLight(*image);
  return image;
}

}  // namespace tileray
