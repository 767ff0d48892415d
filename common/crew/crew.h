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
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "common/crew/work.h"
#include "common/module/tracer_module.h"
#include "common/system/thread.h"

namespace tileray {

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

// Shares its threads' time evenly between clients, and starts each client's
// tasks in order. Jobs and tasks are numbered by their client. Thread-safe, and
// no member waits for tracing. Unknown clients, jobs and tasks are ignored.
class Crew {
 public:
  // `on_thread_start` runs first on each thread.
  Crew(const TracerModule& module, int threads,
       const std::function<void()>& on_thread_start = nullptr);
  ~Crew();

  // The crew shares the client until it is dismissed and its calls have ended.
  void Admit(std::shared_ptr<CrewClient> client);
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

  int threads() const { return thread_count_; }
  int BusyThreads() const;
  size_t WaitingTasks(const CrewClient* client) const;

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

  Account* FindAccount(const CrewClient* client) const;
  std::shared_ptr<Job> FindJob(const CrewClient* client, uint64_t job) const;
  static void CancelTasks(Account& account,
                          const std::function<bool(const Task&)>& chosen);
  void Run();
  void Prepare(Account& account, Job& job, std::unique_lock<std::mutex>& lock);
  void Perform(Account& account, std::list<Task>::iterator task,
               std::unique_lock<std::mutex>& lock);

  const TracerModule& module_;
  const int thread_count_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::shared_ptr<Account>> accounts_;
  double last_served_seconds_ = 0;  // Of the account that was served last.
  int busy_threads_ = 0;
  bool stopping_ = false;
  std::deque<Thread> threads_;  // Last, so that they are joined first.
};

}  // namespace tileray

#endif  // COMMON_CREW_CREW_H_
