#include "common/tracer/shapes/curved/halving.h"

#include <array>
#include <bit>
#include <cstdint>

#include "common/math/scalar_math.h"
#include "common/tracer/core/cancellation.h"

namespace tileray {
namespace {

constexpr int kMaxHalvings = 30;
constexpr uint32_t kNowhere = UINT32_MAX - 1;

// Pieces are handled eight at a time on every CPU.
constexpr int kRow = 8;
using Values = RawVector<float, kRow>;
using Places = RawVector<int32_t, kRow>;
using Coordinates = RawVector<double, kRow>;

template <typename Row, typename T>
TILERAY_INLINE Row LoadRow(const T* from) {
  Row row;
  __builtin_memcpy(&row, from, sizeof(row));
  return row;
}
template <typename Row, typename T>
TILERAY_INLINE void StoreRow(const Row& row, T* to) {
  __builtin_memcpy(to, &row, sizeof(row));
}

TILERAY_INLINE uint32_t BitsOf(const Places& compared) {
  return __builtin_bit_cast(
      uint8_t, __builtin_convertvector(compared < 0, RawVector<bool, kRow>));
}

// For each set of bits, their indices in order.
constexpr auto kIndicesOfBits = [] {
  std::array<std::array<int32_t, kRow>, 1 << kRow> table = {};
  for (uint32_t bits = 0; bits < table.size(); ++bits) {
    for (int bit = 0, count = 0; bit < kRow; ++bit) {
      if ((bits >> bit & 1) != 0) table[bits][count++] = bit;
    }
  }
  return table;
}();

// Up to kRow equal pieces of one ray, nearest first. Places count the finest
// steps from the start of its range. The spare room takes the overflow.
struct Pieces {
  float first[2 * kRow], last[2 * kRow];  // The values at their ends.
  int32_t place[2 * kRow];
  int count;
  int lane;
  int halvings;  // Each is 2^halvings steps long.
};

struct Track {
  Vec3d origin, step;
  float sign;
  float rise;         // The most that the value changes by in a step.
  uint32_t limit;     // No piece that starts here or later is wanted.
  uint32_t negative;  // The nearest negative sample.
  // The end of the nearest piece that went negative too steeply to be entered.
  uint32_t skipped;
  uint32_t enough;  // A negative sample before this ends the search.

  TILERAY_INLINE void NoteNegative(uint32_t place) {
    negative = Min(negative, place);
    limit = negative < enough ? 0 : Min(limit, negative);
  }
};

class Halving {
 public:
  Halving(const Functions& functions, const Isosurface& surface)
      : functions_(functions), surface_(surface) {}

  Track& track(int lane) { return tracks_[lane]; }

  void Start(int lane, float first, float last, int halvings) {
    Track& track = tracks_[lane];
    const uint32_t end = 1U << halvings;
    if (last < 0) track.NoteNegative(end);
    if (!(first + last < track.rise * static_cast<float>(end))) {
      track.skipped = end;
      return;
    }
    Pieces& whole = stack_[size_++];
    StoreRow(Values(first), whole.first);
    StoreRow(Values(last), whole.last);
    StoreRow(Places(0), whole.place);
    whole.count = 1;
    whole.lane = lane;
    whole.halvings = halvings;
  }

  void Run() {
    while (size_ > 0 && !Cancelled()) {
      Taken batch[kBatch];
      const int count = Min(size_, kBatch);
      int points = 0;
      for (int i = 0; i < count; ++i) {
        batch[i] = Take(stack_[--size_], points);
        points += batch[i].count;
      }
      Evaluate(points);
      for (int i = count; i-- > 0;) {
        points -= batch[i].count;
        Halve(batch[i], &values_[points]);
      }
    }
  }

 private:
  static constexpr int kBatch = 16;
  static constexpr int kRoom = kBatch * kRow + 16;

  struct Taken {
    Values first, last;
    Places place;
    int count, lane, halvings;
  };

