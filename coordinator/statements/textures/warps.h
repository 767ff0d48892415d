// The `warp` block.

#ifndef COORDINATOR_STATEMENTS_TEXTURES_WARPS_H_
#define COORDINATOR_STATEMENTS_TEXTURES_WARPS_H_

#include "coordinator/language/parser.h"
#include "coordinator/statements/textures/nodes.h"

namespace tileray {

// Reads both braces, and appends to the pattern's steps.
void ParseWarps(Parser& parser, PatternDraft& pattern);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_TEXTURES_WARPS_H_
