// A sweep is cut into links that are all but straight, and so all but convex:
// a ray passes through each in one span. Its surface is that of their union.

#include <cmath>
#include <vector>

#include "common/tracer/accel/bvh.h"
#include "common/tracer/shapes/curved/curved_shapes.h"
#include "common/tracer/shapes/curved/spans.h"

namespace tileray {
namespace {

class Link {
 public:
  explicit Link(const SweepSegment& path)
      : path_(path),
        start_{path.x.start, path.y.start, path.z.start},
        chord_(Vec3d{path.x.end, path.y.end, path.z.end} - start_),
        radius_(Max(path.radius.Most(), -path.radius.Least())),
        curved_(MostBend(path) > 0) {
    reach_ = (radius_ + MostBend(path) / 8) * 1.000001;
  }

  static double MostBend(const SweepSegment& path) {
    const auto at = [&](double s) {
      return Length(Vec3d{path.x.Bend(s), path.y.Bend(s), path.z.Bend(s)}) +
             Abs(path.radius.Bend(s));
    };
    return Max(at(0), at(1));
  }

  Bounds Box() const {
    const Vec3d reach = {radius_, radius_, radius_};
    return {Vec3d{path_.x.Least(), path_.y.Least(), path_.z.Least()} - reach,
            Vec3d{path_.x.Most(), path_.y.Most(), path_.z.Most()} + reach};
  }

  template <typename T>
  TILERAY_INLINE Vec3<T> Center(const T& s) const {
    return {path_.x.At(s), path_.y.At(s), path_.z.At(s)};
  }

  // The square of the distance from the sphere at `s`, less its radius squared.
  TILERAY_INLINE Double Power(const Vec3<Double>& point,
                              const Double& s) const {
    const Vec3<Double> gap = point - Center(s);
    const Double radius = path_.radius.At(s);
    return Dot(gap, gap) - radius * radius;
  }

  Mask Holds(const Vec3<Double>& point) const {
    Double s = Clamp(Dot(point - start_, chord_) / Dot(chord_, chord_), 0, 1);
    for (int round = 0; round < (curved_ ? 4 : 1); ++round) {
      s = Look({point, Vec3d{0, 0, 0}}, s).Widest();
    }
    return Min(Min(Power(point, 0), Power(point, 1)), Power(point, s)) <= 0;
  }

  // The lanes whose lines, of unit direction, meet it, and one of the spheres
  // that each meets.
  Mask Meets(const Rays& line, Mask lanes, Double& s) const {
    const auto across = [&](const Vec3<Double>& v) {
      return v - line.direction * Dot(v, line.direction);
    };
    const Vec3<Double> offset = across(start_ - line.origin);
    const Vec3<Double> drift = across(chord_);
    s = Clamp(-Dot(offset, drift) / Dot(drift, drift), 0, 1);
    const Vec3<Double> gap = offset + drift * s;
    lanes &= Dot(gap, gap) <= reach_ * reach_;
    if (None(lanes)) return lanes;

    for (int round = 0; round < (curved_ ? 3 : 1); ++round) {
      s = Look(line, s).Widest();
    }
    Double widest = Look(line, s).width;
    for (const double end : {0.0, 1.0}) {
      const Double width = Look(line, end).width;
      s = Select(width > widest, end, s);
      widest = Max(width, widest);
    }
    return lanes & (widest > 0);
  }

  // Slides `s` from a sphere that the line meets to the one it enters first,
  // and returns where that is.
  Double Enter(const Rays& line, Mask lanes, Double& s) const {
    View here = Look(line, s);
    Double entry = here.Entry();
    Double step = here.StepToEntry();
    for (int round = 0; round < 24; ++round) {
      const Double next = Clamp(s + step, 0, 1);
      lanes &= Abs(next - s) > 1e-7;
      if (None(lanes)) break;
      here = Look(line, next);
      const Double next_entry = here.Entry();
      const Mask better = lanes & (next_entry <= entry);
      step = Select(better, here.StepToEntry(), (next - s) * 0.5);
      s = Select(better, next, s);
      entry = Select(better, next_entry, entry);
    }
    return entry;
  }

