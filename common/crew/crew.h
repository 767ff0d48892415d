// The threads that trace, in a worker and in the coordinator alike.

#ifndef COMMON_CREW_CREW_H_
#define COMMON_CREW_CREW_H_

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
#include "common/crew/priority.h"
#include "common/crew/work.h"
#include "common/module/tracer_module.h"
#include "common/system/thread.h"

namespace tileray {

struct Share;

// The results of a whole shared pass, in the order of its units.
using PassResults = std::shared_ptr<const std::vector<std::string>>;

struct TaskResult {
  uint64_t task = 0;
  std::string bytes;  // A tile's pixels, or a unit's result.
  double seconds = 0;
  uint64_t rays = 0;
};

// Whoever gives a crew work. Called on the crew's threads, with no lock held.
class CrewClient {
 public:
  virtual ~CrewClient() = default;

  virtual void OnResult(TaskResult result) = 0;
  // The job's trees are built or, with an error, the job is given up.
  virtual void OnPrepared(uint64_t job, const absl::Status& status) = 0;
};

// Traces as many tasks at once as it has CPUs, which it deals to clients as
// fair_share.h says, and starts each client's tasks in order. A task that loses
// its CPU pauses on its thread, and another thread is found for the next one.
// Jobs and tasks are numbered by their client. Thread-safe, and no member waits
// for tracing. Unknown clients, jobs and tasks are ignored.
class Crew {
 public:
  // `on_thread_start` runs first on each thread.
  Crew(const TracerModule& module, int threads,
       std::function<void()> on_thread_start = nullptr);
  ~Crew();

  // The crew shares the client until it is dismissed and its calls have ended.
  void Admit(std::shared_ptr<CrewClient> client, std::string user = "",
             Priority priority = Priority::kNormal);
  void Dismiss(const CrewClient* client);

  void OpenJob(const CrewClient* client, uint64_t job,
               const RenderSettings& settings);
  // The job's tasks wait for this.
  void SetScene(const CrewClient* client, uint64_t job,
                std::shared_ptr<const Scene> scene);
  // Cancels the job's tasks, which belong to that pass.
  void AddPass(const CrewClient* client, uint64_t job, PassResults results);
  void CloseJob(const CrewClient* client, uint64_t job);

  // The work must fit the job's settings, and the passes that it has had.
  void AddTask(const CrewClient* client, uint64_t job, uint64_t task,
               const Work& work);
  void CancelTask(const CrewClient* client, uint64_t task);

  int threads() const { return cpus_; }
  int BusyThreads() const;
  size_t WaitingTasks(const CrewClient* client) const;

  // As parts of the crew.
  struct Standing {
    double entitled = 0;  // 0 while the client has no work.
    double used = 0;      // In about the last second.
  };
  Standing StandingOf(const CrewClient* client);

  // What the calling thread is tracing. Safe in a signal handler.
  struct Activity {
    const CrewClient* client = nullptr;  // Null for nothing.
    uint64_t task = 0;
  };
  static Activity ActivityOfThisThread();

 private:
  struct Account;
  struct Job;
  struct Task;

  using Lock = std::unique_lock<std::mutex>;

  // These need the lock.
  Account* FindAccount(const CrewClient* client) const;
  std::shared_ptr<Job> FindJob(const CrewClient* client, uint64_t job) const;
  // Returns the account, if it is dismissed and has no task left.
  std::unique_ptr<Account> RemoveIfOver(Account& account);
  // Follows every change: starts, pauses and resumes tasks.
  void Deal();
  void ChargeUntilNow();
  bool HasIdleThread();
  void GiveCpu(Account& account);
  void TakeCpu(Account& account, Task& task);

  void Run();
  void Prepare(Account& account, Job& job, Lock& lock);
  void Perform(Account& account, Task& task, Lock& lock);
  void KeepTime();

  const TracerModule& module_;
  const int cpus_;
  const std::function<void()> on_thread_start_;

  mutable std::mutex mutex_;
  std::vector<std::unique_ptr<Account>> accounts_;
  std::vector<Share*> shares_;  // Of the same accounts.
  double charged_at_ = 0;
  int free_cpus_;
  // Tasks that have a CPU, and that an idle thread is about to take.
  std::deque<std::pair<Account*, std::list<Task>::iterator>> starting_;
  size_t idle_threads_;  // Less those that are owed to `starting_`.
  bool contended_ = false;
  bool stopping_ = false;
  std::condition_variable task_is_starting_;
  std::condition_variable contention_began_;

  // Last, so that they are joined first.
  std::optional<Thread> timekeeper_;
  std::vector<std::unique_ptr<Thread>> threads_;
};

}  // namespace tileray

#endif  // COMMON_CREW_CREW_H_
