#ifndef COORDINATOR_CLUSTER_REMOTE_LOOKUP_H_
#define COORDINATOR_CLUSTER_REMOTE_LOOKUP_H_

#include <functional>
#include <vector>

#include "absl/status/statusor.h"
#include "common/net/address.h"

namespace tileray {

using Addresses = absl::StatusOr<std::vector<HostPort>>;

// Resolves the name on another thread, which calls `done`. Nothing ever waits
// for that thread, since a silent name server can hold it for half a minute.
void LookUp(const HostPort& name, std::function<void(Addresses)> done);

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_REMOTE_LOOKUP_H_
