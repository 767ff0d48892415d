#include "coordinator/language/expressions/strings.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <ctime>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "coordinator/language/expressions/expressions.h"

namespace tileray {
namespace {

using enum Keyword;

constexpr char32_t kLastCode = 0x10FFFF;

// An undecoded byte is kept as a lone surrogate: this plus the byte.
constexpr char32_t kUndecoded = 0xDC00;
bool IsUndecoded(char32_t code) { return (code & ~0x7FU) == kUndecoded + 0x80; }

constexpr std::string_view kEscapeLetters = "abfnrtv'\"\\";
constexpr std::string_view kEscapedCodes = "\a\b\f\n\r\t\v'\"\\";

// Takes one character of two or more bytes off `text`, if one is first.
std::optional<char32_t> TakeUtf8(std::string_view& text) {
  const size_t length = std::countl_one(static_cast<uint8_t>(text[0]));
  if (length < 2 || length > 4 || length > text.size()) return std::nullopt;
  char32_t code = text[0] & (0x7F >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xC0) != 0x80) return std::nullopt;
    code = code << 6 | (byte & 0x3F);
  }
  text.remove_prefix(length);
  return code > kLastCode ? U'\uFFFD' : code;
}

// Takes an escape off `text`, if one is first. A backslash before any other
// letter stays, as in a Windows path.
std::optional<char32_t> TakeEscape(std::string_view& text) {
  if (text[0] != '\\' || text.size() < 2) return std::nullopt;
  if (const size_t at = kEscapeLetters.find(text[1]); at != text.npos) {
    text.remove_prefix(2);
    return kEscapedCodes[at];
  }
  uint16_t code;
  const std::string_view digits = text.substr(2, 4);
  if (text[1] != 'u' || digits.size() < 4 ||
      std::from_chars(digits.begin(), digits.end(), code, 16).ptr !=
          digits.end()) {
    return std::nullopt;
  }
  text.remove_prefix(6);
  return code;
}

void AppendAscii(std::u32string& out, std::string_view text) {
  out.append(text.begin(), text.end());
}

}  // namespace

void Strings::AppendLiteral(std::u32string& out, const Token& literal,
                            Escapes escapes) const {
  const bool decodes = literal.is_utf8 || charset_ == kUtf8;
  for (std::string_view text = *literal.text; !text.empty();) {
    std::optional<char32_t> code;
    if (escapes == Escapes::kObeyed) {
      code = TakeEscape(text);
      if (!code && decodes) code = TakeUtf8(text);
    }
    if (!code) {
      const auto byte = static_cast<uint8_t>(text[0]);
      code = byte < 0x80 ? byte : kUndecoded + byte;
      text.remove_prefix(1);
    }
    out += *code;
  }
}

void Strings::AppendString(std::u32string& out, Escapes escapes) {
  const Parser::Nesting nesting(parser_);
  const Keyword word = parser_.Peek();
  if (!BeginsString(word)) return parser_.FailExpected("a string");
  if (word == kStringLiteral) AppendLiteral(out, parser_.token(), escapes);
  if (word == kStringId) out += parser_.PeekedValue().As<StoredString>().text;
  parser_.Skip();
  if (keywords::kStringFunctions.Has(word)) {
    parser_.Expect(kLeftParen);
    AppendStringFunction(word, out, escapes);
    parser_.Expect(kRightParen);
  }
  if (out.size() > kMaxStringLength) {
    parser_.Fail(absl::StrCat("this string is longer than the limit of ",
                              kMaxStringLength, " characters"));
  }
}

void Strings::AppendStringFunction(Keyword word, std::u32string& out,
                                   Escapes escapes) {
  const size_t start = out.size();
  switch (word) {
    case kConcat:
      do {
        AppendString(out, escapes);
        parser_.AcceptComma();
      } while (parser_.Peek() != kRightParen && !parser_.failed());
      return;
    case kChr: {
      const int32_t code = Truncate(expressions_.ParseFloatArgument());
      if (static_cast<char32_t>(code) > kLastCode) {
        parser_.Fail("chr takes a code from 0 to 1114111");
      }
      if (code != 0) out += static_cast<char32_t>(code);
      return;
    }
    case kStrlwr:
    case kStrupr:
      AppendString(out, escapes);
      for (char32_t& code : std::span(out).subspan(start)) {
        if (code >= 0x80) continue;
        code = word == kStrlwr ? absl::ascii_tolower(code)
                               : absl::ascii_toupper(code);
      }
      return;
    case kSubstr: {
      AppendString(out, escapes);
      const int64_t first = Truncate(expressions_.ParseNextFloat());
      const int64_t count = Truncate(expressions_.ParseNextFloat());
      const auto length = static_cast<int64_t>(out.size() - start);
      if (first < 0 || count < 0 || first + count - 1 > length) {
        return parser_.Fail(absl::StrCat("substr cannot take ", count,
                                         " characters from position ", first,
                                         " of a string of ", length));
      }
      // From position 0, POV-Ray finds an empty string.
      if (first == 0) return out.resize(start);
      out.erase(start, first - 1).resize(start + count);
      return;
    }
    case kStr:
      return AppendNumbers(out, {{expressions_.ParseFloatArgument()}}, U"");
    case kVstr: {
      const int count = std::clamp(Truncate(expressions_.ParseFloat()), 2, 5);
      parser_.AcceptComma();
      const Numeric vector = parser_.ParseNumeric();
      std::array<double, Numeric::kMaxWidth> numbers = {};
      std::copy_n(vector.v.begin(), vector.width, numbers.begin());
      parser_.AcceptComma();
      std::u32string separator;
      AppendString(separator, escapes);
      return AppendNumbers(out, std::span(numbers).first(count), separator);
    }
    default:
      return AppendDateTime(out);
  }
}

