// Names and addresses of workers. Needs no gRPC.

#ifndef COMMON_NET_ADDRESS_H_
#define COMMON_NET_ADDRESS_H_

#include <netinet/in.h>

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace tileray {

inline constexpr uint16_t kDefaultPort = 7700;

struct HostPort {
  std::string host;  // A name or an IP address, without brackets.
  uint16_t port = kDefaultPort;

  std::string ToString() const;
  bool IsNumeric() const;
  bool IsLoopback() const;  // Only a numeric host can be.
  auto operator<=>(const HostPort&) const = default;
};

// A numeric address as system calls take it.
struct SocketAddress {
  static SocketAddress Of(const HostPort& numeric);
  HostPort ToHostPort() const;

  union {
    sockaddr_in6 v6 = {};
    sockaddr_in v4;
    sockaddr any;
  };
  socklen_t size = sizeof(v6);
};

// HOST, HOST:PORT, IPV6, [IPV6] or [IPV6]:PORT.
absl::StatusOr<HostPort> ParseHostPort(const std::string& text);

// The numeric addresses that it stands for, IPv4 first. May take seconds.
absl::StatusOr<std::vector<HostPort>> Resolve(const HostPort& name);

}  // namespace tileray

#endif  // COMMON_NET_ADDRESS_H_
