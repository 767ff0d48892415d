#include <memory>
#include <optional>
#include <utility>

#include "coordinator/language/parser.h"
#include "coordinator/statements/blocks.h"
#include "coordinator/statements/textures/bodies.h"
#include "coordinator/statements/textures/images.h"
#include "coordinator/statements/textures/maps.h"
#include "coordinator/statements/textures/patterns.h"

namespace tileray {
namespace {

using enum Keyword;
using Kind = Formula::Kind;

// A density is a pigment under other keywords.
struct Dialect {
  Keyword block;
  Keyword name;
  Keyword map;
  PigmentDraft (*parse_block)(Context&);
  MapPtr<PigmentDraft> (*parse_map)(Context&);
};
constexpr Dialect kOfPigments = {kPigment, kPigmentId, kPigmentMap,
                                 ParsePigment, ParsePigmentMap};
constexpr Dialect kOfDensities = {kDensity, kDensityId, kDensityMap,
                                  ParseDensity, ParseDensityMap};

// A copy of a pigment, while it is modified.
class PigmentEditor {
 public:
  PigmentEditor(Context& context, const Dialect& dialect,
                const PigmentDraft& start)
      : context_(context),
        parser_(context.parser),
        dialect_(dialect),
        color_(start.color),
        node_(start.node != nullptr ? std::make_shared<PigmentNode>(*start.node)
                                    : std::make_shared<PigmentNode>()) {}

  bool AcceptItem() {
    PatternDraft& pattern = node_->pattern;
    if (parser_.Accept(kColorMap)) {
      node_->map = ParseColorMap(context_);
    } else if (parser_.Accept(dialect_.map)) {
      node_->map = dialect_.parse_map(context_);
    } else if (parser_.Accept(kQuickColor)) {
      node_->quick_color = parser_.ParseColor();
    } else if (parser_.Accept(kImageMap)) {
      parser_.ExpectOpen();
      StartPattern(parser_, pattern);
      pattern.formula.kind = Kind::kImageMap;
      pattern.formula.frequency = 0;  // Which a later pattern keeps.
      pattern.image = ParseImage(context_, ImageUse::kColor);
      CloseBlock(parser_, "an image's option or '}'");
    } else if (parser_.Accept(kUvMapping)) {
      MapByUv(*node_, ParsePigmentBody(
                          context_, CurrentDefaults(context_).layer.pigment));
    } else if (parser_.AtColor()) {
      SetColor(parser_.ParseColor());
    } else {
      return AcceptPatternModifier(context_, pattern) || AcceptType();
    }
    return true;
  }

  // The loose keywords of version 1.0 name a pattern, but before POV-Ray 3.8
  // set no defaults.
  bool AcceptLooseItem() {
    Formula& formula = node_->pattern.formula;
    const Keyword keyword = parser_.Peek();
    const Formula::Wave wave = formula.wave;
    if (!AcceptItem()) return false;
    if (parser_.ForPovray38()) return true;
    if (keyword == kMarble || keyword == kWood) formula.wave = wave;
    if (keyword == kMandel) {
      formula.fractal.exterior = 0;
      formula.fractal.exterior_factor = formula.fractal.interior_factor = 0;
    }
    return true;
  }

  void SetColor(const Rgbft<float>& color) {
    color_ = color;
    node_->pattern.formula.kind = Kind::kNone;
  }

  PigmentDraft Finish() && {
    Complete(context_, *node_);
    const PatternDraft& pattern = node_->pattern;
    if (pattern.formula.kind == Kind::kFacets) {
      parser_.Fail("facets is a pattern for normals only");
    }
    bool& may_pass_light = node_->summary.may_pass_light;
    if (pattern.formula.kind == Kind::kNone) {
      may_pass_light = Summarize(PigmentDraft{color_}).may_pass_light;
      node_->summary.has_filter = color_.filter != 0;
    } else if (pattern.formula.kind == Kind::kImageMap) {
      may_pass_light =
          pattern.image == nullptr || pattern.image->may_pass_light;
    } else if (pattern.formula.kind == Kind::kUserDefined) {
      may_pass_light = (*pattern.channels)[3] != nullptr ||
                       (*pattern.channels)[4] != nullptr;
    }
    return {color_, std::move(node_)};
  }

