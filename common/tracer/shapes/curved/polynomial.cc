#include <algorithm>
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
      : scene_(stage.scene), polynomials_(scene_.All<Polynomial>()) {}

  Mask Intersect(uint32_t shape, const Rays& rays, const Stretch& stretch,
                 Mask lanes, ShapeHits& hits) const override {
    const Approach approach(rays.origin, rays.direction);
    AlongLine line;
    Substitute(shape, {approach.point, rays.direction}, kMaxDegree + 1, line);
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
    Substitute(shape, {points, points}, 1, line);
    return line.size == 0 ? lanes : lanes & (line.terms[0] < 1e-4);
  }

  Vec3<Double> Normal(uint32_t shape, const ShapePoints& at,
                      Mask /*lanes*/) const override {
    Vec3<Double> gradient;
    for (int axis = 0; axis < 3; ++axis) {
      Vec3d direction = {0, 0, 0};
      direction[axis] = 1;
      AlongLine line;
      Substitute(shape, {at.point, direction}, 2, line);
      gradient[axis] = line.size == 2 ? line.terms[1] : 0;
    }
    return Select(Dot(gradient, gradient) > 0, gradient, Vec3d{1, 0, 0});
  }

  Bounds SurfaceBounds(uint32_t /*shape*/) const override {
    return Bounds::Everything();
  }

 private:
  // The first `most` terms of the polynomial along `line`.
  void Substitute(uint32_t shape, const Rays& line, int most,
                  AlongLine& in_x) const {
    const int order = static_cast<int>(polynomials_[shape].order);
    const double* next = scene_[polynomials_[shape].coefficients].data();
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

  const Scene& scene_;
  std::span<const Polynomial> polynomials_;
};

}  // namespace

std::unique_ptr<Shapes> NewPolynomials(const Stage& stage) {
  return std::make_unique<Polynomials>(stage);
}

}  // namespace tileray
