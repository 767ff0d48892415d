#include "coordinator/language/tokens/token_cursor.h"

#include "absl/strings/str_cat.h"

namespace tileray {

void TokenCursor::FailAt(Place place, std::string_view message) {
  FailAt(place, message, "");
}

void TokenCursor::FailAt(Place place, std::string_view message,
                         std::string_view advice) {
  if (failed()) return;
  error_ = FormatError(place, message) += advice;
  next_ = &end_;
}

void TokenCursor::FailExpected(Keyword keyword) {
  FailExpected(Quoted(keyword));
}

void TokenCursor::FailTooDeep() {
  Fail(absl::StrCat("this is nested deeper than the limit of ", kMaxNesting));
}

std::string Quoted(Keyword keyword) {
  const std::string name = KeywordName(keyword);
  const bool is_description = name.find(' ') != name.npos;
  return is_description ? name : absl::StrCat("'", name, "'");
}

}  // namespace tileray
