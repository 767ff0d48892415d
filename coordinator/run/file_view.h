// The files as the frames of one run see them.

#ifndef COORDINATOR_RUN_FILE_VIEW_H_
#define COORDINATOR_RUN_FILE_VIEW_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "coordinator/language/files/folder_index.h"
#include "coordinator/language/files/scene_files.h"
#include "coordinator/options/frame_plan.h"
#include "coordinator/progress/console.h"
#include "coordinator/run/file_copies.h"
#include "coordinator/run/starting_state.h"
#include "coordinator/run/watch_parts.h"

namespace tileray {

// Until the run itself writes a file, it is as it was when first looked at; or,
// if an earlier run of this command went on to write it, as that run found it.
// Nothing on disk is put back for that, so a scene that cannot do without a
// file still gets what the earlier run left. Thread-safe.
class FileView {
 public:
  FileView(std::span<const FramePlan> plans, Console& console,
           const WatchParts* watch = nullptr);

  // As those of SceneFiles, for the frame with this index.
  bool IsFile(const std::string& path, SceneFiles::Need need, size_t frame);
  std::vector<std::string> NamesLike(const std::string& folder,
                                     const std::string& name);
  absl::StatusOr<FilePtr> Open(const std::string& path, size_t frame);
  double Now();

  // Every write of the run goes between these two.
  absl::Status BeginWrite(const std::string& path, bool appends, size_t frame);
  absl::Status EndWrite(const std::string& path);
  // Both, around `write`. With none, the file already has what the frame
  // writes.
  absl::Status Replace(const std::string& path, size_t frame,
                       const std::function<absl::Status()>& write = nullptr);

  // When the run ends by itself.
  void Conclude(bool succeeded);

 private:
  struct Entry {
    bool is_file = false;
    bool is_written = false;
    bool is_kept = false;                       // In start_.
    std::optional<StartingState::Found> found;  // By an earlier run.
  };
  using Entries = std::map<std::string, Entry>;

  const std::string& RealFolder(const std::string& folder);
  Entries::value_type& EntryOf(const std::string& path);
  Entries::value_type& LookAt(const std::string& path, size_t frame);

  const bool keeps_copies_;
  const WatchParts* const watch_;

  std::mutex mutex_;
  std::map<std::string, std::string> real_folders_;
  std::map<std::string, Entries::value_type*> spellings_;
  Entries entries_;  // By real path.
  // The first frame to look at each FoldedName() of a real path.
  std::map<std::string, size_t> first_lookers_;
  FolderIndex folders_;
  FileCopies copies_;
  StartingState start_;
};

}  // namespace tileray

#endif  // COORDINATOR_RUN_FILE_VIEW_H_
