// Prints the cluster's figures as a Markdown table. Run it on a quiet machine,
// through scripts/benchmark-cluster.
//
//   cluster_benchmark SCENES_FOLDER
//   [pair|many|thousand|passes|stall|feed|start]...

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <numeric>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "common/system/machine.h"
#include "tests/cluster/benchmark/recording.h"
#include "tests/cluster/benchmark/stand_ins.h"
#include "tests/cluster/rig/proxy.h"
#include "tests/support/process.h"
#include "tests/support/scratch_folder.h"

namespace tileray {
namespace {

using Words = std::vector<std::string>;

struct Timing {
  double wall = 0;  // From start to exit.
  double cpu = 0;   // Of the coordinator.
};

// Equal stand-ins, for a scene that takes no time to load.
StandIns::Options Plain(size_t workers, double pixels_per_second) {
  return {
      std::vector<double>(workers, 1), [](uint32_t) { return 0.0; },
      [=](const Task& task) { return task.tile.Area() / pixels_per_second; },
      [](const Task& task) { return std::string(3 * task.tile.Area(), 'x'); }};
}

class Benchmark {
 public:
  explicit Benchmark(const std::filesystem::path& scenes)
      : sphereflake_(scenes / "basic/sphereflake.pov"),
        trivial_(folder_.Write("trivial.pov",
                               "light_source { -9 * z rgb 1 }\n"
                               "sphere { 3 * z, 1 pigment { rgb 1 } }\n")) {}

  bool all_met() const { return all_met_; }

  void TwoRealWorkers() {
    // Sized so that one thread takes about 6 s.
    const auto flake = [&](double width) -> Words {
      return {sphereflake_, absl::StrCat(std::lround(width)),
              absl::StrCat(std::lround(width * 0.75)), "--antialias",
              "--threads=1"};
    };
    double width = 800;
    for (const double seconds : {2.0, 6.0, 6.5}) {
      width *= std::sqrt(seconds / Render(flake(width), "").cpu);
    }
    const Words scene = flake(width);

    // The best of two rounds, each of which runs every case.
    std::array<double, 6> best;
    best.fill(INFINITY);
    auto& [local, one, two, delayed, killed, frozen] = best;
    const auto keep = [](double& least, double seconds) {
      least = std::min(least, seconds);
    };
    for (int round = 0; round < 2; ++round) {
      keep(local, Render(scene, "").wall);
      keep(one, Render(scene, WorkerProcess().address()).wall);
      const WorkerProcess far;
      const Proxy proxy(far.address(), {.delay_seconds = 0.025});
      keep(delayed, Render(scene, proxy.address()).wall);
      keep(two, OnTwo(scene, 0, 0));
      keep(killed, OnTwo(scene, SIGKILL, two / 2) + two / 2);
      keep(frozen, OnTwo(scene, SIGSTOP, two / 2) + two / 2);
    }

    Row(absl::StrFormat("Two one-thread workers against one (%.2f s, %.2f s)",
                        two, one),
        "%.1f%% efficient", 100 * one / two / 2, "93%", one / two / 2 >= 0.93);
    Row(absl::StrFormat("One worker against a thread in-process (%.2f s)",
                        local),
        "%+.1f%% wall time", 100 * (one / local - 1), "+5%",
        one <= 1.05 * local);
    Row("50 ms round trip to the worker", "%+.1f%% wall time",
        100 * (delayed / one - 1), "+10%", delayed <= 1.1 * one);
    // Ideally two workers do one's work until the fault, and the survivor the
    // rest, so that the time to the fault and the whole time add up to one's.
    Row("One of two workers killed half-way", "%+.2f s on the ideal",
        killed - one, "+1 s", killed - one <= 1);
    Row("One of two workers frozen half-way", "%+.2f s on the ideal",
        frozen - one, "+1 s", frozen - one <= 1);
  }

  // Each worker has as many pixels in both.
  void ManyStandIns() {
    Replay(sphereflake_, 3840, 2160, 256, /*ideal_seconds=*/10, /*bar=*/90);
  }
  void ThousandStandIns() {
    Replay(sphereflake_, 7680, 4320, 1000, /*ideal_seconds=*/30, /*bar=*/92);
  }

  // Needs Debian's povray-examples.
  void ManyStandInsWithPasses() {
    Replay("/usr/share/doc/povray/examples/radiosity/cornell.pov", 3840, 2880,
           256, /*ideal_seconds=*/30, /*bar=*/85);
  }

  // Needs root, to freeze a file system of its own.
  void StallTheDisk() {
    StandIns stand_ins(Plain(4, /*pixels_per_second=*/2.5e6));
    Shell(
        "truncate -s 500M image; mkfs.ext4 -q image; mkdir disk; mount -o loop "
        "image disk");
    double frozen_at = 0;
    Render({trivial_, "8000", "6000", "--output=disk/out.ppm"},
           stand_ins.addresses(), [&] {
             Shell("sleep 1; fsfreeze --freeze disk");
             frozen_at = SteadySeconds();
             Shell("sleep 2; fsfreeze --unfreeze disk");
           });
    Shell("umount disk");
    const double idle = stand_ins.LongestIdle(frozen_at, frozen_at + 2.5);
    Row("The output's disk stalls for 2 s, at 10M pixels a second",
        "no worker waits over %.1f ms for a tile", 1000 * idle, "20 ms",
        idle <= 0.02);
  }

