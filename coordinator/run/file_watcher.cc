#include "coordinator/run/file_watcher.h"

#include <sys/stat.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <iterator>
#include <system_error>
#include <utility>

#include "coordinator/language/files/scene_files.h"
#include "coordinator/output/journal.h"

namespace tileray {
namespace {

namespace fs = std::filesystem;

constexpr double kSettlingSeconds = 0.005;
// An editor removes or empties a file just before it writes it.
constexpr double kEmptySettlingSeconds = 0.3;
// For a file that never stops changing.
constexpr double kLongestSettlingSeconds = 1;

// FAT's clock is the slowest, with ticks of two seconds.
constexpr int kFreshSeconds = 3;
constexpr double kFirstComparisonSeconds = 0.02;
constexpr int64_t kMostComparedBytes = 4 << 20;

enum StampField { kInode, kSize, kChangeSeconds };

std::array<int64_t, 6> StampOf(const std::string& path, mode_t type) {
  struct stat facts = {};
  if (stat(path.empty() ? "." : path.c_str(), &facts) != 0 ||
      (facts.st_mode & S_IFMT) != type) {
    return {};
  }
  return {static_cast<int64_t>(facts.st_ino),
          facts.st_size,
          facts.st_ctim.tv_sec,
          facts.st_ctim.tv_nsec,
          facts.st_mtim.tv_sec,
          facts.st_mtim.tv_nsec};
}

std::string RealPath(const std::string& path) {
  std::error_code error;
  return fs::weakly_canonical(fs::absolute(path, error), error);
}

uint64_t ChecksumOf(const std::string& path) {
  return Checksum(SceneFiles().Read(path).value_or(""));
}

}  // namespace

void FileWatcher::Watch(const std::string& path, double now) {
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = files_.try_emplace(path);
  if (!is_new) return;
  WatchedFile& file =
      entry->second = {.stamp = StampOf(path, S_IFREG),
                       .since = now,
                       .next_comparison = now + kFirstComparisonSeconds};
  if (file.stamp[kChangeSeconds] >= std::time(nullptr) - kFreshSeconds &&
      file.stamp[kSize] <= kMostComparedBytes) {
    file.checksum = ChecksumOf(path);
  }
}

void FileWatcher::WatchNamesLike(const std::string& folder,
                                 const std::string& name) {
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = folders_.try_emplace(folder);
  WatchedFolder& watched = entry->second;
  if (is_new) watched.stamp = StampOf(folder, S_IFDIR);
  watched.matches.try_emplace(name, listed_.NamesLike(folder, name));
}

void FileWatcher::Ignore(const std::string& path) {
  const std::lock_guard lock(mutex_);
  ignored_.insert(RealPath(path));
}

std::optional<std::string> FileWatcher::Poll(double now) {
  const std::lock_guard lock(mutex_);
  for (auto& [path, file] : files_) PollFile(path, file, now);
  for (auto& [path, folder] : folders_) PollFolder(path, folder, now);
  const double due =
      std::min(settled_at_, changed_at_ + kLongestSettlingSeconds);
  return now >= due ? changed_ : std::nullopt;
}

void FileWatcher::PollFile(const std::string& path, WatchedFile& file,
                           double now) {
  const Stamp stamp = StampOf(path, S_IFREG);
  bool has_changed = std::exchange(file.stamp, stamp) != stamp;
  if (!has_changed && file.checksum && now >= file.next_comparison) {
    has_changed = ChecksumOf(path) != file.checksum;
    file.next_comparison = now + (now - file.since);
    if (now - file.since > kFreshSeconds) file.checksum.reset();
  }
  if (!has_changed) return;
  file.checksum.reset();
  NoteChange(path, now,
             stamp[kSize] == 0 ? kEmptySettlingSeconds : kSettlingSeconds);
}

void FileWatcher::PollFolder(const std::string& path, WatchedFolder& folder,
                             double now) {
  const Stamp stamp = StampOf(path, S_IFDIR);
  if (std::exchange(folder.stamp, stamp) == stamp) return;
  FolderIndex present;
  for (auto& [name, matches] : folder.matches) {
    const std::vector<std::string> before =
        std::exchange(matches, present.NamesLike(path, name));
    std::vector<std::string> come_or_gone;
    std::ranges::set_symmetric_difference(before, matches,
                                          std::back_inserter(come_or_gone));
    for (const std::string& match : come_or_gone) {
      NoteChange(fs::path(path) / match, now, kSettlingSeconds);
    }
  }
}

void FileWatcher::NoteChange(const std::string& path, double now,
                             double patience) {
  if (ignored_.contains(RealPath(path))) return;
  if (!changed_) {
    changed_ = path;
    changed_at_ = now;
  }
  settled_at_ = now + patience;
}

}  // namespace tileray
