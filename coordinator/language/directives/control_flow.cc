#include "coordinator/language/directives/control_flow.h"

#include <cmath>
#include <memory>
#include <string>

#include "absl/strings/str_cat.h"
#include "common/math/scalar_math.h"
#include "coordinator/language/messages/long_parse.h"

namespace tileray {
namespace {

using enum Keyword;

bool EndsBranch(Keyword word) {
  return word == kEnd || word == kElse || word == kElseif || word == kCase ||
         word == kRange;
}

bool IsWithin(double counter, double end, double step) {
  return step > 0 ? counter <= end + kEpsilon : counter >= end - kEpsilon;
}

std::string HasNoEnd(Keyword word) {
  return absl::StrCat("this #", KeywordName(word), " has no #end");
}

}  // namespace

void ControlFlow::StoreBlock() {
  struct Open {
    size_t opener;
    size_t branch;
  };
  auto block = std::make_shared<Block>();
  block->file = stack_.top().file;
  std::vector<Token>& tokens = block->tokens;
  std::vector<Open> open;
  size_t latest = 0;
  do {
    const Token& token = stack_.PeekRaw();
    if (token.keyword == kEndOfBlock) {
      const Token& opener = tokens[open.back().opener];
      // A string or a comment that never ends has swallowed the #end.
      if (const Token& last = tokens[latest]; last.keyword == kBadText) {
        return parser_.FailAt({block->file, last.offset}, *last.text);
      }
      return parser_.FailAt({block->file, opener.offset},
                            HasNoEnd(opener.directive.word));
    }
    const size_t at = latest = tokens.size();
    tokens.insert(tokens.end(), &token, &token + token.slots);
    parser_.Skip();
    if (token.keyword != kDirective) continue;
    const Keyword word = token.directive.word;
    if (OpensBranch(word)) {
      open.push_back({at, at});
    } else if (EndsBranch(word)) {
      const size_t branch = std::exchange(open.back().branch, at);
      tokens[branch].directive.jump = at - branch;
      if (word != kEnd) continue;
      if (tokens[open.back().opener].directive.word == kMacro) {
        tokens[at].keyword = kEndOfMacro;
      }
      open.pop_back();
    }
  } while (!open.empty());
  tokens.push_back({kEndOfBlock, 1, false, tokens.back().offset});
  tokens.shrink_to_fit();
  stack_.PushBlock(std::move(block));
}

ControlFlow::Condition* ControlFlow::OpenCondition(const Token* directive,
                                                   Keyword word, Place place) {
  if (conditions_.size() >= kMaxOpenConditions) {
    parser_.FailAt(place,
                   absl::StrCat("conditions and loops are nested deeper than "
                                "the limit of ",
                                kMaxOpenConditions));
  }
  return &conditions_.emplace_back(Condition{word, place, stack_.NewSerial(),
                                             stack_.top().serial, directive,
                                             directive});
}

ControlFlow::Condition* ControlFlow::ContinueCondition(const Token* directive,
                                                       Keyword word,
                                                       Place place) {
  if (!conditions_.empty()) {
    Condition& condition = conditions_.back();
    const bool is_loop = condition.word == kWhile || condition.word == kFor;
    const bool belongs = word == kEnd    ? true
                         : word == kElse ? !is_loop
                         : word == kElseif
                             ? !is_loop && condition.word != kSwitch
                             : condition.word == kSwitch;
    const bool is_here = directive == nullptr
                             ? condition.opener == nullptr
                             : condition.frame_serial == stack_.top().serial;
    if (belongs && is_here) {
      condition.branch = directive;
      return &condition;
    }
  }
  parser_.FailAt(place,
                 absl::StrCat("this #", KeywordName(word), " belongs to no ",
                              word == kCase || word == kRange ? "#switch"
                              : word == kEnd ? "#if, loop or #macro"
                                             : "#if"));
  return nullptr;
}

void ControlFlow::CloseCondition() {
  // After a failure, directives in a condition may have closed it already.
  if (conditions_.empty()) return;
  symbols_.Release(conditions_.back().counter);
  conditions_.pop_back();
}

Keyword ControlFlow::SkipBranch() {
  if (parser_.failed()) return kEnd;
  Condition& condition = conditions_.back();
  if (condition.branch != nullptr) {
    condition.branch += condition.branch->directive.jump;
    parser_.JumpTo(condition.branch + 1);
    return condition.branch->directive.word;
  }
  for (size_t depth = 0; stack_.top().lexer != nullptr;) {
    const Token& token = stack_.PeekRaw();
    if (token.keyword == kEndOfBlock) break;
    parser_.Skip();
    if (token.keyword != kDirective) continue;
    const Keyword word = token.directive.word;
    if (depth == 0 && EndsBranch(word)) return word;
    if (OpensBranch(word)) ++depth;
    if (word == kEnd) --depth;
  }
  parser_.FailAt(condition.place, HasNoEnd(condition.word));
  return kEnd;
}

void ControlFlow::SkipToEnd() {
  while (SkipBranch() != kEnd) {
  }
  CloseCondition();
}

// Directives between the parentheses must leave the parser where it was, or
// the jumps of the caller's directive would lead astray.
double ControlFlow::ParseParenthesizedFloat() {
  const Surroundings before = surroundings();
  parser_.Expect(kLeftParen);
  const double number = expressions_.ParseFloatArgument();
  parser_.Expect(kRightParen);
  RequireSame(before);
  return number;
}

void ControlFlow::RequireSame(const Surroundings& before) {
  if (surroundings() != before) {
    parser_.Fail(
        "a directive's parentheses must open and close in the same macro, "
        "file and branch");
  }
}

bool ControlFlow::MatchesCase(Keyword word, double value) {
  if (word == kCase) {
    return std::abs(ParseParenthesizedFloat() - value) < kEpsilon;
  }
  const Surroundings before = surroundings();
  parser_.Expect(kLeftParen);
  const double low = expressions_.ParseFloatArgument();
  const double high = expressions_.ParseNextFloat();
  parser_.Expect(kRightParen);
  RequireSame(before);
  return value >= low && value <= high;
}

void ControlFlow::RunIf(const Token* directive, Keyword word, Place place) {
  const Surroundings before = surroundings();
  const bool holds = word == kIfdef || word == kIfndef
                         ? references_.ParseIsDefined() == (word == kIfdef)
                         : IsTrue(ParseParenthesizedFloat());
  RequireSame(before);
  OpenCondition(directive, word, place);
  if (holds) return;
  if (word == kWhile) return SkipToEnd();
  for (;;) {
    const Keyword branch = SkipBranch();
    if (branch == kEnd) return CloseCondition();
    if (branch == kElse) return;
    if (branch == kElseif && IsTrue(ParseParenthesizedFloat())) return;
  }
}

void ControlFlow::RunSwitch(const Token* directive, Place place) {
  const double value = ParseParenthesizedFloat();
  OpenCondition(directive, kSwitch, place)->sought = value;
}

void ControlFlow::RunBranch(const Token* directive, Keyword word, Place place) {
  Condition* condition = ContinueCondition(directive, word, place);
  if (condition == nullptr) return;
  if (condition->word != kSwitch) return SkipToEnd();
  // Once a case has matched, a #switch falls through until #break.
  const std::optional<double> sought = std::exchange(condition->sought, {});
  for (; word != kElse; word = SkipBranch()) {
    if (word == kEnd) return CloseCondition();
    if (word == kElseif) continue;
    if (MatchesCase(word, sought.value_or(0)) || !sought) return;
  }
}

void ControlFlow::RunFor(const Token* directive, Place place) {
  const Surroundings before = surroundings();
  parser_.Expect(kLeftParen);
  Symbol* name = references_.ExpectName("a name for the loop's counter");
  const double first = expressions_.ParseNextFloat();
  const double last = expressions_.ParseNextFloat();
  parser_.AcceptComma();
  const double step =
      parser_.Peek() == kRightParen ? 1 : expressions_.ParseFloatArgument();
  parser_.Expect(kRightParen);
  RequireSame(before);
  if (!IsTrue(step)) parser_.FailAt(place, "the step of #for must not be zero");
  if (parser_.failed()) return;
  Condition* loop = OpenCondition(directive, kFor, place);
  loop->counter = symbols_.Local(*name);
  ++loop->counter->references;
  loop->counter->value->Set(first);
  loop->last = last;
  loop->step = step;
  loop->body = &parser_.token();
  if (!IsWithin(first, last, step)) SkipToEnd();
}

void ControlFlow::RunEnd(const Token* directive, Place place) {
  const Condition* condition = ContinueCondition(directive, kEnd, place);
  if (condition == nullptr) return;
  const Token* opener = condition->opener;
  bool repeats = false;
  if (condition->word == kFor) {
    Value& counter = *condition->counter->value;
    if (counter.kind() != kFloatId) {
      return parser_.FailAt(place,
                            "the counter of this #for is no longer a float");
    }
    counter.Set(counter.number() + condition->step);
    repeats = IsWithin(counter.number(), condition->last, condition->step);
    if (repeats) parser_.JumpTo(condition->body);
  } else if (condition->word == kWhile) {
    parser_.JumpTo(opener + 1);
    repeats = IsTrue(ParseParenthesizedFloat());
    if (!repeats) parser_.JumpTo(directive + 1);
  }
  if (parser_.failed()) return;
  if (repeats) {
    conditions_.back().branch = opener;
    reporter_.CountStep();
  } else {
    CloseCondition();
  }
}

void ControlFlow::RunBreak(Place place) {
  while (!conditions_.empty() &&
         conditions_.back().frame_serial == stack_.top().serial) {
    const Keyword word = conditions_.back().word;
    SkipToEnd();
    if (word == kSwitch || word == kWhile || word == kFor) return;
  }
  if (parser_.failed()) return;
  if (stack_.top().macro == nullptr)
    return parser_.FailAt(place, "this #break is in no #switch, loop or macro");
  if (MayEndSource()) stack_.Pop();
}

bool ControlFlow::MayLeaveOpen() {
  // An include may leave an #if for its includer to close.
  if (stack_.top().lexer != nullptr && stack_.frames().size() > 1) return true;
  parser_.FailAt(conditions_.back().place, HasNoEnd(conditions_.back().word));
  return false;
}

}  // namespace tileray
