#include "common/tracer/paths/path_tracer.h"

#include "common/tracer/volumes/fog.h"
#include "common/tracer/volumes/rainbow.h"
#include "common/tracer/volumes/sky.h"

namespace tileray {
namespace {

// Rays that pass straight through surfaces count no level, but the stack ends.
constexpr size_t kMaxGenerations = 1024;

}  // namespace

PathTracer::PathTracer(const Stage& stage, bool alpha)
    : stage_(stage),
      alpha_(alpha),
      has_atmosphere_(stage.quality >= 9 &&
                      !(stage.scene.All<Fog>().empty() &&
                        stage.scene.All<Rainbow>().empty())),
      interiors_(stage),
      lighting_(stage, interiors_),
      shader_(stage, interiors_, lighting_) {}

Mask PathTracer::Intersect(const RayPacket& packet, double reach,
                           Hits& hits) const {
  const Geometry& geometry = *stage_.geometry;
  const Stretch whole = {kMinHitDistance, reach};
  const Mask reflected = packet.lanes & packet.Has(RayPacket::kReflected);
  const Mask direct = packet.lanes ^ reflected;
  if (None(reflected) ||
      !geometry.AnyHas(Object::kNoImage | Object::kNoReflection)) {
    return geometry.Intersect(packet.rays, whole, packet.lanes,
                              Object::kNoImage, hits);
  }
  const Mask hit = geometry.Intersect(packet.rays, whole, reflected,
                                      Object::kNoReflection, hits);
  if (None(direct)) return hit;
  Hits others;
  const Mask other =
      geometry.Intersect(packet.rays, whole, direct, Object::kNoImage, others);
  hits = {{Select(other, others.distance, hits.distance),
           Select(other, others.part, hits.part),
           Select(other, others.u, hits.u), Select(other, others.v, hits.v)},
          Select(other, others.object, hits.object)};
  return hit | other;
}

void PathTracer::Trace(std::span<const RayPacket> packets,
                       std::span<Radiance> seen, size_t depth) {
  if (generations_.size() == depth)
    generations_.push_back(std::make_unique<Generation>());
  Generation& generation = *generations_[depth];
  RayQueue& children = generation.children;
  if (has_atmosphere_) generation.lengths.resize(packets.size());

  for (size_t i = 0; i < packets.size(); ++i) {
    const RayPacket& packet = packets[i];
    seen[i] = {kBlack, 0};
    if (depth < kMaxGenerations && !cancelled()) {
      rays_ += Count(packet.lanes);
      Hits hits;
      const Mask hit =
          Intersect(packet, depth == 0 ? first_reach_ : kMissDistance, hits);
      if (has_atmosphere_) generation.lengths[i] = hits.distance;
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
    if (waiting >= (i + 1 < packets.size() ? 2 * kBatchPackets : 1)) {
      generation.seen_by_children.resize(waiting);
      Trace(children.packets(), generation.seen_by_children, depth + 1);
      children.Settle(generation.seen_by_children, seen);
    }
  }

  if (!has_atmosphere_) return;
  for (size_t i = 0; i < packets.size(); ++i) {
    AddAtmosphere(packets[i], generation.lengths[i], seen[i]);
  }
}

void PathTracer::AddAtmosphere(const RayPacket& packet, const Double& length,
                               Radiance& seen) {
  const Mask open = interiors_.Hollow(packet.interiors, packet.lanes);
  if (None(open)) return;
  if (!stage_.scene.All<Rainbow>().empty())
    AddRainbows(stage_, packet, length, open, seen);
  const Haze haze = FogAlong(stage_, packet.rays, length, open);
  seen.rgb = haze.added + haze.passed * seen.rgb;
  seen.transparency *= Select(open, Grey(haze.passed), 1);
}

}  // namespace tileray
