// Conditions and loops. Straight from a file, a branch is skipped by reading
// past it; in a stored block, by a jump.

#ifndef COORDINATOR_LANGUAGE_DIRECTIVES_CONTROL_FLOW_H_
#define COORDINATOR_LANGUAGE_DIRECTIVES_CONTROL_FLOW_H_

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "coordinator/language/expressions/expressions.h"
#include "coordinator/language/names/references.h"
#include "coordinator/language/names/symbols.h"
#include "coordinator/language/parser.h"
#include "coordinator/language/tokens/source_stack.h"

namespace tileray {

class LongParseReporter;

// In each Run function, `directive` is the token that has just been passed if
// that lies in a stored block, and else null.
class ControlFlow {
 public:
  // An #if, #switch, #while or #for whose #end is still to come.
  struct Condition {
    Keyword word;
    Place place;
    uint64_t serial;
    uint64_t frame_serial;
    // In a block: its first directive, and the latest that has been passed.
    const Token* opener;
    const Token* branch;
    std::optional<double> sought;  // By a #switch, up to its first #case.
    // Of #for.
    const Token* body = nullptr;
    Binding* counter = nullptr;
    double last = 0;
    double step = 0;
  };

  ControlFlow(Parser& parser, SourceStack& stack, SymbolTable& symbols,
              Expressions& expressions, References& references,
              LongParseReporter& reporter)
      : parser_(parser),
        stack_(stack),
        symbols_(symbols),
        expressions_(expressions),
        references_(references),
        reporter_(reporter) {}

  std::span<const Condition> conditions() const { return conditions_; }

  // Reads the loop or #macro that is next in a file into a block, and goes on
  // from that block's start.
  void StoreBlock();
  // #if, #ifdef, #ifndef and #while.
  void RunIf(const Token* directive, Keyword word, Place place);
  void RunSwitch(const Token* directive, Place place);
  // #else, #elseif, #case and #range.
  void RunBranch(const Token* directive, Keyword word, Place place);
  void RunFor(const Token* directive, Place place);
  void RunEnd(const Token* directive, Place place);
  void RunBreak(Place place);

  // Whether the newest source may end here; else the parse fails.
  bool MayEndSource() {
    return conditions_.empty() ||
           conditions_.back().frame_serial < stack_.top().serial ||
           MayLeaveOpen();
  }

 private:
  // The newest frame and the newest condition, each by its serial number.
  using Surroundings = std::pair<uint64_t, uint64_t>;

  Surroundings surroundings() const {
    return {stack_.top().serial,
            conditions_.empty() ? 0 : conditions_.back().serial};
  }
  void RequireSame(const Surroundings& before);
  bool MayLeaveOpen();
  Condition* OpenCondition(const Token* directive, Keyword word, Place place);
  // The condition that `word` continues; null after failing.
  Condition* ContinueCondition(const Token* directive, Keyword word,
                               Place place);
  void CloseCondition();
  // Passes the next #else, #case, #end or the like of the newest condition.
  Keyword SkipBranch();
  void SkipToEnd();
  double ParseParenthesizedFloat();
  bool MatchesCase(Keyword word, double value);

  Parser& parser_;
  SourceStack& stack_;
  SymbolTable& symbols_;
  Expressions& expressions_;
  References& references_;
  LongParseReporter& reporter_;
  std::vector<Condition> conditions_;
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_DIRECTIVES_CONTROL_FLOW_H_
