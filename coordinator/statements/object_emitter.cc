#include "coordinator/statements/object_emitter.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <span>

#include "absl/strings/str_cat.h"
#include "common/scene/basic_shapes.h"
#include "coordinator/statements/extents.h"
#include "coordinator/statements/resolved_material.h"

namespace tileray {
namespace {

using Kind = ObjectDraft::Kind;
using Operation = Group::Operation;

constexpr Transform kIdentity;

// Where an object's records go.
struct Target {
  std::vector<Member>* members;
  std::optional<Operation> operation;  // None at the top level.
  uint16_t obeyed_flags = Object::kHiding;
};

// What the groups round an object hand down to it.
struct Inherited {
  ResolvedMaterial* material;
  const Transform* placement = nullptr;  // Null for none.
  Inversion inversion = Inversion::kNever;
  uint16_t flags = 0;
  bool hollow = false;
  bool is_general = false;  // Of any Move so far.
  std::optional<bool> double_illuminate;
  bool cutaway_textures = false;
  // POV-Ray keeps the last of equally far hits, and each intersection or merge
  // hands on its members' hits in reverse.
  bool later_wins = true;
  bool has_default_texture =
      false;  // A group round it has the default texture.
  // How many objects the world had before a union round it that POV-Ray keeps
  // whole.
  size_t union_start = SIZE_MAX;
  uint32_t node = kNoIndex;  // In the DraftTree, if one is kept.
};

// `outer` and then the object's own. `storage` may be pointed to.
Inherited Descend(const Inherited& outer, const ObjectDraft& object,
                  std::optional<Transform>& storage) {
  Inherited own = outer;
  if (object.placement) {
    const Transform& transform = object.placement->move.transform;
    own.placement = outer.placement == nullptr
                        ? &transform
                        : &storage.emplace(transform.Then(*outer.placement));
    own.is_general |= object.placement->move.is_general;
  }
  own.inversion = Combine(outer.inversion, object.inversion);
  own.flags |= object.flags & Object::kHiding;
  if ((own.flags & Object::kNoImage) != 0) own.flags |= Object::kNoImageBehind;
  own.hollow = object.hollow.value_or(outer.hollow);
  if (!own.double_illuminate) own.double_illuminate = object.double_illuminate;
  own.cutaway_textures |= object.cutaway_textures;
  return own;
}

Operation OperationOf(Kind kind, Inversion inversion) {
  const bool intersects =
      kind == Kind::kIntersection || kind == Kind::kDifference;
  if (intersects != (inversion == Inversion::kOddly)) {
    return Operation::kIntersection;
  }
  return kind == Kind::kMerge || inversion != Inversion::kNever
             ? Operation::kMerge
             : Operation::kUnion;
}

// Of the flags that members have but their group has not.
uint16_t FlagsObeyedIn(Operation operation) {
  switch (operation) {
    case Operation::kUnion:
      return Object::kNoImageBehind | Object::kNoReflection |
             Object::kNoRadiosity;
    case Operation::kMerge:
      return Object::kNoImage | Object::kNoReflection | Object::kNoRadiosity;
    case Operation::kIntersection:
      return 0;
  }
  return 0;
}

bool HasClips(const ObjectDraft& object) {
  return object.limits && !object.limits->clipped_by.empty() &&
         (object.IsGroup() || object.shape().ObeysClips());
}

bool CastsNoShadow(const ObjectDraft& object) {
  return object.kind == Kind::kLight || (object.flags & Object::kNoShadow) != 0;
}

bool HasRoomFor(SceneBuilder& builder, uint64_t objects) {
  const Scene& scene = builder.scene();
  const uint64_t held = scene.All<Object>().size() + scene.All<Light>().size();
  if (held + objects <= kMaxObjects) return true;
  builder.Refuse(absl::StrCat("the scene has more than ", kMaxObjects,
                              " objects, which is the limit"));
  return false;
}

// Recursion passes through Emit, EmitGroup and EmitMembers; the rest are kept
// out of their stack frames.
class ObjectEmitter {
 public:
  // With no `world`, lights are left out.
  ObjectEmitter(SceneBuilder& builder, WorldObjects* world,
                DraftTree* drafts = nullptr)
      : builder_(builder), world_(world), drafts_(drafts) {}

