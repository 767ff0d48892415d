// The wording of errors and warnings.

#ifndef COORDINATOR_LANGUAGE_MESSAGES_MESSAGES_H_
#define COORDINATOR_LANGUAGE_MESSAGES_MESSAGES_H_

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "coordinator/language/names/symbols.h"
#include "coordinator/language/tokens/source_stack.h"
#include "coordinator/language/tokens/sources.h"
#include "coordinator/language/tokens/token_cursor.h"
#include "coordinator/settings/parse_options.h"

namespace tileray {

class Messages {
 public:
  Messages(TokenCursor& cursor, SourceStack& stack, const Sources& sources,
           const SymbolTable& symbols, const LanguageOptions& options)
      : cursor_(cursor),
        stack_(stack),
        sources_(sources),
        symbols_(symbols),
        options_(options) {}

  // As in TokenCursor.
  std::string FormatError(Place place, std::string_view message) const;
  void FailExpected(std::string_view what);
  void WarnAt(Place place, std::string_view message);

 private:
  std::string DescribeNextToken() const;
  std::string DescribeCallers() const;

  TokenCursor& cursor_;
  SourceStack& stack_;
  const Sources& sources_;
  const SymbolTable& symbols_;
  const LanguageOptions& options_;
  std::set<std::pair<uint32_t, uint32_t>> warned_places_;
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_MESSAGES_MESSAGES_H_
