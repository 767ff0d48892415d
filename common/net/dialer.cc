#include "common/net/dialer.h"

#include <fcntl.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/create_channel_posix.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <deque>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common/net/call.h"
#include "common/net/descriptor.h"
#include "common/net/socket_owner.h"
#include "common/wire/packed_tile.h"

namespace tileray {
namespace {

class DialledCall final : public Call {
 public:
  // The coordinator sends only what it holds anyway, so there is no limit.
  explicit DialledCall(EventLoop& loop) : Call(loop, SIZE_MAX) {}

  // With a timeout, the first message is also the last.
  void Start(const std::shared_ptr<grpc::Channel>& channel, const char* method,
             std::optional<double> timeout_seconds,
             grpc::CompletionQueue& queue,
             std::shared_ptr<StreamHandler> handler) {
    if (timeout_seconds) {
      context_.set_deadline(
          std::chrono::system_clock::now() +
          std::chrono::milliseconds(std::llround(*timeout_seconds * 1000)));
      options_.set_last_message();
    }
    stream_ = grpc::GenericStub(channel).PrepareCall(&context_, method, &queue);
    Open(std::move(handler));
    stream_->StartCall(
        Then([this, self = shared_from_this()](bool ok) { OnStarted(ok); }));
  }

 private:
  void StartRead(grpc::ByteBuffer* message, void* tag) override {
    stream_->Read(message, tag);
  }
  void StartWrite(const grpc::ByteBuffer& message, void* tag) override {
    stream_->Write(message, options_, tag);
  }
  void StartFinish(const absl::Status& /*status*/) override {
    stream_->Finish(&status_, Then([this, self = shared_from_this()](bool) {
      OnFinished({static_cast<absl::StatusCode>(status_.error_code()),
                  status_.error_message()});
    }));
  }
  void Abort() override { context_.TryCancel(); }
  bool ClosesGently() const override { return false; }

