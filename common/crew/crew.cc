#include "common/crew/crew.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <new>
#include <span>
#include <tuple>
#include <utility>

#include "common/system/machine.h"

namespace tileray {
namespace {

thread_local Crew::Activity activity;

absl::Status OutOfMemory() {
  return absl::ResourceExhaustedError("it ran out of memory");
}

}  // namespace

struct Crew::Job {
  uint64_t id = 0;
  RenderSettings settings;
  std::shared_ptr<const Scene> scene;
  std::unique_ptr<Tracer> tracer;
  std::vector<std::unique_ptr<Painter>> idle_painters;
  std::deque<PassResults> passes_to_accept;
  int painting = 0;
  bool preparing = false;
  bool failed = false;

  bool Unprepared() const { return !tracer || !passes_to_accept.empty(); }
  // Whether a thread could do something now for a task of this job.
  bool Workable() const {
    return scene && !failed && !preparing && (!Unprepared() || painting == 0);
  }
};

struct Crew::Task {
  uint64_t id = 0;
  std::shared_ptr<Job> job;
  Work work;
  TaskControl control;
};

struct Crew::Account {
  std::shared_ptr<CrewClient> client;
  std::map<uint64_t, std::shared_ptr<Job>> jobs;
  std::list<Task> waiting;
  std::list<Task> running;
  double served_seconds = 0;
};

Crew::Crew(const TracerModule& module, int threads,
           const std::function<void()>& on_thread_start)
    : module_(module), thread_count_(threads) {
  for (int i = 0; i < threads; ++i) {
    threads_.emplace_back([this, on_thread_start] {
      if (on_thread_start) on_thread_start();
      Run();
    });
  }
}

Crew::~Crew() {
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  for (const auto& account : accounts_) {
    CancelTasks(*account, [](const Task&) { return true; });
  }
  changed_.notify_all();
}

void Crew::Admit(std::shared_ptr<CrewClient> client) {
  const std::lock_guard lock(mutex_);
  accounts_.push_back(std::make_shared<Account>(std::move(client)));
}

void Crew::Dismiss(const CrewClient* client) {
  std::shared_ptr<Account> dismissed;  // Freed after the lock is.
  const std::lock_guard lock(mutex_);
  std::erase_if(accounts_, [&](const std::shared_ptr<Account>& account) {
    if (account->client.get() != client) return false;
    dismissed = account;
    return true;
  });
  if (dismissed) CancelTasks(*dismissed, [](const Task&) { return true; });
}

void Crew::OpenJob(const CrewClient* client, uint64_t job,
                   const RenderSettings& settings) {
  const std::lock_guard lock(mutex_);
  if (Account* account = FindAccount(client)) {
    account->jobs.emplace(job, std::make_shared<Job>(job, settings));
  }
}

void Crew::SetScene(const CrewClient* client, uint64_t job,
                    std::shared_ptr<const Scene> scene) {
  const std::lock_guard lock(mutex_);
  if (const auto found = FindJob(client, job)) found->scene = std::move(scene);
  changed_.notify_one();
}

void Crew::AddPass(const CrewClient* client, uint64_t job,
                   PassResults results) {
  const std::lock_guard lock(mutex_);
  if (const auto found = FindJob(client, job)) {
    CancelTasks(*FindAccount(client),
                [&](const Task& task) { return task.job == found; });
    found->passes_to_accept.push_back(std::move(results));
  }
}

void Crew::CloseJob(const CrewClient* client, uint64_t job) {
  std::shared_ptr<Job> closed;  // Freed after the lock is.
  const std::lock_guard lock(mutex_);
  closed = FindJob(client, job);
  if (!closed) return;
  Account& account = *FindAccount(client);
  CancelTasks(account, [&](const Task& task) { return task.job == closed; });
  account.jobs.erase(job);
}

void Crew::AddTask(const CrewClient* client, uint64_t job, uint64_t task,
                   const Work& work) {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<Job> found = FindJob(client, job);
  if (!found) return;
  Account& account = *FindAccount(client);
  if (account.waiting.empty() && account.running.empty()) {
    // Idle time earns no credit.
    account.served_seconds =
        std::max(account.served_seconds, last_served_seconds_);
  }
  account.waiting.emplace_back(task, std::move(found), work);
  changed_.notify_one();
}

void Crew::CancelTask(const CrewClient* client, uint64_t task) {
  const std::lock_guard lock(mutex_);
  if (Account* account = FindAccount(client)) {
    CancelTasks(*account, [&](const Task& other) { return other.id == task; });
  }
}

int Crew::BusyThreads() const {
  const std::lock_guard lock(mutex_);
  return busy_threads_;
}

size_t Crew::WaitingTasks(const CrewClient* client) const {
  const std::lock_guard lock(mutex_);
  const Account* account = FindAccount(client);
  return account == nullptr ? 0 : account->waiting.size();
}

Crew::Activity Crew::ActivityOfThisThread() { return activity; }

Crew::Account* Crew::FindAccount(const CrewClient* client) const {
  for (const auto& account : accounts_) {
    if (account->client.get() == client) return account.get();
  }
  return nullptr;
}

std::shared_ptr<Crew::Job> Crew::FindJob(const CrewClient* client,
                                         uint64_t job) const {
  const Account* account = FindAccount(client);
  if (account == nullptr) return nullptr;
  const auto found = account->jobs.find(job);
  return found == account->jobs.end() ? nullptr : found->second;
}

void Crew::CancelTasks(Account& account,
                       const std::function<bool(const Task&)>& chosen) {
  account.waiting.remove_if(chosen);
  for (Task& task : account.running) {
    if (chosen(task)) task.control.Cancel();
  }
}

void Crew::Run() {
  const auto share = [](const Account& account) {
    return std::tuple(account.running.size(), account.served_seconds);
  };
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    std::shared_ptr<Account> account;
    std::list<Task>::iterator task;
    for (const auto& other : accounts_) {
      if (account && share(*account) <= share(*other)) continue;
      const auto workable = std::ranges::find_if(
          other->waiting, [](const Task& t) { return t.job->Workable(); });
      if (workable != other->waiting.end()) {
        account = other;
        task = workable;
      }
    }
    if (!account) {
      changed_.wait(lock);
      continue;
    }

    last_served_seconds_ = account->served_seconds;
    std::shared_ptr<Job> job = task->job;
    ++busy_threads_;
    if (job->Unprepared()) {
      activity = {account->client.get(), task->id};
      Prepare(*account, *job, lock);
    } else {
      Perform(*account, task, lock);
    }
    --busy_threads_;
    // These may be the last owners of a large scene, and of a client.
    lock.unlock();
    job.reset();
    account.reset();
    lock.lock();
  }
}

