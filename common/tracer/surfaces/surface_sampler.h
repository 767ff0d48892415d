#ifndef COMMON_TRACER_SURFACES_SURFACE_SAMPLER_H_
#define COMMON_TRACER_SURFACES_SURFACE_SAMPLER_H_

#include <span>
#include <vector>

#include "common/math/lanes.h"
#include "common/scene/objects.h"
#include "common/tracer/core/stage.h"
#include "common/tracer/geometry/geometry.h"
#include "common/tracer/patterns/layers.h"
#include "common/tracer/surfaces/self_shadowing.h"

namespace tileray {

// Turns hits into points, normals and layers of texture. It holds the result
// until the next call.
class SurfaceSampler {
 public:
  explicit SurfaceSampler(const Stage& stage) : stage_(stage) {}

  void Sample(const Rays& rays, const Hits& hits, Mask lanes, bool want_bumps);

  const SurfacePoints& points() const { return points_; }
  std::span<const LayerSample> layers() const { return layers_; }
  const UInt& surfaces() const { return surfaces_; }  // Ids of Surface records.
  const SelfShadowing& self_shadowing() const { return self_shadowing_; }
  Mask double_illuminated() const { return double_illuminated_; }

 private:
  struct Coat {
    PlacedTexture placed;
    const Transform* frame =
        nullptr;  // That it is placed in; null for the world.
  };

  // For a leaf whose textures depend on more than its Surface.
  void SampleLeaf(Id<Object> id, const Hits& hits, Mask lanes);
  void SampleInstance(const Object& instance, const Hits& hits, Mask lanes);
  // Returns the lanes that have no texture.
  Mask SampleShape(const Object& leaf, const ShapePoints& at,
                   const Coat& outside, const Coat& inside, Mask lanes);
  void SampleOwnTextures(const Object& leaf, const ShapePoints& at,
                         const Coat& outside, Mask lanes);
  Vec3<Double> TexturePoint(const Object& leaf) const;
  void SamplePlaced(const Coat& coat, const Vec3<Double>& point,
                    const Float& share, Mask lanes);
  // Plain textures wait, to be sampled for all objects at once.
  void Postpone(const UInt& texture, const Float& share, Mask lanes);
  void SamplePostponed();

  const Stage& stage_;
  SurfacePoints points_;
  UInt surfaces_;
  SelfShadowing self_shadowing_;
  Mask double_illuminated_;
  Mask from_behind_;
  bool want_bumps_ = true;
  std::vector<LayerSample> layers_;
  // The first of each lane's plain textures, then the second, and so on.
  std::vector<TextureShare> postponed_;
  std::vector<TextureShare> shares_;
  std::vector<Geometry::Holder> lenders_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_SURFACES_SURFACE_SAMPLER_H_
