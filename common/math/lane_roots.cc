#include "common/math/lane_roots.h"

#include <cstddef>

#include "common/math/scalar_math.h"

namespace tileray {
namespace {

// The common degrees have their loops unrolled.
template <size_t kSize>
using Terms = std::span<const Double, kSize>;

template <size_t kSize>
TILERAY_INLINE Tangent TangentOf(Terms<kSize> terms, const Double& x) {
  const int degree = static_cast<int>(terms.size()) - 1;
  Tangent at = {terms[degree] * x + terms[degree - 1], terms[degree]};
#pragma unroll 4
  for (int power = degree - 2; power >= 0; --power) {
    at = {at.value * x + terms[power], at.slope * x + at.value};
  }
  return at;
}

// Calls visit(root, lanes) for the roots of degree one or two, in rising order.
template <typename Visit>
TILERAY_INLINE void VisitLowRoots(Coefficients terms, const Double& low,
                                  const Double& high, const Mask& lanes,
                                  const Visit& visit) {
  const auto offer = [&](const Double& root) {
    const Mask inside = lanes & (root >= low) & (root <= high);
    if (Any(inside)) visit(root, inside);
  };
  if (terms.size() == 2) return offer(-terms[0] / terms[1]);
  const Double discriminant = terms[1] * terms[1] - 4 * terms[2] * terms[0];
  if (None(lanes & (discriminant > 0))) return;
  const Double spread = Sqrt(Select(discriminant > 0, discriminant, -1));
  // Adding like signs loses no digits.
  const Double sum = -0.5 * (terms[1] + Select(terms[1] < 0, -spread, spread));
  const Double first = sum / terms[2];
  const Double second = terms[0] / sum;
  offer(Min(first, second));
  offer(Max(first, second));
}

// The root of a piece that is nearest to its end `x`. Times `sign`, the
// polynomial is convex there.
template <size_t kSize>
Mask SolvePiece(Terms<kSize> terms, const Double& sign, Double& x,
                const Double& other_end, Mask crosses, Mask lanes) {
  const auto tangent_at = [&](const Double& at) __attribute__((always_inline)) {
    const Tangent tangent = TangentOf(terms, at);
    return Tangent{tangent.value * sign, tangent.slope * sign};
  };
  const Double width = x - other_end;
  // A step from below the root overshoots it, often by less than `x` does.
  const Tangent below = tangent_at(other_end);
  const Double step = -below.value / below.slope;
  x = Select((below.value < 0) & (step * width > 0) & (Abs(step) < Abs(width)),
             other_end + step, x);
  return DescendToRoot(tangent_at, x, other_end, crosses, 1e-14 * Abs(width),
                       1e-7, lanes);
}

// Calls visit(root, some_lanes) in rising order for the roots in [from, to],
// which lies within [low, high]. The visitor may clear lanes of `lanes`.
template <size_t kSize, typename Visit>
TILERAY_INLINE void VisitPieces(Terms<kSize> terms, const Double& low,
                                const Double& high, const Double& from,
                                const Double& to, const Mask& lanes,
                                const Visit& visit) {
  constexpr size_t kRoom = kSize <= kMaxDegree ? kSize - 2 : kMaxDegree - 1;
  const int bend_size = static_cast<int>(terms.size()) - 2;
  Double bend[kRoom];
  for (int power = 0; power < bend_size; ++power) {
    bend[power] = terms[power + 2] * ((power + 2) * (power + 1));
  }
  Double knots[kRoom];
  const int knot_count =
      AllRoots(Coefficients(bend, bend_size), low, high, lanes, knots);

  Double start = low;
  Double near = from;
  Tangent at_near = TangentOf(terms, near);
  for (int piece = 0; piece <= knot_count; ++piece) {
    const Double end = piece < knot_count ? Min(knots[piece], high) : high;
    const Double far = Clamp(end, from, to);
    const Mask here = lanes & (far > near);
    if (Any(here)) {
      const Tangent at_far = TangentOf(terms, far);
      // Off centre, since symmetric shapes have flat points in the middle.
      const Double sample = start + 0.381966 * (end - start);
      Double curvature = bend[bend_size - 1];
      for (int power = bend_size - 2; power >= 0; --power) {
        curvature = curvature * sample + bend[power];
      }
      const Mask concave = curvature < 0;
      const Mask near_above = (at_near.value > 0) ^ concave;
      const Mask far_above = (at_far.value > 0) ^ concave;
      const Mask crosses = near_above ^ far_above;
      // Two roots need the tangents at the ends to meet below zero.
      const Double slopes = at_near.slope * at_far.slope;
      const Mask dips = (slopes < 0) & (at_far.value * at_near.slope -
                                            at_near.value * at_far.slope >=
                                        (far - near) * slopes);
      const Double sign = Select(concave, Double(-1), 1);
      Mask wanted = here & (crosses | (near_above & dips));
      Mask rightwards = near_above;
      while (Any(wanted)) {
        Double x = Select(rightwards, start, end);
        wanted = SolvePiece(terms, sign, x, Select(rightwards, end, start),
                            crosses, wanted);
        if (Any(wanted)) visit(x, wanted);
        wanted &= lanes & rightwards & !crosses;
        rightwards = Mask(false);
      }
      at_near = at_far;
    }
    start = end;
    near = far;
  }
}

template <typename Visit>
TILERAY_INLINE void VisitRoots(Coefficients terms, const Double& low,
                               const Double& high, const Double& from,
                               const Double& to, const Mask& lanes,
                               const Visit& visit) {
  switch (terms.size()) {
    case 2:
    case 3:
      return VisitLowRoots(terms, low, high, lanes, visit);
    case 4:
      return VisitPieces(terms.first<4>(), low, high, from, to, lanes, visit);
    case 5:
      return VisitPieces(terms.first<5>(), low, high, from, to, lanes, visit);
    default:
      return VisitPieces(terms, low, high, from, to, lanes, visit);
  }
}

}  // namespace

Mask FirstRoot(Coefficients polynomial, const RootSearch& search, Mask lanes,
               Double& root) {
  const Double from = Max(search.after - search.origin, search.low);
  // A root exactly at `before` must not be lost to rounding.
  const Double slack = 1e-7 * (Abs(search.before) + Abs(search.origin));
  const Double to = Min(search.before - search.origin + slack, search.high);
  lanes &= from < to;
  Mask found(false);
  if (None(lanes)) return found;
  VisitRoots(polynomial, search.low, search.high, from, to, lanes,
             [&](const Double& x, Mask rooted) {
               const Double candidate = search.origin + x;
               rooted &= candidate > search.after;
               lanes ^= rooted;
               rooted &= candidate <= search.before;
               root = Select(rooted, candidate, root);
               found |= rooted;
             });
  return found;
}

int AllRoots(Coefficients polynomial, const Double& low, const Double& high,
             Mask lanes, Double* roots) {
  const int degree = static_cast<int>(polynomial.size()) - 1;
  int rows = 0;
  VisitRoots(polynomial, low, high, low, high, lanes,
             [&](const Double& x, Mask rooted) {
               for (int row = 0; row < rows; ++row) {
                 const Mask free = rooted & (roots[row] == kInfinity);
                 roots[row] = Select(free, x, roots[row]);
                 rooted ^= free;
               }
               if (Any(rooted) && rows < degree) {
                 roots[rows++] = Select(rooted, x, kInfinity);
               }
             });
  return rows;
}

}  // namespace tileray
