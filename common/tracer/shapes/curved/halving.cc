// Let g be the function less the threshold, signed to be positive where the ray
// starts, and let it change by at most L in a unit of distance. To reach 0 at
// some t between a and b it must fall by g(a) <= L (t - a) and then rise by
// g(b) <= L (b - t). So a piece can hold a root only if
//
//   g(a) + g(b) <= L (b - a),
//
// and only such a piece is halved. POV-Ray's root is the far end of the nearest
// finest piece in which g goes negative, so places are counted in those steps.
//
// If the scene's L is too small, a piece may end negative and still fail the
// test. POV-Ray then finds the surface in the piece after, one step on.
//
// The function's formula may prove more: that along this ray g falls no faster
// than A and rises no faster than B. A piece with g(a) / A + g(b) / B > b - a
// then has no negative sample, so leaving it out changes no root.

#include "common/tracer/shapes/curved/halving.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "common/math/lane_permute.h"
#include "common/math/scalar_math.h"
#include "common/tracer/core/cancellation.h"

namespace tileray {
namespace {

constexpr int kMaxHalvings = 30;

// A place at which g is negative, doubled, and 1 more unless a piece that ends
// there failed the test. The least of a ray's findings decides its root.
using Finding = UInt;
constexpr uint32_t kNoFinding = UINT32_MAX;

TILERAY_INLINE Finding FindingAt(const Int& place, Mask passed) {
  return UInt(place) * 2 + Select(passed, UInt(1), 0);
}

// What stays the same for each ray.
struct Tracks {
  Vec3<Double> origin, step;
  Float sign;
  Float rise;                // L times a step.
  Float per_fall, per_rise;  // 1 / A and 1 / B in steps, or 0 if not known.
  Int reach;                 // No piece that starts here or later is wanted.
  Int settles;               // A negative sample before this ends the search.
};

// One in each lane.
struct Pieces {
  Float first, last;  // g at the ends.
  // A piece starts at a multiple of its length, so the lowest bit of its middle
  // is half of that length.
  Int middle;
  UInt ray;

  TILERAY_INLINE Int HalfLength() const { return middle & -middle; }
};

// The lanes of a and b in turn: those from lane kFrom on that fit.
template <int kFrom, typename T>
TILERAY_INLINE Lanes<T> Zip(const Lanes<T>& a, const Lanes<T>& b) {
  return [&]<size_t... kLane>(std::index_sequence<kLane...>) {
    return Lanes<T>(__builtin_shufflevector(
        a.raw, b.raw, (kLane % 2 * kLanes + kFrom + kLane / 2)...));
  }(std::make_index_sequence<kLanes>());
}

// The pieces of all rays, with a ray's nearer and finer ones on top.
class PieceStack {
 public:
  static constexpr int kBatch = 128;

  int size() const { return size_; }

  TILERAY_INLINE void Push(const Pieces& pieces, Mask lanes) {
    const UInt order = IndicesOf(lanes);
    Permute(pieces.first, order).Store(&first_[size_]);
    Permute(pieces.last, order).Store(&last_[size_]);
    Permute(pieces.middle, order).Store(&middle_[size_]);
    Permute(pieces.ray, order).Store(&ray_[size_]);
    size_ += Count(lanes);
  }

  // Takes the top `count`. Spare lanes hold pieces of live rays too.
  TILERAY_INLINE void Pop(int count, Pieces* packets) {
    const int end = size_;
    size_ -= count;
    for (int at = size_; at < end; at += kLanes) {
      const Mask lanes = Mask::First(end - at);
      *packets++ = {Select(lanes, Float::Load(&first_[at]), 0),
                    Select(lanes, Float::Load(&last_[at]), 0),
                    Select(lanes, Int::Load(&middle_[at]), middle_[end - 1]),
                    Select(lanes, UInt::Load(&ray_[at]), ray_[end - 1])};
    }
  }

 private:
  // Pieces of one depth are made only by a batch that took all of that depth.
  static constexpr int kRoom = 2 * kBatch * kMaxHalvings + 2 * kLanes;

