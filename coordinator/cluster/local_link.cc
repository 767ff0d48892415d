#include "coordinator/cluster/local_link.h"

#include <atomic>
#include <utility>

namespace tileray {

class LocalLink::Client final : public CrewClient {
 public:
  explicit Client(Dispatcher& dispatcher) : dispatcher_(dispatcher) {}

  void set_worker(WorkerId worker) { worker_ = worker; }

  void OnResult(TaskResult result) override {
    // The crew's own results have the right size.
    dispatcher_.Deliver(worker_, std::move(result)).IgnoreError();
  }
  void OnPrepared(uint64_t job, const absl::Status& status) override {
    dispatcher_.Prepared(worker_, job, status);
  }

 private:
  Dispatcher& dispatcher_;
  std::atomic<WorkerId> worker_ = 0;
};

LocalLink::LocalLink(Dispatcher& dispatcher, const TracerModule& module,
                     int threads)
    : crew_(module, threads) {
  const auto client = std::make_shared<Client>(dispatcher);
  client_ = client;
  crew_.Admit(client);
  // No frame can have been submitted yet, so no result comes before this.
  client->set_worker(dispatcher.Join(
      {.address = "local", .cpu_level = module.cpu_level(), .threads = threads},
      this));
}

void LocalLink::OpenJob(const JobData& job) {
  crew_.OpenJob(client_.get(), job.id, job.settings);
  crew_.SetScene(client_.get(), job.id, job.scene);
}

void LocalLink::AddPass(const JobData& job, uint32_t pass) {
  crew_.AddPass(client_.get(), job.id, job.passes[pass]);
}

void LocalLink::CloseJob(JobId job) { crew_.CloseJob(client_.get(), job); }

void LocalLink::Lend(JobId job, LoanId loan, const Work& work) {
  crew_.AddTask(client_.get(), job, loan, work);
}

void LocalLink::Recall(LoanId loan) { crew_.CancelTask(client_.get(), loan); }

}  // namespace tileray
