#include "common/net/key.h"
#include "coordinator/cluster/remote/connector.h"
#include "coordinator/cluster/remote/jobs.h"
#include "coordinator/cluster/remote/status.h"
#include "coordinator/cluster/remote_module.h"

namespace tileray {
namespace {

class GrpcModule final : public RemoteModule {
 public:
  absl::StatusOr<std::shared_ptr<void>> Connect(
      const FarmOptions& options, LinkObserver& observer) const override {
    const absl::StatusOr<std::optional<Key>> key = LoadKey(options.key_file);
    if (!key.ok()) return key.status();
    return Connector::Start(options, *key, observer);
  }

  absl::StatusOr<ClusterStatus> QueryStatus(
      const FarmOptions& options) const override {
    const absl::StatusOr<WorkerAnswers> answers = AskWorkers(options);
    if (!answers.ok()) return answers.status();
    return StatusOf(*answers);
  }

  absl::StatusOr<std::string> CancelJob(const FarmOptions& options,
                                        const std::string& job,
                                        bool force) const override {
    return tileray::CancelJob(options, job, force);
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
