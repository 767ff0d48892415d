// The one implementation of Parser. Its members are defined in the files that
// the comments below name.

#ifndef COORDINATOR_LANGUAGE_INTERPRETER_H_
#define COORDINATOR_LANGUAGE_INTERPRETER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/math/scalar_math.h"
#include "coordinator/language/files/search.h"
#include "coordinator/language/limits.h"
#include "coordinator/language/names/symbols.h"
#include "coordinator/language/parser.h"
#include "coordinator/language/tokens/lexer.h"
#include "coordinator/language/tokens/sources.h"
#include "coordinator/language/values/held_values.h"
#include "coordinator/settings/parse_options.h"

namespace tileray {

struct Spline;

constexpr bool BeginsNumber(Keyword keyword) {
  using enum Keyword;
  return keyword == kFloatId || keyword == kVectorId || keyword == kSplineId ||
         keyword == kFunctionId ||
         (keyword >= kPlus && keyword <= kVectorLiteral) ||
         (keyword >= kFirstReservedWord && keyword <= kZ);
}
constexpr bool IsColorKeyword(Keyword keyword) {
  return keyword >= Keyword::kAlpha && keyword <= Keyword::kTransmit;
}
constexpr bool BeginsString(Keyword keyword) {
  using enum Keyword;
  return keyword == kStringId || keyword == kStringLiteral ||
         (keyword >= kChr && keyword <= kVstr);
}
constexpr bool IsArithmetic(Keyword keyword) {
  return keyword >= Keyword::kDot && keyword <= Keyword::kMinus;
}

inline bool IsTrue(double number) { return Abs(number) > kEpsilon; }

// As the language truncates: what an int cannot hold becomes its least.
inline int32_t Truncate(double number) {
  return number > -2147483649.0 && number < 2147483648.0
             ? static_cast<int32_t>(number)
             : INT32_MIN;
}

class Interpreter final : public Parser {
 public:
  Interpreter(const LanguageOptions& options, ParserHooks& hooks);
  ~Interpreter() override;

  Keyword PeekQuietly() override {
    return next_->keyword < Keyword::kName ? next_->keyword : SettleQuietly();
  }

  bool AtNumber() override { return BeginsNumber(Peek()); }
  bool AtColor() override {
    return Peek() == Keyword::kColorId || IsColorKeyword(Peek());
  }
  bool AtString() override { return BeginsString(Peek()); }
  double ParseFloat() override;
  int ParseInt() override;
  Vec2d ParseVector2() override;
  Vec3d ParseVector3() override;
  std::array<double, 4> ParseVector4() override;
  Numeric ParseNumeric() override;
  Rgbft<float> ParseColor() override;
  void ParseFloatList(std::span<double> numbers) override;
  std::u32string ParseString() override;
  std::string ParseFileName() override;
  FunctionPtr ParseFunction() override;
  FunctionPtr ParseFunctionBody() override;

  std::optional<std::string> FindFile(
      std::string_view name, std::initializer_list<std::string_view> extensions,
      std::string_view what) override;
  std::optional<std::string> FindWritable(std::string_view name) override;
  SceneFiles& files() override { return files_; }
  const std::set<std::string>& files_read() const override {
    return files_read_;
  }
  const std::vector<std::string>& files_written() const override {
    return files_written_;
  }

  void SetCharset(Keyword charset) override { charset_ = charset; }
  Keyword charset() const override { return charset_; }
  bool AcceptBareDirective() override;

  Place place() const override { return {frames_.back().file, next_->offset}; }
  std::string Describe(Place place) const override {
    return sources_.Describe(place);
  }
  void FailAt(Place place, std::string_view message) override;
  using Parser::FailExpected;
  void FailExpected(std::string_view what) override;
  void WarnAt(Place place, std::string_view message) override;

 private:
  friend class FunctionParser;

  // Where tokens come from: a file, a macro, or a loop that a file began.
  struct Frame {
    const Token* resume = nullptr;  // In the frame below.
    uint32_t file = 0;
    uint32_t call_offset = 0;  // In the frame below.
    uint64_t serial = 0;
    size_t scope_mark = 0;
    size_t condition_count = 0;
    // One of these is set.
    std::unique_ptr<Lexer> lexer;
    std::shared_ptr<const Macro> macro;
    std::shared_ptr<const Block> block;
  };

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

  // The newest frame and the newest condition, each by its serial number.
  using Surroundings = std::pair<uint64_t, uint64_t>;

  // Whether directives and macros after an operand wait, so that they end the
  // expression.
  enum class Ending : bool { kOpen, kQuiet };
  enum class Escapes : bool { kObeyed, kKept };

