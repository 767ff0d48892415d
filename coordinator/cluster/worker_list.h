// The text of --workers.

#ifndef COORDINATOR_CLUSTER_WORKER_LIST_H_
#define COORDINATOR_CLUSTER_WORKER_LIST_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/net/address.h"

namespace tileray {

// Neither name can be taken for an option, or means anything to a shell.
struct SshHost {
  std::string user;   // Empty to leave it to ssh.
  std::string host;   // May be an alias of ssh's config.
  uint16_t port = 0;  // 0 to leave it to ssh.

  std::string ToString() const;
  auto operator<=>(const SshHost&) const = default;
};

struct WorkerList {
  bool local = false;
  bool has_files = false;  // Which may name more hosts later.
  std::vector<HostPort> hosts;
  std::vector<SshHost> ssh_hosts;

  bool HasHosts() const { return !hosts.empty() || !ssh_hosts.empty(); }
  bool HasRemote() const { return has_files || HasHosts(); }
  bool IsEmpty() const { return !local && !HasHosts(); }
};

inline constexpr char kListIsEmpty[] = "the list of workers names none";

// Reads the files that the text names, each time. See FarmOptions::workers.
absl::StatusOr<WorkerList> ParseWorkerList(const std::string& text);

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_WORKER_LIST_H_
