#include "coordinator/statements/basic_shapes/basic_drafts.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "common/math/bounds.h"
#include "common/math/scalar_math.h"

namespace tileray {
namespace {

// The factor by which `map` changes all lengths, if there is one.
std::optional<double> EvenScale(const Affine& map) {
  const double square = Dot(map.x, map.x);
  // Rounding in a long chain of rotations stays well below this.
  const double tolerance = square * 1e-13;
  for (const double gap :
       {Dot(map.y, map.y) - square, Dot(map.z, map.z) - square,
        Dot(map.x, map.y), Dot(map.y, map.z), Dot(map.z, map.x)}) {
    if (!(Abs(gap) <= tolerance)) return std::nullopt;
  }
  return Sqrt(square);
}

// The axis that `v` lies along, give or take a fraction of its length.
std::optional<int> AxisOf(const Vec3d& v, double tolerance) {
  const Vec3d size = Abs(v);
  const double longest = MaxComponent(size);
  const int axis = size.x == longest ? 0 : size.y == longest ? 1 : 2;
  const double others = size[(axis + 1) % 3] + size[(axis + 2) % 3];
  if (!(others <= longest * tolerance)) return std::nullopt;
  return axis;
}

Vec3d PlaceNormal(const Vec3d& normal, const Transform& placement) {
  return Normalize(placement.to_local.Transposed(normal));
}

// `box` is in the frame whose z runs along `axis` from `origin`.
Bounds AxisFrameExtent(const Bounds& box, const Vec3d& origin,
                       const Vec3d& axis, const Affine& to_world) {
  Affine frame = Transform::AxisFrame(axis).to_world;
  frame.offset = origin;
  return box.Mapped(frame.Then(to_world));
}

template <typename Record>
Record RecordOf(const Record& record) {
  return record;
}

Cone RecordOf(const ConeEnds& ends) {
  const double length = Length(ends.cap - ends.base);
  return {ends.base,       (ends.cap - ends.base) / length,
          length,          ends.base_radius,
          ends.cap_radius, ends.open};
}

template <typename Record, typename Written = Record>
class FoldingDraft : public ShapeDraft {
 public:
  explicit FoldingDraft(const Written& written) : written_(written) {}

  ShapeRef Emit(SceneBuilder& builder) const override {
    return builder.Add(record());
  }
  std::optional<ShapeRef> EmitInWorld(
      SceneBuilder& builder, const Transform& placement) const override {
    if (placement.IsIdentity()) return builder.Add(record());
    const std::optional<Record> folded = Fold(placement);
    if (!folded) return std::nullopt;
    return builder.Add(*folded);
  }

  const Written& written() const { return written_; }

 protected:
  Record record() const { return RecordOf(written_); }

 private:
  // The record in world space, if there is one.
  virtual std::optional<Record> Fold(const Transform& placement) const = 0;

  Written written_;
};

class SphereDraft final : public FoldingDraft<Sphere> {
 public:
  using FoldingDraft::FoldingDraft;

  std::optional<Sphere> Fold(const Transform& placement) const override {
    const Sphere& sphere = record();
    const std::optional<double> scale = EvenScale(placement.to_world);
    if (!scale) return std::nullopt;
    return Sphere{placement.to_world.Point(sphere.center),
                  sphere.radius * *scale};
  }
  Bounds Extent(const Affine& to_world) const override {
    const double reach = record().radius * Length(to_world.x);
    return Bounds::Around(to_world.Point(record().center),
                          {reach, reach, reach});
  }
  bool FollowsSimilarities() const override { return true; }
  // A negative radius turns the box inside out.
  BoxOverflow GetBoxOverflow() const override {
    return written().radius < 0 ? BoxOverflow::kHits : BoxOverflow::kNothing;
  }
  bool IsBoxedOnlyByTree() const override { return true; }
  bool ConvexAndHolds(const Vec3d& point) const override {
    return Length(point - record().center) <= record().radius;
  }
};

class PlaneDraft final : public FoldingDraft<Plane> {
 public:
  using FoldingDraft::FoldingDraft;

