// Textures, pigments, normals and patterns at the points of a packet.

#ifndef COMMON_TRACER_PATTERNS_TEXTURES_H_
#define COMMON_TRACER_PATTERNS_TEXTURES_H_

#include <memory>
#include <vector>

#include "common/math/color.h"
#include "common/math/lanes.h"
#include "common/math/transform.h"
#include "common/math/vec.h"
#include "common/scene/record.h"
#include "common/scene/textures.h"
#include "common/tracer/core/stage.h"
#include "common/tracer/core/upward_calls.h"
#include "common/tracer/patterns/layers.h"

namespace tileray {

struct PatternStage;

struct TextureTraits {
  bool opaque;  // Nothing passes through the stack, anywhere.
  bool plain;   // One layer of one colour, with no normal.
  bool uses_uv;
};

// Obeys the Stage's quality: quick colours up to 5, and no normals below 8.
// Lanes outside `lanes` hold anything on the way in and on the way out.
class Textures final : public PigmentField {
 public:
  explicit Textures(const Stage& stage);
  ~Textures() override;

  // Appends the stacks of each lane's texture, down to the layer where the
  // adc rule ends them. `local` is the point in the texture's frame, and
  // `frame` takes that frame to the world, for normals (null: they are one).
  // Lanes with plain textures get one LayerSample between them, and for those
  // `local`, `frame` and `points` are not read.
  void Sample(const UInt& texture, const Vec3<Double>& local,
              const Transform* frame, const SurfacePoints& points,
              const Float& share, Mask lanes, bool want_normals,
              std::vector<LayerSample>& layers) const;

  // The same where all lanes have one texture.
  void SampleOne(Id<Texture> texture, const Vec3<Double>& local,
                 const Transform* frame, const SurfacePoints& points,
                 const Float& share, Mask lanes, bool want_normals,
                 std::vector<LayerSample>& layers) const;

  TextureTraits Traits(Id<Texture> texture) const {
    const uint32_t flags = scene_[texture].flags;
    return {.opaque = (flags & Texture::kOpaque) != 0,
            .plain = (flags & Texture::kPlain) != 0,
            .uses_uv = (flags & Texture::kUsesUv) != 0};
  }

  Rgbft<Float> PigmentAt(Id<Pigment> pigment, const Vec3<Double>& point,
                         Mask lanes) const override;

  // `normal` and the result have unit length.
  Vec3<Double> PerturbNormal(Id<Normal> id, const Vec3<Double>& point,
                             const Vec3<Double>& normal, Mask lanes) const;

  Double PatternAt(Id<Pigment> pigment, const Vec3<Double>& point, Mask lanes,
                   Precision precision) const override;

 private:
  const Scene& scene_;
  std::unique_ptr<const PatternStage> stage_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_PATTERNS_TEXTURES_H_
