#include "coordinator/run/pending_files.h"

#include <filesystem>

#include "absl/strings/ascii.h"

namespace tileray {
namespace {

// A scene may name a file without its folder or extension, or in another case.
std::string StemOf(std::string_view name) {
  std::filesystem::path file = name.substr(name.find_last_of("/\\") + 1);
  if (FileTypeOfExtension(file.extension())) file.replace_extension();
  return absl::AsciiStrToLower(file.string());
}

}  // namespace

PendingFiles::PendingFiles(std::span<const FramePlan> plans) : plans_(plans) {
  for (size_t i = 0; i < plans.size(); ++i) {
    writers_.emplace(StemOf(plans[i].output), i);
    if (!plans[i].depth_output.empty()) {
      writers_.emplace(StemOf(plans[i].depth_output), i);
    }
    if (plans[i].options->radiosity_cache.save) {
      writers_.emplace(StemOf(RadiosityFileOf(plans[i])), i);
    }
  }
}

void PendingFiles::MarkParsed(size_t frame, std::span<const LightFile> files) {
  const std::lock_guard lock(mutex_);
  for (const LightFile& file : files) {
    writers_.emplace(StemOf(file.path), frame);
    light_files_[frame].push_back(file);
    if (light_files_.contains(frame - 1))
      replaced_.emplace(frame - 1, file.path);
  }
  first_unparsed_ = frame + 1;
  changed_.notify_all();
}

void PendingFiles::MarkEnded(size_t frame) {
  const std::lock_guard lock(mutex_);
  writers_.erase({StemOf(plans_[frame].output), frame});
  writers_.erase({StemOf(plans_[frame].depth_output), frame});
  writers_.erase({StemOf(RadiosityFileOf(plans_[frame])), frame});
  if (const auto files = light_files_.extract(frame)) {
    for (const LightFile& file : files.mapped()) {
      writers_.erase({StemOf(file.path), frame});
    }
  }
  std::erase_if(replaced_,
                [&](const auto& file) { return file.first == frame; });
  ended_early_.insert(frame);
  while (ended_early_.erase(first_unended_) != 0) ++first_unended_;
  changed_.notify_all();
}

void PendingFiles::GiveUp() {
  const std::lock_guard lock(mutex_);
  given_up_ = true;
  changed_.notify_all();
}

bool PendingFiles::IsPending(std::string_view name, size_t frame) const {
  const std::string stem = StemOf(name);
  const std::lock_guard lock(mutex_);
  return HasEarlierWriter(stem, frame);
}

void PendingFiles::Await(std::string_view name, size_t frame) {
  const std::string stem = StemOf(name);
  std::unique_lock lock(mutex_);
  if (!HasEarlierWriter(stem, frame)) return;
  waiting_.insert(frame);
  changed_.notify_all();
  changed_.wait(lock, [&] { return !HasEarlierWriter(stem, frame); });
  waiting_.erase(frame);
}

void PendingFiles::AwaitEarlierFrames(size_t frame) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return first_unended_ == frame; });
}

bool PendingFiles::IsReplacedUnread(const std::string& path, size_t frame) {
  const size_t next = frame + 1;
  std::unique_lock lock(mutex_);
  // A parse that waits may be waiting for this very frame.
  changed_.wait(lock, [&] {
    return first_unparsed_ > next || waiting_.contains(next) ||
           next == plans_.size() || given_up_;
  });
  return replaced_.contains({frame, path});
}

bool PendingFiles::HasEarlierWriter(const std::string& stem,
                                    size_t frame) const {
  const auto earliest = writers_.lower_bound({stem, 0});
  return earliest != writers_.end() && earliest->first == stem &&
         earliest->second < frame;
}

}  // namespace tileray
