#include "coordinator/cluster/remote/roster.h"

#include "absl/strings/str_cat.h"

namespace tileray {

absl::Status Roster::Enter(uint64_t instance) {
  constexpr int kFaultsToRefuse = 3;
  const std::lock_guard lock(mutex_);
  Record& record = records_[instance];
  if (record.present) return absl::AlreadyExistsError("it is listed twice");
  if (record.faults >= kFaultsToRefuse) {
    return absl::DataLossError(
        absl::StrCat(record.faults, " times in a row, ", record.last_fault));
  }
  record.present = true;
  return absl::OkStatus();
}

void Roster::Exit(uint64_t instance) {
  const std::lock_guard lock(mutex_);
  records_[instance].present = false;
}

bool Roster::IsPresent(uint64_t instance) {
  const std::lock_guard lock(mutex_);
  return records_[instance].present;
}

void Roster::NoteFault(uint64_t instance, const std::string& what) {
  const std::lock_guard lock(mutex_);
  ++records_[instance].faults;
  records_[instance].last_fault = what;
}

void Roster::NoteGoodResult(uint64_t instance) {
  const std::lock_guard lock(mutex_);
  records_[instance].faults = 0;
}

}  // namespace tileray
