#include "coordinator/scheduler/scheduler.h"

#include <cmath>
#include <cstdlib>
#include <random>

#include "coordinator/scheduler/rects.h"
#include "gtest/gtest.h"
#include "tests/coordinator/scheduler/simulation/simulation.h"

namespace tileray {
namespace {

constexpr Rect kPicture = {0, 0, 1024, 768};

// The whole of kPicture takes `seconds`.
auto EvenCost(double seconds) {
  return [seconds](const Task& task) {
    return task.IsTile() ? seconds * task.tile.Area() / kPicture.Area() : 0.01;
  };
}

class Dice {
 public:
  explicit Dice(int seed) : engine_(seed) {}
  uint32_t Below(uint32_t limit) { return engine_() % limit; }
  double Upto(double limit) { return limit * Below(1000) / 1000; }

 private:
  std::mt19937 engine_;
};

SimulatedWorker AnyWorker(Dice& dice) {
  return {.threads = static_cast<int>(1 + dice.Below(6)),
          .speed = dice.Below(5) == 0 ? 0.01 : 0.5 + dice.Upto(2),
          .latency = dice.Upto(0.05),
          .remote = dice.Below(6) != 0};
}

SimulatedFrame AnyFrame(Dice& dice) {
  SimulatedFrame frame = {
      .region = {dice.Below(9), dice.Below(9), 1 + dice.Below(200),
                 1 + dice.Below(140)},
      .tile_side = dice.Below(3) == 0 ? 13 + dice.Below(60) : 0};
  for (uint32_t i = dice.Below(3); i > 0; --i) {
    frame.pass_units.push_back(dice.Below(12));
  }
  for (uint32_t i = dice.Below(4) == 0 ? dice.Below(5) : 0; i > 0; --i) {
    frame.done.push_back(
        {dice.Below(150), dice.Below(100), dice.Below(120), dice.Below(90)});
  }
  return frame;
}

SimulatedLink AnyLink(Dice& dice) {
  const uint32_t peers = dice.Below(10);
  return {.bytes_per_second = dice.Below(6) == 0 ? 2e6 : 1e8,
          .peers = static_cast<SimulatedLink::Peers>(peers < 5 ? peers : 0)};
}

// From a small stock of chunks, so that frames have some in common.
SimulatedPayload AnyPayload(Dice& dice) {
  SimulatedPayload payload;
  for (uint64_t hash = 0; hash < 12; ++hash) {
    if (dice.Below(3) == 0) payload.push_back({hash, 1U << (9 + hash)});
  }
  return payload;
}

void ScriptHistory(Simulation& farm, Dice& dice, bool relays) {
  constexpr WorkerId kWorkers = 6;
  for (uint32_t i = 1 + dice.Below(3); i > 0; --i) {
    const double time = dice.Upto(1);
    SimulatedFrame frame = AnyFrame(dice);
    frame.has_slices = relays;
    while (relays && frame.payloads.size() <= frame.pass_units.size()) {
      frame.payloads.push_back(AnyPayload(dice));
    }
    farm.At(time, [&farm, frame] { farm.Submit(frame); });
  }
  for (uint32_t i = dice.Below(40); i > 0; --i) {
    const WorkerId id = dice.Below(kWorkers);
    const double seconds = dice.Upto(1);
    SimulatedWorker worker = AnyWorker(dice);
    if (relays) worker.link = AnyLink(dice);
    farm.At(dice.Upto(2), [=, &farm, kind = dice.Below(40)] {
      if (kind < 20) {
        farm.Join(id, worker);
      } else if (kind < 29) {
        farm.Kill(id, seconds * seconds * seconds);
      } else if (kind < 36) {
        farm.Stall(id, kind == 35 ? 1e6 : seconds);
      } else if (kind < 39) {
        farm.DeclineOneFrame(id);
      } else {
        farm.Cancel(1 + id % 3);
      }
    });
  }
  farm.At(2, [&farm] { farm.Join(kWorkers, {}); });
}

// HISTORIES in the environment asks for a longer search.
void RunHistories(int histories, bool relays, int first_seed = 0) {
  if (const char* wanted = std::getenv("HISTORIES");
      wanted != nullptr && first_seed == 0)
    histories = std::stoi(wanted);
  int finished = 0;
  int deaths = 0;
  for (int seed = first_seed; seed < first_seed + histories; ++seed) {
    Dice dice(seed);
    Simulation farm([](const Task& task) {
      const uint32_t roughness = 1 + (task.tile.left + task.unit) % 7;
      return 2e-5 * roughness *
             (task.IsTile() ? task.tile.Area() : 500 * task.slice.Share());
    });
    ScriptHistory(farm, dice, relays);
    ASSERT_EQ(farm.Run(/*time_limit=*/300), "") << "seed " << seed;
    finished += farm.finished_frames;
    deaths += farm.deaths;
    EXPECT_EQ(farm.poisons.size(), 0) << "seed " << seed;
  }
  EXPECT_GT(finished, histories);
  EXPECT_GT(deaths, histories);
}

TEST(SchedulerTest, RandomHistoriesWriteEveryPixelExactlyOnce) {
  RunHistories(4000, /*relays=*/false);
}

TEST(SchedulerTest, RandomHistoriesWithFaultyRelaysAndSlicesDoSoToo) {
  RunHistories(2000, /*relays=*/true);
}

TEST(SchedulerTest, ThreeDeathsThatOnlyLookAlikeConvictNoTask) {
  for (const int seed : {76097, 143351})
    RunHistories(100, /*relays=*/false, seed);
}

TEST(SchedulerTest, SuspectTaskGetsPastThreeStuckWorkers) {
  RunHistories(100, /*relays=*/false, /*first_seed=*/49625);
}

TEST(SchedulerTest, SlicesGetPastFrozenWorkersWithIdleThreads) {
  for (const int seed : {12914, 80741, 97114})
    RunHistories(100, /*relays=*/true, seed);
}

TEST(SchedulerTest, FrozenWorkerCostsLessThanASecond) {
  Simulation farm(EvenCost(10));
  farm.Join(0, {});
  farm.Join(1, {});
  farm.Submit({kPicture});
  farm.At(2.5, [&] { farm.Stall(1, 1e6); });
  EXPECT_EQ(farm.Run(/*time_limit=*/7.5 + 0.3), "");
}

TEST(SchedulerTest, HundredfoldSlowerWorkersDoNotHoldUpTheEnd) {
  Simulation farm(EvenCost(100));
  for (WorkerId id = 0; id < 8; ++id)
    farm.Join(id, {.speed = id < 4 ? 0.01 : 1});
  farm.Submit({kPicture});
  EXPECT_EQ(farm.Run(/*time_limit=*/25 + 1), "");
}

TEST(SchedulerTest, LongRoundTripIsHidden) {
  Simulation farm(EvenCost(5));
  farm.Join(0, {.threads = 2, .latency = 0.05});
  farm.Submit({kPicture});
  EXPECT_EQ(farm.Run(/*time_limit=*/2.5 + 0.3), "");
}

TEST(SchedulerTest, SmallFramesLeaveNoGap) {
  Simulation farm(EvenCost(1));
  farm.Join(0, {.latency = 0.005});
  farm.Join(1, {.latency = 0.005});
  for (int frame = 0; frame < 64; ++frame) farm.Submit({{0, 0, 128, 96}});
  EXPECT_EQ(farm.Run(/*time_limit=*/0.5 * 1.1), "");
}

TEST(SchedulerTest, HundredsOfUnequalWorkersFinishTogether) {
  // A patch that costs thirty times the rest, low in the picture.
  constexpr Rect kLarge = {0, 0, 3840, 2160};
  constexpr Rect kPatch = {1200, 900, 1400, 1100};
  const auto cost = [&](const Rect& tile) {
    double outside = 0;
    for (const Rect& part : Subtract(tile, {&kPatch, 1}))
      outside += part.Area();
    const double apron = (tile.width + 2.0) * (tile.height + 2) / tile.Area();
    return 5e-5 * apron * (outside + 30 * (tile.Area() - outside));
  };
  Simulation farm([&](const Task& task) { return cost(task.tile); });
  double speed = 0;
  for (WorkerId id = 0; id < 256; ++id) {
    const SimulatedWorker worker = {.speed = std::exp2(id % 17 / 8.0 - 1),
                                    .latency = 0.001};
    farm.Join(id, worker);
    speed += worker.speed;
  }
  farm.Submit({kLarge});
  ASSERT_EQ(farm.Run(/*time_limit=*/100), "");
  const double ideal = cost(kLarge) * (66.0 * 66 / 64 / 64) / speed;
  EXPECT_GT(ideal / farm.now(), 0.94);
}

TEST(SchedulerTest, IdleWorkersShareADearUnit) {
  for (const bool has_slices : {false, true}) {
    Simulation farm([](const Task& task) {
      return task.IsTile() || task.unit != 3 ? 0.01 : 8 * task.slice.Share();
    });
    for (WorkerId id = 0; id < 64; ++id) farm.Join(id, {.latency = 0.001});
    farm.Submit(
        {.region = {0, 0, 8, 8}, .pass_units = {10}, .has_slices = has_slices});
    ASSERT_EQ(farm.Run(/*time_limit=*/has_slices ? 0.5 : 8.5), "");
    EXPECT_EQ(farm.now() > 8, !has_slices);
  }
}

TEST(SchedulerTest, WorkThatTakesMinutesIsNeitherDroppedNorSpreadFar) {
  Simulation farm([](const Task&) { return 300; });
  for (WorkerId id = 0; id < 50; ++id) farm.Join(id, {});
  farm.Submit({.region = {0, 0, 64, 64}, .tile_side = 64});
  EXPECT_EQ(farm.Run(/*time_limit=*/301), "");
  EXPECT_LE(farm.attempts, 6);
}

TEST(SchedulerTest, TileThatKillsInSilenceIsFoundAfterThreeDeaths) {
  constexpr Rect kDeadly = {500, 100, 1, 1};
  Simulation farm(EvenCost(100));
  farm.kills = [&](const Task& task) { return Overlap(task.tile, kDeadly); };
  for (WorkerId id = 0; id < 8; ++id) farm.Join(id, {.threads = 2});
  farm.Submit({kPicture});
  ASSERT_EQ(farm.Run(/*time_limit=*/20), "");
  ASSERT_EQ(farm.poisons.size(), 1);
  EXPECT_TRUE(Overlap(farm.poisons[0].task.tile, kDeadly));
  EXPECT_EQ(farm.deaths, 3);
}

// Keeps a worker in the farm: a new one joins within `seconds` of each death.
void KeepRestarting(Simulation& farm, WorkerId id, double seconds,
                    const SimulatedWorker& worker = {}) {
  farm.Join(id, worker);
  farm.At(farm.now() + seconds,
          [=, &farm] { KeepRestarting(farm, id, seconds, worker); });
}

TEST(SchedulerTest, LongTilesOutlastWorkersThatKeepDyingByChance) {
  for (int seed = 0; seed < 5; ++seed) {
    Dice dice(seed);
    // A tile takes 2 s, and a worker lives for 8 s on average.
    Simulation farm(EvenCost(384));
    for (WorkerId id = 0; id < 4; ++id) KeepRestarting(farm, id, 1);
    for (int death = 0; death < 100; ++death) {
      farm.At(dice.Upto(200) + dice.Upto(0.2),
              [&] { farm.Kill(dice.Below(4), 0.01); });
    }
    farm.Submit({kPicture});
    ASSERT_EQ(farm.Run(/*time_limit=*/400), "") << "seed " << seed;
    EXPECT_EQ(farm.finished_frames, 1) << "seed " << seed;
  }
}

TEST(SchedulerTest, SceneThatKillsEveryWorkerAgainAndAgainIsStopped) {
  Simulation farm(EvenCost(384));
  farm.kills = [](const Task&) { return true; };
  for (WorkerId id = 0; id < 4; ++id) {
    KeepRestarting(farm, id, 1, {.speed = 1 + id / 3.0});
  }
  farm.Submit({{0, 0, 256, 128}});
  ASSERT_EQ(farm.Run(/*time_limit=*/300), "");
  EXPECT_EQ(farm.poisons.size(), 1);
}

TEST(SchedulerTest, DeadlyTileIsFoundInAFarmThatRestartsItsWorkers) {
  Simulation farm(EvenCost(100));
  farm.kills = [](const Task& task) {
    return Overlap(task.tile, {500, 100, 1, 1});
  };
  for (WorkerId id = 0; id < 4; ++id) KeepRestarting(farm, id, 1);
  farm.Submit({kPicture});
  ASSERT_EQ(farm.Run(/*time_limit=*/60), "");
  EXPECT_EQ(farm.poisons.size(), 1);
  EXPECT_LE(farm.deaths, 6);
}

TEST(SchedulerTest, StoppingAllWorkersAtOnceBlamesNoTile) {
  Simulation farm(EvenCost(10));
  for (WorkerId id = 0; id < 20; ++id) {
    farm.Join(id, {});
    farm.At(0.45 + id * 0.005, [&farm, id] { farm.Kill(id, 0); });
  }
  farm.At(3, [&] { farm.Join(20, {}); });
  farm.Submit({kPicture});
  EXPECT_EQ(farm.Run(/*time_limit=*/20), "");
  EXPECT_EQ(farm.finished_frames, 1);
}

class OneTileTest : public testing::Test {
 protected:
  OneTileTest() { scheduler_.AddFrame(1, {{}, {{0, 0, 64, 64}}, 64}); }

