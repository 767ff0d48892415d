#include "coordinator/cluster/farm.h"

#include <sys/resource.h>

#include <utility>

#include "absl/strings/str_cat.h"
#include "common/module/loader.h"
#include "common/module/on_demand.h"
#include "common/system/machine.h"
#include "coordinator/cluster/dispatcher.h"
#include "coordinator/cluster/local_link.h"
#include "coordinator/cluster/remote_module.h"
#include "coordinator/cluster/worker_list.h"

namespace tileray {
namespace {

absl::StatusOr<const RemoteModule*> LoadRemoteModule() {
  const auto entry = LoadOnDemand<decltype(TilerayRemoteModule)>(
      "remote", "TilerayRemoteModule");
  if (!entry.ok()) return entry.status();
  return (*entry)();
}

}  // namespace

absl::StatusOr<std::unique_ptr<Farm>> Farm::Start(const FarmOptions& options) {
  const absl::StatusOr<WorkerList> list = ParseWorkerList(options.workers);
  if (!list.ok()) return list.status();
  if (options.threads < 0 || options.threads > kMaxThreads) {
    return absl::InvalidArgumentError(
        absl::StrCat("the number of threads must be 1 to ", kMaxThreads));
  }

  if (list->local && options.priority == Priority::kLow) {
    // This machine is shared by its kernel. Threads inherit the niceness.
    constexpr int kNicest = 19;
    setpriority(PRIO_PROCESS, 0, kNicest);
  }
  auto dispatcher = std::make_unique<Dispatcher>(options, list->HasRemote());
  if (list->local) {
    const absl::StatusOr<const TracerModule*>& tracer = LoadTracerModule();
    if (!tracer.ok()) return tracer.status();
    dispatcher->Keep(std::make_shared<LocalLink>(
        *dispatcher, **tracer,
        options.threads == 0 ? DefaultThreadCount() : options.threads));
  }
  if (list->HasRemote()) {
    const absl::StatusOr<const RemoteModule*> remote = LoadRemoteModule();
    if (!remote.ok()) return remote.status();
    auto connector = (*remote)->Connect(options, *dispatcher);
    if (!connector.ok()) return connector.status();
    dispatcher->Keep(*std::move(connector));
  }
  return dispatcher;
}

absl::StatusOr<ClusterStatus> QueryClusterStatus(const FarmOptions& options) {
  const absl::StatusOr<const RemoteModule*> remote = LoadRemoteModule();
  if (!remote.ok()) return remote.status();
  return (*remote)->QueryStatus(options);
}

absl::StatusOr<std::string> CancelClusterJob(const FarmOptions& options,
                                             const std::string& job,
                                             bool force) {
  const absl::StatusOr<const RemoteModule*> remote = LoadRemoteModule();
  if (!remote.ok()) return remote.status();
  return (*remote)->CancelJob(options, job, force);
}

absl::StatusOr<std::string> GenerateClusterKey(const std::string& key_file) {
  const absl::StatusOr<const RemoteModule*> remote = LoadRemoteModule();
  if (!remote.ok()) return remote.status();
  return (*remote)->GenerateKey(key_file);
}

}  // namespace tileray
