#include "coordinator/statements/replicas/replica.h"

#include <utility>

#include "common/math/scalar_math.h"

namespace tileray {
namespace {

// More than rounding does to a hit that is not at a tangent, as a fraction.
constexpr double kRounding = 1e-9;

// POV-Ray's products of matrices hold no -0, and `str` shows the sign.
Affine WithoutNegativeZeros(const Affine& map) {
  return {map.x + 0.0, map.y + 0.0, map.z + 0.0, map.offset + 0.0};
}

}  // namespace

// Looks among a shape's crossings for the one that the tracer found.
class Replica::Search {
 public:
  Search(const Probe::Hit& found, const Vec3d& origin, const Vec3d& direction,
         bool inverted, const std::optional<Transform>& frame)
      : hit_(found),
        origin_(origin),
        direction_(direction),
        sign_(inverted ? -1 : 1),
        frame_(frame),
        slack_(kRounding * MaxComponent(Abs(origin) + Abs(found.point))) {}

  // The ray in the shape's frame, where its direction may have any length.
  Vec3d LocalOrigin() const { return Local(origin_); }
  Vec3d LocalDirection() const {
    return frame_ ? frame_->to_local.Direction(direction_) : direction_;
  }
  Vec3d Local(const Vec3d& point) const {
    return frame_ ? frame_->to_local.Point(point) : point;
  }
  Vec3d At(double distance) const { return origin_ + direction_ * distance; }

  // `local_normal()` must be of unit length if the shape has no frame.
  void Offer(const Vec3d& point, const auto& local_normal) {
    if (is_over_ || !(Length(point - hit_.point) <= slack_)) return;
    Vec3d normal = local_normal();
    if (frame_) normal = Normalize(frame_->to_local.Transposed(normal));
    normal *= sign_;
    // At an edge, the normal tells the faces apart.
    if (!(Dot(normal, hit_.normal) > 1 - kRounding)) return;
    hit_ = {point, normal, hit_.leaf};
    is_over_ = true;
  }

  const Probe::Hit& hit() const { return hit_; }

 private:
  Probe::Hit hit_;
  Vec3d origin_;
  Vec3d direction_;
  double sign_;
  const std::optional<Transform>& frame_;
  double slack_;
  bool is_over_ = false;
};

void Replica::Apply(const Step& step) {
  if (frame_ || !Absorb(step)) Compose(step.ToTransform());
}

void Replica::Compose(const Transform& next) {
  const Transform whole = frame_ ? frame_->Then(next) : next;
  frame_ = {WithoutNegativeZeros(whole.to_world),
            WithoutNegativeZeros(whole.to_local)};
}

Probe::Hit Replica::Refine(const Probe::Hit& found, const Vec3d& origin,
                           const Vec3d& unit_direction, bool inverted) const {
  Search search(found, origin, unit_direction, inverted, frame_);
  Cross(search);
  return search.hit();
}

namespace {

class SphereReplica final : public Replica {
 public:
  explicit SphereReplica(const Sphere& sphere) : sphere_(sphere) {}

 private:
  bool Absorb(const Step& step) override {
    const Vec3d& v = step.vector;
    if (step.keyword == Keyword::kTranslate) {
      sphere_.center += v;
    } else if (step.keyword == Keyword::kRotate) {
      sphere_.center = step.ToTransform().to_world.Point(sphere_.center);
    } else if (step.keyword == Keyword::kScale && v.x == v.y && v.y == v.z) {
      sphere_ = {sphere_.center * v.x, sphere_.radius * Abs(v.x)};
    } else {
      return false;
    }
    return true;
  }

  void Cross(Search& search) const override {
    const Vec3d from = search.LocalOrigin();
    Vec3d along = search.LocalDirection();
    if (frame()) along = Normalize(along);
    const Vec3d to_center = sphere_.center - from;
    const double closest = Dot(to_center, along);
    const double half_chord =
        Sqrt(sphere_.radius * sphere_.radius - Dot(to_center, to_center) +
             closest * closest);
    for (const double t : {closest - half_chord, closest + half_chord}) {
      Vec3d point = from + along * t;
      if (frame()) point = frame()->to_world.Point(point);
      search.Offer(point, [&] {
        const Vec3d outward = search.Local(point) - sphere_.center;
        return frame() ? outward : outward * (1 / sphere_.radius);
      });
    }
  }

  Sphere sphere_;
};

class PlaneReplica final : public Replica {
 public:
  explicit PlaneReplica(const Plane& plane) : plane_(plane) {}

