#ifndef COORDINATOR_STATEMENTS_LIGHT_BOUNDED_H_
#define COORDINATOR_STATEMENTS_LIGHT_BOUNDED_H_

#include <cstdint>

#include "absl/strings/str_cat.h"
#include "coordinator/language/parser.h"

namespace tileray {

// A whole number from `low` to `high`; else the parse fails.
inline uint32_t ParseBounded(Parser& parser, const char* what, uint32_t low,
                             uint32_t high) {
  const Place place = parser.place();
  const int64_t number = parser.ParseInt();
  if (number >= low && number <= high) return number;
  parser.FailAt(place, absl::StrCat(what, " must be from ", low, " to ", high));
  return low;
}

inline float ParseSingle(Parser& parser) {
  return static_cast<float>(parser.ParseFloat());
}

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_LIGHT_BOUNDED_H_
