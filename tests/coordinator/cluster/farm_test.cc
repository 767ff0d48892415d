// The farm on its own threads. Needs no gRPC, so it suits ThreadSanitizer.

#include <atomic>
#include <deque>
#include <future>
#include <latch>
#include <thread>

#include "common/system/machine.h"
#include "coordinator/cluster/dispatcher.h"
#include "coordinator/cluster/local_link.h"
#include "coordinator/cluster/slice_joiner.h"
#include "coordinator/cluster/worker_list.h"
#include "gmock/gmock.h"
#include "tests/coordinator/cluster/toy_tracer.h"
#include "tests/support/scratch_folder.h"

namespace tileray {
namespace {

using testing::ElementsAre;

constexpr RenderSettings kSettings = {.width = 331, .height = 207};

class FarmTest : public testing::Test {
 protected:
  Farm& Start(int threads, uint32_t tile_size = 0,
              std::optional<size_t> most_unwritten_bytes = std::nullopt) {
    farm_.emplace(FarmOptions{.tile_size = tile_size},
                  /*expects_workers=*/false, PlanToyPasses,
                  most_unwritten_bytes);
    farm_->Keep(std::make_shared<LocalLink>(*farm_, tracer_, threads));
    return *farm_;
  }

  const std::shared_ptr<const Scene> scene_ = std::make_shared<Scene>();
  const std::vector<std::byte> expected_ = ToyModule::Picture(kSettings);
  ToyModule tracer_;
  std::optional<Dispatcher> farm_;
};

TEST_F(FarmTest, FramesInFlightEachGetTheirPassesAndPixels) {
  std::deque<MemorySink> sinks(5, MemorySink(kSettings));
  Farm& farm = Start(/*threads=*/9);
  for (MemorySink& sink : sinks) farm.Submit(sink.NewFrame(scene_));
  for (FrameId id = 1; id <= sinks.size(); ++id) farm.Wait(id);
  for (const MemorySink& sink : sinks) {
    EXPECT_THAT(sink.ends, ElementsAre(absl::OkStatus()));
    EXPECT_EQ(sink.units.size(), 49);
    EXPECT_TRUE(sink.picture == expected_);
  }
  EXPECT_EQ(farm.Workers().at(0).pixels, 5 * 331 * 207);
}

TEST_F(FarmTest, SlicesOfStuckUnitsAreJoined) {
  // Whoever gets the very first unit stays there, and others must do it.
  std::atomic<bool> is_first = true;
  tracer_.before = [&](uint32_t, const TaskControl& control) {
    if (!is_first.exchange(false)) return;
    while (!control.Cancelled()) std::this_thread::yield();
  };
  MemorySink sink(kSettings);
  Farm& farm = Start(/*threads=*/4);
  farm.Wait(farm.Submit(sink.NewFrame(scene_)));
  EXPECT_EQ(sink.units.size(), 49);
  EXPECT_TRUE(sink.picture == expected_);
}

TEST(SliceJoinerTest, JoinsInOrderAndALargerSliceReplacesThoseWithinIt) {
  SliceJoiner joiner;
  EXPECT_EQ(joiner.Add({48, 64}, "d"), std::nullopt);
  EXPECT_EQ(joiner.Add({16, 32}, "b"), std::nullopt);
  EXPECT_EQ(joiner.Add({0, 32}, "ab"), std::nullopt);
  EXPECT_EQ(joiner.Add({32, 48}, ""), "abd");
}

TEST_F(FarmTest, SinkErrorEndsTheFrameAndAResumeDoesOnlyTheRest) {
  MemorySink sink(kSettings);
  sink.room = 4;
  Farm& farm = Start(/*threads=*/3, /*tile_size=*/50);
  farm.Wait(farm.Submit(sink.NewFrame(scene_)));
  EXPECT_THAT(sink.ends, ElementsAre(absl::DataLossError("full")));
  EXPECT_EQ(sink.tiles.size(), 4);

  sink.room = SIZE_MAX;
  Frame rest = sink.NewFrame(scene_);
  rest.done_tiles = sink.tiles;
  rest.done_units.assign(sink.units.begin() + 6, sink.units.end());
  sink.units.clear();
  farm.Wait(farm.Submit(rest));
  EXPECT_TRUE(sink.ends.back().ok()) << sink.ends.back();
  EXPECT_EQ(sink.units.size(), 49 - rest.done_units.size());
  EXPECT_TRUE(sink.picture == expected_);
}

TEST_F(FarmTest, TracingGoesOnWhileTheSinkIsStalled) {
  constexpr int kTiles = 7 * 5;
  std::latch traced(kTiles);
  tracer_.before = [&](uint32_t pass, const TaskControl&) {
    if (pass == 3) traced.count_down();
  };
  MemorySink sink(kSettings);
  sink.before_tile = [&] { traced.wait(); };
  Farm& farm = Start(/*threads=*/1, /*tile_size=*/50);
  farm.Wait(farm.Submit(sink.NewFrame(scene_)));
  EXPECT_TRUE(sink.picture == expected_);
}

TEST_F(FarmTest, ResultsThatWaitForTheSinkAreBounded) {
  constexpr size_t kLimit = 20'000;
  constexpr size_t kTileBytes = 20 * 20 * 3;
  MemorySink sink(kSettings);
  Farm& farm = Start(/*threads=*/1, /*tile_size=*/20, kLimit);
  size_t written = 0;
  sink.before_tile = [&] {
    // The first waits until the farm hands out no more.
    while (written == 0 && farm.Workers()[0].state != "idle") {
      std::this_thread::yield();
    }
    EXPECT_LE(farm.Workers()[0].tiles - written++, kLimit / (kTileBytes / 3));
  };
  farm.Wait(farm.Submit(sink.NewFrame(scene_)));
  EXPECT_TRUE(sink.picture == expected_);
}

TEST_F(FarmTest, FinishedFrameNeedsNoWork) {
  MemorySink sink(kSettings);
  Frame frame = sink.NewFrame(scene_);
  frame.done_tiles = {frame.region};
  Farm& farm = Start(/*threads=*/1);
  farm.Wait(farm.Submit(frame));
  EXPECT_THAT(sink.ends, ElementsAre(absl::OkStatus()));
  EXPECT_EQ(sink.units.size() + sink.tiles.size(), 0);
}

TEST_F(FarmTest, CancelReachesTheTracerAndItsRubbishIsDropped) {
  std::latch begun(1);
  std::latch cancelled(1);
  std::promise<bool> saw_it;
  tracer_.before = [&](uint32_t, const TaskControl& control) {
    begun.count_down();
    cancelled.wait();
    saw_it.set_value(control.Cancelled());
  };
  MemorySink sink(kSettings);
  Farm& farm = Start(/*threads=*/1);
  const FrameId frame = farm.Submit(sink.NewFrame(scene_));
  begun.wait();
  farm.Cancel(frame);
  cancelled.count_down();
  EXPECT_TRUE(saw_it.get_future().get());
  farm_.reset();
  ASSERT_EQ(sink.ends.size(), 1);
  EXPECT_TRUE(absl::IsCancelled(sink.ends[0]));
  EXPECT_EQ(sink.units.size(), 0);
}

TEST_F(FarmTest, RunningOutOfMemoryFailsTheFrame) {
  tracer_.before = [](uint32_t, const auto&) { throw std::bad_alloc(); };
  MemorySink sink(kSettings);
  Farm& farm = Start(/*threads=*/2);
  farm.Wait(farm.Submit(sink.NewFrame(scene_)));
  ASSERT_EQ(sink.ends.size(), 1);
  EXPECT_TRUE(absl::IsResourceExhausted(sink.ends[0]));
}

TEST(WorkerListTest, ReadsEveryFormOfAddress) {
  const ScratchFolder folder;
  const std::string file = folder.Write(
      "my hosts", "\xEF\xBB\xBF# the lab\r\nn1 n2:9  # fast\r\n\r\nlocal");
  const auto list =
      ParseWorkerList("a, ::1 [::2]:5,[::3],10.0.0.1:80,@" + file);
  ASSERT_TRUE(list.ok()) << list.status();
  EXPECT_TRUE(list->local);
  std::vector<std::string> hosts;
  for (const HostPort& host : list->hosts) hosts.push_back(host.ToString());
  EXPECT_THAT(hosts,
              ElementsAre("a:7700", "[::1]:7700", "[::2]:5", "[::3]:7700",
                          "10.0.0.1:80", "n1:7700", "n2:9"));
  EXPECT_TRUE(ParseWorkerList("")->local);
  EXPECT_FALSE(ParseWorkerList("a")->local);
}

TEST(WorkerListTest, NamesMistakes) {
  const ScratchFolder folder;
  for (const char* text : {"a:", "a:70000", "a:0", "http://a", "[::1", "@/"}) {
    EXPECT_TRUE(absl::IsInvalidArgument(ParseWorkerList(text).status()))
        << text;
  }
  EXPECT_THAT(std::string(ParseWorkerList("@" + folder.Write("hosts", "a\nb:c"))
                              .status()
                              .message()),
              testing::HasSubstr("hosts:2:"));
}

TEST(CgroupTest, TightestLimitOfAnyAncestorCounts) {
  const ScratchFolder root;
  root.Write("proc/self/cgroup", "0::/pod/box\n");
  root.Write("sys/fs/cgroup/pod/cpu.max", "150000 100000\n");
  root.Write("sys/fs/cgroup/pod/memory.max", "max\n");
  root.Write("sys/fs/cgroup/pod/box/cpu.max", "max 100000\n");
  root.Write("sys/fs/cgroup/pod/box/memory.max", "4096\n");
  const CgroupLimits limits = ReadCgroupLimits(root.path());
  EXPECT_EQ(limits.cpus, 1.5);
  EXPECT_EQ(limits.memory_bytes, 4096);
}

TEST(CgroupTest, TheLimitThatOnlyThrottlesCountsToo) {
  const ScratchFolder root;
  root.Write("proc/self/cgroup", "0::/box\n");
  root.Write("sys/fs/cgroup/box/memory.max", "8192\n");
  root.Write("sys/fs/cgroup/box/memory.high", "4096\n");
  EXPECT_EQ(ReadCgroupLimits(root.path()).memory_bytes, 4096);
}

TEST(CgroupTest, ReadsVersionOneInsideAContainer) {
  const ScratchFolder root;
  root.Write("proc/self/cgroup", "4:cpuset:/x\n3:cpu,cpuacct:/docker/abc\n");
  root.Write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "300000\n");
  root.Write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  const CgroupLimits limits = ReadCgroupLimits(root.path());
  EXPECT_EQ(limits.cpus, 3);
  EXPECT_EQ(limits.memory_bytes, std::nullopt);
}

}  // namespace
}  // namespace tileray
