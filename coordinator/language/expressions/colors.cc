// The part of Expressions that reads colours.

#include <cmath>
#include <optional>
#include <span>
#include <utility>

#include "common/math/gamma.h"
#include "coordinator/language/expressions/expressions.h"

namespace tileray {

using enum Keyword;

void Expressions::ParseColorInto(Numeric& out, Ending ending) {
  while (parser_.Accept(kColor)) {
  }
  const Keyword word = parser_.Peek();
  if (keywords::kColorVectorWords.Has(word)) {
    const Place start = parser_.place();
    parser_.Skip();
    ParseConditional(out, ending);
    const bool has_transmit_only = word == kRgbt || word == kSrgbt;
    Widen(out, word == kRgb || word == kSrgb       ? 3
               : word == kRgbft || word == kSrgbft ? 5
                                                   : 4);
    Widen(out, 5);
    if (has_transmit_only) out.v[4] = std::exchange(out.v[3], 0);
    if (keywords::kSrgbWords.Has(word)) {
      const std::optional<GammaCurve> working = hooks_.AssumedGamma();
      if (!working) {
        parser_.FailAt(start, "an sRGB color needs an assumed_gamma before it");
      }
      for (int i = 0; working && i < 3; ++i) {
        out.v[i] = working->Encode(GammaCurve::Srgb().Decode(out.v[i]));
      }
    }
  } else if (IsColorKeyword(word) || word == kRightBrace ||
             word == kRightBracket || word == kComma ||
             (keywords::kWords.Has(parser_.token().keyword) &&
              !BeginsNumber(word))) {
    out = {{}, 5};  // A colour that is left out is black.
  } else {
    if (word != kColorId && !BeginsNumber(word))
      parser_.FailExpected("a color");
    ParseConditional(out, ending);
    Widen(out, 5);
  }
  ParseColorKeywords(out, ending);
}

void Expressions::ParseColorKeywords(Numeric& out, Ending ending) {
  for (Keyword word; IsColorKeyword(word = PeekAfterOperand(ending));) {
    const std::optional<int> component =
        word == kAlpha ? 3 : ComponentOf(parser_.token());
    if (!component) return;
    parser_.Skip();
    out.v[*component] = ParseOneFloat(ending);
  }
}

Rgbft<float> Expressions::ParseColor() {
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
