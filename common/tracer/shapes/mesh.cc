#include <limits>

#include "common/scene/basic_shapes.h"
#include "common/system/parallel.h"
#include "common/tracer/accel/bvh.h"
#include "common/tracer/accel/largest_axis.h"
#include "common/tracer/accel/shaft.h"
#include "common/tracer/shapes/basic_shapes.h"
#include "common/tracer/shapes/table_of_shapes.h"
#include "common/tracer/shapes/triangle.h"

namespace tileray {
namespace {

using Corners = Mesh::Corners;

// Shears space so that a direction becomes +z.
class ParallelView {
 public:
  ParallelView() = default;
  TILERAY_INLINE ParallelView(const Vec3d& direction, const Bounds& box)
      : axis_(LargestAxis(Abs(direction))) {
    const Vec3d turned = Turned(direction);
    const double inverse = 1 / turned.z;
    shear_ = {turned.x * inverse, turned.y * inverse, inverse};
    const Vec3d center = (box.low + box.high) * 0.5;
    const double rounding = 1e-9 * MaxComponent(Max(-box.low, box.high));
    const Vec3d half = Turned(box.high - center) + rounding;
    center_ = Of(center);
    reach_ = Vec3d{half.x, half.y, 0} + Abs(shear_) * half.z;
  }

  template <typename T>
  TILERAY_INLINE Vec3<T> Of(const Vec3<T>& point) const {
    const auto [x, y, z] = Turned(point);
    return {x - shear_.x * z, y - shear_.y * z, shear_.z * z};
  }

  // Whether the box may lie ahead of points that are already in view.
  TILERAY_INLINE Mask MaySeeBox(const Vec3<Double>& points) const {
    const Vec3<Double> gap = points - center_;
    return (Abs(gap.x) <= reach_.x) & (Abs(gap.y) <= reach_.y) &
           (gap.z <= reach_.z);
  }

 private:
  template <typename T>
  TILERAY_INLINE Vec3<T> Turned(const Vec3<T>& v) const {
    if (axis_ == 0) return {v.y, v.z, v.x};
    if (axis_ == 1) return {v.z, v.x, v.y};
    return v;
  }

  int axis_;
  Vec3d shear_;
  Vec3d center_, reach_;  // Of the box, in view.
};

// The points that have a triangle more than `least_depth` ahead, along +z.
// Faces that share an edge get exactly opposite areas for it, and a point on it
// counts as moved a little along x and far less along y. So a line crosses just
// one of two neighbours, and both or neither where they fold back.
TILERAY_INLINE Mask Covers(const Vec3d& a, const Vec3d& b, const Vec3d& c,
                           const Vec3<Double>& points, double least_depth,
                           Mask lanes) {
  struct Side {
    Double area;
    Mask is_left;
  };
  const auto side = [&](const Vec3d& from,
                        const Vec3d& to) __attribute__((always_inline)) {
    const Double area = Cross(from - points, to - points).z;
    const bool wins_tie = from.y > to.y || (from.y == to.y && to.x > from.x);
    return Side{area,
                area > (wins_tie ? -std::numeric_limits<double>::min() : 0)};
  };
  const Side facing_a = side(b, c);
  const Side facing_b = side(c, a);
  const Side facing_c = side(a, b);
  lanes &= !((facing_a.is_left ^ facing_b.is_left) |
             (facing_a.is_left ^ facing_c.is_left));
  if (None(lanes)) return lanes;
  const Double depth =
      (facing_a.area * a.z + facing_b.area * b.z + facing_c.area * c.z) /
      (facing_a.area + facing_b.area + facing_c.area);
  return lanes & (depth - points.z > least_depth);
}

// A hit's part is its face, and its u and v are as in TriangleHits.
class Meshes final : public TableOfShapes<Mesh> {
 public:
  explicit Meshes(const Stage& stage)
      : TableOfShapes(stage), scene_(stage.scene) {
    const std::span<const Mesh> meshes = scene_.All<Mesh>();
    size_t faces = 1;
    for (const Mesh& mesh : meshes) faces += mesh.faces.count;
    const int threads = ThreadsFor(faces, stage.threads);
    trees_.resize(meshes.size());
    ParallelFor(meshes.size(), threads, [&](size_t i) {
      // Each has its share of the threads, so that all finish together.
      const size_t share = size_t{meshes[i].faces.count} * threads / faces + 1;
      trees_[i] = BuildTree(meshes[i], static_cast<int>(share));
    });
  }

