#include "coordinator/statements/textures/textures.h"

#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "coordinator/language/parser.h"
#include "coordinator/statements/blocks.h"
#include "coordinator/statements/textures/bodies.h"
#include "coordinator/statements/textures/images.h"
#include "coordinator/statements/textures/maps.h"
#include "coordinator/statements/textures/nodes.h"
#include "coordinator/statements/textures/patterns.h"

namespace tileray {
namespace {

using enum Keyword;
using PatternedTexture = Patterned<TextureDraft>;

void SummarizeLayers(TextureNode& node) {
  node.summary = Summarize(node.pigment);
  const bool may_pass_light = node.summary.may_pass_light;
  node.summary.Add(Summarize(node.normal));
  if (!node.below) return;
  Summary below = Summarize(node.below);
  ++below.height;
  node.summary.Add(below);
  node.summary.may_pass_light = may_pass_light && below.may_pass_light;
}

// The top layer of a texture that nobody else holds. With `moves`, the caller
// may set what has a position, so the transform is folded in first.
TextureNode& EditTopLayer(Context& context, TextureDraft& texture, bool moves) {
  if (!texture) texture = DefaultTexture(context);
  if (texture.node->patterned != nullptr) {
    context.parser.Fail(
        "a patterned texture has no pigment, normal or finish to modify");
    texture = TextureDefaults().texture;
  }
  if (moves && texture.transform != nullptr) {
    texture = {std::make_shared<TextureNode>(Folded(texture))};
  } else if (texture.node.use_count() != 1) {
    texture.node = std::make_shared<TextureNode>(*texture.node);
  }
  return const_cast<TextureNode&>(*texture.node);
}

// Reads a `pigment`, `normal` or `finish` block, if one is next.
bool AcceptLayerPart(Context& context, TextureDraft& texture) {
  const Keyword keyword = context.parser.Peek();
  if (keyword != kPigment && keyword != kNormal && keyword != kFinish) {
    return false;
  }
  TextureNode& node = EditTopLayer(context, texture, keyword != kFinish);
  context.parser.Skip();
  if (keyword == kFinish) {
    node.finish = ParseFinishBlock(context, std::move(node.finish));
    return true;
  }
  if (keyword == kPigment) {
    node.pigment = ParsePigmentBlock(context, std::move(node.pigment));
  } else {
    node.normal = ParseNormalBlock(context, std::move(node.normal));
  }
  SummarizeLayers(node);
  return true;
}

bool AcceptNamedPart(Context& context, TextureDraft& texture) {
  Parser& parser = context.parser;
  const Keyword keyword = parser.Peek();
  if (keyword != kPigmentId && keyword != kNormalId && keyword != kFinishId) {
    return false;
  }
  TextureNode& node = EditTopLayer(context, texture, /*moves=*/true);
  if (const auto pigment = parser.AcceptDeclared<PigmentDraft>(kPigmentId)) {
    node.pigment = *pigment;
  } else if (keyword == kNormalId) {
    node.normal = parser.AcceptDeclared<NormalNode>(kNormalId);
  } else if (keyword == kFinishId && !parser.failed()) {
    node.finish = parser.AcceptDeclared<FinishNode>(kFinishId);
  }
  SummarizeLayers(node);
  return true;
}

void ParseNoBumpScale(Context& context, TextureDraft& texture) {
  TextureNode& node = EditTopLayer(context, texture, /*moves=*/false);
  const bool has_normal = node.normal != nullptr;
  AcceptLooseNormalItem(context, node.normal);
  if (!has_normal) node.normal = nullptr;
}

// Before version 3.0, what belongs in the three blocks may stand loose.
bool AcceptLooseItem(Context& context, TextureDraft& texture) {
  Parser& parser = context.parser;
  const Keyword keyword = parser.Peek();
  if (parser.version() >= 300 || keyword == kRightBrace ||
      keyword == kRightBracket || keyword == kEndOfInput) {
    return false;
  }
  TextureNode& node = EditTopLayer(context, texture, /*moves=*/true);
  bool accepted = false;
  switch (keyword) {
    case kBumps:
    case kBumpMap:
    case kBumpSize:
    case kDents:
    case kFrequency:
    case kPhase:
    case kRipples:
    case kWaves:
    case kWrinkles:
      accepted = AcceptLooseNormalItem(context, node.normal);
      break;
    default:
      accepted = AcceptLooseFinishItem(context, node.finish) ||
                 AcceptLoosePigmentItem(context, node.pigment);
  }
  if (accepted && node.normal != nullptr &&
      (keyword == kTurbulence || keyword == kOctaves || keyword == kOmega ||
       keyword == kLambda)) {
    auto normal = std::make_shared<NormalNode>(*node.normal);
    const Formula& turbulent = node.pigment.node->pattern.formula;
    normal->pattern.formula.turbulence = turbulent.turbulence;
    normal->pattern.formula.octaves = turbulent.octaves;
    node.normal = std::move(normal);
  }
  SummarizeLayers(node);
  return accepted;
}

// A `texture` block and any that follow it, as layers.
TextureDraft ParseLayers(Context& context) {
  TextureDraft layers;
  do {
    context.parser.Expect(kTexture);
    layers = LayerOver(context, ParseTexture(context), layers);
  } while (context.parser.Peek() == kTexture);
  return layers;
}

void ParseTiles(Context& context, PatternedTexture& target) {
  Parser& parser = context.parser;
  const bool has_braces = parser.Accept(kLeftBrace);
  TextureDraft first = ParseLayers(context);
  parser.Expect(kTile2);
  auto list = std::make_shared<MapDraft<TextureDraft>>();
  AddEntry(*list, 0, ParseLayers(context));
  AddEntry(*list, 1, std::move(first));
  if (has_braces) parser.ExpectClose();
  target.map = std::move(list);
  target.pattern.formula.kind = Formula::Kind::kChecker;
  target.pattern.formula.frequency = 0;
}

void ParseMaterialMap(Context& context, PatternedTexture& target) {
  Parser& parser = context.parser;
  parser.ExpectOpen();
  target.pattern.formula.kind = Formula::Kind::kImageMap;
  target.pattern.image = ParseImage(context, ImageUse::kMaterial);
  auto list = std::make_shared<MapDraft<TextureDraft>>();
  do {
    parser.Expect(kTexture);
    AddEntry(*list, 0, ParseTexture(context));
    parser.AcceptComma();
  } while (parser.Peek() == kTexture);
  while (parser.AtTransform()) target.pattern.Apply(parser.ParseTransform());
  CloseBlock(parser, "a texture or '}'");
  target.map = std::move(list);
}

bool AcceptPatternedItem(Context& context, PatternedTexture& target) {
  Parser& parser = context.parser;
  if (parser.Accept(kTextureMap)) {
    target.map = ParseTextureMap(context);
  } else if (parser.Accept(kUvMapping)) {
    MapByUv(target, ParseTextureBody(context));
  } else if (parser.Accept(kTiles)) {
    ParseTiles(context, target);
  } else if (parser.Accept(kMaterialMap)) {
    ParseMaterialMap(context, target);
  } else {
    return AcceptPatternModifier(context, target.pattern) ||
           AcceptTypeAndList(
               context, target,
               [&]() -> std::optional<TextureDraft> {
                 if (!parser.Accept(kTexture)) return std::nullopt;
                 return ParseTexture(context);
               },
               [&](int /*item*/) { return DefaultTexture(context); });
  }
  return true;
}

// Reads all further items of a patterned texture, which `texture` may be
// already. False if there are none.
bool AcceptPatterned(Context& context, TextureDraft& texture) {
  Parser& parser = context.parser;
  const Keyword keyword = parser.Peek();
  if (keyword == kRightBrace || keyword == kRightBracket) return false;
  if (texture ? texture.node->patterned == nullptr
              : parser.version() < 300 && keyword != kTiles &&
                    keyword != kMaterialMap) {
    return false;
  }
  const Parser::Nesting nesting(parser);
  auto patterned =
      texture ? std::make_shared<PatternedTexture>(*Folded(texture).patterned)
              : std::make_shared<PatternedTexture>();
  if (!AcceptPatternedItem(context, *patterned)) return false;
  while (AcceptPatternedItem(context, *patterned)) {
  }
  if (patterned->pattern.formula.kind == Formula::Kind::kNone) {
    parser.Warn(
        "this texture has a pattern's modifier, but no pattern; in a "
        "plain texture it belongs in the pigment or the normal");
    texture = DefaultTexture(context);
    return true;
  }
  if (patterned->pattern.formula.kind == Formula::Kind::kUserDefined) {
    parser.Fail("user_defined is a pattern for pigments and densities only");
  }
  if (patterned->map == nullptr) parser.FailExpected("a texture_map");
  Complete(context, *patterned);
  const Summary summary = patterned->summary;
  texture = {std::make_shared<TextureNode>(
      TextureNode{.patterned = std::move(patterned), .summary = summary})};
  return true;
}

// Up to version 3.1, a layer over another lets light through without tinting.
class FilterToTransmit {
 public:
  PigmentDraft operator()(PigmentDraft pigment) {
    pigment.color.transmit += std::exchange(pigment.color.filter, 0);
    if (pigment.node == nullptr || pigment.node->map == nullptr ||
        !pigment.node->summary.has_filter) {
      return pigment;
    }
    auto node = std::make_shared<PigmentNode>(*pigment.node);
    if (!converted_.contains(node->map.get())) {
      auto map = std::make_shared<MapDraft<PigmentDraft>>(*node->map);
      for (auto& entry : map->entries) entry.value = (*this)(entry.value);
      converted_[node->map.get()] = std::move(map);
    }
    node->map = converted_[node->map.get()];
    return {pigment.color, std::move(node)};
  }