  AttemptId AssignTo(WorkerId worker) {
    scheduler_.Join(worker, Pace(1, /*remote=*/true));
    const std::vector<Command> commands = scheduler_.Plan(now_ += 10);
    EXPECT_EQ(commands.size(), 1);
    return commands.empty() ? 0 : commands[0].attempt;
  }

  Scheduler scheduler_;
  double now_ = 0;
};

TEST_F(OneTileTest, FirstResultWinsAndTheOtherAttemptIsRecalled) {
  const AttemptId slow = AssignTo(0);
  const AttemptId fast = AssignTo(1);
  EXPECT_FALSE(scheduler_.FindAttempt(0, fast));
  EXPECT_EQ(scheduler_.Complete(fast, 1, now_).size(), 1);
  EXPECT_FALSE(scheduler_.FindAttempt(0, slow));
  EXPECT_TRUE(scheduler_.Finished(1));
  const std::vector<Command> commands = scheduler_.Plan(now_);
  ASSERT_EQ(commands.size(), 1);
  EXPECT_EQ(commands[0].kind, Command::Kind::kCancel);
  EXPECT_EQ(commands[0].attempt, slow);
}

TEST_F(OneTileTest, BrokenConnectionsAreNoDeaths) {
  for (int i = 0; i < 10; ++i) {
    AssignTo(0);
    scheduler_.Leave(0, /*may_have_died=*/true, now_);
    scheduler_.Acquit(0);
  }
  AssignTo(0);
  EXPECT_TRUE(scheduler_.TakePoisons().empty());
}

TEST_F(OneTileTest, TileThatHasLeftNoWorkerIsTheSuspect) {
  for (WorkerId id = 0; id < 2; ++id) {
    EXPECT_FALSE(scheduler_.ChiefSuspect(1));
    AssignTo(id);
    scheduler_.Leave(id, /*may_have_died=*/true, now_ += 1);
  }
  EXPECT_EQ(scheduler_.ChiefSuspect(1).value_or(Poison()).victims, 2);
}

TEST_F(OneTileTest, SecondNamedCrashConvicts) {
  const AttemptId first = AssignTo(0);
  const AttemptId second = AssignTo(1);
  AssignTo(2);
  scheduler_.Blame(0, first);
  EXPECT_TRUE(scheduler_.TakePoisons().empty());
  scheduler_.Blame(1, second);
  EXPECT_EQ(scheduler_.TakePoisons().size(), 1);
}

TEST(RectsTest, SubtractJoinsWhatLiesBelowEachOther) {
  const std::vector<Rect> holes = {
      {0, 0, 10, 5}, {0, 5, 10, 5}, {90, 90, 50, 50}};
  const std::vector<Rect> rest = {
      {10, 0, 90, 10}, {0, 10, 100, 80}, {0, 90, 90, 10}};
  EXPECT_EQ(Subtract({0, 0, 100, 100}, holes), rest);
}

TEST(TaskQueueTest, TilesKeepSidesThatAreMultiplesOfEight) {
  TaskQueue queue({}, {{0, 0, 800, 600}}, 0);
  for (uint64_t area = 100; !queue.Empty(); area = area * 7 % 20011) {
    const Rect tile = queue.Take(area).tile;
    EXPECT_EQ((tile.left | tile.top | tile.width | tile.height) % 8, 0);
  }
}

}  // namespace
}  // namespace tileray
