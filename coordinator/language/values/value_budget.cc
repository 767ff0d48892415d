#include "coordinator/language/values/value_budget.h"

#include <utility>

#include "absl/strings/str_cat.h"

namespace tileray {

std::optional<MemoryCharge> ValueBudget::Charge(size_t bytes) {
  if (bytes <= kMaxValueBytes - *total_) return MemoryCharge(total_, bytes);
  cursor_.Fail(
      absl::StrCat("arrays, dictionaries, strings, splines and functions would "
                   "take more than the limit of ",
                   kMaxValueBytes >> 30, " GiB"));
  return std::nullopt;
}

bool ValueBudget::Extend(MemoryCharge& charge, size_t bytes) {
  std::optional<MemoryCharge> more = Charge(bytes);
  if (!more) return false;
  charge.Add(*std::move(more));
  return true;
}

}  // namespace tileray
