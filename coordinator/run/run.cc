#include "coordinator/run/run.h"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "common/system/machine.h"
#include "coordinator/options/frame_plan.h"
#include "coordinator/output/movie.h"
#include "coordinator/run/alarm.h"
#include "coordinator/run/camera_size.h"
#include "coordinator/run/check.h"
#include "coordinator/run/pipeline.h"

namespace tileray {
namespace {

constexpr int kFailed = 1;
constexpr int kWrongCall = 2;
constexpr int kPovRayInterrupted = 2;
constexpr std::chrono::milliseconds kProgressInterval(200);

std::string Count(size_t count, const char* noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

std::string DescribeWorkers(const std::vector<WorkerSnapshot>& workers) {
  size_t used = 0;
  size_t threads = 0;
  bool remote = false;
  for (const WorkerSnapshot& worker : workers) {
    if (worker.tiles == 0) continue;
    ++used;
    threads += worker.threads;
    remote |= worker.address != "local";
  }
  if (used == 0) return "";
  if (!remote) return " on " + Count(threads, "local thread");
  return absl::StrCat(" on ", Count(used, "worker"), " (",
                      Count(threads, "thread"), ")");
}

uint64_t PixelsOf(const std::vector<FramePlan>& plans) {
  uint64_t pixels = 0;
  for (const FramePlan& plan : plans) pixels += plan.region.Area();
  return pixels;
}

int ThreadsOf(const RunOptions& options) {
  return options.farm.threads != 0 ? options.farm.threads
                                   : DefaultThreadCount();
}

Movie MovieOf(const RunOptions& options, const std::vector<FramePlan>& plans) {
  Movie movie = {.path = options.movie,
                 .frames_per_second = options.frames_per_second,
                 .gamma = plans[0].settings.file_gamma};
  for (const FramePlan& plan : plans) {
    movie.frames.push_back(plan.output);
    movie.alpha |= plan.format.alpha;
  }
  return movie;
}

class Run {
 public:
  Run(const RunOptions& options, std::vector<FramePlan> plans, double start)
      : options_(options),
        plans_(std::move(plans)),
        start_(start),
        console_(
            options.renders.front().streams,
            !options.as_povray &&
                std::ranges::all_of(plans_, IsReplaceable, &FramePlan::output)),
        progress_(plans_.size(), PixelsOf(plans_)) {}

  int RenderAndExit() {
    FarmOptions farm_options = options_.farm;
    farm_options.notify = [this](const std::string& line) {
      console_.Say(Stream::kWarning, "tileray: " + line);
    };
    farm_options.scene_name =
        std::filesystem::path(plans_[0].options->parse.scene_path).filename();
    farm_options.progress = [this] {
      return progress_.State(SteadySeconds()).FractionDone();
    };
    farm_options.on_cancel = [this](const std::string& who) {
      console_.Say(Stream::kFatal, "tileray: cancelled by " + who);
      cancelled_ = true;
      RingAlarm();
    };
    absl::StatusOr<std::unique_ptr<Farm>> farm = Farm::Start(farm_options);
    if (absl::IsInvalidArgument(farm.status())) {
      return RefuseCall(farm.status(), options_.as_povray);
    }
    if (!Succeeded(farm.status())) return kFailed;
    farm_ = *std::move(farm);
    if (!Succeeded(PrepareFiles()) || !Succeeded(StartView())) return kFailed;
    if (!options_.tile_map.empty()) tile_map_.emplace(plans_.back().settings);

    CatchInterruptions();
    Pipeline pipeline({.plans = plans_,
                       .farm = *farm_,
                       .console = console_,
                       .progress = progress_,
                       .view = view_.get(),
                       .tile_map = tile_map_ ? &*tile_map_ : nullptr,
                       .threads = ThreadsOf(options_)},
                      RingAlarm);
    while (!cancelled_ && !AwaitAlarm(kProgressInterval)) ShowProgress();
    if (cancelled_) {
      pipeline.Suspend();
      std::_Exit(kFailed);
    }
    if (Interruption() != 0) ExitInterrupted(pipeline);
    StopCatchingInterruptions();
    const bool succeeded = Conclude(pipeline.TakeReport());
    pipeline.Conclude(succeeded);
    std::_Exit(succeeded ? EXIT_SUCCESS : kFailed);
  }

 private:
  bool Succeeded(const absl::Status& status) {
    if (!status.ok()) {
      console_.Say(Stream::kFatal, absl::StrCat("tileray: ", status.message()));
    }
    return status.ok();
  }

  void ShowProgress() {
    console_.ShowProgress(progress_.State(SteadySeconds()));
  }

  // Whatever cannot be written should be found before the render.
  absl::Status PrepareFiles() {
    absl::Status status = console_.OpenFiles();
    if (!options_.movie.empty()) {
      status.Update(
          PrepareMovie(options_.movie,
                       std::filesystem::path(plans_[0].output).parent_path()));
    }
    status.Update(CheckWritable(options_.report));
    status.Update(CheckWritable(options_.tile_map));
    for (const FramePlan& plan : plans_) {
      if (status.ok()) status = CheckWritable(plan.output);
    }
    for (const RenderOptions& render : options_.renders) {
      for (const std::string& warning : render.warnings) {
        console_.Say(Stream::kWarning, "tileray: " + warning);
      }
      if (status.ok() && !render.create_ini.empty()) {
        status = WriteWholeFile(render.create_ini, render.as_ini);
      }
    }
    return status;
  }

  absl::Status StartView() {
    if (!options_.view) return absl::OkStatus();
    absl::StatusOr<std::unique_ptr<LiveView>> view =
        LiveView::Start(options_.view_port, *farm_, progress_);
    if (!view.ok()) return view.status();
    view_ = *std::move(view);
    console_.SayPrivately("live view at " + view_->Address());
    return absl::OkStatus();
  }

  [[noreturn]] void ExitInterrupted(Pipeline& pipeline) {
    const std::string parsing = progress_.State(SteadySeconds()).parsing;
    console_.Say(
        Stream::kFatal,
        absl::StrCat("tileray: interrupted",
                     parsing.empty() ? "" : " while parsing ", parsing));
    pipeline.Suspend();
    if (options_.as_povray) std::_Exit(kPovRayInterrupted);
    // A shell stops its own loop only for a program that died of the signal.
    StopCatchingInterruptions();
    std::raise(Interruption());
    std::_Exit(128 + Interruption());
  }

  bool Conclude(Report report) {
    bool succeeded = report.failures.empty();
    if (succeeded && options_.renders.front().streams.verbose) ShowProgress();
    if (view_ != nullptr) view_->End();
    if (succeeded && !options_.movie.empty()) {
      succeeded = Succeeded(MakeMovie(MovieOf(options_, plans_)));
    }
    if (succeeded && tile_map_) {
      succeeded = Succeeded(tile_map_->WritePng(options_.tile_map));
    }
    const FramePlan& first = plans_.front();
    report.scene = first.options->parse.scene_path;
    report.output = options_.movie.empty() ? first.output : options_.movie;
    report.width = first.settings.width;
    report.height = first.settings.height;
    report.workers = farm_->Workers();
    report.total_seconds = SteadySeconds() - start_;
    if (!options_.report.empty()) {
      succeeded &= Succeeded(WriteWholeFile(options_.report, ToJson(report)));
    }
    if (succeeded) console_.Say(Stream::kStatistic, ClosingLine(report));
    if (plans_.size() > 1) ListFailures(report);
    return Succeeded(console_.FileStatus()) && succeeded;
  }

  std::string ClosingLine(const Report& report) const {
    std::string files = report.output;
    std::string what = absl::StrCat(report.width, "x", report.height);
    if (!IsReplaceable(files)) {
      files = report.scene;
    } else if (plans_.size() > 1 && options_.movie.empty()) {
      absl::StrAppend(&files, " to ", plans_.back().output);
    }
    if (plans_.size() > 1) what = Count(plans_.size(), "frame");
    if (report.frames_skipped > 0) {
      absl::StrAppend(&what, " (", report.frames_skipped, " already done)");
    }
    return absl::StrCat(files, ": ", what, " in ",
                        FormatDuration(report.total_seconds),
                        DescribeWorkers(report.workers));
  }

  void ListFailures(const Report& report) {
    if (report.failures.empty()) return;
    std::string list = absl::StrFormat("tileray: %d of %d frames failed",
                                       report.failures.size(), plans_.size());
    const size_t untried = plans_.size() - report.failures.size() -
                           report.frames_rendered - report.frames_skipped;
    if (untried > 0)
      absl::StrAppend(&list, ", and ", untried, " were not begun");
    list += ":";
    for (const FrameFailure& failure : report.failures) {
      absl::StrAppend(&list, "\n  ", failure.name, ": ",
                      failure.message.substr(0, failure.message.find('\n')));
    }
    console_.Say(Stream::kFatal, list);
  }

  const RunOptions& options_;
  const std::vector<FramePlan> plans_;
  const double start_;
  Console console_;
  Progress progress_;
  std::atomic<bool> cancelled_ = false;
  std::unique_ptr<Farm> farm_;
  std::unique_ptr<LiveView> view_;
  std::optional<TileMap> tile_map_;
};

}  // namespace

int RefuseCall(const absl::Status& status, bool as_povray) {
  Console({}, false).Say(
      Stream::kFatal,
      absl::StrCat("tileray: ", status.message(), "\nSee `tileray ",
                   as_povray ? "povray " : "", "--help`."));
  return as_povray ? kFailed : kWrongCall;
}

int RenderAndExit(RunOptions options) {
  const double start = SteadySeconds();
  if (const absl::Status status = FitSizesToCameras(options); !status.ok()) {
    Console({}, false).Say(Stream::kFatal, std::string(status.message()));
    return kFailed;
  }
  absl::StatusOr<std::vector<FramePlan>> plans = PlanFrames(options);
  if (!plans.ok()) return RefuseCall(plans.status(), options.as_povray);
  if (options.action == RunOptions::Action::kCheck) {
    return CheckFrames(*std::move(plans), ThreadsOf(options)) ? EXIT_SUCCESS
                                                              : kFailed;
  }
  return Run(options, *std::move(plans), start).RenderAndExit();
}

}  // namespace tileray
