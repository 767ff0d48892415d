#include "worker/memory_budget.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "common/system/machine.h"
#include "worker/log.h"

namespace tileray {

absl::Status MemoryBudget::Claim::Grow(uint64_t bytes) {
  // Other programs use the machine too, but asking it costs a file's reading.
  constexpr uint64_t kWorthAsking = 16 << 20;
  const uint64_t before = budget_.claimed_.fetch_add(bytes);
  const uint64_t free =
      std::min(budget_.total_ - std::min(before, budget_.total_),
               bytes >= kWorthAsking ? AvailableMemory() : UINT64_MAX);
  if (bytes <= free) {
    bytes_ += bytes;
    return absl::OkStatus();
  }
  budget_.claimed_ -= bytes;
  return absl::ResourceExhaustedError(
      absl::StrCat("it has too little memory: the scene needs about ",
                   Megabytes(bytes_ + bytes), ", and ",
                   Megabytes(bytes_ + free), " are free"));
}

}  // namespace tileray
