// The threads and machines that render frames.

#ifndef COORDINATOR_CLUSTER_FARM_H_
#define COORDINATOR_CLUSTER_FARM_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "common/pool/task.h"
#include "coordinator/cluster/frame.h"
#include "coordinator/settings/farm_options.h"

namespace tileray {

// Names and states come from other machines: show them as text.
struct WorkerSnapshot {
  std::string address;  // "local" for the coordinator's own threads.
  bool connected = false;
  std::string state;  // "rendering", "idle", "loading", or why it is away.
  std::string cpu_level;
  int threads = 0;
  // Totals over all frames, of the results that were used.
  uint64_t tiles = 0;
  uint64_t pixels = 0;
  uint64_t rays = 0;
  double busy_seconds = 0;   // Summed over its threads.
  uint64_t scene_bytes = 0;  // Compressed chunks sent to it.
};

// Thread-safe. Make it before parsing, so that workers are dialled meanwhile.
class Farm {
 public:
  // The code is InvalidArgument if the options are the user's mistake.
  static absl::StatusOr<std::unique_ptr<Farm>> Start(
      const FarmOptions& options);

  // Cancels the frames that are left.
  virtual ~Farm() = default;

  // Returns without waiting for any rendering. Earlier frames are served first;
  // keep a few in flight, and no worker idles between them.
  virtual FrameId Submit(Frame frame) = 0;

  // These return once the frame's sink has had its OnEnd(). Neither is needed,
  // and both are harmless for a frame that has ended.
  virtual void Wait(FrameId frame) = 0;
  virtual void Cancel(FrameId frame) = 0;

  // The tiles that touch `area` go out before the others, in every frame from
  // now on. Rect() for no such area.
  virtual void RenderFirst(const Rect& area) = 0;

  // Every worker that has ever joined. An index never changes its meaning.
  virtual std::vector<WorkerSnapshot> Workers() const = 0;
};

// For `tileray status`: asks each of the options' workers how it is.
struct ClusterStatus {
  // Both are ready to print.
  std::string table;
  std::string json;
  bool all_usable = false;
};
absl::StatusOr<ClusterStatus> QueryClusterStatus(const FarmOptions& options);

// For `tileray cancel`: stops the job that `tileray status` lists as `job` or,
// if that is empty, this user's only one. Another user's needs `force`. Returns
// a line that says which it was.
absl::StatusOr<std::string> CancelClusterJob(const FarmOptions& options,
                                             const std::string& job,
                                             bool force);

// For `tileray keygen`: writes a new key to `key_file`, which is as in
// FarmOptions, and returns the path.
absl::StatusOr<std::string> GenerateClusterKey(const std::string& key_file);

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_FARM_H_
