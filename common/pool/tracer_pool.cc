#include "common/pool/tracer_pool.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <new>
#include <span>
#include <utility>

#include "common/pool/fair_share.h"
#include "common/system/machine.h"

namespace tileray {
namespace {

thread_local TracerPool::Activity activity;

absl::Status OutOfMemory() {
  return absl::ResourceExhaustedError("it ran out of memory");
}

}  // namespace

struct TracerPool::FrameState {
  uint64_t id = 0;
  RenderSettings settings;
  std::shared_ptr<const Scene> scene;
  std::unique_ptr<Tracer> tracer;
  std::vector<std::unique_ptr<Painter>> idle_painters;
  std::deque<PassResults> passes_to_accept;
  uint32_t passes = 0;  // That have been added.
  int painting = 0;
  bool preparing = false;
  bool failed = false;

  bool Unprepared() const { return !tracer || !passes_to_accept.empty(); }
  // Whether a thread could do something now for an attempt of this frame.
  bool Workable() const {
    return scene && !failed && !preparing && (!Unprepared() || painting == 0);
  }
};

struct TracerPool::Attempt {
  uint64_t id = 0;
  std::shared_ptr<FrameState> frame;
  Task task;
  // It stands for making the frame ready, which goes on even without a CPU.
  bool prepares = false;

  TaskControl control;
  bool cancelled = false;
  bool has_cpu = false;
  double seconds = 0;  // With a CPU, before it last got one.
  double got_cpu_at = 0;

  bool IsPaused() const { return !has_cpu && !cancelled; }
  bool MayStart() const {
    return frame->Workable() &&
           (frame->Unprepared() || task.pass == frame->passes);
  }
};

struct TracerPool::Account : Share {
  std::shared_ptr<PoolClient> client;
  std::map<uint64_t, std::shared_ptr<FrameState>> frames;
  std::list<Attempt> waiting;
  std::list<Attempt> begun;  // Oldest first. Each has a thread.
  bool dismissed = false;    // It stays until its attempts have ended.

  bool HasPausedAttempt() const {
    return std::cmp_greater(begun.size(), cpus) &&
           std::ranges::any_of(begun, &Attempt::IsPaused);
  }

