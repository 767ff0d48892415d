#include "coordinator/language/directives/directives.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "coordinator/language/messages/unknown_names.h"

namespace tileray {

using enum Keyword;

void Directives::Run() {
  const Parser::Nesting nesting(parser_);
  if (parser_.failed()) return;
  const Keyword word = parser_.token().directive.word;
  const bool in_block = parts_.stack.top().lexer == nullptr;
  if (!in_block && (word == kWhile || word == kFor || word == kMacro)) {
    return parts_.control_flow.StoreBlock();
  }
  // A file's tokens do not stay where they are.
  const Token* directive = in_block ? &parser_.token() : nullptr;
  const Place start = parser_.place();
  parser_.Advance();
  switch (word) {
    case kDeclare:
    case kLocal:
      return parts_.declarations.Declare(word == kLocal);
    case kIf:
    case kIfdef:
    case kIfndef:
    case kWhile:
      return parts_.control_flow.RunIf(directive, word, start);
    case kSwitch:
      return parts_.control_flow.RunSwitch(directive, start);
    case kElse:
    case kElseif:
    case kCase:
    case kRange:
      return parts_.control_flow.RunBranch(directive, word, start);
    case kFor:
      return parts_.control_flow.RunFor(directive, start);
    case kEnd:
      return parts_.control_flow.RunEnd(directive, start);
    case kBreak:
      return parts_.control_flow.RunBreak(start);
    case kMacro:
      return parts_.macros.Define(directive);
    default:
      return RunPlain(word, start);
  }
}

void Directives::RunPlain(Keyword word, Place place) {
  switch (word) {
    case kDeclare:
      return parts_.declarations.Declare(false);
    case kUndef:
      return parts_.references.Undefine();
    case kInclude:
      return Include(parts_.finder.ParseFileName(), place);
    case kVersion:
      return ParseVersion();
    case kDefault:
      has_default_ = true;
      return parts_.hooks.ParseDefault();
    case kFopen:
      return parts_.data_files.Open();
    case kFclose:
      return parts_.data_files.Close();
    case kRead:
      return parts_.data_files.Read();
    case kWrite:
      return parts_.data_files.Write();
    case kDebug:
    case kRender:
    case kStatistics: {
      const std::string text = parts_.strings.ParseMessage();
      if (options_.debug && !parser_.failed()) options_.debug(text);
      return;
    }
    case kWarning:
    case kError: {
      std::string text = parts_.strings.ParseMessage();
      absl::StripAsciiWhitespace(&text);
      if (word == kError) return parser_.FailAt(place, "#error: " + text);
      if (options_.warning && !parser_.failed()) {
        options_.warning(
            absl::StrCat(parser_.Describe(place), ": warning: ", text));
      }
      return;
    }
    default:
      // POV-Ray passes over a stray `#`.
      if (parts_.stack.PeekRaw().keyword == kName &&
          !parser_.token().symbol->value->IsDefined()) {
        parser_.FailAt(place,
                       DescribeUnknownDirective(parser_.token().symbol->name));
      }
  }
}

bool Directives::AcceptBare() {
  const Keyword word = parser_.Peek();
  if (word != kDeclare && word != kInclude && word != kVersion &&
      word != kDefault) {
    return false;
  }
  const Place start = parser_.place();
  parser_.Skip();
  RunPlain(word, start);
  return true;
}

void Directives::ApplyOptions() {
  if (options_.version) SetVersion(*options_.version);
  if (options_.include_header.empty()) return;
  if (const auto path =
          parts_.finder.FindFile(options_.include_header, {".inc"}, "include"))
    PushFile(*path, {});
}

void Directives::Include(std::string_view name, Place place) {
  if (parts_.stack.open_files() >= kMaxIncludeDepth) {
    parser_.FailAt(place,
                   absl::StrCat("includes are nested deeper than the limit of ",
                                kMaxIncludeDepth));
  }
  if (!parts_.stack.HasRoomForCall(place)) return;
  const std::optional<std::string> path =
      parts_.finder.FindFile(name, {".inc"}, "include");
  if (!path) return;
  if (Value imported = parts_.hooks.ImportFile(*path, place);
      imported.IsDefined()) {
    Binding* unnamed = parts_.symbols.NewBinding();
    unnamed->own = std::move(imported);
    parts_.references.Hold(unnamed, place.offset);
  } else if (!parser_.failed()) {
    PushFile(*path, place);
  }
}

void Directives::PushFile(const std::string& path, Place include) {
  if (std::unique_ptr<Lexer> lexer =
          parts_.finder.OpenLexer(path, parts_.symbols)) {
    parts_.stack.PushFile(std::move(lexer), parts_.sources.AddFile(path),
                          include.offset);
  }
}

void Directives::ParseVersion() {
  parser_.Peek();
  const Place start = parser_.place();
  if (parser_.token().keyword == kName &&
      parser_.token().symbol->name == "unofficial" &&
      !parser_.PeekedValue().IsDefined()) {
    return parser_.Fail(
        "'#version unofficial' asks for MegaPOV or UberPOV; tileray reads the "
        "language of POV-Ray itself");
  }
  const bool was_38 = parser_.IsVersion38();
  const double number = parts_.expressions.ParseOneFloat(Ending::kQuiet);
  SetVersion(number);
  if (version_.current > LanguageVersion::k38) {
    parser_.FailAt(
        start, absl::StrCat("this scene needs version ", number,
                            " of the language, and tileray reads up to 3.8"));
  }
  // Includes switch the version back and forth as a matter of course.
  if (start.file == parts_.stack.frames().front().file) {
    if (version_.current > 370 && !parser_.IsVersion38()) {
      parser_.WarnAt(start,
                     "version 3.71 became 3.8, and as in POV-Ray only "
                     "'#version 3.8' brings its defaults");
    } else if (has_default_ && was_38 != parser_.IsVersion38()) {
      parser_.WarnAt(start,
                     "after #default, #version no longer changes the defaults");
    }
  }
  if (parser_.PeekQuietly() == kSemicolon) parser_.Skip();
}

void Directives::SetVersion(double number) {
  version_.current = Truncate(number * 100 + 0.5);
  version_.was_set = true;
  version_.highest = std::max(version_.highest, version_.current);
  if (parser_.ForPovray38()) parts_.predefined.UsePrecisionOf38();
}

}  // namespace tileray
