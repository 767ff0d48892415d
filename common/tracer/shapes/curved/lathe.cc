#include <array>
#include <vector>

#include "common/math/lane_roots.h"
#include "common/tracer/accel/shaft.h"
#include "common/tracer/shapes/curved/curved_shapes.h"
#include "common/tracer/shapes/curved/longitude.h"
#include "common/tracer/shapes/curved/region.h"
#include "common/tracer/shapes/curved/spans.h"

namespace tileray {
namespace {

using Sextic = std::array<double, 7>;

Sextic Square(const Cubic& cubic) {
  const std::array<double, 4> terms = cubic.Coefficients();
  Sextic square = {};
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) square[i + j] += terms[i] * terms[j];
  }
  return square;
}

// A hollow cylinder that holds some of the surface.
struct Ring {
  void Add(const Ring& other) {
    low = Min(low, other.low);
    high = Max(high, other.high);
    inner_squared = Min(inner_squared, other.inner_squared);
    outer_squared = Max(outer_squared, other.outer_squared);
  }

  double low, high;
  double inner_squared, outer_squared;
};

// A ring in floats, widened by more than all their rounding. It is measured
// from the lathe's middle, in units of the lathe's reach from there.
struct RoughRing {
  RoughRing() = default;
  RoughRing(const Ring& ring, double middle, double per_reach) {
    constexpr double kMargin = 4e-6;
    const double per_area = per_reach * per_reach;
    low = static_cast<float>((ring.low - middle) * per_reach - kMargin);
    high = static_cast<float>((ring.high - middle) * per_reach + kMargin);
    inner_squared = static_cast<float>(ring.inner_squared * per_area - kMargin);
    outer_squared = static_cast<float>(ring.outer_squared * per_area + kMargin);
  }

  float low, high;
  float inner_squared, outer_squared;
};

// Rays in those terms, from their nearest point to the middle.
class RoughRays {
 public:
  TILERAY_INLINE RoughRays(const Approach& approach,
                           const Vec3<Double>& direction, double per_reach)
      : origin_(approach.distance) {
    const Double unit = Sqrt(approach.inverse_square);
    per_distance_ = Dot(direction, direction) * unit * per_reach;
    const Vec3<Float> p = Convert<Float>(approach.point * per_reach);
    const Vec3<Float> d = Convert<Float>(direction * unit);
    y_ = p.y;
    inverse_climb_ = 1 / Select(Abs(d.y) > 1e-18F, d.y, 1e-18F);
    radial_ = p.x * p.x + p.z * p.z;
    radial_rate_ = 2 * (p.x * d.x + p.z * d.z);
    radial_bend_ = d.x * d.x + d.z * d.z;
    nearest_ = -0.5F * radial_rate_ / Max(radial_bend_, 1e-30F);
  }

  TILERAY_INLINE void Confine(const Stretch& stretch) {
    constexpr float kReach = 1.001F;
    after_ = Max(Float((stretch.after - origin_) * per_distance_), -kReach);
    before_ = Min(Float((stretch.before - origin_) * per_distance_), kReach);
  }

  TILERAY_INLINE Mask Meets(const RoughRing& ring) const {
    const Float to_low = (ring.low - y_) * inverse_climb_;
    const Float to_high = (ring.high - y_) * inverse_climb_;
    const Float from = Max(Min(to_low, to_high), after_);
    const Float to = Min(Max(to_low, to_high), before_);
    return (from <= to) &
           (RadialAt(Clamp(nearest_, from, to)) <= ring.outer_squared) &
           (Max(RadialAt(from), RadialAt(to)) >= ring.inner_squared);
  }

 private:
  TILERAY_INLINE Float RadialAt(const Float& along) const {
    return radial_ + along * (radial_rate_ + along * radial_bend_);
  }

  Double origin_, per_distance_;
  Float y_, inverse_climb_;
  // The square of the distance from the axis, and where that is least.
  Float radial_, radial_rate_, radial_bend_, nearest_;
  Float after_, before_;
};

