#include "coordinator/statements/solid.h"

#include <utility>

#include "coordinator/language/parser.h"
#include "coordinator/statements/object_emitter.h"
#include "coordinator/statements/object_statements.h"

namespace tileray {

std::shared_ptr<const ObjectDraft> ParseSolid(Context& context) {
  Parser& parser = context.parser;
  if (auto named = parser.AcceptDeclared<ObjectDraft>(Keyword::kObjectId)) {
    return named;
  }
  ObjectDraft object = ExpectObject(context);
  if (parser.failed()) return nullptr;
  return std::make_shared<ObjectDraft>(std::move(object));
}

Id<Object> EmitSolid(SceneBuilder& builder,
                     const std::shared_ptr<const ObjectDraft>& solid) {
  return builder.Once(solid, [&] { return EmitBareObject(builder, *solid); });
}

}  // namespace tileray
