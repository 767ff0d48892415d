#include "common/tracer/shapes/curved/region.h"

#include <algorithm>
#include <numeric>

#include "common/math/lane_roots.h"

namespace tileray {

Region::Region(std::span<const Curve> curves) {
  std::vector<double> cuts;
  for (const Curve& curve : curves) {
    bounds_.Add(curve.Box());
    cuts = {0, 1};
    curve.x.AddTurns(cuts);
    curve.y.AddTurns(cuts);
    std::ranges::sort(cuts);
    for (size_t cut = 1; cut < cuts.size(); ++cut) {
      const Curve part = curve.Part(cuts[cut - 1], cuts[cut]);
      const auto [left, right] = std::minmax(part.x.start, part.x.end);
      const auto [bottom, top] = std::minmax(part.y.start, part.y.end);
      if (!(bottom < top)) continue;
      arcs_.push_back({part, left, right, bottom, top,
                       1 / (part.y.end - part.y.start), part.Degree() <= 1});
    }
  }
  SortIntoBands();
}

void Region::SortIntoBands() {
  constexpr size_t kFewArcs = 6;
  // Tall arcs are listed many times; this keeps the lists' total in proportion.
  constexpr double kEntriesPerArc = 8;
  const double height = bounds_.high.z - bounds_.low.z;
  if (arcs_.size() > kFewArcs) {
    double layers = 0;
    for (const Arc& arc : arcs_) layers += (arc.top - arc.bottom) / height;
    const double count = static_cast<double>(arcs_.size());
    band_count_ = static_cast<int>(
        Max(Min(kEntriesPerArc * count / layers, count / 2), 1.0));
    bands_per_unit_ = band_count_ / height;
  }

  const auto for_each_entry = [&](const auto& visit) {
    for (uint32_t index = 0; index < arcs_.size(); ++index) {
      const int last = BandOf(arcs_[index].top)[0];
      for (int band = BandOf(arcs_[index].bottom)[0]; band <= last; ++band) {
        visit(band, index);
      }
    }
  };
  band_starts_.resize(band_count_ + 1);
  for_each_entry([&](int band, uint32_t) { ++band_starts_[band]; });
  std::partial_sum(band_starts_.begin(), band_starts_.end(),
                   band_starts_.begin());
  band_arcs_.resize(band_starts_.back());
  for_each_entry([&](int band, uint32_t index) {
    band_arcs_[--band_starts_[band]] = index;
  });
}

Int Region::BandOf(const Double& y) const {
  return ToInt(
      Clamp((y - bounds_.low.z) * bands_per_unit_, 0, band_count_ - 1));
}

Mask Region::Holds(const Double& x, const Double& y, Mask lanes) const {
  lanes &= (x >= bounds_.low.x) & (x <= bounds_.high.x) & (y >= bounds_.low.z) &
           (y <= bounds_.high.z);
  Mask odd(false);
  if (None(lanes)) return odd;
  const auto count = [&](int band, Mask here) {
    for (uint32_t i = band_starts_[band]; i < band_starts_[band + 1]; ++i) {
      odd ^= arcs_[band_arcs_[i]].IsRightOf(x, y, here);
    }
  };
  if (band_count_ == 1) {
    count(0, lanes);
  } else {
    ForEachDistinct(BandOf(y), lanes, count);
  }
  return odd;
}

TILERAY_INLINE Mask Region::Arc::IsRightOf(const Double& x, const Double& y,
                                           Mask lanes) const {
  lanes &= (y >= bottom) & (y < top) & (x <= right);
  const Mask close = lanes & (x > left);
  if (None(close)) return lanes;

  // Rounding can lose the root only at an end.
  Double s = (y - curve.y.start) * per_height;
  if (is_straight) {
    return lanes & !(close & (curve.x.start + s * curve.x.Linear() < x));
  }
  if (curve.y.Degree() > 1) {
    const Double terms[] = {curve.y.start - y, curve.y.Linear(), curve.y.square,
                            curve.y.cube};
    FirstRoot(Coefficients(terms, curve.y.Degree() + 1), {0, 0, 1, -1, 2},
              close, s);
  }
  return lanes & !(close & (curve.x.At(s) < x));
}

}  // namespace tileray
