// Works out what each object is, and where.

#include <algorithm>
#include <memory>
#include <vector>

#include "common/scene/basic_shapes.h"
#include "common/tracer/geometry/assembly.h"
#include "common/tracer/geometry/geometry.h"
#include "common/tracer/geometry/instances.h"
#include "common/tracer/patterns/textures.h"

namespace tileray {
namespace {

// The box of the points p with Dot(normal, p) <= distance.
Bounds HalfSpace(const Vec3d& normal, double distance) {
  Bounds bounds = Bounds::Everything();
  for (int axis = 0; axis < 3; ++axis) {
    if (normal[(axis + 1) % 3] != 0 || normal[(axis + 2) % 3] != 0) continue;
    (normal[axis] > 0 ? bounds.high : bounds.low)[axis] =
        (distance + 2 * kEpsilon) / normal[axis];
  }
  return bounds;
}

}  // namespace

Geometry::Geometry(const Stage& stage)
    : stage_(stage),
      scene_(stage.scene),
      objects_(scene_.All<Object>()),
      traits_(objects_.size()),
      groups_(scene_.All<Group>().size()),
      limits_(scene_.All<Limits>().size()) {}

Geometry::~Geometry() = default;

void Geometry::Build() {
  ShapesFactories factories = {};
  AddBasicShapes(factories);
  AddCurvedShapes(factories);
  for (TableId table = 0; table < kTableCount; ++table) {
    if (factories[table] != nullptr && !scene_.table(table).bytes().empty()) {
      shapes_[table] = factories[table](stage_);
    }
  }
  if (!scene_.All<Prototype>().empty()) {
    shapes_[Prototype::kTable] = std::make_unique<Instances>(scene_, *this);
  }
  center_ = FindCenter();
  for (uint32_t index = 0; index < objects_.size(); ++index) Prepare({index});
  world_ = Assemble({.members = stage_.world.objects});
  for (const Id<Object> member : world_->members) {
    NoteCutFaces(member, {});
    if (AnyHas(Object::kJoinsPrevious) &&
        (scene_[member].flags & Object::kJoinsPrevious) == 0) {
      union_starts_.push_back(member.index);
    }
  }
}

const Instances& Geometry::instances() const {
  return static_cast<const Instances&>(*shapes_[Prototype::kTable]);
}

Vec3d Geometry::FindCenter() const {
  constexpr size_t kSamples = 64;
  std::vector<Vec3d> corners;
  for (size_t i = 0; i < objects_.size(); i += objects_.size() / kSamples + 1) {
    // These have no extent yet.
    const TableId table = objects_[i].shape_table;
    if (table == Group::kTable || table == Prototype::kTable) continue;
    const Bounds box = LeafExtent({static_cast<uint32_t>(i)}).surface;
    if (box.IsFinite() && !box.IsEmpty()) corners.push_back(box.low);
  }
  Vec3d median = {0, 0, 0};
  for (int axis = 0; axis < 3 && !corners.empty(); ++axis) {
    std::ranges::sort(corners, {},
                      [axis](const Vec3d& it) { return it[axis]; });
    median[axis] = corners[corners.size() / 2][axis];
  }
  return Length(median) > 100 ? median : Vec3d{0, 0, 0};
}

void Geometry::Prepare(Id<Object> id) {
  if ((traits_[id.index] & kPrepared) != 0) return;
  const Object& object = scene_[id];
  all_flags_ |= object.flags;
  if (const Limits* limits = scene_.Find(object.limits)) {
    for (const Range<Member> list : {limits->clipped_by, limits->bounded_by}) {
      for (const Member& member : scene_[list]) Prepare(member.object);
    }
    limits_[object.limits.index] = PrepareLimits(*limits);
  }
  if (object.shape_table != Group::kTable) {
    traits_[id.index] =
        kPrepared | kOneInterior | LeafTraits(object) | FormOf(object);
    return;
  }
  const Group& group = scene_[Id<Group>{object.shape}];
  uint8_t traits =
      kPrepared | kOpaque | kOneInterior | kUntextured | kOpaqueWhereTextured;
  for (const Member& member : scene_[group.members]) {
    Prepare(member.object);
    traits &= traits_[member.object.index];
    if (scene_[member.object].interior_identity != object.interior_identity)
      traits &= ~kOneInterior;
  }
  if (groups_[object.shape] == nullptr) groups_[object.shape] = Assemble(group);
  traits_[id.index] = traits;
}

uint8_t Geometry::LeafTraits(const Object& object) {
  const Surface& surface = scene_[object.surface];
  const auto lets_through = [&](const PlacedTexture& placed) {
    return placed.texture && !stage_.textures->Traits(placed.texture).opaque;
  };
  uint8_t traits = ShapeTraits(object);
  if (lets_through(surface.outside) || lets_through(surface.inside))
    traits &= ~kOpaque;
  if ((traits & kOpaque) != 0) traits |= kOpaqueWhereTextured;
  if (surface.outside.texture) return traits;
  if (!surface.inside.texture && (traits & kOwnTextures) == 0)
    traits |= kUntextured;
  return traits & ~kOpaque;
}

uint8_t Geometry::ShapeTraits(const Object& object) {
  if (object.shape_table == Prototype::kTable) {
    const Id<Object> whole = scene_[Id<Prototype>{object.shape}].whole;
    Prepare(whole);
    const uint8_t parts = traits_[whole.index];
    return ((parts & kOpaqueWhereTextured) != 0 ? kOpaque : 0) |
           ((parts & kUntextured) != 0 ? 0 : kOwnTextures);
  }
  const std::pair key(object.shape_table, object.shape);
  const auto known = textured_shapes_.find(key);
  if (known != textured_shapes_.end()) return known->second;
  const std::vector<Id<Texture>> own = shapes(object).OwnTextures(object.shape);
  const bool opaque = std::ranges::all_of(own, [&](Id<Texture> texture) {
    return stage_.textures->Traits(texture).opaque;
  });
  const uint8_t traits = (opaque ? kOpaque : 0) |
                         (own.empty() ? 0 : kOwnTextures) |
                         (shapes(object).IsSolid(object.shape) ? 0 : kSheet);
  constexpr size_t kTexturesWorthRemembering = 16;
  if (own.size() >= kTexturesWorthRemembering) textured_shapes_[key] = traits;
  return traits;
}

uint16_t Geometry::FormOf(const Object& leaf) const {
  const TableId table = leaf.shape_table;
  if (table == Plane::kTable || table == Triangle::kTable ||
      table == Disc::kTable) {
    return kFlat;
  }
  const bool is_inside_out =
      (leaf.flags & Object::kInverted) != 0 ||
      (table == Sphere::kTable && scene_[Id<Sphere>{leaf.shape}].radius < 0);
  return !is_inside_out && shapes(leaf).IsConvex(leaf.shape) ? kConvex : 0;
}

Bounds Geometry::SurfaceBounds(Id<Object> object) const {
  const Bounds surface = ExtentOf(object).surface;
  if (surface.IsFinite()) return surface;
  const Bounds gate = GateOf(object);
  return gate.IsFinite() ? gate : surface;
}

Bounds Geometry::GateOf(Id<Object> id) const {
  if (const Limits* limits = scene_.Find(scene_[id].limits)) {
    for (const Member& bound : scene_[limits->bounded_by]) {
      Extent extent = ExtentOf(bound.object);
      extent.surface.Add(extent.inside);
      if (extent.surface.IsFinite()) return extent.surface;
    }
  }
  return Bounds::Everything();
}

Geometry::Extent Geometry::LeafExtent(Id<Object> id) const {
  const Object& object = scene_[id];
  const Shapes& kind = shapes(object);
  const Transform* placement = scene_.Find(object.transform);
  const Bounds surface =
      placement == nullptr
          ? kind.SurfaceBounds(object.shape)
          : kind.PlacedBounds(object.shape, placement->to_world);

  Extent extent = {surface, surface, Bounds::Everything()};
  if ((traits_[id.index] & kSheet) != 0) return extent;
  if (object.shape_table == Plane::kTable && placement == nullptr) {
    const Plane& plane = scene_[Id<Plane>{object.shape}];
    extent.inside = HalfSpace(plane.normal, plane.distance);
    extent.outside = HalfSpace(-plane.normal, -plane.distance);
    extent.surface = extent.inside.Overlap(extent.outside);
  } else if (kind.InsideEscapesBounds(object.shape)) {
    extent.inside = Bounds::Everything();
  }
  if ((object.flags & Object::kInverted) != 0) {
    std::swap(extent.inside, extent.outside);
  }
  return extent;
}

Geometry::Extent Geometry::ExtentOf(Id<Object> id) const {
  const Object& object = scene_[id];
  Extent extent = object.shape_table == Group::kTable
                      ? groups_[object.shape]->extent
                      : LeafExtent(id);
  if (const Limits* limits = scene_.Find(object.limits)) {
    extent.surface = extent.surface.Overlap(limits->box);
    for (const Member& member : scene_[limits->clipped_by]) {
      const Extent clip = ExtentOf(member.object);
      extent.surface = extent.surface.Overlap(clip.inside);
      extent.inside = extent.inside.Overlap(clip.inside);
      extent.outside.Add(clip.outside);
    }
  }
  return extent;
}

void Geometry::NoteCutFaces(Id<Object> id, Id<Object> solid) {
  const Object& object = scene_[id];
  if (object.shape_table == Group::kTable) {
    const Group& group = scene_[Id<Group>{object.shape}];
    if (!solid && group.operation != Group::Operation::kUnion) solid = id;
    for (const Member& member : scene_[group.members]) {
      NoteCutFaces(member.object, solid);
    }
  } else if (solid && !scene_[object.surface].outside.texture) {
    cut_from_.resize(objects_.size());
    cut_from_[id.index] = solid;
  }
}

}  // namespace tileray
