#ifndef COMMON_TRACER_CAMERAS_VIEW_H_
#define COMMON_TRACER_CAMERAS_VIEW_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "common/scene/render_settings.h"
#include "common/tracer/cameras/lens.h"
#include "common/tracer/cameras/mesh_projection.h"
#include "common/tracer/core/stage.h"
#include "common/tracer/paths/path_tracer.h"

namespace tileray {

// Places on the picture, in pixels; (0, 0) is the centre of the top left one.
struct Places {
  Double x, y;
  Mask lanes;
};

// What the camera sees at places on the picture. One thread's.
class View {
 public:
  View(const Stage& stage, const RenderSettings& settings, PathTracer& tracer);

  // Takes up to PathTracer::kBatchPackets at a time.
  void Look(std::span<const Places> places, std::span<Radiance> seen);

  // What all places in a rectangle see, if that is surely just a plain
  // background; else null.
  const Radiance* BackgroundOver(const Vec2d& first, const Vec2d& last);

  // The ray through each place and the middle of the lens, or a mesh camera's
  // first. Sets only `rays` and `lanes`.
  void AimAtCenters(const Places& places, RayPacket& packet) const {
    Aim(places, /*lens=*/nullptr, /*seed=*/0, /*sample=*/0, packet);
  }

 private:
  void Aim(const Places& places, const Lens* lens, const UInt& seed,
           uint32_t sample, RayPacket& packet) const;
  // Fills in camera rays. `seed` is the place's, `sample` is of focal blur or
  // of a mesh camera.
  void Launch(const Places& places, const UInt& seed, uint32_t sample,
              RayPacket& packet);
  // Traces `packets_`. Where the camera has no ray the picture is clear.
  void Trace(std::span<Radiance> seen);
  void LookThroughLens(std::span<const Places> places,
                       std::span<Radiance> seen);
  void LookFromMeshes(std::span<const Places> places, std::span<Radiance> seen);

  const Stage& stage_;
  const Camera& camera_;
  const double width_, height_;
  PathTracer& tracer_;
  std::optional<Lens> lens_;
  std::optional<MeshProjection> meshes_;
  std::optional<uint32_t> interiors_at_location_;
  bool is_pinhole_ = false;  // Plain perspective, as nearly all cameras are.
  bool has_plain_background_ = false;
  std::optional<Radiance> background_;
  std::vector<RayPacket> packets_;
};

}  // namespace tileray

#endif  // COMMON_TRACER_CAMERAS_VIEW_H_
