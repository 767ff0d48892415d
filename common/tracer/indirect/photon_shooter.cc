#include "common/tracer/indirect/photon_shooter.h"

#include <algorithm>

#include "common/tracer/caches/shared_light.h"
#include "common/tracer/core/cancellation.h"
#include "common/tracer/core/random.h"
#include "common/tracer/paths/path_tracer.h"
#include "common/tracer/volumes/fog.h"

namespace tileray {
namespace {

// Passing straight through a surface costs no level, but must end.
constexpr uint32_t kMaxCrossings = 512;
// Which keeps a unit's result within what may be sent.
constexpr size_t kMaxClusters = 400'000;

}  // namespace

PhotonShooter::PhotonShooter(const Stage& stage)
    : stage_(stage),
      photons_(*SettingsOf<Photons>(stage)),
      has_media_(HasMedia(stage)),
      interiors_(stage),
      lighting_(stage, interiors_),
      filters_(stage, interiors_),
      shader_(stage, interiors_, lighting_),
      bins_(photons_.gather) {}

std::vector<PhotonCluster> PhotonShooter::Shoot(uint32_t part, uint32_t parts) {
  beam_ = nullptr;
  const PhotonBeams& beams = stage_.shared->beams();
  std::vector<PhotonCluster> clusters;
  const uint64_t end = beams.patches() * (part + 1) / parts;
  for (uint64_t patch = beams.patches() * part / parts; patch < end; ++patch) {
    if (const PhotonBeam& beam = beams.BeamOf(patch); &beam != beam_) {
      bins_.Drain(clusters);
      BeginBeam(beam);
    }
    interiors_.Trim();
    ShootPatch(patch - beam_->first_patch);
    if (bins_.IsFull()) bins_.Drain(clusters);
  }
  bins_.Drain(clusters);
  ThinOut(clusters, kMaxClusters);
  return clusters;
}

void PhotonShooter::BeginBeam(const PhotonBeam& beam) {
  beam_ = &beam;
  const Load arriving = {beam.light->color,
                         static_cast<float>(Abs(beam.distance))};
  bins_.SetScale(stage_.shared->beams().center(), beam.spacing * kCellSpacings,
                 MaxComponent(Abs(PowerOf(arriving)))[0]);
}

Vec3<Float> PhotonShooter::PowerOf(const Load& load) const {
  const Light& light = *beam_->light;
  // Growing with the distance undoes the thinning of the photons: lights here
  // do not obey the inverse-square law.
  const Float width = static_cast<float>(beam_->step) *
                      (IsParallel(light) ? Float(1) : load.transparency);
  return load.rgb * (Fading(light, load.transparency) * width * width);
}

void PhotonShooter::ShootPatch(uint32_t patch) {
  constexpr uint32_t kSide = PhotonBeam::kPatchSide;
  const Light& light = *beam_->light;
  const uint32_t left = patch % beam_->PatchesAlong() * kSide;
  const uint32_t top = patch / beam_->PatchesAlong() * kSide;
  // The Shader holds weights against the scene's bailout, not the photons'.
  const float weight =
      photons_.adc_bailout < 0
          ? 1
          : Max(stage_.world.adc_bailout / Max(photons_.adc_bailout, 1e-6F),
                1e-3F);
  RayQueue children;
  std::vector<Load> loads;
  for (uint32_t first = 0; first < kSide * kSide; first += kLanes) {
    if (Cancelled()) return;
    // In strips four high, so that a packet is nearly square.
    const UInt index = UInt::Index() + first;
    const UInt column = ((index >> 2) & (kSide - 1)) + left;
    const UInt row = index / (4 * kSide) * 4 + (index & 3) + top;
    RayPacket packet = {.lanes = Mask(true),
                        .weight = weight,
                        .path = Mix(Mix(column, row),
                                    static_cast<uint32_t>(beam_->first_patch)),
                        .history = 1,
                        .band = 0};
    packet.rays =
        beam_->Aim(column, row, packet.path, photons_.jitter, packet.lanes);
    if (None(packet.lanes)) continue;
    Load load = {light.color, 0};
    if (light.kind != Light::Kind::kPoint) {
      const Vec3<Double> ahead = packet.rays.At(Abs(beam_->distance) + 1);
      load.rgb *= Beam(light, Aim(light, light.position, ahead), ahead);
      packet.lanes &= MaxComponent(Abs(load.rgb)) > 0;
    }
    if ((light.photons & kAreaPhotons) != 0) SpreadOverArea(packet);

    Hits hits;
    Approach(packet, load, hits);
    if (None(packet.lanes)) continue;
    children.SetParent(loads.size());
    loads.push_back(load);
    Strike(packet, hits, packet.lanes, load, /*may_land=*/false, children);
  }
  FollowChildren(children, loads, 1);
}

// Each photon leaves from some point of the light, for the same spot.
void PhotonShooter::SpreadOverArea(RayPacket& packet) const {
  const Light& light = *beam_->light;
  if ((light.flags & Light::kArea) == 0) return;
  const Vec3<Double> spot = packet.rays.At(beam_->distance);
  const UInt seed = SeedFor(packet.path, Purpose::kAreaLight);
  const LightQuery query = {light, 0, spot, packet.interiors, seed};
  const AreaLight area(query, Aim(light, light.position, spot),
                       Purpose::kAreaLight);
  packet.rays.origin += area.AnyPoint() - light.position;
  packet.rays.direction = Normalize(spot - packet.rays.origin);
}

UInt PhotonShooter::FlagsAt(const Hits& hits, Mask lanes) const {
  UInt flags = beam_->light->photons & ~uint32_t{kPassThrough | kCollectOff};
  ForEachDistinct(hits.object, lanes, [&](uint32_t index, Mask same) {
    const Object& object = stage_.scene[Id<Object>{index}];
    flags |= Select(same, UInt(stage_.scene[object.surface].photons), 0);
  });
  return flags;
}

void PhotonShooter::Approach(RayPacket& packet, Load& load, Hits& hits) {
  const Geometry& geometry = *stage_.geometry;
  const Stretch whole = {kMinHitDistance, kMissDistance};
  Rays& rays = packet.rays;
  if (const Id<Object> window = beam_->light->projected_through) {
    packet.lanes = geometry.Intersect(window, rays, whole, packet.lanes, hits);
    load.transparency = Float(hits.distance);
    rays.origin = rays.At(Select(packet.lanes, hits.distance, 0));
  }
  rays_ += Count(packet.lanes);
  Mask under_way =
      geometry.Intersect(beam_->target, rays, whole, packet.lanes, hits);
  packet.lanes = Mask(false);
  if (None(under_way)) return;
  packet.interiors = interiors_.At(rays.origin, under_way);

  for (uint32_t i = 0; i < kMaxCrossings && Any(under_way); ++i) {
    rays_ += Count(under_way);
    Hits next;
    const Mask met =
        geometry.Intersect(rays, {kMinHitDistance, hits.distance}, under_way,
                           kHiddenFromDirectPhotons, next);
    const Mask arrived = under_way & ((!met) | (next.object == hits.object));
    Travel(packet, Select(arrived, hits.distance, next.distance), under_way,
           load);
    packet.lanes |= arrived & ((FlagsAt(hits, arrived) & kPhotonTarget) != 0);
    under_way ^= arrived;
    under_way &= (FlagsAt(next, under_way) & kPassThrough) != 0;
    if (None(under_way)) return;
    load.rgb *=
        Select(under_way, filters_.Filter(rays, next, under_way), kWhite);
    under_way &= MaxComponent(Abs(load.rgb)) > 0;
    packet.interiors =
        interiors_.Cross(packet.interiors, next.object, under_way).interiors;
    const Double passed = Select(under_way, next.distance, 0);
    rays.origin = rays.At(passed);
    hits.distance -= passed;
  }
}

void PhotonShooter::Travel(const RayPacket& packet, const Double& length,
                           Mask lanes, Load& load) const {
  load.transparency += Select(lanes, Float(length), 0);
  constexpr uint32_t kBoth =
      Light::kMediaAttenuation | Light::kMediaInteraction;
  const Mask open = lanes & Mask((beam_->light->flags & kBoth) == kBoth);
  if (Any(open)) {
    load.rgb *= FogAlong(stage_, packet.rays, length,
                         interiors_.Hollow(packet.interiors, open))
                    .passed;
  }
  if (has_media_) {
    load.rgb *= ThroughMedia(stage_, interiors_, packet.interiors, packet.rays,
                             length, packet.path, lanes, open);
  }
}

void PhotonShooter::Strike(const RayPacket& packet, const Hits& hits,
                           Mask lanes, const Load& load, bool may_land,
                           RayQueue& children) {
  const UInt flags = FlagsAt(hits, lanes);
  const Mask may_branch =
      packet.ChildLevel() < (photons_.max_trace_level != 0
                                 ? photons_.max_trace_level
                                 : stage_.world.max_trace_level);
  const auto says = [&](uint32_t on, uint32_t off) {
    return may_branch & ((flags & (on | off)) == on);
  };
  const SurfacePoints& at =
      shader_.Branch(packet, hits, lanes, says(kReflectionOn, kReflectionOff),
                     says(kRefractionOn, kRefractionOff), children);
  if (!may_land) return;
  const uint32_t light = beam_->light - stage_.scene.All<Light>().data();
  lanes = lighting_.Reached(light, hits.object, lanes);
  bins_.Add(at.point, Convert<Float>(at.normal), -Convert<Float>(at.direction),
            PowerOf(load), lanes & ((flags & kCollectOff) == 0));
}

void PhotonShooter::FollowChildren(RayQueue& children,
                                   std::span<const Load> loads,
                                   uint32_t depth) {
  const std::span<const RayPacket> packets = children.packets();
  std::vector<Load> carried(packets.size(), {kBlack, 0});
  children.HandDown(loads, carried);
  for (size_t first = 0;
       first < packets.size() && depth < kMaxCrossings && !Cancelled();
       first += PathTracer::kBatchPackets) {
    const size_t count =
        std::min(PathTracer::kBatchPackets, packets.size() - first);
    Follow(packets.subspan(first, count),
           std::span(carried).subspan(first, count), depth);
  }
}

void PhotonShooter::Follow(std::span<const RayPacket> packets,
                           std::span<Load> loads, uint32_t depth) {
  const bool tells_apart =
      stage_.geometry->AnyHas(Object::kNoImage | Object::kNoReflection);
  RayQueue children;
  for (size_t i = 0; i < packets.size(); ++i) {
    const RayPacket& packet = packets[i];
    rays_ += Count(packet.lanes);
    children.SetParent(i);
    const Mask reflected =
        packet.lanes & packet.Has(RayPacket::kReflected) & Mask(tells_apart);
    Advance(packet, reflected, kHiddenFromReflectedPhotons, loads[i], children);
    Advance(packet, packet.lanes ^ reflected, kHiddenFromDirectPhotons,
            loads[i], children);
  }
  FollowChildren(children, loads, depth + 1);
}

void PhotonShooter::Advance(const RayPacket& packet, Mask lanes,
                            HiddenFlags hidden, Load& load,
                            RayQueue& children) {
  if (None(lanes)) return;
  Hits hits;
  Mask hit = stage_.geometry->Intersect(
      packet.rays, {kMinHitDistance, kMissDistance}, lanes, hidden, hits);
  hit |= stage_.geometry->MeetTwins(packet.rays, packet.twin, lanes, hits);
  if (None(hit)) return;
  if (has_media_ && photons_.media_steps > 0) {
    LandInMedia(packet, hits.distance, hit, load);
  }
  Load arriving = load;
  Travel(packet, hits.distance, hit, arriving);
  load = {Select(hit, arriving.rgb, load.rgb), arriving.transparency};
  Strike(packet, hits, hit, load, /*may_land=*/true, children);
}

// As in POV-Ray, a stretch of media dims only the stretches after it.
void PhotonShooter::LandInMedia(const RayPacket& packet, const Double& length,
                                Mask hit, const Load& load) {
  Mask lanes = Mixture(stage_).collects_photons()
                   ? interiors_.Hollow(packet.interiors, hit)
                   : Mask(false);
  ForEachMixture(stage_, interiors_, packet.interiors, hit,
                 [&](const Mixture& mixture, Mask same) {
                   if (mixture.collects_photons()) lanes |= same;
                 });
  const double wanted =
      beam_->spacing * Max(double{photons_.media_spacing}, kCellSpacings);
  const Double steps = Clamp(Ceil(length / wanted), 1, photons_.media_steps);
  const Double step = length / steps;
  const Double offset(Uniform(SeedFor(packet.path, Purpose::kMedia)));
  const Vec3<Float> to_light = -Convert<Float>(packet.rays.direction);
  for (uint32_t i = 0; Any(lanes &= steps > 1.0 * i); ++i) {
    const Double along = (offset + 1.0 * i) * step;
    const Load here = {load.rgb, load.transparency + Float(along)};
    bins_.Add(packet.rays.At(along), kBlack, to_light,
              PowerOf(here) * Float(step), lanes);
  }
}

}  // namespace tileray
