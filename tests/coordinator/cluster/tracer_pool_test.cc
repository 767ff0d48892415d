// Clients that compete for a pool. The test's own time limit is what fails if
// one is never served.

#include "common/pool/tracer_pool.h"

#include <atomic>
#include <latch>
#include <memory>
#include <thread>

#include "gtest/gtest.h"
#include "tests/coordinator/cluster/toy_tracer.h"

namespace tileray {
namespace {

constexpr int kCpus = 2;

class CountingClient final : public PoolClient {
 public:
  explicit CountingClient(int tasks) : done(tasks) {}

  void OnResult(TaskResult /*result*/) override { done.count_down(); }
  void OnPrepared(uint64_t /*frame*/, const absl::Status& /*status*/) override {
  }

  std::latch done;
};

// The first tiles, one for each CPU, last until they are released.
class TracerPoolTest : public testing::Test {
 protected:
  TracerPoolTest() {
    tracer_.before = [this](uint32_t, const TaskControl& control) {
      if (begun_++ >= kCpus) return;
      all_busy_.count_down();
      while (!released_ && !(polls_ && control.Cancelled())) {
        std::this_thread::yield();
      }
      slow_tiles_ended_.count_down();
    };
  }
  ~TracerPoolTest() override { released_ = true; }

  std::shared_ptr<CountingClient> Begin(const char* user, int tasks) {
    const auto client = std::make_shared<CountingClient>(tasks);
    pool_.Admit(client, user);
    pool_.OpenFrame(client.get(), 1, {.width = 8, .height = 8});
    pool_.SetScene(client.get(), 1, std::make_shared<Scene>());
    for (int id = 0; id < tasks; ++id) {
      pool_.AddAttempt(client.get(), 1, id, {.tile = {0, 0, 8, 8}});
    }
    return client;
  }

  std::shared_ptr<CountingClient> BeginSlowTiles() {
    std::shared_ptr<CountingClient> client = Begin("ann", kCpus);
    all_busy_.wait();
    return client;
  }

  std::atomic<int> begun_ = 0;
  std::atomic<bool> polls_ = true;
  std::atomic<bool> released_ = false;
  std::latch all_busy_{kCpus};
  std::latch slow_tiles_ended_{kCpus};
  ToyModule tracer_;
  TracerPool pool_{tracer_, kCpus};
};

TEST_F(TracerPoolTest, SlowTilesGiveWayAndAreNotBegunAgain) {
  const auto slow = BeginSlowTiles();
  Begin("bob", 50)->done.wait();
  released_ = true;
  slow->done.wait();
  EXPECT_EQ(begun_, kCpus + 50);
}

TEST_F(TracerPoolTest, TilesThatNeverPollHoldNobodyUp) {
  polls_ = false;
  const auto stuck = BeginSlowTiles();
  Begin("bob", 5)->done.wait();
  pool_.Dismiss(stuck.get());
  Begin("ann", 5)->done.wait();
  EXPECT_FALSE(slow_tiles_ended_.try_wait());
  EXPECT_GE(pool_.BusyThreads(), kCpus);
}

TEST_F(TracerPoolTest, DismissalEndsSlowTilesWithNoResult) {
  const auto slow = BeginSlowTiles();
  const auto other = Begin("bob", 50);
  pool_.Dismiss(slow.get());
  slow_tiles_ended_.wait();
  other->done.wait();
  EXPECT_FALSE(slow->done.try_wait());
}

TEST(TaskControlTest, PauseEndsWithResumptionOrForGoodWithCancellation) {
  for (const bool cancel : {false, true}) {
    TaskControl control;
    control.Pause();
    std::atomic<bool> may_return = false;
    const std::jthread task([&] {
      EXPECT_EQ(control.Cancelled(), cancel);
      EXPECT_TRUE(may_return);
    });
    may_return = true;
    if (cancel) control.Cancel();
    control.Resume();
  }
}

}  // namespace
}  // namespace tileray
