#include "common/tracer/tile_painter.h"

#include <algorithm>
#include <cstring>

#include "common/tracer/cameras/view.h"
#include "common/tracer/core/cancellation.h"
#include "common/tracer/indirect/indirect_light.h"
#include "common/tracer/indirect/shared_units.h"
#include "common/tracer/paths/path_tracer.h"
#include "common/tracer/sampling/adaptive_antialiaser.h"
#include "common/tracer/sampling/grid_antialiaser.h"
#include "common/tracer/sampling/pixel_encoder.h"
#include "common/tracer/sampling/sampler.h"
#include "common/tracer/sampling/stochastic_antialiaser.h"

namespace tileray {
namespace {

// A large tile is painted in pieces, which bounds memory.
constexpr uint32_t kMaxPieceSide = 256;

TILERAY_INLINE bool AreEqual(const Radiance& a, const Radiance& b) {
  return All(a.rgb.y == b.rgb.y) &&
         All((a.rgb.x == b.rgb.x) & (a.rgb.z == b.rgb.z) &
             (a.transparency == b.transparency));
}

class TilePainter final : public Painter {
 public:
  TilePainter(const Stage& stage, const RenderSettings& settings, Seams& seams)
      : settings_(settings),
        tracer_(stage, settings.alpha != 0, IndirectLight::Make),
        view_(stage, settings, tracer_),
        sampler_(stage, settings, view_),
        grid_(settings, sampler_, seams),
        adaptive_(settings, sampler_),
        stochastic_(settings, sampler_),
        encoder_(stage.world.working_gamma, settings),
        units_(stage, settings, tracer_, view_) {}

  void PaintTile(const Rect& tile, std::span<std::byte> pixels,
                 const TaskControl& control) override {
    const CancellationScope scope(control);
    const size_t pixel_size = settings_.BytesPerPixel();
    for (uint32_t top = 0; top < tile.height; top += kMaxPieceSide) {
      for (uint32_t left = 0; left < tile.width; left += kMaxPieceSide) {
        if (Cancelled()) return;
        const Rect piece = {tile.left + left, tile.top + top,
                            std::min(kMaxPieceSide, tile.width - left),
                            std::min(kMaxPieceSide, tile.height - top)};
        const Vec2<uint32_t> start = Paint(piece);
        for (uint32_t y = 0; y < piece.height; ++y) {
          EncodeRow(
              start.x, start.y + y, piece.width,
              &pixels[(size_t{top + y} * tile.width + left) * pixel_size]);
        }
      }
    }
  }

  std::string RunSharedUnit(uint32_t pass, uint32_t unit, Slice slice,
                            const TaskControl& control) override {
    const CancellationScope scope(control);
    return units_.Run(pass, unit, slice);
  }

  uint64_t rays() const override { return tracer_.rays() + units_.rays(); }

 private:
  void EncodeRow(uint32_t left, uint32_t y, uint32_t width,
                 std::byte* row) const {
    const size_t pixel_size = settings_.BytesPerPixel();
    for (uint32_t x = 0; x < width; x += kLanes) {
      const int count = std::min<int>(kLanes, width - x);
      std::byte* out = row + x * pixel_size;
      const Radiance colors = canvas_.Row(left + x, y);
      // A plain background takes the gamma curve once for a row.
      if (x > 0 && count == kLanes &&
          AreEqual(colors, canvas_.Row(left + x - kLanes, y))) {
        std::memcpy(out, out - kLanes * pixel_size, kLanes * pixel_size);
      } else {
        encoder_.Encode(colors, count, out);
      }
    }
  }

  // Paints the canvas, and returns the place of the piece's first pixel on it.
  Vec2<uint32_t> Paint(const Rect& piece) {
    switch (settings_.antialiasing) {
      case Antialiasing::kMethod1:
        return grid_.Paint(piece, canvas_);
      case Antialiasing::kMethod2:
        adaptive_.Paint(piece, canvas_);
        return {0, 0};
      case Antialiasing::kMethod3:
        return stochastic_.Paint(piece, canvas_);
      default:
        sampler_.SampleGrid({1.0 * piece.left, 1.0 * piece.top}, piece.width,
                            piece.height, canvas_);
        return {0, 0};
    }
  }

  const RenderSettings& settings_;
  PathTracer tracer_;
  View view_;
  Sampler sampler_;
  GridAntialiaser grid_;
  AdaptiveAntialiaser adaptive_;
  StochasticAntialiaser stochastic_;
  PixelEncoder encoder_;
  SharedUnits units_;
  Canvas canvas_;
};

}  // namespace

std::unique_ptr<Painter> MakePainter(const Stage& stage,
                                     const RenderSettings& settings,
                                     Seams& seams) {
  return std::make_unique<TilePainter>(stage, settings, seams);
}

}  // namespace tileray