// The surface that a short piece of the profile sweeps, as s goes from 0 to 1.
struct Band {
  Band(const Curve& curve, bool x_is_squared, double first_v, double last_v)
      : x(curve.x),
        y(curve.y),
        v{first_v, last_v},
        degree(Max(curve.x.Degree() * (x_is_squared ? 1 : 2),
                   2 * curve.y.Degree())) {
    const double least = curve.x.Least();
    const double most = curve.x.Most();
    ring = {y.Least(), y.Most(), least, most};
    if (x_is_squared) {
      std::ranges::copy(curve.x.Coefficients(), radius_squared.begin());
    } else {
      radius_squared = Square(curve.x);
      const double inner = Max(Max(least, -most), 0.0);
      ring.inner_squared = inner * inner;
      ring.outer_squared = Max(least * least, most * most);
    }
    const double pad =
        1e-6 * (Sqrt(Abs(ring.outer_squared)) + Abs(ring.high) + Abs(ring.low));
    ring = {ring.low - pad, ring.high + pad, ring.inner_squared * (1 - 1e-6),
            ring.outer_squared * (1 + 1e-6)};
  }

  TILERAY_INLINE Tangent RadiusSquared(const Double& s) const {
    Tangent at = {radius_squared[degree], 0};
    for (int power = degree - 1; power >= 0; --power) {
      at = {at.value * s + radius_squared[power], at.slope * s + at.value};
    }
    return at;
  }

  Sextic radius_squared = {};
  Cubic x, y;
  Cubic v;
  int degree;
  Ring ring;
};

// Rays as a lathe sees them, measured from their nearest point to its middle.
class Meridian {
 public:
  TILERAY_INLINE Meridian(const Approach& approach, double middle,
                          const Vec3<Double>& direction)
      : origin_(approach.distance),
        y_(approach.point.y + middle),
        climb_(direction.y),
        inverse_climb_(SafeInverse(climb_)) {
    const Vec3<Double>& p = approach.point;
    radial_ = p.x * p.x + p.z * p.z;
    radial_rate_ = 2 * (p.x * direction.x + p.z * direction.z);
    radial_bend_ = direction.x * direction.x + direction.z * direction.z;
    steepness_ = climb_ * climb_ * approach.inverse_square;
  }

  void Intersect(const Band& band, uint32_t part, Mask lanes,
                 NearestHit& nearest) const {
    // The common degrees have their loops unrolled.
    if (band.degree == 2) return Solve(band, 2, 1, part, lanes, nearest);
    if (band.degree == 6) return Solve(band, 6, 3, part, lanes, nearest);
    Solve(band, band.degree, band.y.Degree(), part, lanes, nearest);
  }

 private:
  // Roots are sought a little past a band's ends, since polishing moves them.
  static constexpr double kReach = 1e-4;
  static constexpr double kOverlap = 1e-9;

  TILERAY_INLINE void Solve(const Band& band, int degree, int rise_degree,
                            uint32_t part, Mask lanes,
                            NearestHit& nearest) const {
    const std::array<Double, 4> rise = Rise(band);
    // The height of a level ray does not tell how far along it a point is.
    const Mask level = lanes & (steepness_ < 1e-12);
    if (Any(level)) IntersectLevel(band, part, level, nearest);
    lanes ^= level;

    // radius^2(s) = RadialAt(rise(s) / climb), times climb^2.
    Double terms[7];
    const Double climb_squared = climb_ * climb_;
    for (int power = 0; power <= degree; ++power) {
      terms[power] = climb_squared * band.radius_squared[power];
    }
    terms[0] -= climb_squared * radial_;
    for (int i = 0; i <= rise_degree; ++i) {
      Double factor = radial_bend_ * rise[i];
      if (i == 0) factor += radial_rate_ * climb_;
      for (int j = 0; j <= rise_degree; ++j) {
        terms[i + j] -= factor * rise[j];
      }
    }
    Double roots[6];
    const int count = AllRoots(Coefficients(terms, degree + 1), -kReach,
                               1 + kReach, lanes, roots);
    for (const Double& s : std::span(roots, count)) {
      Offer(band, s, (band.y.At(s) - y_) * inverse_climb_, part, lanes,
            nearest);
    }
  }

  TILERAY_INLINE std::array<Double, 4> Rise(const Band& band) const {
    return {band.y.start - y_, band.y.Linear(), band.y.square, band.y.cube};
  }
  TILERAY_INLINE Double RadialAt(const Double& along) const {
    return radial_ + along * (radial_rate_ + along * radial_bend_);
  }

  void IntersectLevel(const Band& band, uint32_t part, Mask lanes,
                      NearestHit& nearest) const {
    const std::array<Double, 4> rise = Rise(band);
    const Double nearest_to_axis =
        -0.5 * radial_rate_ * SafeInverse(radial_bend_);
    Double roots[3];
    const int count = AllRoots(Coefficients(rise).first(band.y.Degree() + 1),
                               -kReach, 1 + kReach, lanes, roots);
    for (const Double& s : std::span(roots, count)) {
      const Double half =
          Sqrt((band.RadiusSquared(s).value - RadialAt(nearest_to_axis)) /
               radial_bend_);
      Offer(band, s, nearest_to_axis - half, part, lanes, nearest);
      Offer(band, s, nearest_to_axis + half, part, lanes, nearest);
    }
  }

