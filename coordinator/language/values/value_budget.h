#ifndef COORDINATOR_LANGUAGE_VALUES_VALUE_BUDGET_H_
#define COORDINATOR_LANGUAGE_VALUES_VALUE_BUDGET_H_

#include <cstddef>
#include <memory>
#include <optional>

#include "coordinator/language/limits.h"
#include "coordinator/language/tokens/token_cursor.h"

namespace tileray {

// Holds a scene's values to kMaxValueBytes.
class ValueBudget {
 public:
  explicit ValueBudget(TokenCursor& cursor) : cursor_(cursor) {}

  // Empty, after failing, if there is no room.
  std::optional<MemoryCharge> Charge(size_t bytes);
  // The same for something that grows, and has been charged before.
  bool Extend(MemoryCharge& charge, size_t bytes);

 private:
  TokenCursor& cursor_;
  std::shared_ptr<size_t> total_ = std::make_shared<size_t>();
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_VALUES_VALUE_BUDGET_H_
