#include "coordinator/view/previewer.h"

#include <algorithm>
#include <span>
#include <string>
#include <utility>

#include "common/scene/scene_size.h"
#include "common/system/machine.h"
#include "coordinator/progress/thumbnail.h"

namespace tileray {
namespace {

constexpr uint32_t kLeastCoarseSide = 40;
constexpr uint32_t kMostCoarseSide = 160;
constexpr double kCoarseSeconds = 0.15;
constexpr LightBudget kCoarseLight = {.radiosity_rays = 16,
                                      .least_error_bound = 1.8F,
                                      .photons = 20000,
                                      .subsurface_samples = 4};

constexpr uint32_t kMostFineSide = 640;
constexpr LightBudget kFineLight = {.radiosity_rays = 48,
                                    .least_error_bound = 1.2F,
                                    .photons = 160000,
                                    .subsurface_samples = 8};
// Each preview builds the scene's trees anew.
constexpr size_t kMostBytesToRefine = 32 << 20;

}  // namespace

class Previewer::Sink final : public FrameSink {
 public:
  Sink(Previewer& previewer, const RenderSettings& settings)
      : previewer_(previewer),
        pixel_bytes_(settings.BytesPerPixel()),
        row_bytes_(settings.width * pixel_bytes_),
        pixels_(settings.height * row_bytes_, '\0') {}

  absl::Status OnTile(const Rect& tile, std::span<const std::byte> pixels,
                      const TaskCost&) override {
    const size_t length = tile.width * pixel_bytes_;
    for (size_t y = 0; y < tile.height; ++y) {
      AsText(pixels).copy(
          &pixels_[(tile.top + y) * row_bytes_ + tile.left * pixel_bytes_],
          length, y * length);
    }
    return absl::OkStatus();
  }
  absl::Status OnSharedUnit(const SharedUnit&, const TaskCost&) override {
    return absl::OkStatus();
  }
  void OnEnd(const absl::Status& status) override {
    const std::lock_guard lock(previewer_.mutex_);
    end_ = status;
    previewer_.changed_.notify_all();
  }

  // Needs the previewer's lock.
  const std::optional<absl::Status>& end() const { return end_; }
  const std::string& pixels() const { return pixels_; }

 private:
  Previewer& previewer_;
  const size_t pixel_bytes_;
  const size_t row_bytes_;
  std::string pixels_;
  std::optional<absl::Status> end_;
};

Previewer::Previewer(int threads, std::function<void()> on_step)
    : threads_(threads),
      on_step_(std::move(on_step)),
      coarse_side_(kMostCoarseSide),
      thread_([this] { Run(); }) {}

Previewer::~Previewer() {
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  wanted_ = nullptr;
  changed_.notify_all();
}

void Previewer::Begin(std::shared_ptr<ViewPicture> picture, bool refines) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(latest_id_, picture->id()) == picture->id()) return;
  wanted_ = std::move(picture);
  refines_ = refines;
  changed_.notify_all();
}

void Previewer::Cancel(const ViewPicture& picture) {
  const std::lock_guard lock(mutex_);
  if (wanted_.get() == &picture) wanted_ = nullptr;
  changed_.notify_all();
}

bool Previewer::IsAtWorkOn(const ViewPicture& picture) const {
  const std::lock_guard lock(mutex_);
  return wanted_.get() == &picture;
}

void Previewer::Run() {
  while (true) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return stopping_ || wanted_ != nullptr; });
    if (stopping_) return;
    const std::shared_ptr<ViewPicture> picture = wanted_;
    const bool refines = refines_;
    lock.unlock();
    MakePreviews(*picture, refines);
    Cancel(*picture);
    on_step_();
  }
}

void Previewer::MakePreviews(ViewPicture& picture, bool refines) {
  const RenderSettings& settings = picture.subject().settings;
  const uint32_t side = std::max(settings.width, settings.height);
  const uint32_t coarse_side = std::clamp(side / 4, 1U, coarse_side_);
  const double start = SteadySeconds();
  const absl::Status status = MakePreview(picture, coarse_side, kCoarseLight);
  // The next scene is likely an edit of this one. Half the side takes a quarter
  // of the time.
  const double seconds = SteadySeconds() - start;
  if (seconds > 2 * kCoarseSeconds) {
    coarse_side_ = std::max(coarse_side_ / 2, kLeastCoarseSide);
  } else if (status.ok() && seconds < kCoarseSeconds / 2) {
    coarse_side_ = std::min(coarse_side_ * 2, kMostCoarseSide);
  }
  if (!status.ok()) return;
  on_step_();

  const std::shared_ptr<const Scene> scene = picture.subject().scene.lock();
  const uint32_t fine_side = std::min(side / 3, kMostFineSide);
  if (refines && fine_side >= 2 * coarse_side && scene != nullptr &&
      BytesOf(*scene) <= kMostBytesToRefine) {
    MakePreview(picture, fine_side, kFineLight).IgnoreError();
  }
}

absl::Status Previewer::MakePreview(ViewPicture& picture, uint32_t longest_side,
                                    const LightBudget& budget) {
  std::shared_ptr<const Scene> scene = picture.subject().scene.lock();
  if (scene == nullptr) return absl::CancelledError("the frame has ended");
  if (farm_ == nullptr) {
    absl::StatusOr<std::unique_ptr<Farm>> farm =
        Farm::Start({.threads = threads_});
    if (!farm.ok()) return farm.status();
    farm_ = *std::move(farm);
  }
  RenderSettings settings = picture.subject().settings;
  const Thumbnail size(settings, longest_side);
  settings.width = size.width();
  settings.height = size.height();
  settings.antialiasing = Antialiasing::kOff;

  Sink sink(*this, settings);
  const auto frame =
      farm_->Submit({.scene = WithRoughLight(std::move(scene), budget),
                     .settings = settings,
                     .region = {0, 0, settings.width, settings.height},
                     .sink = &sink});
  {
    std::unique_lock lock(mutex_);
    changed_.wait(lock,
                  [&] { return sink.end() || wanted_.get() != &picture; });
  }
  farm_->Cancel(frame);
  if (!sink.end()->ok()) return *sink.end();
  picture.SetPreview(
      {settings.width, settings.height, ToRgba(sink.pixels(), settings)});
  return absl::OkStatus();
}

}  // namespace tileray