  int size_ = 0;
  float first_[kRoom], last_[kRoom];
  int32_t middle_[kRoom];
  uint32_t ray_[kRoom];
};

class Halving {
 public:
  Halving(const Functions& functions, const Isosurface& surface,
          Precision precision, const Tracks& tracks)
      : functions_(functions),
        surface_(surface),
        precision_(precision),
        tracks_(tracks) {}

  // Each ray's least finding, in a range of `steps`.
  Finding Run(const Float& first, const Float& last, const Int& steps,
              Mask lanes) {
    const Mask passed = first + last < tracks_.rise * Float(steps);
    findings_ = Select(last < 0, FindingAt(steps, passed), kNoFinding);
    stack_.Push({first, last, steps >> 1, UInt::Index()},
                lanes & passed & (Limits() > 0));
    while (stack_.size() > 0 && !Cancelled()) {
      HalveSome(Min(stack_.size(), PieceStack::kBatch));
    }
    return findings_;
  }

 private:
  static constexpr int kPackets = PieceStack::kBatch / kLanes;

  struct Halved {
    Float middle_value;
    Mask near_passed, far_passed;
  };

  // For each ray, where the pieces that are no longer wanted start.
  TILERAY_INLINE Int Limits() const {
    const Int negative(findings_ >> 1);
    return Select(negative < tracks_.settles, 0, Min(negative, tracks_.reach));
  }

  TILERAY_INLINE void HalveSome(int count) {
    const size_t packets = (count + kLanes - 1) / kLanes;
    Pieces pieces[kPackets];
    stack_.Pop(count, pieces);

    Vec3<Double> points[kPackets];
    for (size_t p = 0; p < packets; ++p) {
      const Double middle(pieces[p].middle);
#pragma unroll
      for (int axis = 0; axis < 3; ++axis) {
        points[p][axis] = Permute(tracks_.origin[axis], pieces[p].ray) +
                          Permute(tracks_.step[axis], pieces[p].ray) * middle;
      }
    }
    Double values[kPackets];
    functions_.EvaluatePackets(surface_.function, {points, packets},
                               Mask::First(count), precision_, values);

    // All findings come first, since each rules out the pieces beyond it.
    Halved halved[kPackets];
    uint32_t found[PieceStack::kBatch + kLanes];
    uint32_t finder[PieceStack::kBatch + kLanes];
    int found_count = 0;
    for (size_t p = 0; p < packets; ++p) {
      Finding finding;
      const Mask finds =
          Test(pieces[p], values[p], Mask::First(count - p * kLanes), halved[p],
               finding);
      const UInt order = IndicesOf(finds);
      Permute(finding, order).Store(&found[found_count]);
      Permute(pieces[p].ray, order).Store(&finder[found_count]);
      found_count += Count(finds);
    }
#pragma nounroll
    for (int i = 0; i < found_count; ++i) {
      findings_.Set(finder[i], Min(findings_[finder[i]], found[i]));
    }

    const Int limits = Limits();
    for (size_t p = 0; p < packets; ++p) {
      PushHalves(pieces[p], halved[p], Permute(limits, pieces[p].ray));
    }
  }

  // Tests both halves of each piece. Returns the lanes that have a `finding`.
  TILERAY_INLINE Mask Test(const Pieces& pieces, const Double& value,
                           Mask lanes, Halved& halved, Finding& finding) const {
    const Float middle =
        Float(value - surface_.threshold) * Permute(tracks_.sign, pieces.ray);
    const Int half = pieces.HalfLength();
    const Float rise = Permute(tracks_.rise, pieces.ray) * Float(half);
    const Mask near_passed = pieces.first + middle < rise;
    const Mask far_passed = middle + pieces.last < rise;
    // The finest pieces are neither tested nor halved.
    const Mask goes_on = lanes & (half > 1);
    const Float per_fall = Permute(tracks_.per_fall, pieces.ray);
    const Float per_rise = Permute(tracks_.per_rise, pieces.ray);
    const Float steps(half + 1);  // One more, for rounding.
    const auto is_clear = [&](const Float& first, const Float& last) {
      return (first * per_fall + last * per_rise > steps) &
             (Min(first, last) > 0);
    };
    halved = {middle, goes_on & near_passed & !is_clear(pieces.first, middle),
              goes_on & far_passed & !is_clear(middle, pieces.last)};
    finding =
        Select(middle < 0, FindingAt(pieces.middle, near_passed | !goes_on),
               FindingAt(pieces.middle + half, Mask(false)));
    return (lanes & (middle < 0)) | (goes_on & !far_passed & (pieces.last < 0));
  }

