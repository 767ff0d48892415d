#include "common/net/socket_owner.h"

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <cstring>

#include "common/net/descriptor.h"

namespace tileray {
namespace {

void CopyEnd(const SocketAddress& end, __be16& port, void* host) {
  if (end.any.sa_family == AF_INET) {
    port = end.v4.sin_port;
    std::memcpy(host, &end.v4.sin_addr, sizeof(end.v4.sin_addr));
  } else {
    port = end.v6.sin6_port;
    std::memcpy(host, &end.v6.sin6_addr, sizeof(end.v6.sin6_addr));
  }
}

// Asks the kernel, as `ss` does, for the socket with these two ends.
absl::StatusOr<uid_t> OwnerOf(const SocketAddress& own_end,
                              const SocketAddress& other_end, int state) {
  struct {
    nlmsghdr header;
    inet_diag_req_v2 body;
  } question = {
      {.nlmsg_len = sizeof(question),
       .nlmsg_type = SOCK_DIAG_BY_FAMILY,
       .nlmsg_flags = NLM_F_REQUEST},
      {.sdiag_family = static_cast<uint8_t>(own_end.any.sa_family),
       .sdiag_protocol = IPPROTO_TCP,
       .id = {.idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}}}};
  inet_diag_sockid& id = question.body.id;
  CopyEnd(own_end, id.idiag_sport, id.idiag_src);
  CopyEnd(other_end, id.idiag_dport, id.idiag_dst);

  struct {
    nlmsghdr header;
    inet_diag_msg body;
  } answer = {};
  const Descriptor kernel(
      socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG));
  if (!kernel || send(kernel.get(), &question, sizeof(question), 0) < 0 ||
      recv(kernel.get(), &answer, sizeof(answer), 0) < 0) {
    return absl::UnavailableError(ReasonOf(errno));
  }
  // The state matters: a socket that has been closed is said to be root's.
  if (answer.header.nlmsg_type != SOCK_DIAG_BY_FAMILY ||
      answer.body.idiag_state != state) {
    return absl::NotFoundError("the system does not know the socket");
  }
  return answer.body.idiag_uid;
}

}  // namespace

absl::StatusOr<uid_t> OwnerOfPeer(int connection) {
  SocketAddress ours;
  SocketAddress theirs;
  if (getsockname(connection, &ours.any, &ours.size) != 0 ||
      getpeername(connection, &theirs.any, &theirs.size) != 0) {
    return absl::NotFoundError(ReasonOf(errno));
  }
  return OwnerOf(theirs, ours, TCP_ESTABLISHED);
}

absl::StatusOr<uid_t> OwnerOfListener(const HostPort& address) {
  return OwnerOf(SocketAddress::Of(address), SocketAddress(), TCP_LISTEN);
}

bool IsSelfOrRoot(uid_t user) { return user == geteuid() || user == 0; }

}  // namespace tileray
