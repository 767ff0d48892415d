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

bool PathTracer::HasPlainBackground() const {
  return !has_atmosphere_ && stage_.scene.All<SkyLayer>().empty();
}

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
                                 bool is_first, std::span<Hits> hits) {
  const Geometry& geometry = *stage_.geometry;
  const bool is_listed =
      stream.size() >= kLeastListedPackets && listing_[is_first].Try([&] {
        LaneBounds origins;
        LaneBounds directions;
        for (const RayPacket& packet : stream) {
          origins.Add(packet.rays.origin, packet.lanes);
          directions.Add(packet.rays.direction, packet.lanes);
        }
        return geometry.FindCandidates(origins.Whole(), directions.Whole(),
                                       candidates_);
      });
  for (size_t i = 0; i < stream.size() && !Cancelled(); ++i) {
    const RayPacket& packet = stream[i];
    rays_ += Count(packet.lanes);
    Intersect(packet, is_first, is_listed ? &candidates_ : nullptr, hits[i]);
    geometry.MeetTwins(packet.rays, packet.twin, packet.lanes, hits[i]);
  }
}

template <typename LanesOf>
void PathTracer::Shade(std::span<const RayPacket> packets,
                       std::span<const Hits> hits, const LanesOf& lanes_of,
                       std::span<Radiance> seen, size_t first, size_t depth) {
  Generation& generation = *generations_[depth];
  for (size_t start = 0; start < packets.size(); start += kStreamPackets) {
    const size_t end = std::min(start + kStreamPackets, packets.size());
    LaneBounds points;
    size_t count = 0;
    for (size_t i = start; i < end; ++i) {
      if (None(lanes_of(i))) continue;
      points.Add(packets[i].rays.At(hits[i].distance), lanes_of(i));
      ++count;
    }
    if (count == 0) continue;
    lighting_.BeginStream(count >= kLeastListedPackets ? points.Whole()
                                                       : Bounds::Everything());
    for (size_t i = start; i < end && !Cancelled(); ++i) {
      const Mask lanes = lanes_of(i);
      if (None(lanes)) continue;
      generation.children.SetParent(first + i);
      Vec3<Float>& rgb = seen[i].rgb;
      rgb = Select(
          lanes, shader_.Shade(packets[i], hits[i], lanes, generation.children),
          rgb);
    }
    if (generation.children.packets().size() >= kBatchPackets)
      TraceChildren(depth);
  }
}

void PathTracer::TraceChildren(size_t depth) {
  Generation& generation = *generations_[depth];
  const std::span<const RayPacket> children = generation.children.packets();
  if (children.empty()) return;
  if (generation.seen_by_children.size() < children.size()) {
    generation.seen_by_children.resize(children.size());
  }
  Trace(children, generation.seen_by_children, depth + 1);
  generation.children.AddToParents(generation.seen_by_children, generation.seen,
                                   generation.seen_by_sorted);
}

void PathTracer::Trace(std::span<const RayPacket> packets,
                       std::span<Radiance> seen, size_t depth) {
  if (generations_.size() == depth)
    generations_.push_back(std::make_unique<Generation>());
  Generation& generation = *generations_[depth];
  const size_t count = packets.size();
  if (generation.hits.size() < count) {
    generation.hits.resize(count);
    generation.unsorted.resize(count);
    generation.seen_by_sorted.resize(count);
  }
  generation.seen = seen.first(count);
  const std::span<Hits> hits(generation.hits);
  for (size_t first = 0; first < count && depth < kMaxGenerations;
       first += kStreamPackets) {
    IntersectStream(
        packets.subspan(first, std::min(kStreamPackets, count - first)),
        depth == 0, hits.subspan(first));
  }
  if (depth >= kMaxGenerations || Cancelled()) {
    std::ranges::fill(seen.first(count), Radiance{kBlack, 0});
    return;
  }

  HitSorter& sorter = generation.sorter;
  sorter.Clear();
  for (size_t i = 0; i < count; ++i) {
    const RayPacket& packet = packets[i];
    const Mask hit = packet.lanes & (hits[i].object != kNoIndex);
    generation.unsorted[i] =
        None(hit) || sorter.Take(i, hits[i], hit) ? Mask(false) : hit;
    seen[i] = {kBlack, 0};
    if (const Mask missed = packet.lanes ^ hit; Any(missed)) {
      const Radiance sky = SkyAlong(stage_, packet, missed, alpha_);
      seen[i] = {Select(missed, sky.rgb, kBlack),
                 Select(missed, sky.transparency, 0)};
    }
  }
  sorter.Sort(packets, hits);
  const std::span<Radiance> seen_by_sorted =
      std::span(generation.seen_by_sorted).first(sorter.packets().size());
  std::ranges::fill(seen_by_sorted, Radiance{kBlack, 0});
  Shade(
      packets, hits, [&](size_t i) { return generation.unsorted[i]; }, seen, 0,
      depth);
  Shade(
      sorter.packets(), sorter.hits(),
      [&](size_t i) { return sorter.packets()[i].lanes; }, seen_by_sorted,
      count, depth);
  TraceChildren(depth);
  sorter.Return(seen_by_sorted, seen);

  if (!has_atmosphere_ || (indirect_ && indirect_->is_surveying())) return;
  for (size_t i = 0; i < count && !Cancelled(); ++i) {
    AddAtmosphere(packets[i], hits[i].distance, hits[i].object, seen[i]);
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
