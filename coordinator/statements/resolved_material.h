// An object's textures and interior, once all that it inherits is worked out.

#ifndef COORDINATOR_STATEMENTS_RESOLVED_MATERIAL_H_
#define COORDINATOR_STATEMENTS_RESOLVED_MATERIAL_H_

#include <cstdint>

#include "common/math/transform.h"
#include "common/scene/objects.h"
#include "coordinator/statements/object_draft.h"
#include "coordinator/statements/scene_builder.h"
#include "coordinator/statements/textures/textures.h"

namespace tileray {

// A group's members copy its ResolvedMaterial only if they change it.
class ResolvedMaterial {
 public:
  // Starts with no texture. With no `default_texture` it never takes one, for
  // objects that are not drawn.
  ResolvedMaterial(SceneBuilder& builder, const TextureDraft* default_texture)
      : builder_(&builder), default_texture_(default_texture) {}

  // For the members of a Prototype, which leave all but their own textures to
  // its instances.
  ResolvedMaterial ForPrototype() const;

  bool IsChangedBy(const ObjectDraft& object) const {
    return !surface_.interior ||
           (default_texture_ != nullptr &&
            (object.material || !object.indirect.IsEmpty() ||
             (object.flags & Object::kUvMapped) != 0));
  }
  // Takes what `object` has itself. `outer`, which may be null, is what the
  // groups round it do to it, and `hollow` is what they say.
  void Override(const ObjectDraft& object, const Transform* outer, bool hollow);
  // For a shape whose parts all have one texture, which hides the object's.
  void ReplaceTexture(const TextureDraft& texture, const Transform* placement);
  // So that the next object gets an interior of its own.
  void DropInterior() { surface_.interior = {}; }
  void EnterLightGroup(Range<LightMember> lights, bool global_lights);

  Id<Surface> ShapeSurface();
  // With no texture: for a group, or a face that takes cutaway textures.
  Id<Surface> BareSurface();

  uint32_t interior_identity() const { return interior_identity_; }
  bool has_texture() const { return texture_ != nullptr; }
  bool is_uv_mapped() const { return is_uv_mapped_; }
  bool NeedsUv() const;

 private:
  void MakeInterior(const ObjectDraft& object, const Transform* outer,
                    bool hollow);
  void ResolveSharedInterior(const ObjectDraft& object,
                             const TextureDraft* texture, bool hollow,
                             InteriorDraft& interior) const;
  PlacedTexture Place(const TextureDraft& texture, const Transform* outer);

  SceneBuilder* builder_;
  const TextureDraft* default_texture_;
  const TextureDraft* texture_ = nullptr;
  Surface surface_;
  Id<Surface> shape_surface_;  // Once it has been asked for.
  uint32_t interior_identity_ = 0;
  bool is_uv_mapped_ = false;
  bool inside_uses_uv_ = false;
  bool is_in_light_group_ = false;
  bool is_in_prototype_ = false;
};

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_RESOLVED_MATERIAL_H_
