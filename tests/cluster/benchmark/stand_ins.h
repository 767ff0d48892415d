#ifndef TESTS_CLUSTER_BENCHMARK_STAND_INS_H_
#define TESTS_CLUSTER_BENCHMARK_STAND_INS_H_

#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/net/dialer.h"
#include "common/net/listener.h"
#include "common/pool/task.h"
#include "common/system/thread.h"
#include "common/wire/chunk_cache.h"

namespace tileray {

// Workers of one thread that speak the real protocol over real gRPC, and fetch
// every chunk from wherever they are told to, but wait in place of unpacking
// and tracing. They serve one frame.
class StandIns {
 public:
  struct Options {
    std::vector<double> speeds;  // One for each.
    // These two are at speed 1.
    std::function<double(uint32_t payload)> loading_seconds;
    std::function<double(const Task&)> task_seconds;
    std::function<std::string(const Task&)> result;
  };
  explicit StandIns(Options options);
  ~StandIns();

  // For --workers.
  std::string addresses() const;
  // The longest that any of them waited for its next task, between those times.
  double LongestIdle(double from, double to);

 private:
  class StandIn;

  void RunTimers();

  const Options options_;
  ChunkCache cache_{UINT64_MAX};  // One for all, to spare the memory.
  const Ticket ticket_ = cache_.IssueTicket();
  std::mutex mutex_;  // Guards the stand-ins too.
  std::condition_variable changed_;
  std::multimap<double, std::function<void()>> timers_;
  std::vector<std::pair<double, double>> idle_spans_;
  size_t accepted_ = 0;
  bool stopping_ = false;
  std::optional<Dialer> dialer_{std::in_place, std::nullopt};
  std::unique_ptr<Listener> listener_;
  std::optional<Thread> timer_thread_;
};

}  // namespace tileray

#endif  // TESTS_CLUSTER_BENCHMARK_STAND_INS_H_
