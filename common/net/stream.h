// A two-way stream of messages, with no gRPC showing.

#ifndef COMMON_NET_STREAM_H_
#define COMMON_NET_STREAM_H_

#include <memory>
#include <string>

#include "absl/status/status.h"

namespace google::protobuf {
class MessageLite;
}  // namespace google::protobuf

namespace tileray {

// A serialised message, which many streams may share.
using Bytes = std::shared_ptr<const std::string>;
Bytes Serialize(const google::protobuf::MessageLite& message);

// Thread-safe. No member blocks or calls the handler.
class Stream {
 public:
  virtual ~Stream() = default;

  // Messages that wait together may arrive joined into one.
  virtual void Send(Bytes message) = 0;
  // A listener's stream first sends what is waiting, and then `status`. A
  // dialled one stops at once.
  virtual void Close(const absl::Status& status) = 0;
};

class Incoming {
 public:
  [[nodiscard]] virtual bool ParseInto(
      google::protobuf::MessageLite& message) = 0;

 protected:
  ~Incoming() = default;
};

// After OnOpened(), calls come on one thread, which serves many streams, and
// must be brief. The stream owns its handler until OnClosed().
class StreamHandler {
 public:
  virtual ~StreamHandler() = default;

  virtual void OnOpened(std::shared_ptr<Stream> stream) = 0;
  // Never after Close() has returned on this thread.
  virtual void OnMessage(Incoming& message) = 0;
  virtual void OnClosed(const absl::Status& status) = 0;
};

}  // namespace tileray

#endif  // COMMON_NET_STREAM_H_
