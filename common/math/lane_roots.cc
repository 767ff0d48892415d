#include "common/math/lane_roots.h"

#include <array>
#include <cstddef>

#include "common/math/scalar_math.h"
#include "common/math/vec.h"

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

// A value, its slope and half its second derivative.
template <typename Real>
struct Parabola {
  Real value, slope, bend;
};

template <typename Real, size_t kSize>
TILERAY_INLINE Parabola<Real> ParabolaOf(std::span<const Real, kSize> terms,
                                         const Real& x) {
  const int degree = static_cast<int>(terms.size()) - 1;
  const Real top = terms[degree] * x;
  const Real line = top + terms[degree - 1];
  Parabola<Real> at = {line * x + terms[degree - 2], top + line, terms[degree]};
#pragma unroll 4
  for (int power = degree - 3; power >= 0; --power) {
    at = {at.value * x + terms[power], at.slope * x + at.value,
          at.bend * x + at.slope};
  }
  return at;
}

// The roots of a quadratic in rising order, or NaN.
TILERAY_INLINE std::array<Double, 2> QuadraticRoots(
    Coefficients terms, const Double& discriminant) {
  const Double spread = Sqrt(Select(discriminant > 0, discriminant, -1));
  // Adding like signs loses no digits.
  const Double sum = -0.5 * (terms[1] + Select(terms[1] < 0, -spread, spread));
  const Double first = sum / terms[2];
  const Double second = terms[0] / sum;
  return {Min(first, second), Max(first, second)};
}

TILERAY_INLINE Double Discriminant(Coefficients terms) {
  return terms[1] * terms[1] - 4 * terms[2] * terms[0];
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
  const Double discriminant = Discriminant(terms);
  if (None(lanes & (discriminant > 0))) return;
  for (const Double& root : QuadraticRoots(terms, discriminant)) offer(root);
}

// A root that is sought in a piece: the one nearest to its end `outer`.
struct Descent {
  Double outer, inner;
  Mask concave;
  Mask crosses;  // It is known to be there.
};

// Cauchy's method, in floats: steps to where the parabola that fits at x falls
// through zero on its way inwards, or else to its vertex. It is quick, even
// for a close pair of roots, but promises nothing.
template <size_t kSize>
TILERAY_INLINE Double GuessRoot(Terms<kSize> terms, const Descent& descent) {
  constexpr int kSteps = 3;
  Float rough[Min<size_t>(kSize, kMaxDegree + 1)];
  for (size_t i = 0; i < terms.size(); ++i) rough[i] = Float(terms[i]);
  const Float outer(descent.outer);
  const Float inner(descent.inner);
  const Float low = Min(outer, inner);
  const Float high = Max(outer, inner);
  const Mask falls = (outer < inner) ^ descent.concave;
  Float x = (low + high) * 0.5F;
#pragma unroll
  for (int step = 0; step < kSteps; ++step) {
    const auto [value, slope, bend] =
        ParabolaOf(std::span<const Float, kSize>(rough, terms.size()), x);
    const Float half = slope * 0.5F;
    const Float discriminant = half * half - value * bend;
    const Float spread = Sqrt(Abs(discriminant));
    const Mask real = discriminant > 0;
    x -= Select(real, value, half) /
         Select(real, half + Select(falls, -spread, spread), bend);
    x = Clamp(x, low, high);
  }
  return Double(x);
}

