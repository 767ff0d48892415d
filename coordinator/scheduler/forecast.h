#ifndef COORDINATOR_SCHEDULER_FORECAST_H_
#define COORDINATOR_SCHEDULER_FORECAST_H_

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "common/scene/render_settings.h"
#include "coordinator/scheduler/pace.h"

namespace tileray {

// The last tiles of a picture, dearest first, so that cheap ones are left to
// fill the gaps at the end. Costs are foretold by scouts: tiny tiles, one to a
// block, that are traced only to be timed; and then by finished tiles, which
// lead to dear parts that the scouts missed. One scout is the yardstick, which
// every worker traces, so that their speeds can be compared. Seconds are those
// of the worker that traced it first.
class Forecast {
 public:
  // No cell has more pixels than a usual tile. Cuts are on multiples of
  // `grain`.
  Forecast(const std::vector<Rect>& cells, uint32_t grain);

  std::optional<Rect> TakeScout(WorkerId worker);
  void Report(WorkerId worker, size_t threads, const Rect& scout,
              double seconds);

  // Of a tile that was taken. The cells beside it may be as dear.
  void ReportTile(WorkerId worker, const Rect& tile, double seconds);

  // Nothing until its yardstick is back.
  std::optional<double> Speed(WorkerId worker) const;
  double MeanSpeed() const;  // Of a thread.

  // The part of the scouts that are back.
  double Scouted() const { return 1.0 * reports_ / blocks_.size(); }

  bool Empty() const { return order_.empty(); }
  // These give 0 until a scout is back.
  double SecondsLeft() const;
  double NextSecondsPerPixel() const;  // A wary guess.

  // Cells that touch `area` come before even the dearest.
  void PutFirst(const Rect& area);
  // The dearest cell, or about `area` pixels of it.
  Rect Take(uint64_t area);

 private:
  using Place = std::pair<int64_t, int64_t>;  // A block's row and column.
  struct Block {
    std::optional<double> seconds_per_pixel;
    std::vector<size_t> cells;
  };
  struct Cell {
    Rect rect;
    // Both are 0 while no scout near it is back.
    double likely_seconds = 0;
    double wary_seconds = 0;
    double dearest_beside = 0;  // Seconds for a pixel, of a finished tile.
    double rank = 0;
    bool taken = false;
  };

  struct Runner {
    bool has_yardstick = false;
    std::optional<double> speed;
    std::vector<Place> scouted;  // While its speed was not known.
  };

  static Place PlaceOf(const Rect& rect);
  void SetCost(const Place& place, double seconds_per_pixel);
  // Foretells anew the cells in or next to a block for which revise(cell)
  // holds.
  void ReviseAround(const Place& place,
                    const std::function<bool(Cell&)>& revise);
  void Foretell(Cell& cell) const;
  double MeanSecondsPerPixel() const;
  void Add(const Rect& rect, double dearest_beside);
  void List(size_t index);
  void Unlist(size_t index);

  uint32_t grain_;
  Rect first_;
  std::map<Place, Block> blocks_;
  std::vector<Cell> cells_;
  std::set<std::pair<double, size_t>> order_;  // By rank.
  std::vector<Rect> scouts_;
  std::map<WorkerId, Runner> runners_;
  std::optional<Rect> yardstick_;
  double yardstick_seconds_ = 0;
  double measured_speed_ = 0;  // The sum over `measured_threads_`.
  size_t measured_threads_ = 0;
  double foretold_seconds_ = 0;
  uint64_t unknown_pixels_ = 0;
  double reported_sum_ = 0;
  size_t reports_ = 0;
};

}  // namespace tileray

#endif  // COORDINATOR_SCHEDULER_FORECAST_H_
