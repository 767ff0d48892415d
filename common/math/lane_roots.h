// Real roots of polynomials, one polynomial to a lane.
//
// The roots of the second derivative, found in the same way, cut a polynomial
// into convex and concave pieces. Take a convex one. It has one root if its
// ends differ in sign, and none if both are negative. If both are positive it
// has two or none, and since it lies above its tangents, two only if those at
// its ends meet below zero. For the same reason Newton's method, from a
// positive end, falls onto the nearest root without overshooting; if it turns
// back or leaves the piece, there is none. That is slow from afar, so a guess
// goes first, which mostly needs only one step more.

#ifndef COMMON_MATH_LANE_ROOTS_H_
#define COMMON_MATH_LANE_ROOTS_H_

#include <span>

#include "common/math/lanes.h"

namespace tileray {

inline constexpr int kMaxDegree = 35;

// The constant comes first. There are 2 to kMaxDegree + 1, and the leading ones
// may be zero.
using Coefficients = std::span<const Double>;

// Roots x are sought in the finite range [low, high] and told as origin + x.
// Where one lies does not depend on `after` or `before`.
struct RootSearch {
  Double origin;
  Double low, high;
  Double after, before;
};

// The least root with after < root <= before. Other lanes of `root` are kept.
Mask FirstRoot(Coefficients polynomial, const RootSearch& search, Mask lanes,
               Double& root);

// Each lane's roots in rising order, and then infinities. Returns how many
// entries of `roots` that took, which is at most the degree.
int AllRoots(Coefficients polynomial, const Double& low, const Double& high,
             Mask lanes, Double* roots);

struct Tangent {
  Double value;
  Double slope;
};

// Moves `x` towards `limit` onto the nearest root of a convex function that is
// positive at `x`, and returns the lanes that have one. Those of `crosses` are
// known to. A lane stops after a step of at most absolute + relative * |x|.
template <typename TangentAt>
TILERAY_INLINE Mask DescendToRoot(const TangentAt& tangent_at, Double& x,
                                  const Double& limit, Mask crosses,
                                  const Double& absolute, double relative,
                                  Mask lanes) {
  // Far from its roots, a polynomial of degree n closes in by only 1/n a step.
  constexpr int kMaxSteps = 20 * kMaxDegree;
  Mask found(false);
  for (int count = 0; count < kMaxSteps && Any(lanes); ++count) {
    const Tangent here = tangent_at(x);
    const Double step = -here.value / here.slope;
    const Double room = limit - x;
    const Mask arrived = lanes & (here.value <= 0);
    lanes ^= arrived;
    const Mask moves = lanes & (step * room > 0) & (Abs(step) <= Abs(room));
    const Mask stopped = lanes & crosses & !moves;
    const Mask settled = moves & (Abs(step) <= absolute + relative * Abs(x));
    x = Select(moves, x + step, Select(stopped, limit, x));
    found |= arrived | stopped | settled;
    lanes = moves ^ settled;
  }
  return found;
}

}  // namespace tileray

#endif  // COMMON_MATH_LANE_ROOTS_H_
