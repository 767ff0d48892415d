// A user's function, compiled but not yet part of any Scene.

#ifndef COORDINATOR_LANGUAGE_FUNCTIONS_FUNCTION_DRAFT_H_
#define COORDINATOR_LANGUAGE_FUNCTIONS_FUNCTION_DRAFT_H_

#include <functional>
#include <memory>

#include "common/scene/record.h"
#include "common/scene/scene.h"

namespace tileray {

struct Function;
struct FunctionDraft;
struct Pigment;

using FunctionPtr = std::shared_ptr<const FunctionDraft>;

// Emits what ParserHooks::ParseFunctionPigment() returned.
using PigmentEmitter =
    std::function<Id<Pigment>(const std::shared_ptr<const void>&)>;

Id<Function> EmitFunction(const FunctionDraft& function, Scene& scene,
                          const PigmentEmitter& emit_pigment);

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_FUNCTIONS_FUNCTION_DRAFT_H_