  // interpreter.cc: the stream of tokens.
  Keyword Settle() override;
  Keyword SettleQuietly();
  // The next token of this frame, with nothing acted on.
  const Token& PeekRaw();
  void JumpTo(const Token* token) {
    if (!failed()) next_ = token;
  }
  // The token after the name that Peek() has just returned.
  Keyword KeywordAfterName() const {
    return next_[1].keyword == Keyword::kResume ? next_[1].resume->keyword
                                                : next_[1].keyword;
  }
  Value& PeekedVariable() {
    return next_->keyword == Keyword::kName ? *next_->symbol->value : *held_;
  }
  // Makes `value` the next token, as though a name for it stood there.
  void Hold(Value* value, uint32_t offset);
  // Null, after failing, unless a name is next. It may hold anything.
  Symbol* ExpectName(std::string_view what);
  Frame& PushFrame(uint32_t file, uint32_t call_offset);
  bool HasRoomForCall(Place call);
  void PushLexer(std::unique_ptr<Lexer> lexer, uint32_t file, uint32_t offset);
  void PopFrame();
  void DeclareBuiltIns();
  void OpenScene();
  // Empty, after failing, if the memory for values has run out.
  std::optional<MemoryCharge> Charge(size_t bytes);

  // directives.cc
  void RunDirective();
  void RunPlainDirective(Keyword word, Place place);
  void SetVersion();

  // control_flow.cc
  void StoreBlock();
  Surroundings surroundings() const {
    return {frames_.back().serial,
            conditions_.empty() ? 0 : conditions_.back().serial};
  }
  void RequireSame(const Surroundings& before);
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
  void RunIf(const Token* directive, Keyword word, Place place);
  void RunSwitch(const Token* directive, Place place);
  void RunBranch(const Token* directive, Keyword word, Place place);
  void RunFor(const Token* directive, Place place);
  void RunEnd(const Token* directive, Place place);
  void RunBreak(Place place);

  // macros.cc
  void DefineMacro(const Token* directive);
  void CallMacro();
  Binding* ParseArgument();
  // Passes the defined name or element that Peek() has just returned.
  Binding* AliasPeeked();

  // declarations.cc
  void Declare(bool is_local);
  void Undefine();
  // "(NAME)", as after #ifdef.
  bool ParseIsDefined();
  // Sets `value` only once all has been read.
  void ParseValue(Value& value, Ending ending);
  void ParseHeldValue(Value& value);
  std::shared_ptr<const Spline> ParseSpline();

  // arrays.cc
  Value ParseArray();
  void ParseArrayItems(const Array& array, size_t dimension, Value*& item);
  Value CopyArray(const Array& array);
  // Reads the subscripts of `array`, and any that follow for an array in it.
  // `owner` comes to hold the element's own array. Null after failing.
  Value* ParseSubscripts(const Value& array, Value& owner);

  // expressions.cc. Each returns the token after what it read. `width` is that
  // to which floats are repeated.
  Keyword PeekAfterOperand(Ending ending) {
    if (next_->keyword < Keyword::kName) return next_->keyword;
    return ending == Ending::kQuiet ? SettleQuietly() : Peek();
  }
  Keyword ParseOperand(Numeric& out, int width, Ending ending);
  Keyword ParseOneOperand(Numeric& out, int width, Ending ending);
  void ParseRareOperand(Numeric& out, int width, Ending ending);
  void ParseVectorItems(Numeric& out);
  Keyword ParseComponent(Numeric& out, Ending ending);
  Keyword ParseProduct(Numeric& out, int width, Ending ending);
  Keyword ParseSum(Numeric& out, int width, Ending ending);
  // A statement's parameter: a sum, or before version 1.5 an operand.
  Keyword ParseParameter(Numeric& out, int width, Ending ending) {
    return version_ >= 150 ? ParseSum(out, width, ending)
                           : ParseOneOperand(out, width, ending);
  }
  bool ParseStringComparison();
  double RequireFloat(const Numeric& numeric, Place start);
  Keyword ParseComparison(Numeric& out, Ending ending);
  Keyword ContinueComparison(Numeric& out, Keyword next, Ending ending);
  Keyword ParseConditional(Numeric& out, Ending ending);
  Keyword ContinueConditional(Numeric& out, Keyword next, Ending ending);
  double ParseOneFloat(Ending ending);
  // With comparisons and the like, as between parentheses.
  double ParseFloatArgument();
  Numeric ParseVector(int width, int widest);
  void Divide(Numeric& out, Numeric& divisor);