void Strings::AppendNumbers(std::u32string& out,
                            std::span<const double> numbers,
                            const std::u32string& separator) {
  const int32_t width = Truncate(expressions_.ParseNextFloat());
  const int32_t digits = Truncate(expressions_.ParseNextFloat());
  if (width < -kMaxNumberFormatWidth ||
      std::max(width, digits) > kMaxNumberFormatWidth) {
    return parser_.Fail(absl::StrCat(
        "a number's width and digits have a limit of ", kMaxNumberFormatWidth));
  }
  const int precision = digits < 0 ? 6 : digits;
  for (const double& number : numbers) {
    if (&number != numbers.data()) out += separator;
    AppendAscii(out, width < 0
                         ? absl::StrFormat("%0*.*f", -width, precision, number)
                         : absl::StrFormat("%*.*f", width, precision, number));
  }
}

void Strings::AppendDateTime(std::u32string& out) {
  constexpr double kSecondsBefore2000 = 946684800;
  constexpr double kMostDays = 3e6;
  const double days = expressions_.ParseFloatArgument();
  parser_.AcceptComma();
  const std::string format =
      parser_.AtString() ? ParseMessage() : "%Y-%m-%d %H:%M:%SZ";
  if (!(std::abs(days) < kMostDays))
    return parser_.Fail("this date is out of range");
  const auto seconds = static_cast<std::time_t>(
      std::floor(kSecondsBefore2000 + days * 86400 + 0.5));
  std::tm parts;
  gmtime_r(&seconds, &parts);
  std::array<char, 1024> text;
  AppendAscii(out, {text.data(), std::strftime(text.data(), text.size(),
                                               format.c_str(), &parts)});
}

int CompareStrings(const std::u32string& a, const std::u32string& b) {
  const size_t common = std::ranges::mismatch(a, b).in1 - a.begin();
  return static_cast<int>(a[common]) - static_cast<int>(b[common]);
}

std::u32string Strings::ParseString() {
  std::u32string text;
  AppendString(text, Escapes::kObeyed);
  const bool is_latin1 = parser_.version() < 350 || charset_ != kAscii;
  for (char32_t& code : text) {
    if (IsUndecoded(code)) code = is_latin1 ? code - kUndecoded : U' ';
  }
  return text;
}

std::string Strings::ParseBytes(Escapes escapes) {
  std::u32string text;
  AppendString(text, escapes);
  std::string bytes;
  for (const char32_t code : text) {
    if (code < 0x80 || IsUndecoded(code)) {
      bytes += static_cast<char>(code);
      continue;
    }
    int more = code >= 0x10000 ? 3 : code >= 0x800 ? 2 : 1;
    bytes += static_cast<char>(0xFF80 >> more | code >> 6 * more);
    while (more-- > 0) {
      bytes += static_cast<char>(0x80 | (code >> 6 * more & 0x3F));
    }
  }
  return bytes;
}

std::string Strings::ParsePath() {
  std::string name;
  for (const char byte :
       ParseBytes(parser_.IsVersion38() ? Escapes::kObeyed : Escapes::kKept)) {
    // In a declared "maps\tiles.png", the \t has already become a tab.
    const size_t escape = kEscapedCodes.find(byte);
    if (absl::ascii_iscntrl(byte) && escape != kEscapedCodes.npos) {
      name += {'\\', kEscapeLetters[escape]};
    } else if (byte != 0) {
      name += byte;
    }
  }
  return name;
}

std::string Strings::ParseMessage() {
  std::string message;
  for (const char32_t code : ParseString()) {
    const bool is_shown =
        code < 0x80 && (absl::ascii_isprint(code) || absl::ascii_isspace(code));
    message += is_shown ? static_cast<char>(code) : ' ';
  }
  return message;
}

Value Strings::Store(std::u32string text) {
  std::optional<MemoryCharge> charge =
      budget_.Charge(sizeof(StoredString) + text.capacity() * sizeof(char32_t));
  if (!charge) return {};
  return {kStringId, std::make_shared<StoredString>(
                         StoredString{std::move(text), *std::move(charge)})};
}

Value Strings::ParseValue() {
  std::u32string text;
  AppendString(text, Escapes::kObeyed);
  return Store(std::move(text));
}

Value Strings::ValueOfLiteral(const Token& literal, Escapes escapes) {
  std::u32string text;
  AppendLiteral(text, literal, escapes);
  return Store(std::move(text));
}

}  // namespace tileray
