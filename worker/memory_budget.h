#ifndef WORKER_MEMORY_BUDGET_H_
#define WORKER_MEMORY_BUDGET_H_

#include <atomic>
#include <cstdint>
#include <memory>

#include "absl/status/status.h"

namespace tileray {

// The memory that all of a worker's jobs share. Thread-safe.
class MemoryBudget {
 public:
  explicit MemoryBudget(uint64_t bytes) : total_(bytes) {}

  // One job's part, which goes back when the claim is destroyed.
  class Claim {
   public:
    explicit Claim(MemoryBudget& budget) : budget_(budget) {}
    ~Claim() { budget_.claimed_ -= bytes_; }

    // The error says how much is needed, and how much there is.
    absl::Status Grow(uint64_t bytes);

   private:
    MemoryBudget& budget_;
    std::atomic<uint64_t> bytes_ = 0;
  };

 private:
  const uint64_t total_;
  std::atomic<uint64_t> claimed_ = 0;
};

}  // namespace tileray

#endif  // WORKER_MEMORY_BUDGET_H_
