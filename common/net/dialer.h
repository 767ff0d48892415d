#ifndef COMMON_NET_DIALER_H_
#define COMMON_NET_DIALER_H_

#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "absl/status/status.h"
#include "common/net/address.h"
#include "common/net/descriptor.h"
#include "common/net/key.h"
#include "common/net/stream.h"

namespace tileray {

// A numeric address, or a connected socket that is private already and so needs
// no key.
using Endpoint = std::variant<HostPort, Descriptor>;

// Opens streams to workers: in mutual TLS with a key, else to loopback only,
// and not to other users. Thread-safe.
class Dialer {
 public:
  // Its streams are spread over `threads` threads.
  explicit Dialer(const std::optional<Key>& key, int threads = 1);
  ~Dialer();  // Closes all streams, and waits for their OnClosed().

  // Whether the numeric `address` may be dialled.
  absl::Status Permits(const HostPort& address) const;

  // Opens the Render stream on a connection of its own.
  void Dial(Endpoint worker, std::shared_ptr<StreamHandler> handler);
  // Likewise for the Relay stream.
  void DialPeer(HostPort worker, std::shared_ptr<StreamHandler> handler);
  // Calls a method such as "/package.Service/Method". With a timeout, the first
  // message that the handler sends is also its last.
  void Ask(Endpoint worker, const char* method,
           std::optional<double> timeout_seconds,
           std::shared_ptr<StreamHandler> handler);

  // What a stream's end means, for people. It may quote the peer.
  std::string Explain(const absl::Status& status) const;

 private:
  absl::Status Check(const Endpoint& worker) const;

  struct State;
  std::unique_ptr<State> state_;
};

// Whether a stream ended because nothing came, and not because it was closed.
bool IsSilence(const absl::Status& status);

}  // namespace tileray

#endif  // COMMON_NET_DIALER_H_
