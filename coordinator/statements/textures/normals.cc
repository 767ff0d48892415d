#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "coordinator/language/parser.h"
#include "coordinator/statements/blocks.h"
#include "coordinator/statements/textures/bodies.h"
#include "coordinator/statements/textures/images.h"
#include "coordinator/statements/textures/maps.h"
#include "coordinator/statements/textures/numbers.h"
#include "coordinator/statements/textures/patterns.h"

namespace tileray {
namespace {

using enum Keyword;

std::shared_ptr<NormalNode> CopyOf(const NormalDraft& normal) {
  return normal != nullptr ? std::make_shared<NormalNode>(*normal)
                           : std::make_shared<NormalNode>();
}

bool AcceptType(Context& context, NormalNode& node) {
  Parser& parser = context.parser;
  const NormalDraft& usual = CurrentDefaults(context).layer.normal;
  if (parser.Accept(kUvMapping)) {
    MapByUv(node, ParseNormalBody(context, usual));
    return true;
  }
  if (parser.Accept(kBumpMap)) {
    parser.ExpectOpen();
    StartPattern(parser, node.pattern);
    node.pattern.formula.kind = Formula::Kind::kImageMap;
    node.pattern.formula.frequency = 0;  // Which a later pattern keeps.
    node.pattern.image =
        ParseImage(context, ImageUse::kBump, &node.record.amount);
    node.map = nullptr;
    CloseBlock(parser, "an image's option, bump_size or '}'");
    return true;
  }
  bool has_items = false;
  const bool accepted = AcceptTypeAndList(
      context, node,
      [&]() -> std::optional<NormalDraft> {
        if (!parser.Accept(kNormal)) return std::nullopt;
        has_items = true;
        return ParseNormal(context);
      },
      [&](int /*item*/) { return usual; });
  // With no list, the pattern's value is a height like any other.
  if (accepted && !has_items && ListLength(node.pattern.formula.kind) != 0) {
    node.map = nullptr;
  }
  return accepted;
}

bool AcceptItem(Context& context, NormalNode& node) {
  Parser& parser = context.parser;
  Normal& record = node.record;
  if (AcceptType(context, node)) {
    if (parser.ForPovray38()) record.accuracy = Normal().accuracy;
    parser.AcceptComma();
    record.amount = parser.ParseFloatOr(record.amount);
  } else if (parser.Accept(kNormalMap)) {
    node.map = ParseNormalMap(context);
    node.slopes = nullptr;
  } else if (parser.Accept(kSlopeMap)) {
    node.slopes = ParseSlopeMap(context);
    node.map = nullptr;
  } else if (parser.Accept(kNoBumpScale)) {
    record.no_bump_scale = parser.ParseSwitch() ? 1 : 0;
  } else {
    return AcceptFloat(parser, kBumpSize, record.amount) ||
           AcceptFloat(parser, kAccuracy, record.accuracy) ||
           AcceptPatternModifier(context, node.pattern);
  }
  return true;
}

NormalDraft Completed(Context& context, std::shared_ptr<NormalNode> node) {
  Complete(context, *node);
  if (node->pattern.formula.kind == Formula::Kind::kUserDefined) {
    context.parser.Fail(
        "user_defined is a pattern for pigments and densities only");
  }
  return node;
}

}  // namespace

NormalDraft ParseNormalBody(Context& context, NormalDraft start) {
  Parser& parser = context.parser;
  if (NormalDraft named = parser.AcceptDeclared<NormalNode>(kNormalId)) {
    start = std::move(named);
    const Keyword next = parser.Peek();
    if (next == kRightBrace || next == kRightBracket) return start;
  }
  const Parser::Nesting nesting(parser);
  std::shared_ptr<NormalNode> node = CopyOf(start);
  parser.AcceptComma();
  node->record.amount = parser.ParseFloatOr(node->record.amount);
  while (AcceptItem(context, *node)) {
  }
  return Completed(context, std::move(node));
}

NormalDraft ParseNormalBlock(Context& context, NormalDraft start) {
  context.parser.ExpectOpen();
  NormalDraft normal = ParseNormalBody(context, std::move(start));
  CloseBlock(context.parser, "a pattern, its modifier or '}'");
  return normal;
}

bool AcceptLooseNormalItem(Context& context, NormalDraft& normal) {
  std::shared_ptr<NormalNode> node = CopyOf(normal);
  if (!AcceptItem(context, *node)) return false;
  normal = Completed(context, std::move(node));
  return true;
}

NormalDraft ParseNormal(Context& context) {
  return ParseNormalBlock(context, CurrentDefaults(context).layer.normal);
}

NormalDraft Transformed(const NormalDraft& normal, const Transform& next) {
  if (normal == nullptr) return nullptr;
  std::shared_ptr<NormalNode> node = CopyOf(normal);
  node->pattern.Apply(next);
  return node;
}

}  // namespace tileray
