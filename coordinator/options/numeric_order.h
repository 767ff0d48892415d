#ifndef COORDINATOR_OPTIONS_NUMERIC_ORDER_H_
#define COORDINATOR_OPTIONS_NUMERIC_ORDER_H_

#include <string>
#include <vector>

namespace tileray {

// A shell gives f1, f10, f2 for `f*`. Where neighbours differ only in their
// numbers, and are in an order that a shell might give, this sorts them by
// value. Any other order is the user's own, and stays.
void PutInNumericOrder(std::vector<std::string>& names);

}  // namespace tileray

#endif  // COORDINATOR_OPTIONS_NUMERIC_ORDER_H_
