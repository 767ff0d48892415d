#include "coordinator/language/tokens/lexer.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "coordinator/language/limits.h"
#include "coordinator/language/tokens/keyword_sets.h"
#include "coordinator/language/tokens/scanning.h"

namespace tileray {
namespace {

using enum Keyword;

constexpr size_t kWindowBytes = size_t{1} << 16;
constexpr size_t kLookahead = 2048;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Stands for white space in kFirstCharacters.
constexpr Keyword kSpace = kResume;

// The token that a character begins, or kBadText if that takes more thought.
constexpr std::array<Keyword, 256> kFirstCharacters = [] {
  std::array<Keyword, 256> table;
  table.fill(kBadText);
  for (const char space : std::string_view(" \t\n\r\f\v\x1a")) {
    table[space] = kSpace;
  }
  for (int i = 0; i < 26; ++i) table['a' + i] = table['A' + i] = kName;
  for (int i = 0; i < 10; ++i) table['0' + i] = kNumberLiteral;
  constexpr std::pair<char, Keyword> kOthers[] = {
      {'_', kName},         {'{', kLeftBrace}, {'}', kRightBrace},
      {'[', kLeftBracket},  {'(', kLeftParen}, {')', kRightParen},
      {']', kRightBracket}, {',', kComma},     {';', kSemicolon},
      {':', kColon},        {'?', kQuestion},  {'&', kAmpersand},
      {'|', kBar},          {'=', kEqual},     {'*', kStar},
      {'+', kPlus},         {'-', kMinus},     {'/', kSlash},
      {'<', kLess},         {'.', kDot},       {'#', kDirective}};
  for (const auto& [character, keyword] : kOthers) table[character] = keyword;
  return table;
}();

Keyword KindOf(char character) {
  return kFirstCharacters[static_cast<uint8_t>(character)];
}
bool IsDigit(char character) { return character >= '0' && character <= '9'; }
bool AtNumber(const char* at) {
  return IsDigit(*at) || (*at == '.' && IsDigit(at[1]));
}
const char* SkipSpace(const char* at) {
  while (KindOf(*at) == kSpace) ++at;
  return at;
}

// After one of these, `<` may be a comparison.
bool MayEndOperand(Keyword keyword) {
  static constexpr KeywordSet kEnds =
      keywords::kFloatWords | keywords::kVectorWords |
      KeywordSet{kName, kNumberLiteral, kRightParen, kRightBracket};
  return kEnds.Has(keyword);
}

// The directive that a word after `#` names; else kName.
Keyword DirectiveOf(const Token& word) {
  const Keyword keyword =
      word.keyword == kName ? word.symbol->undeclared : word.keyword;
  return std::ranges::find(keywords::kDirectiveList, keyword) !=
                 std::end(keywords::kDirectiveList)
             ? keyword
             : kName;
}

[[gnu::noinline]] const char* ReadAnyNumber(const char* at, const char* end,
                                            double& number) {
  at = fast_float::from_chars(at, end, number).ptr;
  // An exponent may lack its digits.
  return (*at | 0x20) == 'e' && KindOf(at[1]) != kName ? at + 1 : at;
}

// Up to 15 digits with no exponent are an exact integer over an exact power
// of ten, so one division rounds them correctly.
[[gnu::always_inline]] inline const char* ReadNumber(const char* start,
                                                     const char* end,
                                                     double& number) {
  static constexpr double kPowersOfTen[] = {1e0,  1e1,  1e2,  1e3,  1e4,
                                            1e5,  1e6,  1e7,  1e8,  1e9,
                                            1e10, 1e11, 1e12, 1e13, 1e14};
  const char* at = start;
  uint64_t digits = 0;
  for (; IsDigit(*at); ++at) digits = digits * 10 + (*at - '0');
  const char* fraction = nullptr;
  if (*at == '.') {
    fraction = ++at;
    for (; IsDigit(*at); ++at) digits = digits * 10 + (*at - '0');
  }
  if (at - start > 15 || (*at | 0x20) == 'e') {
    return ReadAnyNumber(start, end, number);
  }
  number = static_cast<double>(static_cast<int64_t>(digits));
  if (fraction != nullptr) number /= kPowersOfTen[at - fraction];
  return at;
}

}  // namespace

Lexer::Lexer(FilePtr file, SymbolTable& symbols)
    : symbols_(symbols),
      file_(std::move(file)),
      window_(
          std::make_unique_for_overwrite<char[]>(kWindowBytes + kScanPadding)),
      end_(window_.get()) {
  Slide(end_);
  Start();
}

Lexer::Lexer(std::string_view text, SymbolTable& symbols)
    : symbols_(symbols),
      window_(std::make_unique<char[]>(text.size() + kScanPadding)) {
  slide_at_ = end_ = std::ranges::copy(text, window_.get()).out;
  Start();
}

void Lexer::Start() {
  at_ = window_.get();
  const std::string_view start(at_, end_);
  has_byte_order_mark_ = start.starts_with(kByteOrderMark);
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
    fault_ = "this file is saved as UTF-16; save it as UTF-8";
    file_.reset();
    slide_at_ = end_ = at_;
  }
}

