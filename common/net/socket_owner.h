// Which user is at the other end of a socket on this machine.

#ifndef COMMON_NET_SOCKET_OWNER_H_
#define COMMON_NET_SOCKET_OWNER_H_

#include <sys/types.h>

#include "absl/status/statusor.h"
#include "common/net/address.h"

namespace tileray {

// Of a connected TCP socket whose peer is on this machine.
absl::StatusOr<uid_t> OwnerOfPeer(int connection);

// Of the socket that listens at a numeric address of this machine.
absl::StatusOr<uid_t> OwnerOfListener(const HostPort& address);

// Whether that is this process's user, or root.
bool IsSelfOrRoot(uid_t user);

}  // namespace tileray

#endif  // COMMON_NET_SOCKET_OWNER_H_
