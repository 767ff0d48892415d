// What the tracer asks of a kind of shape.

#ifndef COMMON_TRACER_SHAPES_SHAPES_H_
#define COMMON_TRACER_SHAPES_SHAPES_H_

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "common/math/bounds.h"
#include "common/math/lanes.h"
#include "common/math/scalar_math.h"
#include "common/math/transform.h"
#include "common/math/vec.h"
#include "common/scene/record.h"
#include "common/tracer/core/rays.h"
#include "common/tracer/core/stage.h"

namespace tileray {

class Shaft;
struct Texture;

// A flat shape is hit sooner by this share of the distance, which is just above
// rounding, so that it is seen on a face that it lies in.
inline constexpr double kSheetLead = 4e-15;

struct ShapeHits {
  Double distance;
  // For the shape's own use; they come back to it in ShapePoints.
  UInt part = 0;
  Float u = 0;
  Float v = 0;
  UInt leaf = 0;  // Of an instance.

  TILERAY_INLINE void Take(const ShapeHits& other, Mask lanes) {
    *this = {Select(lanes, other.distance, distance),
             Select(lanes, other.part, part), Select(lanes, other.u, u),
             Select(lanes, other.v, v), Select(lanes, other.leaf, leaf)};
  }
};

// Of hits at `distance`, those that count.
using HitFilter = absl::FunctionRef<Mask(const Double& distance, Mask lanes)>;

// Where the lines of rays, endless both ways, are inside a convex solid.
struct Passage {
  static constexpr uint32_t kPartBits = 4;  // That a shape's parts may take.

  Double entry, exit;
  UInt entry_part, exit_part;

  // Keeps what is behind a plane that lines start `gap` from and `approach` at
  // that rate. Of equally far faces, the later is seen.
  TILERAY_INLINE void Cut(const Double& gap, const Double& approach,
                          uint32_t part) {
    // Adding zero makes a parallel line's zero positive.
    const Double t = gap / (approach + 0.0);
    const Mask enters = approach < 0;
    const Double in = Select(enters, t, -kInfinity);
    const Double out = Select(enters, kInfinity, t);
    entry_part = Select(in >= entry, part, entry_part);
    exit_part = Select(out <= exit, part, exit_part);
    entry = Max(in, entry);
    exit = Min(out, exit);
  }

  // Its first end in `stretch`.
  TILERAY_INLINE Mask FirstEnd(const Stretch& stretch, Mask lanes,
                               ShapeHits& hits) const {
    const Mask enters = entry > stretch.after;
    hits.distance = Select(enters, entry, exit);
    hits.part = Select(enters, entry_part, exit_part);
    return lanes & stretch.Holds(hits.distance);
  }
};

// Hits on one shape, whose detail is wanted.
struct ShapePoints {
  Vec3<Double> point;  // In the shape's frame.
  UInt part;
  Float u, v;
  const Transform* placement;  // Null if that frame is the world's.
  UInt leaf = 0;
};

// One of the textures whose finished colours are mixed at a hit.
struct TextureShare {
  Mask lanes;
  UInt texture;  // Ids of textures in the shape's frame; kNoIndex for the
                 // object's.
  Float weight;
};

// All the shapes of one table; `shape` is an index into it. Rays and points are
// in the shape's own frame. Lanes outside `lanes` hold anything on the way in
// and may on the way out, but are never set in a returned mask. A lane's answer
// must not depend on the others.
class Shapes {
 public:
  virtual ~Shapes() = default;

  // Finds each ray's first hit in `stretch`. Where a hit lies must not depend
  // on `stretch`, which only saves work, nor may the choice among equal ones.
  virtual Mask Intersect(uint32_t shape, const Rays& rays,
                         const Stretch& stretch, Mask lanes,
                         ShapeHits& hits) const = 0;