const char* Lexer::Slide(const char* from) {
  char* window = window_.get();
  size_t size = end_ - from;
  std::memmove(window, from, size);
  window_offset_ += from - window;
  size += std::fread(window + size, 1, kWindowBytes - size, file_.get());
  std::memset(window + size, 0, kScanPadding);
  slide_at_ = end_ = window + size;
  if (std::ferror(file_.get()) != 0) {
    fault_ = "cannot read the rest of this file";
  } else if (window_offset_ + size > kMaxFileBytes) {
    fault_ = "this file is longer than the limit of 4 GiB";
  }
  if (size < kWindowBytes || !fault_.empty()) {
    file_.reset();
  } else {
    slide_at_ -= kLookahead;
  }
  return window;
}

const Token* Lexer::NextBatch() {
  Token* token = batch_.data();
  if (carried_.keyword != kEndOfBatch) *token++ = carried_;
  carried_.keyword = kEndOfBatch;
  const char* at = at_;
  Keyword previous = previous_;
  const auto after_hash = [&] {
    return previous == kDirective && token[-1].directive.word == kName;
  };
  while (token < batch_.data() + kBatchSize) {
    const bool has_more = at < slide_at_ || HasMore(at);
    const Keyword kind = KindOf(*at);
    if (kind == kSpace && has_more) {
      if (KindOf(*++at) == kSpace) at = SkipBlanks(at);
      continue;
    }
    token->keyword = kind;
    token->slots = 1;
    token->offset = window_offset_ + (at - window_.get());
    if (!has_more) {
      if (!fault_.empty()) MarkBad(*token++, std::exchange(fault_, ""));
      *token = {kEndOfBlock, 1, false,
                static_cast<uint32_t>(window_offset_ + (at - window_.get()))};
      at_ = at;
      previous_ = kEndOfBlock;
      return batch_.data();
    }
    switch (kind) {
      case kName:
        at = ReadWord(at, *token);
        if (after_hash()) {
          token[-1].directive.word = DirectiveOf(*token);
          if (token[-1].directive.word != kName) continue;
        }
        break;
      case kDot:
        if (!IsDigit(at[1])) {
          ++at;
          break;
        }
        token->keyword = kNumberLiteral;
        [[fallthrough]];
      case kNumberLiteral:
        at = ReadNumber(at, end_, token->number);
        break;
      case kLess:
        if (const char* after =
                MayEndOperand(previous) ? nullptr : ReadVector(at, token)) {
          at = after;
        } else if (*++at == '=') {
          token->keyword = kLessEqual;
          ++at;
        }
        break;
      case kSlash:
        if (at[1] == '/') {
          at = SkipLineComment(at);
          continue;
        }
        if (*++at != '*') break;
        at = SkipBlockComment(at + 1);
        if (at != nullptr) continue;
        at = end_;
        MarkBad(*token, "this comment never ends: it needs a */");
        break;
      case kDirective:
        token->directive = {kName, 0};
        ++at;
        break;
      case kBadText:
        // Files that were joined may have a mark anywhere.
        if (std::string_view(at, end_).starts_with(kByteOrderMark)) {
          at += kByteOrderMark.size();
          continue;
        }
        at = *at == '"' ? ReadString(at, *token) : ReadOther(at, *token);
        break;
      default:
        ++at;
    }
    previous = token->keyword;
    token += token->slots;
  }
  if (previous == kName || previous == kRightBracket ||
      previous == kDirective) {
    carried_ = *--token;
  }
  *token = {kEndOfBatch, 1, false,
            static_cast<uint32_t>(window_offset_ + (at - window_.get()))};
  at_ = at;
  previous_ = previous;
  return batch_.data();
}

