#include "coordinator/statements/object_probes.h"

#include <string>
#include <utility>

#include "common/module/loader.h"
#include "coordinator/language/parser.h"
#include "coordinator/statements/world/settings.h"

namespace tileray {

std::optional<Probe::Hit> ObjectProbes::Trace(Context& context,
                                              const ObjectPtr& object,
                                              const Vec3d& origin,
                                              const Vec3d& unit_direction) {
  Prepared* prepared = Prepare(context, object);
  if (prepared == nullptr) return std::nullopt;
  const std::optional<Probe::Hit> hit =
      prepared->probe->Trace(prepared->object, origin, unit_direction);
  if (!hit) return std::nullopt;
  return prepared->refiner.Refine(prepared->drafts, *hit, origin,
                                  unit_direction);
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
  prepared->object = EmitBareObject(builder, *object, &prepared->drafts);
  if (builder.refusal()) {
    context.parser.Fail(*builder.refusal());
    return nullptr;
  }
  builder.Add(WorldSoFar(context));
  prepared->probe = (*module)->NewProbe(prepared->scene);
  return (prepared_[object.get()] = std::move(prepared)).get();
}

}  // namespace tileray
