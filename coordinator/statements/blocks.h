// Reading what lies between braces.

#ifndef COORDINATOR_STATEMENTS_BLOCKS_H_
#define COORDINATOR_STATEMENTS_BLOCKS_H_

#include <string_view>

#include "coordinator/language/parser.h"

namespace tileray {

// Passes a block that is next, with all the blocks in it.
inline void SkipBlock(Parser& parser) {
  if (!parser.ExpectOpen()) return;
  for (int depth = 1; depth > 0; parser.Skip()) {
    const Keyword keyword = parser.Peek();
    if (keyword == Keyword::kEndOfInput) {
      parser.ExpectClose();
      return;
    }
    if (keyword == Keyword::kLeftBrace) ++depth;
    if (keyword == Keyword::kRightBrace) --depth;
  }
}

// Reads the brace that ends a block; `wanted` says what else may stand there.
inline void CloseBlock(Parser& parser, std::string_view wanted) {
  if (!parser.Accept(Keyword::kRightBrace)) parser.FailExpected(wanted);
}

// A vector or a float, and the optional comma after it.
inline Vec3d ParseListedVector(Parser& parser) {
  const Vec3d vector = parser.ParseVector3();
  parser.AcceptComma();
  return vector;
}
inline double ParseListedFloat(Parser& parser) {
  const double number = parser.ParseFloat();
  parser.AcceptComma();
  return number;
}

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_BLOCKS_H_
