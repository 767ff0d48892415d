// A real worker, spoken to directly.

#include <cstring>
#include <functional>
#include <future>
#include <random>

#include "common/net/describe.h"
#include "common/net/dialer.h"
#include "common/scene/objects.h"
#include "common/wire/messages.h"
#include "common/wire/scene_packer.h"
#include "coordinator/cluster/dispatcher.h"
#include "coordinator/cluster/remote/connector.h"
#include "tests/cluster/cluster_test.h"
#include "tests/support/scenes.h"

namespace tileray {
namespace {

constexpr RenderSettings kSettings = {.width = 64, .height = 64};

// A copy that a test may spoil.
std::shared_ptr<Scene> SmallScene() {
  const auto parsed = ParseText(
      "light_source { -z * 9 rgb 1 } sphere { 3 * z, 1 pigment { rgb x } }");
  const auto copy = std::make_shared<Scene>();
  for (TableId id = 0; id < kTableCount; ++id) {
    const std::span<const std::byte> bytes = parsed->table(id).bytes();
    std::ranges::copy(bytes, copy->table(id).Extend(bytes.size()).begin());
  }
  return copy;
}

// Offers one frame with one tile, and lets a test spoil each command on its
// way.
class Caller final : public StreamHandler {
 public:
  using Spoiler = std::function<void(proto::Command&)>;
  Caller(std::shared_ptr<const Scene> scene, Spoiler spoil)
      : packer_(std::move(scene)), spoil_(std::move(spoil)) {}

  // "pixels", or the worker's reason for giving none.
  std::future<std::string> Outcome() { return outcome_.get_future(); }

  void OnOpened(std::shared_ptr<Stream> stream) override {
    stream_ = std::move(stream);
    proto::Command command;
    *command.mutable_hello() = OwnHello();
    Send(command);
    command.mutable_open_frame()->set_settings(&kSettings, sizeof(kSettings));
    Send(command);
    *command.mutable_manifest()->mutable_tables() = packer_.Manifest(1);
    Send(command);
    *command.mutable_attempt() = AttemptOf(1, {.tile = {0, 0, 64, 64}});
    Send(command);
  }
  void OnMessage(Incoming& message) override {
    proto::Reports reports;
    ASSERT_TRUE(message.ParseInto(reports));
    for (const proto::Report& report : reports.reports()) {
      for (const uint32_t index : report.need().indices()) {
        proto::Command command;
        command.mutable_transfer()->add_indices(index);
        command.mutable_transfer()->add_chunks(packer_.Pack(index));
        Send(command);
      }
      if (report.has_result()) answer_ = "pixels";
      if (report.prepared().code() != 0) answer_ = report.prepared().message();
    }
    if (!answer_.empty()) stream_->Close(absl::OkStatus());
  }
  void OnClosed(const absl::Status& status) override {
    outcome_.set_value(answer_.empty() ? std::string(status.message())
                                       : answer_);
  }

 private:
  void Send(const proto::Command& command) {
    proto::Commands commands;
    spoil_(*commands.add_commands() = command);
    stream_->Send(Serialize(commands));
  }

  const ScenePacker packer_;
  const Spoiler spoil_;
  std::shared_ptr<Stream> stream_;
  std::string answer_;
  std::promise<std::string> outcome_;
};

class BadInputTest : public testing::Test {
 protected:
  // It goes on serving.
  void TearDown() override { EXPECT_EQ(Offer(SmallScene()), "pixels"); }

  std::string Offer(
      std::shared_ptr<const Scene> scene,
      const Caller::Spoiler& spoil = [](proto::Command&) {}) {
    const auto caller = std::make_shared<Caller>(std::move(scene), spoil);
    std::future<std::string> outcome = caller->Outcome();
    dialer_.Dial(*ParseHostPort(worker_.address()), caller);
    return outcome.get();
  }
  std::string Spoil(proto::Command::KindCase kind,
                    const Caller::Spoiler& spoil) {
    return Offer(SmallScene(), [&](proto::Command& command) {
      if (command.kind_case() == kind) spoil(command);
    });
  }

