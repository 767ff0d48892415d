#include "common/pool/fair_share.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <string_view>

namespace tileray {
namespace {

double WeightOf(Priority priority) {
  switch (priority) {
    case Priority::kLow:
      return 1;
    case Priority::kNormal:
      return 16;
    case Priority::kHigh:
      return 64;
  }
}

double AfterATurn(const Share& share, int cpus) {
  return share.virtual_seconds + cpus * kTurnSeconds / share.part;
}

}  // namespace

void Apportion(std::span<Share* const> shares) {
  struct Weights {
    double greatest = 0;
    double sum = 0;
  };
  std::map<std::string_view, Weights> users;
  for (const Share* share : shares) {
    if (!share->IsActive()) continue;
    Weights& user = users[share->user];
    user.greatest = std::max(user.greatest, WeightOf(share->priority));
    user.sum += WeightOf(share->priority);
  }
  double total = 0;
  for (const auto& [name, user] : users) total += user.greatest;
  for (Share* share : shares) {
    share->part = 0;
    if (!share->IsActive()) continue;
    const Weights& user = users[share->user];
    share->part = user.greatest / total * WeightOf(share->priority) / user.sum;
  }
}

void Charge(std::span<Share* const> shares, double seconds) {
  const double forgotten = -std::expm1(-seconds);
  double neediest = std::numeric_limits<double>::infinity();
  for (Share* share : shares) {
    share->recent_cpus += (share->cpus - share->recent_cpus) * forgotten;
    if (share->cpus > 0) {
      share->virtual_seconds += share->cpus * seconds / share->part;
    }
    if (share->wants_more) {
      neediest = std::min(neediest, share->virtual_seconds);
    }
  }
  // Time counts from the neediest. So asking for little earns no credit, and
  // using what nobody wanted leaves no debt.
  for (Share* share : shares) {
    share->virtual_seconds = std::max(0.0, share->virtual_seconds - neediest);
  }
}

Share* NextToServe(std::span<Share* const> shares) {
  Share* next = nullptr;
  for (Share* share : shares) {
    if (!share->wants_more) continue;
    if (next == nullptr || AfterATurn(*share, share->cpus + 1) <
                               AfterATurn(*next, next->cpus + 1)) {
      next = share;
    }
  }
  return next;
}

Share* NextToYield(std::span<Share* const> shares, const Share& taker) {
  Share* next = nullptr;
  double furthest = AfterATurn(taker, taker.cpus + 1);
  for (Share* share : shares) {
    if (share->cpus > 0 && AfterATurn(*share, share->cpus) > furthest) {
      next = share;
      furthest = AfterATurn(*share, share->cpus);
    }
  }
  return next;
}

}  // namespace tileray
