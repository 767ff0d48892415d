#include "coordinator/language/values/spline.h"

#include <algorithm>
#include <cstddef>

namespace tileray {
namespace {

using Cubic = std::array<double, 4>;

// One component of a spline. Interval i is from entry i to entry i + 1.
class Curve {
 public:
  Curve(std::span<const Spline::Entry> entries, size_t component)
      : entries_(entries), component_(component) {}

  double Height(size_t i) const { return entries_[i].point[component_]; }
  double Span(size_t i) const { return entries_[i + 1].t - entries_[i].t; }
  double Slope(size_t i) const { return (Height(i + 1) - Height(i)) / Span(i); }

  Cubic Line(size_t i) const { return {Height(i), Slope(i), 0, 0}; }

  Cubic Parabola(size_t i) const {
    if (entries_.size() < 3) return Line(i);
    const size_t middle = std::max<size_t>(i, 1);
    const double bend =
        (Slope(middle) - Slope(middle - 1)) / (Span(middle) + Span(middle - 1));
    return {Height(i), Slope(i) - bend * Span(i), bend, 0};
  }

  Cubic Hermite(size_t i) const {
    const double in = (Slope(i - 1) + Slope(i)) / 2;
    const double out = (Slope(i) + Slope(i + 1)) / 2;
    return {Height(i), in, (3 * Slope(i) - 2 * in - out) / Span(i),
            (in + out - 2 * Slope(i)) / (Span(i) * Span(i))};
  }

  // The natural spline's second derivative at each entry.
  std::vector<double> Bends() const {
    const size_t last = entries_.size() - 1;
    std::vector<double> bends(last + 1);
    std::vector<double> upper(last + 1);
    for (size_t i = 1; i < last; ++i) {
      const double pivot =
          2 * (Span(i - 1) + Span(i)) - Span(i - 1) * upper[i - 1];
      upper[i] = Span(i) / pivot;
      bends[i] =
          (6 * (Slope(i) - Slope(i - 1)) - Span(i - 1) * bends[i - 1]) / pivot;
    }
    for (size_t i = last; i-- > 1;) bends[i] -= upper[i] * bends[i + 1];
    return bends;
  }

  Cubic Natural(size_t i, std::span<const double> bends) const {
    return {Height(i), Slope(i) - Span(i) * (2 * bends[i] + bends[i + 1]) / 6,
            bends[i] / 2, (bends[i + 1] - bends[i]) / (6 * Span(i))};
  }

 private:
  std::span<const Spline::Entry> entries_;
  size_t component_;
};

std::vector<SplinePiece> MakePieces(std::span<const Spline::Entry> entries,
                                    Keyword kind, size_t width) {
  // A cubic spline's outer entries only set slopes.
  const bool is_cubic = kind == Keyword::kCubicSpline && entries.size() > 1;
  const size_t last = entries.size() - (is_cubic ? 2 : 1);
  const size_t first = is_cubic ? std::min<size_t>(1, last) : 0;
  std::vector<SplinePiece> pieces(last - first + 1);
  for (size_t i = first; i <= last; ++i) pieces[i - first].start = entries[i].t;
  for (size_t component = 0; component < width; ++component) {
    const Curve curve(entries, component);
    std::vector<double> bends;
    if (kind == Keyword::kNaturalSpline) bends = curve.Bends();
    for (size_t i = first; i < last; ++i) {
      pieces[i - first].cubics[component] =
          is_cubic                            ? curve.Hermite(i)
          : kind == Keyword::kNaturalSpline   ? curve.Natural(i, bends)
          : kind == Keyword::kQuadraticSpline ? curve.Parabola(i)
                                              : curve.Line(i);
    }
    pieces.back().cubics[component][0] =
        is_cubic && last == 0 ? (curve.Height(0) + curve.Height(1)) / 2
                              : curve.Height(last);
  }
  return pieces;
}

}  // namespace

bool Spline::IsKind(Keyword keyword) {
  return keyword == Keyword::kLinearSpline ||
         keyword == Keyword::kQuadraticSpline ||
         keyword == Keyword::kCubicSpline || keyword == Keyword::kNaturalSpline;
}

void Spline::Sort() {
  std::ranges::stable_sort(entries, {}, &Entry::t);
  const auto kept =
      std::unique(entries.rbegin(), entries.rend(),
                  [](const Entry& a, const Entry& b) { return a.t == b.t; });
  entries.erase(entries.begin(), kept.base());
}

std::span<const SplinePiece> Spline::Pieces(Keyword as_kind) const {
  std::vector<SplinePiece>& pieces = pieces_by_kind[as_kind];
  if (pieces.empty()) pieces = MakePieces(entries, as_kind, width);
  return pieces;
}

}  // namespace tileray
