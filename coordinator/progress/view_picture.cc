#include "coordinator/progress/view_picture.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "common/module/loader.h"
#include "common/scene/shared_passes.h"

namespace tileray {
namespace {

constexpr uint32_t kLongestSide = 1280;
// The coarse picture has 1/144 of the pixels at most, and no anti-aliasing.
constexpr uint32_t kLeastCoarseStride = 12;
constexpr uint32_t kLongestCoarseSide = 160;
constexpr uint32_t kCoarseRowsAtOnce = 4;
// The best quality that has no shared passes.
constexpr uint32_t kCoarseQuality = 8;

uint64_t NextVersion() {
  static std::atomic<uint64_t> version = 0;
  return ++version;
}

}  // namespace

ViewPicture::ViewPicture(std::string title, const PictureDescription& picture,
                         const std::shared_ptr<const Scene>& scene)
    : title_(std::move(title)),
      picture_(picture),
      scene_(scene),
      thumbnail_(picture.settings, kLongestSide),
      pixels_(size_t{thumbnail_.width()} * thumbnail_.height()),
      row_versions_(thumbnail_.height(), NextVersion()) {
  if (picture.settings.sample_type != SampleType::kFloat) return;
  quantiser_ = std::make_unique<Quantiser>(GammaCurve::Srgb(), 8, std::nullopt);
}

void ViewPicture::AddTile(const Rect& tile, std::string_view pixels,
                          int worker) {
  const RenderSettings& settings = picture_.settings;
  const size_t sample_bytes = size_t{1}
                              << static_cast<int>(settings.sample_type);
  const size_t pixel_bytes = settings.BytesPerPixel();
  const size_t stride = thumbnail_.stride();
  const Rect area = thumbnail_.Of(tile);
  const char source = static_cast<char>(worker < 0 ? 1 : 2 + worker % 254);

  const std::lock_guard lock(mutex_);
  const uint64_t version = NextVersion();
  for (size_t y = area.top; y < area.top + area.height; ++y) {
    row_versions_[y] = version;
    const size_t row_start = (y * stride - tile.top) * tile.width;
    for (size_t x = area.left; x < area.left + area.width; ++x) {
      const char* from =
          &pixels[(row_start + x * stride - tile.left) * pixel_bytes];
      Pixel& to = pixels_[y * thumbnail_.width() + x];
      to = {from[0], from[sample_bytes], from[2 * sample_bytes], source};
      if (quantiser_ == nullptr) continue;
      std::array<float, 3> light;
      std::array<uint16_t, 3> levels;
      std::memcpy(light.data(), from, sizeof light);
      quantiser_->QuantiseRow(0, light, levels);
      std::ranges::copy(levels, to.begin());
    }
  }
}

void ViewPicture::PaintCoarsely(const TaskControl& control) {
  if (coarse_started_.exchange(true)) return;
  const std::shared_ptr<const Scene> scene = scene_.lock();
  const absl::StatusOr<const TracerModule*>& module = LoadTracerModule();
  if (scene == nullptr || !module.ok()) return;

  const RenderSettings& fine = picture_.settings;
  const uint32_t side = std::max(fine.width, fine.height) / kLeastCoarseStride;
  const Thumbnail size(fine, std::clamp(side, 1U, kLongestCoarseSide));
  RenderSettings coarse = {
      .width = size.width(), .height = size.height(), .quality = fine.quality};
  if (!PlanSharedPasses(*scene, coarse).empty())
    coarse.quality = kCoarseQuality;
  const std::unique_ptr<Tracer> tracer =
      (*module)->NewTracer(*scene, coarse, 1);
  const std::unique_ptr<Painter> painter = tracer->NewPainter();
  const size_t row_bytes = coarse.width * coarse.BytesPerPixel();
  for (uint32_t top = 0; top < coarse.height; top += kCoarseRowsAtOnce) {
    const uint32_t count = std::min(kCoarseRowsAtOnce, coarse.height - top);
    std::vector<std::byte> rgb(count * row_bytes);
    painter->PaintTile({0, top, coarse.width, count}, rgb, control);
    if (control.Cancelled()) return;
    for (uint32_t i = 0; i < count; ++i) {
      SpreadCoarseRow(coarse, top + i, AsText(rgb).substr(i * row_bytes));
    }
  }
}

void ViewPicture::SpreadCoarseRow(const RenderSettings& coarse, uint32_t row,
                                  std::string_view rgb) {
  const size_t width = thumbnail_.width();
  const auto first_row_of = [&](size_t coarse_row) {
    return coarse_row * thumbnail_.height() / coarse.height;
  };
  const std::lock_guard lock(mutex_);
  for (size_t y = first_row_of(row); y < first_row_of(row + 1); ++y) {
    row_versions_[y] = NextVersion();
    for (size_t x = 0; x < width; ++x) {
      Pixel& pixel = pixels_[y * width + x];
      if (pixel[3] == 0)
        rgb.copy(pixel.data(), 3, x * coarse.width / width * 3);
    }
  }
}

std::string ViewPicture::Changes(uint64_t since, ViewState& state) const {
  state.title = title_;
  state.width = thumbnail_.width();
  state.height = thumbnail_.height();
  std::string rows;
  const std::lock_guard lock(mutex_);
  state.version = NextVersion();
  for (uint32_t y = 0; y < state.height; ++y) {
    if (row_versions_[y] <= since) continue;
    state.rows.push_back(y);
    rows += AsText(std::as_bytes(
        std::span(pixels_).subspan(size_t{y} * state.width, state.width)));
  }
  return rows;
}

}  // namespace tileray