 private:
  bool Absorb(const Step& step) override {
    if (step.keyword == Keyword::kTranslate) {
      plane_.distance += Dot(plane_.normal, step.vector);
    } else if (step.keyword == Keyword::kRotate) {
      plane_.normal = step.ToTransform().to_world.Direction(plane_.normal);
    } else if (step.keyword == Keyword::kScale) {
      const Vec3d normal = plane_.normal / step.vector;
      plane_ = {Normalize(normal), plane_.distance / Length(normal)};
    } else {
      return false;
    }
    return true;
  }

  void Cross(Search& search) const override {
    const double gap =
        plane_.distance - Dot(plane_.normal, search.LocalOrigin());
    search.Offer(search.At(gap / Dot(plane_.normal, search.LocalDirection())),
                 [&] { return plane_.normal; });
  }

  Plane plane_;
};

class BoxReplica final : public Replica {
 public:
  explicit BoxReplica(const Box& box) : box_(box) {}

 private:
  bool Absorb(const Step& step) override {
    const Vec3d& v = step.vector;
    if (step.keyword == Keyword::kTranslate) {
      box_ = {box_.low + v, box_.high + v};
    } else if (step.keyword == Keyword::kScale) {
      box_ = {Min(box_.low * v, box_.high * v),
              Max(box_.low * v, box_.high * v)};
    } else {
      return false;
    }
    return true;
  }

  void Cross(Search& search) const override {
    const Vec3d from = search.LocalOrigin();
    const Vec3d along = search.LocalDirection();
    for (int axis = 0; axis < 3; ++axis) {
      for (const double side : {-1, 1}) {
        const double wall = (side < 0 ? box_.low : box_.high)[axis];
        search.Offer(search.At((wall - from[axis]) / along[axis]), [&] {
          Vec3d normal = {};
          normal[axis] = side;
          return normal;
        });
      }
    }
  }

  Box box_;
};

// In its frame a cylinder is x^2 + y^2 = 1, and a cone x^2 + y^2 = z^2. Both
// run from z = `start_` to 1.
class ConeReplica final : public Replica {
 public:
  explicit ConeReplica(ConeEnds cone)
      : is_cylinder_(cone.base_radius == cone.cap_radius) {
    if (cone.base_radius < cone.cap_radius) {
      std::swap(cone.base, cone.cap);
      std::swap(cone.base_radius, cone.cap_radius);
    }
    const double length = Length(cone.base - cone.cap);
    const Vec3d axis = Normalize(cone.base - cone.cap);
    const double to_tip =
        is_cylinder_
            ? 0
            : cone.cap_radius * length / (cone.base_radius - cone.cap_radius);
    start_ = to_tip / (to_tip + length);
    Compose(Transform::Scaling(
        {cone.base_radius, cone.base_radius, to_tip + length}));
    Compose(Transform::AxisFrame(axis));
    Compose(Transform::Translation(cone.cap - axis * to_tip));
  }

 private:
  void Cross(Search& search) const override {
    const Vec3d from = search.LocalOrigin();
    const double stretch = Length(search.LocalDirection());
    const Vec3d along = Normalize(search.LocalDirection());
    const auto form = [&](const Vec3d& p, const Vec3d& q) {
      return p.x * q.x + p.y * q.y - (is_cylinder_ ? 0 : p.z * q.z);
    };
    const double a = form(along, along);
    const double b = form(from, along);
    const double c = form(from, from) - (is_cylinder_ ? 1 : 0);
    const double root = Sqrt(b * b - a * c);
    for (const double t : {(-b - root) / a, (-b + root) / a}) {
      const Vec3d point = search.At(t / stretch);
      search.Offer(point, [&] {
        const Vec3d local = search.Local(point);
        return Vec3d{local.x, local.y, is_cylinder_ ? 0 : -local.z};
      });
    }
    for (const double side : {-1, 1}) {
      const double t = ((side < 0 ? start_ : 1) - from.z) / along.z;
      search.Offer(search.At(t / stretch), [&] { return Vec3d{0, 0, side}; });
    }
  }

  bool is_cylinder_;
  double start_;
};

}  // namespace

std::shared_ptr<Replica> NewReplica(const Sphere& sphere) {
  return std::make_shared<SphereReplica>(sphere);
}
std::shared_ptr<Replica> NewReplica(const Plane& plane) {
  return std::make_shared<PlaneReplica>(plane);
}
std::shared_ptr<Replica> NewReplica(const Box& box) {
  return std::make_shared<BoxReplica>(box);
}
std::shared_ptr<Replica> NewReplica(const ConeEnds& cone) {
  return std::make_shared<ConeReplica>(cone);
}

}  // namespace tileray