  // Likewise, of the hits that `keep` accepts. A shape that comes by all its
  // hits in one search should say so, and save the searches after each refusal.
  virtual Mask IntersectKept(uint32_t shape, const Rays& rays, Stretch stretch,
                             Mask lanes, HitFilter keep,
                             ShapeHits& hits) const {
    Mask found(false);
    hits.distance = 0;
    ShapeHits next;
    while (Any(lanes) &&
           Any(lanes = Intersect(shape, rays, stretch, lanes, next))) {
      const Mask kept = keep(next.distance, lanes);
      hits.Take(next, kept);
      found |= kept;
      lanes ^= kept;
      stretch.after = next.distance;
    }
    return found;
  }

  // The lanes that Intersect would return.
  virtual Mask Blocks(uint32_t shape, const Rays& rays, const Stretch& stretch,
                      Mask lanes) const {
    ShapeHits hits;
    return Intersect(shape, rays, stretch, lanes, hits);
  }

  // The lanes for which Blocks might hold on some line of the shaft.
  virtual Mask MayBlock(uint32_t /*shape*/, const Shaft& /*shaft*/,
                        Mask lanes) const {
    return lanes;
  }

  // A closed convex shape may say so, and must then answer Pass with the lanes
  // whose lines go through it. Solids are cut from such shapes much faster.
  virtual bool IsConvex(uint32_t /*shape*/) const { return false; }
  virtual Mask Pass(uint32_t /*shape*/, const Rays& /*rays*/, Mask /*lanes*/,
                    Passage& /*passage*/) const {
    return Mask(false);
  }

  // False for a sheet, which holds no point even when inverted.
  virtual bool IsSolid(uint32_t /*shape*/) const { return true; }
  virtual Mask Inside(uint32_t /*shape*/, const Vec3<Double>& /*points*/,
                      const Transform* /*placement*/, Mask /*lanes*/) const {
    return Mask(false);
  }

  // The field whose level is the surface, for the shapes that have one.
  virtual Double Potential(uint32_t /*shape*/, const Vec3<Double>& /*points*/,
                           bool /*less_threshold*/, Mask /*lanes*/) const {
    return 0;
  }

  // Outwards, of any length.
  virtual Vec3<Double> Normal(uint32_t shape, const ShapePoints& at,
                              Mask lanes) const = 0;

  // Empty for a shape with no uv mapping of its own.
  virtual std::optional<Vec2<Double>> Uv(uint32_t /*shape*/,
                                         const ShapePoints& /*at*/,
                                         Mask /*lanes*/) const {
    return std::nullopt;
  }

  // The textures that the shape's parts carry. If there are any, ShareTextures
  // appends each lane's in an order that does not depend on the other lanes.
  virtual std::vector<Id<Texture>> OwnTextures(uint32_t /*shape*/) const {
    return {};
  }
  virtual void ShareTextures(uint32_t /*shape*/, const ShapePoints& /*at*/,
                             Mask /*lanes*/,
                             std::vector<TextureShare>& /*shares*/) const {}

  // Holds every hit, and is as tight as is cheap. It may be endless.
  virtual Bounds SurfaceBounds(uint32_t shape) const = 0;
  // The same in world space.
  virtual Bounds PlacedBounds(uint32_t shape, const Affine& to_world) const {
    return SurfaceBounds(shape).Mapped(to_world);
  }
  // Whether the inside may reach beyond those bounds, as a disc's does.
  virtual bool InsideEscapesBounds(uint32_t /*shape*/) const { return false; }
};

// For each shape table, what prepares it for tracing. It is called only for a
// table that has records.
using ShapesFactory = std::unique_ptr<Shapes> (*)(const Stage& stage);
using ShapesFactories = std::array<ShapesFactory, kTableCount>;
void AddBasicShapes(ShapesFactories& factories);
void AddCurvedShapes(ShapesFactories& factories);

}  // namespace tileray

#endif  // COMMON_TRACER_SHAPES_SHAPES_H_