  WorkerProcess worker_{{"--memory_mb=200", "--cache_mb=3"}};
  Dialer dialer_{std::nullopt};
};

TEST_F(BadInputTest, IndexOutOfRange) {
  const auto scene = SmallScene();
  scene->Add(Member{{12345}});
  EXPECT_THAT(Offer(scene), HasSubstr("in range"));
}

TEST_F(BadInputTest, Cycle) {
  const auto scene = SmallScene();
  Object object = scene->All<Object>().front();
  object.shape_table = Group::kTable;
  object.shape = scene->All<Group>().size();
  const Id<Member> member = scene->Add(Member{scene->Add(object)});
  scene->Add(Group{.members = {member.index, 1}});
  EXPECT_THAT(Offer(scene), HasSubstr("no cycle"));
}

TEST_F(BadInputTest, AbsurdSizes) {
  EXPECT_THAT(Spoil(proto::Command::kManifest,
                    [](proto::Command& command) {
                      command.mutable_manifest()
                          ->mutable_tables()
                          ->mutable_tables(0)
                          ->set_size(uint64_t{3} << 60);
                    }),
              HasSubstr("impossible size"));
  EXPECT_THAT(
      Spoil(proto::Command::kManifest,
            [](proto::Command& command) {
              command.mutable_manifest()->Clear();
              auto& table =
                  *command.mutable_manifest()->mutable_tables()->add_tables();
              table.set_size(3000 * kChunkBytes);
              for (int i = 0; i < 3000; ++i) {
                table.add_chunk_names(std::string(kChunkNameBytes, 'x'));
              }
            }),
      HasSubstr("too little memory"));
  EXPECT_THAT(Spoil(proto::Command::kOpenFrame,
                    [](proto::Command& command) {
                      const RenderSettings huge = {.width = UINT32_MAX};
                      command.mutable_open_frame()->set_settings(&huge,
                                                                 sizeof(huge));
                    }),
              HasSubstr("sane size"));
  EXPECT_THAT(Spoil(proto::Command::kAttempt,
                    [](proto::Command& command) {
                      command.mutable_attempt()->set_left(-8);
                    }),
              HasSubstr("within the picture"));
  EXPECT_THAT(
      Spoil(proto::Command::kAttempt,
            [](proto::Command& command) {
              command.mutable_transfer()->add_chunks(std::string(5 << 20, 0));
            }),
      HasSubstr("larger than max"));
}

TEST_F(BadInputTest, CompressionBomb) {
  const std::string bomb = PackChunk(0, std::vector<std::byte>(300 << 20));
  EXPECT_THAT(Spoil(proto::Command::kTransfer,
                    [&](proto::Command& command) {
                      command.mutable_transfer()->set_chunks(0, bomb);
                    }),
              HasSubstr("corrupt"));
}

TEST_F(BadInputTest, CommandsOutOfTurn) {
  EXPECT_THAT(Spoil(proto::Command::kHello,
                    [](proto::Command& command) { command.set_ping(1); }),
              HasSubstr("begin with a hello"));
  EXPECT_THAT(Spoil(proto::Command::kHello,
                    [](proto::Command& command) {
                      command.mutable_hello()->set_tracer_identity("another");
                    }),
              HasSubstr("other pixels"));
  EXPECT_THAT(Spoil(proto::Command::kAttempt,
                    [](proto::Command& command) {
                      command.mutable_manifest()->set_payload(1);
                    }),
              HasSubstr("one too many"));
  EXPECT_THAT(Spoil(proto::Command::kTransfer,
                    [](proto::Command& command) {
                      command.mutable_transfer()->set_indices(0, 999);
                    }),
              HasSubstr("not asked for"));
  EXPECT_THAT(Spoil(proto::Command::kAttempt,
                    [](proto::Command& command) {
                      command.mutable_attempt()->set_width(0);
                    }),
              HasSubstr("not one of its pass"));
  EXPECT_THAT(Spoil(proto::Command::kAttempt,
                    [](proto::Command& command) {
                      command.mutable_attempt()->set_after_slice(65);
                    }),
              HasSubstr("not within its unit"));
}

TEST_F(BadInputTest, CacheStaysWithinItsBound) {
  const auto scene = SmallScene();
  std::mt19937 random(1);
  for (int i = 0; i < 2 << 20; ++i) scene->Add<uint32_t>(random());
  EXPECT_EQ(Offer(scene), "pixels");
  const auto description =
      DescribeWorker(dialer_, *ParseHostPort(worker_.address())).get();
  ASSERT_TRUE(description.ok());
  EXPECT_GT(description->cache_bytes(), 1'000'000);
  EXPECT_LE(description->cache_bytes(), 3'000'000);
}

class OneTileSink final : public FrameSink {
 public:
  absl::Status OnTile(const Rect&, std::span<const std::byte> pixels,
                      const TaskCost&) override {
    picture.assign(pixels.begin(), pixels.end());
    return absl::OkStatus();
  }
  absl::Status OnSharedUnit(const SharedUnit&, const TaskCost&) override {
    return absl::OkStatus();
  }
  void OnEnd(const absl::Status& end) override { status = end; }

  std::vector<std::byte> picture;
  absl::Status status = absl::UnknownError("");
};

TEST(LargeSceneTest, SceneOfOverTwoGibibytesReachesAWorker) {
  // Mostly zeros, which are cheap, but no two chunks alike.
  constexpr size_t kChunks = 2100;
  const auto large = SmallScene();
  const std::span<std::byte> bytes =
      large->table(kTableOf<uint8_t>).Extend(kChunks * kChunkBytes);
  for (size_t chunk = 0; chunk < kChunks; ++chunk) {
    std::memset(&bytes[chunk * kChunkBytes], 0, kChunkBytes);
    std::memcpy(&bytes[chunk * kChunkBytes], &chunk, sizeof(chunk));
  }

  WorkerProcess worker;
  OneTileSink sinks[2];
  Dispatcher farm({.tile_size = 64, .wait_seconds = 100},
                  /*expects_workers=*/true);
  farm.Keep(
      *Connector::Start({.workers = worker.address()}, std::nullopt, farm));
  farm.Wait(farm.Submit({large, kSettings, {0, 0, 64, 64}, {}, {}, &sinks[0]}));
  farm.Wait(farm.Submit(
      {SmallScene(), kSettings, {0, 0, 64, 64}, {}, {}, &sinks[1]}));
  EXPECT_TRUE(sinks[0].status.ok()) << sinks[0].status;
  EXPECT_TRUE(worker.Await("a scene of 2202.0 MB"));
  EXPECT_EQ(sinks[0].picture.size(), 64 * 64 * 3);
  EXPECT_TRUE(sinks[0].picture == sinks[1].picture);
}

}  // namespace
}  // namespace tileray