 private:
  // Entries may share maps, as often as they like.
  std::map<const void*, MapPtr<PigmentDraft>> converted_;
};

}  // namespace

TextureDefaults::TextureDefaults(bool of_version_38)
    : are_of_38(of_version_38) {
  auto finish = std::make_shared<FinishNode>();
  if (of_version_38) {
    layer.pigment.color.rgb = {1, 1, 1};
    finish->record.ambient = {0, 0, 0};
  }
  layer.finish = std::move(finish);
  texture.node = std::make_shared<TextureNode>(layer);
}

TextureDefaults& CurrentDefaults(Context& context) {
  TextureDefaults& defaults = context.texture_defaults;
  if (!defaults.are_locked &&
      defaults.are_of_38 != context.parser.IsVersion38()) {
    defaults = TextureDefaults(context.parser.IsVersion38());
  }
  return defaults;
}

void CheckHeight(Context& context, const Summary& summary) {
  if (summary.height > Summary::kMaxHeight) {
    context.parser.Fail(
        "a texture may have at most 100 levels of patterns, or 1000 layers");
  }
}

TextureNode Folded(const TextureDraft& texture) {
  TextureNode node = *texture.node;
  if (texture.transform == nullptr) return node;
  const Transform& transform = *texture.transform;
  if (node.patterned != nullptr) {
    auto patterned = std::make_shared<PatternedTexture>(*node.patterned);
    patterned->pattern.Apply(transform);
    node.patterned = std::move(patterned);
  } else {
    node.pigment = Transformed(node.pigment, transform);
    node.normal = Transformed(node.normal, transform);
    node.below.Apply(transform);
  }
  return node;
}

TextureDraft ParseTextureBody(Context& context) {
  Parser& parser = context.parser;
  TextureDraft texture;
  for (bool is_first = true;; is_first = false) {
    // Before version 3, a name may come anywhere, and replaces all before it.
    if (parser.Peek() == kTextureId && (is_first || parser.version() < 300)) {
      texture = parser.PeekedValue().As<TextureDraft>();
      parser.Skip();
      continue;
    }
    if (AcceptLayerPart(context, texture)) continue;
    if (parser.AtTransform()) {
      if (!texture) texture = DefaultTexture(context);
      texture.Apply(parser.ParseTransform());
    } else if (parser.Peek() == kNoBumpScale) {
      ParseNoBumpScale(context, texture);
    } else if (!AcceptNamedPart(context, texture) &&
               !AcceptPatterned(context, texture) &&
               !AcceptLooseItem(context, texture)) {
      if (!texture) texture = DefaultTexture(context);
      return texture;
    }
  }
}

TextureDraft ParseTexture(Context& context) {
  context.parser.ExpectOpen();
  TextureDraft texture = ParseTextureBody(context);
  CloseBlock(context.parser, "pigment, normal, finish, a transform or '}'");
  return texture;
}

TextureDraft LayerOver(Context& context, TextureDraft top,
                       const TextureDraft& below) {
  if (!top) return below;
  // The old rule also reaches layers that were declared under a later version.
  const bool is_old = context.parser.version() <= 310;
  if (!below && !(is_old && top.node->below && top.node->summary.has_filter)) {
    return top;
  }
  if (top.node->patterned != nullptr ||
      (below && below.node->patterned != nullptr)) {
    context.parser.Fail(
        "a patterned texture cannot be a layer over or under another");
    return below;
  }
  auto node = std::make_shared<TextureNode>(Folded(top));
  if (is_old) node->pigment = FilterToTransmit()(node->pigment);
  node->below = LayerOver(context, node->below, below);
  SummarizeLayers(*node);
  CheckHeight(context, node->summary);
  return {std::move(node)};
}

bool AcceptTextureModifier(Context& context, TextureDraft& texture) {
  if (!context.parser.Accept(kTexture))
    return AcceptLayerPart(context, texture);
  texture = LayerOver(context, ParseTexture(context), texture);
  return true;
}

bool UsesUv(const TextureDraft& texture) { return Summarize(texture).uses_uv; }

const TextureDraft& DefaultTexture(Context& context) {
  return CurrentDefaults(context).texture;
}

bool AcceptDefaultItem(Context& context) {
  TextureDraft texture = DefaultTexture(context);
  if (context.parser.Accept(kTexture)) {
    texture = ParseTexture(context);
  } else if (!AcceptLayerPart(context, texture)) {
    return false;
  }
  TextureDefaults& defaults = CurrentDefaults(context);
  if (texture.node->patterned == nullptr) defaults.layer = Folded(texture);
  defaults.texture = std::move(texture);
  return true;
}

}  // namespace tileray
