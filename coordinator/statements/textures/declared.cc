#include "coordinator/statements/textures/declared.h"

#include <memory>
#include <utility>

#include "coordinator/language/parser.h"
#include "coordinator/statements/blocks.h"
#include "coordinator/statements/light/media_statement.h"
#include "coordinator/statements/textures/bodies.h"
#include "coordinator/statements/textures/maps.h"
#include "coordinator/statements/textures/textures.h"

namespace tileray {
namespace {

using enum Keyword;

template <typename T>
Value Boxed(Keyword kind, T draft) {
  return {kind, std::make_shared<T>(std::move(draft))};
}

// Any `texture` blocks that follow a first one are layers over it.
Value ParseLayeredTexture(Context& context) {
  TextureDraft texture = LayerOver(context, ParseTexture(context), {});
  while (context.parser.PeekQuietly() == kTexture) {
    AcceptTextureModifier(context, texture);
  }
  return Boxed(kTextureId, std::move(texture));
}

Value ParseMaterial(Context& context) {
  MaterialDraft material;
  ParseMaterialBlock(context, material);
  return Boxed(kMaterialId, std::move(material));
}

Value ParseMedia(Context& context) {
  return Boxed(kMediaId, ParseMedium(context));
}

using ValueParser = Value (*)(Context&);

// For what follows the keyword; null if it is not ours.
ValueParser ParserFor(Keyword keyword) {
  switch (keyword) {
    case kTexture:
      return ParseLayeredTexture;
    case kPigment:
      return [](Context& c) { return Boxed(kPigmentId, ParsePigment(c)); };
    case kDensity:
      return [](Context& c) { return Boxed(kDensityId, ParseDensity(c)); };
    case kNormal:
      return [](Context& c) { return Value(kNormalId, ParseNormal(c)); };
    case kFinish:
      return [](Context& c) {
        return Value(kFinishId,
                     ParseFinishBlock(c, CurrentDefaults(c).layer.finish));
      };
    case kInterior:
      return [](Context& c) {
        return Boxed(kInteriorId, ParseInteriorBlock(c, {}));
      };
    case kMaterial:
      return ParseMaterial;
    case kMedia:
      return ParseMedia;
    case kColorMap:
      return [](Context& c) { return Value(kColorMapId, ParseColorMap(c)); };
    case kPigmentMap:
      return
          [](Context& c) { return Value(kPigmentMapId, ParsePigmentMap(c)); };
    case kDensityMap:
      return
          [](Context& c) { return Value(kDensityMapId, ParseDensityMap(c)); };
    case kNormalMap:
      return [](Context& c) { return Value(kNormalMapId, ParseNormalMap(c)); };
    case kSlopeMap:
      return [](Context& c) { return Value(kSlopeMapId, ParseSlopeMap(c)); };
    case kTextureMap:
      return
          [](Context& c) { return Value(kTextureMapId, ParseTextureMap(c)); };
    default:
      return nullptr;
  }
}

}  // namespace

Value ParseTextureValue(Context& context) {
  Parser& parser = context.parser;
  const Keyword keyword = parser.Peek();
  if (keywords::kTextureIds.Has(keyword)) {
    Value named = parser.PeekedValue();
    parser.Skip();
    return named;
  }
  const ValueParser parse = ParserFor(keyword);
  if (parse == nullptr) return {};
  parser.Skip();
  return parse(context);
}

Vec3d SizeOfRaster(const Value& value) {
  const PatternDraft* pattern = nullptr;
  if (value.kind() == kNormalId) {
    if (const NormalDraft normal = value.Share<NormalNode>())
      pattern = &normal->pattern;
  } else if (const auto& node = value.As<PigmentDraft>().node) {
    pattern = &node->pattern;
  }
  if (pattern == nullptr) return {};
  if (const auto& density = pattern->density) {
    return Convert<double>(
        Vec3<uint32_t>{density->width, density->height, density->depth});
  }
  if (pattern->image == nullptr) return {};
  const Raster& image = *pattern->image->converted->raster;
  return Convert<double>(Vec3<uint32_t>{image.width, image.height, 0});
}

}  // namespace tileray
