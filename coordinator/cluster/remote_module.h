// The half of the coordinator that needs gRPC, Protobuf and OpenSSL. It is a
// module that is loaded on demand, since loading those takes longer than many a
// render.

#ifndef COORDINATOR_CLUSTER_REMOTE_MODULE_H_
#define COORDINATOR_CLUSTER_REMOTE_MODULE_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "coordinator/cluster/farm.h"
#include "coordinator/cluster/link.h"

namespace tileray {

class RemoteModule {
 public:
  // Keeps dialling the options' workers, and brings them to the observer,
  // until the result is destroyed.
  virtual absl::StatusOr<std::shared_ptr<void>> Connect(
      const FarmOptions& options, LinkObserver& observer) const = 0;

  virtual absl::StatusOr<ClusterStatus> QueryStatus(
      const FarmOptions& options) const = 0;
  virtual absl::StatusOr<std::string> CancelJob(const FarmOptions& options,
                                                const std::string& job,
                                                bool force) const = 0;
  virtual absl::StatusOr<std::string> GenerateKey(
      const std::string& key_file) const = 0;

 protected:
  ~RemoteModule() = default;
};

}  // namespace tileray

extern "C" [[gnu::visibility("default")]] const tileray::RemoteModule*
TilerayRemoteModule();

#endif  // COORDINATOR_CLUSTER_REMOTE_MODULE_H_