  void CancelAttempts(const std::function<bool(const Attempt&)>& chosen) {
    waiting.remove_if(chosen);
    for (Attempt& attempt : begun) {
      if (!chosen(attempt)) continue;
      attempt.cancelled = true;
      attempt.control.Cancel();
    }
  }
};

TracerPool::TracerPool(const TracerModule& module, int threads,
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

TracerPool::~TracerPool() {
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  for (const auto& account : accounts_) {
    account->CancelAttempts([](const Attempt&) { return true; });
  }
  attempt_is_starting_.notify_all();
  contention_began_.notify_all();
}

void TracerPool::Admit(std::shared_ptr<PoolClient> client, std::string user,
                       Priority priority) {
  const std::lock_guard lock(mutex_);
  accounts_.push_back(std::make_unique<Account>(
      Share{.user = std::move(user), .priority = priority}, std::move(client)));
  shares_.push_back(accounts_.back().get());
  if (accounts_.size() > 1 && !timekeeper_) {
    timekeeper_.emplace([this] { KeepTime(); });
  }
}

void TracerPool::Dismiss(const PoolClient* client) {
  std::unique_ptr<Account> closed;  // Freed after the lock is.
  const std::lock_guard lock(mutex_);
  Account* account = FindAccount(client);
  if (account == nullptr) return;
  account->dismissed = true;
  account->CancelAttempts([](const Attempt&) { return true; });
  closed = RemoveIfOver(*account);
  Rebalance();
}

void TracerPool::OpenFrame(const PoolClient* client, uint64_t frame,
                           const RenderSettings& settings) {
  const std::lock_guard lock(mutex_);
  if (Account* account = FindAccount(client)) {
    account->frames.emplace(frame,
                            std::make_shared<FrameState>(frame, settings));
  }
}

void TracerPool::SetScene(const PoolClient* client, uint64_t frame,
                          std::shared_ptr<const Scene> scene) {
  const std::lock_guard lock(mutex_);
  if (const auto found = FindFrame(client, frame))
    found->scene = std::move(scene);
  Rebalance();
}

void TracerPool::AddPass(const PoolClient* client, uint64_t frame,
                         PassResults results) {
  const std::lock_guard lock(mutex_);
  if (const auto found = FindFrame(client, frame)) {
    ++found->passes;
    FindAccount(client)->CancelAttempts([&](const Attempt& attempt) {
      return attempt.frame == found && attempt.task.pass < found->passes;
    });
    found->passes_to_accept.push_back(std::move(results));
    Rebalance();
  }
}

void TracerPool::CloseFrame(const PoolClient* client, uint64_t frame) {
  std::shared_ptr<FrameState> closed;  // Freed after the lock is.
  const std::lock_guard lock(mutex_);
  closed = FindFrame(client, frame);
  if (!closed) return;
  Account& account = *FindAccount(client);
  account.CancelAttempts(
      [&](const Attempt& attempt) { return attempt.frame == closed; });
  account.frames.erase(frame);
  Rebalance();
}

void TracerPool::AddAttempt(const PoolClient* client, uint64_t frame,
                            uint64_t attempt, const Task& task) {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<FrameState> found = FindFrame(client, frame);
  if (!found || task.pass < found->passes) return;
  Account& account = *FindAccount(client);
  account.waiting.emplace_back(attempt, std::move(found), task);
  Rebalance();
}

void TracerPool::CancelAttempt(const PoolClient* client, uint64_t attempt) {
  const std::lock_guard lock(mutex_);
  if (Account* account = FindAccount(client)) {
    account->CancelAttempts(
        [&](const Attempt& other) { return other.id == attempt; });
    Rebalance();
  }
}

int TracerPool::BusyThreads() const {
  const std::lock_guard lock(mutex_);
  int busy = 0;
  for (const auto& account : accounts_) {
    // A cancelled attempt computes until it notices, with a CPU or without.
    for (const Attempt& attempt : account->begun)
      busy += attempt.IsPaused() ? 0 : 1;
  }
  return busy;
}

size_t TracerPool::WaitingAttempts(const PoolClient* client) const {
  const std::lock_guard lock(mutex_);
  const Account* account = FindAccount(client);
  return account == nullptr ? 0 : account->waiting.size();
}

TracerPool::Standing TracerPool::StandingOf(const PoolClient* client) {
  const std::lock_guard lock(mutex_);
  const Account* account = FindAccount(client);
  if (account == nullptr) return {};
  ChargeUntilNow();
  return {account->part, account->recent_cpus / cpus_};
}

TracerPool::Activity TracerPool::ActivityOfThisThread() { return activity; }

TracerPool::Account* TracerPool::FindAccount(const PoolClient* client) const {
  for (const auto& account : accounts_) {
    if (account->client.get() == client && !account->dismissed)
      return account.get();
  }
  return nullptr;
}

std::shared_ptr<TracerPool::FrameState> TracerPool::FindFrame(
    const PoolClient* client, uint64_t frame) const {
  const Account* account = FindAccount(client);
  if (account == nullptr) return nullptr;
  const auto found = account->frames.find(frame);
  return found == account->frames.end() ? nullptr : found->second;
}

std::unique_ptr<TracerPool::Account> TracerPool::RemoveIfOver(
    Account& account) {
  if (!account.dismissed || !account.begun.empty()) return nullptr;
  std::erase(shares_, &account);
  const auto place =
      std::ranges::find(accounts_, &account, &std::unique_ptr<Account>::get);
  std::unique_ptr<Account> removed = std::move(*place);
  accounts_.erase(place);
  return removed;
}

void TracerPool::Rebalance() {
  if (stopping_) return;
  ChargeUntilNow();
  const auto review = [](Account& account) {
    account.wants_more =
        account.HasPausedAttempt() ||
        std::ranges::any_of(account.waiting, &Attempt::MayStart);
  };
  for (const auto& account : accounts_) review(*account);
  Apportion(shares_);
  while (auto* taker = static_cast<Account*>(NextToServe(shares_))) {
    auto* giver = static_cast<Account*>(
        free_cpus_ > 0 ? nullptr : NextToYield(shares_, *taker));
    if (free_cpus_ == 0 && giver == nullptr) break;
    if (!taker->HasPausedAttempt() && !HasIdleThread()) {
      taker->wants_more = false;  // Until some attempt ends.
      continue;
    }
    if (giver != nullptr) {
      // The taker need not wait for the pause, which a tile may be slow to see.
      TakeCpu(*giver, *std::find_if(giver->begun.rbegin(), giver->begun.rend(),
                                    std::mem_fn(&Attempt::has_cpu)));
      review(*giver);
    }
    GiveCpu(*taker);
    review(*taker);
  }
  const bool was_contended = std::exchange(
      contended_, std::ranges::count_if(shares_, &Share::IsActive) > 1);
  if (contended_ && !was_contended) contention_began_.notify_one();
}

void TracerPool::ChargeUntilNow() {
  const double now = SteadySeconds();
  Charge(shares_, now - std::exchange(charged_at_, now));
}

bool TracerPool::HasIdleThread() {
  if (idle_threads_ > 0) return true;
  std::unique_ptr<Thread> thread = Thread::TryToStart([this] { Run(); });
  if (!thread) return false;
  threads_.push_back(std::move(thread));
  ++idle_threads_;
  return true;
}

void TracerPool::GiveCpu(Account& account) {
  std::list<Attempt>& begun = account.begun;
  auto attempt = std::ranges::find_if(begun, &Attempt::IsPaused);
  if (attempt == begun.end()) {
    attempt = std::ranges::find_if(account.waiting, &Attempt::MayStart);
    if (FrameState& frame = *attempt->frame; frame.Unprepared()) {
      frame.preparing = true;
      attempt =
          begun.emplace(begun.end(), attempt->id, attempt->frame, attempt->task,
                        /*prepares=*/true);
    } else {
      ++frame.painting;
      begun.splice(begun.end(), account.waiting, attempt);
    }
    --idle_threads_;
    starting_.emplace_back(&account, attempt);
    attempt_is_starting_.notify_one();
  }
  attempt->control.Resume();
  attempt->has_cpu = true;
  attempt->got_cpu_at = charged_at_;
  ++account.cpus;
  --free_cpus_;
}

void TracerPool::TakeCpu(Account& account, Attempt& attempt) {
  attempt.control.Pause();
  attempt.has_cpu = false;
  attempt.seconds += charged_at_ - attempt.got_cpu_at;
  --account.cpus;
  ++free_cpus_;
}

void TracerPool::Run() {
  if (on_thread_start_) on_thread_start_();
  Lock lock(mutex_);
  while (true) {
    attempt_is_starting_.wait(
        lock, [this] { return stopping_ || !starting_.empty(); });
    if (stopping_) return;
    const auto [account, attempt] = starting_.front();
    starting_.pop_front();
    activity = {account->client.get(), attempt->id};
    if (attempt->prepares) {
      Prepare(*account, *attempt->frame, lock);
    } else {
      Perform(*account, *attempt, lock);
    }

    ChargeUntilNow();
    if (attempt->has_cpu) TakeCpu(*account, *attempt);
    std::shared_ptr<FrameState> frame = std::move(attempt->frame);
    account->begun.erase(attempt);
    std::unique_ptr<Account> closed = RemoveIfOver(*account);
    ++idle_threads_;
    Rebalance();
    // These may be the last owners of a large scene, and of a client.
    lock.unlock();
    frame.reset();
    closed.reset();
    lock.lock();
  }
}

void TracerPool::Prepare(Account& account, FrameState& frame, Lock& lock) {
  const std::deque<PassResults> passes =
      std::exchange(frame.passes_to_accept, {});
  const bool first_time = !frame.tracer;
  lock.unlock();

  absl::Status status;
  try {
    frame.idle_painters.clear();
    if (first_time) {
      frame.tracer = module_.NewTracer(*frame.scene, frame.settings, cpus_);
    }
    for (const PassResults& pass : passes) {
      if (status.ok() && !frame.tracer->AcceptSharedPass(*pass)) {
        status = absl::InvalidArgumentError(
            "the results of a shared pass are malformed");
      }
    }
  } catch (const std::bad_alloc&) {
    status = OutOfMemory();
  }
  activity = {};
  if (first_time || !status.ok()) account.client->OnPrepared(frame.id, status);

  lock.lock();
  frame.preparing = false;
  frame.failed = !status.ok();
}

void TracerPool::Perform(Account& account, Attempt& attempt, Lock& lock) {
  FrameState& frame = *attempt.frame;
  std::unique_ptr<Painter> painter;
  if (!frame.idle_painters.empty()) {
    painter = std::move(frame.idle_painters.back());
    frame.idle_painters.pop_back();
  }
  lock.unlock();

  TaskResult result = {.attempt = attempt.id};
  try {
    if (!painter) painter = frame.tracer->NewPainter();
    const uint64_t rays_before = painter->rays();
    const Task& task = attempt.task;
    if (task.IsTile()) {
      result.bytes.resize(task.tile.Area() * frame.settings.BytesPerPixel());
      result.row_bytes = result.bytes.size() / task.tile.height;
      painter->PaintTile(task.tile,
                         std::as_writable_bytes(std::span(result.bytes)),
                         attempt.control);
    } else {
      result.bytes = painter->RunSharedUnit(task.pass, task.unit, task.slice,
                                            attempt.control);
    }
    result.rays = painter->rays() - rays_before;
  } catch (const std::bad_alloc&) {
    painter.reset();
  }
  activity = {};

  lock.lock();
  result.seconds = attempt.seconds +
                   (attempt.has_cpu ? SteadySeconds() - attempt.got_cpu_at : 0);
  const bool cancelled = attempt.cancelled;
  const bool out_of_memory = !painter;
  if (painter) frame.idle_painters.push_back(std::move(painter));
  frame.failed |= out_of_memory;
  --frame.painting;
  lock.unlock();
  if (out_of_memory) {
    account.client->OnPrepared(frame.id, OutOfMemory());
  } else if (!cancelled) {
    account.client->OnResult(std::move(result));
  }
  lock.lock();
}

void TracerPool::KeepTime() {
  const std::chrono::duration<double> turn(kTurnSeconds);
  Lock lock(mutex_);
  while (!stopping_) {
    contention_began_.wait(lock, [this] { return stopping_ || contended_; });
    contention_began_.wait_for(lock, turn, [this] { return stopping_; });
    Rebalance();
  }
}

}  // namespace tileray
