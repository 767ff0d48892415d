// The threads that trace, in a worker and in the coordinator alike.

#ifndef COMMON_POOL_TRACER_POOL_H_
#define COMMON_POOL_TRACER_POOL_H_

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "common/module/tracer_module.h"
#include "common/pool/priority.h"
#include "common/pool/task.h"
#include "common/system/thread.h"

namespace tileray {

struct Share;

// The results of a whole shared pass, in the order of its units.
using PassResults = std::shared_ptr<const std::vector<std::string>>;

struct TaskResult {
  uint64_t attempt = 0;
  std::string bytes;  // A tile's pixels, or a unit's result.
  double seconds = 0;
  uint64_t rays = 0;
  size_t row_bytes = 0;  // Of a tile.
};

// Whoever gives a pool work. Called on the pool's threads, with no lock held.
class PoolClient {
 public:
  virtual ~PoolClient() = default;

  virtual void OnResult(TaskResult result) = 0;
  // The frame's trees are built or, with an error, the frame is given up.
  virtual void OnPrepared(uint64_t frame, const absl::Status& status) = 0;
};

// Traces as many attempts at once as it has CPUs, which it deals to clients as
// fair_share.h says, and starts each client's attempts in order. An attempt
// that loses its CPU pauses on its thread, and another thread is found for the
// next one. Frames and attempts are numbered by their client. Thread-safe, and
// no member waits for tracing. Unknown clients, frames and attempts are
// ignored.
class TracerPool {
 public:
  // `on_thread_start` runs first on each thread.
  TracerPool(const TracerModule& module, int threads,
             std::function<void()> on_thread_start = nullptr);
  ~TracerPool();

  // The pool shares the client until it is dismissed and its calls have ended.
  void Admit(std::shared_ptr<PoolClient> client, std::string user = "",
             Priority priority = Priority::kNormal);
  void Dismiss(const PoolClient* client);

  void OpenFrame(const PoolClient* client, uint64_t frame,
                 const RenderSettings& settings);
  // The frame's attempts wait for this.
  void SetScene(const PoolClient* client, uint64_t frame,
                std::shared_ptr<const Scene> scene);
  // Takes the passes in order, and cancels the attempts at that one.
  void AddPass(const PoolClient* client, uint64_t frame, PassResults results);
  void CloseFrame(const PoolClient* client, uint64_t frame);

  // The task must fit the frame's settings. It waits for the passes before it.
  void AddAttempt(const PoolClient* client, uint64_t frame, uint64_t attempt,
                  const Task& task);
  void CancelAttempt(const PoolClient* client, uint64_t attempt);

  int threads() const { return cpus_; }
  int BusyThreads() const;
  size_t WaitingAttempts(const PoolClient* client) const;

  // As parts of the pool.
  struct Standing {
    double entitled = 0;  // 0 while the client has no work.
    double used = 0;      // In about the last second.
  };
  Standing StandingOf(const PoolClient* client);

  // What the calling thread is tracing. Safe in a signal handler.
  struct Activity {
    const PoolClient* client = nullptr;  // Null for nothing.
    uint64_t attempt = 0;
  };
  static Activity ActivityOfThisThread();

 private:
  struct Account;
  struct FrameState;
  struct Attempt;

  using Lock = std::unique_lock<std::mutex>;

  // These need the lock.
  Account* FindAccount(const PoolClient* client) const;
  std::shared_ptr<FrameState> FindFrame(const PoolClient* client,
                                        uint64_t frame) const;
  // Returns the account, if it is dismissed and has no attempt left.
  std::unique_ptr<Account> RemoveIfOver(Account& account);
  // Follows every change: starts, pauses and resumes attempts.
  void Rebalance();
  void ChargeUntilNow();
  bool HasIdleThread();
  void GiveCpu(Account& account);
  void TakeCpu(Account& account, Attempt& attempt);

  void Run();
  void Prepare(Account& account, FrameState& frame, Lock& lock);
  void Perform(Account& account, Attempt& attempt, Lock& lock);
  void KeepTime();

  const TracerModule& module_;
  const int cpus_;
  const std::function<void()> on_thread_start_;

  mutable std::mutex mutex_;
  std::vector<std::unique_ptr<Account>> accounts_;
  std::vector<Share*> shares_;  // Of the same accounts.
  double charged_at_ = 0;
  int free_cpus_;
  // Attempts that have a CPU, and that an idle thread is about to take.
  std::deque<std::pair<Account*, std::list<Attempt>::iterator>> starting_;
  size_t idle_threads_;  // Less those that are owed to `starting_`.
  bool contended_ = false;
  bool stopping_ = false;
  std::condition_variable attempt_is_starting_;
  std::condition_variable contention_began_;

  // Last, so that they are joined first.
  std::optional<Thread> timekeeper_;
  std::vector<std::unique_ptr<Thread>> threads_;
};

}  // namespace tileray

#endif  // COMMON_POOL_TRACER_POOL_H_
