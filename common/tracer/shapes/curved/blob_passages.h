// Along a ray a blob's field is a chain of quartics, which change wherever the
// ray enters or leaves a component. This finds where it crosses a threshold.

#ifndef COMMON_TRACER_SHAPES_CURVED_BLOB_PASSAGES_H_
#define COMMON_TRACER_SHAPES_CURVED_BLOB_PASSAGES_H_

#include <cstdint>
#include <vector>

#include "common/math/lanes.h"
#include "common/tracer/core/rays.h"
#include "common/tracer/shapes/curved/spans.h"

namespace tileray {

// The rays' way through a sphere, or through the side or an end of a cylinder.
// The field there is strength * (peak - fall * (distance - middle)^2)^2.
struct BlobPassage {
  Span span;
  Double middle, peak, fall;
  Mask lanes;  // Those that pass.
  double strength;
  uint64_t key;  // Fields are summed in this order, whatever the tree's was.
};

// All the passages that meet a stretch. It keeps its memory for the next.
class BlobPassages {
 public:
  void Clear() { passages_.clear(); }
  TILERAY_INLINE void Add(const BlobPassage& passage) {
    passages_.push_back(passage);
  }

  // Where a crossing lies depends only on the passages that hold it. Other
  // lanes of `distance` are kept.
  Mask FirstCrossing(double threshold, const Stretch& stretch, Mask lanes,
                     Double& distance);

 private:
  // A passage in floats, by the distance x from `base_`. With d = x - low, its
  // field is strength * (level + d * (rate - d * fall))^2.
  struct Sketch {
    Float low, high;
    Float level, rate, fall;
    Float most_bend;  // Bounds the field's second derivative.
    float strength;
    uint32_t index;  // In `passages_`.
  };

  void SketchPassages(const Stretch& stretch, Mask lanes);
  Double Advance(const Double& from, Mask lanes) const;
  Mask SearchLink(const Double& before, Mask lanes, Double& at,
                  Double& distance);

  std::vector<BlobPassage> passages_;
  std::vector<Sketch> sketches_;  // Of those that the search's lanes pass.
  std::vector<const BlobPassage*> active_;
  double threshold_;
  Double base_;
  Float end_;    // Of the search.
  Float error_;  // Of the field that the sketches give.
};

}  // namespace tileray

#endif  // COMMON_TRACER_SHAPES_CURVED_BLOB_PASSAGES_H_
