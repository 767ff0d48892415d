#include "coordinator/run/scene_queue.h"

#include <utility>

#include "common/system/machine.h"
#include "coordinator/run/frame_files.h"
#include "coordinator/run/light_files.h"
#include "coordinator/statements/parse_scene.h"

namespace tileray {

SceneQueue::SceneQueue(std::span<const FramePlan> plans, int most_at_once,
                       Console& console, Progress& progress, FileView& view,
                       PendingFiles& pending, const WatchParts* watch)
    : plans_(plans),
      most_at_once_(most_at_once),
      console_(console),
      progress_(progress),
      view_(view),
      pending_(pending),
      watch_(watch) {}

absl::StatusOr<ParsedScene> SceneQueue::Parse(size_t index) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] {
    return !parsing_in_turn_ && parsing_ahead_ < most_at_once_;
  });
  const uint64_t writes_before = possible_writes_;
  Attempt attempt;
  if (plans_.size() > 1 && !frames_write_files_) {
    ++parsing_ahead_;
    lock.unlock();
    attempt = ParseAhead(index);
    lock.lock();
    --parsing_ahead_;
    changed_.notify_all();
  }

  changed_.wait(lock, [&] { return turn_ == index; });
  if (!attempt.result.ok() || possible_writes_ != writes_before) {
    parsing_in_turn_ = true;
    changed_.wait(lock, [&] { return parsing_ahead_ == 0; });
    lock.unlock();
    attempt = Attempt();
    attempt.result = ParseInTurn(index);
    lock.lock();
    parsing_in_turn_ = false;
    const bool wrote =
        attempt.result.ok() && !attempt.result->files_written.empty();
    const bool saves =
        attempt.result.ok() && !attempt.result->photon_save_path.empty();
    if (wrote || saves || !attempt.result.ok()) ++possible_writes_;
    frames_write_files_ |= wrote;
  }
  for (const auto& [stream, text] : attempt.messages)
    console_.Write(stream, text);
  pending_.MarkParsed(index, attempt.result.ok()
                                 ? LightFilesOf(plans_[index], *attempt.result)
                                 : std::vector<LightFile>());
  ++turn_;
  changed_.notify_all();
  return std::move(attempt.result);
}

ParseOptions SceneQueue::OptionsFor(size_t index) {
  const FramePlan& plan = plans_[index];
  ParseOptions options = plan.ForParser();
  if (plan.animated) {
    const std::lock_guard lock(mutex_);
    options.scene_path =
        scene_paths_.emplace(plan.options, options.scene_path).first->second;
  }
  const RadiosityCacheOptions& cache = plan.options->radiosity_cache;
  if (cache.load) options.radiosity_load_path = RadiosityFileOf(plan);
  options.radiosity_may_be_absent = cache.save;
  return options;
}

SceneQueue::Attempt SceneQueue::ParseAhead(size_t index) {
  Attempt attempt;
  ParseOptions options = OptionsFor(index);
  options.rights.writable_folders.clear();
  options.debug = [&](std::string_view text) {
    attempt.messages.emplace_back(Stream::kDebug, text);
  };
  options.warning = [&](std::string_view text) {
    attempt.messages.emplace_back(Stream::kWarning, std::string(text) + '\n');
  };
  FrameFiles files(view_, pending_, index, /*in_turn=*/false);
  options.files = &files;
  attempt.result = ParseWithProgress(index, std::move(options));
  return files.was_too_early() ? Attempt() : std::move(attempt);
}

absl::StatusOr<ParsedScene> SceneQueue::ParseInTurn(size_t index) {
  ParseOptions options = OptionsFor(index);
  options.debug = [&](std::string_view text) {
    console_.Write(Stream::kDebug, text);
  };
  options.warning = [&](std::string_view text) {
    console_.Say(Stream::kWarning, text);
  };
  FrameFiles files(view_, pending_, index, /*in_turn=*/true);
  options.files = &files;
  absl::StatusOr<ParsedScene> parsed =
      ParseWithProgress(index, std::move(options));
  absl::Status ended = files.EndWrites();
  if (parsed.ok() && !ended.ok()) return ended;
  return parsed;
}

absl::StatusOr<ParsedScene> SceneQueue::ParseWithProgress(
    size_t index, ParseOptions options) {
  options.on_long_parse = [&](const std::string& where) {
    progress_.SetParsing(index, where);
    return IsAboutToRunOutOfMemory()
               ? absl::ResourceExhaustedError(kOutOfMemory)
               : absl::OkStatus();
  };
  absl::StatusOr<ParsedScene> parsed =
      ParseUnderWatch(std::move(options), watch_);
  progress_.SetParsing(index, "");
  return parsed;
}

}  // namespace tileray
