// String literals and functions.

#ifndef COORDINATOR_LANGUAGE_EXPRESSIONS_STRINGS_H_
#define COORDINATOR_LANGUAGE_EXPRESSIONS_STRINGS_H_

#include <span>
#include <string>

#include "coordinator/language/limits.h"
#include "coordinator/language/parser.h"
#include "coordinator/language/values/value_budget.h"

namespace tileray {

class Expressions;

// What a string's Value holds. A byte of the source that no charset has decoded
// stays apart in it, so that it can still be part of a file's name.
struct StoredString {
  std::u32string text;
  MemoryCharge charge;
};

class Strings {
 public:
  enum class Escapes : bool { kObeyed, kKept };

  Strings(Parser& parser, Expressions& expressions, ValueBudget& budget)
      : parser_(parser), expressions_(expressions), budget_(budget) {}

  Keyword charset() const { return charset_; }
  void SetCharset(Keyword charset) { charset_ = charset; }

  // Each reads one string.
  std::u32string ParseString();
  Value ParseValue();
  // With undecoded bytes as they were, and the rest as UTF-8.
  std::string ParseBytes(Escapes escapes = Escapes::kObeyed);
  // The same, but a backslash that may part folders stays.
  std::string ParsePath();
  // With all but printable ASCII and line ends as spaces.
  std::string ParseMessage();

  Value ValueOfLiteral(const Token& literal, Escapes escapes);

 private:
  void AppendString(std::u32string& out, Escapes escapes);
  void AppendLiteral(std::u32string& out, const Token& literal,
                     Escapes escapes) const;
  void AppendStringFunction(Keyword word, std::u32string& out, Escapes escapes);
  void AppendNumbers(std::u32string& out, std::span<const double> numbers,
                     const std::u32string& separator);
  void AppendDateTime(std::u32string& out);
  Value Store(std::u32string text);

  Parser& parser_;
  Expressions& expressions_;
  ValueBudget& budget_;
  Keyword charset_ = Keyword::kAscii;
};

// The difference of the first codes that differ.
int CompareStrings(const std::u32string& a, const std::u32string& b);

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_EXPRESSIONS_STRINGS_H_
