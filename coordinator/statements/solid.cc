#include "coordinator/statements/solid.h"

#include <utility>

#include "coordinator/language/parser.h"
#include "coordinator/statements/object_emitter.h"
#include "coordinator/statements/object_statements.h"

namespace tileray {

std::shared_ptr<const ObjectDraft> ParseSolid(Context& context) {
  Parser& parser = context.parser;
  auto named = parser.AcceptDeclared<ObjectDraft>(Keyword::kObjectId);
  if (named != nullptr && !parser.AtTransform()) return named;
  ObjectDraft object = named != nullptr ? *named : ExpectObject(context);
  while (parser.AtTransform()) object.Apply(ParseMove(parser));
  if (parser.failed()) return nullptr;
  return std::make_shared<ObjectDraft>(std::move(object));
}

std::shared_ptr<const ObjectDraft> ParseSolidWithPotential(Context& context) {
  Parser& parser = context.parser;
  parser.ExpectOpen();
  const Place place = parser.place();
  std::shared_ptr<const ObjectDraft> solid = ParseSolid(context);
  if (solid != nullptr && (solid->kind != ObjectDraft::Kind::kShape ||
                           !solid->shape().HasPotential())) {
    parser.FailAt(place, "only a blob or an isosurface has a potential");
  }
  parser.ExpectClose();
  return solid;
}

Id<Object> EmitSolid(SceneBuilder& builder,
                     const std::shared_ptr<const ObjectDraft>& solid) {
  return builder.Once(solid, [&] { return EmitBareObject(builder, *solid); });
}

}  // namespace tileray
