#ifndef COORDINATOR_CLUSTER_LOCAL_LINK_H_
#define COORDINATOR_CLUSTER_LOCAL_LINK_H_

#include <memory>

#include "common/crew/crew.h"
#include "coordinator/cluster/link.h"

namespace tileray {

// The coordinator's own threads, as a worker.
class LocalLink final : public WorkerLink {
 public:
  // Joins the farm.
  LocalLink(Dispatcher& dispatcher, const TracerModule& module, int threads);

  void OpenJob(const JobData& job) override;
  void AddPass(const JobData& job, uint32_t pass) override;
  void CloseJob(JobId job) override;
  void Lend(JobId job, LoanId loan, const Work& work) override;
  void Recall(LoanId loan) override;

 private:
  class Client;

  std::shared_ptr<CrewClient> client_;
  Crew crew_;
};

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_LOCAL_LINK_H_