  void Emit(const ObjectDraft& object, const Inherited& outer,
            const Target& target) {
    if (object.kind == Kind::kLight) {
      if (world_ != nullptr) AddLight(object, outer, /*flags=*/0);
      return EmitLooksLike(object, outer, target);
    }
    std::optional<Transform> placement;
    Inherited own = Descend(outer, object, placement);
    if (drafts_ != nullptr) AddNode(object, own);
    std::optional<ResolvedMaterial> material;
    if (outer.material->IsChangedBy(object) ||
        object.kind == Kind::kLightGroup) {
      own.material = &material.emplace(*outer.material);
      material->Override(object, outer.placement, outer.hollow);
    }
    const bool may_be_cut_face =
        outer.cutaway_textures && target.operation == Operation::kIntersection;
    own.has_default_texture |= !may_be_cut_face && !object.IsTextured();
    if (object.kind == Kind::kShape) {
      EmitShape(object, own, outer, target);
    } else if (!EmitInstance(object, own, outer, target)) {
      EmitGroup(object, own, outer, target);
    }
  }

  // `placement` may be null.
  Id<Object> EmitBare(const ObjectDraft& object, const Transform* placement) {
    ResolvedMaterial material(builder_, /*default_texture=*/nullptr);
    // As the one member of a union, which only another union dissolves into.
    std::vector<Member> members;
    ObjectEmitter(builder_, /*world=*/nullptr, drafts_)
        .Emit(object, {&material, placement},
              {&members, Operation::kUnion, /*obeyed_flags=*/0});
    material.Override(object, nullptr, /*hollow=*/false);
    return Unite(members, material);
  }

 private:
  [[gnu::noinline]] void AddNode(const ObjectDraft& object, Inherited& own) {
    drafts_->nodes.push_back(
        {&object, own.node, own.inversion == Inversion::kOddly});
    own.node = drafts_->nodes.size() - 1;
  }

  [[gnu::noinline]] void EmitShape(const ObjectDraft& object,
                                   const Inherited& own, const Inherited& outer,
                                   const Target& target) {
    const bool inverted = own.inversion == Inversion::kOddly;
    const std::shared_ptr<const ShapeDraft> complement =
        inverted ? object.shape().Complement() : nullptr;
    const ShapeDraft& shape = complement ? *complement : object.shape();
    ResolvedMaterial* material = own.material;
    std::optional<ResolvedMaterial> covered;
    if (const TextureDraft* texture = shape.SoleTexture(builder_)) {
      material = &covered.emplace(*material);
      material->ReplaceTexture(*texture, own.placement);
    }

    Object record;
    const Transform& placement =
        own.placement != nullptr ? *own.placement : kIdentity;
    std::optional<ShapeRef> ref;
    if (!material->NeedsUv() || shape.IsMappedInWorld(placement)) {
      ref = shape.EmitInWorld(builder_, placement);
    }
    if (!ref) {
      const auto emit = [&] { return shape.Emit(builder_); };
      ref = complement ? emit() : builder_.Once(object.body, emit);
      record.transform = builder_.InternTransform(placement);
    }
    if (!*ref) return EmitEmpty(inverted && shape.IsSolid(), *material, target);

    record.shape_table = ref->table;
    record.shape = ref->index;
    record.flags = own.flags & target.obeyed_flags;
    if (inverted && !complement) {
      record.flags |= Object::kInverted;
      if (!shape.TurnsWhenInverted()) record.flags |= Object::kKeepsNormal;
    }
    if (own.double_illuminate == true)
      record.flags |= Object::kDoubleIlluminate;
    if (material->is_uv_mapped()) record.flags |= Object::kUvMapped;
    const bool is_cut_face =
        !own.has_default_texture && !material->has_texture();
    record.surface =
        is_cut_face ? material->BareSurface() : material->ShapeSurface();
    record.interior_identity = material->interior_identity();
    Limits limits;
    if (object.limits) {
      limits = LimitsOf(object, outer.placement,
                        BoxOfEndlessParts(object, outer.placement),
                        target.operation.has_value() || shape.ObeysBounds());
    }
    if (!target.operation) return AddToWorld(object, outer, record, limits);
    const Id<Object> id = Add(record, limits);
    target.members->push_back({id});
    if (drafts_ != nullptr) {
      drafts_->node_of_leaf.resize(id.index);
      drafts_->node_of_leaf.push_back(own.node);
    }
  }

