// The worker's service and the coordinator's links in one process, over gRPC.

#include "worker/service.h"

#include <google/protobuf/empty.pb.h>

#include <latch>

#include "common/net/listener.h"
#include "coordinator/cluster/dispatcher.h"
#include "coordinator/cluster/remote/connector.h"
#include "tests/cluster/cluster_test.h"
#include "tests/coordinator/cluster/toy_tracer.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

class ToyWorker {
 public:
  explicit ToyWorker(const ToyModule& tracer)
      : service_(tracer, {2, 1 << 30, 1 << 20, PlanToyPasses}),
        listener_(Listener::Start({.addresses = {{"127.0.0.1", 0}},
                                   .accept =
                                       [this](const std::string& caller) {
                                         return service_.Accept(caller);
                                       },
                                   .accept_peer =
                                       [this](const std::string&) {
                                         return service_.AcceptPeer();
                                       }})
                      .value()) {}

  HostPort address() const { return listener_->addresses().front(); }
  void SayGoodbye() { service_.SayGoodbye(); }

 private:
  Service service_;
  std::unique_ptr<Listener> listener_;
};

TEST(SharedPassTest, LateJoinerGetsThePassesOfAWorkerThatLeftDuringOne) {
  constexpr RenderSettings kSettings = {.width = 200, .height = 100};
  std::atomic<bool> in_last_pass = false;
  std::latch gone(1);
  ToyModule leaving_tracer;
  leaving_tracer.before = [&](uint32_t pass, const TaskControl&) {
    if (pass != 2) return;
    in_last_pass = true;
    in_last_pass.notify_all();
    gone.wait();
  };
  const ToyModule late_tracer;
  ToyWorker leaving(leaving_tracer);
  const ToyWorker late(late_tracer);

  const ScratchFolder folder;
  const std::string list = folder.Write("list", leaving.address().ToString());
  MemorySink sink(kSettings);
  Dispatcher farm({.wait_seconds = 100}, /*expects_workers=*/true,
                  PlanToyPasses);
  farm.Keep(
      Connector::Start({.workers = "@" + list}, std::nullopt, farm).value());
  const FrameId frame =
      farm.Submit(sink.NewFrame(ParseText("sphere { z, 1 }")));
  in_last_pass.wait(false);
  leaving.SayGoodbye();
  gone.count_down();
  folder.Write("list", late.address().ToString());
  farm.Wait(frame);

  EXPECT_THAT(sink.ends, testing::ElementsAre(absl::OkStatus()));
  EXPECT_EQ(sink.units.size(), 49);
  EXPECT_TRUE(sink.picture == ToyModule::Picture(kSettings));
}

// The bytes of the answer to one request.
std::string Call(const HostPort& address, const char* method,
                 const std::string& request) {
  struct Handler final : StreamHandler {
    void OnOpened(std::shared_ptr<Stream> stream) override {
      stream->Send(request);
    }
    void OnMessage(Incoming& message) override {
      EXPECT_TRUE(message.ParseInto(answer));
    }
    void OnClosed(const absl::Status& status) override {
      EXPECT_TRUE(status.ok()) << status;
      closed.count_down();
    }

    Bytes request;
    google::protobuf::Empty answer;  // Keeps the fields that it does not know.
    std::latch closed{1};
  };
  const auto handler = std::make_shared<Handler>();
  handler->request = std::make_shared<std::string>(request);
  Dialer dialer(std::nullopt);
  dialer.Ask(address, method, /*timeout_seconds=*/100, handler);
  handler->closed.wait();
  return handler->answer.SerializeAsString();
}

TEST(OperationsTest, WorkerServesHealthAndReflection) {
  const WorkerProcess worker;
  const HostPort address = ParseHostPort(worker.address()).value();
  const std::string serving = "\x08\x01";
  EXPECT_EQ(Call(address, "/grpc.health.v1.Health/Check", ""), serving);
  const auto describe = [&](const std::string& service) {
    const char file_containing_symbol = 0x22;
    return Call(
        address,
        "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo",
        std::string{file_containing_symbol, static_cast<char>(service.size())} +
            service);
  };
  EXPECT_THAT(describe("tileray.proto.Worker"), HasSubstr("DescribeRequest"));
  EXPECT_THAT(describe("grpc.health.v1.Health"), HasSubstr("NOT_SERVING"));
}

}  // namespace
}  // namespace tileray