  TILERAY_INLINE void PushHalves(const Pieces& pieces, const Halved& halved,
                                 const Int& limit) {
    const Int half = pieces.HalfLength();
    // A middle of -1 marks a half that is dropped.
    const Int far = Select(halved.far_passed & (pieces.middle < limit),
                           pieces.middle + (half >> 1), -1);
    const Int near = Select(halved.near_passed & (pieces.middle - half < limit),
                            pieces.middle - (half >> 1), -1);
    const auto push = [&]<int kFrom>() __attribute__((always_inline)) {
      const Int middle = Zip<kFrom>(far, near);
      stack_.Push({Zip<kFrom>(halved.middle_value, pieces.first),
                   Zip<kFrom>(pieces.last, halved.middle_value), middle,
                   Zip<kFrom>(pieces.ray, pieces.ray)},
                  middle >= 0);
    };
    push.operator()<0>();
    push.operator()<kLanes / 2>();
  }

  const Functions& functions_;
  const Isosurface& surface_;
  const Precision precision_;
  const Tracks& tracks_;
  Finding findings_;
  PieceStack stack_;
};

}  // namespace

Mask SearchByHalving(const Functions& functions, const Isosurface& surface,
                     const Rays& rays, const HalvingSearch& search, Mask lanes,
                     Double& root) {
  const Double length = search.span.high - search.span.low;
  lanes &= (length >= surface.accuracy) & (length * search.steepness < 1e30);
  if (None(lanes)) return lanes;
  const Float first((search.first_value - surface.threshold) * search.sign);
  const Float last((search.last_value - surface.threshold) * search.sign);

  // Halving ends with the first step that is shorter than the accuracy.
  using Word = Lanes<uint64_t>;
  const Word halvings = Clamp(BitCast<Word>(length / surface.accuracy) >> 52,
                              1023, 1022 + kMaxHalvings) -
                        1022;
  const Double step = length * BitCast<Double>((1023 - halvings) << 52);
  const Int steps = Int(1) << Int(halvings);
  const Int wanted = ToInt(
      Clamp((search.before - search.span.low) / step, 0, 1 << kMaxHalvings));
  Float per_fall = 0;
  Float per_rise = 0;
  if (search.slope.radius < kInfinity) {
    const Double drift = Dot(search.slope.center, rays.direction) * search.sign;
    const Double doubt = search.slope.radius * Length(rays.direction);
    const Double least = 1e-3 * (Abs(drift) + doubt);
    per_fall = Float(1 / (Max(doubt - drift, least) * step));
    per_rise = Float(1 / (Max(doubt + drift, least) * step));
  }
  const Tracks tracks = {.origin = rays.At(search.span.low),
                         .step = rays.direction * step,
                         .sign = Float(search.sign),
                         .rise = Float(search.steepness * step),
                         .per_fall = per_fall,
                         .per_rise = per_rise,
                         .reach = wanted + 2,
                         .settles = Select(search.any_root, wanted, 0)};
  const Finding finding = Halving(functions, surface, search.precision, tracks)
                              .Run(first, last, steps, lanes);

  const Int place((finding >> 1) + (1 - (finding & 1)));
  const Double distance = search.span.low + step * Double(place);
  lanes &= (place <= steps) & (distance <= search.before);
  root = Select(lanes, distance, root);
  return lanes;
}

}  // namespace tileray
