// A scene's objects, ready for rays. Everything here is in world space.

#ifndef COMMON_TRACER_GEOMETRY_GEOMETRY_H_
#define COMMON_TRACER_GEOMETRY_GEOMETRY_H_

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "common/math/bounds.h"
#include "common/math/lanes.h"
#include "common/math/vec.h"
#include "common/scene/objects.h"
#include "common/tracer/core/rays.h"
#include "common/tracer/core/stage.h"
#include "common/tracer/core/upward_calls.h"
#include "common/tracer/shapes/shapes.h"

namespace tileray {

class BoxRays;
struct Candidates;
class ConvexRegion;
class Instances;
class RayBounds;
class SnugBound;

struct Hits : ShapeHits {
  UInt object = kNoIndex;  // The leaf that was hit, if any.
  // A leaf whose surface touches that one's at the hit, and which a ray that
  // goes on must cross as well.
  UInt twin = kNoIndex;
};

// Which rays look: objects with any of these flags are not there for them.
using HiddenFlags = uint32_t;
// Hides every object that no light passes.
inline constexpr HiddenFlags kHideOpaque = 1 << 16;

// The outcome of looking along shadow rays.
struct Occlusion {
  Mask blocked;   // Something opaque is in the way.
  Mask filtered;  // Something else is, and `first_filter` is the nearest.
  std::optional<Hits> first_filter;
};

class Geometry final : public InsideTest {
 public:
  explicit Geometry(const Stage& stage);
  ~Geometry() override;

  // Separate from construction, since shapes may ask about earlier objects.
  void Build();

  // What a stream of rays may meet, which start in one box and have their unit
  // directions in another. False if it is too much to list.
  bool FindCandidates(const Bounds& origins, const Bounds& directions,
                      Candidates& found) const;
  // Whether such a stream, with directions of any length, surely meets nothing.
  bool IsClear(const Bounds& origins, const Bounds& directions) const;
  // As FindCandidates, what may cast a shadow from one box on another.
  bool FindBlockers(const Bounds& points, const Bounds& light,
                    Candidates& found) const;

  // The first hits on the whole scene. Of equal ones, see ties.cc.
  Mask Intersect(const Rays& rays, const Stretch& stretch, Mask lanes,
                 HiddenFlags hidden, Hits& hits,
                 const Candidates* among = nullptr) const;
  // The same on one object.
  Mask Intersect(Id<Object> object, const Rays& rays, const Stretch& stretch,
                 Mask lanes, Hits& hits) const;

  // The lanes that have any such hit.
  Mask Blocks(Id<Object> object, const Rays& rays, const Stretch& stretch,
              Mask lanes) const;

  // The first hits on the top-level objects that have a part with that
  // interior.
  Mask IntersectOwners(const UInt& interior_identities, const Rays& rays,
                       const Stretch& stretch, Mask lanes, Hits& hits) const;

  // For rays that go on from hits with these twins, which may be kNoIndex:
  // replaces `hits` by those on the twins, and says where.
  TILERAY_INLINE Mask MeetTwins(const Rays& rays, const UInt& twins, Mask lanes,
                                Hits& hits) const {
    lanes &= twins != kNoIndex;
    return Any(lanes) ? HitAtStart(rays, twins, lanes, hits) : lanes;
  }

  // A top-level leaf that is `exempt` is passed over.
  void Occlude(const Rays& rays, const Stretch& stretch, Mask lanes,
               Occlusion& occlusion, const UInt& exempt = kNoIndex,
               const Candidates* among = nullptr) const;
  // The lanes for which Occlude might find something on some line of the shaft.
  Mask MayBlock(const Shaft& shaft, Mask lanes) const;
  // The same of some candidates. Those that might are `found`.
  Mask MayBlock(const Shaft& shaft, const UInt& exempt, Mask lanes,
                const Candidates& among, Candidates& found) const;
  // The same of one object.
  Mask MayBlock(Id<Object> object, const Shaft& shaft, Mask lanes) const;

