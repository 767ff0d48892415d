#ifndef COORDINATOR_CLUSTER_REMOTE_STATUS_H_
#define COORDINATOR_CLUSTER_REMOTE_STATUS_H_

#include "coordinator/cluster/farm.h"
#include "coordinator/cluster/remote/survey.h"

namespace tileray {

ClusterStatus StatusOf(const WorkerAnswers& answers);

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_REMOTE_STATUS_H_
