#include "common/crew/crew.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <new>
#include <span>
#include <utility>

#include "common/crew/fair_share.h"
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
  // It stands for making the job ready, which goes on even without a CPU.
  bool prepares = false;

  TaskControl control;
  bool cancelled = false;
  bool has_cpu = false;
  double seconds = 0;  // With a CPU, before it last got one.
  double got_cpu_at = 0;

  bool IsPaused() const { return !has_cpu && !cancelled; }
  bool MayStart() const { return job->Workable(); }
};

struct Crew::Account : Share {
  std::shared_ptr<CrewClient> client;
  std::map<uint64_t, std::shared_ptr<Job>> jobs;
  std::list<Task> waiting;
  std::list<Task> begun;   // Oldest first. Each has a thread.
  bool dismissed = false;  // It stays until its tasks have ended.

  bool HasPausedTask() const {
    return std::cmp_greater(begun.size(), cpus) &&
           std::ranges::any_of(begun, &Task::IsPaused);
  }

  void CancelTasks(const std::function<bool(const Task&)>& chosen) {
    waiting.remove_if(chosen);
    for (Task& task : begun) {
      if (!chosen(task)) continue;
      task.cancelled = true;
      task.control.Cancel();
    }
  }
};

Crew::Crew(const TracerModule& module, int threads,
           std::function<void()> on_thread_start)
    : module_(module),
      cpus_(threads),
      on_thread_start_(std::move(on_thread_start)),
      free_cpus_(threads),
      idle_threads_(threads) {
  for (int i = 0; i < threads; ++i) {
    threads_.push_back(std::make_unique<Thread>([this] { Run(); }));
  }
}

Crew::~Crew() {
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  for (const auto& account : accounts_) {
    account->CancelTasks([](const Task&) { return true; });
  }
  task_is_starting_.notify_all();
  contention_began_.notify_all();
}

void Crew::Admit(std::shared_ptr<CrewClient> client, std::string user,
                 Priority priority) {
  const std::lock_guard lock(mutex_);
  accounts_.push_back(std::make_unique<Account>(
      Share{.user = std::move(user), .priority = priority}, std::move(client)));
  shares_.push_back(accounts_.back().get());
  if (accounts_.size() > 1 && !timekeeper_) {
    timekeeper_.emplace([this] { KeepTime(); });
  }
}

void Crew::Dismiss(const CrewClient* client) {
  std::unique_ptr<Account> closed;  // Freed after the lock is.
  const std::lock_guard lock(mutex_);
  Account* account = FindAccount(client);
  if (account == nullptr) return;
  account->dismissed = true;
  account->CancelTasks([](const Task&) { return true; });
  closed = RemoveIfOver(*account);
  Deal();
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
  Deal();
}

void Crew::AddPass(const CrewClient* client, uint64_t job,
                   PassResults results) {
  const std::lock_guard lock(mutex_);
  if (const auto found = FindJob(client, job)) {
    FindAccount(client)->CancelTasks(
        [&](const Task& task) { return task.job == found; });
    found->passes_to_accept.push_back(std::move(results));
    Deal();
  }
}

void Crew::CloseJob(const CrewClient* client, uint64_t job) {
  std::shared_ptr<Job> closed;  // Freed after the lock is.
  const std::lock_guard lock(mutex_);
  closed = FindJob(client, job);
  if (!closed) return;
  Account& account = *FindAccount(client);
  account.CancelTasks([&](const Task& task) { return task.job == closed; });
  account.jobs.erase(job);
  Deal();
}

void Crew::AddTask(const CrewClient* client, uint64_t job, uint64_t task,
                   const Work& work) {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<Job> found = FindJob(client, job);
  if (!found) return;
  Account& account = *FindAccount(client);
  account.waiting.emplace_back(task, std::move(found), work);
  Deal();
}

