// Placements of objects that are stored once.
//
// To the rest of the tracer an instance is one leaf, whose shape is a
// Prototype. Its record gives the interior, the lights and the flags. A hit's
// `leaf` says which of the prototype's leaves was hit, counting those of the
// instances within it as if they were written out.

#ifndef COMMON_TRACER_GEOMETRY_INSTANCES_H_
#define COMMON_TRACER_GEOMETRY_INSTANCES_H_

#include <cstdint>
#include <vector>

#include "common/scene/objects.h"
#include "common/tracer/geometry/geometry.h"
#include "common/tracer/shapes/shapes.h"

namespace tileray {

class Instances final : public Shapes {
 public:
  // A texture, and what takes the frame that it is placed in to the world.
  struct FramedTexture {
    PlacedTexture placed;
    Transform frame;
  };
  // A leaf of an instance, as if it had been placed in the world itself.
  struct Unfolded {
    const Object* leaf;
    Transform placement;
    FramedTexture outside;
    FramedTexture inside;
  };

  Instances(const Scene& scene, const Geometry& geometry);

  Unfolded Unfold(const Object& instance, uint32_t leaf) const;

  Mask Intersect(uint32_t shape, const Rays& rays, const Stretch& stretch,
                 Mask lanes, ShapeHits& hits) const override;
  Mask Blocks(uint32_t shape, const Rays& rays, const Stretch& stretch,
              Mask lanes) const override;
  Mask MayBlock(uint32_t shape, const Shaft& shaft, Mask lanes) const override;
  Mask Inside(uint32_t shape, const Vec3<Double>& points,
              const Transform* placement, Mask lanes) const override;
  Vec3<Double> Normal(uint32_t shape, const ShapePoints& at,
                      Mask lanes) const override;
  Bounds SurfaceBounds(uint32_t shape) const override;

 private:
  struct Numbering {
    std::vector<uint32_t> members;  // Its leaves and instances, in order.
    uint64_t count = 0;             // Of its leaves, written out.
  };

  // False for what no parser makes: an object in two places, a prototype within
  // an earlier one, or too many leaves.
  bool Number(Id<Object> id, uint32_t shape);
  // The member that holds `leaf`, which becomes the number within that member.
  const Object& Find(uint32_t shape, uint32_t& leaf) const;
  Id<Object> WholeOf(uint32_t shape) const {
    return scene_[Id<Prototype>{shape}].whole;
  }

  const Scene& scene_;
  const Geometry& geometry_;
  std::vector<Numbering> numberings_;  // By prototype.
  std::vector<uint32_t> first_leaf_;   // By object.
};

}  // namespace tileray

#endif  // COMMON_TRACER_GEOMETRY_INSTANCES_H_