  // Queues the middles of the pieces that are still wanted, from `first` on.
  TILERAY_INLINE Taken Take(const Pieces& pieces, int first) {
    const Track& track = tracks_[pieces.lane];
    const auto place = LoadRow<Places>(pieces.place);
    const Coordinates middle = __builtin_convertvector(
        place + (1 << pieces.halvings >> 1), Coordinates);
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      StoreRow(track.origin[axis] + track.step[axis] * middle,
               &points_[axis][first]);
    }
    const uint32_t wanted = BitsOf(place < static_cast<int32_t>(track.limit));
    return {LoadRow<Values>(pieces.first),
            LoadRow<Values>(pieces.last),
            place,
            Min(std::countr_one(wanted), pieces.count),
            pieces.lane,
            pieces.halvings};
  }

  void Evaluate(int count) {
    double results[kRoom];
    functions_.EvaluatePoints(surface_.function,
                              {points_[0], points_[1], points_[2]},
                              std::span(results, count));
    for (int i = 0; i < count; ++i) {
      values_[i] = static_cast<float>(results[i] - surface_.threshold);
    }
  }

  TILERAY_INLINE void Halve(const Taken& taken, const float* values) {
    Track& track = tracks_[taken.lane];
    const Values middle = LoadRow<Values>(values) * track.sign;
    const int32_t half = 1 << taken.halvings >> 1;
    // The end of the first of the halves in `bits`, which alternate.
    const auto first_end = [&](uint32_t bits) {
      const int index = std::countr_zero(bits) % (2 * kRow);
      const uint32_t end = taken.place[index / 2] + half * (index % 2 + 1);
      return bits != 0 ? end : kNoIndex;
    };
    const auto zip = [](const auto& a, const auto& b) {
      return std::array{
          __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11),
          __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15)};
    };
    const auto first = zip(taken.first, middle);
    const auto last = zip(middle, taken.last);
    const auto place = zip(taken.place, taken.place + half);
    const uint32_t live = (1U << 2 * taken.count) - 1;
    const auto bits = [&](const auto& test) {
      return (BitsOf(test(0)) | BitsOf(test(1)) << kRow) & live;
    };

    const uint32_t negative = bits([&](int i) { return last[i] < 0; });
    track.NoteNegative(first_end(negative));
    if (taken.halvings == 1) return;
    const float rise = track.rise * static_cast<float>(half);
    uint32_t kept = bits([&](int i) { return first[i] + last[i] < rise; });
    track.skipped = Min(track.skipped, first_end(negative & ~kept));
    kept &= bits(
        [&](int i) { return place[i] < static_cast<int32_t>(track.limit); });

    Pieces& next = stack_[size_];
    int count = 0;
#pragma unroll
    for (int i = 0; i < 2; ++i, kept >>= kRow) {
      const auto order = LoadRow<Places>(kIndicesOfBits[kept & 255].data());
      StoreRow(__builtin_shufflevector(first[i], order), &next.first[count]);
      StoreRow(__builtin_shufflevector(last[i], order), &next.last[count]);
      StoreRow(__builtin_shufflevector(place[i], order), &next.place[count]);
      count += std::popcount(kept & 255);
    }
    next.count = Min(count, kRow);
    next.lane = taken.lane;
    next.halvings = taken.halvings - 1;
    size_ += static_cast<int>(count > 0);
    if (count > kRow) {
      stack_[size_++] = next;
      StoreRow(LoadRow<Values>(&next.first[kRow]), next.first);
      StoreRow(LoadRow<Values>(&next.last[kRow]), next.last);
      StoreRow(LoadRow<Places>(&next.place[kRow]), next.place);
      next.count = count - kRow;
    }
  }

  const Functions& functions_;
  const Isosurface& surface_;
  Track tracks_[kLanes];
  double points_[3][kRoom];
  float values_[kRoom];
  // The nearest pieces are on top. Each level of halving adds at most a batch.
  Pieces stack_[2 * kBatch * (kMaxHalvings + 1)];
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
  const Double last = (search.last_value - surface.threshold) * search.sign;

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
    halving.track(lane) = {.origin = GetLane(origin, lane),
                           .step = GetLane(stride, lane),
                           .sign = static_cast<float>(search.sign[lane]),
                           .rise = rise[lane],
                           .limit = reach + 2,
                           .negative = kNowhere,
                           .skipped = kNoIndex,
                           .enough = search.any_root[lane] ? reach : 0};
    halving.Start(lane, static_cast<float>(first[lane]),
                  static_cast<float>(last[lane]),
                  static_cast<int>(halvings[lane]));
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
