#include "coordinator/language/messages/messages.h"

#include <span>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/terminal/terminal.h"
#include "coordinator/language/messages/missing_brace.h"
#include "coordinator/language/messages/unknown_names.h"
#include "coordinator/language/values/containers.h"

namespace tileray {
namespace {

using enum Keyword;

constexpr size_t kMostWarnings = 100;
constexpr size_t kCallersShownAtEachEnd = 8;

}  // namespace

std::string Messages::FormatError(Place place, std::string_view message) const {
  return absl::StrCat(sources_.Describe(place), ": ", WithoutControls(message),
                      sources_.Quote(place), DescribeCallers());
}

void Messages::FailExpected(std::string_view what) {
  if (cursor_.failed()) return;
  const Token& next = stack_.PeekRaw();
  if (next.keyword == kBadText) return cursor_.Fail(*next.text);
  const Place place = cursor_.place();
  const std::span<const Place> blocks = cursor_.open_blocks();
  cursor_.FailAt(place,
                 absl::StrCat("expected ", std::string(what), ", found ",
                              DescribeNextToken()),
                 blocks.empty()
                     ? ""
                     : DescribeOpenBlock(sources_, blocks.back(), place,
                                         next.keyword == kEndOfInput));
}

void Messages::WarnAt(Place place, std::string_view message) {
  if (!options_.warning || cursor_.failed() ||
      warned_places_.size() > kMostWarnings ||
      !warned_places_.emplace(place.file, place.offset).second) {
    return;
  }
  options_.warning(absl::StrCat(cursor_.Describe(place), ": warning: ",
                                warned_places_.size() > kMostWarnings
                                    ? "further warnings are not shown"
                                    : WithoutControls(message)));
}

std::string Messages::DescribeNextToken() const {
  switch (cursor_.token().keyword) {
    case kNumberLiteral:
      return absl::StrCat("the number ", cursor_.token().number);
    case kDirective:
      return cursor_.token().directive.word == kName
                 ? "'#'"
                 : absl::StrCat(
                       "'#", KeywordName(cursor_.token().directive.word), "'");
    case kUndefinedId:
      return "an element that has not been set";
    case kName:
      break;
    default:
      return Quoted(cursor_.token().keyword);
  }
  const Symbol& name = *cursor_.token().symbol;
  if (name.value->IsDefined()) {
    return absl::StrCat("'", name.name, "', which is ",
                        KeywordName(Unwrapped(*name.value).kind()));
  }
  return DescribeUndeclared(name, symbols_, sources_);
}

std::string Messages::DescribeCallers() const {
  const std::span<const SourceStack::Frame> frames = stack_.frames();
  std::vector<size_t> calls;
  for (size_t i = frames.size() - 1; i > 0; --i) {
    if (frames[i].block == nullptr) calls.push_back(i);
  }
  std::string chain;
  for (size_t i = 0; i < calls.size(); ++i) {
    if (i == kCallersShownAtEachEnd &&
        calls.size() > 2 * kCallersShownAtEachEnd) {
      absl::StrAppend(&chain, "\n  ... ", calls.size() - 2 * i, " more ...");
      i = calls.size() - i;
    }
    const SourceStack::Frame& frame = frames[calls[i]];
    absl::StrAppend(
        &chain,
        frame.macro != nullptr
            ? absl::StrCat("\n  in the macro '", frame.macro->name->name,
                           "', called at ")
            : "\n  included from ",
        cursor_.Describe({frames[calls[i] - 1].file, frame.call_offset}));
  }
  return chain;
}

}  // namespace tileray