  TILERAY_INLINE void Offer(const Band& band, Double s, Double along,
                            uint32_t part, Mask lanes,
                            NearestHit& nearest) const {
    lanes &= s < 2;
    // A shallow ray's roots come in close pairs, which costs digits. Newton's
    // method on height and radius together wins them back.
    const Mask shallow = lanes & (steepness_ < 1e-3);
    for (int round = 0; round < 2 && Any(shallow); ++round) {
      const Tangent radius = band.RadiusSquared(s);
      const Double gap = radius.value - RadialAt(along);
      const Double drop = band.y.At(s) - y_ - climb_ * along;
      const Double spread = radial_rate_ + 2 * radial_bend_ * along;
      const Double slope = band.y.Slope(s);
      const Double scale = 1 / (spread * slope - radius.slope * climb_);
      const Double s_step = (gap * climb_ - drop * spread) * scale;
      const Mask sane = shallow & (Abs(s_step) < 1e-2);
      s = Select(sane, s + s_step, s);
      along = Select(sane, along + (gap * slope - drop * radius.slope) * scale,
                     along);
    }
    nearest.Offer(origin_ + along, part, s,
                  lanes & (s >= -kOverlap) & (s <= 1 + kOverlap));
  }

  Double origin_;
  Double y_, climb_, inverse_climb_;
  // The terms of the square of the distance from the axis.
  Double radial_, radial_rate_, radial_bend_;
  Double steepness_;  // The square of the sine of the rays' slope.
};

// A lathe's bands, under a tree of rings over neighbouring ones.
class RevolvedProfile {
 public:
  RevolvedProfile(std::span<const Curve> profile, const Lathe& lathe)
      : region_(profile), is_sor_(lathe.is_sor != 0) {
    const double count = static_cast<double>(profile.size());
    for (size_t index = 0; index < profile.size(); ++index) {
      // Thin rings spare most rays the equation.
      const int parts = profile[index].Degree() == 1 ? 1 : 4;
      for (int part = 0; part < parts; ++part) {
        const double from = static_cast<double>(part) / parts;
        const double to = static_cast<double>(part + 1) / parts;
        bands_.emplace_back(profile[index].Part(from, to), is_sor_,
                            (index + from) / count, (index + to) / count);
      }
    }
    if (lathe.has_caps != 0) {
      const Curve& first = profile.front();
      const Curve& last = profile.back();
      AddCap({0, Sqrt(first.x.start)}, first.y.start, -1);
      AddCap({Sqrt(last.x.end), 0}, last.y.end, 1);
    }
    all_ = bands_.front().ring;
    for (const Band& band : bands_) all_.Add(band.ring);
    middle_ = (all_.low + all_.high) / 2;
    const double half_height = all_.high - middle_;
    per_reach_ = 1 / Sqrt(Abs(all_.outer_squared) + half_height * half_height);
    AddNodes(0, static_cast<uint32_t>(bands_.size()));
  }

  Mask Intersect(const Rays& rays, const Stretch& stretch, Mask lanes,
                 bool any_hit, ShapeHits& hits) const {
    const Approach approach(rays.origin - Vec3d{0, middle_, 0}, rays.direction);
    NearestHit nearest = {approach.Beyond(kMinHitDistance, stretch), hits};
    RoughRays rough(approach, rays.direction, per_reach_);
    rough.Confine(nearest.stretch);
    if (None(lanes & rough.Meets(nodes_[0].ring))) return Mask(false);

    const Meridian meridian(approach, middle_, rays.direction);
    for (uint32_t index = nodes_.size() > 1 ? 1 : 0; index < nodes_.size();) {
      const Node& node = nodes_[index];
      const Mask meets = lanes & rough.Meets(node.ring);
      index = Any(meets) ? index + 1 : node.next;
      if (node.band == kNoIndex || None(meets)) continue;
      meridian.Intersect(bands_[node.band], node.band, meets, nearest);
      rough.Confine(nearest.stretch);
      if (any_hit) lanes &= !nearest.found;
      if (None(lanes)) break;
    }
    return nearest.found;
  }

