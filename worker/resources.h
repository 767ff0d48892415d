#ifndef WORKER_RESOURCES_H_
#define WORKER_RESOURCES_H_

#include <functional>
#include <memory>

#include "common/net/dialer.h"
#include "common/pool/tracer_pool.h"
#include "common/scene/shared_passes.h"
#include "common/system/thread.h"
#include "common/wire/chunk_cache.h"
#include "proto/render.pb.h"
#include "worker/memory_budget.h"

namespace tileray {

// What all sessions of a worker share. It outlives them.
struct WorkerResources {
  proto::Hello hello;
  std::function<decltype(PlanSharedPasses)> plan_passes;
  MemoryBudget memory;
  ChunkCache cache;
  TracerPool pool;
  Executor loaders;  // For what is too slow for the network's thread.
  std::unique_ptr<Dialer> dialer;  // To peers; null if it has none.
};

}  // namespace tileray

#endif  // WORKER_RESOURCES_H_