void Crew::CancelTask(const CrewClient* client, uint64_t task) {
  const std::lock_guard lock(mutex_);
  if (Account* account = FindAccount(client)) {
    account->CancelTasks([&](const Task& other) { return other.id == task; });
    Deal();
  }
}

int Crew::BusyThreads() const {
  const std::lock_guard lock(mutex_);
  int busy = 0;
  for (const auto& account : accounts_) {
    // A cancelled task computes until it notices, with a CPU or without.
    for (const Task& task : account->begun) busy += task.IsPaused() ? 0 : 1;
  }
  return busy;
}

size_t Crew::WaitingTasks(const CrewClient* client) const {
  const std::lock_guard lock(mutex_);
  const Account* account = FindAccount(client);
  return account == nullptr ? 0 : account->waiting.size();
}

Crew::Standing Crew::StandingOf(const CrewClient* client) {
  const std::lock_guard lock(mutex_);
  const Account* account = FindAccount(client);
  if (account == nullptr) return {};
  ChargeUntilNow();
  return {account->part, account->recent_cpus / cpus_};
}

Crew::Activity Crew::ActivityOfThisThread() { return activity; }

Crew::Account* Crew::FindAccount(const CrewClient* client) const {
  for (const auto& account : accounts_) {
    if (account->client.get() == client && !account->dismissed)
      return account.get();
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

std::unique_ptr<Crew::Account> Crew::RemoveIfOver(Account& account) {
  if (!account.dismissed || !account.begun.empty()) return nullptr;
  std::erase(shares_, &account);
  const auto place =
      std::ranges::find(accounts_, &account, &std::unique_ptr<Account>::get);
  std::unique_ptr<Account> removed = std::move(*place);
  accounts_.erase(place);
  return removed;
}

void Crew::Deal() {
  if (stopping_) return;
  ChargeUntilNow();
  const auto review = [](Account& account) {
    account.wants_more = account.HasPausedTask() ||
                         std::ranges::any_of(account.waiting, &Task::MayStart);
  };
  for (const auto& account : accounts_) review(*account);
  Apportion(shares_);
  while (auto* taker = static_cast<Account*>(NextToServe(shares_))) {
    auto* giver = static_cast<Account*>(
        free_cpus_ > 0 ? nullptr : NextToYield(shares_, *taker));
    if (free_cpus_ == 0 && giver == nullptr) break;
    if (!taker->HasPausedTask() && !HasIdleThread()) {
      taker->wants_more = false;  // Until some task ends.
      continue;
    }
    if (giver != nullptr) {
      // The taker need not wait for the pause, which a tile may be slow to see.
      TakeCpu(*giver, *std::find_if(giver->begun.rbegin(), giver->begun.rend(),
                                    std::mem_fn(&Task::has_cpu)));
      review(*giver);
    }
    GiveCpu(*taker);
    review(*taker);
  }
  const bool was_contended = std::exchange(
      contended_, std::ranges::count_if(shares_, &Share::IsActive) > 1);
  if (contended_ && !was_contended) contention_began_.notify_one();
}

void Crew::ChargeUntilNow() {
  const double now = SteadySeconds();
  Charge(shares_, now - std::exchange(charged_at_, now));
}

bool Crew::HasIdleThread() {
  if (idle_threads_ > 0) return true;
  std::unique_ptr<Thread> thread = Thread::TryToStart([this] { Run(); });
  if (!thread) return false;
  threads_.push_back(std::move(thread));
  ++idle_threads_;
  return true;
}

void Crew::GiveCpu(Account& account) {
  std::list<Task>& begun = account.begun;
  auto task = std::ranges::find_if(begun, &Task::IsPaused);
  if (task == begun.end()) {
    task = std::ranges::find_if(account.waiting, &Task::MayStart);
    if (Job& job = *task->job; job.Unprepared()) {
      job.preparing = true;
      task = begun.emplace(begun.end(), task->id, task->job, task->work,
                           /*prepares=*/true);
    } else {
      ++job.painting;
      begun.splice(begun.end(), account.waiting, task);
    }
    --idle_threads_;
    starting_.emplace_back(&account, task);
    task_is_starting_.notify_one();
  }
  task->control.Resume();
  task->has_cpu = true;
  task->got_cpu_at = charged_at_;
  ++account.cpus;
  --free_cpus_;
}

void Crew::TakeCpu(Account& account, Task& task) {
  task.control.Pause();
  task.has_cpu = false;
  task.seconds += charged_at_ - task.got_cpu_at;
  --account.cpus;
  ++free_cpus_;
}

void Crew::Run() {
  if (on_thread_start_) on_thread_start_();
  Lock lock(mutex_);
  while (true) {
    task_is_starting_.wait(lock,
                           [this] { return stopping_ || !starting_.empty(); });
    if (stopping_) return;
    const auto [account, task] = starting_.front();
    starting_.pop_front();
    activity = {account->client.get(), task->id};
    if (task->prepares) {
      Prepare(*account, *task->job, lock);
    } else {
      Perform(*account, *task, lock);
    }

    ChargeUntilNow();
    if (task->has_cpu) TakeCpu(*account, *task);
    std::shared_ptr<Job> job = std::move(task->job);
    account->begun.erase(task);
    std::unique_ptr<Account> closed = RemoveIfOver(*account);
    ++idle_threads_;
    Deal();
    // These may be the last owners of a large scene, and of a client.
    lock.unlock();
    job.reset();
    closed.reset();
    lock.lock();
  }
}

void Crew::Prepare(Account& account, Job& job, Lock& lock) {
  const std::deque<PassResults> passes =
      std::exchange(job.passes_to_accept, {});
  const bool first_time = !job.tracer;
  lock.unlock();

  absl::Status status;
  try {
    job.idle_painters.clear();
    if (first_time) {
      job.tracer = module_.NewTracer(*job.scene, job.settings, cpus_);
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
  job.preparing = false;
  job.failed = !status.ok();
}

void Crew::Perform(Account& account, Task& task, Lock& lock) {
  Job& job = *task.job;
  std::unique_ptr<Painter> painter;
  if (!job.idle_painters.empty()) {
    painter = std::move(job.idle_painters.back());
    job.idle_painters.pop_back();
  }
  lock.unlock();

  TaskResult result = {.task = task.id};
  try {
    if (!painter) painter = job.tracer->NewPainter();
    const uint64_t rays_before = painter->rays();
    const Work& work = task.work;
    if (work.IsTile()) {
      result.bytes.resize(work.tile.Area() * job.settings.BytesPerPixel());
      painter->PaintTile(work.tile,
                         std::as_writable_bytes(std::span(result.bytes)),
                         task.control);
    } else {
      result.bytes = painter->RunSharedUnit(work.pass, work.unit, task.control);
    }
    result.rays = painter->rays() - rays_before;
  } catch (const std::bad_alloc&) {
    painter.reset();
  }
  activity = {};

  lock.lock();
  result.seconds =
      task.seconds + (task.has_cpu ? SteadySeconds() - task.got_cpu_at : 0);
  const bool cancelled = task.cancelled;
  const bool out_of_memory = !painter;
  if (painter) job.idle_painters.push_back(std::move(painter));
  job.failed |= out_of_memory;
  --job.painting;
  lock.unlock();
  if (out_of_memory) {
    account.client->OnPrepared(job.id, OutOfMemory());
  } else if (!cancelled) {
    account.client->OnResult(std::move(result));
  }
  lock.lock();
}

void Crew::KeepTime() {
  const std::chrono::duration<double> turn(kTurnSeconds);
  Lock lock(mutex_);
  while (!stopping_) {
    contention_began_.wait(lock, [this] { return stopping_ || contended_; });
    contention_began_.wait_for(lock, turn, [this] { return stopping_; });
    Deal();
  }
}

}  // namespace tileray
