#include "common/tracer/paths/path_tracer.h"

#include "common/scene/indirect.h"
#include "common/tracer/accel/ray_bounds.h"
#include "common/tracer/core/cancellation.h"
#include "common/tracer/shading/media.h"
#include "common/tracer/volumes/fog.h"
#include "common/tracer/volumes/rainbow.h"
#include "common/tracer/volumes/sky.h"

namespace tileray {
namespace {

// Rays that pass straight through surfaces count no level, but the stack ends.
constexpr size_t kMaxGenerations = 1024;
// Fewer do not repay the search for their candidates.
constexpr size_t kLeastListedPackets = 3;

bool SeesAtmosphere(const Stage& stage, uint32_t bounce) {
  const Scene& scene = stage.scene;
  if (bounce > 0 && scene.All<Radiosity>().front().sees_media == 0)
    return false;
  return stage.quality >= 9 &&
         !(scene.All<Fog>().empty() && scene.All<Rainbow>().empty() &&
           scene.All<Medium>().empty());
}

}  // namespace

PathTracer::PathTracer(const Stage& stage, bool alpha,
                       MakeIndirect make_indirect, uint32_t bounce)
    : stage_(stage),
      alpha_(alpha),
      has_atmosphere_(SeesAtmosphere(stage, bounce)),
      keeps_lengths_(has_atmosphere_ || bounce > 0),
      hidden_from_direct_(bounce == 0 ? Object::kNoImage
                                      : Object::kNoRadiosity),
      hidden_from_reflected_(Object::kNoReflection |
                             (bounce == 0 ? 0 : Object::kNoRadiosity)),
      interiors_(stage),
      lighting_(stage, interiors_),
      media_(has_atmosphere_ && HasMedia(stage)
                 ? std::make_unique<Media>(stage, interiors_, lighting_)
                 : nullptr),
      indirect_(make_indirect(stage, lighting_, bounce)),
      shader_(stage, interiors_, lighting_, indirect_.get()) {}

PathTracer::~PathTracer() = default;

uint64_t PathTracer::rays() const {
  return rays_ + lighting_.rays() + (indirect_ ? indirect_->rays() : 0);
}

Mask PathTracer::Intersect(const RayPacket& packet, bool is_first,
                           const Candidates* among, Hits& hits) const {
  const Geometry& geometry = *stage_.geometry;
  const Stretch whole = {kMinHitDistance,
                         is_first ? first_reach_ : kMissDistance};
  const HiddenFlags hidden =
      !is_first && hidden_from_direct_ == Object::kNoImage
          ? Object::kNoImage | Object::kNoImageBehind
          : hidden_from_direct_;
  const Mask reflected = packet.lanes & packet.Has(RayPacket::kReflected);
  const Mask direct = packet.lanes ^ reflected;
  if (None(reflected) ||
      !geometry.AnyHas(Object::kNoImageBehind | Object::kNoImage |
                       Object::kNoReflection)) {
    return geometry.Intersect(packet.rays, whole, packet.lanes, hidden, hits,
                              among);
  }
  const Mask hit = geometry.Intersect(packet.rays, whole, reflected,
                                      hidden_from_reflected_, hits, among);
  if (None(direct)) return hit;
  Hits others;
  const Mask other =
      geometry.Intersect(packet.rays, whole, direct, hidden, others, among);
  hits.Take(others, other);
  hits.object = Select(other, others.object, hits.object);
  hits.twin = Select(other, others.twin, hits.twin);
  return hit | other;
}

void PathTracer::IntersectStream(std::span<const RayPacket> stream,
                                 bool is_first) {
  const Geometry& geometry = *stage_.geometry;
  const bool is_long = stream.size() >= kLeastListedPackets;
  const bool is_listed = is_long && listing_[is_first].Try([&] {
    LaneBounds origins;
    LaneBounds directions;
    for (const RayPacket& packet : stream) {
      origins.Add(packet.rays.origin, packet.lanes);
      directions.Add(packet.rays.direction, packet.lanes);
    }
    return geometry.FindCandidates(origins.Whole(), directions.Whole(),
                                   candidates_);
  });
  LaneBounds points;
  for (size_t i = 0; i < stream.size(); ++i) {
    const RayPacket& packet = stream[i];
    Hits& hits = hits_[i];
    if (Cancelled()) return;
    rays_ += Count(packet.lanes);
    Mask hit =
        Intersect(packet, is_first, is_listed ? &candidates_ : nullptr, hits);
    hit |= geometry.MeetTwins(packet.rays, packet.twin, packet.lanes, hits);
    if (Any(hit)) points.Add(packet.rays.At(hits.distance), hit);
  }
  lighting_.BeginStream(is_long ? points.Whole() : Bounds::Everything());
}

void PathTracer::Trace(std::span<const RayPacket> packets,
                       std::span<Radiance> seen, size_t depth) {
  if (generations_.size() == depth)
    generations_.push_back(std::make_unique<Generation>());
  Generation& generation = *generations_[depth];
  RayQueue& children = generation.children;
  if (keeps_lengths_) {
    generation.lengths.assign(packets.size(), 0);
    generation.objects.assign(packets.size(), kNoIndex);
  }

  if (depth >= kMaxGenerations) {
    std::ranges::fill(seen.first(packets.size()), Radiance{kBlack, 0});
  }
  for (size_t first = 0; first < packets.size() && depth < kMaxGenerations;
       first += kStreamPackets) {
    const size_t end = std::min(first + kStreamPackets, packets.size());
    IntersectStream(packets.subspan(first, end - first), depth == 0);
    for (size_t i = first; i < end; ++i) {
      const RayPacket& packet = packets[i];
      const Hits& hits = hits_[i - first];
      seen[i] = {kBlack, 0};
      if (Cancelled()) continue;
      if (keeps_lengths_) {
        generation.lengths[i] = hits.distance;
        generation.objects[i] = hits.object;
      }
      const Mask hit = packet.lanes & (hits.object != kNoIndex);
      if (Any(hit)) {
        children.SetParent(i);
        seen[i].rgb = shader_.Shade(packet, hits, hit, children);
      }
      if (const Mask missed = packet.lanes ^ hit; Any(missed)) {
        const Radiance sky = SkyAlong(stage_, packet, missed, alpha_);
        seen[i] = {Select(missed, sky.rgb, seen[i].rgb),
                   Select(missed, sky.transparency, 0)};
      }
    }
    const size_t waiting = children.packets().size();
    if (waiting >= (end < packets.size() ? 2 * kBatchPackets : 1)) {
      generation.seen_by_children.resize(waiting);
      Trace(children.packets(), generation.seen_by_children, depth + 1);
      children.AddToParents(generation.seen_by_children, seen);
    }
  }

  if (!has_atmosphere_ || (indirect_ && indirect_->is_surveying())) return;
  for (size_t i = 0; i < packets.size(); ++i) {
    if (Cancelled()) return;
    AddAtmosphere(packets[i], generation.lengths[i], generation.objects[i],
                  seen[i]);
  }
}

void PathTracer::AddAtmosphere(const RayPacket& packet, const Double& length,
                               const UInt& objects, Radiance& seen) {
  const Mask open = interiors_.Hollow(packet.interiors, packet.lanes);
  if (None(open)) return;
  if (media_) media_->AddInteriors({packet, length, objects}, seen);
  if (!stage_.scene.All<Rainbow>().empty())
    AddRainbows(stage_, packet, length, open, seen);
  if (media_) media_->AddAtmosphere({packet, length, objects}, open, seen);
  const Haze haze = FogAlong(stage_, packet.rays, length, open);
  seen.rgb = haze.added + haze.passed * seen.rgb;
  seen.transparency *= Select(open, Grey(haze.passed), 1);
}

}  // namespace tileray
