#include <cmath>
#include <optional>
#include <span>

#include "common/math/gamma.h"
#include "coordinator/language/hooks.h"
#include "coordinator/language/interpreter.h"
#include "coordinator/language/values/numeric.h"

namespace tileray {

using enum Keyword;

void Interpreter::ParseColorInto(Numeric& out, Ending ending) {
  while (Accept(kColor)) {
  }
  const Keyword word = Peek();
  if (word >= kRgb && word <= kSrgbt) {
    const Place start = place();
    Skip();
    ParseConditional(out, ending);
    const bool has_transmit_only = word == kRgbt || word == kSrgbt;
    Widen(out, word == kRgb || word == kSrgb       ? 3
               : word == kRgbft || word == kSrgbft ? 5
                                                   : 4);
    Widen(out, 5);
    if (has_transmit_only) out.v[4] = std::exchange(out.v[3], 0);
    if (word >= kSrgb) {
      const std::optional<GammaCurve> working = hooks_.AssumedGamma();
      if (!working) {
        FailAt(start, "an sRGB color needs an assumed_gamma before it");
      }
      for (int i = 0; working && i < 3; ++i) {
        out.v[i] = working->Encode(GammaCurve::Srgb().Decode(out.v[i]));
      }
    }
  } else if (IsColorKeyword(word) || word == kRightBrace ||
             word == kRightBracket || word == kComma ||
             (word >= kFirstReservedWord && !BeginsNumber(word))) {
    out = {{}, 5};  // A colour that is left out is black.
  } else {
    if (word != kColorId && !BeginsNumber(word)) FailExpected("a color");
    ParseConditional(out, ending);
    Widen(out, 5);
  }
  ParseColorKeywords(out, ending);
}

void Interpreter::ParseColorKeywords(Numeric& out, Ending ending) {
  for (Keyword word; IsColorKeyword(word = PeekAfterOperand(ending));) {
    const std::optional<int> component =
        word == kAlpha ? 3 : ComponentOf(*next_);
    if (!component) return;
    Skip();
    out.v[*component] = ParseOneFloat(ending);
  }
}

Rgbft<float> Interpreter::ParseColor() {
  Numeric color;
  ParseColorInto(color, Ending::kOpen);
  // In POV-Ray such a channel comes out black, and spares the others.
  for (double& channel : std::span(color.v).first(3)) {
    if (!std::isfinite(channel)) channel = 0;
  }
  return {Convert<float>(Vec3d{color.v[0], color.v[1], color.v[2]}),
          static_cast<float>(color.v[3]), static_cast<float>(color.v[4])};
}

}  // namespace tileray