  grpc::ClientContext context_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream_;
  grpc::WriteOptions options_;
  grpc::Status status_;
};

// The resolvers of "ipv4:" and "ipv6:" ask no name server.
std::string TargetOf(const HostPort& address) {
  return absl::StrCat(absl::StrContains(address.host, ':') ? "ipv6:" : "ipv4:",
                      absl::StrReplaceAll(address.ToString(), {{"%", "%25"}}));
}

// Connections must leave descriptors for scenes, pictures and checkpoints.
size_t MostConnections() {
  constexpr rlim_t kKeptForFiles = 128;
  rlimit files = {};
  getrlimit(RLIMIT_NOFILE, &files);
  return files.rlim_cur - std::min(kKeptForFiles, files.rlim_cur * 3 / 4);
}

// Another user's program on a worker's port must not be given the scene. Root's
// may be a container's proxy, and root may use anybody's worker.
absl::Status CheckOwner(const HostPort& address) {
  if (geteuid() == 0) return absl::OkStatus();
  const absl::StatusOr<uid_t> user = OwnerOfListener(address);
  if (!user.ok() || IsSelfOrRoot(*user)) return absl::OkStatus();
  return absl::PermissionDeniedError(
      absl::StrCat("it belongs to user ", *user,
                   ", and sharing a worker takes a key: ", kHowToMakeAKey));
}

}  // namespace

struct Dialer::State {
  bool has_key = false;
  std::shared_ptr<grpc::ChannelCredentials> credentials;
  grpc::ChannelArguments arguments;
  struct Poller {
    grpc::CompletionQueue queue;
    EventLoop loop{queue};
  };
  std::deque<Poller> pollers;
  std::atomic<size_t> dialled = 0;
};

Dialer::Dialer(const std::optional<Key>& key, int threads) {
  StartGrpc();
  state_ = std::make_unique<State>();
  state_->pollers.resize(threads);
  state_->has_key = key.has_value();
  state_->credentials =
      key ? grpc::SslCredentials({key->pem, key->pem, key->pem})
          : grpc::InsecureChannelCredentials();
  for (const auto& [name, value] : ChannelSettings()) {
    state_->arguments.SetInt(name, value);
  }
  state_->arguments.SetMaxReceiveMessageSize(kLargestResult);
  if (key) state_->arguments.SetSslTargetNameOverride(kCertificateName);
}

Dialer::~Dialer() {
  for (State::Poller& poller : state_->pollers) {
    for (const auto& call : poller.loop.Calls()) call->Close(absl::OkStatus());
  }
  state_->pollers.clear();
}

absl::Status Dialer::Permits(const HostPort& address) const {
  if (state_->has_key || address.IsLoopback()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("without a key only loopback addresses are used, and ",
                   address.host, " is not one: ", kHowToMakeAKey));
}

absl::Status Dialer::Check(const Endpoint& worker) const {
  size_t calls = 0;
  for (State::Poller& poller : state_->pollers)
    calls += poller.loop.CallCount();
  if (calls >= MostConnections()) {
    return absl::ResourceExhaustedError(kOutOfDescriptors);
  }
  const auto* address = std::get_if<HostPort>(&worker);
  if (address == nullptr || state_->has_key) return absl::OkStatus();
  return address->IsLoopback() ? CheckOwner(*address) : Permits(*address);
}

void Dialer::Dial(Endpoint worker, std::shared_ptr<StreamHandler> handler) {
  Ask(std::move(worker), "/tileray.proto.Worker/Render", std::nullopt,
      std::move(handler));
}

void Dialer::DialPeer(HostPort worker, std::shared_ptr<StreamHandler> handler) {
  Ask(std::move(worker), "/tileray.proto.Worker/Relay", std::nullopt,
      std::move(handler));
}

void Dialer::Ask(Endpoint worker, const char* method,
                 std::optional<double> timeout_seconds,
                 std::shared_ptr<StreamHandler> handler) {
  if (const absl::Status status = Check(worker); !status.ok()) {
    handler->OnClosed(status);
    return;
  }
  std::shared_ptr<grpc::Channel> channel;
  if (auto* socket = std::get_if<Descriptor>(&worker)) {
    fcntl(socket->get(), F_SETFL, O_NONBLOCK);
    channel = grpc::CreateCustomInsecureChannelFromFd("ssh", socket->Release(),
                                                      state_->arguments);
  } else {
    channel = grpc::CreateCustomChannel(TargetOf(std::get<HostPort>(worker)),
                                        state_->credentials, state_->arguments);
  }
  auto& [queue, loop] =
      state_->pollers[state_->dialled++ % state_->pollers.size()];
  const auto call = std::make_shared<DialledCall>(loop);
  loop.Add(call);
  call->Start(channel, method, timeout_seconds, queue, std::move(handler));
}

bool IsSilence(const absl::Status& status) {
  return absl::StrContains(status.message(), "keepalive") ||
         absl::StrContains(status.message(), "ping timeout") ||
         absl::StrContains(status.message(), "timed out");
}

std::string Dialer::Explain(const absl::Status& status) const {
  const auto says = [&](const char* words) {
    return absl::StrContains(status.message(), words);
  };
  if (absl::IsDeadlineExceeded(status)) return "it does not answer";
  if (absl::IsUnimplemented(status)) return "it is not a tileray worker";
  if (status.ok()) return "it closed the connection";
  if (absl::IsUnavailable(status)) {
    if (says("Connection refused")) return "nothing listens there";
    if (IsSilence(status)) return "it stopped answering";
    if (says("No route") || says("unreachable") || says("Cannot assign") ||
        says("not supported")) {
      return "there is no route to it";
    }
    for (const int error :
         {ENFILE, EMFILE, ENOBUFS, ENOMEM, EACCES, EPERM, ENETDOWN}) {
      if (says(std::strerror(error))) return ReasonOf(error);
    }
    if (!says("failed to connect")) return "the connection broke";
    return state_->has_key
               ? "the handshake failed: it has another key or none, or is no "
                 "worker"
               : "the handshake failed: it wants a key, is another user's, or "
                 "is no worker";
  }
  return std::string(status.message());
}

}  // namespace tileray
