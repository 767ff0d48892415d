#include "common/tracer/surfaces/surface_sampler.h"

#include <optional>
#include <utility>

#include "common/tracer/geometry/instances.h"
#include "common/tracer/patterns/textures.h"

namespace tileray {
namespace {

// Mixing the colours of two plain textures is the same as mixing what they
// look like, where they are otherwise alike; and it is lit only once.
void Absorb(LayerSample& into, LayerSample& other) {
  const Mask alike = into.lanes & other.lanes & (into.finish == other.finish) &
                     (into.color.filter == other.color.filter) &
                     (into.color.transmit == other.color.transmit);
  const Float total = into.share + other.share;
  const Vec3<Float> step = other.color.rgb - into.color.rgb;
  into.color.rgb = Select(alike, into.color.rgb + step * (other.share / total),
                          into.color.rgb);
  into.share = Select(alike, total, into.share);
  other.lanes ^= alike;
}

}  // namespace

void SurfaceSampler::Sample(const Rays& rays, const Hits& hits, Mask lanes,
                            bool want_bumps) {
  const Scene& scene = stage_.scene;
  const Geometry& geometry = *stage_.geometry;
  want_bumps_ = want_bumps;
  layers_.clear();
  postponed_.clear();
  points_.point = rays.At(hits.distance);
  points_.direction = rays.direction;

  const auto uses_uv = [&](const PlacedTexture& placed) {
    return placed.texture && stage_.textures->Traits(placed.texture).uses_uv;
  };
  Vec3<Double> normal;
  bool is_first = true;
  Mask particular(false);
  Mask flat(false);
  Mask convex(false);
  surfaces_ = 0;
  double_illuminated_ = Mask(false);
  ForEachDistinct(hits.object, lanes, [&](uint32_t index, Mask same) {
    const Object& object = scene[Id<Object>{index}];
    const ShapePoints at = geometry.Locate(object, points_.point, hits);
    const Vec3<Double> own = geometry.Normal(object, at, same);
    normal = std::exchange(is_first, false) ? own : Select(same, own, normal);
    surfaces_ = Select(same, UInt(object.surface.index), surfaces_);
    if ((object.flags & Object::kDoubleIlluminate) != 0)
      double_illuminated_ |= same;
    if (geometry.IsFlat({index})) flat |= same;
    if (geometry.IsConvex({index})) convex |= same;
    const Surface& surface = scene[object.surface];
    if (geometry.HasOwnTextures({index}) || !surface.outside.texture ||
        (object.flags & Object::kUvMapped) != 0 || uses_uv(surface.outside) ||
        uses_uv(surface.inside)) {
      particular |= same;
    }
  });

  // A shape may have no normal at a tip or a crease.
  const Double length_sq = Dot(normal, normal);
  const Mask sound = length_sq > 0;
  if (Any(lanes & !sound)) normal = Select(sound, normal, -rays.direction);
  from_behind_ = Dot(normal, rays.direction) > 0;
  Double scale = Select(from_behind_, Double(-1), 1);
  // Planes and boxes are spared the root.
  if (Any(lanes & (length_sq != 1))) scale /= Sqrt(Select(sound, length_sq, 1));
  points_.normal = normal * scale;
  self_shadowing_ = {hits.object, flat, convex & sound & !from_behind_,
                     Convert<Float>(points_.normal)};

  ForEachDistinct(
      surfaces_, lanes ^ particular, [&](uint32_t index, Mask same) {
        const Surface& surface = scene[Id<Surface>{index}];
        if (surface.inside.texture) {
          SamplePlaced({surface.inside}, points_.point, 1, same & from_behind_);
          same &= !from_behind_;
        }
        SamplePlaced({surface.outside}, points_.point, 1, same);
      });
  ForEachDistinct(hits.object, particular, [&](uint32_t index, Mask same) {
    SampleLeaf({index}, hits, same);
  });
  SamplePostponed();
}

void SurfaceSampler::SampleLeaf(Id<Object> id, const Hits& hits, Mask lanes) {
  const Geometry& geometry = *stage_.geometry;
  const Object& object = stage_.scene[id];
  if (object.shape_table == Prototype::kTable) {
    return SampleInstance(object, hits, lanes);
  }
  const Surface& surface = stage_.scene[object.surface];
  lanes = SampleShape(object, geometry.Locate(object, points_.point, hits),
                      {surface.outside}, {surface.inside}, lanes);
  if (None(lanes)) return;

  lenders_.clear();
  geometry.FindLenders(id, points_.point, lanes, lenders_);
  Float count = 0;
  for (const auto& lender : lenders_)
    count += Select(lender.lanes, Float(1), 0);
  for (const auto& lender : lenders_) {
    SamplePlaced({stage_.scene[stage_.scene[lender.object].surface].outside},
                 TexturePoint(object), 1 / count, lender.lanes);
  }
}

void SurfaceSampler::SampleInstance(const Object& instance, const Hits& hits,
                                    Mask lanes) {
  ForEachDistinct(hits.leaf, lanes, [&](uint32_t number, Mask same) {
    const auto [leaf, placement, outside, inside] =
        stage_.geometry->instances().Unfold(instance, number);
    // Coordinates on a surface do not move with the instance.
    const bool moves = (leaf->flags & Object::kUvMapped) == 0;
    SampleShape(*leaf,
                {placement.to_local.Point(points_.point), hits.part, hits.u,
                 hits.v, &placement},
                {outside.placed, moves ? &outside.frame : nullptr},
                {inside.placed, moves ? &inside.frame : nullptr}, same);
  });
}

Mask SurfaceSampler::SampleShape(const Object& leaf, const ShapePoints& at,
                                 const Coat& outside, const Coat& inside,
                                 Mask lanes) {
  const Geometry& geometry = *stage_.geometry;
  points_.uv = geometry.shapes(leaf)
                   .Uv(leaf.shape, at, lanes)
                   .value_or(Vec2<Double>{points_.point.x, points_.point.y});
  if (inside.placed.texture) {
    SamplePlaced(inside, TexturePoint(leaf), 1, lanes & from_behind_);
    lanes &= !from_behind_;
    if (None(lanes)) return lanes;
  }
  const auto index =
      static_cast<uint32_t>(&leaf - stage_.scene.All<Object>().data());
  if (geometry.HasOwnTextures({index})) {
    SampleOwnTextures(leaf, at, outside, lanes);
  } else if (outside.placed.texture) {
    SamplePlaced(outside, TexturePoint(leaf), 1, lanes);
  } else {
    return lanes;
  }
  return Mask(false);
}

Vec3<Double> SurfaceSampler::TexturePoint(const Object& leaf) const {
  return (leaf.flags & Object::kUvMapped) != 0
             ? Vec3<Double>{points_.uv.x, points_.uv.y, 0}
             : points_.point;
}

void SurfaceSampler::SampleOwnTextures(const Object& leaf,
                                       const ShapePoints& at,
                                       const Coat& outside, Mask lanes) {
  const bool uv_mapped = (leaf.flags & Object::kUvMapped) != 0;
  const Vec3<Double> point = TexturePoint(leaf);
  shares_.clear();
  stage_.geometry->shapes(leaf).ShareTextures(leaf.shape, at, lanes, shares_);
  for (const TextureShare& share : shares_) {
    const Mask weighty =
        share.lanes & (share.weight >= stage_.world.adc_bailout);
    ForEachDistinct(share.texture, weighty, [&](uint32_t texture, Mask same) {
      if (texture == kNoIndex) {
        SamplePlaced(outside, point, share.weight, same);
      } else if (stage_.textures->Traits({texture}).plain) {
        Postpone(texture, share.weight, same);
      } else {
        stage_.textures->SampleOne({texture}, uv_mapped ? point : at.point,
                                   uv_mapped ? nullptr : at.placement, points_,
                                   share.weight, same, want_bumps_, layers_);
      }
    });
  }
}

void SurfaceSampler::SamplePlaced(const Coat& coat, const Vec3<Double>& point,
                                  const Float& share, Mask lanes) {
  const PlacedTexture& placed = coat.placed;
  if (None(lanes) || !placed.texture) return;
  if (stage_.textures->Traits(placed.texture).plain) {
    Postpone(placed.texture.index, share, lanes);
    return;
  }
  const Transform* frame = stage_.scene.Find(placed.transform);
  std::optional<Transform> joined;
  if (coat.frame != nullptr) {
    frame = frame == nullptr ? coat.frame
                             : &joined.emplace(frame->Then(*coat.frame));
  }
  Vec3<Double> local;
  if (frame != nullptr) local = frame->to_local.Point(point);
  stage_.textures->SampleOne(placed.texture, frame == nullptr ? point : local,
                             frame, points_, share, lanes, want_bumps_,
                             layers_);
}

void SurfaceSampler::Postpone(const UInt& texture, const Float& share,
                              Mask lanes) {
  for (TextureShare& slot : postponed_) {
    const Mask fits = lanes & !slot.lanes;
    slot = {slot.lanes | fits, Select(fits, texture, slot.texture),
            Select(fits, share, slot.weight)};
    lanes ^= fits;
    if (None(lanes)) return;
  }
  postponed_.push_back({lanes, texture, share});
}

void SurfaceSampler::SamplePostponed() {
  const size_t first = layers_.size();
  for (const TextureShare& slot : postponed_) {
    stage_.textures->Sample(slot.texture, points_.point, nullptr, points_,
                            slot.weight, slot.lanes, want_bumps_, layers_);
    if (layers_.size() > first + 1) {
      Absorb(layers_[first], layers_.back());
      if (None(layers_.back().lanes)) layers_.pop_back();
    }
  }
}

}  // namespace tileray
