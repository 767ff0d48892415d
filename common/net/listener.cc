#include "common/net/listener.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <chrono>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common/net/acceptor.h"
#include "common/net/call.h"
#include "common/net/socket_owner.h"
#include "proto/health.pb.h"
#include "proto/render.grpc.pb.h"

namespace tileray {
namespace {

constexpr int kLargestCommand = 4 << 20;

class Service final
    : public proto::Worker::WithRawMethod_Render<
          proto::Worker::WithRawMethod_Relay<proto::Worker::Service>> {
 public:
  explicit Service(const Listener::Options& options) : options_(options) {}

  grpc::Status Describe(grpc::ServerContext* /*context*/,
                        const proto::DescribeRequest* /*request*/,
                        proto::Description* description) override {
    if (options_.describe) options_.describe(*description);
    return grpc::Status::OK;
  }

  grpc::Status Cancel(grpc::ServerContext* /*context*/,
                      const proto::CancelRequest* request,
                      proto::Description* description) override {
    if (options_.cancel) options_.cancel(*request, *description);
    return grpc::Status::OK;
  }

 private:
  const Listener::Options& options_;
};

class AcceptedCall final : public Call {
 public:
  enum class Method { kRender, kRelay };

  // Waits for one call, and then for the next.
  static void Await(Method method, Service& service,
                    grpc::ServerCompletionQueue& queue, EventLoop& loop,
                    const Listener::Options& options) {
    const auto call = std::make_shared<AcceptedCall>(loop, options);
    loop.Add(call);
    void* const tag = Then([&, method, call](bool ok) {
      if (!ok) {
        call->OnFinished(absl::CancelledError());
        return;
      }
      Await(method, service, queue, loop, options);
      call->Start(
          method == Method::kRender ? options.accept : options.accept_peer,
          options);
    });
    if (method == Method::kRender) {
      service.RequestRender(&call->context_, &call->stream_, &queue, &queue,
                            tag);
    } else {
      service.RequestRelay(&call->context_, &call->stream_, &queue, &queue,
                           tag);
    }
  }

  AcceptedCall(EventLoop& loop, const Listener::Options& options)
      : Call(loop, options.max_unread_bytes) {}

 private:
  void Start(const Listener::Accept& accept, const Listener::Options& options) {
    const std::string caller =
        options.addresses.empty()
            ? "ssh"
            : absl::StrReplaceAll(
                  context_.peer(),
                  {{"ipv4:", ""}, {"ipv6:", ""}, {"%5B", "["}, {"%5D", "]"}});
    if (std::shared_ptr<StreamHandler> handler =
            accept ? accept(caller) : nullptr) {
      Open(std::move(handler));
    } else {
      Close(absl::FailedPreconditionError("it takes no more coordinators"));
    }
    OnStarted(true);
  }

  void StartRead(grpc::ByteBuffer* message, void* tag) override {
    stream_.Read(message, tag);
  }
  void StartWrite(const grpc::ByteBuffer& message, void* tag) override {
    stream_.Write(message, tag);
  }
  void StartFinish(const absl::Status& status) override {
    stream_.Finish({static_cast<grpc::StatusCode>(status.code()),
                    std::string(status.message())},
                   Then([this, status, self = shared_from_this()](bool) {
                     OnFinished(status);
                   }));
  }
  void Abort() override { context_.TryCancel(); }
  bool ClosesGently() const override { return true; }

  grpc::ServerContext context_;
  grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer> stream_{
      &context_};
};

std::shared_ptr<grpc::ServerCredentials> CredentialsOf(
    const std::optional<Key>& key) {
  if (!key) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions tls(
      GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  tls.pem_root_certs = key->pem;
  tls.pem_key_cert_pairs = {{key->pem, key->pem}};
  return grpc::SslServerCredentials(tls);
}

class GrpcListener final : public Listener {
 public:
  GrpcListener(Options options, std::vector<Descriptor> sockets)
      : options_(std::move(options)) {
    StartServer();
    acceptor_.emplace(std::move(sockets),
                      std::bind_front(&GrpcListener::Admit, this),
                      options_.complain);
  }

  ~GrpcListener() override {
    acceptor_.reset();
    server_->GetHealthCheckService()->Shutdown();
    server_->Shutdown(std::chrono::system_clock::now() +
                      std::chrono::seconds(1));
  }

  const std::vector<HostPort>& addresses() const override {
    return options_.addresses;
  }

 private:
  void StartServer() {
    grpc::EnableDefaultHealthCheckService(true);
    // Links it, for reflection.
    std::ignore = grpc::health::v1::HealthCheckRequest::descriptor();
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    grpc::ServerBuilder builder;
    for (const auto& [name, value] : ChannelSettings()) {
      builder.AddChannelArgument(name, value);
    }
    for (const auto algorithm : {GRPC_COMPRESS_DEFLATE, GRPC_COMPRESS_GZIP}) {
      builder.SetCompressionAlgorithmSupportStatus(algorithm, false);
    }
    builder.SetMaxReceiveMessageSize(kLargestCommand);
    entrance_ = builder.experimental().AddExternalConnectionAcceptor(
        grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD,
        CredentialsOf(options_.key));
    builder.RegisterService(&service_);
    queue_ = builder.AddCompletionQueue();
    server_ = builder.BuildAndStart();
    loop_.emplace(*queue_);
    using enum AcceptedCall::Method;
    for (const auto method : {kRender, kRelay}) {
      AcceptedCall::Await(method, service_, *queue_, *loop_, options_);
    }
  }

  void Admit(Descriptor connection, int listening) {
    if (!options_.key && !options_.addresses.empty()) {
      const absl::StatusOr<uid_t> user = OwnerOfPeer(connection.get());
      if (!user.ok() || !IsSelfOrRoot(*user)) {
        options_.complain(absl::StrCat(
            "refused ",
            user.ok() ? absl::StrCat("user ", *user)
                      : absl::StrCat("an unknown user (",
                                     user.status().message(), ")"),
            ": without a key, a worker serves only its own user and root"));
        return;
      }
    }
    grpc::experimental::ExternalConnectionAcceptor::NewConnectionParameters
        parameters;
    parameters.listener_fd = listening;
    parameters.fd = connection.Release();
    entrance_->HandleNewConnection(&parameters);
  }

  Options options_;
  Service service_{options_};
  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::unique_ptr<grpc::Server> server_;
  std::unique_ptr<grpc::experimental::ExternalConnectionAcceptor> entrance_;
  std::optional<EventLoop> loop_;
  std::optional<Acceptor> acceptor_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Listener>> Listener::Start(Options options) {
  StartGrpc();
  std::vector<Descriptor> sockets;
  if (options.private_socket)
    sockets.push_back(std::move(options.private_socket));
  for (HostPort& address : options.addresses) {
    const std::string failure =
        absl::StrCat("cannot listen on ", address.ToString(), ": ");
    const absl::StatusOr<std::vector<HostPort>> numeric = Resolve(address);
    if (!numeric.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat(failure, numeric.status().message()));
    }
    address = numeric->front();
    if (!options.key && !address.IsLoopback()) {
      return absl::InvalidArgumentError(absl::StrCat(
          failure, "without a key only loopback addresses are used; ",
          kHowToMakeAKey));
    }
    absl::StatusOr<Descriptor> socket = ListenAt(address);
    if (!socket.ok()) {
      return absl::UnavailableError(
          absl::StrCat(failure, socket.status().message()));
    }
    sockets.push_back(*std::move(socket));
  }
  return std::make_unique<GrpcListener>(std::move(options), std::move(sockets));
}

}  // namespace tileray
