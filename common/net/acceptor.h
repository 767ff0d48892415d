#ifndef COMMON_NET_ACCEPTOR_H_
#define COMMON_NET_ACCEPTOR_H_

#include <functional>
#include <vector>

#include "absl/status/statusor.h"
#include "common/net/address.h"
#include "common/net/descriptor.h"
#include "common/system/thread.h"

namespace tileray {

// Listens at a numeric address, whose port 0 becomes the one that was free.
absl::StatusOr<Descriptor> ListenAt(HostPort& address);

// Accepts connections on a thread of its own, until destroyed. gRPC could do
// that, but it would not say who has connected, and 1.51 stops for ever when it
// first runs out of descriptors.
class Acceptor {
 public:
  // Takes a non-blocking connection, and the socket that it came to.
  using OnConnection = std::function<void(Descriptor, int)>;

  Acceptor(std::vector<Descriptor> sockets, OnConnection on_connection,
           std::function<void(const std::string&)> complain);
  ~Acceptor();

 private:
  void Run();

  const std::vector<Descriptor> sockets_;
  const OnConnection on_connection_;
  const std::function<void(const std::string&)> complain_;
  Thread thread_;
};

}  // namespace tileray

#endif  // COMMON_NET_ACCEPTOR_H_
