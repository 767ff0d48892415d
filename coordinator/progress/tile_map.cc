#include "coordinator/progress/tile_map.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "coordinator/output/checkpoint.h"

namespace tileray {
namespace {

constexpr uint32_t kLongestSide = 2048;

// Steps of the golden angle keep any number of workers apart. The live view's
// page has the same hues.
std::array<double, 3> ColorOfWorker(int worker) {
  const double sixths = std::fmod(200 + 137.508 * worker, 360) / 60;
  const auto channel = [&](double shift) {
    const double k = std::fmod(shift + sixths, 6);
    return 1 - 0.75 * std::clamp(std::min(k, 4 - k), 0.0, 1.0);
  };
  return {channel(5), channel(3), channel(1)};
}

}  // namespace

TileMap::TileMap(const RenderSettings& settings)
    : thumbnail_(settings, kLongestSide) {}

void TileMap::Add(const Rect& tile, const TaskCost& cost) {
  const Rect area = thumbnail_.Of(tile);
  if (area.Area() == 0) return;
  tiles_.push_back({area, cost.worker, cost.seconds / tile.Area()});
}

std::string TileMap::Draw() const {
  double dearest = 1e-30;
  for (const Tile& tile : tiles_) {
    dearest = std::max(dearest, tile.seconds_per_pixel);
  }
  std::string rgb(size_t{3} * thumbnail_.width() * thumbnail_.height(), '\0');
  for (const auto& [area, worker, seconds_per_pixel] : tiles_) {
    const std::array<double, 3> color = ColorOfWorker(worker);
    const double brightness = 60 + 195 * std::sqrt(seconds_per_pixel / dearest);
    const bool outlined = std::min(area.width, area.height) >= 4;
    for (size_t y = 0; y < area.height; ++y) {
      char* sample =
          &rgb[3 * ((area.top + y) * thumbnail_.width() + area.left)];
      for (size_t x = 0; x < area.width; ++x) {
        const double shade = outlined && (x == 0 || y == 0) ? 0.6 : 1;
        for (const double channel : color) {
          *sample++ =
              static_cast<char>(std::lround(channel * brightness * shade));
        }
      }
    }
  }
  return rgb;
}

absl::Status TileMap::WritePng(const std::string& path) const {
  const PictureDescription picture = {
      .settings = {.width = thumbnail_.width(), .height = thumbnail_.height()},
      .region = {0, 0, thumbnail_.width(), thumbnail_.height()}};
  Checkpoint::Resumed unused;
  const absl::StatusOr<std::unique_ptr<Checkpoint>> file =
      Checkpoint::Open(path, "map", {}, picture, unused);
  if (!file.ok()) return file.status();
  const absl::Status status = (*file)->AddTile(picture.region, Draw());
  return status.ok() ? (*file)->Publish(picture, 1) : status;
}

}  // namespace tileray
