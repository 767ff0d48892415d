#ifndef COORDINATOR_CLUSTER_REMOTE_SSH_TUNNEL_H_
#define COORDINATOR_CLUSTER_REMOTE_SSH_TUNNEL_H_

#include <atomic>
#include <future>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "common/net/descriptor.h"
#include "coordinator/cluster/remote/ssh/child.h"
#include "coordinator/cluster/worker_list.h"

namespace tileray {

// One run of ssh, which leads to the user's worker on a host. It logs in, sends
// the worker if need be and starts it, all on a thread of its own.
class Tunnel {
 public:
  explicit Tunnel(const SshHost& host);
  ~Tunnel();  // Ends ssh.

  // Whether TakeSocket() would return at once.
  bool IsReady() const;
  // The socket, on which the worker speaks gRPC. Call it once. The code is
  // PermissionDenied if trying again would only count against the user.
  absl::StatusOr<Descriptor> TakeSocket();
  // After that: a failure on the socket, with what ssh or the worker has said.
  std::string Explain(const std::string& failure) const;

 private:
  absl::StatusOr<Descriptor> Open(const SshHost& host);
  std::string ExplainEnd(const absl::Status& end) const;

  std::atomic<bool> abandoned_ = false;
  std::unique_ptr<Child> ssh_;
  std::future<absl::StatusOr<Descriptor>> socket_;  // Last, to be waited for.
};

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_REMOTE_SSH_TUNNEL_H_
