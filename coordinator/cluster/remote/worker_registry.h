#ifndef COORDINATOR_CLUSTER_REMOTE_WORKER_REGISTRY_H_
#define COORDINATOR_CLUSTER_REMOTE_WORKER_REGISTRY_H_

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

#include "absl/status/status.h"

namespace tileray {

// What is known of each worker process, at whatever address. Thread-safe.
class WorkerRegistry {
 public:
  // AlreadyExists if it is present at another address.
  absl::Status Enter(uint64_t instance, int threads);
  void Exit(uint64_t instance);
  bool IsPresent(uint64_t instance);
  int threads() const { return threads_; }  // Of all that are present.

  // A worker that garbles several streams in a row is refused until it
  // restarts.
  void NoteFault(uint64_t instance, const std::string& what);
  void NoteGoodResult(uint64_t instance);

 private:
  struct Record {
    bool present = false;
    int threads = 0;
    int faults = 0;
    std::string last_fault;
  };

  std::mutex mutex_;
  std::map<uint64_t, Record> records_;
  std::atomic<int> threads_ = 0;
};

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_REMOTE_WORKER_REGISTRY_H_
