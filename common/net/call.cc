#include "common/net/call.h"

#include <google/protobuf/message_lite.h>
#include <grpc/grpc.h>
#include <grpc/support/log.h>
#include <grpcpp/support/proto_buffer_reader.h>
#include <grpcpp/version_info.h>
#include <sys/resource.h>

#include <cstdlib>

#include "absl/synchronization/mutex.h"

#define GRPC_LOGS_WITH_ABSEIL (GRPC_CPP_VERSION_MINOR >= 65)
#if GRPC_LOGS_WITH_ABSEIL
#include "absl/log/globals.h"
#endif

namespace tileray {
namespace {

// Joining more than this would only delay the first message.
constexpr size_t kJoinedBytes = 256 << 10;

size_t MemoryOf(const Bytes& message) { return message->size() + 128; }

grpc::Slice Lend(Bytes message) {
  auto* owner = new Bytes(std::move(message));
  return {const_cast<char*>((*owner)->data()), (*owner)->size(),
          [](void* held) { delete static_cast<Bytes*>(held); }, owner};
}

class IncomingBuffer final : public Incoming {
 public:
  explicit IncomingBuffer(grpc::ByteBuffer& buffer) : buffer_(buffer) {}

  bool ParseInto(google::protobuf::MessageLite& message) override {
    grpc::ProtoBufferReader reader(&buffer_);
    return reader.status().ok() && message.ParseFromZeroCopyStream(&reader);
  }

