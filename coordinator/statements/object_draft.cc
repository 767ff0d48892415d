#include "coordinator/statements/object_draft.h"

#include <algorithm>
#include <utility>

#include "coordinator/statements/extents.h"

namespace tileray {
namespace {

// Of one object. More are merged, so that a copy takes constant time.
constexpr size_t kMaxSteps = 32;

void Append(Move& moves, const Move& next) {
  moves.transform = moves.transform.Then(next.transform);
  moves.is_general |= next.is_general;
}

bool Turns(const Affine& map) {
  return map.x.x != map.y.y || map.y.y != map.z.z || map.x.y != 0 ||
         map.x.z != 0 || map.y.z != 0;
}

void MovePlacement(ObjectDraft& object, const Move& move) {
  const bool grows = GrowsAtEveryTransform(object);
  const Bounds box = grows ? OwnExtent(object) : Bounds();
  const bool is_first = !object.placement;
  Placement& placement = object.placement.Edit();
  if (placement.HasSteps()) placement.history.Edit().steps.clear();
  if (grows) placement.box = box.Mapped(move.transform.to_world);
  if (is_first) {
    placement.move = move;
    return;
  }
  if (move.is_general && !placement.move.is_general &&
      object.kind == ObjectDraft::Kind::kShape &&
      object.shape().FollowsSimilarities() &&
      Turns(placement.move.transform.to_world)) {
    placement.history.Edit().before_general =
        std::make_shared<Transform>(placement.move.transform);
  }
  Append(placement.move, move);
}

}  // namespace

Inversion Combine(Inversion a, Inversion b) {
  if (a == Inversion::kNever) return b;
  if (b == Inversion::kNever) return a;
  return a == b ? Inversion::kEvenly : Inversion::kOddly;
}

ObjectDraft ObjectDraft::OfShape(ParsedShape parsed) {
  if (parsed.shape == nullptr) return OfGroup(Kind::kUnion, {});
  ObjectDraft object = {.body = std::move(parsed.shape), .kind = Kind::kShape};
  if (parsed.is_inverted) object.inversion = Inversion::kOddly;
  if (parsed.placement) {
    Placement& placement = object.placement.Edit();
    placement.move = {*parsed.placement, /*is_general=*/true};
    if (object.shape().GrowsAtEveryTransform()) {
      placement.box = object.shape().Extent(parsed.placement->to_world);
    }
  }
  return object;
}

ObjectDraft ObjectDraft::OfLight(LightDraft light) {
  light.counts = {};
  for (const auto* part : {&light.looks_like, &light.projected_through}) {
    if (*part) light.counts.Include((*part)->GetCounts());
  }
  return {.body = std::make_shared<LightDraft>(std::move(light)),
          .kind = Kind::kLight};
}

ObjectDraft ObjectDraft::OfGroup(Kind kind, std::vector<ObjectDraft> members) {
  if (members.empty() && kind == Kind::kDifference) kind = Kind::kIntersection;
  auto group = std::make_shared<GroupDraft>();
  group->box = GroupExtent(kind, members);
  const bool is_plain_union = kind != Kind::kIntersection &&
                              kind != Kind::kDifference &&
                              group->box.IsFinite();
  group->boundedness =
      is_plain_union ? Boundedness::kFinite : GroupBoundedness(kind, members);
  group->is_shareable = kind != Kind::kLightGroup;
  group->counts.leaves = 0;
  group->overflow = GroupOverflow(kind, members);
  for (const ObjectDraft& member : members) {
    group->counts.Include(member.GetCounts());
    group->is_shareable &= member.IsShareable();
    group->is_textured |= member.IsTextured();
    group->is_irregular |=
        (member.limits && !member.limits->clipped_by.empty()) ||
        (member.IsGroup()
             ? member.group().is_irregular
             : member.kind == Kind::kShape && !member.shape().IsSolid());
  }
  group->members = std::move(members);
  return {.body = std::move(group), .kind = kind};
}

void ObjectDraft::Apply(const Move& move) {
  MovePlacement(*this, move);
  if (material) {
    MaterialDraft& edited = material.Edit();
    if ((flags & Object::kUvMapped) == 0) {
      edited.Apply(move.transform);
    } else if (edited.interior != nullptr) {
      auto interior = std::make_shared<InteriorDraft>(*edited.interior);
      interior->Apply(move.transform);
      edited.interior = std::move(interior);
    }
  }
  if (limits) {
    LimitsDraft& edited = limits.Edit();
    for (Limiters& clips : edited.clipped_by) Append(clips.since, move);
    for (Limiters& bounds : edited.bounded_by) Append(bounds.since, move);
  }
}

void ObjectDraft::ApplyStep(const Move& move, Keyword keyword,
                            const Vec3d& vector) {
  const bool is_matrix =
      keyword == Keyword::kMatrix || keyword == Keyword::kTransform;
  if (is_matrix && !placement) return Apply(move);
  std::vector<Step> steps;
  if (placement && placement->HasSteps() &&
      placement->history->steps.size() < kMaxSteps) {
    steps.swap(placement.Edit().history.Edit().steps);
  } else if (placement) {
    steps.push_back(Step::OfMatrix(placement->move.transform));
  }
  steps.push_back(is_matrix ? Step::OfMatrix(move.transform)
                            : Step{keyword, vector});
  Apply(move);
  placement.Edit().history.Edit().steps = std::move(steps);
}

bool ObjectDraft::IsTextured() const {
  return (material && material->texture) || (IsGroup() && group().is_textured);
}

bool ObjectDraft::HasTellingBounds() const {
  return limits &&
         !std::ranges::all_of(limits->bounded_by, &Limiters::is_redundant);
}

bool ObjectDraft::IsShareable() const {
  return kind != Kind::kLight && (!IsGroup() || group().is_shareable) &&
         (flags & Object::kHiding) == 0 && indirect.IsEmpty() &&
         !double_illuminate && !cutaway_textures &&
         !(material &&
           (material->interior || HasObsoleteInterior(material->texture)));
}

ObjectCounts ObjectDraft::GetCounts() const {
  ObjectCounts counts = IsGroup()              ? group().counts
                        : kind == Kind::kLight ? light().counts
                                               : ObjectCounts();
  if (IsGroup() && group().is_shareable) counts.unshared = 1;
  if (limits) {
    for (const auto* list : {&limits->clipped_by, &limits->bounded_by}) {
      for (const Limiters& limiters : *list) {
        const ObjectCounts& all = limiters.objects->counts;
        counts.Include(
            {all.count, /*unshared=*/all.count, all.depth, all.leaves});
      }
    }
  }
  return counts;
}

Light Transformed(Light light, const Affine& map) {
  light.position = map.Point(light.position);
  light.point_at = map.Point(light.point_at);
  light.area_axis1 = map.Direction(light.area_axis1);
  light.area_axis2 = map.Direction(light.area_axis2);
  return light;
}

}  // namespace tileray
