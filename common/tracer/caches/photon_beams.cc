#include "common/tracer/caches/photon_beams.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "common/math/scalar_math.h"
#include "common/tracer/core/random.h"
#include "common/tracer/geometry/geometry.h"
#include "common/tracer/lights/incidence.h"
#include "common/tracer/lights/lighting.h"

namespace tileray {
namespace {

// Even a speck of a target gets a few photons.
constexpr double kLeastSide = 4;
// The radius, in steps, of a parallel beam at a target with no end.
constexpr double kEndlessSteps = 1024;

// The first surface of the object, or of its members, that is a target.
const Surface* TargetSurface(const Scene& scene, const Object& object) {
  const Surface& own = scene[object.surface];
  if ((own.photons & kPhotonTarget) != 0) return &own;
  if (object.shape_table != Group::kTable) return nullptr;
  for (const Member& member : scene[scene[Id<Group>{object.shape}].members]) {
    if (const Surface* found = TargetSurface(scene, scene[member.object])) {
      return found;
    }
  }
  return nullptr;
}

// In Lambert's equal-area map, how far from the axis this cosine lies.
double ChordOf(double cosine) { return Sqrt(Max(2 - 2 * cosine, 0.0)); }

// For a `spacing` of 1.
PhotonBeam AimAt(const Light& light, Id<Object> target, const Bounds& box,
                 double factor) {
  const Vec3d center =
      box.IsFinite() ? (box.low + box.high) * 0.5 : Vec3d{0, 0, 0};
  const double radius = Length(box.high - box.low) / 2;
  const Vec3d offset = center - light.position;
  if (IsParallel(light)) {
    const Vec3d axis = Normalize(light.point_at - light.position);
    const double distance = Dot(offset, axis);
    return {&light, target, center - axis * distance, axis, distance, radius,
            factor, factor};
  }
  const double distance = Max(Length(offset), box.IsFinite() ? radius / 2 : 1);
  const double sine = radius / Length(offset);
  return {&light,
          target,
          light.position,
          sine < 1 ? Normalize(offset) : Vec3d{0, 0, 1},
          distance,
          sine < 1 ? sine * Sqrt(2 / (1 + Sqrt(1 - sine * sine))) : 2,
          factor / distance,
          factor};
}

// Aims along the light's own beam, if that is the narrower.
void Narrow(PhotonBeam& beam) {
  const Light& light = *beam.light;
  if (light.kind == Light::Kind::kCylinder && light.falloff < beam.extent) {
    beam.source = light.position;
    beam.extent = light.falloff;
  } else if (light.kind == Light::Kind::kSpot && !IsParallel(light) &&
             ChordOf(Min(light.falloff, light.radius)) < beam.extent) {
    beam.axis = Normalize(light.point_at - light.position);
    beam.extent = ChordOf(Min(light.falloff, light.radius));
  }
  if (beam.extent > Bounds::kFar / 4) beam.extent = kEndlessSteps * beam.step;
}

// Each times weight(beam).
template <typename Weight>
double PhotonsIn(const std::vector<PhotonBeam>& beams, const Weight& weight) {
  double photons = 0;
  for (const PhotonBeam& beam : beams) {
    const double steps = beam.extent / beam.step;
    if (beam.extent < Bounds::kFar / 4) {
      photons += kPi * steps * steps * weight(beam);
    }
  }
  return photons;
}

// About how many of a beam's photons are on course for its target.
double ShareOnTarget(const Geometry& geometry, PhotonBeam beam) {
  constexpr uint32_t kSide = 64;
  beam.side = kSide;
  beam.step = 2 * beam.extent / kSide;
  uint32_t shot = 1;
  uint32_t struck = 1;
  for (uint32_t first = 0; first < kSide * kSide; first += kLanes) {
    const UInt index = UInt::Index() + first;
    Mask lanes(true);
    const Rays rays = beam.Aim(index & (kSide - 1), index / kSide,
                               Mix(index, 0), /*jitter=*/1, lanes);
    Hits hits;
    shot += Count(lanes);
    struck += Count(geometry.Intersect(
        beam.target, rays, {kMinHitDistance, kMissDistance}, lanes, hits));
  }
  return 1.0 * struck / shot;
}

void Widen(std::vector<PhotonBeam>& beams, double factor) {
  for (PhotonBeam& beam : beams) {
    beam.step *= factor;
    beam.spacing *= factor;
  }
}

// Measured from how many photons POV-Ray shoots for a given `count`.
double CostOf(uint32_t flags) {
  if (!RefractsPhotons(flags)) return 0.5;
  return ReflectsPhotons(flags) ? 2.25 : 1;
}

std::vector<PhotonBeam> FindBeams(const Stage& stage) {
  const Scene& scene = stage.scene;
  std::vector<PhotonBeam> beams;
  for (const Member& member : scene[stage.world.objects]) {
    const Object& object = scene[member.object];
    const Surface* surface = TargetSurface(scene, object);
    if (surface == nullptr || (object.flags & kHiddenFromDirectPhotons) != 0) {
      continue;
    }
    const Bounds box = stage.geometry->SurfaceBounds(member.object);
    if (box.IsEmpty()) continue;
    uint32_t number = 0;
    for (const Light& light : scene.All<Light>()) {
      const uint32_t flags = light.photons | surface->photons;
      if (Reaches(scene, light, number++, *surface) &&
          light.kind != Light::Kind::kShadowless &&
          (ReflectsPhotons(flags) || RefractsPhotons(flags))) {
        beams.push_back(
            AimAt(light, member.object, box, surface->photon_spacing));
        beams.back().cost = CostOf(flags);
      }
    }
  }
  return beams;
}

}  // namespace

Rays PhotonBeam::Aim(const UInt& column, const UInt& row, const UInt& seed,
                     float jitter, Mask& lanes) const {
  const auto place = [&](const UInt& cell, const Float& random) {
    return (Double(Int(cell)) + Double((random - 0.5F) * jitter) +
            (0.5 - side / 2.0)) *
           step;
  };
  const Double x = place(column, Uniform(seed));
  const Double y = place(row, SecondUniform(seed));
  const Double aside_sq = x * x + y * y;
  lanes &= (column < side) & (row < side) & (aside_sq < extent * extent);

  const Affine frame = Transform::AxisFrame(axis).to_world;
  if (IsParallel(*light)) return {source + frame.x * x + frame.y * y, axis};
  const Double spread = Sqrt(Max(1 - aside_sq / 4, 0));
  return {source, frame.Direction(
                      Vec3<Double>{x * spread, y * spread, 1 - aside_sq / 2})};
}

PhotonBeams::PhotonBeams(const Stage& stage, const Photons& photons)
    : beams_(FindBeams(stage)) {
  const auto is_void = [](const PhotonBeam& beam) {
    return !(beam.extent > 0 && beam.step > 0 && beam.step < Bounds::kFar);
  };
  std::erase_if(beams_, is_void);
  Widen(beams_, photons.count > 0
                    ? Sqrt(PhotonsIn(beams_, std::mem_fn(&PhotonBeam::cost)) /
                           photons.count)
                    : photons.spacing);
  for (PhotonBeam& beam : beams_) Narrow(beam);
  std::erase_if(beams_, is_void);
  if (const double shot =
          PhotonsIn(beams_, [](const PhotonBeam&) { return 1; });
      shot > kMaxStrikes) {
    const double strikes = PhotonsIn(beams_, [&](const PhotonBeam& beam) {
      return ShareOnTarget(*stage.geometry, beam);
    });
    Widen(beams_,
          Sqrt(std::max({strikes / kMaxStrikes, shot / kMaxPhotons, 1.0})));
  }
  std::erase_if(beams_, is_void);

  for (PhotonBeam& beam : beams_) {
    const double side =
        Min(Max(std::ceil(2 * beam.extent / beam.step), kLeastSide), 65536.0);
    const double step = 2 * beam.extent / side;
    beam.spacing *= step / beam.step;
    beam.step = step;
    beam.side = static_cast<uint32_t>(side);
    beam.first_patch = patches_;
    patches_ += uint64_t{beam.PatchesAlong()} * beam.PatchesAlong();
  }
  if (!beams_.empty()) {
    const Bounds box = stage.geometry->SurfaceBounds(beams_.front().target);
    if (box.IsFinite()) center_ = (box.low + box.high) * 0.5;
  }
}

const PhotonBeam& PhotonBeams::BeamOf(uint64_t patch) const {
  return *--std::ranges::upper_bound(beams_, patch, {},
                                     &PhotonBeam::first_patch);
}

}  // namespace tileray
