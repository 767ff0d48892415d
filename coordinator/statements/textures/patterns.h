// Reading patterns and their modifiers, whatever they are patterns of.

#ifndef COORDINATOR_STATEMENTS_TEXTURES_PATTERNS_H_
#define COORDINATOR_STATEMENTS_TEXTURES_PATTERNS_H_

#include "coordinator/statements/context.h"
#include "coordinator/statements/textures/nodes.h"

namespace tileray {

// Reads a pattern's keyword and arguments, if they are next. The list of an
// object pattern, and the brace after it, are left to the caller.
bool AcceptPatternType(Context& context, PatternDraft& pattern);

// POV-Ray 3.8 begins a pattern afresh where its type is named; 3.7 keeps the
// modifiers of the one before.
void StartPattern(const Parser& parser, PatternDraft& pattern);
// Transforms and warps count.
bool AcceptPatternModifier(Context& context, PatternDraft& pattern);

// How many items the pattern's list has; 0 if it takes a map.
int ListLength(Formula::Kind kind);

// Once all is read. Fails the parse if the options contradict each other.
void CompletePattern(Context& context, PatternDraft& pattern);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_TEXTURES_PATTERNS_H_
