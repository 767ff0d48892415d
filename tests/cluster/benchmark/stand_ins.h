#ifndef TESTS_CLUSTER_BENCHMARK_STAND_INS_H_
#define TESTS_CLUSTER_BENCHMARK_STAND_INS_H_

#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "common/net/listener.h"
#include "common/scene/render_settings.h"
#include "common/system/thread.h"

namespace tileray {

// Workers of one thread that speak the real protocol over real gRPC and fetch
// the whole scene, but wait in place of tracing. They serve one render.
class StandIns {
 public:
  struct Options {
    std::vector<double> speeds;  // One for each.
    // These are at speed 1.
    double loading_seconds = 0;
    std::function<double(const Rect&)> tile_seconds;
    std::function<std::string(const Rect&)> pixels;
  };
  explicit StandIns(Options options);
  ~StandIns();

  // For --workers.
  std::string addresses() const;

 private:
  class StandIn;

  void RunTimers();

  const Options options_;
  std::mutex mutex_;  // Guards the stand-ins too.
  std::condition_variable changed_;
  std::multimap<double, std::function<void()>> timers_;
  size_t accepted_ = 0;
  bool stopping_ = false;
  std::unique_ptr<Listener> listener_;
  std::optional<Thread> timer_thread_;
};

}  // namespace tileray

#endif  // TESTS_CLUSTER_BENCHMARK_STAND_INS_H_
