#include "coordinator/statements/extents.h"

#include <algorithm>
#include <vector>

namespace tileray {
namespace {

using Kind = ObjectDraft::Kind;

constexpr double kReportedInfinity = 1e10;
constexpr double kLongestGroupSide = 1e6;

const Transform& PlacementOf(const ObjectDraft& object) {
  static constexpr Transform kIdentity;
  return object.placement ? object.placement->move.transform : kIdentity;
}

double Volume(const Bounds& box) {
  const Vec3d size = box.high - box.low;
  return size.x * size.y * size.z;
}

Bounds Extent(const ObjectDraft& object);

std::vector<ObjectDraft> Moved(const std::vector<Limiters>& list) {
  std::vector<ObjectDraft> moved;
  for (const Limiters& limiters : list) {
    for (const ObjectDraft& limiter : limiters.objects->members) {
      moved.push_back(limiter);
      if (!limiters.since.transform.IsIdentity()) {
        moved.back().Apply(limiters.since);
      }
    }
  }
  return moved;
}

// The overlap of the limiters' boxes, if that is smaller than `box`.
std::optional<Bounds> Smaller(const std::vector<Limiters>& list,
                              const Bounds& box) {
  Bounds overlap = Bounds::Everything();
  for (const ObjectDraft& limiter : Moved(list)) {
    if (limiter.inversion == Inversion::kOddly) continue;
    overlap = overlap.Overlap(Extent(limiter));
  }
  if (overlap.IsEmpty() || Volume(overlap) >= Volume(box)) return std::nullopt;
  return overlap;
}

Bounds Limited(const ObjectDraft& object) {
  Bounds box = OwnExtent(object);
  if (object.kind == Kind::kShape && object.shape().IsNarrowedByClips() &&
      !box.IsFinite()) {
    if (const std::optional<Bounds> clips =
            Smaller(object.limits->clipped_by, Bounds::Everything())) {
      box = object.shape().Narrow(*clips, box, PlacementOf(object), false);
    }
  }
  box = Smaller(object.limits->bounded_by, box).value_or(box);
  return Smaller(object.limits->clipped_by, box).value_or(box);
}

Bounds Extent(const ObjectDraft& object) {
  return object.limits && !GrowsAtEveryTransform(object) ? Limited(object)
                                                         : OwnExtent(object);
}

Bounds IntersectionExtent(std::span<const ObjectDraft> members,
                          bool is_difference) {
  Bounds box = Bounds::Everything();
  for (const bool growing : {false, true}) {
    for (const ObjectDraft& member : members) {
      if (GrowsAtEveryTransform(member) != growing) continue;
      const bool inverted = (member.inversion == Inversion::kOddly) !=
                            (is_difference && &member != members.data());
      if (member.kind == Kind::kShape) {
        box = member.shape().Narrow(box, Extent(member), PlacementOf(member),
                                    inverted);
      } else if (!inverted) {
        box = box.Overlap(Extent(member));
      }
    }
  }
  return box;
}

Boundedness BoundednessOf(const ObjectDraft& object) {
  if (object.kind == Kind::kLight) return Boundedness::kFinite;
  Boundedness boundedness = Boundedness::kFinite;
  if (object.IsGroup()) {
    boundedness = object.group().boundedness;
  } else if (!object.shape().Extent({}).IsFinite()) {
    boundedness = Boundedness::kEndless;
  }
  if (object.limits && !object.limits->clipped_by.empty()) {
    boundedness = std::min(boundedness, Boundedness::kUnknown);
  }
  return boundedness;
}

BoxOverflow OverflowOf(const ObjectDraft& object) {
  if (object.kind == Kind::kLight) return BoxOverflow::kNothing;
  if (object.IsGroup() && object.group().is_irregular &&
      object.inversion == Inversion::kOddly) {
    return BoxOverflow::kHits;
  }
  const BoxOverflow own = object.IsGroup() ? object.group().overflow
                                           : object.shape().GetBoxOverflow();
  if (!object.limits) return own;
  for (const Limiters& clips : object.limits->clipped_by) {
    if (clips.overflows || (!object.IsGroup() && !object.shape().ObeysClips()))
      return BoxOverflow::kHits;
  }
  return object.HasTellingBounds() ? std::max(own, BoxOverflow::kPoints) : own;
}

// Faces lie in a box's sides, and must not be lost to rounding.
Bounds Padded(const Bounds& box) {
  const double margin = 1e-6 * MaxComponent(Max(Abs(box.low), Abs(box.high)));
  return {box.low - margin, box.high + margin};
}

// Transforming an inside-out box sorts its corners, and so makes it valid.
Bounds Mended(const Bounds& box) {
  return {Min(box.low, box.high), Max(box.low, box.high)};
}

}  // namespace

bool GrowsAtEveryTransform(const ObjectDraft& object) {
  return object.IsGroup() || (object.kind == Kind::kShape &&
                              object.shape().GrowsAtEveryTransform());
}

Bounds OwnExtent(const ObjectDraft& object) {
  if (object.kind == Kind::kLight) return Bounds::Everything();
  if (!object.placement) {
    return object.IsGroup() ? object.group().box : object.shape().Extent({});
  }
  const Placement& placement = *object.placement;
  if (GrowsAtEveryTransform(object)) return placement.box;
  const ShapeDraft& shape = object.shape();
  const Affine& to_world = placement.move.transform.to_world;
  if (!placement.move.is_general || !shape.FollowsSimilarities()) {
    return shape.Extent(to_world);
  }
  const Transform* before =
      placement.history ? placement.history->before_general.get() : nullptr;
  if (before == nullptr) return Mended(shape.Extent({})).Mapped(to_world);
  return Mended(shape.Extent(before->to_world))
      .Mapped(before->to_local.Then(to_world));
}

Bounds GroupExtent(Kind kind, std::span<const ObjectDraft> members) {
  Bounds box;
  if (kind == Kind::kIntersection || kind == Kind::kDifference) {
    box = IntersectionExtent(members, kind == Kind::kDifference);
  } else {
    for (const ObjectDraft& member : members) box.Add(Extent(member));
  }
  const bool is_usable =
      !box.IsEmpty() && MaxComponent(box.high - box.low) <= kLongestGroupSide;
  return is_usable ? box : Bounds::Everything();
}

Bounds InFloats(const Bounds& box) {
  const Vec3f low = Convert<float>(box.low);
  const Vec3f size = Convert<float>(box.high - box.low);
  return {Convert<double>(low), Convert<double>(low + size)};
}

Bounds ReportedExtent(const ObjectDraft& object) {
  const Bounds box = Extent(object);
  const Vec3d most = {kReportedInfinity, kReportedInfinity, kReportedInfinity};
  return InFloats({Max(box.low, -most), Min(box.high, most)});
}

Boundedness GroupBoundedness(Kind kind, std::span<const ObjectDraft> members) {
  if (kind == Kind::kIntersection || kind == Kind::kDifference) {
    const auto ends = [](const ObjectDraft& member) {
      return member.kind != Kind::kLight &&
             member.inversion != Inversion::kOddly &&
             BoundednessOf(member) == Boundedness::kFinite;
    };
    if (kind == Kind::kDifference) members = members.first(1);
    return std::ranges::any_of(members, ends) ? Boundedness::kFinite
                                              : Boundedness::kUnknown;
  }
  Boundedness boundedness = Boundedness::kFinite;
  for (const ObjectDraft& member : members) {
    boundedness = std::max(boundedness, BoundednessOf(member));
  }
  return boundedness;
}

BoxOverflow GroupOverflow(Kind kind, std::span<const ObjectDraft> members) {
  const bool intersects =
      kind == Kind::kIntersection || kind == Kind::kDifference;
  BoxOverflow overflow = BoxOverflow::kNothing;
  for (const ObjectDraft& member : members) {
    const bool inverted =
        (member.inversion == Inversion::kOddly) !=
        (kind == Kind::kDifference && &member != members.data());
    const BoxOverflow own = OverflowOf(member);
    if (!intersects) {
      overflow =
          std::max({overflow, own, inverted ? BoxOverflow::kPoints : own});
    } else if (!inverted && own != BoxOverflow::kNothing) {
      // This member's inside reaches beyond its box, and the other members have
      // surface there.
      return BoxOverflow::kHits;
    }
  }
  return overflow;
}

std::optional<Bounds> BoxThatMayCut(const ObjectDraft& object,
                                    const Move* outer) {
  // Most shapes lose their bounds at the top level, but keep the box of those.
  const bool has_box_of_bounds = object.kind == Kind::kShape &&
                                 object.HasTellingBounds() &&
                                 !object.shape().ObeysBounds();
  if (!has_box_of_bounds && OverflowOf(object) != BoxOverflow::kHits) {
    return std::nullopt;
  }
  Bounds box = Extent(object);
  if (outer != nullptr && GrowsAtEveryTransform(object)) {
    box = box.Mapped(outer->transform.to_world);
  } else if (outer != nullptr) {
    // Such a shape works its box out afresh, with no regard to its limits.
    ObjectDraft moved = {.body = object.body,
                         .placement = object.placement,
                         .kind = Kind::kShape};
    moved.Apply(*outer);
    box = OwnExtent(moved);
  }
  if (!box.IsFinite()) return std::nullopt;
  return box.IsEmpty() ? box : Padded(box);
}

std::optional<Bounds> BoxOfEndlessParts(const ObjectDraft& object,
                                        const Transform* outer) {
  if (BoundednessOf(object) == Boundedness::kFinite ||
      OverflowOf(object) == BoxOverflow::kHits) {
    return std::nullopt;
  }
  Bounds box = Bounds::Everything();
  if (object.kind == Kind::kIntersection || object.kind == Kind::kDifference) {
    box = object.group().box.Mapped(PlacementOf(object).to_world);
  } else if (object.kind == Kind::kShape && object.limits) {
    std::vector<ObjectDraft> parts = Moved(object.limits->clipped_by);
    // Afresh, since its bounds may have narrowed the box that it keeps.
    parts.push_back({.body = object.body, .kind = Kind::kShape});
    if (object.placement) parts.back().Apply(object.placement->move);
    box = GroupExtent(Kind::kIntersection, parts);
    box = Smaller(object.limits->clipped_by, box).value_or(box);
  }
  if (!box.IsFinite()) return std::nullopt;
  box = Padded(box);
  return outer != nullptr ? box.Mapped(outer->to_world) : box;
}

bool AreRedundant(const GroupDraft& bounds, const ObjectDraft& object) {
  const Bounds box = OwnExtent(object);
  const auto holds_box = [&](const ObjectDraft& bound) {
    if (bound.kind != Kind::kShape || bound.limits ||
        bound.inversion == Inversion::kOddly) {
      return false;
    }
    for (const double x : {box.low.x, box.high.x}) {
      for (const double y : {box.low.y, box.high.y}) {
        for (const double z : {box.low.z, box.high.z}) {
          const Vec3d corner =
              PlacementOf(bound).to_local.Point(Vec3d{x, y, z});
          if (!bound.shape().ConvexAndHolds(corner)) return false;
        }
      }
    }
    return true;
  };
  return box.IsFinite() && OverflowOf(object) != BoxOverflow::kHits &&
         std::ranges::all_of(bounds.members, holds_box);
}

void CloseExtent(ObjectDraft& object) {
  if (!object.limits || !GrowsAtEveryTransform(object)) return;
  const Bounds box = Limited(object);
  object.placement.Edit().box = box;
}

}  // namespace tileray
