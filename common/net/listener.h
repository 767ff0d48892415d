#ifndef COMMON_NET_LISTENER_H_
#define COMMON_NET_LISTENER_H_

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/net/address.h"
#include "common/net/descriptor.h"
#include "common/net/key.h"
#include "common/net/stream.h"

namespace tileray {

namespace proto {
class CancelRequest;
class Description;
}  // namespace proto

// Serves the Worker service, gRPC health and reflection: in mutual TLS with a
// key, else on loopback, and to this user and root only.
class Listener {
 public:
  // Makes the handler of a new stream, or null to refuse it.
  using Accept =
      std::function<std::shared_ptr<StreamHandler>(const std::string& caller)>;

  struct Options {
    std::vector<HostPort> addresses;  // Port 0 picks a free one.
    // Or a listening Unix socket, which only this user can reach.
    Descriptor private_socket;
    std::optional<Key> key;
    size_t max_unread_bytes = 256 << 20;  // Of each stream.
    Accept accept;                        // Of Render streams.
    Accept accept_peer;                   // Of Relay streams.
    std::function<void(proto::Description&)> describe;
    std::function<void(const proto::CancelRequest&, proto::Description&)>
        cancel;
    // Hears of connections that were refused, or could not be accepted.
    std::function<void(const std::string&)> complain = [](const auto&) {};
  };

  static absl::StatusOr<std::unique_ptr<Listener>> Start(Options options);

  // Gives streams a second to end, then cuts them off.
  virtual ~Listener() = default;

  // Numeric, and with their real ports.
  virtual const std::vector<HostPort>& addresses() const = 0;
};

}  // namespace tileray

#endif  // COMMON_NET_LISTENER_H_
