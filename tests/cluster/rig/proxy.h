#ifndef TESTS_CLUSTER_RIG_PROXY_H_
#define TESTS_CLUSTER_RIG_PROXY_H_

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>

#include "common/system/thread.h"

namespace tileray {

// A bad network between a loopback port of its own and a loopback server.
class Proxy {
 public:
  struct Conditions {
    double delay_seconds = 0;     // One way.
    double bytes_per_second = 0;  // Each way; 0 for no limit.
  };
  Proxy(const std::string& server, const Conditions& conditions);
  ~Proxy();

  std::string address() const;

  // Present connections carry nothing more, and their ends are not told.
  void Silence() { ++silences_; }
  // Present connections are reset.
  void Reset() { ++resets_; }

 private:
  void Run();

  const Conditions conditions_;
  const uint16_t server_port_;
  uint16_t port_ = 0;
  int listener_ = -1;
  std::atomic<int> silences_ = 0;
  std::atomic<int> resets_ = 0;
  std::atomic<bool> stopping_ = false;
  std::optional<Thread> thread_;
};

}  // namespace tileray

#endif  // TESTS_CLUSTER_RIG_PROXY_H_
