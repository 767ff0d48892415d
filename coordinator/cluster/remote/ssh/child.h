#ifndef COORDINATOR_CLUSTER_REMOTE_SSH_CHILD_H_
#define COORDINATOR_CLUSTER_REMOTE_SSH_CHILD_H_

#include <sys/types.h>

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/net/descriptor.h"

namespace tileray {

// A program whose standard input and output are one socket. It has no terminal,
// so it can ask the user nothing, and Ctrl-C does not reach it.
class Child {
 public:
  static absl::StatusOr<std::unique_ptr<Child>> Start(
      const std::vector<std::string>& command);

  Child(pid_t id, Descriptor socket, Descriptor errors);
  Child(const Child&) = delete;
  ~Child();  // Kills it, and whatever it has started.

  Descriptor& socket() { return socket_; }
  // The end of its standard error so far, on one line.
  std::string LastWords() const;

 private:
  const pid_t id_;
  Descriptor socket_;
  const Descriptor errors_;
};

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_REMOTE_SSH_CHILD_H_
