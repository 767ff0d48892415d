// Which directive does what.

#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "coordinator/language/hooks.h"
#include "coordinator/language/interpreter.h"

namespace tileray {

using enum Keyword;

void Interpreter::RunDirective() {
  const Nesting nesting(*this);
  if (failed()) return;
  const Keyword word = next_->directive.word;
  const bool in_block = frames_.back().lexer == nullptr;
  if (!in_block && (word == kWhile || word == kFor || word == kMacro)) {
    return StoreBlock();
  }
  // A file's tokens do not stay where they are.
  const Token* directive = in_block ? next_ : nullptr;
  const Place start = place();
  ++next_;
  switch (word) {
    case kDeclare:
    case kLocal:
      return Declare(word == kLocal);
    case kIf:
    case kIfdef:
    case kIfndef:
    case kWhile:
      return RunIf(directive, word, start);
    case kSwitch:
      return RunSwitch(directive, start);
    case kElse:
    case kElseif:
    case kCase:
    case kRange:
      return RunBranch(directive, word, start);
    case kFor:
      return RunFor(directive, start);
    case kEnd:
      return RunEnd(directive, start);
    case kBreak:
      return RunBreak(start);
    case kMacro:
      return DefineMacro(directive);
    default:
      return RunPlainDirective(word, start);
  }
}

void Interpreter::RunPlainDirective(Keyword word, Place place) {
  switch (word) {
    case kDeclare:
      return Declare(false);
    case kUndef:
      return Undefine();
    case kInclude:
      return Include(ParseFileName(), place);
    case kVersion:
      return SetVersion();
    case kDefault:
      return hooks_.ParseDefault();
    case kFopen:
      return OpenFileHandle();
    case kFclose:
      return CloseFileHandle();
    case kRead:
      return ReadFromFile();
    case kWrite:
      return WriteToFile();
    case kDebug:
    case kRender:
    case kStatistics: {
      const std::string text = ParseMessage();
      if (options_.debug && !failed()) options_.debug(text);
      return;
    }
    case kWarning:
    case kError: {
      std::string text = ParseMessage();
      absl::StripAsciiWhitespace(&text);
      if (word == kError) return FailAt(place, "#error: " + text);
      if (options_.warning && !failed()) {
        options_.warning(absl::StrCat(Describe(place), ": warning: ", text));
      }
      return;
    }
    default:
      // POV-Ray passes over a stray `#`.
      if (PeekRaw().keyword == kName && !next_->symbol->value->IsDefined()) {
        FailUnknownDirective(place);
      }
  }
}

bool Interpreter::AcceptBareDirective() {
  const Keyword word = Peek();
  if (word != kDeclare && word != kInclude && word != kVersion &&
      word != kDefault) {
    return false;
  }
  const Place start = place();
  Skip();
  RunPlainDirective(word, start);
  return true;
}

void Interpreter::SetVersion() {
  constexpr int kNewestVersion = 380;
  Peek();
  const Place start = place();
  const double number = ParseOneFloat(Ending::kQuiet);
  version_ = Truncate(number * 100 + 0.5);
  version_was_set_ = true;
  if (version_ > kNewestVersion) {
    FailAt(start,
           absl::StrCat("this scene needs version ", number,
                        " of the language, and tileray reads up to 3.8"));
  }
  if (PeekQuietly() == kSemicolon) Skip();
}

}  // namespace tileray