  Mask Inside(Id<Object> object, const Vec3<Double>& points,
              Mask lanes) const override;
  Double Potential(Id<Object> object, const Vec3<Double>& points,
                   bool less_threshold, Mask lanes) const override;

  struct Holder {
    Id<Object> object;
    Mask lanes;
  };
  // Finds the top-level objects that hold the points, in the scene's order.
  void FindHolders(const Vec3<Double>& points, Mask lanes,
                   std::vector<Holder>& holders) const;

  // Hits on the leaf `object`, as its shape wants them.
  ShapePoints Locate(const Object& object, const Vec3<Double>& points,
                     const ShapeHits& hits) const;
  // Of any length, and reversed on an inverted object.
  Vec3<Double> Normal(const Object& object, const ShapePoints& at,
                      Mask lanes) const;

  // Appends the leaves that lend their textures to the cut face `object`.
  void FindLenders(Id<Object> object, const Vec3<Double>& points, Mask lanes,
                   std::vector<Holder>& lenders) const;

  const Shapes& shapes(const Object& leaf) const {
    return *shapes_[leaf.shape_table];
  }
  // Only for a scene that has prototypes.
  const Instances& instances() const;
  // For a surface with no end, the box of its bounds if it has any.
  Bounds SurfaceBounds(Id<Object> object) const;
  // Whether any object has any of these flags.
  bool AnyHas(uint16_t flags) const { return (all_flags_ & flags) != 0; }
  bool HasOwnTextures(Id<Object> leaf) const {
    return (traits_[leaf.index] & kOwnTextures) != 0;
  }
  bool IsFlat(Id<Object> leaf) const {
    return (traits_[leaf.index] & kFlat) != 0;
  }
  // And its normals point out of it.
  bool IsConvex(Id<Object> leaf) const {
    return (traits_[leaf.index] & kConvex) != 0;
  }
  // Whether no light passes any surface of the object.
  bool IsOpaque(Id<Object> object) const {
    return (traits_[object.index] & kOpaque) != 0;
  }

 private:
  enum Trait : uint16_t {
    kPrepared = 1 << 0,
    kOpaque = 1 << 1,
    kOwnTextures = 1 << 2,
    kSheet = 1 << 3,
    kOneInterior = 1 << 4,
    kUntextured = 1 << 5,  // No part has a texture of its own.
    kOpaqueWhereTextured = 1 << 6,
    kFlat = 1 << 7,
    kConvex = 1 << 8,
  };
  // Where an object is: beyond `inside` nothing is in it, and beyond `outside`
  // everything is.
  struct Extent {
    Bounds surface;
    Bounds inside;
    Bounds outside;
  };
  struct Assembly;
  struct PreparedLimits;
  struct Search;
  // Made once there has been a tie.
  struct TieTables {
    std::vector<uint32_t> places;  // By object, of the top-level one it is in.
    std::vector<std::array<Vec3f, 2>> boxes;  // By place.
  };
  // The members that last refused a hit, which are asked first about the next.
  using Refusers = std::array<uint32_t, 4>;

  // prepare.cc
  void Prepare(Id<Object> id);
  Vec3d FindCenter() const;
  uint8_t LeafTraits(const Object& object);
  uint8_t ShapeTraits(const Object& object);
  uint16_t FormOf(const Object& leaf) const;
  Extent ExtentOf(Id<Object> id) const;
  Extent LeafExtent(Id<Object> id) const;
  // A box that every ray meets which passes the object's bounds.
  Bounds GateOf(Id<Object> id) const;
  std::unique_ptr<Assembly> Assemble(const Group& group) const;
  SnugBound SnugBoundOf(Id<Object> id) const;
  void FitIntersection(const Group& group, Assembly& assembly) const;
  void Enlist(Id<Object> id, Assembly& group, int& budget) const;
  bool AddToRegion(Id<Object> id, bool outside, ConvexRegion& region) const;
  void PlantTree(Assembly& group) const;
  PreparedLimits PrepareLimits(const Limits& limits) const;
  void NoteCutFaces(Id<Object> id, Id<Object> solid);

