// The one implementation of Parser: it joins the parts of the language, and
// says which of them acts on a token.

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "coordinator/language/directives/control_flow.h"
#include "coordinator/language/directives/data_files.h"
#include "coordinator/language/directives/declarations.h"
#include "coordinator/language/directives/directives.h"
#include "coordinator/language/directives/macros.h"
#include "coordinator/language/expressions/built_ins.h"
#include "coordinator/language/expressions/expressions.h"
#include "coordinator/language/expressions/strings.h"
#include "coordinator/language/expressions/value_parser.h"
#include "coordinator/language/files/file_finder.h"
#include "coordinator/language/files/search.h"
#include "coordinator/language/functions/function_parser.h"
#include "coordinator/language/messages/long_parse.h"
#include "coordinator/language/messages/messages.h"
#include "coordinator/language/names/predefined.h"
#include "coordinator/language/names/references.h"
#include "coordinator/language/names/symbols.h"
#include "coordinator/language/parser.h"
#include "coordinator/language/tokens/source_stack.h"
#include "coordinator/language/tokens/sources.h"
#include "coordinator/language/values/value_budget.h"

namespace tileray {
namespace {

using enum Keyword;

class Interpreter final : public Parser {
 public:
  Interpreter(const LanguageOptions& options, ParserHooks& hooks)
      : options_(options), hooks_(hooks) {
    OpenScene();
  }

  double ParseFloat() override { return expressions_.ParseFloat(); }
  Vec2d ParseVector2() override {
    const Numeric numeric = expressions_.ParseVector(2, 3);
    return {numeric.v[0], numeric.v[1]};
  }
  Vec3d ParseVector3() override { return expressions_.ParseVector3(); }
  std::array<double, 4> ParseVector4() override {
    const Numeric numeric = expressions_.ParseVector(4, 4);
    return {numeric.v[0], numeric.v[1], numeric.v[2], numeric.v[3]};
  }
  Numeric ParseNumeric() override {
    Numeric numeric;
    expressions_.ParseParameter(numeric, 1, Ending::kOpen);
    return numeric;
  }
  Rgbft<float> ParseColor() override { return expressions_.ParseColor(); }
  void ParseFloatList(std::span<double> numbers) override {
    expressions_.ParseFloatList(numbers);
  }
  std::u32string ParseString() override { return strings_.ParseString(); }
  std::string ParseFileName() override { return finder_.ParseFileName(); }
  FunctionPtr ParseFunction() override {
    return FunctionParser(function_tools_).ParseOfPoint();
  }
  FunctionPtr ParseFunctionBody() override {
    return FunctionParser(function_tools_).ParseBody();
  }

  std::optional<std::string> FindFile(
      std::string_view name, std::initializer_list<std::string_view> extensions,
      std::string_view what) override {
    return finder_.FindFile(name, extensions, what);
  }
  std::optional<std::string> FindWritable(std::string_view name) override {
    return finder_.FindWritable(name);
  }
  SceneFiles& files() override { return files_; }
  const std::set<std::string>& files_read() const override {
    return finder_.files_read();
  }
  const std::vector<std::string>& files_written() const override {
    return finder_.files_written();
  }

  void SetCharset(Keyword charset) override { strings_.SetCharset(charset); }
  Keyword charset() const override { return strings_.charset(); }
  bool AcceptBareDirective() override { return directives_.AcceptBare(); }

  std::string Describe(Place place) const override {
    return sources_.Describe(place);
  }
  void FailExpected(std::string_view what) override {
    messages_.FailExpected(what);
  }
  void WarnAt(Place place, std::string_view message) override {
    messages_.WarnAt(place, message);
  }

 private:
  std::string FormatError(Place place,
                          std::string_view message) const override {
    return messages_.FormatError(place, message);
  }
  Keyword Expand() override;
  [[gnu::always_inline]] Keyword ExpandQuietly() override;
  void OpenScene();
  void EndSource();

  const LanguageOptions& options_;
  ParserHooks& hooks_;
  SceneFiles disk_;
  SceneFiles& files_ = options_.files == nullptr ? disk_ : *options_.files;
  Sources sources_{files_};
  SymbolTable symbols_;
  PredefinedNames predefined_{options_, symbols_};
  SourceStack stack_{*this, symbols_};
  ValueBudget budget_{*this};
  Messages messages_{*this, stack_, sources_, symbols_, options_};