  std::optional<Plane> Fold(const Transform& placement) const override {
    const Plane& plane = record();
    const Vec3d normal = PlaceNormal(plane.normal, placement);
    const Vec3d point = placement.to_world.Point(plane.normal * plane.distance);
    return Plane{normal, Dot(normal, point)};
  }
  Bounds Extent(const Affine& /*to_world*/) const override {
    return Bounds::Everything();
  }
  bool IsBoxedOnlyByTree() const override { return true; }
  std::shared_ptr<const ShapeDraft> Complement() const override {
    return NewDraft(Plane{-record().normal, -record().distance});
  }
  Bounds Narrow(const Bounds& box, const Bounds& /*extent*/,
                const Transform& placement, bool inverted) const override {
    const Plane plane = *Fold(placement);
    const std::optional<int> axis = AxisOf(plane.normal, kEpsilon);
    if (!axis) return box;
    Bounds half = Bounds::Everything();
    Vec3d& side = (plane.normal[*axis] > 0) != inverted ? half.high : half.low;
    side[*axis] = plane.distance * plane.normal[*axis];
    return box.Overlap(half);
  }
};

class BoxDraft final : public FoldingDraft<Box> {
 public:
  using FoldingDraft::FoldingDraft;

  std::optional<Box> Fold(const Transform& placement) const override {
    const Box& box = record();
    const Affine& map = placement.to_world;
    for (const Vec3d& edge : {map.x, map.y, map.z}) {
      if (!AxisOf(edge, 1e-15)) return std::nullopt;
    }
    const Vec3d a = map.Point(box.low);
    const Vec3d b = map.Point(box.high);
    return Box{Min(a, b), Max(a, b)};
  }
  // POV-Ray scales the corners and sorts them, so the map is not mirrored.
  bool IsMappedInWorld(const Transform& placement) const override {
    const Affine& map = placement.to_world;
    return AxisOf(map.x, 0) == 0 && AxisOf(map.y, 0) == 1 &&
           AxisOf(map.z, 0) == 2;
  }
  Bounds Extent(const Affine& to_world) const override {
    return Bounds{record().low, record().high}.Mapped(to_world);
  }
  bool IsBoxedOnlyByTree() const override { return true; }
  bool ConvexAndHolds(const Vec3d& point) const override {
    return MinComponent(Min(point - record().low, record().high - point)) >=
           -kEpsilon;
  }
};

class ConeDraft final : public FoldingDraft<Cone, ConeEnds> {
 public:
  using FoldingDraft::FoldingDraft;

  std::optional<Cone> Fold(const Transform& placement) const override {
    Cone cone = record();
    const std::optional<double> scale = EvenScale(placement.to_world);
    if (!scale) return std::nullopt;
    cone.base = placement.to_world.Point(cone.base);
    cone.axis = Normalize(placement.to_world.Direction(cone.axis));
    cone.length *= *scale;
    cone.base_radius *= *scale;
    cone.cap_radius *= *scale;
    return cone;
  }
  Bounds Extent(const Affine& to_world) const override {
    const Cone& cone = record();
    const double radius = Max(cone.base_radius, cone.cap_radius);
    // The frame starts at the cap, unless that is the wider end.
    const bool widens = cone.cap_radius > cone.base_radius;
    return AxisFrameExtent(
        {{-radius, -radius, 0}, {radius, radius, cone.length}},
        widens ? cone.base : cone.base + cone.axis * cone.length,
        widens ? cone.axis : -cone.axis, to_world);
  }
  BoxOverflow GetBoxOverflow() const override {
    return written().base_radius + written().cap_radius < 0
               ? BoxOverflow::kHits
               : BoxOverflow::kNothing;
  }
  bool ConvexAndHolds(const Vec3d& point) const override {
    const Cone& cone = record();
    const double along = Dot(point - cone.base, cone.axis);
    const double radius =
        std::lerp(cone.base_radius, cone.cap_radius, along / cone.length);
    return cone.open == 0 && along >= 0 && along <= cone.length &&
           Length(point - cone.base - cone.axis * along) <= radius;
  }
};

class DiscDraft final : public FoldingDraft<Disc> {
 public:
  using FoldingDraft::FoldingDraft;

  std::optional<Disc> Fold(const Transform& placement) const override {
    const Disc& disc = record();
    const std::optional<double> scale = EvenScale(placement.to_world);
    if (!scale) return std::nullopt;
    return Disc{placement.to_world.Point(disc.center),
                PlaceNormal(disc.normal, placement), disc.radius * *scale,
                disc.hole_radius * *scale};
  }
  Bounds Extent(const Affine& to_world) const override {
    const Disc& disc = record();
    return AxisFrameExtent(
        Bounds::Around({0, 0, 0}, {disc.radius, disc.radius, 0.001}),
        disc.center, disc.normal, to_world);
  }
  BoxOverflow GetBoxOverflow() const override { return BoxOverflow::kPoints; }
};

Vec3d FlatNormal(const CornerVectors& corners) {
  return Cross(corners[2] - corners[0], corners[1] - corners[0]);
}

// Whether POV-Ray 3.7 exchanges the first two corners of a lone triangle, so
// that the next transform flips its normal.
bool TurnsOver(const CornerVectors& corners) {
  const Vec3d normal = FlatNormal(corners);
  const Vec3d size = Abs(normal);
  if (size.x > size.y && size.x > size.z) return normal.x > 0;
  return size.y > size.z ? normal.y < 0 : normal.z > 0;
}

ShapeRef EmitTriangle(SceneBuilder& builder, const CornerVectors& corners,
                      const std::optional<CornerVectors>& normals) {
  Triangle triangle = {corners[0], corners[1], corners[2]};
  if (normals) triangle.normals = builder.AddAll<Vec3d>(*normals);
  return builder.Add(triangle);
}

void ExchangeFirstTwo(CornerVectors& corners,
                      std::optional<CornerVectors>& normals) {
  std::swap(corners[0], corners[1]);
  if (normals) std::swap((*normals)[0], (*normals)[1]);
}

class TriangleDraft : public ShapeDraft {
 public:
  TriangleDraft(const CornerVectors& corners, bool turns_over)
      : corners_(corners), turns_over_(turns_over) {}

