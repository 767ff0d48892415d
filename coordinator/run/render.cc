#include "coordinator/run/render.h"

#include <filesystem>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "common/system/machine.h"
#include "coordinator/output/movie.h"

namespace tileray {
namespace {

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

// What they have done since `before`.
std::vector<WorkerSnapshot> WorkSince(const std::vector<WorkerSnapshot>& before,
                                      std::vector<WorkerSnapshot> workers) {
  for (size_t i = 0; i < before.size(); ++i) {
    workers[i].tiles -= before[i].tiles;
    workers[i].pixels -= before[i].pixels;
    workers[i].rays -= before[i].rays;
    workers[i].busy_seconds -= before[i].busy_seconds;
    workers[i].scene_bytes -= before[i].scene_bytes;
  }
  return workers;
}

// Apart from its pictures, and the files that its scenes write.
std::vector<std::string> FilesWrittenBy(const RunOptions& options) {
  std::vector<std::string> files = {options.report, options.tile_map,
                                    options.movie};
  for (const RenderOptions& render : options.renders) {
    files.push_back(render.create_ini);
    for (const StreamOptions::Target& target : render.streams.targets) {
      files.push_back(target.file);
    }
  }
  std::erase(files, "");
  return files;
}

}  // namespace

Render::Render(Session& session, const RunOptions& options,
               std::vector<FramePlan> plans, double start,
               const WatchParts* watch)
    : session_(session),
      console_(session.console()),
      options_(options),
      plans_(std::move(plans)),
      start_(start),
      watch_(watch),
      workers_at_start_(session.farm().Workers()) {}

absl::Status Render::Begin(std::function<void()> on_end) {
  if (watch_ != nullptr) {
    for (const std::string& file : FilesWrittenBy(options_)) {
      watch_->files.Ignore(file);
    }
  }
  if (absl::Status status = PrepareFiles(); !status.ok()) return status;
  if (!options_.tile_map.empty()) tile_map_.emplace(plans_.back().settings);
  session_.progress().Restart(plans_.size(), PixelsOf(plans_));
  if (LiveView* view = session_.view()) view->PlanFrames(plans_);
  pipeline_.emplace(RunParts{.plans = plans_,
                             .farm = session_.farm(),
                             .console = console_,
                             .progress = session_.progress(),
                             .view = session_.view(),
                             .tile_map = tile_map_ ? &*tile_map_ : nullptr,
                             .watch = watch_,
                             .threads = ThreadsOf(options_)},
                    std::move(on_end));
  return absl::OkStatus();
}

// Whatever cannot be written should be found before the render.
absl::Status Render::PrepareFiles() {
  absl::Status status;
  if (!options_.movie.empty()) {
    status.Update(PrepareMovie(
        options_.movie, std::filesystem::path(plans_[0].output).parent_path()));
  }
  status.Update(CheckWritable(options_.report));
  status.Update(CheckWritable(options_.tile_map));
  for (const FramePlan& plan : plans_) {
    if (status.ok()) status = CheckWritable(plan.output);
    if (status.ok()) status = CheckWritable(plan.depth_output);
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

bool Render::Conclude() {
  const bool succeeded =
      !IsOvertaken(watch_) && WriteResults(pipeline_->TakeReport());
  // A dropped parse may have left a file half written. Like a rerun after
  // Ctrl-C, every render until one succeeds must start from what it found.
  if (succeeded || watch_ == nullptr) pipeline_->Conclude(succeeded);
  return succeeded;
}

bool Render::WriteResults(Report report) {
  bool succeeded = report.failures.empty();
  if (succeeded && options_.renders.front().streams.verbose)
    session_.ShowProgress();
  if (succeeded && !options_.movie.empty()) {
    succeeded = session_.Succeeded(MakeMovie(MovieOf(options_, plans_)));
  }
  if (succeeded && tile_map_) {
    succeeded = session_.Succeeded(tile_map_->WritePng(options_.tile_map));
  }
  const FramePlan& first = plans_.front();
  report.scene = first.options->parse.scene_path;
  report.output = options_.movie.empty() ? first.output : options_.movie;
  report.width = first.settings.width;
  report.height = first.settings.height;
  report.workers = WorkSince(workers_at_start_, session_.farm().Workers());
  report.total_seconds = SteadySeconds() - start_;
  if (!options_.report.empty()) {
    succeeded &=
        session_.Succeeded(WriteWholeFile(options_.report, ToJson(report)));
  }
  if (succeeded) console_.Say(Stream::kStatistic, ClosingLine(report));
  if (plans_.size() > 1) ListFailures(report);
  return session_.Succeeded(console_.FileStatus()) && succeeded;
}

std::string Render::ClosingLine(const Report& report) const {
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

void Render::ListFailures(const Report& report) {
  if (report.failures.empty()) return;
  std::string list = absl::StrFormat("tileray: %d of %d frames failed",
                                     report.failures.size(), plans_.size());
  const size_t untried = plans_.size() - report.failures.size() -
                         report.frames_rendered - report.frames_skipped;
  if (untried > 0) absl::StrAppend(&list, ", and ", untried, " were not begun");
  list += ":";
  for (const FrameFailure& failure : report.failures) {
    absl::StrAppend(&list, "\n  ", failure.name, ": ",
                    failure.message.substr(0, failure.message.find('\n')));
  }
  console_.Say(Stream::kFatal, list);
}

}  // namespace tileray