  // False, and nothing is done, if the group is to be written out.
  [[gnu::noinline]] bool EmitInstance(const ObjectDraft& object,
                                      const Inherited& own,
                                      const Inherited& outer,
                                      const Target& target) {
    // Its groups may turn out not to be shared where they stand.
    if (!HasRoomFor(builder_, 1)) return true;
    const GroupDraft& group = object.group();
    if (world_ == nullptr || !group.is_shareable ||
        group.boundedness != Boundedness::kFinite ||
        group.overflow == BoxOverflow::kHits ||
        own.inversion != Inversion::kNever || own.double_illuminate == true ||
        own.cutaway_textures || own.material->NeedsUv()) {
      return false;
    }
    const Id<Prototype> prototype = world_->prototypes.Of(
        object, builder_.scene().All<Object>().size(), [&] {
          ResolvedMaterial material = own.material->ForPrototype();
          std::vector<Member> members;
          const Inherited bare = {&material};
          EmitGroup({.body = object.body, .kind = object.kind}, bare, bare,
                    {&members, Operation::kUnion, /*obeyed_flags=*/0});
          return builder_.Add(Prototype{Unite(members, material)});
        });
    if (!prototype) return false;

    const Object record = {
        .shape_table = Prototype::kTable,
        .flags = static_cast<uint16_t>(own.flags & target.obeyed_flags),
        .shape = prototype.index,
        .transform = builder_.InternTransform(
            own.placement != nullptr ? *own.placement : kIdentity),
        .surface = own.material->ShapeSurface(),
        .interior_identity = own.material->interior_identity()};
    const Limits limits = LimitsOf(object, outer.placement, /*box=*/{},
                                   /*obeys_bounds=*/true);
    if (target.operation) {
      target.members->push_back({Add(record, limits)});
    } else {
      AddToWorld(object, outer, record, limits);
    }
    return true;
  }

  Id<Object> Unite(std::span<const Member> members,
                   ResolvedMaterial& material) {
    if (members.size() == 1) return members.front().object;
    const Group group = {.members = builder_.AddAll<Member>(members)};
    return builder_.Add(Object{.shape_table = Group::kTable,
                               .shape = builder_.Add(group).index,
                               .surface = material.BareSurface()});
  }

  // A shape with no surface still counts in a solid, as all or nothing.
  void EmitEmpty(bool holds_all, ResolvedMaterial& material,
                 const Target& target) {
    if (!target.operation ||
        holds_all == (target.operation == Operation::kIntersection)) {
      return;
    }
    const Group group = {.operation = holds_all ? Operation::kIntersection
                                                : Operation::kUnion};
    target.members->push_back(
        {builder_.Add(Object{.shape_table = Group::kTable,
                             .shape = builder_.Add(group).index,
                             .surface = material.BareSurface()})});
  }

