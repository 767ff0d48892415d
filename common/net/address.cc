#include "common/net/address.h"

#include <arpa/inet.h>
#include <netdb.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "common/net/descriptor.h"

namespace tileray {
namespace {

bool IsIpv6(const std::string& host, in6_addr& address) {
  const std::string without_zone = host.substr(0, host.find('%'));
  return inet_pton(AF_INET6, without_zone.c_str(), &address) == 1;
}

bool IsIpv4(const std::string& host, in_addr& address) {
  return inet_pton(AF_INET, host.c_str(), &address) == 1;
}

bool IsHost(const std::string& host) {
  in6_addr unused;
  return IsIpv6(host, unused) ||
         (!host.empty() && std::ranges::all_of(host, [](char c) {
           return absl::ascii_isalnum(c) || absl::StrContains(".-_", c);
         }));
}

}  // namespace

std::string HostPort::ToString() const {
  return absl::StrContains(host, ':') ? absl::StrCat("[", host, "]:", port)
                                      : absl::StrCat(host, ":", port);
}

bool HostPort::IsNumeric() const {
  in_addr v4;
  in6_addr v6;
  return IsIpv4(host, v4) || IsIpv6(host, v6);
}

bool HostPort::IsLoopback() const {
  in_addr v4;
  in6_addr v6;
  if (IsIpv4(host, v4)) return ntohl(v4.s_addr) >> 24 == IN_LOOPBACKNET;
  return IsIpv6(host, v6) && IN6_IS_ADDR_LOOPBACK(&v6);
}

SocketAddress SocketAddress::Of(const HostPort& numeric) {
  const addrinfo hints = {.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV,
                          .ai_socktype = SOCK_STREAM};
  SocketAddress address;
  addrinfo* found = nullptr;
  if (getaddrinfo(numeric.host.c_str(), absl::StrCat(numeric.port).c_str(),
                  &hints, &found) == 0) {
    address.size = found->ai_addrlen;
    std::memcpy(&address.v6, found->ai_addr, address.size);
    freeaddrinfo(found);
  }
  return address;
}

HostPort SocketAddress::ToHostPort() const {
  std::array<char, NI_MAXHOST> host = {};
  getnameinfo(&any, size, host.data(), host.size(), nullptr, 0, NI_NUMERICHOST);
  return {host.data(),
          ntohs(any.sa_family == AF_INET ? v4.sin_port : v6.sin6_port)};
}

absl::StatusOr<HostPort> ParseHostPort(const std::string& text) {
  std::string host = text;
  uint32_t port = kDefaultPort;
  bool sound = true;
  const size_t colon = text.rfind(':');
  if (colon != std::string::npos && colon > 0 &&
      (text.find(':') == colon || text[colon - 1] == ']')) {
    sound = absl::SimpleAtoi(text.substr(colon + 1), &port);
    host.erase(colon);
  }
  if (host.starts_with('[') && host.ends_with(']')) {
    host = host.substr(1, host.size() - 2);
  }
  if (!sound || port > UINT16_MAX || !IsHost(host)) {
    return absl::InvalidArgumentError(
        absl::StrCat("expected HOST, HOST:PORT or [IPV6]:PORT, found '",
                     absl::CHexEscape(text), "'"));
  }
  return HostPort{host, static_cast<uint16_t>(port)};
}

absl::StatusOr<std::vector<HostPort>> Resolve(const HostPort& name) {
  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  errno = 0;
  if (const int error = getaddrinfo(name.host.c_str(), nullptr, &hints, &found);
      error != 0) {
    // With no descriptor to read /etc/hosts, any name is "not known".
    const bool is_ours = error == EAI_SYSTEM || errno == EMFILE;
    return absl::NotFoundError(
        absl::StrCat("cannot look up its name: ",
                     is_ours ? ReasonOf(errno) : gai_strerror(error)));
  }
  std::vector<HostPort> addresses;
  for (const addrinfo* at = found; at != nullptr; at = at->ai_next) {
    std::array<char, NI_MAXHOST> host;
    if (getnameinfo(at->ai_addr, at->ai_addrlen, host.data(), host.size(),
                    nullptr, 0, NI_NUMERICHOST) == 0) {
      addresses.push_back({host.data(), name.port});
    }
  }
  freeaddrinfo(found);
  std::ranges::sort(addresses, {}, [](const HostPort& address) {
    return std::pair(absl::StrContains(address.host, ':'), address.host);
  });
  addresses.erase(std::ranges::unique(addresses).begin(), addresses.end());
  return addresses;
}

}  // namespace tileray
