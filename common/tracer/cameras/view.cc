#include "common/tracer/cameras/view.h"

#include <algorithm>

#include "common/tracer/cameras/projection.h"
#include "common/tracer/core/cancellation.h"
#include "common/tracer/core/random.h"
#include "common/tracer/patterns/textures.h"

namespace tileray {
namespace {

TILERAY_INLINE UInt SeedOf(const Places& places) {
  return Mix(UInt(ToInt(places.x * 1024)) * 0x2c1b3c6dU,
             UInt(ToInt(places.y * 1024)));
}

// The samples of one place so far.
struct Tally {
  void Add(const PixelColor& color) {
    sum = sum + color;
    squares = squares + PixelColor{color.rgb * color.rgb,
                                   color.transparency * color.transparency};
  }
  float Variance(uint32_t count) const {
    const PixelColor mean = sum * (1 / static_cast<float>(count));
    const PixelColor square = squares * (1 / static_cast<float>(count));
    return std::max(
        MaxComponent(square.rgb - mean.rgb * mean.rgb),
        square.transparency - mean.transparency * mean.transparency);
  }

  size_t packet;
  int lane;
  PixelColor sum = {};
  PixelColor squares = {};
};

}  // namespace

View::View(const Stage& stage, const RenderSettings& settings,
           PathTracer& tracer)
    : stage_(stage),
      camera_(stage.scene.All<Camera>().front()),
      width_(settings.width),
      height_(settings.height),
      tracer_(tracer) {
  if (const MeshCamera* mesh = stage.scene.Find(camera_.mesh)) {
    meshes_.emplace(stage.scene, *mesh, settings.width, settings.height);
    if (mesh->max_distance > 0) tracer.LimitFirstRays(mesh->max_distance);
  } else if (camera_.max_blur_samples > 0 && camera_.aperture != 0) {
    lens_.emplace(stage, camera_);
  }
}

void View::Aim(const Places& places, const Lens* lens, const UInt& seed,
               uint32_t sample, RayPacket& packet) const {
  Projected projected =
      meshes_ ? meshes_->Project(places.x, places.y, places.lanes, sample)
              : Project(stage_, camera_, (places.x + 0.5) / width_ - 0.5,
                        0.5 - (places.y + 0.5) / height_);
  Rays& rays = projected.rays;
  if (lens != nullptr) lens->Focus(sample, seed, rays);
  rays.direction = Normalize(rays.direction);
  packet.lanes = places.lanes & projected.lanes;
  if (camera_.normal) {
    const auto [x, y] = projected.pattern_point;
    rays.direction = stage_.textures->PerturbNormal(
        camera_.normal, {x, y, 0}, rays.direction, packet.lanes);
  }
  packet.rays = rays;
}

void View::Launch(const Places& places, const UInt& seed, uint32_t sample,
                  RayPacket& packet) {
  Aim(places, lens_ ? &*lens_ : nullptr, seed, sample, packet);
  packet.weight = 1;
  packet.path = seed + sample;
  packet.interiors =
      HasOneOrigin(camera_)
          ? *interiors_at_location_
          : tracer_.interiors().At(packet.rays.origin, packet.lanes);
  packet.history = 1;
  packet.band = 0;
}

void View::Trace(std::span<Radiance> seen) {
  tracer_.Trace(packets_, seen);
  for (size_t i = 0; i < packets_.size(); ++i) {
    seen[i].transparency = Select(packets_[i].lanes, seen[i].transparency, 1);
  }
}

void View::Look(std::span<const Places> places, std::span<Radiance> seen) {
  if (tracer_.interiors().Trim() || !interiors_at_location_) {
    interiors_at_location_ =
        tracer_.interiors().At(camera_.location, Mask::First(1))[0];
  }
  if (lens_) {
    LookThroughLens(places, seen);
    return;
  }
  packets_.resize(places.size());
  if (meshes_) {
    LookFromMeshes(places, seen);
    return;
  }
  for (size_t i = 0; i < places.size(); ++i) {
    Launch(places[i], SeedOf(places[i]), 0, packets_[i]);
  }
  Trace(seen);
}

void View::LookFromMeshes(std::span<const Places> places,
                          std::span<Radiance> seen) {
  std::vector<Radiance> samples(places.size());
  std::vector<Float> counts(places.size(), 0);
  std::ranges::fill(seen.first(places.size()), Radiance{kBlack, 0});
  for (uint32_t ray = 0; ray < meshes_->rays() && !Cancelled(); ++ray) {
    for (size_t i = 0; i < places.size(); ++i) {
      Launch(places[i], SeedOf(places[i]), ray, packets_[i]);
    }
    tracer_.Trace(packets_, samples);
    for (size_t i = 0; i < places.size(); ++i) {
      seen[i].rgb += samples[i].rgb;
      seen[i].transparency += samples[i].transparency;
      counts[i] += Select(packets_[i].lanes, Float(1), 0);
    }
  }
  for (size_t i = 0; i < places.size(); ++i) {
    const Float share = 1 / Max(counts[i], 1);
    seen[i] = {seen[i].rgb * share,
               Select(counts[i] > 0, seen[i].transparency * share, 1)};
  }
}

void View::LookThroughLens(std::span<const Places> places,
                           std::span<Radiance> seen) {
  std::vector<Tally> unsettled;
  for (size_t packet = 0; packet < places.size(); ++packet) {
    seen[packet] = {kBlack, 0};
    for (const int lane : EachLane(places[packet].lanes))
      unsettled.push_back({packet, lane});
  }

  std::vector<Places> packed;
  std::vector<Radiance> samples;
  for (uint32_t taken = 0; !unsettled.empty() && !Cancelled();) {
    packed.assign((unsettled.size() + kLanes - 1) / kLanes,
                  {0, 0, Mask(false)});
    for (size_t i = 0; i < unsettled.size(); ++i) {
      const Places& from = places[unsettled[i].packet];
      Places& to = packed[i / kLanes];
      const int lane = i % kLanes;
      to.x.Set(lane, from.x[unsettled[i].lane]);
      to.y.Set(lane, from.y[unsettled[i].lane]);
      to.lanes = Mask::First(lane + 1);
    }
    packets_.resize(packed.size());
    samples.resize(packed.size());

    for (const uint32_t end = lens_->BatchEnd(taken); taken < end; ++taken) {
      for (size_t i = 0; i < packed.size(); ++i) {
        const UInt seed = SeedOf(packed[i]);
        const Vec2<Double> offset = Lens::PixelOffset(taken, seed);
        Launch(
            {packed[i].x + offset.x, packed[i].y + offset.y, packed[i].lanes},
            seed, taken, packets_[i]);
      }
      Trace(samples);
      for (size_t i = 0; i < unsettled.size(); ++i) {
        unsettled[i].Add(GetLane(samples[i / kLanes], i % kLanes));
      }
    }

    std::erase_if(unsettled, [&](const Tally& tally) {
      const PixelColor mean = tally.sum * (1 / static_cast<float>(taken));
      SetLane(seen[tally.packet].rgb, tally.lane, mean.rgb);
      seen[tally.packet].transparency.Set(tally.lane, mean.transparency);
      return taken == lens_->max_samples() ||
             tally.Variance(taken) < lens_->SettledVariance(taken);
    });
  }
}

}  // namespace tileray