 private:
  // The sphere at `s`, seen along a line. Near it, the square of half the
  // line's chord is width + 2 width_rate ds + width_bend ds^2.
  struct View {
    TILERAY_INLINE Double Widest() const {
      return Select(width_bend < 0, Clamp(s - width_rate / width_bend, 0, 1),
                    s);
    }
    TILERAY_INLINE Double Entry() const { return depth - Sqrt(width); }

    // The step ds to the sphere by which the line enters the cone that fits the
    // link here. The point z beyond `depth` is on that sphere if
    //   (z - depth_rate ds - depth_bend ds^2 / 2)^2
    //       = width + 2 width_rate ds + width_bend ds^2.
    // To second order, and with z = -half where it multiplies depth_bend,
    //   taper ds^2 - 2 (z depth_rate + width_rate) ds + z^2 - width = 0.
    // On the spheres' envelope that has a double root, which is the step, and
    // so
    //   bend z^2 + 2 rates z + width_rate^2 + taper width = 0.
    // The entry is the lesser z, in whichever form loses no digits.
    TILERAY_INLINE Double StepToEntry() const {
      const Double half = Sqrt(width);
      const Double bend = width_bend - half * depth_bend;
      const Double taper = depth_rate * depth_rate - bend;
      const Double rates = depth_rate * width_rate;
      const Double root =
          Sqrt(taper * (width_rate * width_rate - bend * width));
      const Double entry =
          Select(rates > 0, width_rate * width_rate + taper * width,
                 root - rates) /
          Select(rates > 0, -rates - root, bend);
      const Double step = (entry * depth_rate + width_rate) / taper;
      // Where no cone fits, the entry only gains on the way to an end.
      const Double gain = width_rate - depth_rate * half;
      return Select(((taper > 0) & (step * gain >= 0)) | (Abs(step) < 1e-7),
                    step, Select(gain > 0, Double(1), -1));
    }

    Double s;
    Double depth, depth_rate, depth_bend;  // Of the centre, along the line.
    Double width, width_rate, width_bend;
  };

  TILERAY_INLINE View Look(const Rays& line, const Double& s) const {
    const Vec3<Double> offset = Center(s) - line.origin;
    const Vec3<Double> speed = {path_.x.Slope(s), path_.y.Slope(s),
                                path_.z.Slope(s)};
    const Vec3<Double> bend = {path_.x.Bend(s), path_.y.Bend(s),
                               path_.z.Bend(s)};
    const Double radius = path_.radius.At(s);
    const Double swell = path_.radius.Slope(s);
    const Double depth = Dot(offset, line.direction);
    const Double depth_rate = Dot(speed, line.direction);
    const Vec3<Double> gap = offset - line.direction * depth;
    return {s,
            depth,
            depth_rate,
            Dot(bend, line.direction),
            radius * radius - Dot(gap, gap),
            radius * swell - Dot(gap, speed),
            swell * swell + radius * path_.radius.Bend(s) - Dot(gap, bend) -
                (Dot(speed, speed) - depth_rate * depth_rate)};
  }

  SweepSegment path_;
  Vec3d start_, chord_;
  double radius_;
  double reach_;  // From the chord.
  bool curved_;
};

class Chain {
 public:
  Chain(std::span<const SweepSegment> segments, double tolerance)
      : tolerance_(tolerance) {
    for (const SweepSegment& path : segments) {
      const double length =
          Length(Vec3d{path.x.end - path.x.start, path.y.end - path.y.start,
                       path.z.end - path.z.start});
      // Each link turns by about a sixth of a radian at most.
      const double count =
          Min(Max(std::ceil(6 * Link::MostBend(path) / length), 1.0), 24.0);
      for (int link = 0; link < count; ++link) {
        const auto part = [&](const Cubic& cubic) {
          return cubic.Part(link / count, (link + 1) / count);
        };
        links_.emplace_back(SweepSegment{part(path.x), part(path.y),
                                         part(path.z), part(path.radius)});
        bounds_.Add(links_.back().Box());
      }
    }
    tree_ = Bvh(static_cast<uint32_t>(links_.size()),
                [&](uint32_t index) { return links_[index].Box(); });
  }

