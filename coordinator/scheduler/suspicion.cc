#include "coordinator/scheduler/suspicion.h"

#include <cmath>

namespace tileray {
namespace {

constexpr double kLeastChance = 1e-5;
// A farm that replaces its dead is where workers most often die by chance, and
// it loses little by trying a task again.
constexpr double kLeastChanceIfReplaced = 1e-12;
// Where all the work is deadly, each death looks like the farm's usual.
constexpr size_t kMostVictims = 10;
// Each further victim gives chance more ways to reach a given product.
constexpr double kWaysToBeUnlucky = 4;
constexpr double kClockSeconds = 0.001;

}  // namespace

// Deadly work kills each worker after about as long as it did the one before.
// Chance does that only if a death, at the rate at which the farm has lately
// had them, happens to fall that near.
bool IsDeadly(std::span<const Victim> victims, const Mortality& now) {
  if (victims.size() <= kVictimsToIsolate) return false;
  if (victims.size() >= kMostVictims) return true;
  const Mortality& then = victims.front().before;
  const double rate = static_cast<double>(now.deaths - then.deaths) /
                      (now.worker_seconds - then.worker_seconds);
  auto chance = static_cast<double>(now.deaths);  // Any may begin such a run.
  for (size_t i = 1; i < victims.size(); ++i) {
    const double gap = std::abs(victims[i].seconds - victims[i - 1].seconds);
    chance *= -std::expm1(-rate * (2 * gap + kClockSeconds));
    if (i > kVictimsToIsolate) chance *= kWaysToBeUnlucky;
  }
  const bool is_replenished = now.joins > victims[1].before.joins;
  return chance < (is_replenished ? kLeastChanceIfReplaced : kLeastChance);
}

}  // namespace tileray
