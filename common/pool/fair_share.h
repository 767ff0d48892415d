// Weighted fair queueing of a pool's CPUs, by user and then by client. It has
// no threads and no clock.
//
// A client that is entitled to the part p of the pool, and holds n CPUs for t
// seconds, advances by n t / p in virtual time. Keeping all virtual times equal
// gives each its part. So a CPU goes to whoever would be least far ahead after
// one more turn with it, and is taken from whoever would be furthest.

#ifndef COMMON_POOL_FAIR_SHARE_H_
#define COMMON_POOL_FAIR_SHARE_H_

#include <span>
#include <string>

#include "common/pool/priority.h"

namespace tileray {

// How often CPUs are dealt anew while clients compete.
inline constexpr double kTurnSeconds = 0.01;

struct Share {
  std::string user;
  Priority priority = Priority::kNormal;
  int cpus = 0;  // That it holds.
  bool wants_more = false;

  double part = 0;  // Its entitlement; 0 while it has no work.
  double virtual_seconds = 0;
  double recent_cpus = 0;  // Averaged over about a second.

  bool IsActive() const { return cpus > 0 || wants_more; }
};

// Sets each part. A user weighs as much as the highest priority among that
// user's active clients, which divide the user's part by their own priorities.
void Apportion(std::span<Share* const> shares);

// Accounts for a time in which nothing changed.
void Charge(std::span<Share* const> shares, double seconds);

// Null if nobody wants more.
Share* NextToServe(std::span<Share* const> shares);

// Who should hand a CPU to `taker` when none is free; null if nobody.
Share* NextToYield(std::span<Share* const> shares, const Share& taker);

}  // namespace tileray

#endif  // COMMON_POOL_FAIR_SHARE_H_