  Mask Inside(const Vec3<Double>& points, Mask lanes) const {
    const Double squared = points.x * points.x + points.z * points.z;
    // A sor is solid to its axis; a lathe ends at its least radius.
    return region_.Holds(
        is_sor_ ? Max(squared, region_.bounds().low.x) : Sqrt(squared),
        points.y, lanes);
  }

  const Band& band(uint32_t part) const { return bands_[part]; }

  Bounds Box() const {
    const double radius = Sqrt(all_.outer_squared);
    return {{-radius, all_.low, -radius}, {radius, all_.high, radius}};
  }

 private:
  // In the order of a walk through the tree.
  struct Node {
    RoughRing ring;
    uint32_t band;  // kNoIndex if it has children.
    uint32_t next;  // The node after its descendants.
  };

  void AddCap(const Cubic& radius, double y, double first_v) {
    if (radius.start + radius.end > 0) {
      bands_.emplace_back(Curve{radius, {y, y}}, false, first_v, first_v + 1);
    }
  }

  Ring AddNodes(uint32_t first, uint32_t count) {
    const size_t index = nodes_.size();
    nodes_.emplace_back();
    Ring ring = bands_[first].ring;
    const uint64_t children = count <= 5 ? count : 3;
    for (uint64_t child = 0; count > 1 && child < children; ++child) {
      const uint32_t from = count * child / children;
      const uint32_t to = count * (child + 1) / children;
      ring.Add(AddNodes(first + from, to - from));
    }
    nodes_[index] = {RoughRing(ring, middle_, per_reach_),
                     count == 1 ? first : kNoIndex,
                     static_cast<uint32_t>(nodes_.size())};
    return ring;
  }

  std::vector<Band> bands_;
  std::vector<Node> nodes_;
  Ring all_;
  double middle_, per_reach_;
  Region region_;
  bool is_sor_;
};

class Lathes final : public Shapes {
 public:
  explicit Lathes(const Stage& stage) {
    for (const Lathe& lathe : stage.scene.All<Lathe>()) {
      profiles_.emplace_back(stage.scene[lathe.profile], lathe);
    }
  }

  Mask Intersect(uint32_t shape, const Rays& rays, const Stretch& stretch,
                 Mask lanes, ShapeHits& hits) const override {
    return profiles_[shape].Intersect(rays, stretch, lanes, /*any_hit=*/false,
                                      hits);
  }

  Mask Blocks(uint32_t shape, const Rays& rays, const Stretch& stretch,
              Mask lanes) const override {
    ShapeHits hits;
    return profiles_[shape].Intersect(rays, stretch, lanes, /*any_hit=*/true,
                                      hits);
  }

  Mask MayBlock(uint32_t shape, const Shaft& shaft, Mask lanes) const override {
    return lanes & shaft.Touches(SurfaceBounds(shape));
  }

  Mask Inside(uint32_t shape, const Vec3<Double>& points,
              const Transform* /*placement*/, Mask lanes) const override {
    return profiles_[shape].Inside(points, lanes);
  }

  Vec3<Double> Normal(uint32_t shape, const ShapePoints& at,
                      Mask lanes) const override {
    const Double s(at.u);
    Double outwards = 0;
    Double upwards = 0;
    ForEachDistinct(at.part, lanes, [&](uint32_t part, Mask same) {
      const Band& band = profiles_[shape].band(part);
      outwards = Select(same, band.y.Slope(s), outwards);
      // Where a profile has crossed the axis, POV-Ray tilts it the other way.
      const Double half = Select(band.x.At(s) < 0, Double(0.5), -0.5);
      upwards = Select(same, half * band.RadiusSquared(s).slope, upwards);
    });
    const Vec3<Double> normal = {at.point.x * outwards, upwards,
                                 at.point.z * outwards};
    return Select(Dot(normal, normal) > 0, normal, Vec3d{0, 1, 0});
  }

  std::optional<Vec2<Double>> Uv(uint32_t shape, const ShapePoints& at,
                                 Mask lanes) const override {
    Double v = 0;
    ForEachDistinct(at.part, lanes, [&](uint32_t part, Mask same) {
      v = Select(same, profiles_[shape].band(part).v.At(Double(at.u)), v);
    });
    return Vec2<Double>{Longitude(at.point), v};
  }

  Bounds SurfaceBounds(uint32_t shape) const override {
    return profiles_[shape].Box();
  }

 private:
  std::vector<RevolvedProfile> profiles_;
};

}  // namespace

std::unique_ptr<Shapes> NewLathes(const Stage& stage) {
  return std::make_unique<Lathes>(stage);
}

}  // namespace tileray