  Mask Intersect(uint32_t shape, const Rays& rays, const Stretch& stretch,
                 Mask lanes, ShapeHits& hits) const override {
    const double first_after = record(shape).first_hit_after;
    Stretch left = {first_after > 0 ? first_after : stretch.after,
                    stretch.before};
    hits.part = kNoIndex;
    ForEachHit(
        shape, rays, left, lanes, [&](uint32_t face, const TriangleHits& met) {
          const Mask better =
              met.lanes & ((met.distance < left.before) | (hits.part > face));
          left.before = Select(better, met.distance, left.before);
          hits.part = Select(better, UInt(face), hits.part);
          hits.u = Select(better, Float(met.u), hits.u);
          hits.v = Select(better, Float(met.v), hits.v);
        });
    hits.distance = left.before;
    return (hits.part != kNoIndex) & (hits.distance > stretch.after);
  }

  Mask Blocks(uint32_t shape, const Rays& rays, const Stretch& stretch,
              Mask lanes) const override {
    if (record(shape).first_hit_after > 0) {
      return TableOfShapes::Blocks(shape, rays, stretch, lanes);
    }
    Mask clear = lanes;
    ForEachHit</*kNearFirst=*/false>(
        shape, rays, stretch, clear,
        [&](uint32_t, const TriangleHits& met) { clear ^= met.lanes; });
    return lanes ^ clear;
  }

  Mask MayBlock(uint32_t shape, const Shaft& shaft, Mask lanes) const override {
    const Mesh& mesh = record(shape);
    Mask clear = lanes;
    trees_[shape].faces.VisitWhere(
        [&](const BvhNode& node, int slot) { return shaft.Meets(node, slot); },
        clear,
        [&](uint32_t face, Mask near) {
          const auto [a, b, c] =
              CornerPoints(scene_[mesh.vertices], scene_[mesh.faces][face]);
          const Vec3d normal = FlatNormal(a, b, c);
          clear ^= near & shaft.Crosses(normal, Dot(normal, a));
        });
    return lanes ^ clear;
  }

  bool IsSolid(uint32_t shape) const override {
    return record(shape).inside_vector != Vec3d{0, 0, 0};
  }

  Mask Inside(uint32_t shape, const Vec3<Double>& points,
              const Transform* placement, Mask lanes) const override {
    if (!IsSolid(shape)) return Mask(false);
    Vec3d direction = record(shape).inside_vector;
    if (placement != nullptr)
      direction = placement->to_local.Direction(direction);
    const ParallelView view =
        placement == nullptr ? trees_[shape].view
                             : ParallelView(direction, trees_[shape].bounds);
    const Vec3<Double> seen = view.Of(points);
    lanes &= view.MaySeeBox(seen);
    if (None(lanes)) return lanes;

    const std::span<const Corners> faces = scene_[record(shape).faces];
    const std::span<const Vec3f> vertices = scene_[record(shape).vertices];
    const double least_depth = 1e-6 / Length(direction);
    Mask odd(false);
    const auto count = [&](uint32_t face, Mask near) {
      const auto [a, b, c] = CornerPoints(vertices, faces[face]);
      odd ^=
          Covers(view.Of(a), view.Of(b), view.Of(c), seen, least_depth, near);
    };
    constexpr size_t kFewFaces = 8;
    if (faces.size() <= kFewFaces) {
      for (uint32_t face = 0; face < faces.size(); ++face) count(face, lanes);
    } else {
      trees_[shape].faces.Traverse</*kNearFirst=*/false>(
          {points, Normalize(direction)}, {0, kMissDistance}, lanes, count);
    }
    return odd;
  }
  // An open mesh casts its inside along the vector without end.
  bool InsideEscapesBounds(uint32_t shape) const override {
    return IsSolid(shape);
  }

  Vec3<Double> Normal(uint32_t shape, const ShapePoints& at,
                      Mask lanes) const override {
    const Mesh& mesh = record(shape);
    Vec3<Double> normal = Vec3d{0, 0, 1};
    ForEachDistinct(at.part, lanes, [&](uint32_t face, Mask same) {
      if (const Corners* corners = Find(mesh.face_normals, face)) {
        const auto [a, b, c] = CornerPoints(scene_[mesh.normals], *corners);
        normal = Select(same, BlendCorners(a, b, c, Double(at.u), Double(at.v)),
                        normal);
      } else {
        const auto [a, b, c] =
            CornerPoints(scene_[mesh.vertices], scene_[mesh.faces][face]);
        normal = Select(same, Vec3<Double>(FlatNormal(a, b, c)), normal);
      }
    });
    return normal;
  }

