// Finds where a `}` has been left out.

#ifndef COORDINATOR_LANGUAGE_MESSAGES_MISSING_BRACE_H_
#define COORDINATOR_LANGUAGE_MESSAGES_MISSING_BRACE_H_

#include <string>

#include "coordinator/language/tokens/sources.h"
#include "coordinator/language/tokens/token.h"

namespace tileray {

// Lines to add to an error at `error`, each after a newline, about the
// innermost open block, whose `{` is at `brace`. None unless a missing `}` may
// be the cause: the scene has ended, or the block's file has too few of them.
std::string DescribeOpenBlock(const Sources& sources, Place brace, Place error,
                              bool scene_has_ended);

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_MESSAGES_MISSING_BRACE_H_
