// Which of two surfaces that coincide is seen. POV-Ray tries top-level objects
// in the order in which a ray enters their boxes, and keeps the first of equal
// hits. Where that does not decide, the earlier object is seen. Within one
// object, its groups say which member is.

#include <algorithm>
#include <span>

#include "common/tracer/geometry/assembly.h"
#include "common/tracer/geometry/geometry.h"

namespace tileray {
namespace {

// Negative for a ray that starts in the box.
Double EntryInto(const Bounds& box, const Rays& rays) {
  Double entry = -kInfinity;
  if (!box.IsFinite()) return entry;
  for (int axis = 0; axis < 3; ++axis) {
    const Double& speed = rays.direction[axis];
    const double low = box.low[axis];
    const double high = box.high[axis];
    const Double gap = Select(speed > 0, Double(low), high) - rays.origin[axis];
    entry = Select(speed != 0, Max(gap / speed, entry), entry);
  }
  return entry;
}

// Of two leaves of `whole`. A group's record follows those of its members.
bool LaterWins(const Scene& scene, Id<Object> whole, uint32_t earlier,
               uint32_t later) {
  while (scene[whole].shape_table == Group::kTable) {
    const Group& group = scene[Id<Group>{scene[whole].shape}];
    const std::span<const Member> members = scene[group.members];
    const auto holder = std::ranges::lower_bound(
        members, earlier, {}, [](Member it) { return it.object.index; });
    if (holder == members.end()) break;
    if (holder->object.index < later) return group.later_wins != 0;
    whole = holder->object;
  }
  return false;
}

}  // namespace

const Geometry::TieTables& Geometry::tie_tables() const {
  std::call_once(has_tie_tables_, [&] {
    const std::vector<Id<Object>>& members = world_->members;
    tie_tables_.boxes.reserve(members.size());
    tie_tables_.places.reserve(objects_.size());
    for (uint32_t place = 0; place < members.size(); ++place) {
      // In floats, sides that only rounding sets apart are level.
      const Bounds box = SurfaceBounds(members[place]);
      tie_tables_.boxes.push_back(
          {Convert<float>(box.low), Convert<float>(box.high)});
      if (members[place].index >= tie_tables_.places.size()) {
        tie_tables_.places.resize(members[place].index + 1, place);
      }
    }
  });
  return tie_tables_;
}

Id<Object> Geometry::WholeOf(uint32_t leaf) const {
  if (world_ == nullptr) return {};  // Still being built.
  const std::vector<uint32_t>& places = tie_tables().places;
  return leaf < places.size() ? world_->members[places[leaf]] : Id<Object>();
}

Bounds Geometry::TieBox(Id<Object> whole) const {
  const TieTables& tables = tie_tables();
  const auto [low, high] = tables.boxes[tables.places[whole.index]];
  return {Convert<double>(low), Convert<double>(high)};
}

Mask Geometry::WinsTie(const Rays& rays, const UInt& leaves, const UInt& rivals,
                       Mask lanes) const {
  Mask wins = lanes & (leaves < rivals);
  ForEachDistinct(leaves, lanes, [&](uint32_t leaf, Mask same_leaf) {
    const Id<Object> whole = WholeOf(leaf);
    ForEachDistinct(rivals, same_leaf, [&](uint32_t rival, Mask same) {
      const Id<Object> other = WholeOf(rival);
      if (!whole || !other || rival == leaf) return;
      if (whole == other) {
        if (LaterWins(scene_, whole, Min(leaf, rival), Max(leaf, rival))) {
          wins ^= same;
        }
        return;
      }
      if (!union_starts_.empty() &&
          std::ranges::upper_bound(union_starts_, whole.index) ==
              std::ranges::upper_bound(union_starts_, other.index)) {
        wins ^= same;
        return;
      }
      const Bounds box = TieBox(whole);
      const Bounds other_box = TieBox(other);
      if (box.low == other_box.low && box.high == other_box.high) return;
      const Double own = EntryInto(box, rays);
      const Double theirs = EntryInto(other_box, rays);
      wins = (wins & !(same & (own > theirs))) | (same & (own < theirs));
    });
  });
  return wins;
}

}  // namespace tileray
