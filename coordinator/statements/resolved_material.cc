#include "coordinator/statements/resolved_material.h"

namespace tileray {

namespace {

constexpr uint64_t kFewParts = 64;

const InteriorDraft* OwnInterior(const ObjectDraft& object) {
  return object.material ? object.material->interior.get() : nullptr;
}

const TextureDraft* OwnTexture(const ObjectDraft& object) {
  return object.material && object.material->texture ? &object.material->texture
                                                     : nullptr;
}

}  // namespace

ResolvedMaterial ResolvedMaterial::ForPrototype() const {
  ResolvedMaterial material(*builder_, default_texture_);
  material.surface_.interior = builder_->Intern(Interior());
  material.is_in_prototype_ = true;
  return material;
}

void ResolvedMaterial::Override(const ObjectDraft& object,
                                const Transform* outer, bool hollow) {
  shape_surface_ = {};
  if (default_texture_ == nullptr) {
    surface_.interior = builder_->Intern(Interior());
    return;
  }
  object.indirect.ApplyTo(surface_);
  const bool has_uv_flag = (object.flags & Object::kUvMapped) != 0;
  const Transform* const texture_outer = has_uv_flag ? nullptr : outer;
  is_uv_mapped_ |= has_uv_flag;
  if (const TextureDraft* texture = OwnTexture(object)) {
    texture_ = texture;
    surface_.outside = Place(*texture, texture_outer);
    is_uv_mapped_ = has_uv_flag;
  }
  if (object.material && object.material->interior_texture) {
    surface_.inside = Place(object.material->interior_texture, texture_outer);
    inside_uses_uv_ = UsesUv(object.material->interior_texture);
  }
  if (!surface_.interior || OwnInterior(object) != nullptr) {
    MakeInterior(object, outer, hollow);
  }
}

void ResolvedMaterial::ReplaceTexture(const TextureDraft& texture,
                                      const Transform* placement) {
  shape_surface_ = {};
  if (default_texture_ == nullptr) return;
  texture_ = &texture;
  surface_.outside = Place(texture, is_uv_mapped_ ? nullptr : placement);
}

void ResolvedMaterial::EnterLightGroup(Range<LightMember> lights,
                                       bool global_lights) {
  shape_surface_ = {};
  if (lights.count > 0) surface_.group_lights = lights;
  if (!is_in_light_group_) surface_.global_lights = global_lights ? 1 : 0;
  is_in_light_group_ = true;
}

Id<Surface> ResolvedMaterial::ShapeSurface() {
  if (!shape_surface_) {
    Surface surface = surface_;
    if (texture_ == nullptr && default_texture_ != nullptr &&
        !is_in_prototype_) {
      surface.outside = Place(*default_texture_, nullptr);
    }
    shape_surface_ = builder_->Intern(surface);
  }
  return shape_surface_;
}

Id<Surface> ResolvedMaterial::BareSurface() {
  Surface surface = surface_;
  surface.outside = {};
  return builder_->Intern(surface);
}

bool ResolvedMaterial::NeedsUv() const {
  const TextureDraft* texture =
      texture_ != nullptr ? texture_ : default_texture_;
  return is_uv_mapped_ || inside_uses_uv_ ||
         (texture != nullptr && UsesUv(*texture));
}

void ResolvedMaterial::MakeInterior(const ObjectDraft& object,
                                    const Transform* outer, bool hollow) {
  InteriorDraft interior;
  if (const InteriorDraft* own = OwnInterior(object)) {
    interior = *own;
    if (outer != nullptr) interior.Apply(*outer);
  }
  ResolveSharedInterior(object, texture_, hollow, interior);
  surface_.interior = EmitInterior(*builder_, interior);
  surface_.interior_transform =
      interior.transform == nullptr
          ? Id<Transform>()
          : builder_->InternTransform(*interior.transform);
  interior_identity_ = builder_->NewInteriorIdentity();
}

// Every object that shares an interior writes to it, so the last one decides.
void ResolvedMaterial::ResolveSharedInterior(const ObjectDraft& object,
                                             const TextureDraft* texture,
                                             bool hollow,
                                             InteriorDraft& interior) const {
  if (OwnTexture(object) != nullptr) texture = OwnTexture(object);
  hollow = object.hollow.value_or(hollow);
  interior.record.hollow = hollow ? 1 : 0;
  const TextureDraft* const effective =
      texture == nullptr && !object.IsGroup() ? default_texture_ : texture;
  if (effective != nullptr) ApplyObsoleteInterior(*effective, interior);
  if (!object.IsGroup()) return;
  // In such a group only the last part decides, and visiting all of them could
  // take billions of steps.
  if (const GroupDraft& group = object.group();
      group.is_shareable && group.counts.count > kFewParts &&
      !HasObsoleteInterior(texture != nullptr ? *texture : *default_texture_)) {
    return ResolveSharedInterior(group.members.back(), texture, hollow,
                                 interior);
  }
  for (const ObjectDraft& member : object.group().members) {
    if (member.kind != ObjectDraft::Kind::kLight &&
        OwnInterior(member) == nullptr) {
      ResolveSharedInterior(member, texture, hollow, interior);
    }
  }
}

PlacedTexture ResolvedMaterial::Place(const TextureDraft& texture,
                                      const Transform* outer) {
  if (outer == nullptr) return EmitPlacedTexture(*builder_, texture);
  TextureDraft moved = texture;
  moved.Apply(*outer);
  return EmitPlacedTexture(*builder_, moved);
}

}  // namespace tileray
