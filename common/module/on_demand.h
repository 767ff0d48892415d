// Modules for libraries that would slow the start of every run, though few runs
// need them.

#ifndef COMMON_MODULE_ON_DEMAND_H_
#define COMMON_MODULE_ON_DEMAND_H_

#include <string>

#include "absl/status/statusor.h"

namespace tileray {

// The address of `symbol` in ../lib/tileray/`module`.so beside the program.
// Nothing is ever unloaded. Thread-safe.
absl::StatusOr<void*> FindInModule(const std::string& module,
                                   const char* symbol);

// The same for a function that is extern "C", with default visibility.
template <typename Function>
absl::StatusOr<Function*> LoadOnDemand(const std::string& module,
                                       const char* symbol) {
  const absl::StatusOr<void*> address = FindInModule(module, symbol);
  if (!address.ok()) return address.status();
  return reinterpret_cast<Function*>(*address);
}

}  // namespace tileray

#endif  // COMMON_MODULE_ON_DEMAND_H_
