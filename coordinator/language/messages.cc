// Errors and warnings.

#include <algorithm>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/terminal/terminal.h"
#include "coordinator/language/interpreter.h"

namespace tileray {
namespace {

using enum Keyword;

constexpr size_t kMostWarnings = 100;
constexpr size_t kCallersShownAtEachEnd = 8;

// Edits that turn one word into the other; swapping neighbours is one.
size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> old(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1,
                         old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

// Finds the word that was probably meant. Wrong letter case is nearly free.
class NearMiss {
 public:
  explicit NearMiss(const std::string& written)
      : written_(written),
        lower_(absl::AsciiStrToLower(written)),
        best_cost_(written.size() < 3   ? 2
                   : written.size() < 6 ? 4
                                        : 6) {}

  void Consider(const std::string& word) {
    if (word == written_ || word.size() > written_.size() + 2 ||
        word.size() + 2 < written_.size()) {
      return;
    }
    const size_t cost = 2 * EditDistance(lower_, absl::AsciiStrToLower(word)) +
                        (word[0] == written_[0] ? 0 : 1);
    if (cost >= best_cost_) return;
    best_cost_ = cost;
    best_ = word;
  }

  std::string Suggestion(const char* prefix) const {
    return best_.empty()
               ? ""
               : absl::StrCat("; did you mean '", prefix, best_, "'?");
  }

 private:
  std::string written_;
  std::string lower_;
  size_t best_cost_;
  std::string best_;
};

std::string Quoted(Keyword keyword) {
  const bool is_spelled = (keyword > kEndOfInput && keyword < kNumberLiteral) ||
                          (keyword >= kFirstReservedWord && keyword < kName);
  return is_spelled ? absl::StrCat("'", KeywordName(keyword), "'")
                    : KeywordName(keyword);
}

}  // namespace

void Parser::FailExpected(Keyword keyword) { FailExpected(Quoted(keyword)); }

void Parser::FailTooDeep() {
  Fail(absl::StrCat("this is nested deeper than the limit of ", kMaxNesting));
}

void Interpreter::FailAt(Place place, std::string_view message) {
  if (failed()) return;
  error_ = absl::StrCat(Describe(place), ": ", WithoutControls(message),
                        sources_.Quote(place), DescribeCallers());
  next_ = &end_token_;
}

void Interpreter::FailExpected(std::string_view what) {
  if (failed()) return;
  if (PeekRaw().keyword == kBadText) return Fail(*next_->text);
  Fail(absl::StrCat("expected ", std::string(what), ", found ",
                    DescribeNextToken()));
}

void Interpreter::FailUnknownDirective(Place place) {
  const std::string& name = next_->symbol->name;
  NearMiss near_miss(name);
  for (const Keyword directive : kDirectiveWords) {
    near_miss.Consider(KeywordName(directive));
  }
  FailAt(place, absl::StrCat("expected a directive, found '#", name, "'",
                             near_miss.Suggestion("#")));
}

void Interpreter::WarnAt(Place place, std::string_view message) {
  if (!options_.warning || failed() || warned_places_.size() > kMostWarnings ||
      !warned_places_.emplace(place.file, place.offset).second) {
    return;
  }
  options_.warning(absl::StrCat(Describe(place), ": warning: ",
                                warned_places_.size() > kMostWarnings
                                    ? "further warnings are not shown"
                                    : WithoutControls(message)));
}

std::string Interpreter::DescribeNextToken() const {
  switch (next_->keyword) {
    case kNumberLiteral:
      return absl::StrCat("the number ", next_->number);
    case kDirective:
      return next_->directive.word == kName
                 ? "'#'"
                 : absl::StrCat("'#", KeywordName(next_->directive.word), "'");
    case kUndefinedId:
      return "an array's element that has not been set";
    case kName:
      break;
    default:
      return Quoted(next_->keyword);
  }
  const Symbol& name = *next_->symbol;
  if (name.value->IsDefined()) {
    return absl::StrCat("'", name.name, "', which is ",
                        KeywordName(name.value->kind()));
  }
  NearMiss near_miss(name.name);
  for (const Symbol& symbol : symbols_.all()) {
    if (symbol.keyword != kName || symbol.value->IsDefined()) {
      near_miss.Consider(symbol.name);
    }
  }
  return absl::StrCat("'", name.name, "', which is not declared",
                      near_miss.Suggestion(""));
}

std::string Interpreter::DescribeCallers() const {
  std::vector<size_t> calls;
  for (size_t i = frames_.size() - 1; i > 0; --i) {
    if (frames_[i].block == nullptr) calls.push_back(i);
  }
  std::string chain;
  for (size_t i = 0; i < calls.size(); ++i) {
    if (i == kCallersShownAtEachEnd &&
        calls.size() > 2 * kCallersShownAtEachEnd) {
      absl::StrAppend(&chain, "\n  ... ", calls.size() - 2 * i, " more ...");
      i = calls.size() - i;
    }
    const Frame& frame = frames_[calls[i]];
    absl::StrAppend(&chain,
                    frame.macro != nullptr
                        ? absl::StrCat("\n  in the macro '",
                                       frame.macro->name->name, "', called at ")
                        : "\n  included from ",
                    Describe({frames_[calls[i] - 1].file, frame.call_offset}));
  }
  return chain;
}

}  // namespace tileray
