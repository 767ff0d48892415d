#ifndef COORDINATOR_CLUSTER_LOCAL_LINK_H_
#define COORDINATOR_CLUSTER_LOCAL_LINK_H_

#include <memory>

#include "common/pool/tracer_pool.h"
#include "coordinator/cluster/link.h"

namespace tileray {

// The coordinator's own threads, as a worker.
class LocalLink final : public WorkerLink {
 public:
  // Joins the farm.
  LocalLink(LinkObserver& observer, const TracerModule& module, int threads);

  void OpenFrame(const FrameData& frame) override;
  void AddPass(const FrameData& frame, uint32_t pass) override;
  void CloseFrame(FrameId frame) override;
  void StartAttempt(FrameId frame, AttemptId attempt,
                    const Task& task) override;
  void CancelAttempt(AttemptId attempt) override;

 private:
  class Client;

  std::shared_ptr<PoolClient> client_;
  TracerPool pool_;
};

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_LOCAL_LINK_H_
