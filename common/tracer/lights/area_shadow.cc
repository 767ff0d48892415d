#include "common/tracer/lights/area_shadow.h"

#include "common/tracer/accel/ray_bounds.h"
#include "common/tracer/accel/shaft.h"
#include "common/tracer/core/cancellation.h"
#include "common/tracer/core/ray_packet.h"

namespace tileray {

// A rectangle of grid points, both ends included.
struct AreaShadow::Patch {
  uint32_t u0, u1, v0, v1;
};

struct AreaShadow::Question {
  const LightQuery& query;
  AreaLight grid;
  Vec3<Float> brightness;
};

Vec3<Float> AreaShadow::Find(LightQuery query, const Incidence& center,
                             const Vec3<Float>& brightness, Mask lanes) {
  lanes = MayBeShadowed(query, lanes);
  if (None(lanes)) return kWhite;
  const Light& light = query.light;
  const size_t points = size_t{light.area_size1} * light.area_size2;
  if (grid_.size() < points) grid_.resize(points);
  known_lanes_.assign(points, 0);

  const Question question = {
      query, {query, center, Purpose::kAreaLight}, Abs(brightness)};
  const Patch whole = {0, light.area_size1 - 1, 0, light.area_size2 - 1};
  Trace(question, {{0, whole.u1}}, {{0, whole.v1}}, lanes);
  return Select(lanes, Mean(question, whole, 0, lanes), kWhite);
}

Mask AreaShadow::MayBeShadowed(LightQuery& query, Mask lanes) {
  const Light& light = query.light;
  if (!HasPlainShadows(stage_, light) || IsParallel(light)) return lanes;
  const Geometry& geometry = *stage_.geometry;
  const Vec3d reach = AreaLight::Reach(light);
  const Bounds source = Bounds::Around(light.position, reach);
  const Double longest = Length(light.position - query.points) + Length(reach);
  // Half of the tolerance is left for rounding.
  const Shaft shaft(query.points, source,
                    Min(kShadowTolerance / 2 / longest, Double(1)));
  const Candidates* among = query.blockers;
  if (among == nullptr) {
    LaneBounds points;
    points.Add(query.points, lanes);
    if (!geometry.FindBlockers(points.Whole(), source, near_packet_)) {
      return geometry.MayBlock(shaft, lanes);
    }
    among = &near_packet_;
  }
  query.blockers = &in_shaft_;
  return geometry.MayBlock(shaft, query.exempt, lanes, *among, in_shaft_);
}

Vec3<Float> AreaShadow::Mean(const Question& question, const Patch& patch,
                             uint32_t depth, Mask lanes) {
  const Light& light = question.query.light;
  const auto [u0, u1, v0, v1] = patch;
  const Vec3<Float>& a = grid_[v0 * light.area_size1 + u0];
  const Vec3<Float>& b = grid_[v0 * light.area_size1 + u1];
  const Vec3<Float>& c = grid_[v1 * light.area_size1 + u0];
  const Vec3<Float>& d = grid_[v1 * light.area_size1 + u1];
  const Vec3<Float> mean = (a + b + c + d) * 0.25F;
  if ((u1 - u0 <= 1 && v1 - v0 <= 1) || Cancelled()) return mean;
  if (depth >= light.adaptive) {
    const auto differ = [&](const Vec3<Float>& one, const Vec3<Float>& other) {
      return Dot(Abs(one - other), question.brightness) > 0.1F;
    };
    lanes &= differ(a, b) | differ(b, d) | differ(d, c) | differ(c, a);
    if (None(lanes)) return mean;
  }

  const uint32_t u[] = {u0, (u0 + u1) / 2, (u0 + u1 + 1) / 2, u1};
  const uint32_t v[] = {v0, (v0 + v1) / 2, (v0 + v1 + 1) / 2, v1};
  Trace(question, u, v, lanes);
  Vec3<Float> sum = kBlack;
  for (const int row : {0, 2}) {
    for (const int column : {0, 2}) {
      sum += Mean(question, {u[column], u[column + 1], v[row], v[row + 1]},
                  depth + 1, lanes);
    }
  }
  return Select(lanes, sum * 0.25F, mean);
}

void AreaShadow::Trace(const Question& question,
                       std::span<const uint32_t> columns,
                       std::span<const uint32_t> rows, Mask lanes) {
  const LightQuery& query = question.query;
  const uint32_t wanted = lanes.Bits();
  for (const uint32_t v : rows) {
    for (const uint32_t u : columns) {
      const uint32_t point = v * query.light.area_size1 + u;
      const uint32_t missing = wanted & ~known_lanes_[point];
      if (missing == 0) continue;
      known_lanes_[point] |= missing;
      const Incidence way =
          Aim(query.light, question.grid.Point(u, v), query.points);
      if (std::popcount(missing) > kLanes / 2) {
        const Mask traced = Mask::FromBits(missing);
        grid_[point] = Select(traced, shadow_rays_.Trace(query, way, traced),
                              grid_[point]);
        continue;
      }
      // In a narrow penumbra few lanes are left, so several points share a
      // packet.
      for (const int lane : SetBits(missing)) {
        waiting_[waiting_count_++] = {GetLane(way.direction, lane),
                                      way.distance[lane], point, lane};
        if (waiting_count_ == kLanes) TraceWaiting(query);
      }
    }
  }
  if (waiting_count_ > 0) TraceWaiting(query);
}

void AreaShadow::TraceWaiting(const LightQuery& query) {
  const auto own = [&](const auto& field) {
    return Generate([&](int i) { return field(waiting_[i]); });
  };
  const auto of_lane = [&](const auto& values) {
    return own([&](const Waiting& it) { return values[it.lane]; });
  };
  const Incidence way = {
      {own([](const Waiting& it) { return it.direction.x; }),
       own([](const Waiting& it) { return it.direction.y; }),
       own([](const Waiting& it) { return it.direction.z; })},
      own([](const Waiting& it) { return it.distance; })};
  const Vec3<Float> passed =
      shadow_rays_.Trace({query.light,
                          query.number,
                          {of_lane(query.points.x), of_lane(query.points.y),
                           of_lane(query.points.z)},
                          of_lane(query.interiors),
                          of_lane(query.path),
                          of_lane(Select(query.takes_photons, Int(1), 0)) != 0,
                          of_lane(query.exempt),
                          query.blockers},
                         way, Mask::First(waiting_count_));
  for (int i = 0; i < waiting_count_; ++i) {
    SetLane(grid_[waiting_[i].point], waiting_[i].lane, GetLane(passed, i));
  }
  waiting_count_ = 0;
}

}  // namespace tileray
