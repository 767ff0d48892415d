// The one worker that a user's renders over ssh share on a machine.

#ifndef WORKER_ATTACH_H_
#define WORKER_ATTACH_H_

#include <filesystem>
#include <functional>

#include "absl/status/status.h"
#include "common/net/descriptor.h"

namespace tileray {

// Joins standard input and output to the worker at a Unix socket, and exits
// when either side ends. Returns only if it cannot begin.
//
// If no worker is there, it first forks one, which runs `serve` on the
// listening socket at a low priority, and logs to SOCKET.log. So no thread may
// have been started. The socket's folder must be closed to other users.
absl::Status Attach(const std::filesystem::path& socket,
                    const std::function<void(Descriptor)>& serve);

// For that worker to call, while it still listens, before it exits.
void RemoveSocketAndLog(const std::filesystem::path& socket);

}  // namespace tileray

#endif  // WORKER_ATTACH_H_
