#include "coordinator/cluster/remote/worker_registry.h"

#include "absl/strings/str_cat.h"

namespace tileray {

absl::Status WorkerRegistry::Enter(uint64_t instance, int threads) {
  constexpr int kFaultsToRefuse = 3;
  const std::lock_guard lock(mutex_);
  Record& record = records_[instance];
  if (record.present) return absl::AlreadyExistsError("it is listed twice");
  if (record.faults >= kFaultsToRefuse) {
    return absl::DataLossError(
        absl::StrCat(record.faults, " times in a row, ", record.last_fault));
  }
  record.present = true;
  record.threads = threads;
  threads_ += threads;
  return absl::OkStatus();
}

void WorkerRegistry::Exit(uint64_t instance) {
  const std::lock_guard lock(mutex_);
  records_[instance].present = false;
  threads_ -= records_[instance].threads;
}

bool WorkerRegistry::IsPresent(uint64_t instance) {
  const std::lock_guard lock(mutex_);
  return records_[instance].present;
}

void WorkerRegistry::NoteFault(uint64_t instance, const std::string& what) {
  const std::lock_guard lock(mutex_);
  ++records_[instance].faults;
  records_[instance].last_fault = what;
}

void WorkerRegistry::NoteGoodResult(uint64_t instance) {
  const std::lock_guard lock(mutex_);
  records_[instance].faults = 0;
}

}  // namespace tileray