  Mask Intersect(const Rays& rays, const Stretch& stretch, Mask lanes,
                 ShapeHits& hits) const {
    const Double unit = 1 / Length(rays.direction);
    const Rays forwards = {rays.origin, rays.direction * unit};
    const Rays backwards = {rays.origin, -forwards.direction};
    NearestHit nearest = {{Max(stretch.after, tolerance_), stretch.before},
                          hits};
    // Rays that start within links follow them to their farthest exit.
    Double start = nearest.stretch.after;
    Double exit = start;
    UInt exit_link = 0;
    Double exit_s = 0;
    const auto visit = [&](uint32_t index, Mask some) {
      const Link& link = links_[index];
      Double s;
      some = link.Meets(forwards, some, s);
      if (None(some)) return;
      Double entry_s = s;
      const Double entry = link.Enter(forwards, some, entry_s) * unit;
      nearest.Offer(entry, index, entry_s, some);
      some &= entry <= start;
      if (None(some)) return;
      const Double out = -link.Enter(backwards, some, s) * unit;
      some &= (out > exit) |
              ((out == exit) & (out > start) & (UInt(index) < exit_link));
      exit = Select(some, out, exit);
      exit_link = Select(some, index, exit_link);
      exit_s = Select(some, s, exit_s);
    };
    tree_.Traverse(rays, nearest.stretch, lanes, visit);

    const Mask within = lanes & (exit > start);
    for (Mask moved = within; Any(moved); moved &= exit > start) {
      start = exit;
      moved &= exit <= stretch.before;
      tree_.VisitAround(rays.At(start), moved, visit);
    }
    hits.distance = Select(within, exit, nearest.stretch.before);
    hits.part = Select(within, exit_link, hits.part);
    hits.u = Select(within, Float(exit_s), hits.u);
    return Select(within, exit <= stretch.before, nearest.found);
  }

  Mask Inside(const Vec3<Double>& points, Mask lanes) const {
    Mask inside(false);
    tree_.VisitAround(points, lanes, [&](uint32_t index, Mask some) {
      inside |= some & links_[index].Holds(points);
      lanes &= !inside;
    });
    // POV-Ray counts a point that lies within every sphere as outside.
    Mask core = inside;
    for (size_t index = 0; index < links_.size() && Any(core); ++index) {
      const Link& link = links_[index];
      core &= Max(link.Power(points, 0), link.Power(points, 1)) < 0;
    }
    return inside ^ core;
  }

  const Link& link(uint32_t part) const { return links_[part]; }
  const Bounds& bounds() const { return bounds_; }

 private:
  std::vector<Link> links_;
  Bvh tree_;
  Bounds bounds_;
  double tolerance_;
};

class SphereSweeps final : public Shapes {
 public:
  explicit SphereSweeps(const Stage& stage) {
    for (const SphereSweep& sweep : stage.scene.All<SphereSweep>()) {
      chains_.emplace_back(stage.scene[sweep.segments], sweep.tolerance);
    }
  }

  Mask Intersect(uint32_t shape, const Rays& rays, const Stretch& stretch,
                 Mask lanes, ShapeHits& hits) const override {
    return chains_[shape].Intersect(rays, stretch, lanes, hits);
  }

  Mask Inside(uint32_t shape, const Vec3<Double>& points,
              const Transform* /*placement*/, Mask lanes) const override {
    return chains_[shape].Inside(points, lanes);
  }

  Vec3<Double> Normal(uint32_t shape, const ShapePoints& at,
                      Mask lanes) const override {
    Vec3<Double> center = {0, 0, 0};
    ForEachDistinct(at.part, lanes, [&](uint32_t part, Mask same) {
      center =
          Select(same, chains_[shape].link(part).Center(Double(at.u)), center);
    });
    return at.point - center;
  }

  Bounds SurfaceBounds(uint32_t shape) const override {
    return chains_[shape].bounds();
  }

 private:
  std::vector<Chain> chains_;
};

}  // namespace

std::unique_ptr<Shapes> NewSphereSweeps(const Stage& stage) {
  return std::make_unique<SphereSweeps>(stage);
}

}  // namespace tileray