 private:
  grpc::ByteBuffer& buffer_;
};

}  // namespace

Bytes Serialize(const google::protobuf::MessageLite& message) {
  return std::make_shared<std::string>(message.SerializeAsString());
}

std::vector<std::pair<const char*, int>> ChannelSettings() {
  return {
      // A peer that sends no byte for the sum of these is dead. Heartbeats keep
      // a live one from being pinged, since a ping could wait behind our data.
      {GRPC_ARG_KEEPALIVE_TIME_MS, 3000},
      {GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 5000},
      // gRPC 1.83 waits this long instead, and even while data comes, so it
      // must
      // allow for a slow link's queue.
      {"grpc.http2.ping_timeout_ms", 20000},
      {GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0},
      {GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 0},
      {GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0},
      // gRPC would inflate a message before it looked at the size.
      {GRPC_COMPRESSION_CHANNEL_ENABLED_ALGORITHMS_BITSET, 1},
      // Or a second worker would share a port in silence.
      {GRPC_ARG_ALLOW_REUSEPORT, 0},
      {GRPC_ARG_ENABLE_HTTP_PROXY, 0},
      {GRPC_ARG_ENABLE_RETRIES, 0},
      {GRPC_ARG_ENABLE_CHANNELZ, 0},
      // Or a new channel would inherit an old one's wait to reconnect.
      {GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1},
  };
}

void StartGrpc() {
  static std::once_flag once;
  std::call_once(once, [] {
    if (std::getenv("GRPC_VERBOSITY") == nullptr) {
#if GRPC_LOGS_WITH_ABSEIL
      absl::SetMinLogLevel(absl::LogSeverityAtLeast::kInfinity);
#else
      gpr_set_log_function([](gpr_log_func_args*) {});
#endif
    }
    // Each worker takes a file descriptor, and the soft limit is often 1024.
    if (rlimit files; getrlimit(RLIMIT_NOFILE, &files) == 0) {
      files.rlim_cur = files.rlim_max;
      setrlimit(RLIMIT_NOFILE, &files);
    }
    // Debian's Abseil would keep a graph of all gRPC's locks, at every lock.
    absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
    grpc_init();  // Never undone: shutting down takes longer than a render may.
  });
}

void* Then(std::function<void(bool)> action) {
  return new std::function<void(bool)>(std::move(action));
}

EventLoop::EventLoop(grpc::CompletionQueue& queue)
    : queue_(queue), thread_([this] {
        void* tag = nullptr;
        for (bool ok = false; queue_.Next(&tag, &ok);) {
          const std::unique_ptr<std::function<void(bool)>> action(
              static_cast<std::function<void(bool)>*>(tag));
          (*action)(ok);
        }
      }) {}

EventLoop::~EventLoop() {
  std::unique_lock lock(mutex_);
  call_ended_.wait(lock, [this] { return calls_.empty(); });
  queue_.Shutdown();
}

void EventLoop::Add(std::shared_ptr<Call> call) {
  const std::lock_guard lock(mutex_);
  calls_.insert(std::move(call));
}

void EventLoop::Remove(const std::shared_ptr<Call>& call) {
  const std::lock_guard lock(mutex_);
  calls_.erase(call);
  call_ended_.notify_all();
}

std::set<std::shared_ptr<Call>> EventLoop::Calls() {
  const std::lock_guard lock(mutex_);
  return calls_;
}

size_t EventLoop::CallCount() {
  const std::lock_guard lock(mutex_);
  return calls_.size();
}

void Call::Send(Bytes message) {
  const std::lock_guard lock(mutex_);
  if (closing_ || peer_is_done_) return;
  waiting_bytes_ += MemoryOf(message);
  waiting_.push_back(std::move(message));
  if (waiting_bytes_ > max_waiting_bytes_) {
    closing_ = absl::ResourceExhaustedError("the peer does not read");
    waiting_.clear();
    Abort();
  }
  Advance();
}

void Call::Close(const absl::Status& status) {
  const std::lock_guard lock(mutex_);
  if (closing_ || finishing_) return;
  closing_ = status;
  if (!ClosesGently()) {
    waiting_.clear();
    Abort();
  }
  Advance();
}

void Call::Open(std::shared_ptr<StreamHandler> handler) {
  handler_ = std::move(handler);
  handler_->OnOpened(shared_from_this());
}

void Call::OnStarted(bool ok) {
  {
    const std::lock_guard lock(mutex_);
    started_ = true;
  }
  if (ok) Read();
  const std::lock_guard lock(mutex_);
  peer_is_done_ = !ok;
  Advance();
}

void Call::OnFinished(const absl::Status& status) {
  if (handler_) std::exchange(handler_, nullptr)->OnClosed(status);
  loop_.Remove(shared_from_this());
}

void Call::Read() {
  const std::lock_guard lock(mutex_);
  if (finishing_) return;
  StartRead(&incoming_,
            Then([self = shared_from_this()](bool ok) { self->OnRead(ok); }));
}

void Call::OnRead(bool ok) {
  std::unique_lock lock(mutex_);
  if (!ok) {
    peer_is_done_ = true;
    Advance();
    return;
  }
  const bool wanted = !closing_;
  lock.unlock();
  IncomingBuffer message(incoming_);
  if (wanted) handler_->OnMessage(message);
  incoming_.Clear();
  Read();
}

void Call::Advance() {
  if (!started_ || writing_ || finishing_) return;
  if (peer_is_done_ || (closing_ && waiting_.empty())) {
    finishing_ = true;
    waiting_.clear();
    StartFinish(closing_.value_or(absl::OkStatus()));
    return;
  }
  if (waiting_.empty()) return;

  std::vector<grpc::Slice> slices;
  size_t size = 0;
  do {
    size += waiting_.front()->size();
    waiting_bytes_ -= MemoryOf(waiting_.front());
    slices.push_back(Lend(std::move(waiting_.front())));
    waiting_.pop_front();
  } while (!waiting_.empty() && size + waiting_.front()->size() < kJoinedBytes);
  writing_ = true;
  StartWrite(grpc::ByteBuffer(slices.data(), slices.size()),
             Then([self = shared_from_this()](bool ok) {
               const std::lock_guard lock(self->mutex_);
               self->writing_ = false;
               // The read will fail too, after the peer's last messages.
               if (!ok) self->waiting_.clear();
               self->Advance();
             }));
}

}  // namespace tileray
