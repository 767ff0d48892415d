#ifndef COORDINATOR_CLUSTER_REMOTE_STATUS_H_
#define COORDINATOR_CLUSTER_REMOTE_STATUS_H_

#include <optional>

#include "common/net/key.h"
#include "coordinator/cluster/farm.h"
#include "coordinator/cluster/worker_list.h"

namespace tileray {

// Asks all workers at once. `local_threads` is as in FarmOptions.
ClusterStatus AskWorkers(const WorkerList& list, const std::optional<Key>& key,
                         int local_threads);

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_REMOTE_STATUS_H_
