#include <algorithm>
#include <memory>
#include <vector>

#include "common/math/scalar_math.h"
#include "common/tracer/accel/bvh.h"
#include "common/tracer/shapes/curved/blob_passages.h"
#include "common/tracer/shapes/curved/blob_tree.h"
#include "common/tracer/shapes/curved/curved_shapes.h"
#include "common/tracer/shapes/curved/spans.h"

namespace tileray {
namespace {

// So few components are searched in one window, each by its own box.
constexpr size_t kFewComponents = 8;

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

  BlobTree::Reach Reach() const {
    const Affine map = frame != nullptr ? frame->to_world : Affine();
    const double ball = radius + length / 2;
    return {Box(1), map.Point(start + axis * (length / 2)),
            ball * map.MostStretch(), ball / radius, strength};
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
class WindowSearch {
 public:
  TILERAY_INLINE WindowSearch(const Rays& rays, const Stretch& stretch,
                              double threshold)
      : rays_(rays),
        square_(Dot(rays.direction, rays.direction)),
        inverse_square_(SafeInverse(square_)),
        unit_(Sqrt(inverse_square_)),
        threshold_(threshold),
        window_{Max(stretch.after, kLeastDistance * unit_), stretch.before} {}

  Mask RunOnce(const Bvh& boxes, std::span<const Component> components,
               Mask lanes, Double& distance) {
    StartWindow();
    boxes.Traverse</*kNearFirst=*/false>(
        rays_, window_, lanes, [&](uint32_t index, Mask some) {
          Collect(components[index], index, some);
        });
    return SearchWindow(lanes, distance);
  }

  // `first_depth` is in the blob's own units.
  Mask Run(const BlobTree& tree, std::span<const Component> components,
           double first_depth, Mask lanes, Double& distance) {
    const Double end = window_.before;
    BoxRays boxes(rays_, lanes);
    Mask found(false);
    for (Double depth = first_depth * unit_; Any(lanes); depth *= 2) {
      StartWindow();
      for (const auto [index, bits] : tree.AlongRays(
               boxes, square_ * unit_, depth, threshold_, lanes, window_)) {
        Collect(components[index], index, Mask::FromBits(bits));
      }
      found |= SearchWindow(lanes, distance);
      lanes &= (!found) & (window_.before < end) & (depth > 0);
      window_ = {window_.before, end};
    }
    return found;
  }

 private:
  static constexpr double kLeastDistance = 1e-2;

  static BlobPassages& ThreadPassages() {
    // On the heap: a module's thread-local data cannot be aligned for lanes.
    thread_local const auto passages = std::make_unique<BlobPassages>();
    return *passages;
  }

  TILERAY_INLINE void StartWindow() {
    passages_.Clear();
    most_ = 0;
    entered_ = Mask(false);
  }
  TILERAY_INLINE Mask SearchWindow(Mask lanes, Double& distance) {
    lanes &= entered_ & (most_ * 1.000001 >= threshold_);
    if (None(lanes)) return lanes;
    return passages_.FirstCrossing(threshold_, window_, lanes, distance);
  }

  void Collect(const Component& component, uint64_t index, Mask lanes) {
    if (component.frame != nullptr || component.length != 0) {
      return CollectGeneral(component, index, lanes);
    }
    Add(component,
        {rays_.origin - component.start, rays_.direction, inverse_square_},
        square_, {-kInfinity, kInfinity}, 3 * index, lanes);
  }

  [[gnu::noinline]] void CollectGeneral(const Component& component,
                                        uint64_t index, Mask lanes) {
    Rays local = component.frame != nullptr
                     ? rays_.Mapped(component.frame->to_local)
                     : rays_;
    local.origin -= component.start;
    const auto add = [&](const Rays& line, const Span& limits, int part,
                         Mask some) __attribute__((always_inline)) {
      const Double square = Dot(line.direction, line.direction);
      return Add(component, {line.origin, line.direction, SafeInverse(square)},
                 square, limits, 3 * index + part, some);
    };
    if (component.length == 0) {
      add(local, {-kInfinity, kInfinity}, 0, lanes);
      return;
    }
    const Double along = Dot(local.origin, component.axis);
    const Double rate = Dot(local.direction, component.axis);
    const Double inverse = SafeInverse(rate);
    const Span side = SlabSpan(along, inverse, 0, component.length);
    // The ends lie within the endless cylinder.
    const Span tube = add({local.origin - component.axis * along,
                           local.direction - component.axis * rate},
                          side, 0, lanes);
    lanes &= tube.Meets(window_);
    const Vec3<Double> at_end =
        local.origin - component.axis * component.length;
    if (const Mask early = lanes & (tube.low < side.low); Any(early)) {
      add({Select(inverse > 0, local.origin, at_end), local.direction},
          {-kInfinity, side.low}, 1, early);
    }
    if (const Mask late = lanes & (tube.high > side.high); Any(late)) {
      add({Select(inverse > 0, at_end, local.origin), local.direction},
          {side.high, kInfinity}, 2, late);
    }
  }

  // Adds the passage of lines by the origin, and returns it without `limits`.
  // `square` is that of the length of their direction.
  TILERAY_INLINE Span Add(const Component& component, const Approach& approach,
                          const Double& square, const Span& limits,
                          uint64_t key, Mask lanes) {
    const Double peak = 1 - approach.gap_squared * component.inverse_area;
    if (None(lanes & (peak > 0))) return {0, 0};
    const Span whole = approach.SphereSpan(component.radius);
    const Span span = whole.Overlap(limits);
    lanes &= span.Meets(window_);
    if (None(lanes)) return whole;

    const Double fall = square * component.inverse_area;
    if (component.strength > 0) {
      const Double first = Max(span.low, window_.after);
      const Double aside =
          Clamp(approach.distance, first, span.high) - approach.distance;
      const Double top = peak - fall * aside * aside;
      most_ += Select(lanes, component.strength * top * top, 0);
    }
    entered_ |= lanes;
    passages_.Add(
        {span, approach.distance, peak, fall, lanes, component.strength, key});
    return whole;
  }

  const Rays& rays_;
  Double square_, inverse_square_, unit_;  // Of the direction's length.
  double threshold_;
  BlobPassages& passages_ = ThreadPassages();
  Stretch window_;
  Double most_;   // The field in the window is no greater.
  Mask entered_;  // The lanes that have a passage in it.
};

struct PreparedBlob {
  PreparedBlob(const Blob& blob, const Stage& stage)
      : threshold(blob.threshold) {
    double strength = 0;
    std::vector<BlobTree::Reach> reaches;
    for (const BlobComponent& record : stage.scene[blob.components]) {
      const Component& component = components.emplace_back(record, stage.scene);
      const Bounds& box = reaches.emplace_back(component.Reach()).box;
      mean_size += MinComponent(box.high - box.low) / blob.components.count;
      strength += Max(record.strength, 0.0);
    }
    if (is_small()) {
      boxes = Bvh(reaches.size(), [&](uint32_t i) { return reaches[i].box; });
    } else {
      tree = BlobTree(reaches, stage.threads);
    }
    // Even all together reach the threshold only so near to one of them.
    const double scale =
        threshold > 0 ? Sqrt(Max(1 - Sqrt(threshold / strength), 0.0)) : 1;
    for (const Component& component : components) {
      if (component.strength > 0 || threshold <= 0) {
        bounds.Add(component.Box(scale + 1e-3));
      }
    }
  }

  bool is_small() const { return components.size() <= kFewComponents; }

  // Calls visit(component, sample) in a fixed order for those near the points.
  template <typename Visit>
  void Sample(const Vec3<Double>& points, Mask lanes,
              const Visit& visit) const {
    if (is_small()) {
      uint32_t bits[kFewComponents] = {};
      boxes.VisitAround(points, lanes, [&](uint32_t index, Mask some) {
        bits[index] = some.Bits();
      });
      for (size_t i = 0; i < components.size(); ++i) {
        if (bits[i] == 0) continue;
        visit(components[i], components[i].At(points, Mask::FromBits(bits[i])));
      }
      return;
    }
    const std::span near = tree.AroundPoints(points, lanes);
    std::ranges::sort(near, {}, &BlobTree::Near::component);
    for (const auto [index, bits] : near) {
      const Component& it = components[index];
      visit(it, it.At(points, Mask::FromBits(bits)));
    }
  }

  std::vector<Component> components;
  Bvh boxes;      // If it is small,
  BlobTree tree;  // and if not.
  Bounds bounds;
  double threshold;
  double mean_size = 0;
};

class Blobs final : public Shapes {
 public:
  explicit Blobs(const Stage& stage) {
    for (const Blob& blob : stage.scene.All<Blob>()) {
      blobs_.emplace_back(blob, stage);
    }
  }

  Mask Intersect(uint32_t shape, const Rays& rays, const Stretch& stretch,
                 Mask lanes, ShapeHits& hits) const override {
    const PreparedBlob& it = blobs_[shape];
    WindowSearch search(rays, stretch, it.threshold);
    hits.distance = 0;
    return it.is_small()
               ? search.RunOnce(it.boxes, it.components, lanes, hits.distance)
               : search.Run(it.tree, it.components, 1.5 * it.mean_size, lanes,
                            hits.distance);
  }

  Mask Inside(uint32_t shape, const Vec3<Double>& points,
              const Transform* /*placement*/, Mask lanes) const override {
    return lanes & (Potential(shape, points, /*less_threshold=*/false, lanes) >
                    blobs_[shape].threshold - kInsideMargin);
  }

  Double Potential(uint32_t shape, const Vec3<Double>& points,
                   bool less_threshold, Mask lanes) const override {
    Double field = less_threshold ? -blobs_[shape].threshold : 0;
    blobs_[shape].Sample(
        points, lanes, [&](const Component&, const Component::Sample& sample) {
          field += sample.field;
        });
    return field;
  }

  Vec3<Double> Normal(uint32_t shape, const ShapePoints& at,
                      Mask lanes) const override {
    Vec3<Double> normal = {0, 0, 0};
    blobs_[shape].Sample(
        at.point, lanes,
        [&](const Component&, const Component::Sample& sample) {
          normal += sample.descent;
        });
    return Select(Dot(normal, normal) > 0, normal, Vec3d{1, 0, 0});
  }

  std::vector<Id<Texture>> OwnTextures(uint32_t shape) const override {
    std::vector<Id<Texture>> textures;
    for (const Component& component : blobs_[shape].components) {
      if (component.texture) textures.push_back(component.texture);
    }
    return textures;
  }

  void ShareTextures(uint32_t shape, const ShapePoints& at, Mask lanes,
                     std::vector<TextureShare>& shares) const override {
    const size_t first = shares.size();
    Float total = 0;
    blobs_[shape].Sample(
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
    return blobs_[shape].bounds;
  }

  bool InsideEscapesBounds(uint32_t shape) const override {
    return blobs_[shape].threshold < kInsideMargin;
  }

 private:
  static constexpr double kInsideMargin = 1e-6;

  std::vector<PreparedBlob> blobs_;
};

}  // namespace

std::unique_ptr<Shapes> NewBlobs(const Stage& stage) {
  return std::make_unique<Blobs>(stage);
}

}  // namespace tileray
