// How long a scene takes to reach a farm, and how often it leaves the
// coordinator, on the simulation's clock.

#include "coordinator/scheduler/relay_planner.h"

#include <vector>

#include "gtest/gtest.h"
#include "tests/coordinator/scheduler/simulation/simulation.h"

namespace tileray {
namespace {

using enum SimulatedLink::Peers;

constexpr double k100Mbit = 12.5e6;
constexpr uint32_t kChunks = 50;
constexpr uint32_t kChunkBytes = 1'000'000;
// For one copy over such a link.
constexpr double kSeconds = kChunks * kChunkBytes / k100Mbit;

SimulatedPayload Chunks(uint32_t count, uint32_t bytes) {
  SimulatedPayload payload;
  for (uint64_t hash = 0; hash < count; ++hash)
    payload.push_back({hash, bytes});
  return payload;
}

class RelayPlannerTest : public testing::Test {
 protected:
  RelayPlannerTest() { farm_.relay.coordinator_bytes_per_second = k100Mbit; }

  void Join(int workers, const SimulatedLink& link = {}) {
    for (int i = 0; i < workers; ++i) {
      farm_.Join(joined_++, {.latency = 0.0005, .link = link});
    }
  }

  // Frames with a tile for each worker, which outlasts the scene's journey.
  void Deliver(const SimulatedPayload& scene = Chunks(kChunks, kChunkBytes),
               uint32_t frames = 1) {
    for (uint32_t i = 0; i < frames; ++i) {
      farm_.Submit({.region = {0, 0, joined_ / frames, 1},
                    .tile_side = 1,
                    .payloads = {scene}});
    }
    ASSERT_EQ(farm_.Run(/*time_limit=*/1000), "");
    double bytes = 0;
    for (const RelayPlanner::ChunkFacts& chunk : scene) bytes += chunk.bytes;
    copies_ = farm_.relay.coordinator_bytes / bytes;
    seconds_ = farm_.relay.last_arrival;
  }

  Simulation farm_{[](const Task&) { return 100; }};
  uint32_t joined_ = 0;
  double copies_ = 0;
  double seconds_ = 0;
};

TEST_F(RelayPlannerTest, SixteenWorkersTakeLittleLongerThanOne) {
  Join(16);
  Deliver();
  EXPECT_EQ(copies_, 1);
  EXPECT_LT(seconds_, 1.1 * kSeconds);
}

TEST_F(RelayPlannerTest, WorkersLinksMayBeAsNarrowAsTheCoordinators) {
  Join(16, {.bytes_per_second = k100Mbit});
  Deliver();
  EXPECT_LT(copies_, 1.5);
  EXPECT_LT(seconds_, 2 * kSeconds);
}

TEST_F(RelayPlannerTest, SlowWorkersThatComeFirstDoNotSetThePace) {
  Join(2, {.bytes_per_second = k100Mbit / 10});
  Join(14);
  int ready = 0;
  farm_.At(2 * kSeconds, [&] {
    for (WorkerId id = 2; id < 16; ++id)
      ready += farm_.relay.IsReady(id, 1, 0) ? 1 : 0;
  });
  Deliver();
  EXPECT_EQ(ready, 14);
}

TEST_F(RelayPlannerTest, VeryNarrowLinkIsNotChokedWithRepeats) {
  farm_.relay.coordinator_bytes_per_second = k100Mbit / 20;
  Join(16);
  Deliver();
  EXPECT_LT(copies_, 1.25);
}

TEST_F(RelayPlannerTest, HundredsOfWorkersMakeFewConnectionsForASmallScene) {
  Join(300);
  Deliver(Chunks(10, 60'000));
  EXPECT_EQ(copies_, 1);
  EXPECT_LT(seconds_, 0.25);
  EXPECT_LT(farm_.relay.connections.size(), 2 * 300);
}

TEST_F(RelayPlannerTest, TinySceneNeedsNoPeer) {
  Join(16);
  Deliver(Chunks(10, 1000));
  EXPECT_EQ(farm_.relay.connections.size(), 0);
}

TEST_F(RelayPlannerTest, FramesOnDifferentWorkersShareTheirChunks) {
  Join(16);
  Deliver(Chunks(kChunks, kChunkBytes), /*frames=*/8);
  EXPECT_EQ(copies_, 1);
}

TEST_F(RelayPlannerTest, SourcesThatDieFreezeOrLieCostLittle) {
  Join(2, {.peers = kDamages});
  Join(2, {.peers = kNoCache});
  Join(12);
  farm_.At(1, [&] { farm_.Kill(4, 0.01); });
  farm_.At(1.5, [&] { farm_.Stall(5, 1e6); });
  farm_.At(2, [&] { farm_.Stall(6, 1e6); });
  Deliver();
  EXPECT_LT(copies_, 3);
  EXPECT_LT(seconds_, 2.5 * kSeconds);
}

TEST_F(RelayPlannerTest, WorkersWithoutPeersCostACopyEach) {
  Join(1, {.peers = kCutOff});
  Join(1, {.peers = kNone});
  Join(14);
  Deliver();
  EXPECT_LT(copies_, 3.5);
  EXPECT_LT(seconds_, 3.5 * kSeconds);
}

TEST_F(RelayPlannerTest, FarmOfCutOffWorkersLosesAFewSeconds) {
  farm_.relay.coordinator_bytes_per_second = 10 * k100Mbit;
  Join(40, {.peers = kCutOff});
  Deliver();
  EXPECT_EQ(copies_, 40);
  EXPECT_LT(seconds_, 40 * kSeconds / 10 + 4);
}

TEST(RelayRequestTest, UnknownChunkAndSecondRequestAreRefused) {
  RelayPlanner planner;
  planner.Join(0, /*has_peers=*/true);
  planner.AddPayload({1, 0}, Chunks(2, 9));
  EXPECT_FALSE(planner.Request(0, {1, 0}, std::vector{2U}, 0));
  EXPECT_TRUE(planner.Request(0, {1, 0}, std::vector{1U}, 0));
  EXPECT_FALSE(planner.Request(0, {1, 0}, std::vector{1U}, 0));
}

}  // namespace
}  // namespace tileray
