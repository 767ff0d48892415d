#include "common/tracer/depth_painter.h"

#include <cstring>
#include <limits>

#include "common/tracer/cameras/view.h"
#include "common/tracer/core/cancellation.h"
#include "common/tracer/paths/path_tracer.h"
#include "common/tracer/sampling/canvas.h"
#include "common/tracer/surfaces/surface_sampler.h"

namespace tileray {
namespace {

constexpr float kNothing = std::numeric_limits<float>::infinity();
// Less than a level of eight bits.
constexpr float kUnseenOpacity = 0.002F;
constexpr int kMostUnseenSurfaces = 1024;

std::unique_ptr<IndirectShading> NoIndirectLight(const Stage&, Lighting&,
                                                 uint32_t) {
  return nullptr;
}

// A mean of distances would put edges where no surface is, so a pixel has just
// the ray through its centre.
class DepthPainter final : public Painter {
 public:
  DepthPainter(const Stage& stage, const RenderSettings& settings)
      : stage_(stage),
        tracer_(stage, /*alpha=*/false, NoIndirectLight),
        view_(stage, settings, tracer_),
        surfaces_(stage) {}

  void PaintTile(const Rect& tile, std::span<std::byte> pixels,
                 const TaskControl& control) override {
    const CancellationScope scope(control);
    const Int block_x = Int::Index() & (Canvas::kBlockWidth - 1);
    const Int block_y = Int::Index() / Canvas::kBlockWidth;
    for (uint32_t y = 0; y < tile.height; y += Canvas::kBlockHeight) {
      for (uint32_t x = 0; x < tile.width; x += Canvas::kBlockWidth) {
        if (Cancelled()) return;
        const Places places = {Double(block_x) + (tile.left + x),
                               Double(block_y) + (tile.top + y),
                               (Double(block_x) < tile.width - x) &
                                   (Double(block_y) < tile.height - y)};
        const Float depths = Measure(places);
        for (const int lane : EachLane(places.lanes)) {
          const size_t at =
              size_t{y + block_y[lane]} * tile.width + x + block_x[lane];
          const float depth = depths[lane];
          std::memcpy(&pixels[at * sizeof depth], &depth, sizeof depth);
        }
      }
    }
  }

  // There are no shared passes.
  std::string RunSharedUnit(uint32_t /*pass*/, uint32_t /*unit*/,
                            Slice /*slice*/,
                            const TaskControl& /*control*/) override {
    return {};
  }

  uint64_t rays() const override { return rays_; }

 private:
  Float Measure(const Places& places) {
    const Geometry& geometry = *stage_.geometry;
    RayPacket packet;
    view_.AimAtCenters(places, packet);
    Rays rays = packet.rays;
    Mask lanes = packet.lanes;
    Float depths = kNothing;
    Double travelled = 0;
    UInt twins = kNoIndex;
    HiddenFlags hidden = Object::kNoImage;
    for (int passed = 0;
         Any(lanes) && passed <= kMostUnseenSurfaces && !Cancelled();
         ++passed) {
      rays_ += Count(lanes);
      Hits hits;
      const Stretch ahead = {
          kMinHitDistance, passed == 0 ? tracer_.first_reach() : kMissDistance};
      const Mask hit = geometry.Intersect(rays, ahead, lanes, hidden, hits);
      lanes = hit | geometry.MeetTwins(rays, twins, lanes, hits);
      if (None(lanes)) break;
      const Double step = Select(lanes, hits.distance, 0);
      travelled += step;
      const Mask unseen = Unseen(rays, hits, lanes);
      depths = Select(lanes ^ unseen, Float(travelled), depths);
      lanes = unseen;
      rays.origin = rays.At(step);
      twins = hits.twin;
      hidden |= Object::kNoImageBehind;
    }
    return depths;
  }

  // Surfaces that leave no trace in the picture: the container of a medium, or
  // the clear part of a leaf's image. Glass bends or mirrors, and so is seen.
  Mask Unseen(const Rays& rays, const Hits& hits, Mask lanes) {
    const Scene& scene = stage_.scene;
    ForEachDistinct(hits.object, lanes, [&](uint32_t object, Mask same) {
      const Surface& surface = scene[scene[Id<Object>{object}].surface];
      if (stage_.geometry->IsOpaque({object}) ||
          scene[surface.interior].ior != 1) {
        lanes ^= same;
      }
    });
    if (None(lanes)) return lanes;
    surfaces_.Sample(rays, hits, lanes, /*want_bumps=*/false);
    for (const LayerSample& layer : surfaces_.layers()) {
      const Vec3<Float> passes = PassColor(layer.color);
      const Float least = Min(Min(passes.x, passes.y), passes.z);
      lanes &= !(layer.lanes & (least < 1 - kUnseenOpacity));
      ForEachDistinct(layer.finish, layer.lanes, [&](uint32_t id, Mask same) {
        const Finish& finish = scene[Id<Finish>{id}];
        if (MaxComponent(finish.reflection_min + finish.reflection_max) > 0) {
          lanes &= !same;
        }
      });
    }
    return lanes;
  }

  const Stage& stage_;
  PathTracer tracer_;  // For the view, which tells it how far a camera sees.
  View view_;
  SurfaceSampler surfaces_;
  uint64_t rays_ = 0;
};

}  // namespace

std::unique_ptr<Painter> MakeDepthPainter(const Stage& stage,
                                          const RenderSettings& settings) {
  return std::make_unique<DepthPainter>(stage, settings);
}

}  // namespace tileray
