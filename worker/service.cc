#include "worker/service.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <random>

#include "common/wire/messages.h"
#include "worker/crash_notice.h"

namespace tileray {
namespace {

constexpr size_t kMaxSessions = 256;
constexpr int kFewestLoaders = 4;
constexpr double kHeartbeatSeconds = 1;

proto::Hello WorkerHello(const TracerModule& tracer, int threads) {
  proto::Hello hello = OwnHello();
  hello.set_threads(threads);
  hello.set_cpu_level(tracer.cpu_level());
  std::random_device entropy;
  hello.set_instance(std::uniform_int_distribution<uint64_t>()(entropy));
  return hello;
}

}  // namespace

Service::Service(const TracerModule& tracer, const Options& options)
    : resources_{
          WorkerHello(tracer, options.threads),
          options.plan_passes,
          MemoryBudget(options.memory_bytes),
          ChunkCache(options.cache_bytes),
          TracerPool(tracer, options.threads, GiveThreadASignalStack),
          Executor(std::max(kFewestLoaders, options.threads / 4)),
          options.has_peers ? std::make_unique<Dialer>(options.key) : nullptr},
      heartbeat_(kHeartbeatSeconds, [this] { SendHeartbeats(); }) {}

std::shared_ptr<StreamHandler> Service::Accept(const std::string& caller) {
  const std::lock_guard lock(mutex_);
  std::erase_if(sessions_, [](const auto& weak) { return weak.expired(); });
  if (leaving_ || sessions_.size() >= kMaxSessions) return nullptr;
  auto session = std::make_shared<Session>(resources_, caller);
  sessions_.push_back(session);
  visited_at_ = SteadySeconds();
  return session;
}

std::shared_ptr<StreamHandler> Service::AcceptPeer() {
  return std::make_shared<RelayServer>(resources_.cache);
}

void Service::Describe(proto::Description& description,
                       const proto::CancelRequest* cancel) {
  *description.mutable_hello() = resources_.hello;
  description.set_busy_threads(resources_.pool.BusyThreads());
  description.set_cache_bytes(resources_.cache.bytes());
  for (const auto& session : Sessions()) session->Describe(description, cancel);
}

double Service::SecondsAlone() {
  const double now = SteadySeconds();
  for (const auto& session : Sessions()) {
    if (!session->HasEnded()) visited_at_ = now;
  }
  return now - visited_at_;
}

void Service::SayCrashing(const TracerPool::Activity& activity) {
  for (const auto& session : Sessions()) {
    if (session.get() == activity.client)
      session->SayCrashing(activity.attempt);
  }
}

void Service::SayGoodbye() {
  {
    const std::lock_guard lock(mutex_);
    leaving_ = true;
  }
  for (const auto& session : Sessions()) session->SayGoodbye();
}

void Service::SendHeartbeats() {
  struct Competitor {
    double share;
    std::shared_ptr<Session> session;
  };
  std::vector<Competitor> competitors;
  for (const auto& session : Sessions()) {
    const double share = resources_.pool.StandingOf(session.get()).entitled;
    if (share > 0) {
      competitors.push_back({share, session});
    } else {
      session->SendHeartbeat(std::nullopt);
    }
  }
  std::ranges::stable_sort(competitors, std::greater(), &Competitor::share);
  for (size_t i = 0; i < competitors.size(); ++i) {
    std::optional<proto::Crowding> crowding;
    if (competitors.size() > 1) {
      crowding.emplace().set_share(static_cast<float>(competitors[i].share));
      crowding->set_rivals(competitors.size() - 1);
      *crowding->mutable_chief_rival() =
          competitors[i == 0 ? 1 : 0].session->requester();
    }
    competitors[i].session->SendHeartbeat(crowding);
  }
}

std::vector<std::shared_ptr<Session>> Service::Sessions() {
  const std::lock_guard lock(mutex_);
  std::vector<std::shared_ptr<Session>> live;
  for (const auto& weak : sessions_) {
    if (auto session = weak.lock()) live.push_back(std::move(session));
  }
  return live;
}

}  // namespace tileray
