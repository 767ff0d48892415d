// Arithmetic between floats, vectors and colours of different widths.

#ifndef COORDINATOR_LANGUAGE_VALUES_NUMERIC_H_
#define COORDINATOR_LANGUAGE_VALUES_NUMERIC_H_

#include <cstdint>
#include <optional>

#include "common/math/scalar_math.h"
#include "common/math/vec.h"
#include "coordinator/language/tokens/token.h"
#include "coordinator/language/values/value.h"

namespace tileray {

inline bool IsTrue(double number) { return Abs(number) > kEpsilon; }

// As the language truncates: what an int cannot hold becomes its least.
inline int32_t Truncate(double number) {
  return number > -2147483649.0 && number < 2147483648.0
             ? static_cast<int32_t>(number)
             : INT32_MIN;
}

inline void SetFloat(Numeric& out, double number) {
  out.v[0] = number;
  out.width = 1;
}

inline void SetVector(Numeric& out, const Vec3d& vector) {
  out = {{vector.x, vector.y, vector.z}, 3};
}

// A float is repeated, and a vector is padded with zeros.
[[gnu::always_inline]] inline void Widen(Numeric& numeric, int width) {
  if (numeric.width >= width) return;
  if (numeric.width == 1) {
    numeric.v.fill(numeric.v[0]);
  } else {
    for (int i = 2; i < Numeric::kMaxWidth; ++i) {
      if (i >= numeric.width) numeric.v[i] = 0;
    }
  }
  numeric.width = width;
}

// Sets a to a op b, component by component.
template <typename Op>
[[gnu::always_inline]] inline void Combine(Numeric& a, Numeric& b, Op op) {
  if ((a.width | b.width) == 1) {
    a.v[0] = op(a.v[0], b.v[0]);
    return;
  }
  Widen(a, b.width);
  Widen(b, a.width);
#pragma unroll
  for (int i = 0; i < Numeric::kMaxWidth; ++i) {
    if (i < a.width) a.v[i] = op(a.v[i], b.v[i]);
  }
}

// Which component the word after a dot selects.
inline constexpr int kGrayComponent = 5;
inline constexpr int kHeightComponent = 6;  // Red and green as two bytes.
inline constexpr double kHeightScale = 0.996093;
inline std::optional<int> ComponentOf(const Token& word) {
  using enum Keyword;
  switch (word.keyword) {
    case kX:
    case kU:
    case kRed:
      return 0;
    case kY:
    case kV:
    case kGreen:
      return 1;
    case kZ:
    case kBlue:
      return 2;
    case kT:
    case kFilter:
      return 3;
    case kTransmit:
      return 4;
    case kGray:
      return kGrayComponent;
    case kName:
      if (word.symbol->name == "grey") return kGrayComponent;
      if (word.symbol->name == "hf") return kHeightComponent;
      [[fallthrough]];
    default:
      return std::nullopt;
  }
}

// The width that a value needs to have that component.
inline int WidthFor(int component) {
  return component == kGrayComponent     ? 3
         : component == kHeightComponent ? 2
                                         : component + 1;
}

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_VALUES_NUMERIC_H_