  // colors.cc
  void ParseColorInto(Numeric& out, Ending ending);
  void ParseColorKeywords(Numeric& out, Ending ending);

  // built_ins.cc
  void ParseBuiltIn(Keyword word, Numeric& out);
  double ApplyMath(Keyword word, double x, Place place);
  double ParseFloatFunction(Keyword word, Place place);
  double ContinueFloatFunction(Keyword word, double a, Place place);
  Vec3d ParseVectorFunction(Keyword word);
  Vec3d ParseTrace();
  Value ExpectValue(Keyword kind);
  double ParseNextFloat() {
    AcceptComma();
    return ParseFloatArgument();
  }
  Vec3d ParseNextVector() {
    AcceptComma();
    return ParseVector3();
  }
  void CallSpline(Numeric& out);
  void CallFunction(Numeric& out);
  void RequireArgumentCount(const FunctionDraft& function, size_t count,
                            Place call);
  void Call(const FunctionDraft& function, std::span<const double> arguments,
            Numeric& out);

  // strings.cc. In these strings, a byte of the source that no charset has
  // decoded stays apart, so that it can still be part of a file's name.
  void AppendString(std::u32string& out, Escapes escapes);
  void AppendLiteral(std::u32string& out, const Token& literal,
                     Escapes escapes) const;
  void AppendStringFunction(Keyword word, std::u32string& out, Escapes escapes);
  void AppendNumbers(std::u32string& out, std::span<const double> numbers,
                     const std::u32string& separator);
  void AppendDateTime(std::u32string& out);
  static int CompareStrings(const std::u32string& a, const std::u32string& b);
  // With undecoded bytes as they were, and the rest as UTF-8.
  std::string ParseBytes(Escapes escapes);
  // With all but printable ASCII and line ends as spaces.
  std::string ParseMessage();
  Value StoreString(std::u32string text);

  // file_directives.cc
  // Fails the parse only if the name is ambiguous, or may not be read.
  std::optional<std::string> LookUp(
      std::string_view name, std::span<const std::string_view> extensions,
      SceneFiles::Need need);
  std::vector<std::string> SearchFolders() const;
  std::unique_ptr<Lexer> OpenLexer(const std::string& path);
  void Include(std::string_view name, Place place);
  void OpenFileHandle();
  void CloseFileHandle();
  void CloseAllWriters();
  void FailIfFileLost();
  void ReadFromFile();
  bool ReadItem(const OpenFile& file, Value& item);
  void WriteToFile();

  // long_parse.cc
  // For each pass of a loop and each call of a macro.
  void CountStep() {
    if (++steps_ % 16 == 0) ReportIfLong();
  }
  void ReportIfLong();
  std::string DescribeLasting() const;

  // messages.cc
  std::string DescribeNextToken() const;
  std::string DescribeCallers() const;
  void FailAtFileName(const std::string& message) {
    FailAt(file_name_place_.value_or(place()), message);
  }
  void FailUnknownDirective(Place place);

  const LanguageOptions& options_;
  ParserHooks& hooks_;
  SymbolTable symbols_;
  SceneFiles disk_;
  SceneFiles& files_ = options_.files == nullptr ? disk_ : *options_.files;
  Sources sources_{files_};

  std::vector<Frame> frames_;
  uint64_t serials_used_ = 0;
  size_t open_includes_ = 0;
  std::vector<Condition> conditions_;
  std::vector<Binding*> arguments_;  // Of the macro calls being read.
  std::array<Token, 2> held_tokens_;
  Value held_owner_;  // The array that has `held_`, if one does.
  Token end_token_ = {Keyword::kEndOfInput, 0};

  Keyword charset_ = Keyword::kAscii;
  std::vector<uint32_t> random_streams_;
  FunctionPtr turbulence_;
  std::shared_ptr<size_t> value_bytes_ = std::make_shared<size_t>();
  std::set<std::pair<uint32_t, uint32_t>> warned_places_;

  uint32_t steps_ = 0;
  double next_report_time_ = 0;
  uint64_t serials_when_reported_ = 0;

  std::vector<std::string> library_folders_;
  FileRights rights_;
  // By the naming file and the name. Looking costs more than a small include.
  std::map<std::pair<uint32_t, std::string>, std::string> found_files_;
  // Where the latest file name was written, which the parser may have passed.
  std::optional<Place> file_name_place_;
  std::set<std::string> files_read_;
  std::vector<std::string> files_written_;
  std::vector<std::weak_ptr<const OpenFile>> writers_;
  std::shared_ptr<std::optional<LostFile>> lost_file_ =
      std::make_shared<std::optional<LostFile>>();
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_INTERPRETER_H_
