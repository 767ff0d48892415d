#include "coordinator/statements/models/model_pigments.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "coordinator/language/parser.h"
#include "coordinator/statements/textures/maps.h"
#include "coordinator/statements/textures/nodes.h"

namespace tileray {
namespace {

using Alpha = ModelImage::Alpha;

// A scene with no gamma puts its values in the file as they are.
ImageCurves CurvesOf(const Context& context) {
  const Parser& parser = context.parser;
  const bool is_legacy = !parser.version_was_set() || parser.version() < 370;
  return {GammaCurve::Srgb(),
          context.assumed_gamma.value_or(is_legacy ? GammaCurve::Srgb()
                                                   : GammaCurve())};
}

bool IsUsedAsItIs(const Raster& raster, const ModelImage::Use& use) {
  return raster.channels >= 3 && use.tint == Rgb{1, 1, 1} && use.opacity == 1 &&
         (!raster.HasAlpha() || use.alpha == Alpha::kBlended);
}

// An image map can neither multiply nor ignore alpha, so a copy has it done.
std::shared_ptr<const Raster> Baked(const Raster& source,
                                    const ModelImage::Use& use) {
  const auto level = [](double value) {
    return static_cast<uint8_t>(std::lround(255 * Min(Max(value, 0.0), 1.0)));
  };
  const GammaCurve srgb = GammaCurve::Srgb();
  std::array<std::array<uint8_t, 256>, 3> tinted = {};
  for (int channel = 0; channel < 3; ++channel) {
    for (int i = 0; i < 256; ++i) {
      tinted[channel][i] =
          level(srgb.Encode(srgb.Decode(i / 255.0) * use.tint[channel]));
    }
  }
  const bool reads_alpha = source.HasAlpha() && use.alpha != Alpha::kIgnored;
  const uint32_t channels = reads_alpha || use.opacity != 1 ? 4 : 3;
  std::vector<uint8_t> samples;
  samples.reserve(size_t{source.width} * source.height * channels);
  for (uint32_t y = 0; y < source.height; ++y) {
    for (uint32_t x = 0; x < source.width; ++x) {
      const std::array<float, 4> color = source.Color(x, y);
      for (int i = 0; i < 3; ++i) samples.push_back(tinted[i][level(color[i])]);
      if (channels == 3) continue;
      float alpha = (reads_alpha ? color[3] : 1) * use.opacity;
      if (use.alpha == Alpha::kCutOff)
        alpha = alpha >= use.alpha_cutoff ? 1 : 0;
      samples.push_back(level(alpha));
    }
  }
  return std::make_shared<Raster>(Raster{.width = source.width,
                                         .height = source.height,
                                         .channels = channels,
                                         .samples = std::move(samples)});
}

}  // namespace

PigmentDraft PigmentOfColor(const Context& context, const Paint& paint) {
  const ImageCurves curves = CurvesOf(context);
  const Rgb& color = paint.color;
  return {{.rgb = {curves(color.x), curves(color.y), curves(color.z)},
           .transmit = 1 - std::clamp(paint.opacity, 0.0F, 1.0F)}};
}

PigmentDraft PigmentOfImage(Context& context,
                            std::shared_ptr<const Raster> raster,
                            const ModelImage::Use& use) {
  ImageCurves curves = CurvesOf(context);
  if (raster->full_sample == 1) curves.file = GammaCurve();
  if (!IsUsedAsItIs(*raster, use)) raster = Baked(*raster, use);
  auto image = std::make_shared<ImageDraft>();
  image->converted =
      std::make_shared<ConvertedImage>(ConvertedImage{raster, curves});
  image->may_pass_light = raster->HasAlpha();
  ImageMap& record = image->record;
  record.full_alpha = raster->full_sample;
  if (raster->HasAlpha()) record.flags |= ImageMap::kHasAlpha;
  if (raster->premultiplied) record.flags |= ImageMap::kPremultiplied;
  using Wrap = ModelImage::Wrap;
  if (use.wrap_u == Wrap::kClamp) record.flags |= ImageMap::kClampsU;
  if (use.wrap_v == Wrap::kClamp) record.flags |= ImageMap::kClampsV;
  if (use.wrap_u == Wrap::kMirror) record.flags |= ImageMap::kMirrorsU;
  if (use.wrap_v == Wrap::kMirror) record.flags |= ImageMap::kMirrorsV;
  if (use.interpolates) record.filter = ImageMap::Filter::kBilinear;

  auto flat = std::make_shared<PigmentNode>();
  flat->pattern.formula.kind = Formula::Kind::kImageMap;
  flat->pattern.image = image;
  Complete(context, *flat);
  flat->summary.may_pass_light = image->may_pass_light;
  auto mapped = std::make_shared<PigmentNode>();
  MapByUv<PigmentDraft>(*mapped, {.node = std::move(flat)});
  Complete(context, *mapped);
  return {.node = std::move(mapped)};
}

}  // namespace tileray
