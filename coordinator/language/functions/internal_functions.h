// What `internal(N)` stands for, as functions.inc uses it.

#ifndef COORDINATOR_LANGUAGE_FUNCTIONS_INTERNAL_FUNCTIONS_H_
#define COORDINATOR_LANGUAGE_FUNCTIONS_INTERNAL_FUNCTIONS_H_

#include <optional>
#include <string>

#include "common/scene/functions.h"

namespace tileray {

// Most are written in the language of functions, so that they are folded with
// their arguments like any other.
struct InternalFunction {
  std::string parameters;  // A letter for each.
  // "name = expression;", many times; the last is the result. N0 to N3 are the
  // noise at (x, y, z) of the scene's generator and of generators 1 to 3.
  std::string steps;
  std::optional<FunctionOp> op;  // In place of steps.
};

// POV-Ray 3.8 has corrected f_enneper.
std::optional<InternalFunction> FindInternalFunction(int number,
                                                     bool for_povray_38);

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_FUNCTIONS_INTERNAL_FUNCTIONS_H_
