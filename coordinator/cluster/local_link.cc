#include "coordinator/cluster/local_link.h"

#include <atomic>
#include <utility>

namespace tileray {

class LocalLink::Client final : public PoolClient {
 public:
  explicit Client(LinkObserver& observer) : observer_(observer) {}

  void set_worker(WorkerId worker) { worker_ = worker; }

  void OnResult(TaskResult result) override {
    // The pool's own results have the right size.
    observer_.Deliver(worker_, std::move(result)).IgnoreError();
  }
  void OnPrepared(uint64_t frame, const absl::Status& status) override {
    observer_.Prepared(worker_, frame, status);
  }

 private:
  LinkObserver& observer_;
  std::atomic<WorkerId> worker_ = 0;
};

LocalLink::LocalLink(LinkObserver& observer, const TracerModule& module,
                     int threads)
    : pool_(module, threads) {
  const auto client = std::make_shared<Client>(observer);
  client_ = client;
  pool_.Admit(client);
  // No frame can have been submitted yet, so no result comes before this.
  client->set_worker(observer.Join(
      {.address = "local", .cpu_level = module.cpu_level(), .threads = threads},
      this));
}

void LocalLink::OpenFrame(const FrameData& frame) {
  pool_.OpenFrame(client_.get(), frame.id, frame.settings);
  pool_.SetScene(client_.get(), frame.id, frame.scene);
}

void LocalLink::AddPass(const FrameData& frame, uint32_t pass) {
  pool_.AddPass(client_.get(), frame.id, frame.passes[pass]);
}

void LocalLink::CloseFrame(FrameId frame) {
  pool_.CloseFrame(client_.get(), frame);
}

void LocalLink::StartAttempt(FrameId frame, AttemptId attempt,
                             const Task& task) {
  pool_.AddAttempt(client_.get(), frame, attempt, task);
}

void LocalLink::CancelAttempt(AttemptId attempt) {
  pool_.CancelAttempt(client_.get(), attempt);
}

}  // namespace tileray
