// Along a ray a blob's field is a chain of quartics, which change wherever the
// ray enters or leaves a component.

#include <algorithm>
#include <vector>

#include "common/math/lane_roots.h"
#include "common/math/scalar_math.h"
#include "common/tracer/accel/bvh.h"
#include "common/tracer/shapes/curved/curved_shapes.h"
#include "common/tracer/shapes/curved/spans.h"

namespace tileray {
namespace {

// The rays' way through a sphere, or through the side or an end of a cylinder.
// The field there is strength * (peak - fall * (distance - middle)^2)^2.
struct Passage {
  Span span;  // Empty for a lane that does not pass.
  Double middle, peak, fall;
  double strength;
};

// Fields are summed in the order of `key`, whatever order the tree gave.
struct Entry {
  uint64_t key;
  uint32_t value;
  bool operator<(const Entry& other) const { return key < other.key; }
};

struct Scratch {
  std::vector<Passage> passages;
  std::vector<Entry> entries;
};

Scratch& ThreadScratch() {
  thread_local Scratch scratch;
  return scratch;
}

struct Component {
  Component(const BlobComponent& record, const Scene& scene)
      : start(record.start),
        length(Length(record.axis)),
        axis(length > 0 ? record.axis / length : record.axis),
        radius(Abs(record.radius)),
        inverse_area(1 / (radius * radius)),
        strength(record.strength),
        frame(scene.Find(record.transform)),
        texture(record.texture) {}

  // With its radius times `scale`.
  Bounds Box(double scale) const {
    const Affine map = frame != nullptr ? frame->to_world : Affine();
    Vec3d reach;
    for (int i = 0; i < 3; ++i) {
      reach[i] = Length(Vec3d{map.x[i], map.y[i], map.z[i]}) * radius * scale;
    }
    Bounds box = Bounds::Around(map.Point(start), reach);
    box.Add(Bounds::Around(map.Point(start + axis * length), reach));
    return box;
  }

  struct Sample {
    Double field;
    Vec3<Double> descent;
  };
  TILERAY_INLINE Sample At(const Vec3<Double>& point, Mask lanes) const {
    Vec3<Double> gap =
        (frame != nullptr ? frame->to_local.Point(point) : point) - start;
    if (length > 0) gap -= axis * Clamp(Dot(gap, axis), 0, length);
    const Double depth =
        Select(lanes, Max(1 - Dot(gap, gap) * inverse_area, 0), 0);
    if (frame != nullptr) gap = frame->to_local.Transposed(gap);
    return {strength * depth * depth, gap * (strength * inverse_area * depth)};
  }

  Vec3d start;
  double length;
  Vec3d axis;
  double radius, inverse_area, strength;
  const Transform* frame;
  Id<Texture> texture;
};

// One packet's search, a window at a time. A window reaches a little past the
// first component in it, so a near hit does not pay for all that lie behind.
class Sweep {
 public:
  Sweep(const Rays& rays, const Stretch& stretch, double threshold)
      : rays_(rays),
        wanted_(stretch),
        threshold_(threshold),
        window_(stretch) {}

  Mask Run(const Bvh& tree, std::span<const Component> components,
           const Double& first_depth, Mask lanes, Double& distance) {
    Mask found(false);
    distance = 0;
    for (depth_ = first_depth; Any(lanes); depth_ *= 2) {
      scratch_.passages.clear();
      scratch_.entries.clear();
      most_ = 0;
      tree.Traverse(rays_, window_, lanes, [&](uint32_t index, Mask some) {
        Collect(components[index], index, some);
      });
      const Mask strong = lanes & (most_ * 1.000001 >= threshold_);
      if (Any(strong)) found |= Walk(strong, distance);
      lanes &= (!found) & (window_.before < wanted_.before) & (depth_ > 0);
      window_ = {window_.before, wanted_.before};
    }
    return found;
  }

 private:
  void Collect(const Component& component, uint64_t index, Mask lanes) {
    Rays local = rays_;
    if (component.frame != nullptr) {
      local = {component.frame->to_local.Point(rays_.origin),
               component.frame->to_local.Direction(rays_.direction)};
    }
    local.origin -= component.start;
    if (component.length == 0) {
      Add(component, local, {-kInfinity, kInfinity}, 3 * index, lanes);
      return;
    }
    const Double along = Dot(local.origin, component.axis);
    const Double rate = Dot(local.direction, component.axis);
    const Double inverse = SafeInverse(rate);
    const Span side = SlabSpan(along, inverse, 0, component.length);
    // The ends lie within the endless cylinder.
    const Span tube = Add(component,
                          {local.origin - component.axis * along,
                           local.direction - component.axis * rate},
                          side, 3 * index, lanes);
    lanes &= tube.Meets(window_);
    const Vec3<Double> at_end =
        local.origin - component.axis * component.length;
    if (Any(lanes & (tube.low < side.low))) {
      Add(component,
          {Select(inverse > 0, local.origin, at_end), local.direction},
          {-kInfinity, side.low}, 3 * index + 1, lanes & (tube.low < side.low));
    }
    if (Any(lanes & (tube.high > side.high))) {
      Add(component,
          {Select(inverse > 0, at_end, local.origin), local.direction},
          {side.high, kInfinity}, 3 * index + 2,
          lanes & (tube.high > side.high));
    }
  }

