#include "coordinator/cluster/active_frame.h"

#include <span>
#include <utility>

#include "absl/strings/str_cat.h"
#include "coordinator/scheduler/rects.h"

namespace tileray {

ActiveFrame::ActiveFrame(Frame frame, std::vector<SharedPass> plan)
    : data{.scene = std::move(frame.scene),
           .settings = frame.settings,
           .plan = std::move(plan)},
      frame_(std::move(frame)) {}

TaskQueue ActiveFrame::TakeTasks(uint32_t tile_side) {
  std::vector<std::vector<bool>> done;
  for (const SharedPass& pass : data.plan) {
    open_passes_.push_back({std::vector<std::string>(pass.units)});
    done.emplace_back(pass.units);
  }
  for (SharedUnit& unit : std::exchange(frame_.done_units, {})) {
    if (unit.pass < done.size() && unit.unit < done[unit.pass].size()) {
      done[unit.pass][unit.unit] = true;
      open_passes_[unit.pass].results[unit.unit] = std::move(unit.result);
    }
  }
  std::vector<TaskQueue::Pass> missing(data.plan.size());
  for (size_t pass = 0; pass < data.plan.size(); ++pass) {
    for (uint32_t unit = 0; unit < data.plan[pass].units; ++unit) {
      if (!done[pass][unit]) missing[pass].units.push_back(unit);
    }
    open_passes_[pass].missing = missing[pass].units.size();
    missing[pass].has_slices = data.plan[pass].HasSlices();
  }
  SealCompletePasses();
  return {std::move(missing),
          Subtract(frame_.region, std::exchange(frame_.done_tiles, {})),
          tile_side, data.settings.TileGrain()};
}

std::optional<std::string> ActiveFrame::KeepSlice(const Task& task,
                                                  std::string result) {
  OpenPass& pass = open_passes_[task.pass];
  std::optional<std::string> whole =
      pass.sliced[task.unit].Add(task.slice, std::move(result));
  if (!whole) return std::nullopt;
  pass.sliced.erase(task.unit);
  pass.results[task.unit] = *whole;
  --pass.missing;
  SealCompletePasses();
  return whole;
}

void ActiveFrame::SealCompletePasses() {
  while (data.passes.size() < open_passes_.size()) {
    OpenPass& pass = open_passes_[data.passes.size()];
    if (pass.missing != 0) return;
    data.passes.push_back(
        std::make_shared<std::vector<std::string>>(std::move(pass.results)));
  }
}

std::string ActiveFrame::Describe(const Task& task) const {
  if (!task.IsTile()) {
    return absl::StrCat("unit ", task.unit, " of the pass '",
                        data.plan[task.pass].name, "'");
  }
  return absl::StrCat("the tile of ", task.tile.width, "x", task.tile.height,
                      " pixels at column ", task.tile.left, ", row ",
                      task.tile.top);
}

absl::Status ActiveFrame::Write(Delivery delivery) {
  const Task& task = delivery.task;
  if (task.IsTile()) {
    for (const Task& part : delivery.parts) {
      if (sink_status_.ok()) sink_status_ = WritePart(part.tile, delivery);
    }
  } else if (sink_status_.ok()) {
    sink_status_ = frame_.sink->OnSharedUnit(
        {task.pass, task.unit, std::move(delivery.bytes)}, delivery.cost);
  }
  return sink_status_;
}

absl::Status ActiveFrame::WritePart(const Rect& part,
                                    const Delivery& delivery) const {
  const Rect& tile = delivery.task.tile;
  const TaskCost& cost = delivery.cost;
  const auto pixels = std::as_bytes(std::span(delivery.bytes));
  if (part == tile) return frame_.sink->OnTile(tile, pixels, cost);

  const size_t pixel_bytes = frame_.settings.BytesPerPixel();
  std::vector<std::byte> cropped;
  for (size_t y = part.top; y < part.top + part.height; ++y) {
    const size_t first = (y - tile.top) * tile.width + part.left - tile.left;
    const auto row =
        pixels.subspan(first * pixel_bytes, part.width * pixel_bytes);
    cropped.insert(cropped.end(), row.begin(), row.end());
  }
  return frame_.sink->OnTile(
      part, cropped,
      {cost.worker, cost.seconds * part.Area() / tile.Area(),
       cost.rays * part.Area() / tile.Area()});
}

}  // namespace tileray
