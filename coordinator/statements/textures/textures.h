// Textures, interiors and materials, from statement to Scene.
//
// Drafts are small values that share what they point to, which never changes.
// A Parse function is called after its keyword, and reads both braces.

#ifndef COORDINATOR_STATEMENTS_TEXTURES_TEXTURES_H_
#define COORDINATOR_STATEMENTS_TEXTURES_TEXTURES_H_

#include <memory>
#include <optional>
#include <vector>

#include "common/math/color.h"
#include "common/math/transform.h"
#include "common/scene/objects.h"
#include "common/scene/record.h"
#include "coordinator/statements/context.h"
#include "coordinator/statements/scene_builder.h"

namespace tileray {

struct MediumDraft;
struct Normal;
struct NormalNode;
struct Pigment;
struct PigmentNode;
struct TextureNode;

struct PigmentDraft {
  Rgbft<float> color = {};
  std::shared_ptr<const PigmentNode> node;  // Null if `color` is all.
};

using NormalDraft = std::shared_ptr<const NormalNode>;  // Null for none.

// Copying and transforming take constant time.
struct TextureDraft {
  // False for no texture.
  explicit operator bool() const { return node != nullptr; }
  // Does nothing to no texture.
  void Apply(const Transform& next);

  std::shared_ptr<const TextureNode> node;
  std::shared_ptr<const Transform> transform;  // Null for none.
};

struct InteriorDraft {
  void Apply(const Transform& next);

  Interior record;
  bool has_ior = false;  // Without one, dispersion is ignored.
  std::shared_ptr<const std::vector<MediumDraft>> media;  // Null for none.
  std::shared_ptr<const Transform> transform;             // Of its media.
};

// All that `material` can set. An object holds one.
struct MaterialDraft {
  void Apply(const Transform& next);

  TextureDraft texture;
  TextureDraft interior_texture;
  std::shared_ptr<const InteriorDraft> interior;  // Null for none.
};

// If `texture`, `interior_texture`, `pigment`, `normal`, `finish`, `interior`
// or `material` comes next, reads that whole object modifier into `material`.
bool AcceptMaterialModifier(Context& context, MaterialDraft& material);

TextureDraft ParseTexture(Context& context);
// `top` laid over `below`, which may be no texture.
TextureDraft LayerOver(Context& context, TextureDraft top,
                       const TextureDraft& below);
// If `texture`, `pigment`, `normal` or `finish` comes next, reads it into
// `texture` as for an object: for the parts of blobs.
bool AcceptTextureModifier(Context& context, TextureDraft& texture);

PigmentDraft ParsePigment(Context& context);
NormalDraft ParseNormal(Context& context);
// Blocks that #default does not reach: densities, and the pigments of skies and
// of functions.
PigmentDraft ParseDensity(Context& context);
PigmentDraft ParseBlankPigment(Context& context);
// A `color_map`, as the pigment whose colour at (u, 0, 0) is the map's at u.
PigmentDraft ParseColorMapAsPigment(Context& context);

PigmentDraft Transformed(const PigmentDraft& pigment, const Transform& next);

// Whether `uv_mapping` stands anywhere in it.
bool UsesUv(const TextureDraft& texture);

// The texture that #default has set so far.
const TextureDraft& DefaultTexture(Context& context);
// If `texture`, `pigment`, `normal` or `finish` comes next, reads it as an item
// of #default.
bool AcceptDefaultItem(Context& context);

// What `ior`, `caustics` and `refraction` in the finish of the top layer say.
void ApplyObsoleteInterior(const TextureDraft& texture,
                           InteriorDraft& interior);
bool HasObsoleteInterior(const TextureDraft& texture);

// Equal records are stored once. No draft gives no record.
// The transform is left out where the texture looks the same without it.
PlacedTexture EmitPlacedTexture(SceneBuilder& builder,
                                const TextureDraft& texture);
// With the transform folded in.
Id<Texture> EmitTexture(SceneBuilder& builder, const TextureDraft& texture);
Id<Pigment> EmitPigment(SceneBuilder& builder, const PigmentDraft& pigment);
Id<Normal> EmitNormal(SceneBuilder& builder, const NormalDraft& normal);
Id<Interior> EmitInterior(SceneBuilder& builder, const InteriorDraft& interior);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_TEXTURES_TEXTURES_H_
