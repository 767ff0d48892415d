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

// The samples so far of the places of a packet.
struct Tally {
  TILERAY_INLINE void Add(const Radiance& color) {
    sum.rgb += color.rgb;
    sum.transparency += color.transparency;
    squares.rgb += color.rgb * color.rgb;
    squares.transparency += color.transparency * color.transparency;
  }
  Radiance Mean(uint32_t count) const {
    const Float share = 1 / static_cast<float>(count);
    return {sum.rgb * share, sum.transparency * share};
  }
  Float Variance(uint32_t count) const {
    const Float share = 1 / static_cast<float>(count);
    const Radiance mean = Mean(count);
    return Max(
        squares.transparency * share - mean.transparency * mean.transparency,
        MaxComponent(squares.rgb * share - mean.rgb * mean.rgb));
  }

  Places places;
  UInt origins;  // Packet times kLanes, plus lane, among those first given.
  Radiance sum = {kBlack, 0};
  Radiance squares = {kBlack, 0};
};

// Moves the places that are still sampled to the front, in full packets.
void Compact(std::vector<Tally>& tallies) {
  int count = 0;
  for (const Tally& from : tallies) {
    for (const int lane : EachLane(from.places.lanes)) {
      Tally& to = tallies[count / kLanes];
      const int to_lane = count++ % kLanes;
      CopyLane(to.places.x, to_lane, from.places.x, lane);
      CopyLane(to.places.y, to_lane, from.places.y, lane);
      CopyLane(to.origins, to_lane, from.origins, lane);
      CopyLane(to.sum, to_lane, from.sum, lane);
      CopyLane(to.squares, to_lane, from.squares, lane);
    }
  }
  tallies.resize((count + kLanes - 1) / kLanes);
  for (Tally& tally : tallies) {
    tally.places.lanes = Mask::First(count);
    count -= kLanes;
  }
}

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
  } else {
    is_pinhole_ = camera_.projection == Camera::Projection::kPerspective &&
                  !camera_.normal;
    has_plain_background_ =
        tracer.HasPlainBackground() && !camera_.normal &&
        (camera_.projection == Camera::Projection::kPerspective ||
         camera_.projection == Camera::Projection::kOrthographic);
  }
}

void View::Aim(const Places& places, const Lens* lens, const UInt& seed,
               uint32_t sample, RayPacket& packet) const {
  const Double across = (places.x + 0.5) / width_ - 0.5;
  const Double upward = 0.5 - (places.y + 0.5) / height_;
  if (is_pinhole_) {
    packet.rays = {camera_.location,
                   Normalize(PerspectiveDirection(camera_, across, upward))};
    packet.lanes = places.lanes;
    return;
  }
  Projected projected =
      meshes_ ? meshes_->Project(places.x, places.y, places.lanes, sample)
              : Project(stage_, camera_, across, upward);
  Rays& rays = projected.rays;
  if (lens != nullptr) lens->Focus(sample, seed, rays);
  packet.rays.origin = rays.origin;
  packet.rays.direction = Normalize(rays.direction);
  packet.lanes = places.lanes & projected.lanes;
  if (camera_.normal) {
    const auto [x, y] = projected.pattern_point;
    packet.rays.direction = stage_.textures->PerturbNormal(
        camera_.normal, {x, y, 0}, packet.rays.direction, packet.lanes);
  }
}

void View::Launch(const Places& places, const UInt& seed, uint32_t sample,
                  RayPacket& packet) {
  Aim(places, lens_ ? &*lens_ : nullptr, seed, sample, packet);
  packet.weight = 1;
  packet.path = seed + sample;
  packet.interiors =
      is_pinhole_ || HasOneOrigin(camera_)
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

const Radiance* View::BackgroundOver(const Vec2d& first, const Vec2d& last) {
  if (!has_plain_background_) return nullptr;
  // Both are affine in the place, so the corners' hold all the others.
  Bounds origins;
  Bounds directions;
  for (const Vec2d corner :
       {first, last, {first.x, last.y}, {last.x, first.y}}) {
    const double across = (corner.x + 0.5) / width_ - 0.5;
    const double upward = 0.5 - (corner.y + 0.5) / height_;
    origins.Add(is_pinhole_ ? camera_.location
                            : OrthographicOrigin(camera_, across, upward));
    directions.Add(is_pinhole_ ? PerspectiveDirection(camera_, across, upward)
                               : camera_.direction);
  }
  if (!stage_.geometry->IsClear(origins, directions)) return nullptr;
  if (!background_) {
    const CancellationScope uninterrupted;
    const Places places = {first.x, first.y, Mask(true)};
    Look({&places, 1}, {&background_.emplace(), 1});
  }
  return &*background_;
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
  std::vector<Tally> tallies;
  tallies.reserve(places.size());
  for (uint32_t i = 0; i < places.size(); ++i) {
    seen[i] = {kBlack, 0};
    tallies.push_back({places[i], UInt::Index() + i * kLanes});
  }
  std::vector<Radiance> samples(places.size());
  for (uint32_t taken = 0; !tallies.empty() && !Cancelled(); Compact(tallies)) {
    packets_.resize(tallies.size());
    for (const uint32_t end = lens_->BatchEnd(taken); taken < end; ++taken) {
      for (size_t i = 0; i < tallies.size(); ++i) {
        const Places& at = tallies[i].places;
        const UInt seed = SeedOf(at);
        const Vec2<Double> offset = Lens::PixelOffset(taken, seed);
        Launch({at.x + offset.x, at.y + offset.y, at.lanes}, seed, taken,
               packets_[i]);
      }
      Trace(samples);
      for (size_t i = 0; i < tallies.size(); ++i) tallies[i].Add(samples[i]);
    }
    for (Tally& tally : tallies) {
      const Mask settled =
          tally.places.lanes &
          (Mask(taken == lens_->max_samples()) |
           (tally.Variance(taken) < lens_->SettledVariance(taken)));
      const Radiance mean = tally.Mean(taken);
      for (const int lane : EachLane(settled)) {
        const uint32_t origin = tally.origins[lane];
        CopyLane(seen[origin / kLanes], origin % kLanes, mean, lane);
      }
      tally.places.lanes ^= settled;
    }
  }
}

}  // namespace tileray