// Returns the lanes that have the root, which is left in `x`.
template <size_t kSize>
Mask SolvePiece(Terms<kSize> terms, const Descent& descent, Mask lanes,
                Double& x) {
  // With s = -f / f' and b = s f'' / 2f', Chebyshev's step s (1 - b) leaves an
  // error of the order of s b^2.
  constexpr double kSmall = 2e-5;
  const Double guess = GuessRoot(terms, descent);
  const Parabola<Double> there = ParabolaOf(terms, guess);
  const Double inverse = 1 / there.slope;
  const Double step = -there.value * inverse;
  const Double bow = step * there.bend * inverse;
  const Double width = descent.outer - descent.inner;
  const Mask falls_inwards = (there.slope * width > 0) ^ descent.concave;
  x = guess + (step - step * bow);
  const Mask settled =
      lanes & falls_inwards & (Abs(step) <= kSmall * Abs(guess)) &
      (Abs(bow) <= kSmall) & ((x - descent.outer) * (x - descent.inner) <= 0);
  lanes ^= settled;
  if (None(lanes)) return settled;

  // A convex function lies above its tangents, so it has no root between the
  // outer end and where one that falls inwards meets zero, and none at all if
  // a tangent is positive throughout.
  const Double zero = guess + step;
  const Mask within = (zero - descent.outer) * (zero - descent.inner) < 0;
  const Mask above = Select(descent.concave, there.value < 0, there.value > 0);
  lanes &= descent.crosses | within | !(above & (Abs(step) >= Abs(width)));
  Double slow = Select(falls_inwards & within, zero, descent.outer);
  const Double sign = Select(descent.concave, Double(-1), 1);
  const auto tangent_at = [&](const Double& at) __attribute__((always_inline)) {
    const Tangent tangent = TangentOf(terms, at);
    return Tangent{tangent.value * sign, tangent.slope * sign};
  };
  lanes = DescendToRoot(tangent_at, slow, descent.inner, descent.crosses,
                        1e-14 * Abs(width), 1e-7, lanes);
  x = Select(settled, x, slow);
  return settled | lanes;
}

// Fills `knots` with the roots of `bend` beyond `low` in rising order, and then
// numbers of at least `high`. Returns how many entries that took.
TILERAY_INLINE int FindKnots(Coefficients bend, const Double& low,
                             const Double& high, Mask lanes, Double* knots) {
  if (bend.size() > 3) return AllRoots(bend, low, high, lanes, knots);
  if (bend.size() == 2) {
    const Double root = -bend[0] / bend[1];
    knots[0] = Select(root > low, root, high);
    return 1;
  }
  const auto [first, second] = QuadraticRoots(bend, Discriminant(bend));
  knots[0] = Select(first > low, first, Select(second > low, second, high));
  knots[1] = Select(first > low, second, high);
  return 2;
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
      FindKnots(Coefficients(bend, bend_size), low, high, lanes, knots);

  // The pieces in which some lanes may have a root from the left or the right.
  struct Piece {
    Double start, end;
    Mask concave, crosses, left, right;
  };
  Piece pieces[kRoom];
  int count = 0;
  Mask waiting(false);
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
      const Mask wanted = here & (crosses | (near_above & dips));
      pieces[count] = {start,
                       end,
                       concave,
                       crosses,
                       wanted & near_above,
                       wanted & far_above};
      count += Any(wanted) ? 1 : 0;
      waiting |= wanted;
      if (None(lanes & (far < to))) break;
      at_near = at_far;
    }
    start = end;
    near = far;
  }

  // Every lane seeks its next root at once, in whichever piece that lies.
  while (Any(waiting)) {
    Descent descent = {low, high, Mask(false), Mask(false)};
    Mask unserved = waiting;
    Mask more(false);
    for (Piece& piece : std::span(pieces, count)) {
      const Mask left = unserved & piece.left;
      const Mask served = left | (unserved & piece.right);
      descent = {
          Select(served, Select(left, piece.start, piece.end), descent.outer),
          Select(served, Select(left, piece.end, piece.start), descent.inner),
          descent.concave | (served & piece.concave),
          descent.crosses | (served & piece.crosses)};
      unserved ^= served;
      piece.left ^= left;
      piece.right ^= served ^ left;
      more |= piece.left | piece.right;
    }
    Double x;
    const Mask found = SolvePiece(terms, descent, waiting, x);
    if (Any(found)) visit(x, found);
    // A dip that has no first root has no second.
    const Mask dry = (waiting ^ found) & (descent.outer < descent.inner);
    if (Any(dry)) {
      more = Mask(false);
      for (Piece& piece : std::span(pieces, count)) {
        piece.right &= !(dry & (piece.start == descent.outer));
        more |= piece.left | piece.right;
      }
    }
    waiting = more & lanes;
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
    case 7:
      return VisitPieces(terms.first<7>(), low, high, from, to, lanes, visit);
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
