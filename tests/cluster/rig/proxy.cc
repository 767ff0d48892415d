#include "tests/cluster/rig/proxy.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <deque>
#include <list>
#include <vector>

#include "common/net/address.h"
#include "common/system/machine.h"

namespace tileray {
namespace {

sockaddr_in Loopback(uint16_t port) {
  return {.sin_family = AF_INET,
          .sin_port = htons(port),
          .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

// One direction of a connection.
class Pipe {
 public:
  Pipe(int from, int to) : from_(from), to_(to) {
    const int on = 1;
    setsockopt(to, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
  }
  Pipe(const Pipe&) = delete;
  ~Pipe() { close(from_); }

  void ResetOnClose() const {
    const linger at_once = {1, 0};
    setsockopt(from_, SOL_SOCKET, SO_LINGER, &at_once, sizeof(at_once));
  }

  // Moves what it can. False once all that will ever come has been passed on.
  bool Pump(const Proxy::Conditions& conditions, double now) {
    std::array<char, 1 << 16> buffer;
    const bool throttled = conditions.bytes_per_second > 0;
    while (!ended_ && free_at_ <= now) {
      const ssize_t size = recv(from_, buffer.data(),
                                throttled ? 4096 : buffer.size(), MSG_DONTWAIT);
      ended_ = size == 0 || (size < 0 && errno != EAGAIN);
      if (size <= 0) break;
      if (throttled) free_at_ = now + size / conditions.bytes_per_second;
      packets_.emplace_back(now + conditions.delay_seconds,
                            std::string(buffer.data(), size));
    }
    while (!packets_.empty() && packets_.front().due <= now) {
      std::string& bytes = packets_.front().bytes;
      const ssize_t sent =
          send(to_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
      if (sent < 0) return errno == EAGAIN;
      if (bytes.erase(0, sent).empty()) packets_.pop_front();
    }
    return !ended_ || !packets_.empty();
  }

  void Watch(double now, std::vector<pollfd>& sockets, double& until) const {
    if (free_at_ > now) {
      until = std::min(until, free_at_);
    } else if (!ended_) {
      sockets.push_back({from_, POLLIN});
    }
    if (packets_.empty()) return;
    if (packets_.front().due > now) {
      until = std::min(until, packets_.front().due);
    } else {
      sockets.push_back({to_, POLLOUT});
    }
  }

 private:
  struct Packet {
    double due = 0;
    std::string bytes;
  };

  int from_;
  int to_;
  std::deque<Packet> packets_;
  double free_at_ = 0;
  bool ended_ = false;
};

struct Connection {
  Connection(int client, int server, int silences, int resets)
      : pipes{{{client, server}, {server, client}}},
        silences(silences),
        resets(resets) {}

  std::array<Pipe, 2> pipes;
  int silences;  // The proxy's counts when it began.
  int resets;
};

}  // namespace

Proxy::Proxy(const std::string& server, const Conditions& conditions)
    : conditions_(conditions),
      server_port_(ParseHostPort(server)->port),
      listener_(
          socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)) {
  sockaddr_in address = Loopback(0);
  socklen_t size = sizeof(address);
  auto* any = reinterpret_cast<sockaddr*>(&address);
  if (bind(listener_, any, size) != 0 || listen(listener_, 16) != 0 ||
      getsockname(listener_, any, &size) != 0) {
    std::abort();
  }
  port_ = ntohs(address.sin_port);
  thread_.emplace([this] { Run(); });
}

Proxy::~Proxy() {
  stopping_ = true;
  thread_.reset();
  close(listener_);
}

std::string Proxy::address() const {
  return HostPort{"127.0.0.1", port_}.ToString();
}

void Proxy::Run() {
  constexpr double kLongestSleep = 0.02;
  std::list<Connection> connections;
  while (!stopping_) {
    if (const int client = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC);
        client >= 0) {
      const int server = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
      connections.emplace_back(client, server, silences_, resets_);
      const sockaddr_in address = Loopback(server_port_);
      if (connect(server, reinterpret_cast<const sockaddr*>(&address),
                  sizeof(address)) != 0) {
        connections.pop_back();
      }
    }

    const double now = SteadySeconds();
    double until = now + kLongestSleep;
    std::vector<pollfd> sockets = {{listener_, POLLIN}};
    connections.remove_if([&](Connection& connection) {
      if (connection.resets != resets_) {
        for (const Pipe& pipe : connection.pipes) pipe.ResetOnClose();
        return true;
      }
      if (connection.silences != silences_) return false;
      for (Pipe& pipe : connection.pipes) {
        if (!pipe.Pump(conditions_, now)) return true;
        pipe.Watch(now, sockets, until);
      }
      return false;
    });
    const timespec timeout = {0, static_cast<time_t>((until - now) * 1e9)};
    ppoll(sockets.data(), sockets.size(), &timeout, nullptr);
  }
}

}  // namespace tileray
