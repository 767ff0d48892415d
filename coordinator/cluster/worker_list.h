// The text of --workers.

#ifndef COORDINATOR_CLUSTER_WORKER_LIST_H_
#define COORDINATOR_CLUSTER_WORKER_LIST_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/net/address.h"

namespace tileray {

struct WorkerList {
  bool local = false;
  bool has_files = false;  // Which may name more hosts later.
  std::vector<HostPort> hosts;

  bool HasRemote() const { return has_files || !hosts.empty(); }
};

// Reads the files that the text names, each time. See FarmOptions::workers.
absl::StatusOr<WorkerList> ParseWorkerList(const std::string& text);

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_WORKER_LIST_H_
