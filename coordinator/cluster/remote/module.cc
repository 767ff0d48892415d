#include "common/net/key.h"
#include "coordinator/cluster/remote/recruiter.h"
#include "coordinator/cluster/remote/status.h"
#include "coordinator/cluster/remote_module.h"
#include "coordinator/cluster/worker_list.h"

namespace tileray {
namespace {

class GrpcModule final : public RemoteModule {
 public:
  absl::StatusOr<std::shared_ptr<void>> Recruit(
      const FarmOptions& options, Dispatcher& dispatcher) const override {
    const absl::StatusOr<std::optional<Key>> key = LoadKey(options.key_file);
    if (!key.ok()) return key.status();
    return Recruiter::Start(options.workers, *key, dispatcher);
  }

  absl::StatusOr<ClusterStatus> QueryStatus(
      const FarmOptions& options) const override {
    const absl::StatusOr<WorkerList> list = ParseWorkerList(options.workers);
    if (!list.ok()) return list.status();
    if (list->IsEmpty()) return absl::InvalidArgumentError(kListIsEmpty);
    const absl::StatusOr<std::optional<Key>> key = LoadKey(options.key_file);
    if (!key.ok()) return key.status();
    return AskWorkers(*list, *key, options.threads);
  }

  absl::StatusOr<std::string> GenerateKey(
      const std::string& key_file) const override {
    return tileray::GenerateKey(key_file);
  }
};

}  // namespace
}  // namespace tileray

const tileray::RemoteModule* TilerayRemoteModule() {
  static constexpr tileray::GrpcModule kModule;
  return &kModule;
}
