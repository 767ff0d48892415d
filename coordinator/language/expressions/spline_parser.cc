#include "coordinator/language/expressions/spline_parser.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/math/scalar_math.h"

namespace tileray {

using enum Keyword;

std::shared_ptr<const Spline> ParseSpline(Parser& parser,
                                          Expressions& expressions,
                                          ValueBudget& budget) {
  auto spline = std::make_shared<Spline>();
  const Place start = parser.place();
  parser.ExpectOpen();
  if (parser.Peek() == kSplineId && parser.KeywordAfterName() != kLeftParen) {
    const auto& original = parser.PeekedValue().As<Spline>();
    spline->kind = original.kind;
    spline->width = original.width;
    spline->entries = original.entries;
    parser.Skip();
  }
  // What an entry leaves out stays as in the one before.
  Spline::Point point = {};
  double least = spline->entries.empty() ? kInfinity : spline->entries[0].t;
  double greatest =
      spline->entries.empty() ? -kInfinity : spline->entries.back().t;
  while (!parser.Accept(kRightBrace) && !parser.failed()) {
    if (Spline::IsKind(parser.Peek())) {
      spline->kind = parser.Next();
      continue;
    }
    if (!parser.AtNumber()) parser.FailExpected("a spline's entry or '}'");
    const double written = expressions.ParseFloat();
    const double t = std::isfinite(written) ? written : DBL_MAX;
    parser.AcceptComma();
    Numeric entry;
    expressions.ParseParameter(entry, 2, Ending::kOpen);
    parser.AcceptComma();
    std::copy_n(entry.v.begin(), entry.width, point.begin());
    spline->width = std::max(spline->width, entry.width);
    // A repeated value replaces its entry, but in POV-Ray not the greatest.
    if (t != greatest || t == least) {
      spline->entries.push_back({t, point});
      least = std::min(least, t);
      greatest = std::max(greatest, t);
    }
    if (spline->entries.size() > kMaxSplineEntries) {
      parser.Fail(absl::StrCat("this spline has more than the limit of ",
                               kMaxSplineEntries, " entries"));
    }
  }
  if (spline->entries.empty()) parser.FailAt(start, "a spline needs an entry");
  if (std::optional<MemoryCharge> charge =
          budget.Charge(spline->entries.size() *
                        (sizeof(Spline::Entry) + sizeof(SplinePiece)))) {
    spline->charge = *std::move(charge);
  }
  if (parser.failed()) spline->entries.assign(1, {});
  spline->Sort();
  return spline;
}

}  // namespace tileray
