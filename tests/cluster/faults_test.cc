// Whatever happens to workers, a render ends in the undisturbed bytes or in the
// stated error. A worker that holds its tiles keeps the render from ending
// before the fault strikes.

#include <csignal>
#include <deque>

#include "common/identity/identity.h"
#include "tests/cluster/cluster_test.h"
#include "tests/cluster/rig/proxy.h"

namespace tileray {
namespace {

class HeldRenderTest : public ClusterTest {
 protected:
  void SetUp() override {
    List(proxy_.address());
    render_ = RenderOnListed();
    ASSERT_TRUE(worker_.Await("holding"));
  }

  void FinishOnAnotherWorker() {
    const WorkerProcess other;
    List(other.address());
    EXPECT_TRUE(GivesTheUndisturbedBytes(*render_));
    EXPECT_GT(Reported(other.address(), "tiles"), 0);
  }

  FaultyWorker worker_{"hold"};
  Proxy proxy_{worker_.address(), {}};
  std::unique_ptr<Process> render_;
};

TEST_F(HeldRenderTest, WorkerDies) {
  worker_.Signal(SIGKILL);
  ASSERT_TRUE(render_->Await("lost worker " + proxy_.address()));
  ASSERT_TRUE(render_->Await("no worker is available"));
  FinishOnAnotherWorker();
}

TEST_F(HeldRenderTest, WorkerFreezes) {
  worker_.Signal(SIGSTOP);
  FinishOnAnotherWorker();
}

TEST_F(HeldRenderTest, WorkerIsStuckButAnswers) { FinishOnAnotherWorker(); }

TEST_F(HeldRenderTest, WorkerIsStoppedAndHandsBackItsTiles) {
  worker_.Signal(SIGTERM);
  EXPECT_EQ(worker_.Wait(), 0);
  EXPECT_TRUE(render_->Await("handed back its tiles"));
  FinishOnAnotherWorker();
}

TEST_F(HeldRenderTest, WorkerRestartsAtItsAddress) {
  worker_.Signal(SIGKILL);
  worker_.Wait();
  const WorkerProcess again({"--listen=" + worker_.address()});
  EXPECT_TRUE(GivesTheUndisturbedBytes(*render_));
  EXPECT_THAT(render_->err(), HasSubstr("is back"));
}

TEST_F(HeldRenderTest, BothEndsNoticeSilenceAndMeetAgain) {
  proxy_.Silence();
  ASSERT_TRUE(render_->Await("it stopped answering"));
  ASSERT_TRUE(worker_.Await("dropped"));
  worker_.Signal(SIGUSR1);
  EXPECT_TRUE(GivesTheUndisturbedBytes(*render_));
}

TEST_F(HeldRenderTest, ResetsAreNotTakenForADeadlyTile) {
  for (int resets = 1; resets <= 5; ++resets) {
    proxy_.Reset();
    ASSERT_TRUE(render_->Await("is back", resets)) << render_->err();
    ASSERT_TRUE(worker_.Await("holding", resets + 1));
  }
  worker_.Signal(SIGUSR1);
  EXPECT_TRUE(GivesTheUndisturbedBytes(*render_));
}

TEST_F(HeldRenderTest, LongTileIsNotTakenForADeadWorker) {
  // A frozen worker is the clock: the tile outlasts the time to notice one.
  FaultyWorker frozen("hold");
  List(frozen.address());
  ASSERT_TRUE(frozen.Await("holding"));
  frozen.Signal(SIGSTOP);
  ASSERT_TRUE(render_->Await("lost worker " + frozen.address()));
  worker_.Signal(SIGUSR1);
  EXPECT_TRUE(GivesTheUndisturbedBytes(*render_));
  EXPECT_THAT(render_->err(),
              Not(HasSubstr("lost worker " + proxy_.address())));
}

TEST_F(HeldRenderTest, WorkerDropsTheJobOfAKilledCoordinator) {
  render_->Signal(SIGKILL);
  EXPECT_TRUE(worker_.Await("dropped"));
  EXPECT_TRUE(worker_.Await("let go"));
}

TEST_F(HeldRenderTest, StatusSaysWhatEachWorkerDoes) {
  const WorkerProcess idle({"--threads=3"});
  WorkerProcess gone;
  gone.Signal(SIGKILL);
  gone.Wait();
  const auto status =
      Run({"status", "--workers=" + worker_.address() + "," + idle.address() +
                         "," + gone.address()});
  EXPECT_EQ(status->Wait(), 1);
  for (const std::string& line :
       {worker_.address() + " .* 1 .* rendering 200x150",
        idle.address() + " +" + TilerayVersion() + " .* 3 .* idle",
        gone.address() + " .* unreachable: nothing listens there"}) {
    EXPECT_THAT(status->out(), testing::ContainsRegex(line));
  }
  EXPECT_EQ(Run({"status", "--workers=" + idle.address()})->Wait(), 0);
}

using FaultsTest = ClusterTest;

TEST_F(FaultsTest, WithNoWorkerLeftItFailsAndLaterCarriesOn) {
  FaultyWorker worker("hold");
  List(worker.address());
  const auto render = RenderOnListed({"--wait=5"});
  ASSERT_TRUE(worker.Await("holding"));
  worker.Signal(SIGTERM);
  EXPECT_EQ(render->Wait(), 1);
  EXPECT_THAT(render->err(), HasSubstr("no worker was available"));
  EXPECT_EQ(folder_.Read("out.ppm"), "");

  EXPECT_TRUE(GivesTheUndisturbedBytes(*Render({})));
  EXPECT_EQ(Reported("local", "pixels"), 200 * 150 - 3 * 32 * 32);
}

TEST_F(FaultsTest, WorkerStartsLateUnderAName) {
  std::string address;
  {
    const WorkerProcess port_finder;
    address = port_finder.address();
  }
  const std::string name = "localhost" + address.substr(address.find(':'));
  const auto render = Render({"--workers=" + name, "--wait=forever"});
  ASSERT_TRUE(render->Await("cannot reach worker " + name));
  const WorkerProcess late({"--listen=" + address});
  EXPECT_TRUE(GivesTheUndisturbedBytes(*render));
}

TEST_F(FaultsTest, WorkerHasAnIpv6Address) {
  const WorkerProcess worker({"--listen=[::1]:0"});
  if (worker.address().empty()) GTEST_SKIP() << "no IPv6: " << worker.err();
  EXPECT_TRUE(
      GivesTheUndisturbedBytes(*Render({"--workers=" + worker.address()})));
}

TEST_F(FaultsTest, WorkerThatIsFrozenFromTheStartIsNotWaitedFor) {
  const WorkerProcess frozen;
  const WorkerProcess healthy;
  frozen.Signal(SIGSTOP);
  List(frozen.address());
  List(healthy.address());
  EXPECT_TRUE(GivesTheUndisturbedBytes(*RenderOnListed()));
}

TEST_F(FaultsTest, WorkerWithTwoAddressesCountsOnce) {
  const WorkerProcess worker;
  const Proxy other_way(worker.address(), {});
  List(worker.address());
  List(other_way.address());
  EXPECT_TRUE(GivesTheUndisturbedBytes(*RenderOnListed()));
  EXPECT_NE(Reported(worker.address(), "tiles") < 0,
            Reported(other_way.address(), "tiles") < 0);
}

TEST_F(FaultsTest, HundredfoldSlowerWorkerIsOvertaken) {
  picture_flags_ = {"800", "600", "--antialias"};
  FaultyWorker slow("slow");
  const WorkerProcess fast;
  List(slow.address());
  const auto render = RenderOnListed({"--tile=0"});
  ASSERT_TRUE(slow.Await("dawdling"));
  List(fast.address());
  EXPECT_TRUE(GivesTheUndisturbedBytes(*render));
  EXPECT_GT(Reported(fast.address(), "pixels"), 0);
}

TEST_F(FaultsTest, NetworkIsSlowAndNarrow) {
  const WorkerProcess worker;
  const Proxy proxy(worker.address(),
                    {.delay_seconds = 0.1, .bytes_per_second = 50'000});
  const auto render = Render({"--workers=" + proxy.address()});
  EXPECT_TRUE(GivesTheUndisturbedBytes(*render));
  EXPECT_THAT(render->err(), Not(HasSubstr("lost")));
}

TEST_F(FaultsTest, ResultsOfTheWrongSizeAreRefused) {
  const FaultyWorker faulty("short");
  const WorkerProcess healthy;
  List(faulty.address());
  const auto render = RenderOnListed();
  ASSERT_TRUE(render->Await("refused worker " + faulty.address()));
  EXPECT_THAT(render->err(), HasSubstr("3071 bytes instead of 3072"));
  List(healthy.address());
  EXPECT_TRUE(GivesTheUndisturbedBytes(*render));
  EXPECT_EQ(Reported(faulty.address(), "tiles"), 0);
}

TEST_F(FaultsTest, CorruptChunkIsRefusedAndSentAgain) {
  const FaultyWorker worker("corrupt");
  const auto render = Render({"--workers=" + worker.address()});
  EXPECT_TRUE(GivesTheUndisturbedBytes(*render));
  EXPECT_THAT(render->err(), HasSubstr("arrived corrupt"));
}

TEST_F(FaultsTest, WorkerWithAnotherTracerIsRefusedByName) {
  const FaultyWorker stranger("stranger");
  const WorkerProcess healthy;
  List(stranger.address());
  const auto render = RenderOnListed();
  ASSERT_TRUE(render->Await("could give other pixels"));
  EXPECT_THAT(render->err(), HasSubstr("99.0?[2J (tracer 0123456789abcdef)"));
  EXPECT_THAT(render->err(), HasSubstr(TracerIdentity()));
  List(healthy.address());
  EXPECT_TRUE(GivesTheUndisturbedBytes(*render));
  EXPECT_EQ(Reported(stranger.address(), "tiles"), -1);
}

TEST_F(FaultsTest, WorkerWithTooLittleMemoryDeclines) {
  folder_.Write("scene.pov",
                folder_.Read("scene.pov") +
                    "\n#for (I, 1, 20000) sphere { <I, 0, 99>, 1 } #end");
  WorkerProcess small({"--memory_mb=1"});
  const WorkerProcess large;
  List(small.address());
  const auto render = RenderOnListed();
  ASSERT_TRUE(render->Await("declines the scene: it has too little memory"));
  EXPECT_TRUE(small.Await("too little memory"));
  List(large.address());
  EXPECT_TRUE(GivesTheUndisturbedBytes(*render));
}

class DeadlyTileTest : public ClusterTest {
 protected:
  // Returns the number of workers that the render killed.
  int RenderOn(int count, const std::string& fault) {
    std::deque<FaultyWorker> workers;
    for (int i = 0; i < count; ++i) List(workers.emplace_back(fault).address());
    const auto render = RenderOnListed();
    EXPECT_EQ(render->Wait(), 1);
    EXPECT_THAT(render->err(),
                HasSubstr("32x32 pixels at column 64, row 32 has killed"));
    int killed = 0;
    for (FaultyWorker& worker : workers) {
      worker.Signal(SIGTERM);
      const bool crashed = worker.Wait() != 0 ||
                           worker.err().find("crashed") != std::string::npos;
      killed += crashed ? 1 : 0;
    }
    return killed;
  }
};

TEST_F(DeadlyTileTest, TileThatCrashesWorkersStopsTheRender) {
  EXPECT_LT(RenderOn(6, "crash"), 6);
}

TEST_F(DeadlyTileTest, TileThatKillsWithoutAWordStopsTheRender) {
  EXPECT_LT(RenderOn(7, "vanish"), 7);
}

TEST_F(FaultsTest, WorkerServesASecondCoordinatorMeanwhile) {
  WorkerProcess worker;
  const std::string workers = "--workers=" + worker.address();
  const auto endless = Run({"scene.pov", "6000", "6000", "--antialias=0.001",
                            "--antialias_depth=5", workers});
  ASSERT_TRUE(worker.Await("6000x6000"));
  EXPECT_TRUE(GivesTheUndisturbedBytes(*Render({workers})));
  EXPECT_FALSE(endless->HasEnded());
}

}  // namespace
}  // namespace tileray
