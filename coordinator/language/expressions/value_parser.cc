#include "coordinator/language/expressions/value_parser.h"

#include <cmath>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "common/math/scalar_math.h"
#include "coordinator/language/expressions/spline_parser.h"

namespace tileray {

using enum Keyword;

void ValueParser::Parse(Value& value, Ending ending) {
  const Keyword first = parser_.Peek();
  Numeric numeric;
  if (IsColorKeyword(first) || (first == kColorId && parser_.version() < 350)) {
    expressions_.ParseColorInto(numeric, ending);
  } else if (first == kSplineId || first == kFunctionId
                 ? parser_.KeywordAfterName() == kLeftParen
                 : BeginsNumber(first) || first == kColorId) {
    const Keyword next = expressions_.ParseParameter(numeric, 1, ending);
    if (numeric.width == 5 && IsColorKeyword(next)) {
      expressions_.ParseColorKeywords(numeric, ending);
    }
  } else {
    return ParseNonNumeric(value);
  }
  value.Set(numeric);
}

bool ValueParser::AcceptOmitted() {
  const Keyword next = parser_.Peek();
  if (next == kUndefinedId) parser_.Skip();
  return IsAnyOf(next, kUndefinedId, kComma, kRightParen, kRightBrace);
}

void ValueParser::ParseNonNumeric(Value& value) {
  const Parser::Nesting nesting(parser_);
  const Keyword first = parser_.Peek();
  Value parsed;
  if (keywords::kIds.Has(first)) {
    parsed = DeepCopy(parser_.PeekedValue(), parser_, budget_);
    parser_.Skip();
  } else if (BeginsString(first)) {
    parsed = strings_.ParseValue();
  } else if (IsAnyOf(first, kArray, kDictionary, kSpline, kFunction)) {
    parser_.Skip();
    parsed = first == kArray        ? ParseArray()
             : first == kDictionary ? ParseDictionary()
             : first == kSpline
                 ? Value(kSplineId, ParseSpline(parser_, expressions_, budget_))
                 : Value(kFunctionId,
                         FunctionParser(function_tools_).ParseDeclared());
  } else if (first == kTransform) {
    parsed = Value(kTransformId,
                   std::make_shared<Transform>(parser_.ParseTransform()));
  } else {
    parsed = hooks_.ParseValue();
    if (!parsed.IsDefined()) parser_.FailExpected("a value");
  }
  if (!parser_.failed()) value = std::move(parsed);
}

Value ValueParser::ParseDictionary() {
  parser_.NeedPovray38();
  Value dictionary = Dictionary::Create(budget_);
  if (parser_.PeekQuietly() != kLeftBrace) return dictionary;
  parser_.ExpectOpen();
  while (!parser_.Accept(kRightBrace) && !parser_.failed()) {
    if (!IsAnyOf(parser_.Peek(), kDot, kLeftBracket)) {
      parser_.FailExpected("a key, such as .name or [\"name\"], or '}'");
    }
    const std::string key = references_.ParseKey();
    parser_.Expect(kColon);
    if (Value* item = dictionary.As<Dictionary>().FindOrAdd(key, budget_))
      Parse(*item, Ending::kOpen);
    parser_.AcceptComma();
  }
  return dictionary;
}

// Any array may hold values of mixed kinds, whether or not it says so.
Value ValueParser::ParseArray() {
  // Before 3.8 the sizes had to follow, so a macro or an #if may give them.
  const Keyword next = parser_.PeekQuietly();
  const bool is_branch =
      next == kDirective &&
      IsAnyOf(parser_.token().directive.word, kIf, kIfdef, kIfndef, kSwitch);
  if (!parser_.IsVersion38() && (next == kMacroId || is_branch)) parser_.Peek();

  const bool is_mixed = parser_.PeekQuietly() == kMixed;
  if (is_mixed) parser_.Skip();
  if (is_mixed || parser_.PeekQuietly() != kLeftBracket) parser_.NeedPovray38();
  Value value = ParseArraySizes();
  const bool are_optional = parser_.PeekQuietly() == kOptional;
  if (are_optional) parser_.Skip();
  if (parser_.failed() ||
      (!are_optional && parser_.PeekQuietly() != kLeftBrace))
    return value;
  if (const auto& array = value.As<Array>(); array.can_grow()) {
    ParseGrowingItems(array, are_optional);
  } else {
    size_t index = 0;
    ParseFixedItems(array, 0, index, are_optional);
  }
  return value;
}

Value ValueParser::ParseArraySizes() {
  const Place start = parser_.place();
  absl::InlinedVector<uint32_t, kMaxArrayDimensions> sizes;
  double count = 1;
  while (parser_.PeekQuietly() == kLeftBracket) {
    if (sizes.size() == kMaxArrayDimensions) {
      parser_.Fail(absl::StrCat("an array has at most ", kMaxArrayDimensions,
                                " dimensions"));
    }
    parser_.Skip();
    const double size =
        std::trunc(expressions_.ParseFloatArgument() + kEpsilon);
    count *= size;
    if (!(size >= 1))
      parser_.FailAt(start, "an array's size must be at least 1");
    if (count > Array::kMaxItems) {
      parser_.FailAt(start,
                     absl::StrCat("this array has more than the limit of ",
                                  Array::kMaxItems, " items"));
    }
    if (!parser_.Expect(kRightBracket)) return {};
    sizes.push_back(static_cast<uint32_t>(size));
  }
  return Array::Create(sizes, budget_);
}

void ValueParser::ParseFixedItems(const Array& array, size_t dimension,
                                  size_t& index, bool are_optional) {
  parser_.ExpectOpen();
  const uint32_t size = array.sizes()[dimension];
  const bool is_last = dimension + 1 == array.sizes().size();
  for (uint32_t i = 0; i < size && !parser_.failed(); ++i) {
    if (is_last && are_optional && AcceptOmitted()) {
      ++index;
    } else if (parser_.Peek() == kRightBrace) {
      parser_.Fail(
          absl::StrCat("expected ", size, " items in the array, found ", i));
    } else if (is_last) {
      Parse(array[index++], Ending::kOpen);
    } else {
      ParseFixedItems(array, dimension + 1, index, are_optional);
    }
    parser_.AcceptComma();
  }
  if (!parser_.Accept(kRightBrace)) {
    parser_.FailExpected(
        absl::StrCat("'}' after the array's ", size, " items"));
  }
}

void ValueParser::ParseGrowingItems(const Array& array, bool are_optional) {
  parser_.ExpectOpen();
  for (size_t index = 0; !parser_.Accept(kRightBrace) && !parser_.failed();
       ++index) {
    // An omitted item must be followed by something that ends it.
    const bool may_be_omitted = are_optional && parser_.Peek() != kRightParen;
    if (!array.Grow(index + 1, budget_)) return;
    if (!may_be_omitted || !AcceptOmitted()) Parse(array[index], Ending::kOpen);
    parser_.AcceptComma();
  }
}

}  // namespace tileray