 private:
  // A short list of pigments is filled up with the default pigment, and one of
  // colours with the pattern's own.
  bool AcceptType() {
    bool has_pigments = false;
    return AcceptTypeAndList(
        context_, *node_,
        [&]() -> std::optional<PigmentDraft> {
          if (parser_.Accept(dialect_.block)) {
            has_pigments = true;
            return dialect_.parse_block(context_);
          }
          if (!parser_.AtColor() && !parser_.AtNumber()) return std::nullopt;
          return PigmentDraft{parser_.ParseColor()};
        },
        [&](int i) {
          return has_pigments ? CurrentDefaults(context_).layer.pigment
                              : DefaultColors(node_->pattern)->entries[i].value;
        });
  }

  Context& context_;
  Parser& parser_;
  const Dialect& dialect_;
  Rgbft<float> color_;
  std::shared_ptr<PigmentNode> node_;
};

PigmentDraft ParseBody(Context& context, const Dialect& dialect,
                       PigmentDraft pigment) {
  Parser& parser = context.parser;
  if (parser.Peek() == dialect.name) {
    pigment = parser.PeekedValue().As<PigmentDraft>();
    parser.Skip();
  }
  const bool has_color = parser.AtColor() || parser.AtNumber();
  if (has_color) pigment.color = parser.ParseColor();
  const Keyword next = parser.Peek();
  if ((next == kRightBrace || next == kRightBracket) &&
      (!has_color || pigment.node == nullptr)) {
    return pigment;
  }
  const Parser::Nesting nesting(parser);
  PigmentEditor editor(context, dialect, pigment);
  if (has_color) editor.SetColor(pigment.color);
  while (editor.AcceptItem()) {
  }
  return std::move(editor).Finish();
}

}  // namespace

PigmentDraft ParsePigmentBody(Context& context, PigmentDraft start) {
  return ParseBody(context, kOfPigments, std::move(start));
}

PigmentDraft ParseDensityBody(Context& context) {
  return ParseBody(context, kOfDensities, {});
}

PigmentDraft ParsePigmentBlock(Context& context, PigmentDraft start) {
  context.parser.ExpectOpen();
  PigmentDraft pigment = ParsePigmentBody(context, std::move(start));
  CloseBlock(context.parser, "a colour, a pattern, its modifier or '}'");
  return pigment;
}

bool AcceptLoosePigmentItem(Context& context, PigmentDraft& pigment) {
  PigmentEditor editor(context, kOfPigments, pigment);
  if (!editor.AcceptLooseItem()) return false;
  pigment = std::move(editor).Finish();
  return true;
}

PigmentDraft ParsePigment(Context& context) {
  return ParsePigmentBlock(context, CurrentDefaults(context).layer.pigment);
}

PigmentDraft ParseDensity(Context& context) {
  context.parser.ExpectOpen();
  PigmentDraft density = ParseDensityBody(context);
  CloseBlock(context.parser, "a pattern, its modifier or '}'");
  return density;
}

PigmentDraft ParseBlankPigment(Context& context) {
  return ParsePigmentBlock(context, {});
}

PigmentDraft ParseColorMapAsPigment(Context& context) {
  auto node = std::make_shared<PigmentNode>();
  node->pattern.formula.kind = Kind::kGradient;
  node->pattern.formula.vector = {1, 0, 0};
  node->map = ParseColorMap(context);
  Complete(context, *node);
  return {.node = std::move(node)};
}

PigmentDraft Transformed(const PigmentDraft& pigment, const Transform& next) {
  auto node = pigment.node != nullptr
                  ? std::make_shared<PigmentNode>(*pigment.node)
                  : std::make_shared<PigmentNode>();
  node->summary = Summarize(pigment);
  node->pattern.Apply(next);
  return {pigment.color, std::move(node)};
}

}  // namespace tileray
