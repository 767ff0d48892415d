// What another release left in a picture's checkpoint folder.

#ifndef COORDINATOR_OUTPUT_EARLIER_WORK_H_
#define COORDINATOR_OUTPUT_EARLIER_WORK_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/output/journal.h"
#include "coordinator/output/picture_rows.h"
#include "coordinator/output/spool.h"
#include "coordinator/output/workspace.h"

namespace tileray {

// Its pixels alone: the results of shared passes are for one tracer. No other
// process can take the files while this lives.
class EarlierWork {
 public:
  // Nothing if it is of another size or depth than `picture`, or has tiles
  // outside its region.
  static std::optional<EarlierWork> Open(Workspace::Held held,
                                         const PictureDescription& picture);

  const Workspace& workspace() const { return workspace_; }
  const Origin& origin() const { return origin_; }
  const std::vector<Rect>& tiles() const { return tiles_; }
  const Spool& spool() const { return spool_; }

  // To a new file beside `output`, whose name it returns. The rest is black.
  absl::StatusOr<std::string> SaveAsPicture(const std::string& output,
                                            int threads) const;

 private:
  EarlierWork(Workspace::Held held, const PictureDescription& picture);

  Workspace workspace_;
  Origin origin_;
  PictureDescription picture_;
  Spool spool_;
  std::vector<Rect> tiles_;
};

}  // namespace tileray

#endif  // COORDINATOR_OUTPUT_EARLIER_WORK_H_