  // Adds the passage of `line` by the origin, and returns it without `limits`.
  TILERAY_INLINE Span Add(const Component& component, const Rays& line,
                          const Span& limits, uint64_t key, Mask lanes) {
    const Approach approach(line.origin, line.direction);
    const Double peak = 1 - approach.gap_squared * component.inverse_area;
    if (None(lanes & (peak > 0))) return {0, 0};
    const Span whole = approach.SphereSpan(component.radius);
    const Span span = whole.Overlap(limits);
    lanes &= span.Meets(window_);
    if (None(lanes)) return whole;

    const Double fall =
        Dot(line.direction, line.direction) * component.inverse_area;
    const Double first = Max(span.low, window_.after);
    window_.before =
        Select(lanes, Min(first + depth_, window_.before), window_.before);
    if (component.strength > 0) {
      const Double aside =
          Clamp(approach.distance, first, span.high) - approach.distance;
      const Double top = peak - fall * aside * aside;
      most_ += Select(lanes, component.strength * top * top, 0);
    }
    scratch_.entries.push_back(
        {key, static_cast<uint32_t>(scratch_.passages.size())});
    scratch_.passages.push_back(
        {{Select(lanes, span.low, kInfinity), span.high},
         approach.distance,
         peak,
         fall,
         component.strength});
    return whole;
  }

  Mask Walk(Mask lanes, Double& distance) {
    std::sort(scratch_.entries.begin(), scratch_.entries.end());
    Mask found(false);
    for (Double at = window_.after; Any(lanes);) {
      // A root depends only on the passages that hold it, not on the window.
      Span shared = {-kInfinity, kInfinity};
      Double next = window_.before;
      Double most = 0;
      for (const Passage& passage : scratch_.passages) {
        const Mask ahead = passage.span.low > at;
        const Mask active = (!ahead) & (passage.span.high > at);
        next = Min(next, Select(ahead, passage.span.low, kInfinity));
        shared = shared.Overlap({Select(active, passage.span.low, -kInfinity),
                                 Select(active, passage.span.high, kInfinity)});
        most +=
            Select(active,
                   Max(passage.strength, 0.0) * passage.peak * passage.peak, 0);
      }
      next = Min(next, shared.high);
      const Mask strong =
          lanes & (most * 1.000001 >= threshold_) & (shared.high < kInfinity);
      if (Any(strong)) found |= Solve(shared, {at, next}, strong, distance);
      lanes &= (!found) & (next < window_.before) & (next > at);
      at = next;
    }
    return found;
  }

  Mask Solve(const Span& shared, const Stretch& stretch, Mask lanes,
             Double& distance) const {
    const Double origin = (shared.low + shared.high) * 0.5;
    Double quartic[] = {-threshold_, 0, 0, 0, 0};
    for (const Entry& entry : scratch_.entries) {
      const Passage& passage = scratch_.passages[entry.value];
      const Mask active = lanes & (passage.span.low <= stretch.after) &
                          (passage.span.high > stretch.after);
      if (None(active)) continue;
      const Double aside = Select(active, origin - passage.middle, 0);
      const Double bend = Select(active, -passage.fall, 0);
      const Double rate = 2 * bend * aside;
      const Double level =
          Select(active, passage.peak, 0) + bend * aside * aside;
      const double strength = passage.strength;
      quartic[0] += strength * level * level;
      quartic[1] += 2 * strength * level * rate;
      quartic[2] += strength * (2 * level * bend + rate * rate);
      quartic[3] += 2 * strength * rate * bend;
      quartic[4] += strength * bend * bend;
    }
    return FirstRoot(quartic,
                     {origin, shared.low - origin, shared.high - origin,
                      stretch.after, stretch.before},
                     lanes, distance);
  }

  const Rays& rays_;
  Stretch wanted_;
  double threshold_;
  Scratch& scratch_ = ThreadScratch();
  Stretch window_;
  Double depth_;
  Double most_;  // The field in the window is no greater.
};

struct Cluster {
  Cluster(const Blob& blob, const Stage& stage) : threshold(blob.threshold) {
    double strength = 0;
    for (const BlobComponent& record : stage.scene[blob.components]) {
      const Component& component = components.emplace_back(record, stage.scene);
      const Bounds box = component.Box(1);
      mean_size += MinComponent(box.high - box.low) / blob.components.count;
      strength += Max(record.strength, 0.0);
    }
    tree = Bvh(
        blob.components.count,
        [&](uint32_t index) { return components[index].Box(1); },
        stage.threads);
    // Even all together reach the threshold only so near to one of them.
    const double scale =
        threshold > 0 ? Sqrt(Max(1 - Sqrt(threshold / strength), 0.0)) : 1;
    for (const Component& component : components) {
      if (component.strength > 0 || threshold <= 0) {
        bounds.Add(component.Box(scale + 1e-3));
      }
    }
  }

