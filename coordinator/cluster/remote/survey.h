#ifndef COORDINATOR_CLUSTER_REMOTE_SURVEY_H_
#define COORDINATOR_CLUSTER_REMOTE_SURVEY_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/cluster/farm.h"
#include "proto/render.pb.h"

namespace tileray {

struct WorkerAnswer {
  std::string label;
  absl::StatusOr<proto::Description> description;
};
using WorkerAnswers = std::vector<WorkerAnswer>;

// Asks all the options' workers at once, as DescribeWorker() does.
absl::StatusOr<WorkerAnswers> AskWorkers(
    const FarmOptions& options,
    const std::optional<proto::CancelRequest>& cancel = std::nullopt);

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_REMOTE_SURVEY_H_
