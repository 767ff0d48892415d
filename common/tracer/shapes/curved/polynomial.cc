#include <algorithm>
#include <array>
#include <vector>

#include "common/math/lane_math.h"
#include "common/math/lane_roots.h"
#include "common/tracer/shapes/curved/curved_shapes.h"
#include "common/tracer/shapes/curved/spans.h"

namespace tileray {
namespace {

static_assert(Polynomial::kMaxOrder <= kMaxDegree);

// A polynomial in the distance along a line, for Horner's rule.
struct AlongLine {
  // Multiplies by start + step * distance, dropping terms past `most`.
  TILERAY_INLINE void Multiply(const Double& start, const Double& step,
                               int most) {
    if (size == 0) return;
    int power = size - 1;
    if (size < most) terms[size++] = terms[power] * step;
    for (; power > 0; --power) {
      terms[power] = terms[power] * start + terms[power - 1] * step;
    }
    terms[0] *= start;
  }
  TILERAY_INLINE void Add(Coefficients other) {
    const int other_size = static_cast<int>(other.size());
    for (int power = 0; power < other_size; ++power) {
      terms[power] = power < size ? terms[power] + other[power] : other[power];
    }
    size = Max(size, other_size);
  }
  Coefficients All() const { return {terms, static_cast<size_t>(size)}; }

  int size = 0;
  Double terms[kMaxDegree + 1];
};

// Horner's rule in x, of rules in y, of rules in z. It skips the zeros that
// most coefficients of a high order are.
void SparseHorner(int order, const double* next, const Rays& line, int most,
                  AlongLine& in_x) {
  for (int x_power = order; x_power >= 0; --x_power) {
    AlongLine in_y;
    for (int y_power = order - x_power; y_power >= 0; --y_power) {
      AlongLine in_z;
      for (int z_power = order - x_power - y_power; z_power >= 0; --z_power) {
        in_z.Multiply(line.origin.z, line.direction.z, most);
        const Double coefficient = *next;
        if (*next++ != 0) in_z.Add({&coefficient, 1});
      }
      in_y.Multiply(line.origin.y, line.direction.y, most);
      in_y.Add(in_z.All());
    }
    in_x.Multiply(line.origin.x, line.direction.x, most);
    in_x.Add(in_y.All());
  }
}

// The same, unrolled for a low order. The terms in the axes from kAxis on are
// that axis times those of one order less, plus those in the later axes alone.
template <int kAxis, int kOrder, int kMost>
TILERAY_INLINE auto DenseHorner(const double*& next, const Rays& line) {
  if constexpr (kAxis == 3 || kOrder == 0) {
    return std::array<Double, 1>{*next++};
  } else {
    const auto factor = DenseHorner<kAxis, kOrder - 1, kMost>(next, line);
    const auto rest = DenseHorner<kAxis + 1, kOrder, kMost>(next, line);
    const Double& start = line.origin[kAxis];
    const Double& step = line.direction[kAxis];
    std::array<Double, Min(kOrder + 1, kMost)> sum;
    sum[0] = factor[0] * start + rest[0];
#pragma unroll
    for (size_t power = 1; power < sum.size(); ++power) {
      sum[power] = factor[power - 1] * step;
      if (power < factor.size()) sum[power] += factor[power] * start;
      if (power < rest.size()) sum[power] += rest[power];
    }
    return sum;
  }
}

// One more than the highest order of a term that is not zero.
int TrueSize(int order, const double* next) {
  int size = 0;
  for (int x = order; x >= 0; --x) {
    for (int y = order - x; y >= 0; --y) {
      for (int z = order - x - y; z >= 0; --z) {
        if (*next++ != 0) size = Max(size, x + y + z + 1);
      }
    }
  }
  return size;
}

// No root is farther than this from zero (Fujiwara).
Double RootBound(Coefficients terms) {
  constexpr double kFarthest = 1e7;
  const auto log_of = [](const Double& x) {
    using Word = Lanes<uint64_t>;
    return Float(Int(BitCast<Word>(Abs(x)) >> 52));
  };
  const int degree = static_cast<int>(terms.size()) - 1;
  const Float leading = log_of(terms[degree]) - 1;
  Float most = -60;
  for (int power = 0; power < degree; ++power) {
    const float root = 1 / static_cast<float>(degree - power);
    most = Max(most, (log_of(terms[power]) - leading) * root);
  }
  return Select(terms[degree] == 0, kFarthest,
                Min(Double(FastExp2(most)) * 2.01, kFarthest));
}

class Polynomials final : public Shapes {
 public:
  explicit Polynomials(const Stage& stage)
      : scene_(stage.scene), polynomials_(scene_.All<Polynomial>()) {
    for (const Polynomial& it : polynomials_) {
      sizes_.push_back(
          TrueSize(static_cast<int>(it.order), scene_[it.coefficients].data()));
    }
  }

  Mask Intersect(uint32_t shape, const Rays& rays, const Stretch& stretch,
                 Mask lanes, ShapeHits& hits) const override {
    const Approach approach(rays.origin, rays.direction);
    AlongLine line;
    Substitute<kMaxDegree + 1>(shape, {approach.point, rays.direction}, line);
    if (line.size < 2) return Mask(false);
    const Double bound = RootBound(line.All());
    const Stretch wanted = approach.Beyond(kMinHitDistance, stretch);
    hits.distance = 0;
    return FirstRoot(
        line.All(),
        {approach.distance, -bound, bound, wanted.after, wanted.before}, lanes,
        hits.distance);
  }

  Mask Inside(uint32_t shape, const Vec3<Double>& points,
              const Transform* /*placement*/, Mask lanes) const override {
    AlongLine line;
    Substitute<1>(shape, {points, points}, line);
    return line.size == 0 ? lanes : lanes & (line.terms[0] < 1e-4);
  }

  Vec3<Double> Normal(uint32_t shape, const ShapePoints& at,
                      Mask /*lanes*/) const override {
    Vec3<Double> gradient;
    for (int axis = 0; axis < 3; ++axis) {
      Vec3d direction = {0, 0, 0};
      direction[axis] = 1;
      AlongLine line;
      Substitute<2>(shape, {at.point, direction}, line);
      gradient[axis] = line.size == 2 ? line.terms[1] : 0;
    }
    return Select(Dot(gradient, gradient) > 0, gradient, Vec3d{1, 0, 0});
  }

  Bounds SurfaceBounds(uint32_t /*shape*/) const override {
    return Bounds::Everything();
  }

 private:
  // The first kMost terms of the polynomial along `line`.
  template <int kMost>
  void Substitute(uint32_t shape, const Rays& line, AlongLine& result) const {
    const Polynomial& polynomial = polynomials_[shape];
    const double* next = scene_[polynomial.coefficients].data();
    if (polynomial.order == 3) {
      result.Add(DenseHorner<0, 3, kMost>(next, line));
    } else if (polynomial.order == 4) {
      result.Add(DenseHorner<0, 4, kMost>(next, line));
    } else {
      SparseHorner(static_cast<int>(polynomial.order), next, line, kMost,
                   result);
    }
    result.size = Min(result.size, sizes_[shape]);
  }

  const Scene& scene_;
  std::span<const Polynomial> polynomials_;
  std::vector<int> sizes_;
};

}  // namespace

std::unique_ptr<Shapes> NewPolynomials(const Stage& stage) {
  return std::make_unique<Polynomials>(stage);
}

}  // namespace tileray
