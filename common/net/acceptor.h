#ifndef COMMON_NET_ACCEPTOR_H_
#define COMMON_NET_ACCEPTOR_H_

#include <functional>
#include <vector>

#include "absl/status/statusor.h"
#include "common/crew/thread.h"
#include "common/net/address.h"
#include "common/net/descriptor.h"

namespace tileray {

// Listens at a numeric address, whose port 0 becomes the one that was free.
absl::StatusOr<Descriptor> ListenAt(HostPort& address);

// Accepts connections on a thread of its own, until destroyed. gRPC could do
// that, but it would not say who has connected, and 1.51 stops for ever when it
// first runs out of descriptors.
class Acceptor {
 public:
  // Connections are non-blocking.
  Acceptor(std::vector<Descriptor> sockets,
           std::function<void(Descriptor)> on_connection,
           std::function<void(const std::string&)> complain);
  ~Acceptor();

 private:
  void Run();

  const std::vector<Descriptor> sockets_;
  const std::function<void(Descriptor)> on_connection_;
  const std::function<void(const std::string&)> complain_;
  Thread thread_;
};

}  // namespace tileray

#endif  // COMMON_NET_ACCEPTOR_H_
