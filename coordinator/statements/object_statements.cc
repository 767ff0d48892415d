#include "coordinator/statements/object_statements.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "coordinator/language/parser.h"
#include "coordinator/statements/blocks.h"
#include "coordinator/statements/extents.h"
#include "coordinator/statements/light/indirect_statements.h"
#include "coordinator/statements/models/imported_model.h"
#include "coordinator/statements/world/light_statement.h"

namespace tileray {
namespace {

using Kind = ObjectDraft::Kind;

const ShapeStatements& AllShapeStatements() {
  static const auto* const statements = [] {
    auto* all = new ShapeStatements;
    AddBasicShapeStatements(*all);
    AddCurvedShapeStatements(*all);
    return all;
  }();
  return *statements;
}

std::optional<Kind> GroupKind(Keyword keyword) {
  switch (keyword) {
    case Keyword::kUnion:
    case Keyword::kComposite:
      return Kind::kUnion;
    case Keyword::kLightGroup:
      return Kind::kLightGroup;
    case Keyword::kMerge:
      return Kind::kMerge;
    case Keyword::kIntersection:
      return Kind::kIntersection;
    case Keyword::kDifference:
      return Kind::kDifference;
    default:
      return std::nullopt;
  }
}

ObjectDraft TakeDeclaredObject(Parser& parser) {
  ObjectDraft object = parser.PeekedValue().As<ObjectDraft>();
  parser.Skip();
  return object;
}

std::vector<ObjectDraft> ParseObjectList(Context& context) {
  std::vector<ObjectDraft> objects;
  while (std::optional<ObjectDraft> object = AcceptObject(context)) {
    // Reserves generously: untouched pages are free, while each reallocation
    // touches new ones.
    constexpr size_t kLongList = 1024;
    if (objects.size() == objects.capacity() && objects.size() >= kLongList) {
      objects.reserve(std::min<size_t>(4 * objects.size(), kMaxObjects + 1));
    }
    objects.push_back(*std::move(object));
    if (objects.size() > kMaxObjects) break;
  }
  return objects;
}

// Transforms after them move them all.
std::vector<ObjectDraft> ParseLimiterList(Context& context) {
  std::vector<ObjectDraft> objects = ParseObjectList(context);
  while (context.parser.AtTransform()) {
    const Move move = ParseMove(context.parser);
    for (ObjectDraft& object : objects) object.Apply(move);
  }
  return objects;
}

ObjectDraft ParseGroupMembers(Context& context, Kind kind) {
  const bool starts_with_name = context.parser.Peek() == Keyword::kObjectId;
  std::vector<ObjectDraft> members = ParseObjectList(context);
  // `union { Name ... }` is just `object { Name ... }`.
  if (starts_with_name && members.size() == 1 && kind != Kind::kLightGroup) {
    return std::move(members.front());
  }
  return ObjectDraft::OfGroup(kind, std::move(members));
}

void ParseLimiters(Context& context, ObjectDraft& object, bool are_clips) {
  Parser& parser = context.parser;
  parser.ExpectOpen();
  if (parser.Accept(are_clips ? Keyword::kBoundedBy : Keyword::kClippedBy)) {
    // Bounds that are also the clips stop no ray that would hit anything.
    if (are_clips && object.limits) {
      LimitsDraft& limits = object.limits.Edit();
      for (Limiters& bounds : limits.bounded_by) {
        limits.clipped_by.push_back(bounds);
        limits.clipped_by.back().is_redundant = false;
        bounds.is_redundant = true;
      }
    }
  } else {
    const ObjectDraft list =
        ObjectDraft::OfGroup(Kind::kUnion, ParseLimiterList(context));
    Limiters limiters = {std::static_pointer_cast<const GroupDraft>(list.body)};
    limiters.is_redundant = !are_clips && AreRedundant(list.group(), object);
    limiters.overflows =
        GroupOverflow(Kind::kIntersection, list.group().members) !=
        BoxOverflow::kNothing;
    LimitsDraft& limits = object.limits.Edit();
    (are_clips ? limits.clipped_by : limits.bounded_by).push_back(limiters);
  }
  CloseBlock(parser, "an object, a transform or '}'");
}

void ParseFlag(Parser& parser, ObjectDraft& object, Object::Flags flag) {
  object.flags = parser.ParseSwitch() ? object.flags | flag
                                      : object.flags & ~uint32_t{flag};
}

// The modifiers that are a keyword and perhaps a value.
bool AcceptKeywordModifier(Context& context, ObjectDraft& object) {
  Parser& parser = context.parser;
  if (parser.Accept(Keyword::kNoShadow)) {
    ParseFlag(parser, object, Object::kNoShadow);
  } else if (parser.Accept(Keyword::kNoImage)) {
    ParseFlag(parser, object, Object::kNoImage);
  } else if (parser.Accept(Keyword::kNoReflection)) {
    ParseFlag(parser, object, Object::kNoReflection);
  } else if (parser.Accept(Keyword::kNoRadiosity)) {
    ParseFlag(parser, object, Object::kNoRadiosity);
  } else if (parser.Accept(Keyword::kUvMapping)) {
    object.flags |= Object::kUvMapped;
  } else if (parser.Accept(Keyword::kHollow)) {
    object.hollow = parser.ParseSwitch();
  } else if (parser.Accept(Keyword::kDoubleIlluminate)) {
    object.double_illuminate = parser.ParseSwitch();
  } else if (parser.Accept(Keyword::kInverse)) {
    object.inversion = Combine(object.inversion, Inversion::kOddly);
  } else if (parser.Accept(Keyword::kCutawayTextures)) {
    object.cutaway_textures = true;
  } else if (parser.Accept(Keyword::kSplitUnion)) {
    object.split_union = parser.ParseSwitch();
  } else if (parser.Accept(Keyword::kGlobalLights)) {
    object.global_lights = parser.ParseSwitch();
  } else if (parser.Accept(Keyword::kClippedBy)) {
    ParseLimiters(context, object, /*are_clips=*/true);
  } else if (parser.Accept(Keyword::kBoundedBy)) {
    ParseLimiters(context, object, /*are_clips=*/false);
  } else if (parser.Accept(Keyword::kSturm) ||
             parser.Accept(Keyword::kHierarchy)) {
    parser.ParseSwitch();  // Ignored: the tracer always uses its robust solver
                           // and its trees.
  } else if (parser.Accept(Keyword::kPhotons)) {
    ParseObjectPhotons(parser, object.indirect);
  } else if (parser.Accept(Keyword::kRadiosity)) {
    ParseObjectRadiosity(parser, object.indirect);
  } else if (parser.AtColor()) {
    parser.Warn("a colour outside a pigment is ignored");
    parser.ParseColor();
  } else {
    return false;
  }
  return true;
}

Move MoveOf(const Parser::TransformStep& step) {
  const auto& [keyword, vector, transform] = step;
  const bool is_even_scale = keyword == Keyword::kScale &&
                             vector.x == vector.y && vector.y == vector.z;
  return {transform, keyword != Keyword::kTranslate &&
                         keyword != Keyword::kRotate && !is_even_scale};
}

void ParseTransformModifier(Context& context, ObjectDraft& object) {
  const Parser::TransformStep step = context.parser.ParseTransformStep();
  if (context.steps_to_keep > 0) {
    --context.steps_to_keep;
    object.ApplyStep(MoveOf(step), step.keyword, step.vector);
  } else {
    object.Apply(MoveOf(step));
  }
}

bool AcceptModifier(Context& context, ObjectDraft& object) {
  switch (context.parser.Peek()) {
    case Keyword::kRightBrace:
      return false;
    case Keyword::kTexture:
    case Keyword::kInteriorTexture:
    case Keyword::kPigment:
    case Keyword::kNormal:
    case Keyword::kFinish:
    case Keyword::kInterior:
    case Keyword::kMaterial:
      return object.has_model_colors
                 ? ImportedModel::AcceptMaterialModifier(context, object)
                 : AcceptMaterialModifier(context, object.material.Edit());
    default:
      if (!context.parser.AtTransform()) {
        return AcceptKeywordModifier(context, object);
      }
      ParseTransformModifier(context, object);
      return true;
  }
}

void RefuseExcessBulk(Parser& parser, const ObjectDraft& object) {
  const ObjectCounts counts = object.GetCounts();
  if (counts.unshared > kMaxObjects || counts.count > kMaxParts) {
    parser.Fail(absl::StrCat("this object has more than ",
                             counts.count > kMaxParts ? kMaxParts : kMaxObjects,
                             " parts, which is the limit"));
  } else if (counts.depth > kMaxObjectDepth) {
    parser.Fail(absl::StrCat("objects are nested more than ", kMaxObjectDepth,
                             " deep, which is the limit"));
  }
}

// From after the opening brace up to the modifiers.
ObjectDraft ParseObjectBody(Context& context, Keyword keyword,
                            ShapeStatement shape_statement) {
  Parser& parser = context.parser;
  if (shape_statement != nullptr) {
    return parser.Peek() == Keyword::kObjectId
               ? TakeDeclaredObject(parser)
               : ObjectDraft::OfShape(shape_statement(context));
  }
  if (keyword == Keyword::kObject) return ExpectObject(context);
  if (keyword != Keyword::kLightSource) {
    return ParseGroupMembers(context, *GroupKind(keyword));
  }
  return parser.Peek() == Keyword::kObjectId
             ? TakeDeclaredObject(parser)
             : ObjectDraft::OfLight(ParseLight(context));
}

}  // namespace

std::optional<ObjectDraft> AcceptObject(Context& context) {
  Parser& parser = context.parser;
  const Keyword keyword = parser.Peek();
  if (keyword == Keyword::kObjectId) return TakeDeclaredObject(parser);
  const ShapeStatement shape_statement = AllShapeStatements().Find(keyword);
  if (shape_statement == nullptr && keyword != Keyword::kObject &&
      keyword != Keyword::kLightSource && !GroupKind(keyword)) {
    return std::nullopt;
  }
  context.object_place = parser.place();
  parser.Skip();
  const Parser::Nesting nesting(parser);
  parser.ExpectOpen();
  ObjectDraft object = ParseObjectBody(context, keyword, shape_statement);
  ParseObjectModifiers(context, object);
  return object;
}

ObjectDraft ExpectObject(Context& context) {
  if (std::optional<ObjectDraft> object = AcceptObject(context)) {
    return *std::move(object);
  }
  context.parser.FailExpected("an object");
  return ObjectDraft::OfGroup(Kind::kUnion, {});
}

void ParseObjectModifiers(Context& context, ObjectDraft& object) {
  while (AcceptModifier(context, object)) {
  }
  if (object.kind != Kind::kShape || object.limits) {
    RefuseExcessBulk(context.parser, object);
    if (context.parser.failed()) return;
    CloseExtent(object);
  }
  CloseBlock(context.parser, "an object modifier or '}'");
}

Move ParseMove(Parser& parser) { return MoveOf(parser.ParseTransformStep()); }

}  // namespace tileray
