#ifndef WORKER_SERVICE_H_
#define WORKER_SERVICE_H_

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "common/module/tracer_module.h"
#include "common/system/machine.h"
#include "common/system/thread.h"
#include "worker/session.h"

namespace tileray {

// A worker's sessions and what they share. Thread-safe.
class Service {
 public:
  struct Options {
    int threads = 1;
    uint64_t memory_bytes = 0;  // For scenes and their trees.
    uint64_t cache_bytes = 0;
    std::function<decltype(PlanSharedPasses)> plan_passes = PlanSharedPasses;
    bool has_peers = true;  // Not over ssh, where it has no address.
    std::optional<Key> key;
  };
  Service(const TracerModule& tracer, const Options& options);

  // Null if it takes no more.
  std::shared_ptr<StreamHandler> Accept(const std::string& caller);
  std::shared_ptr<StreamHandler> AcceptPeer();
  // Also cancels the render that `cancel` names.
  void Describe(proto::Description& description,
                const proto::CancelRequest* cancel = nullptr);
  // Since it last had a coordinator, if it is asked often.
  double SecondsAlone();
  void SayCrashing(const TracerPool::Activity& activity);
  // Hands back all tasks, and accepts nobody any more.
  void SayGoodbye();

 private:
  std::vector<std::shared_ptr<Session>> Sessions();
  void SendHeartbeats();

  WorkerResources resources_;
  std::mutex mutex_;
  std::vector<std::weak_ptr<Session>> sessions_;
  std::atomic<double> visited_at_ = SteadySeconds();
  bool leaving_ = false;
  Ticker heartbeat_;
};

}  // namespace tileray

#endif  // WORKER_SERVICE_H_
