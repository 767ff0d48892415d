#include "coordinator/view/view_picture.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "common/system/machine.h"

namespace tileray {
namespace {

constexpr uint32_t kLongestSide = 4096;
constexpr uint64_t kPixelsInAnAnswer = 1 << 21;
constexpr size_t kTilesInAnAnswer = 1 << 13;

uint64_t NextId() {
  static std::atomic<uint64_t> id = 0;
  return ++id;
}

}  // namespace

ViewPicture::ViewPicture(Subject subject, std::shared_ptr<Checkpoint> pixels)
    : id_(NextId()),
      start_(SteadySeconds()),
      subject_(std::move(subject)),
      thumbnail_(subject_.settings, kLongestSide),
      pixels_(std::move(pixels)) {}

double ViewPicture::AgeInSeconds() const { return SteadySeconds() - start_; }

void ViewPicture::AddTile(const Rect& tile, int worker) {
  const Rect area = thumbnail_.Of(tile);
  const std::lock_guard lock(mutex_);
  if (area.Area() > 0) tiles_.push_back({area, worker});
}

void ViewPicture::SetPreview(RgbaImage preview) {
  const std::lock_guard lock(mutex_);
  preview_ = std::move(preview);
  ++previews_;
}

bool ViewPicture::HasTiles() const {
  const std::lock_guard lock(mutex_);
  return !tiles_.empty();
}

bool ViewPicture::HasPreview() const {
  const std::lock_guard lock(mutex_);
  return previews_ > 0;
}

ViewPicture::Changes ViewPicture::ChangesSince(Cursor cursor) const {
  if (cursor.picture != id_) cursor = {};
  Changes changes;
  {
    const std::lock_guard lock(mutex_);
    changes.previews = previews_;
    if (cursor.previews < previews_) changes.preview = preview_;
    uint64_t pixels = 0;
    for (size_t i = cursor.tiles; i < tiles_.size(); ++i) {
      changes.has_more = pixels >= kPixelsInAnAnswer ||
                         changes.tiles.size() == kTilesInAnAnswer;
      if (changes.has_more) break;
      changes.tiles.push_back(tiles_[i]);
      pixels += tiles_[i].area.Area();
    }
  }
  const uint32_t stride = thumbnail_.stride();
  std::string pixels;
  for (const auto& [area, worker] : changes.tiles) {
    const Rect whole = {area.left * stride, area.top * stride,
                        (area.width - 1) * stride + 1,
                        (area.height - 1) * stride + 1};
    // The render itself reports a disk that fails.
    pixels += Read({whole, stride})
                  .value_or(std::string(
                      area.Area() * subject_.settings.BytesPerPixel(), '\0'));
  }
  changes.rgba = ToRgba(pixels, subject_.settings);
  return changes;
}

absl::StatusOr<RgbaImage> ViewPicture::Sample(const PixelGrid& grid) const {
  const absl::StatusOr<std::string> pixels = Read(grid);
  if (!pixels.ok()) return pixels.status();
  return RgbaImage{grid.columns(), grid.rows(),
                   ToRgba(*pixels, subject_.settings)};
}

absl::StatusOr<std::vector<double>> ViewPicture::ValuesAt(uint32_t x,
                                                          uint32_t y) const {
  const absl::StatusOr<std::string> pixel = Read({{x, y, 1, 1}});
  if (!pixel.ok()) return pixel.status();
  return ValuesOf(*pixel, subject_.settings);
}

absl::StatusOr<std::string> ViewPicture::Read(const PixelGrid& grid) const {
  const RenderSettings& settings = subject_.settings;
  if (!grid.Fits(settings.width, settings.height)) {
    return absl::OutOfRangeError("not within the picture");
  }
  const size_t pixel_bytes = settings.BytesPerPixel();
  const Rect& area = grid.area;
  std::string pixels;
  absl::Status status;
  if (grid.stride == 1) {
    pixels.resize(area.Area() * pixel_bytes);
    status = pixels_->Read(area, pixels);
  } else {
    std::string row(area.width * pixel_bytes, '\0');
    for (uint32_t y = 0; y < grid.rows() && status.ok(); ++y) {
      status = pixels_->Read(
          {area.left, area.top + y * grid.stride, area.width, 1}, row);
      for (size_t x = 0; x < area.width; x += grid.stride) {
        pixels.append(row, x * pixel_bytes, pixel_bytes);
      }
    }
  }
  if (!status.ok()) return status;
  return pixels;
}

}  // namespace tileray