  // The grammar is recursive, so some of these refer to parts that are made
  // after them. None uses another while it is being made.
  Expressions expressions_{*this, built_ins_, strings_, hooks_};
  Strings strings_{*this, expressions_, budget_};
  FileFinder finder_{*this, strings_, options_, files_, sources_};
  References references_{*this,        stack_,   symbols_,
                         expressions_, strings_, budget_};
  BuiltIns built_ins_{*this,   expressions_, strings_,      references_,
                      finder_, hooks_,       options_.frame};
  FunctionParser::Tools function_tools_{*this,        stack_,  symbols_,
                                        expressions_, budget_, hooks_};
  ValueParser values_{*this,           expressions_, strings_, references_,
                      function_tools_, budget_,      hooks_};
  LongParseReporter reporter_{*this, stack_, control_flow_, options_};
  ControlFlow control_flow_{*this,        stack_,      symbols_,
                            expressions_, references_, reporter_};
  Macros macros_{*this, stack_, symbols_, references_, values_, reporter_};
  Declarations declarations_{*this,        symbols_, references_,
                             expressions_, strings_, values_};
  DataFiles data_files_{*this,    symbols_, references_,
                        strings_, finder_,  sources_};
  Directives directives_{*this,
                         options_,
                         version_,
                         {stack_, sources_, symbols_, predefined_, references_,
                          expressions_, strings_, finder_, control_flow_,
                          macros_, declarations_, data_files_, hooks_}};
};

void Interpreter::OpenScene() {
  std::unique_ptr<Lexer> lexer;
  if (options_.scene_text) {
    sources_.AddText(options_.scene_path, *options_.scene_text);
    lexer = std::make_unique<Lexer>(*options_.scene_text, symbols_);
  } else {
    sources_.AddFile(options_.scene_path);
    lexer = finder_.OpenLexer(options_.scene_path, symbols_);
    if (lexer == nullptr) return;
  }
  if (lexer->has_byte_order_mark()) strings_.SetCharset(kUtf8);
  stack_.Start(std::move(lexer));

  const std::string name = FileNameOf(options_.scene_path);
  Token literal = {kStringLiteral};
  literal.text = &name;
  *symbols_.Nearest(symbols_.InternUnmentioned("input_file_name"))->value =
      strings_.ValueOfLiteral(literal, Strings::Escapes::kKept);
  directives_.ApplyOptions();
}

inline Keyword Interpreter::ExpandQuietly() {
  for (;;) {
    switch (const Token& next = token(); next.keyword) {
      case kName: {
        const Value& value = Unwrapped(*next.symbol->value);
        return value.IsDefined() ? WholeKind(value) : next.symbol->undeclared;
      }
      case kEndOfBatch:
        reporter_.CountStep();
        [[fallthrough]];
      case kResume:
        stack_.PeekRaw();
        break;
      case kEndOfMacro:
      case kEndOfBlock:
        EndSource();
        break;
      case kBadText:
        Fail(*next.text);
        break;
      default:
        return next.keyword;
    }
  }
}

Keyword Interpreter::Expand() {
  for (;;) {
    const Keyword keyword = ExpandQuietly();
    if (keyword == kDirective) {
      directives_.Run();
    } else if (keyword == kMacroId) {
      macros_.Call();
    } else if (token().keyword == kName &&
               (PeekedValue().kind() == kDeprecatedId ||
                references_.AtElement())) {
      references_.ExpandName();
    } else {
      return keyword;
    }
  }
}

void Interpreter::EndSource() {
  if (!control_flow_.MayEndSource()) return;
  if (stack_.frames().size() > 1) return stack_.Pop();
  EndInput();
  data_files_.CloseAll();
  if (!failed()) predefined_.WarnOfUnused();
}

}  // namespace

std::unique_ptr<Parser> Parser::Create(const LanguageOptions& options,
                                       ParserHooks& hooks) {
  return std::make_unique<Interpreter>(options, hooks);
}

int Parser::ParseInt() {
  const double number = ParseFloat();
  return number > INT32_MAX ? INT32_MAX : Truncate(number);
}

}  // namespace tileray