  void EmitGroup(const ObjectDraft& object, const Inherited& own,
                 const Inherited& outer, Target target) {
    const Operation operation = OperationOf(object.kind, own.inversion);
    const std::vector<ObjectDraft>& members = object.group().members;
    Inherited inherited = own;
    inherited.later_wins ^= operation != Operation::kUnion || HasClips(object);
    const bool is_top_union =
        operation == Operation::kUnion && !target.operation;
    const bool is_kept_whole = object.limits || !object.split_union;
    if (is_top_union && is_kept_whole &&
        std::ranges::all_of(members, CastsNoShadow)) {
      inherited.flags |= Object::kNoShadow;
    }

    const std::optional<Bounds> box =
        BoxOfEndlessParts(object, outer.placement);
    if (!box && !HasClips(object) && !object.HasTellingBounds() &&
        object.split_union) {
      // The members can stand in for the group.
      if (is_top_union) {
        if (is_kept_whole) {
          target.obeyed_flags &= inherited.flags | FlagsObeyedIn(operation);
          inherited.union_start = Min(own.union_start, world_->members.size());
        }
        return EmitMembers(object, inherited, target);
      }
      if (operation == target.operation && !own.cutaway_textures) {
        return EmitMembers(object, inherited, target);
      }
    }

    std::vector<Member> emitted;
    EmitMembers(object, inherited,
                {&emitted, operation, FlagsObeyedIn(operation)});
    const Group group = {.operation = operation,
                         .is_difference = object.kind == Kind::kDifference &&
                                          operation == Operation::kIntersection,
                         .later_wins = own.later_wins,
                         .members = builder_.AddAll<Member>(emitted)};
    const Object record = {
        .shape_table = Group::kTable,
        .flags = static_cast<uint16_t>(inherited.flags & target.obeyed_flags),
        .shape = builder_.Add(group).index,
        .surface = own.material->BareSurface(),
        .interior_identity = own.material->interior_identity()};
    const Limits limits =
        LimitsOf(object, outer.placement, box, /*obeys_bounds=*/true);
    if (!target.operation) return AddToWorld(object, outer, record, limits);
    target.members->push_back({Add(record, limits)});
  }

  void EmitMembers(const ObjectDraft& object, Inherited& inherited,
                   const Target& target) {
    const std::vector<ObjectDraft>& members = object.group().members;
    const bool is_light_group = object.kind == Kind::kLightGroup;
    if (is_light_group) EmitGroupLights(object, inherited, target);
    for (const ObjectDraft& member : members) {
      if (!is_light_group || member.kind != Kind::kLight) {
        Emit(member, inherited, target);
      }
      if (object.kind == Kind::kDifference && &member == members.data()) {
        inherited.inversion = Combine(inherited.inversion, Inversion::kOddly);
      }
    }
  }

  [[gnu::noinline]] void EmitGroupLights(const ObjectDraft& group,
                                         const Inherited& inherited,
                                         const Target& target) {
    std::vector<LightMember> lights;
    for (const ObjectDraft& member : group.group().members) {
      if (member.kind != Kind::kLight) continue;
      if (world_ != nullptr) {
        lights.push_back({AddLight(member, inherited, Light::kInGroup)});
      }
      // The group's lights do not shine on what they look like.
      EmitLooksLike(member, inherited, target);
    }
    if (world_ == nullptr) return;
    inherited.material->EnterLightGroup(builder_.AddAll<LightMember>(lights),
                                        group.global_lights);
  }

  [[gnu::noinline]] Id<Light> AddLight(const ObjectDraft& object,
                                       const Inherited& outer, uint32_t flags) {
    std::optional<Transform> storage;
    const Transform* placement = Descend(outer, object, storage).placement;
    const LightDraft& light = object.light();
    Light record = placement == nullptr
                       ? light.record
                       : Transformed(light.record, placement->to_world);
    record.flags |= flags;
    record.photons = (record.photons & ~uint32_t{object.indirect.mentioned}) |
                     object.indirect.photons;
    if (light.projected_through) {
      record.projected_through = EmitBare(*light.projected_through, placement);
    }
    return builder_.Add(record);
  }

  [[gnu::noinline]] void EmitLooksLike(const ObjectDraft& object,
                                       const Inherited& outer,
                                       const Target& target) {
    if (!object.light().looks_like) return;
    std::optional<Transform> placement;
    Inherited own = Descend(outer, object, placement);
    if (drafts_ != nullptr) AddNode(object, own);
    ResolvedMaterial material = *outer.material;
    if (object.material)
      material.Override(object, outer.placement, outer.hollow);
    material.DropInterior();
    own.material = &material;
    own.flags |= Object::kNoShadow;
    Emit(*object.light().looks_like, own, target);
  }