  // Eight workers are asked to pack their tiles, and four are not.
  void FeedTheCoordinator() {
    const Recording recording(sphereflake_, 1024, 1024);
    for (const size_t workers : {4, 8}) {
      StandIns::Options options =
          Plain(workers, /*pixels_per_second=*/INFINITY);
      options.result = [&](Task task) {
        task.tile.left =
            std::min(task.tile.left % 1024, 1024 - task.tile.width);
        task.tile.top = std::min(task.tile.top % 1024, 1024 - task.tile.height);
        return recording.Result(task);
      };
      const StandIns stand_ins(options);
      const double millions =
          16000 * 12000 / 1e6 /
          Render({trivial_, "16000", "12000"}, stand_ins.addresses()).cpu;
      Row(absl::StrCat("The coordinator alone, as PPM, fed with ",
                       workers == 4 ? "plain" : "packed", " tiles"),
          "%.0fM pixels for each second of CPU", millions,
          workers == 4 ? "100M" : "", workers != 4 || millions >= 100);
    }
  }

  void StartToExit() {
    const std::string key = "--key=" + folder_ / "key";
    Process({BuiltProgram("tileray"), "keygen", key}).Wait();
    for (const std::string& flag : {std::string("--key="), key}) {
      const WorkerProcess worker({flag});
      std::array<double, 15> times;
      for (double& time : times) {
        time = Render({trivial_, "160", "120", flag}, worker.address()).wall;
      }
      std::ranges::sort(times);
      const double median = times[times.size() / 2];
      Row(absl::StrCat("A trivial scene through a waiting worker, ",
                       flag == key ? "in TLS" : "with no key"),
          "%.0f ms", 1000 * median, "50 ms", median <= 0.05);
    }
  }

 private:
  // Stand-ins replay a render, whose tasks are scaled to take them that long.
  void Replay(const std::string& scene, uint32_t width, uint32_t height,
              size_t workers, double ideal_seconds, int bar) {
    const Recording recording(scene, width, height);
    std::vector<double> speeds(workers);
    for (size_t i = 0; i < speeds.size(); ++i) {
      speeds[i] = std::exp2(i * 7 % 17 / 8.0 - 1);  // From 0.5 to 2.
    }
    const double scale = ideal_seconds *
                         std::reduce(speeds.begin(), speeds.end()) /
                         recording.TotalSeconds();
    const StandIns stand_ins(
        {speeds, std::bind_front(&Recording::LoadingSeconds, &recording),
         [&](const Task& task) { return scale * recording.Seconds(task); },
         std::bind_front(&Recording::Result, &recording)});
    const Timing time = Render(
        {scene, absl::StrCat(width), absl::StrCat(height), "--antialias"},
        stand_ins.addresses());
    if (!folder_.Read("out.ppm").ends_with(recording.picture())) {
      Fail("the stand-ins' picture is wrong");
    }
    const double efficiency = 100 * ideal_seconds / time.wall;
    Row(absl::StrFormat(
            "%d stand-ins, `%s` (%.2f s, of which %.2f s coordinator's CPU)",
            workers, std::filesystem::path(scene).filename().string(),
            time.wall, time.cpu),
        "%.1f%% efficient", efficiency, absl::StrCat(bar, "%"),
        efficiency >= bar);
  }

  void Shell(const std::string& script) {
    Process shell({"/bin/sh", "-ec", script}, {folder_.path()});
    if (shell.Wait() != 0) Fail(shell.err());
  }

  Timing Render(
      Words words, const std::string& workers,
      const std::function<void()>& meanwhile = [] {}) {
    std::filesystem::remove(folder_ / "out.ppm");
    words.insert(words.begin(), BuiltProgram("tileray"));
    words.insert(words.begin() + 1,
                 {"--output=out.ppm", "--workers=" + workers});
    const double start = SteadySeconds();
    Process render(words, {folder_.path()});
    meanwhile();
    if (render.Wait() != 0) Fail(render.err());
    return {SteadySeconds() - start, render.cpu_seconds()};
  }

  double OnTwo(const Words& scene, int signal, double after) {
    const WorkerProcess first;
    const WorkerProcess second;
    const auto strike = [&] {
      std::this_thread::sleep_for(std::chrono::duration<double>(after));
      second.Signal(signal);
    };
    return Render(scene, first.address() + "," + second.address(), strike).wall;
  }

  void Row(const std::string& name, const absl::FormatSpec<double>& format,
           double figure, const std::string& bar, bool met) {
    absl::PrintF("| %s | %s | %s%s |\n", name, absl::StrFormat(format, figure),
                 bar, met ? "" : " (missed)");
    std::fflush(stdout);
    all_met_ &= met;
  }

  [[noreturn]] void Fail(const std::string& why) {
    std::fprintf(stderr, "%s\n", why.c_str());
    std::filesystem::remove_all(folder_.path());
    std::_Exit(1);
  }

  const ScratchFolder folder_;
  const std::string sphereflake_;
  const std::string trivial_;
  bool all_met_ = true;
};

}  // namespace
}  // namespace tileray

int main(int argc, char** argv) {
  using tileray::Benchmark;
  if (argc < 2) return 2;
  Benchmark benchmark(std::filesystem::absolute(argv[1]));
  const tileray::Words chosen(argv + 2, argv + argc);
  std::puts("| Case | Measured | Bar |\n|---|---|---|");
  for (const auto& [name, run] :
       {std::pair("pair", &Benchmark::TwoRealWorkers),
        {"many", &Benchmark::ManyStandIns},
        {"thousand", &Benchmark::ThousandStandIns},
        {"passes", &Benchmark::ManyStandInsWithPasses},
        {"stall", &Benchmark::StallTheDisk},
        {"feed", &Benchmark::FeedTheCoordinator},
        {"start", &Benchmark::StartToExit}}) {
    if (chosen.empty() || std::ranges::count(chosen, name) != 0) {
      (benchmark.*run)();
    }
  }
  return benchmark.all_met() ? 0 : 1;
}
