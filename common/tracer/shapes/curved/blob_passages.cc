#include "common/tracer/shapes/curved/blob_passages.h"

#include <algorithm>
#include <span>

#include "common/math/lane_roots.h"
#include "common/math/scalar_math.h"
#include "common/tracer/accel/box_tests.h"

namespace tileray {

Mask BlobPassages::FirstCrossing(double threshold, const Stretch& stretch,
                                 Mask lanes, Double& distance) {
  threshold_ = threshold;
  SketchPassages(stretch, lanes);
  Mask found(false);
  for (Double at = base_; Any(lanes);) {
    at = Advance(at, lanes);
    lanes &= at < stretch.before;
    if (None(lanes)) break;
    const Double start = at;
    found |= SearchLink(stretch.before, lanes, at, distance);
    lanes &= (!found) & (at < stretch.before) & (at > start);
  }
  return found;
}

void BlobPassages::SketchPassages(const Stretch& stretch, Mask lanes) {
  Span all = {kInfinity, -kInfinity};
  for (const BlobPassage& passage : passages_) {
    all = {Min(Select(passage.lanes, passage.span.low, kInfinity), all.low),
           Max(Select(passage.lanes, passage.span.high, -kInfinity), all.high)};
  }
  base_ = Max(all.low, stretch.after);
  end_ = Float(Min(all.high, stretch.before) - base_);

  sketches_.clear();
  Float size = 0;
  Float bend = 0;
  for (uint32_t index = 0; index < passages_.size(); ++index) {
    const BlobPassage& passage = passages_[index];
    const Mask passes = passage.lanes & lanes;
    if (None(passes)) continue;
    const auto rough = [&](const Double& value) __attribute__((always_inline)) {
      return Select(passes, Float(value), 0);
    };
    const Double low = Max(passage.span.low, base_);
    const Double aside = low - passage.middle;
    const Double rate = passage.fall * aside;
    const auto strength = static_cast<float>(passage.strength);
    const Float peak = rough(passage.peak);
    const Float fall = rough(passage.fall);
    // The second derivative of (p - k x^2)^2 lies between -4 k p and 8 k p.
    const Float most_bend = 8 * Abs(strength) * fall * peak;
    sketches_.push_back({rough(low - base_), rough(passage.span.high - base_),
                         rough(passage.peak - rate * aside), rough(rate) * -2,
                         fall, most_bend, strength, index});
    size += Abs(strength) * peak * peak;
    bend += most_bend;
  }
  // Rounding of the sum, and of x times a bound on the field's slope.
  error_ = (size + static_cast<float>(Abs(threshold_))) *
               (2e-7F * static_cast<float>(sketches_.size() + 50)) +
           1e-6F * end_ * Sqrt(size * bend);
}

// Moves on as far as the field certainly keeps to its side of the threshold.
// Its slope is continuous, so if it is g away, closes in at the rate v and
// bends by at most m, it does not arrive before v h + m h^2 / 2 = g. Near a
// crossing these steps h are Newton's.
Double BlobPassages::Advance(const Double& from, Mask lanes) const {
  constexpr int kMaxSteps = 32;
  const auto threshold = static_cast<float>(threshold_);
  Float x(from - base_);
  Float reach = end_;  // The bound on the bend holds so far.
  for (int count = 0; count < kMaxSteps && Any(lanes); ++count) {
    Float excess = -threshold;
    Float slope = 0;
    Float most_bend = 0;
    Float next_low = kEndless;
    const Float horizon = x + reach;
    for (const Sketch& it : sketches_) {
      const Float d = x - it.low;
      const Float drop = d * it.fall;
      const Float mean_rate = it.rate - drop;
      const Float low = Select(x < it.high, it.low, kEndless);
      const Float level = Select(low <= x, it.level + d * mean_rate, 0);
      const Float weighted = level * it.strength;
      excess += weighted * level;
      slope += weighted * (mean_rate - drop);
      most_bend += Select(low < horizon, it.most_bend, 0);
      next_low = Min(low, next_low);
    }
    const Float gap = Abs(excess) - error_;
    const Float closing = Select(excess < 0, slope, -slope) * 2;
    const Float root = Sqrt(closing * closing + 2 * most_bend * gap);
    const Float step =
        Min(reach, 0.99F * Select(closing < 0, root - closing, 2 * gap) /
                       Select(closing < 0, most_bend, root + closing));
    lanes &= (gap > 0) & (step > 0);
    x = Select(lanes, Max(x + step, next_low), x);
    reach = 4 * step;
    // Short steps mean that a crossing is near, or a graze.
    lanes &= (x < end_) & ((closing <= 0) | (gap > 0.1F * Abs(threshold)));
  }
  return Select(x > end_, kInfinity, Max(base_ + Double(x), from));
}

// Searches the quartic that holds just beyond `at`, and moves that to its end.
Mask BlobPassages::SearchLink(const Double& before, Mask lanes, Double& at,
                              Double& distance) {
  const Double after = at;
  const auto is_active = [&](const BlobPassage& passage)
                             __attribute__((always_inline)) {
                               return passage.lanes &
                                      (passage.span.low <= after) &
                                      (passage.span.high > after);
                             };
  active_.resize(Max(active_.size(), sketches_.size()));
  size_t count = 0;
  Double next = before;
  for (const Sketch& sketch : sketches_) {
    const BlobPassage& passage = passages_[sketch.index];
    next = Min(Select(passage.lanes & (passage.span.low > after),
                      passage.span.low, kInfinity),
               next);
    active_[count] = &passage;
    count += Any(lanes & is_active(passage)) ? 1 : 0;
  }
  const std::span active(active_.data(), count);
  std::ranges::sort(active, {}, &BlobPassage::key);
  Span shared = {-kInfinity, kInfinity};
  for (const BlobPassage* passage : active) {
    const Mask holds = is_active(*passage);
    shared = shared.Overlap({Select(holds, passage->span.low, -kInfinity),
                             Select(holds, passage->span.high, kInfinity)});
  }
  at = Min(next, shared.high);
  lanes &= shared.high < kInfinity;
  if (None(lanes)) return lanes;

  const Double origin = (shared.low + shared.high) * 0.5;
  Double quartic[] = {-threshold_, 0, 0, 0, 0};
  for (const BlobPassage* passage : active) {
    const Mask holds = is_active(*passage);
    const Double aside = Select(holds, origin - passage->middle, 0);
    const Double bend = Select(holds, -passage->fall, 0);
    const Double rate = 2 * bend * aside;
    const Double level = Select(holds, passage->peak, 0) + bend * aside * aside;
    const double strength = passage->strength;
    quartic[0] += strength * level * level;
    quartic[1] += 2 * strength * level * rate;
    quartic[2] += strength * (2 * level * bend + rate * rate);
    quartic[3] += 2 * strength * rate * bend;
    quartic[4] += strength * bend * bend;
  }
  return FirstRoot(
      quartic, {origin, shared.low - origin, shared.high - origin, after, at},
      lanes, distance);
}

}  // namespace tileray
