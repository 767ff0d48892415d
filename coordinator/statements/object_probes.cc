#include "coordinator/statements/object_probes.h"

#include <string>
#include <utility>

#include "common/module/loader.h"
#include "coordinator/language/parser.h"
#include "coordinator/statements/basic_shapes/replicas.h"
#include "coordinator/statements/world/settings.h"

namespace tileray {
namespace {

// The shape of a leaf, after its own transforms and then those of its groups.
std::shared_ptr<const Replica> PlacedReplica(const Lineage& lineage,
                                             uint32_t node) {
  std::shared_ptr<Replica> replica =
      lineage.nodes[node].draft->shape().Replicate();
  if (replica == nullptr) return nullptr;
  for (; node != kNoIndex; node = lineage.nodes[node].parent) {
    const auto& placement = lineage.nodes[node].draft->placement;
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

std::optional<Probe::Hit> ObjectProbes::Trace(Context& context,
                                              const ObjectPtr& object,
                                              const Vec3d& origin,
                                              const Vec3d& unit_direction) {
  Prepared* prepared = Prepare(context, object);
  if (prepared == nullptr) return std::nullopt;
  const std::optional<Probe::Hit> hit =
      prepared->probe->Trace(prepared->object, origin, unit_direction);
  if (!hit) return std::nullopt;
  const Lineage& lineage = prepared->lineage;
  const uint32_t node = lineage.node_of_leaf[hit->leaf.index];
  const auto [entry, is_new] = prepared->replicas.try_emplace(node);
  if (is_new) entry->second = PlacedReplica(lineage, node);
  if (entry->second == nullptr) return hit;
  return entry->second->Settle(*hit, origin, unit_direction,
                               lineage.nodes[node].inverted);
}

bool ObjectProbes::Inside(Context& context, const ObjectPtr& object,
                          const Vec3d& point) {
  if (object->kind == ObjectDraft::Kind::kShape && !object->shape().IsSolid()) {
    context.parser.Fail(
        "inside() needs a solid: not a triangle, a patch, or a mesh with no "
        "inside_vector");
    return false;
  }
  const Prepared* prepared = Prepare(context, object);
  return prepared != nullptr &&
         prepared->probe->Inside(prepared->object, point);
}

ObjectProbes::Prepared* ObjectProbes::Prepare(Context& context,
                                              const ObjectPtr& object) {
  if (context.parser.failed()) return nullptr;
  if (const auto found = prepared_.find(object.get());
      found != prepared_.end()) {
    return found->second.get();
  }
  if (prepared_.size() >= sweep_at_) {
    absl::erase_if(prepared_, [](const auto& entry) {
      return entry.second->draft.use_count() == 1;
    });
    sweep_at_ = 2 * prepared_.size();
  }

  const absl::StatusOr<const TracerModule*>& module = LoadTracerModule();
  if (!module.ok()) {
    context.parser.Fail(std::string(module.status().message()));
    return nullptr;
  }
  auto prepared = std::make_unique<Prepared>(object);
  SceneBuilder builder(prepared->scene);
  prepared->object = EmitBareObject(builder, *object, &prepared->lineage);
  if (builder.refusal()) {
    context.parser.Fail(*builder.refusal());
    return nullptr;
  }
  builder.Add(WorldSoFar(context));
  prepared->probe = (*module)->NewProbe(prepared->scene);
  return (prepared_[object.get()] = std::move(prepared)).get();
}

}  // namespace tileray