  Id<Object> Add(Object record, const Limits& limits) {
    if (limits.box.IsFinite() ||
        limits.clipped_by.count + limits.bounded_by.count > 0) {
      record.limits = builder_.Add(limits);
    }
    return builder_.Add(record);
  }

  [[gnu::noinline]] void AddToWorld(const ObjectDraft& object,
                                    const Inherited& outer, Object record,
                                    Limits limits) {
    std::optional<Move> move;
    if (outer.placement != nullptr) move = {*outer.placement, outer.is_general};
    const std::optional<Bounds> box =
        BoxThatMayCut(object, move ? &*move : nullptr);
    if (world_->members.size() > outer.union_start) {
      record.flags |= Object::kJoinsPrevious;
    }
    const bool is_among_first = ++world_->count < WorldObjects::kLeastForTree;
    const bool has_uncut_form = is_among_first && box &&
                                object.kind == Kind::kShape &&
                                object.shape().IsBoxedOnlyByTree();
    if (has_uncut_form) world_->without_tree.push_back({Add(record, limits)});
    if (box && box->IsEmpty()) return;
    if (box) limits.bounded_by = WithBox(limits.bounded_by, *box);
    world_->members.push_back({Add(record, limits)});
    if (is_among_first && !has_uncut_form) {
      world_->without_tree.push_back(world_->members.back());
    }
  }

  [[gnu::noinline]] Limits LimitsOf(const ObjectDraft& object,
                                    const Transform* outer,
                                    const std::optional<Bounds>& box,
                                    bool obeys_bounds) {
    Limits limits;
    if (box) limits.box = *box;
    if (HasClips(object)) {
      limits.clipped_by = EmitLimiters(object.limits->clipped_by, outer);
    }
    if (obeys_bounds && object.HasTellingBounds()) {
      limits.bounded_by = EmitLimiters(object.limits->bounded_by, outer);
    }
    return limits;
  }

  Range<Member> EmitLimiters(const std::vector<Limiters>& list,
                             const Transform* outer) {
    std::vector<Member> members;
    for (const Limiters& limiters : list) {
      if (limiters.is_redundant) continue;
      const Transform& since = limiters.since.transform;
      const Transform placement = outer != nullptr ? since.Then(*outer) : since;
      for (const ObjectDraft& limiter : limiters.objects->members) {
        members.push_back({EmitBare(limiter, &placement)});
      }
    }
    return builder_.AddAll<Member>(members);
  }

  Range<Member> WithBox(Range<Member> bounds, const Bounds& box) {
    const ObjectDraft bound = ObjectDraft::OfShape(
        {std::make_shared<RecordDraft<Box>>(Box{box.low, box.high}, box)});
    std::vector<Member> members = {{EmitBare(bound, nullptr)}};
    std::ranges::copy(builder_.scene()[bounds], std::back_inserter(members));
    return builder_.AddAll<Member>(members);
  }

  SceneBuilder& builder_;
  WorldObjects* world_;
  DraftTree* drafts_;
};

}  // namespace

void EmitWorldObject(SceneBuilder& builder, const ObjectDraft& object,
                     const TextureDraft& default_texture, WorldObjects& world) {
  if (!HasRoomFor(builder, object.GetCounts().unshared)) return;
  ResolvedMaterial material(builder, &default_texture);
  ObjectEmitter(builder, &world).Emit(object, {&material}, {&world.members});
}

Id<Object> EmitBareObject(SceneBuilder& builder, const ObjectDraft& object,
                          DraftTree* drafts) {
  if (!HasRoomFor(builder, object.GetCounts().count)) return {};
  return ObjectEmitter(builder, nullptr, drafts).EmitBare(object, nullptr);
}

}  // namespace tileray
