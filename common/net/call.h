// What dialled and accepted gRPC calls have in common. For this room only.
//
// Calls run on a completion queue with a thread of our own: gRPC 1.51's
// callback threads sleep for 100 ms whenever they have been idle for a second.

#ifndef COMMON_NET_CALL_H_
#define COMMON_NET_CALL_H_

#include <grpcpp/completion_queue.h>
#include <grpcpp/support/byte_buffer.h>

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "common/net/stream.h"
#include "common/system/thread.h"

namespace tileray {

// gRPC's channel arguments for both ends.
std::vector<std::pair<const char*, int>> ChannelSettings();

// Starts gRPC for the life of the process, with its own log turned off unless
// GRPC_VERBOSITY is set.
void StartGrpc();

// A completion queue's tag, which runs once with the operation's `ok`.
void* Then(std::function<void(bool)> action);

class Call;

// Runs the tags of a queue, and knows the calls that are live on it.
class EventLoop {
 public:
  explicit EventLoop(grpc::CompletionQueue& queue);
  ~EventLoop();  // Waits for all calls to end.

  void Add(std::shared_ptr<Call> call);
  void Remove(const std::shared_ptr<Call>& call);
  std::set<std::shared_ptr<Call>> Calls();
  size_t CallCount();

 private:
  grpc::CompletionQueue& queue_;
  std::mutex mutex_;
  std::condition_variable call_ended_;
  std::set<std::shared_ptr<Call>> calls_;
  Thread thread_;
};

class Call : public Stream, public std::enable_shared_from_this<Call> {
 public:
  void Send(Bytes message) final;
  void Close(const absl::Status& status) final;

 protected:
  // A peer that leaves more than `max_waiting_bytes` unread is cut off.
  Call(EventLoop& loop, size_t max_waiting_bytes)
      : loop_(loop), max_waiting_bytes_(max_waiting_bytes) {}

  void Open(std::shared_ptr<StreamHandler> handler);
  void OnStarted(bool ok);
  // When the tag that StartFinish() was given would be.
  void OnFinished(const absl::Status& status);

  virtual void StartRead(grpc::ByteBuffer* message, void* tag) = 0;
  virtual void StartWrite(const grpc::ByteBuffer& message, void* tag) = 0;
  // Must lead to OnFinished().
  virtual void StartFinish(const absl::Status& status) = 0;
  virtual void Abort() = 0;
  // Whether Close() sends what is waiting, or aborts.
  virtual bool ClosesGently() const = 0;

 private:
  void Read();
  void OnRead(bool ok);
  void Advance();  // Needs the lock.

  EventLoop& loop_;
  const size_t max_waiting_bytes_;
  std::shared_ptr<StreamHandler> handler_;
  grpc::ByteBuffer incoming_;

  std::mutex mutex_;
  std::deque<Bytes> waiting_;
  size_t waiting_bytes_ = 0;
  std::optional<absl::Status> closing_;
  bool started_ = false;
  bool writing_ = false;
  bool peer_is_done_ = false;
  bool finishing_ = false;
};

}  // namespace tileray

#endif  // COMMON_NET_CALL_H_
