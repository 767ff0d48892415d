// What to tell a user about a word that means nothing where it stands.

#ifndef COORDINATOR_LANGUAGE_MESSAGES_UNKNOWN_NAMES_H_
#define COORDINATOR_LANGUAGE_MESSAGES_UNKNOWN_NAMES_H_

#include <string>

#include "coordinator/language/names/symbols.h"
#include "coordinator/language/tokens/sources.h"
#include "coordinator/language/tokens/token.h"

namespace tileray {

// "'Red', which is not declared", and the likely cure: a standard include that
// `sources` lacks, or another spelling. A word of POV-Ray's forks is so named.
std::string DescribeUndeclared(const Symbol& name, const SymbolTable& symbols,
                               const Sources& sources);

// The whole message, for `name` after a `#`.
std::string DescribeUnknownDirective(const std::string& name);

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_MESSAGES_UNKNOWN_NAMES_H_
