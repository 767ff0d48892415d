#include "common/net/acceptor.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <chrono>
#include <thread>
#include <utility>

namespace tileray {
namespace {

constexpr auto kPauseWhenOutOfResources = std::chrono::milliseconds(100);
// gRPC's keepalive would wait behind such a write for ever.
constexpr int kLongestStuckWriteMs = 5000;

void SetOption(const Descriptor& socket, int level, int option, int value) {
  setsockopt(socket.get(), level, option, &value, sizeof(value));
}

}  // namespace

absl::StatusOr<Descriptor> ListenAt(HostPort& address) {
  // Either wildcard stands for both kinds of address, if the kernel has both.
  const bool everywhere = address.host == "::" || address.host == "0.0.0.0";
  SocketAddress bound =
      SocketAddress::Of(everywhere ? HostPort{"::", address.port} : address);
  constexpr int kType = SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC;
  Descriptor listening(socket(bound.any.sa_family, kType, 0));
  if (!listening && everywhere) {
    bound = SocketAddress::Of({"0.0.0.0", address.port});
    listening = Descriptor(socket(AF_INET, kType, 0));
  }
  if (!listening) return absl::UnavailableError(ReasonOf(errno));
  SetOption(listening, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  SetOption(listening, SOL_SOCKET, SO_REUSEADDR, 1);
  // Connections inherit these.
  SetOption(listening, IPPROTO_TCP, TCP_NODELAY, 1);
  SetOption(listening, IPPROTO_TCP, TCP_USER_TIMEOUT, kLongestStuckWriteMs);
  if (bind(listening.get(), &bound.any, bound.size) != 0 ||
      listen(listening.get(), SOMAXCONN) != 0) {
    return absl::UnavailableError(errno == EADDRINUSE ? "the port is taken"
                                  : errno == EADDRNOTAVAIL
                                      ? "the address is not this machine's"
                                      : ReasonOf(errno));
  }
  getsockname(listening.get(), &bound.any, &bound.size);
  address.port = bound.ToHostPort().port;
  return listening;
}

Acceptor::Acceptor(std::vector<Descriptor> sockets, OnConnection on_connection,
                   std::function<void(const std::string&)> complain)
    : sockets_(std::move(sockets)),
      on_connection_(std::move(on_connection)),
      complain_(std::move(complain)),
      thread_([this] { Run(); }) {}

Acceptor::~Acceptor() {
  for (const Descriptor& socket : sockets_) shutdown(socket.get(), SHUT_RDWR);
}

void Acceptor::Run() {
  std::vector<pollfd> watched;
  watched.reserve(sockets_.size());
  for (const Descriptor& socket : sockets_) {
    watched.push_back({socket.get(), POLLIN});
  }
  for (bool has_complained = false;;) {
    if (poll(watched.data(), watched.size(), -1) < 0) continue;
    for (const pollfd& socket : watched) {
      if ((socket.revents & POLLHUP) != 0) return;
      if (socket.revents == 0) continue;
      Descriptor connection(
          accept4(socket.fd, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
      if (connection) {
        has_complained = false;
        on_connection_(std::move(connection), socket.fd);
      } else if (const int error = errno; error == EMFILE || error == ENFILE ||
                                          error == ENOBUFS || error == ENOMEM) {
        if (!std::exchange(has_complained, true)) {
          complain_("cannot accept a connection: " + ReasonOf(error));
        }
        std::this_thread::sleep_for(kPauseWhenOutOfResources);
      }
    }
  }
}

}  // namespace tileray