  // Calls visit(component, sample) in a fixed order for those near the points.
  template <typename Visit>
  void Sample(const Vec3<Double>& points, Mask lanes,
              const Visit& visit) const {
    std::vector<Entry>& entries = ThreadScratch().entries;
    entries.clear();
    tree.VisitAround(points, lanes, [&](uint32_t index, Mask some) {
      entries.push_back({index, some.Bits()});
    });
    std::sort(entries.begin(), entries.end());
    for (const Entry& entry : entries) {
      const Component& component = components[entry.key];
      visit(component, component.At(points, Mask::FromBits(entry.value)));
    }
  }

  std::vector<Component> components;
  Bvh tree;
  Bounds bounds;
  double threshold;
  double mean_size = 0;
};

class Blobs final : public Shapes {
 public:
  explicit Blobs(const Stage& stage) {
    for (const Blob& blob : stage.scene.All<Blob>()) {
      clusters_.emplace_back(blob, stage);
    }
  }

  Mask Intersect(uint32_t shape, const Rays& rays, const Stretch& stretch,
                 Mask lanes, ShapeHits& hits) const override {
    constexpr double kLeastDistance = 1e-2;
    constexpr size_t kFewComponents = 8;
    const Cluster& cluster = clusters_[shape];
    const Double unit = 1 / Length(rays.direction);
    const double depth = cluster.components.size() <= kFewComponents
                             ? kInfinity
                             : 1.5 * cluster.mean_size;
    return Sweep(rays,
                 {Max(stretch.after, kLeastDistance * unit), stretch.before},
                 cluster.threshold)
        .Run(cluster.tree, cluster.components, depth * unit, lanes,
             hits.distance);
  }

  Mask Inside(uint32_t shape, const Vec3<Double>& points,
              const Transform* /*placement*/, Mask lanes) const override {
    return lanes & (Potential(shape, points, /*less_threshold=*/false, lanes) >
                    clusters_[shape].threshold - kInsideMargin);
  }

  Double Potential(uint32_t shape, const Vec3<Double>& points,
                   bool less_threshold, Mask lanes) const override {
    Double field = less_threshold ? -clusters_[shape].threshold : 0;
    clusters_[shape].Sample(
        points, lanes, [&](const Component&, const Component::Sample& sample) {
          field += sample.field;
        });
    return field;
  }

  Vec3<Double> Normal(uint32_t shape, const ShapePoints& at,
                      Mask lanes) const override {
    Vec3<Double> normal = {0, 0, 0};
    clusters_[shape].Sample(
        at.point, lanes,
        [&](const Component&, const Component::Sample& sample) {
          normal += sample.descent;
        });
    return Select(Dot(normal, normal) > 0, normal, Vec3d{1, 0, 0});
  }

  std::vector<Id<Texture>> OwnTextures(uint32_t shape) const override {
    std::vector<Id<Texture>> textures;
    for (const Component& component : clusters_[shape].components) {
      if (component.texture) textures.push_back(component.texture);
    }
    return textures;
  }

  void ShareTextures(uint32_t shape, const ShapePoints& at, Mask lanes,
                     std::vector<TextureShare>& shares) const override {
    const size_t first = shares.size();
    Float total = 0;
    clusters_[shape].Sample(
        at.point, lanes,
        [&](const Component& component, const Component::Sample& sample) {
          const Float weight(Abs(sample.field));
          total += weight;
          if (Any(weight > 0)) {
            shares.push_back({weight > 0, component.texture.index, weight});
          }
        });
    for (TextureShare& share : std::span(shares).subspan(first)) {
      share.weight /= total;
    }
    const Mask bare = lanes & !(total > 0);
    if (Any(bare)) shares.push_back({bare, kNoIndex, 1});
  }

  Bounds SurfaceBounds(uint32_t shape) const override {
    return clusters_[shape].bounds;
  }

  bool InsideEscapesBounds(uint32_t shape) const override {
    return clusters_[shape].threshold < kInsideMargin;
  }

 private:
  static constexpr double kInsideMargin = 1e-6;

  std::vector<Cluster> clusters_;
};

}  // namespace

std::unique_ptr<Shapes> NewBlobs(const Stage& stage) {
  return std::make_unique<Blobs>(stage);
}

}  // namespace tileray
