// One frame as the live view shows it.

#ifndef COORDINATOR_PROGRESS_VIEW_PICTURE_H_
#define COORDINATOR_PROGRESS_VIEW_PICTURE_H_

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "common/module/task_control.h"
#include "common/scene/scene.h"
#include "coordinator/output/picture_rows.h"
#include "coordinator/output/quantiser.h"
#include "coordinator/progress/json.h"
#include "coordinator/progress/thumbnail.h"

namespace tileray {

// Thread-safe. A pixel is red, green, blue and its source: 0 for nothing yet or
// the coarse picture, 1 for a checkpoint, and from 2 the workers, going round.
class ViewPicture {
 public:
  static constexpr int kFromCheckpoint = -1;

  ViewPicture(std::string title, const PictureDescription& picture,
              const std::shared_ptr<const Scene>& scene);

  void AddTile(const Rect& tile, std::string_view pixels, int worker);

  // Traces a few pixels here, whatever the workers are busy with, and spreads
  // them over what has not arrived. Only the first call does anything.
  void PaintCoarsely(const TaskControl& control);
  bool wants_coarse() const { return !coarse_started_; }

  // Fills in the picture's part of `state`, and returns the rows that changed
  // after the version `since`. Versions rise from picture to picture.
  std::string Changes(uint64_t since, ViewState& state) const;

 private:
  using Pixel = std::array<char, 4>;

  void SpreadCoarseRow(const RenderSettings& coarse, uint32_t row,
                       std::string_view rgb);

  const std::string title_;
  const PictureDescription picture_;
  const std::weak_ptr<const Scene> scene_;
  const Thumbnail thumbnail_;
  std::atomic<bool> coarse_started_ = false;

  mutable std::mutex mutex_;
  std::unique_ptr<Quantiser> quantiser_;  // For float tiles.
  std::vector<Pixel> pixels_;
  std::vector<uint64_t> row_versions_;
};

}  // namespace tileray

#endif  // COORDINATOR_PROGRESS_VIEW_PICTURE_H_