  ShapeRef Emit(SceneBuilder& builder) const override {
    return EmitTriangle(builder, corners_, Normals());
  }
  std::optional<ShapeRef> EmitInWorld(
      SceneBuilder& builder, const Transform& placement) const override {
    if (placement.IsIdentity()) return Emit(builder);
    CornerVectors corners = corners_;
    std::optional<CornerVectors> normals = Normals();
    if (turns_over_) ExchangeFirstTwo(corners, normals);
    for (Vec3d& corner : corners) corner = placement.to_world.Point(corner);
    if (normals) {
      for (Vec3d& normal : *normals) normal = PlaceNormal(normal, placement);
    }
    return EmitTriangle(builder, corners, normals);
  }
  Bounds Extent(const Affine& to_world) const override {
    Bounds box;
    for (const Vec3d& corner : corners_) box.Add(to_world.Point(corner));
    return box;
  }
  bool IsBoxedOnlyByTree() const override { return true; }
  bool IsSolid() const override { return false; }

 private:
  virtual std::optional<CornerVectors> Normals() const { return std::nullopt; }

  CornerVectors corners_;
  bool turns_over_;
};

class SmoothTriangleDraft final : public TriangleDraft {
 public:
  SmoothTriangleDraft(const CornerVectors& corners,
                      const CornerVectors& normals, bool turns_over)
      : TriangleDraft(corners, turns_over), normals_(normals) {}

 private:
  std::optional<CornerVectors> Normals() const override { return normals_; }

  CornerVectors normals_;
};

}  // namespace

std::optional<SimpleSolid> AsSimpleSolid(const ShapeDraft& draft) {
  std::optional<SimpleSolid> solid;
  const auto take = [&](const auto* simple) {
    if (simple != nullptr) solid = simple->written();
  };
  take(dynamic_cast<const SphereDraft*>(&draft));
  take(dynamic_cast<const PlaneDraft*>(&draft));
  take(dynamic_cast<const BoxDraft*>(&draft));
  take(dynamic_cast<const ConeDraft*>(&draft));
  return solid;
}

std::shared_ptr<const ShapeDraft> NewDraft(const Sphere& sphere) {
  return std::make_shared<SphereDraft>(sphere);
}
std::shared_ptr<const ShapeDraft> NewDraft(const Plane& plane) {
  return std::make_shared<PlaneDraft>(plane);
}
std::shared_ptr<const ShapeDraft> NewDraft(const Box& box) {
  return std::make_shared<BoxDraft>(box);
}
std::shared_ptr<const ShapeDraft> NewDraft(const ConeEnds& cone) {
  return std::make_shared<ConeDraft>(cone);
}
std::shared_ptr<const ShapeDraft> NewDraft(const Disc& disc) {
  return std::make_shared<DiscDraft>(disc);
}

std::shared_ptr<const ShapeDraft> NewTriangleDraft(
    const CornerVectors& corners, const std::optional<CornerVectors>& normals,
    bool for_povray_38) {
  const bool turns_over = !for_povray_38 && TurnsOver(corners);
  const Vec3d flat = FlatNormal(corners);
  if (!(Dot(flat, flat) > 0)) return EmptyDraft::Sheet(corners);
  if (!normals) return std::make_shared<TriangleDraft>(corners, turns_over);
  const double side = Dot(flat, (*normals)[0]);
  const auto on_that_side = [&](const Vec3d& normal) {
    return Dot(flat, normal) * side > 0;
  };
  if (!std::ranges::all_of(*normals, on_that_side)) {
    return EmptyDraft::Sheet(corners);
  }
  return std::make_shared<SmoothTriangleDraft>(corners, *normals, turns_over);
}

}  // namespace tileray