void Crew::Prepare(Account& account, Job& job,
                   std::unique_lock<std::mutex>& lock) {
  job.preparing = true;
  const std::deque<PassResults> passes =
      std::exchange(job.passes_to_accept, {});
  const bool first_time = !job.tracer;
  lock.unlock();

  const double start = SteadySeconds();
  absl::Status status;
  try {
    job.idle_painters.clear();
    if (first_time) {
      job.tracer = module_.NewTracer(*job.scene, job.settings, thread_count_);
    }
    for (const PassResults& pass : passes) {
      if (status.ok() && !job.tracer->AcceptSharedPass(*pass)) {
        status = absl::InvalidArgumentError(
            "the results of a shared pass are malformed");
      }
    }
  } catch (const std::bad_alloc&) {
    status = OutOfMemory();
  }
  activity = {};
  if (first_time || !status.ok()) account.client->OnPrepared(job.id, status);

  lock.lock();
  account.served_seconds += SteadySeconds() - start;
  job.preparing = false;
  job.failed = !status.ok();
  changed_.notify_all();
}

void Crew::Perform(Account& account, std::list<Task>::iterator task,
                   std::unique_lock<std::mutex>& lock) {
  Job& job = *task->job;
  account.running.splice(account.running.end(), account.waiting, task);
  ++job.painting;
  std::unique_ptr<Painter> painter;
  if (!job.idle_painters.empty()) {
    painter = std::move(job.idle_painters.back());
    job.idle_painters.pop_back();
  }
  lock.unlock();

  const double start = SteadySeconds();
  TaskResult result = {.task = task->id};
  activity = {account.client.get(), task->id};
  try {
    if (!painter) painter = job.tracer->NewPainter();
    const uint64_t rays_before = painter->rays();
    const Work& work = task->work;
    if (work.IsTile()) {
      result.bytes.resize(work.tile.Area() * job.settings.BytesPerPixel());
      painter->PaintTile(work.tile,
                         std::as_writable_bytes(std::span(result.bytes)),
                         task->control);
    } else {
      result.bytes =
          painter->RunSharedUnit(work.pass, work.unit, task->control);
    }
    result.rays = painter->rays() - rays_before;
  } catch (const std::bad_alloc&) {
    painter.reset();
  }
  activity = {};
  result.seconds = SteadySeconds() - start;

  lock.lock();
  const bool cancelled = task->control.Cancelled();
  const bool out_of_memory = !painter;
  if (painter) job.idle_painters.push_back(std::move(painter));
  job.failed |= out_of_memory;
  --job.painting;
  account.served_seconds += result.seconds;
  account.running.erase(task);
  lock.unlock();
  if (out_of_memory) {
    account.client->OnPrepared(job.id, OutOfMemory());
  } else if (!cancelled) {
    account.client->OnResult(std::move(result));
  }
  lock.lock();
}

}  // namespace tileray
