// Conditions and loops. Straight from a file, a branch is skipped by reading
// past it; in a stored block, by a jump.

#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/math/scalar_math.h"
#include "coordinator/language/interpreter.h"

namespace tileray {
namespace {

using enum Keyword;

bool OpensBlock(Keyword word) {
  return word == kIf || word == kIfdef || word == kIfndef || word == kSwitch ||
         word == kWhile || word == kFor || word == kMacro;
}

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

void Interpreter::StoreBlock() {
  struct Open {
    size_t opener;
    size_t branch;
  };
  auto block = std::make_shared<Block>();
  block->file = frames_.back().file;
  std::vector<Token>& tokens = block->tokens;
  std::vector<Open> open;
  size_t latest = 0;
  do {
    const Token& token = PeekRaw();
    if (token.keyword == kEndOfBlock) {
      const Token& opener = tokens[open.back().opener];
      // A string or a comment that never ends has swallowed the #end.
      if (const Token& last = tokens[latest]; last.keyword == kBadText) {
        return FailAt({block->file, last.offset}, *last.text);
      }
      return FailAt({block->file, opener.offset},
                    HasNoEnd(opener.directive.word));
    }
    const size_t at = latest = tokens.size();
    tokens.insert(tokens.end(), next_, next_ + token.slots);
    Skip();
    if (token.keyword != kDirective) continue;
    const Keyword word = token.directive.word;
    if (OpensBlock(word)) {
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
  PushFrame(block->file, 0).block = block;
  next_ = tokens.data();
}

Interpreter::Condition* Interpreter::OpenCondition(const Token* directive,
                                                   Keyword word, Place place) {
  if (conditions_.size() >= kMaxOpenConditions) {
    FailAt(place, absl::StrCat("conditions and loops are nested deeper than "
                               "the limit of ",
                               kMaxOpenConditions));
  }
  return &conditions_.emplace_back(Condition{word, place, ++serials_used_,
                                             frames_.back().serial, directive,
                                             directive});
}

Interpreter::Condition* Interpreter::ContinueCondition(const Token* directive,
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
                             : condition.frame_serial == frames_.back().serial;
    if (belongs && is_here) {
      condition.branch = directive;
      return &condition;
    }
  }
  FailAt(place, absl::StrCat("this #", KeywordName(word), " belongs to no ",
                             word == kCase || word == kRange ? "#switch"
                             : word == kEnd ? "#if, loop or #macro"
                                            : "#if"));
  return nullptr;
}

void Interpreter::CloseCondition() {
  // After a failure, directives in a condition may have closed it already.
  if (conditions_.empty()) return;
  symbols_.Release(conditions_.back().counter);
  conditions_.pop_back();
}

Keyword Interpreter::SkipBranch() {
  if (failed()) return kEnd;
  Condition& condition = conditions_.back();
  if (condition.branch != nullptr) {
    condition.branch += condition.branch->directive.jump;
    next_ = condition.branch + 1;
    return condition.branch->directive.word;
  }
  for (size_t depth = 0; frames_.back().lexer != nullptr;) {
    const Token& token = PeekRaw();
    if (token.keyword == kEndOfBlock) break;
    Skip();
    if (token.keyword != kDirective) continue;
    const Keyword word = token.directive.word;
    if (depth == 0 && EndsBranch(word)) return word;
    if (OpensBlock(word)) ++depth;
    if (word == kEnd) --depth;
  }
  FailAt(condition.place, HasNoEnd(condition.word));
  return kEnd;
}

void Interpreter::SkipToEnd() {
  while (SkipBranch() != kEnd) {
  }
  CloseCondition();
}

// Directives between the parentheses must leave the parser where it was, or
// the jumps of the caller's directive would lead astray.
double Interpreter::ParseParenthesizedFloat() {
  const Surroundings before = surroundings();
  Expect(kLeftParen);
  const double number = ParseFloatArgument();
  Expect(kRightParen);
  RequireSame(before);
  return number;
}

void Interpreter::RequireSame(const Surroundings& before) {
  if (surroundings() != before) {
    Fail(
        "a directive's parentheses must open and close in the same macro, "
        "file and branch");
  }
}

bool Interpreter::MatchesCase(Keyword word, double value) {
  if (word == kCase) {
    return std::abs(ParseParenthesizedFloat() - value) < kEpsilon;
  }
  const Surroundings before = surroundings();
  Expect(kLeftParen);
  const double low = ParseFloatArgument();
  const double high = ParseNextFloat();
  Expect(kRightParen);
  RequireSame(before);
  return value >= low && value <= high;
}

void Interpreter::RunIf(const Token* directive, Keyword word, Place place) {
  const Surroundings before = surroundings();
  const bool holds = word == kIfdef || word == kIfndef
                         ? ParseIsDefined() == (word == kIfdef)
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

void Interpreter::RunSwitch(const Token* directive, Place place) {
  const double value = ParseParenthesizedFloat();
  OpenCondition(directive, kSwitch, place)->sought = value;
}

void Interpreter::RunBranch(const Token* directive, Keyword word, Place place) {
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

void Interpreter::RunFor(const Token* directive, Place place) {
  const Surroundings before = surroundings();
  Expect(kLeftParen);
  Symbol* name = ExpectName("a name for the loop's counter");
  const double first = ParseNextFloat();
  const double last = ParseNextFloat();
  AcceptComma();
  const double step = Peek() == kRightParen ? 1 : ParseFloatArgument();
  Expect(kRightParen);
  RequireSame(before);
  if (!IsTrue(step)) FailAt(place, "the step of #for must not be zero");
  if (failed()) return;
  Condition* loop = OpenCondition(directive, kFor, place);
  loop->counter = symbols_.Local(*name);
  ++loop->counter->references;
  loop->counter->value->Set(first);
  loop->last = last;
  loop->step = step;
  loop->body = next_;
  if (!IsWithin(first, last, step)) SkipToEnd();
}

void Interpreter::RunEnd(const Token* directive, Place place) {
  const Condition* condition = ContinueCondition(directive, kEnd, place);
  if (condition == nullptr) return;
  const Token* opener = condition->opener;
  bool repeats = false;
  if (condition->word == kFor) {
    Value& counter = *condition->counter->value;
    if (counter.kind() != kFloatId) {
      return FailAt(place, "the counter of this #for is no longer a float");
    }
    counter.Set(counter.number() + condition->step);
    repeats = IsWithin(counter.number(), condition->last, condition->step);
    if (repeats) next_ = condition->body;
  } else if (condition->word == kWhile) {
    next_ = opener + 1;
    repeats = IsTrue(ParseParenthesizedFloat());
    if (!repeats) JumpTo(directive + 1);
  }
  if (failed()) return;
  if (repeats) {
    conditions_.back().branch = opener;
    CountStep();
  } else {
    CloseCondition();
  }
}

void Interpreter::RunBreak(Place place) {
  while (!conditions_.empty() &&
         conditions_.back().frame_serial == frames_.back().serial) {
    const Keyword word = conditions_.back().word;
    SkipToEnd();
    if (word == kSwitch || word == kWhile || word == kFor) return;
  }
  if (failed()) return;
  if (frames_.back().macro != nullptr) return PopFrame();
  FailAt(place, "this #break is in no #switch, loop or macro");
}

}  // namespace tileray
