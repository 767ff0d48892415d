// A picture in the making, which outlives the process that makes it.

#ifndef COORDINATOR_OUTPUT_CHECKPOINT_H_
#define COORDINATOR_OUTPUT_CHECKPOINT_H_

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "coordinator/cluster/frame.h"
#include "coordinator/output/earlier_work.h"
#include "coordinator/output/file.h"
#include "coordinator/output/picture_rows.h"
#include "coordinator/output/spool.h"
#include "coordinator/output/workspace.h"

namespace tileray {

// 16 hex digits, from the parsed scene and the options that change pixels.
std::string CheckpointIdentity(const Scene& scene,
                               const RenderSettings& settings,
                               const Rect& region);

// Thread-safe. The journal holds a checksum of each tile's pixels, so it can
// run ahead of the spool on its way to the disk: what did not arrive is redone.
class Checkpoint {
 public:
  static constexpr std::chrono::seconds kSaveInterval{1};

  // What an earlier render had finished.
  struct Resumed {
    std::vector<Rect> tiles;
    std::vector<SharedUnit> units;
    // Journals for the same output, but another scene or other options.
    std::vector<std::string> inapplicable;
    // Of other releases, and of this picture's size and depth.
    std::vector<EarlierWork> earlier;
  };

  // An output that is not IsReplaceable() gets a spool with no name, and cannot
  // be resumed.
  static absl::StatusOr<std::unique_ptr<Checkpoint>> Open(
      const std::string& output, const std::string& identity,
      const Origin& origin, const PictureDescription& picture,
      Resumed& resumed);

  ~Checkpoint() { Suspend(); }

  // These never wait for the disk.
  absl::Status AddTile(const Rect& tile, std::string_view pixels);
  absl::Status AddUnit(const SharedUnit& unit);

  // Puts all work so far on the disk. Call it every kSaveInterval. As in
  // Publish(), the code is Unavailable if a stream can take no more pictures.
  absl::Status Save();

  // Gives the finished picture its name, whole, and removes the checkpoint.
  absl::Status Publish(const PictureDescription& picture, int threads);

  // Saves the work and takes no more. Returns the folder that it lies in, or
  // nothing if there is none to resume.
  std::optional<std::string> Suspend();

  // The same for a render that an edit has overtaken. It waits for no disk, and
  // keeps nothing if nothing has been saved yet.
  std::optional<Workspace> Drop();

  // Any tile that was resumed or added, even after the three calls above.
  absl::Status Read(const Rect& area, std::span<char> pixels);

  // Has the tiles that were resumed or saved. Read it while none is added.
  const Spool& spool() const { return spool_; }

 private:
  Checkpoint(std::string output, std::optional<Workspace> workspace,
             Spool spool, std::string journal_start);

  absl::Status Resume(Journal journal, Resumed& resumed);
  absl::Status FlushIfDue();
  absl::Status Flush();
  absl::Status Sync() const;
  absl::Status WriteToStream(PictureRows& rows, int threads) const;
  absl::Status PublishAs(const std::string& path, const File& file);

  const std::string output_;
  const std::optional<Workspace> workspace_;
  const std::string journal_start_;

  std::mutex mutex_;
  Spool spool_;
  File journal_;  // Made by the first flush: a quick render needs none.
  std::string waiting_records_;
  std::chrono::steady_clock::time_point last_flush_;
  absl::Status status_;  // The first failure to write.
  bool has_work_ = false;
  bool worth_syncing_ = false;
  bool closed_ = false;
};

}  // namespace tileray

#endif  // COORDINATOR_OUTPUT_CHECKPOINT_H_