  // search.cc
  void SearchObject(Id<Object> id, Search& search, Mask lanes) const;
  void SearchLimited(Id<Object> id, Search& search, Mask lanes) const;
  void SearchUnlimited(Id<Object> id, Search& search, Mask lanes) const;
  void SearchGroup(const Assembly& group, Search& search, Mask lanes) const;
  void SearchMembers(const Assembly& group, Search& search, Mask lanes) const;
  void SearchLeaf(Id<Object> id, Search& search, Mask lanes) const;
  bool IsHidden(Id<Object> id, HiddenFlags hidden) const;
  // Looks for other objects that touch the one that was hit, at the hit.
  void FindTwins(const Rays& rays, Mask lanes, HiddenFlags hidden,
                 Hits& hits) const;

  // ties.cc
  // Where hits on `leaves` are seen in place of equally far ones on `rivals`.
  Mask WinsTie(const Rays& rays, const UInt& leaves, const UInt& rivals,
               Mask lanes) const;
  const TieTables& tie_tables() const;
  // Of a top-level object, as POV-Ray rounds it.
  Bounds TieBox(Id<Object> whole) const;
  // The top-level object that a leaf is part of, if any.
  Id<Object> WholeOf(uint32_t leaf) const;

  // twins.cc
  // Where `hits`, all on one leaf, and `others` are to be crossed in turn,
  // leaves the first in `hits` and the second as its twin.
  void OrderTouching(const Rays& rays, const Hits& others, Mask lanes,
                     Hits& hits) const;
  Mask HitAtStart(const Rays& rays, const UInt& twins, Mask lanes,
                  Hits& hits) const;

  // shafts.cc
  template <typename PlaneTest>
  bool FindCandidates(const RayBounds& rays, const PlaneTest& may_cross,
                      HiddenFlags hidden, Candidates& found) const;
  Shaft Centered(const Shaft& shaft) const;
  Mask MayBlock(Id<Object> id, const Shaft& shaft, const Shaft& centered,
                Mask lanes) const;
  Mask MayBlock(const Assembly& group, const Shaft& shaft,
                const Shaft& centered, Mask lanes) const;

  // inside.cc
  Mask InsideAll(std::span<const Id<Object>> objects,
                 const Vec3<Double>& points, Mask lanes) const;
  // The points in all members of an intersection, or in none of another group,
  // leaving aside its core and the member `except`.
  Mask KeptByMembers(const Assembly& group, const Vec3<Double>& points,
                     Mask lanes, uint32_t except, HiddenFlags hidden = 0,
                     Refusers* recent = nullptr) const;
  bool IsConvexLeaf(const Object& object) const;
  void CollectLenders(Id<Object> id, const Vec3<Double>& points, Mask lanes,
                      std::vector<Holder>& lenders) const;

  const Stage& stage_;
  const Scene& scene_;
  std::span<const Object> objects_;
  std::array<std::unique_ptr<Shapes>, kTableCount> shapes_;
  std::vector<uint16_t> traits_;
  // By table and shape, of those whose parts carry many textures.
  std::map<std::pair<TableId, uint32_t>, uint8_t> textured_shapes_;
  uint16_t all_flags_ = 0;
  // Boxes are floats, so those of a scene far from the origin are kept relative
  // to a point in it.
  Vec3d center_ = {0, 0, 0};
  std::vector<std::unique_ptr<Assembly>> groups_;
  std::unique_ptr<Assembly> world_;
  // The top-level objects that do not join the one before, if any does.
  std::vector<uint32_t> union_starts_;
  mutable std::once_flag has_tie_tables_;
  mutable TieTables tie_tables_;
  std::vector<PreparedLimits> limits_;
  // For each object, the outermost solid that it is part of. Empty unless the
  // scene has cut faces with no texture.
  std::vector<Id<Object>> cut_from_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_GEOMETRY_GEOMETRY_H_
