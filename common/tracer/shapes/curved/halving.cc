#include "common/tracer/shapes/curved/halving.h"

#include <cstdint>

#include "common/math/scalar_math.h"

namespace tileray {
namespace {

constexpr int kMaxHalvings = 30;
constexpr int kBatch = 64;
constexpr uint32_t kNowhere = UINT32_MAX - 1;

// Places count the finest steps from the start of a ray's range.
struct Piece {
  float first, last;  // The values at its ends.
  uint32_t place;
  uint16_t lane;
  uint16_t halvings;  // It is 2^halvings steps long.
};

struct Track {
  RawVector<double, 4> origin, step;
  double sign;
  float rise;         // The most that the value changes by in a step.
  uint32_t limit;     // No piece that starts here or later is wanted.
  uint32_t negative;  // The nearest negative sample.
  // The end of the nearest piece that went negative too steeply to be entered.
  uint32_t skipped;
  uint32_t enough;  // A negative sample before this ends the search.
};

class Halving {
 public:
  Halving(const Functions& functions, const Isosurface& surface)
      : functions_(functions), surface_(surface) {}

  Track& track(int lane) { return tracks_[lane]; }

  TILERAY_INLINE void Push(const Piece& piece) {
    Track& track = tracks_[piece.lane];
    const uint32_t length = 1U << piece.halvings;
    const bool may_cross =
        piece.first + piece.last < track.rise * static_cast<float>(length);
    stack_[size_] = piece;
    size_ += static_cast<int>(may_cross & (piece.halvings > 0));
    if (piece.last < 0) [[unlikely]] {
      const uint32_t end = piece.place + length;
      track.negative = Min(track.negative, end);
      track.limit = end < track.enough ? 0 : Min(track.limit, end);
      if (!may_cross && piece.halvings > 0) {
        track.skipped = Min(track.skipped, end);
      }
    }
  }

  void Run() {
    while (size_ > 0) {
      Piece batch[kBatch];
      double points[3 * kBatch + 1];
      int count = 0;
      while (size_ > 0 && count < kBatch) {
        const Piece& piece = batch[count] = stack_[--size_];
        const Track& track = tracks_[piece.lane];
        const RawVector<double, 4> point =
            track.origin + track.step * static_cast<double>(Middle(piece));
        __builtin_memcpy(&points[3 * count], &point, sizeof(point));
        count += static_cast<int>(piece.place < track.limit);
      }
      double values[kBatch];
      functions_.EvaluateMany(surface_.function, std::span(points, 3 * count),
                              std::span(values, count));
      while (count-- > 0) {
        const Piece& piece = batch[count];
        const auto value = static_cast<float>(
            (values[count] - surface_.threshold) * tracks_[piece.lane].sign);
        const auto halvings = static_cast<uint16_t>(piece.halvings - 1);
        Push({value, piece.last, Middle(piece), piece.lane, halvings});
        Push({piece.first, value, piece.place, piece.lane, halvings});
      }
    }
  }

 private:
  static uint32_t Middle(const Piece& piece) {
    return piece.place + (1U << piece.halvings >> 1);
  }

  const Functions& functions_;
  const Isosurface& surface_;
  Track tracks_[kLanes];
  // The nearest piece is on top, and a batch at most doubles.
  Piece stack_[2 * kBatch * (kMaxHalvings + 1)];
  int size_ = 0;
};

}  // namespace

Mask SearchByHalving(const Functions& functions, const Isosurface& surface,
                     const Rays& rays, const HalvingSearch& search, Mask lanes,
                     Double& root) {
  const Double length = search.span.high - search.span.low;
  lanes &= (length >= surface.accuracy) & (length * search.steepness < 1e30);
  if (None(lanes)) return lanes;
  const Double first = (search.first_value - surface.threshold) * search.sign;
  const Double last =
      (functions.Evaluate(surface.function, rays.At(search.span.high), lanes) -
       surface.threshold) *
      search.sign;

  // Halving ends with the first step that is shorter than the accuracy.
  using Word = Lanes<uint64_t>;
  const Word halvings = Clamp(BitCast<Word>(length / surface.accuracy) >> 52,
                              1023, 1022 + kMaxHalvings) -
                        1022;
  const Double step = length * BitCast<Double>((1023 - halvings) << 52);
  const Int wanted = ToInt(
      Clamp((search.before - search.span.low) / step, 0, 1 << kMaxHalvings));
  const Vec3<Double> origin = rays.At(search.span.low);
  const Vec3<Double> stride = rays.direction * step;
  const Float rise(search.steepness * step);

  Halving halving(functions, surface);
  for (const int lane : EachLane(lanes)) {
    const auto reach = static_cast<uint32_t>(wanted[lane]);
    halving.track(lane) = {
        .origin = {origin.x[lane], origin.y[lane], origin.z[lane], 0},
        .step = {stride.x[lane], stride.y[lane], stride.z[lane], 0},
        .sign = search.sign[lane],
        .rise = rise[lane],
        .limit = reach + 2,
        .negative = kNowhere,
        .skipped = kNoIndex,
        .enough = search.any_root[lane] ? reach : 0};
    halving.Push(
        {static_cast<float>(first[lane]), static_cast<float>(last[lane]), 0,
         static_cast<uint16_t>(lane), static_cast<uint16_t>(halvings[lane])});
  }
  halving.Run();

  uint32_t found = 0;
  for (const int lane : EachLane(lanes)) {
    const Track& track = halving.track(lane);
    // Past a skipped piece, POV-Ray finds the surface one step on.
    const uint32_t place =
        track.negative + (track.skipped == track.negative ? 1 : 0);
    const double distance = search.span.low[lane] + step[lane] * place;
    if (place <= 1U << halvings[lane] && distance <= search.before[lane]) {
      root.Set(lane, distance);
      found |= 1U << lane;
    }
  }
  return Mask::FromBits(found);
}

}  // namespace tileray
