// Jobs as users know them: each is all that one coordinator renders.

#ifndef COORDINATOR_CLUSTER_REMOTE_JOBS_H_
#define COORDINATOR_CLUSTER_REMOTE_JOBS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/cluster/farm.h"
#include "coordinator/cluster/remote/survey.h"
#include "proto/render.pb.h"

namespace tileray {

// Each call makes a new id.
proto::Requester OwnRequester(const FarmOptions& options);

struct ListedJob {
  std::string id;
  proto::Requester requester;
  double progress = 0;
  double share = 0;  // Of the threads of all remote workers that answered.
  std::vector<std::string> workers;
  bool cancelled = false;
};
std::vector<ListedJob> JobsOf(const WorkerAnswers& answers);

// As CancelClusterJob().
absl::StatusOr<std::string> CancelJob(const FarmOptions& options,
                                      const std::string& id, bool force);

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_REMOTE_JOBS_H_