const char* Lexer::ReadWord(const char* at, Token& token) {
  const char* start = at;
  at = SkipWord(at);
  const size_t length = at - start;
  if (length > kMaxNameLength) {
    MarkBad(token, absl::StrCat("this name is longer than the limit of ",
                                kMaxNameLength, " characters"));
  } else {
    token.symbol =
        length <= kScanPadding
            ? &symbols_.InternShort(PackWord(start, length), {start, at})
            : &symbols_.Intern({start, at});
    token.keyword = token.symbol->keyword;
  }
  return at;
}

const char* Lexer::ReadVector(const char* at, Token* tokens) const {
  at = SkipSpace(at + 1);
  for (int count = 1; count <= Numeric::kMaxWidth; ++count) {
    const bool negative = *at == '-';
    at += negative ? 1 : 0;
    if (!AtNumber(at)) break;
    double number;
    at = SkipSpace(ReadNumber(at, end_, number));
    tokens[count - 1].number = std::bit_cast<double>(
        std::bit_cast<uint64_t>(number) | uint64_t{negative} << 63);
    if (*at == ',') {
      at = SkipSpace(at + 1);
    } else if (*at == '>' && count > 1) {
      tokens->keyword = kVectorLiteral;
      tokens->slots = count;
      return at + 1;
    } else if (*at == '-') {
      break;  // It subtracts.
    }
  }
  return nullptr;
}

const char* Lexer::ReadString(const char* at, Token& token) {
  std::string text;
  bool escaped = false;
  for (++at; HasMore(at) && text.size() <= kMaxStringLength; ++at) {
    if (*at == '"' && !escaped) {
      token.keyword = kStringLiteral;
      token.is_utf8 = has_byte_order_mark_;
      token.text = &symbols_.Intern(text).name;
      return at + 1;
    }
    escaped = *at == '\\' && !escaped;
    if (*at != '\r' || at[1] != '\n') text += *at;
  }
  MarkBad(token, "this string never ends: it needs a closing quote");
  return at;
}

const char* Lexer::ReadOther(const char* at, Token& token) {
  if (*at == '>' || *at == '!') {
    const bool or_equal = at[1] == '=';
    token.keyword = *at == '>' ? (or_equal ? kGreaterEqual : kGreater)
                               : (or_equal ? kNotEqual : kBang);
    return at + (or_equal ? 2 : 1);
  }
  const auto byte = static_cast<uint8_t>(*at);
  const std::string_view rest(at, end_);
  // What comes with text that is copied from a web page or a word processor.
  static constexpr std::pair<std::string_view, const char*> kLookAlikes[] = {
      {"\xC2\xA0", "a no-break space; use a plain one"},
      {"\xA0", "a no-break space; use a plain one"},
      {"\u200B", "a space of no width; delete it"},
      {"\u201C", "a curly quote; use a straight one"},
      {"\u201D", "a curly quote; use a straight one"},
      {"\u201E", "a curly quote; use a straight one"},
      {"\u2013", "a dash; use a plain minus sign"},
      {"\u2212", "a typographic minus sign; use a plain one"}};
  const auto* look_alike = std::ranges::find_if(
      kLookAlikes,
      [&](const auto& one) { return rest.starts_with(one.first); });
  if (look_alike != std::end(kLookAlikes)) {
    MarkBad(token, std::string("found ") + look_alike->second);
  } else if (byte > ' ' && byte < 0x7F) {
    MarkBad(token, absl::StrFormat("'%c' has no meaning here", *at));
  } else {
    MarkBad(token, absl::StrFormat("found the byte 0x%02X, which may stand "
                                   "only in a string or a comment",
                                   byte));
  }
  return at + 1;
}

const char* Lexer::SkipLineComment(const char* at) {
  do {
    // A zero stops this too, be it the window's end or part of the text.
    at += std::strcspn(at, "\r\n");
    if (at < end_ && *at == 0) ++at;
  } while (HasMore(at) && *at != '\n' && *at != '\r');
  return at;
}

const char* Lexer::SkipBlockComment(const char* at) {
  for (size_t depth = 1; HasMore(at); ++at) {
    if (at[0] == '/' && at[1] == '*') {
      ++depth;
      ++at;
    } else if (at[0] == '*' && at[1] == '/') {
      ++at;
      if (--depth == 0) return at + 1;
    }
  }
  return nullptr;
}

void Lexer::MarkBad(Token& token, const std::string& message) {
  token.keyword = kBadText;
  token.text = &symbols_.Intern(message).name;
}

}  // namespace tileray
