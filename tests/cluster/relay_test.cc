// Workers that give each other the scene. One that holds its tiles comes first,
// so it has every chunk by the time that the others are listed.

#include "worker/relay.h"

#include <algorithm>
#include <deque>
#include <future>
#include <random>

#include "common/net/dialer.h"
#include "common/net/listener.h"
#include "tests/cluster/cluster_test.h"
#include "tests/cluster/rig/proxy.h"

namespace tileray {
namespace {

constexpr size_t kSceneBytes = 3'000'000;

class RelayTest : public ClusterTest {
 protected:
  RelayTest() {
    std::string noise(kSceneBytes, '\0');
    std::ranges::generate(noise, std::mt19937(1));
    folder_.Write("noise.ppm", "P6 1000 1000 255\n" + noise);
    folder_.Write("scene.pov", folder_.Read("scene.pov") + R"(
      plane { z, 30 pigment { image_map { ppm "noise.ppm" } scale 40 } })");
  }

  // Returns the bytes of chunks that the coordinator sent the second worker.
  double RenderAfter(WorkerProcess& first, const std::string& second,
                     const Words& flags = {}) {
    List(first.address());
    const auto render = RenderOnListed(flags);
    EXPECT_TRUE(first.Await("holding"));
    List(second);
    EXPECT_TRUE(GivesTheUndisturbedBytes(*render));
    EXPECT_GT(Reported(first.address(), "scene_bytes"), kSceneBytes);
    EXPECT_GT(Reported(second, "tiles"), 0);
    return Reported(second, "scene_bytes");
  }
};

TEST_F(RelayTest, SceneComesFromAPeerInTls) {
  const std::string key = "--key=" + folder_ / "key";
  ASSERT_EQ(Run({"keygen", key})->Wait(), 0);
  FaultyWorker first("hold", {key});
  const WorkerProcess second({key});
  // So narrow that, however busy the machine, the peer is quicker.
  const Proxy way(second.address(), {.bytes_per_second = 200'000});
  RenderAfter(first, way.address(), {key});
  EXPECT_THAT(second.err(),
              testing::ContainsRegex("[1-9]\\.. MB of it from peers"));
}

TEST_F(RelayTest, PeerWithNoCacheIsReplacedByTheCoordinator) {
  FaultyWorker first("hold", {"--cache_mb=0"});
  const WorkerProcess second;
  EXPECT_GT(RenderAfter(first, second.address()), kSceneBytes);
}

class FaultyPeerTest : public RelayTest,
                       public testing::WithParamInterface<std::string> {};

TEST_P(FaultyPeerTest, IsReplacedByTheCoordinator) {
  FaultyWorker first("hold," + GetParam());
  const WorkerProcess second;
  EXPECT_GT(RenderAfter(first, second.address()), kSceneBytes);
  EXPECT_TRUE(first.Await("serving"));
}

INSTANTIATE_TEST_SUITE_P(Each, FaultyPeerTest,
                         testing::Values("damages", "mute", "dies", "freezes"),
                         [](const auto& info) { return info.param; });

TEST_F(RelayTest, ManyWorkersRelayPassesAndPackTheirTiles) {
  picture_flags_ = {"160", "120"};
  folder_.Write(
      "scene.pov",
      folder_.Read("scene.pov") +
          "\nglobal_settings { radiosity { count 20 recursion_limit 1 } }");
  std::deque<WorkerProcess> workers;
  for (int i = 0; i < 5; ++i)
    List(workers.emplace_back(Words{"--threads=2"}).address());
  EXPECT_TRUE(GivesTheUndisturbedBytes(*RenderOnListed()));
}

class RelayAccessTest : public testing::Test {
 protected:
  RelayAccessTest() {
    cache_.Add("ann's", "a mesh", ann_);
    cache_.Add("bob's", "a font", bob_);
  }

  Words Fetch(const std::string& host, Ticket ticket, const Words& names) {
    proto::Transfer::Peer peer;
    peer.set_address(HostPort{host, listener_->addresses()[0].port}.ToString());
    peer.set_ticket(ticket);
    const auto chunks = std::make_shared<std::promise<Words>>();
    RelayClient client(&dialer_);
    client.Fetch(peer, names,
                 [chunks](Words got) { chunks->set_value(std::move(got)); });
    Words got = chunks->get_future().get();
    client.CloseAll();
    return got;
  }

  ChunkCache cache_{1 << 20};
  const Ticket ann_ = cache_.IssueTicket();
  const Ticket bob_ = cache_.IssueTicket();
  const std::unique_ptr<Listener> listener_ =
      Listener::Start({.addresses = {{"127.0.0.1", 0}},
                       .accept_peer =
                           [this](const std::string&) {
                             return std::make_shared<RelayServer>(cache_);
                           }})
          .value();
  Dialer dialer_{std::nullopt};
};

TEST_F(RelayAccessTest, OnlyPeersOnTheSameJobAreServed) {
  EXPECT_EQ(Fetch("127.0.0.1", ann_, {"ann's"}), Words{"a mesh"});
  EXPECT_EQ(Fetch("127.0.0.1", ann_, {"ann's", "bob's"}), Words{});
  EXPECT_EQ(Fetch("127.0.0.1", ann_ + 1, {"ann's"}), Words{});
  EXPECT_EQ(Fetch("127.0.0.1", 0, {"ann's"}), Words{});
  cache_.Revoke(ann_);
  EXPECT_EQ(Fetch("127.0.0.1", ann_, {"ann's"}), Words{});
}

TEST_F(RelayAccessTest, NamesAreNotLookedUp) {
  EXPECT_EQ(Fetch("localhost", ann_, {"ann's"}), Words{});
}

}  // namespace
}  // namespace tileray