  std::optional<Vec2<Double>> Uv(uint32_t shape, const ShapePoints& at,
                                 Mask lanes) const override {
    const Mesh& mesh = record(shape);
    const std::span<const Vec2f> uvs = scene_[mesh.uvs];
    Vec2<Double> uv = {0, 0};
    for (const int lane : EachLane(lanes)) {
      const Corners* corners = Find(mesh.face_uvs, at.part[lane]);
      if (corners == nullptr) continue;
      const Vec2f a = uvs[corners->x], b = uvs[corners->y], c = uvs[corners->z];
      const double u = at.u[lane], v = at.v[lane];
      uv.x.Set(lane, BlendCorners<double>(a.x, b.x, c.x, u, v));
      uv.y.Set(lane, BlendCorners<double>(a.y, b.y, c.y, u, v));
    }
    return uv;
  }

  std::vector<Id<Texture>> OwnTextures(uint32_t shape) const override {
    std::vector<Id<Texture>> textures;
    for (const TextureMember& member : scene_[record(shape).textures]) {
      textures.push_back(member.texture);
    }
    return textures;
  }

  void ShareTextures(uint32_t shape, const ShapePoints& at, Mask lanes,
                     std::vector<TextureShare>& shares) const override {
    const Mesh& mesh = record(shape);
    const std::span<const TextureMember> list = scene_[mesh.textures];
    Vec3<UInt> textures = {kNoIndex, kNoIndex, kNoIndex};
    ForEachDistinct(at.part, lanes, [&](uint32_t face, Mask same) {
      if (const Corners* corners = Find(mesh.face_textures, face)) {
        const Vec3<UInt> ids = {list[corners->x].texture.index,
                                list[corners->y].texture.index,
                                list[corners->z].texture.index};
        textures = Select(same, ids, textures);
      }
    });
    const Mask blended =
        lanes & ((textures.x != textures.y) | (textures.x != textures.z));
    shares.push_back({lanes, textures.x, Select(blended, 1 - at.u - at.v, 1)});
    if (None(blended)) return;
    shares.push_back({blended, textures.y, at.u});
    shares.push_back({blended, textures.z, at.v});
  }

  Bounds SurfaceBounds(uint32_t shape) const override {
    return trees_[shape].bounds;
  }

 private:
  struct Tree {
    Bvh faces;
    Bounds bounds;
    ParallelView view;  // Along the inside vector, if the mesh is not moved.
  };

  static Vec3<Vec3d> CornerPoints(std::span<const Vec3f> list,
                                  const Corners& corners) {
    return {Convert<double>(list[corners.x]), Convert<double>(list[corners.y]),
            Convert<double>(list[corners.z])};
  }

  // Null if the face has no entry in this optional list.
  const Corners* Find(Range<Corners> list, uint32_t face) const {
    if (list.count == 0) return nullptr;
    const Corners& corners = scene_[list][face];
    return corners.x == kNoIndex ? nullptr : &corners;
  }

  template <bool kNearFirst = true, typename OnHit>
  void ForEachHit(uint32_t shape, const Rays& rays, const Stretch& stretch,
                  const Mask& lanes, const OnHit& on_hit) const {
    const std::span<const Corners> faces = scene_[record(shape).faces];
    const std::span<const Vec3f> vertices = scene_[record(shape).vertices];
    trees_[shape].faces.Traverse<kNearFirst>(
        rays, stretch, lanes, [&](uint32_t face, Mask near) {
          const auto [a, b, c] = CornerPoints(vertices, faces[face]);
          TriangleHits met = IntersectTriangle(rays, a, b, c);
          met.lanes &= near & stretch.Holds(met.distance);
          if (Any(met.lanes)) on_hit(face, met);
        });
  }

  Tree BuildTree(const Mesh& mesh, int threads) const {
    const std::span<const Corners> faces = scene_[mesh.faces];
    const std::span<const Vec3f> vertices = scene_[mesh.vertices];
    Bounds whole;
    const auto bounds_of = [&](uint32_t face) {
      const auto [a, b, c] = CornerPoints(vertices, faces[face]);
      const Bounds bounds = {Min(Min(a, b), c), Max(Max(a, b), c)};
      whole.Add(bounds);
      return bounds;
    };
    Bvh tree(mesh.faces.count, bounds_of, threads);
    return {std::move(tree), whole, ParallelView(mesh.inside_vector, whole)};
  }

  const Scene& scene_;
  std::vector<Tree> trees_;
};

}  // namespace

std::unique_ptr<Shapes> MakeMeshes(const Stage& stage) {
  return std::make_unique<Meshes>(stage);
}

}  // namespace tileray
