// Reading what lies between braces.

#ifndef COORDINATOR_STATEMENTS_BLOCKS_H_
#define COORDINATOR_STATEMENTS_BLOCKS_H_

#include <string_view>

#include "coordinator/language/parser.h"

namespace tileray {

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

// Reads a keyword that only POV-Ray 3.8 takes in this place, if it is next.
inline bool AcceptOf38(Parser& parser, Keyword keyword) {
  if (!parser.Accept(keyword)) return false;
  parser.NeedPovray38();
  return true;
}

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_BLOCKS_H_
