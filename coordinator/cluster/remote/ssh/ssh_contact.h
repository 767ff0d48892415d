#ifndef COORDINATOR_CLUSTER_REMOTE_SSH_SSH_CONTACT_H_
#define COORDINATOR_CLUSTER_REMOTE_SSH_SSH_CONTACT_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "coordinator/cluster/remote/remote_link.h"
#include "coordinator/cluster/remote/ssh/tunnel.h"
#include "coordinator/cluster/worker_list.h"

namespace tileray {

// Keeps a link to the worker on one host, through one tunnel after another.
class SshContact {
 public:
  SshContact(SshHost host, const LinkContext& context)
      : host_(std::move(host)), context_(context) {}

  // Takes the next step, without waiting. Returns why the host gives no worker,
  // if that has just been found.
  std::optional<std::string> Tend(double now);
  bool HasLink() const { return link_ != nullptr; }

 private:
  std::optional<std::string> TakeOutcome(const RemoteLink::Outcome& outcome,
                                         double now);
  std::string Fail(const absl::Status& why, double now);

  const SshHost host_;
  const LinkContext context_;
  std::unique_ptr<Tunnel> tunnel_;
  std::shared_ptr<RemoteLink> link_;
  std::optional<uint64_t> twin_;
  double dial_at_ = 0;
  double pause_seconds_ = 0;
};

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_REMOTE_SSH_SSH_CONTACT_H_
