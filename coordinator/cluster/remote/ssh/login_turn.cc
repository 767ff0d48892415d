#include "coordinator/cluster/remote/ssh/login_turn.h"

#include <chrono>
#include <condition_variable>
#include <iterator>
#include <mutex>
#include <set>

#include "common/system/machine.h"

namespace tileray {
namespace {

constexpr int kTurnsAtOnce = 8;
// A login that takes longer is past the jump host, and waits for a machine that
// is switched off. It must not hold up the others.
constexpr double kLongestTurnSeconds = 5;

struct Turns {
  std::mutex mutex;
  std::condition_variable ended;
  std::multiset<double> starts;
};

Turns& AllTurns() {
  static Turns& turns = *new Turns;
  return turns;
}

}  // namespace

LoginTurn::LoginTurn(const std::atomic<bool>& abandoned) {
  auto& [mutex, ended, starts] = AllTurns();
  std::unique_lock lock(mutex);
  while (!abandoned && std::distance(starts.lower_bound(SteadySeconds() -
                                                        kLongestTurnSeconds),
                                     starts.end()) >= kTurnsAtOnce) {
    ended.wait_for(lock, std::chrono::milliseconds(100));
  }
  start_ = *starts.insert(SteadySeconds());
}

LoginTurn::~LoginTurn() {
  auto& [mutex, ended, starts] = AllTurns();
  const std::lock_guard lock(mutex);
  starts.erase(starts.find(start_));
  ended.notify_one();
}

}  // namespace tileray
