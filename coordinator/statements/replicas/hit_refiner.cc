#include "coordinator/statements/replicas/hit_refiner.h"

#include <optional>
#include <variant>

#include "coordinator/statements/basic_shapes/basic_drafts.h"
#include "coordinator/statements/replicas/replica.h"

namespace tileray {
namespace {

// The shape of a leaf, after its own transforms and then those of its groups.
std::shared_ptr<const Replica> PlacedReplica(const DraftTree& drafts,
                                             uint32_t node) {
  const std::optional<SimpleSolid> solid =
      AsSimpleSolid(drafts.nodes[node].draft->shape());
  if (!solid) return nullptr;
  const std::shared_ptr<Replica> replica =
      std::visit([](const auto& shape) { return NewReplica(shape); }, *solid);
  for (; node != kNoIndex; node = drafts.nodes[node].parent) {
    const auto& placement = drafts.nodes[node].draft->placement;
    if (!placement) continue;
    if (placement->HasSteps()) {
      for (const Step& step : placement->history->steps) replica->Apply(step);
    } else {
      replica->Apply(Step::OfMatrix(placement->move.transform));
    }
  }
  return replica;
}

}  // namespace

Probe::Hit HitRefiner::Refine(const DraftTree& drafts, const Probe::Hit& hit,
                              const Vec3d& origin,
                              const Vec3d& unit_direction) {
  const uint32_t node = drafts.node_of_leaf[hit.leaf.index];
  const auto [entry, is_new] = replicas_.try_emplace(node);
  if (is_new) entry->second = PlacedReplica(drafts, node);
  if (entry->second == nullptr) return hit;
  return entry->second->Refine(hit, origin, unit_direction,
                               drafts.nodes[node].inverted);
}

}  // namespace tileray
