// Notices that a file which a render has read is saved.

#ifndef COORDINATOR_RUN_FILE_WATCHER_H_
#define COORDINATOR_RUN_FILE_WATCHER_H_

#include <array>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "coordinator/language/files/folder_index.h"

namespace tileray {

// It polls each path as the scene spelled it. Unlike inotify, that sees through
// an editor's renaming, links, folders that are replaced or not yet there, and
// mounts that another machine writes to. Times are in seconds, on any one
// clock. Thread-safe.
class FileWatcher {
 public:
  // Call these before the file is read or the folder listed. The file need not
  // exist. The second is for a name whose letter case may differ.
  void Watch(const std::string& path, double now);
  void WatchNamesLike(const std::string& folder, const std::string& name);
  // Call it before the render itself writes the file.
  void Ignore(const std::string& path);

  // The first path that has changed, once the saving seems to be over.
  std::optional<std::string> Poll(double now);

 private:
  // Inode, size and times; zeros if there is no such thing.
  using Stamp = std::array<int64_t, 6>;
  struct WatchedFile {
    Stamp stamp;
    // A second save within a tick of the file system's clock may leave the
    // stamp as it is. So a fresh file's bytes are compared too, for a while.
    std::optional<uint64_t> checksum;
    double since = 0;
    double next_comparison = 0;
  };
  struct WatchedFolder {
    Stamp stamp;
    std::map<std::string, std::vector<std::string>> matches;  // By name.
  };

  // These need the lock.
  void PollFile(const std::string& path, WatchedFile& file, double now);
  void PollFolder(const std::string& path, WatchedFolder& folder, double now);
  void NoteChange(const std::string& path, double now, double patience);

  std::mutex mutex_;
  std::map<std::string, WatchedFile> files_;
  std::map<std::string, WatchedFolder> folders_;
  FolderIndex listed_;             // As the folders were at first.
  std::set<std::string> ignored_;  // Real paths.
  std::optional<std::string> changed_;
  double changed_at_ = 0;
  double settled_at_ = 0;
};

}  // namespace tileray

#endif  // COORDINATOR_RUN_FILE_WATCHER_H_
