// Choosing among the entries of a map.

#ifndef COMMON_TRACER_PATTERNS_MAPS_H_
#define COMMON_TRACER_PATTERNS_MAPS_H_

#include <algorithm>
#include <functional>
#include <span>

#include "common/math/lanes.h"
#include "common/scene/textures.h"
#include "common/tracer/patterns/formulas.h"
#include "common/tracer/patterns/site.h"

namespace tileray {

// The two entries that a value lies between, which are one outside the keys.
struct MapPlace {
  UInt lower, upper;
  Float upper_share;
};

// read(entries[index]) for each lane. Most maps are short, and then trying each
// entry is quicker than a look-up for each lane.
template <typename Entry, typename Read>
TILERAY_INLINE auto ReadEntries(std::span<const Entry> entries,
                                const UInt& index, const Read& read) {
  constexpr size_t kMostToTry = 6;
  if (entries.size() > kMostToTry) {
    return Generate(
        [&](int lane) { return std::invoke(read, entries[index[lane]]); });
  }
  Lanes found(std::invoke(read, entries.front()));
  for (uint32_t i = 1; i < entries.size(); ++i) {
    found = Select(index == i, std::invoke(read, entries[i]), found);
  }
  return found;
}

// `entries` have a `key`, need not be sorted, and are not empty.
template <typename Entry>
TILERAY_INLINE MapPlace FindInMap(std::span<const Entry> entries,
                                  const Float& value) {
  const uint32_t last = entries.size() - 1;
  UInt upper = last;
  for (uint32_t i = last; i-- > 0;) {
    // This way round, what is not a number gets the first entry.
    upper = Select(value > entries[i].key, upper, i);
  }
  const Mask beyond = value >= entries[last].key;
  upper = Select(beyond, last, upper);
  const Float upper_key = ReadEntries(entries, upper, &Entry::key);
  const Mask alone = beyond | (upper == 0) | !(value < upper_key);
  const UInt lower = Select(alone, upper, upper - 1);
  const Float lower_key = ReadEntries(entries, lower, &Entry::key);
  return {lower, upper,
          Select(alone, 1, (value - lower_key) / (upper_key - lower_key))};
}

// Calls visit(id, share, lanes) for each entry that has a part in some lanes,
// first to last for an average, and last to first for a map. `point` is already
// warped. With `joins_twins`, a stretch between two equal entries is one visit.
template <typename T, typename Visit>
TILERAY_INLINE void ForEachEntry(const Site& site, const Formula& formula,
                                 std::span<const MapEntry<T>> entries,
                                 const Vec3<Double>& point, Mask lanes,
                                 const Visit& visit, bool joins_twins = true) {
  if (formula.kind == Formula::Kind::kAverage) {
    for (const MapEntry<T>& entry : entries) {
      visit(entry.value, Float(entry.key), lanes);
    }
    return;
  }
  MapPlace place =
      FindInMap(entries, FormulaValue<float>(site, formula, point, lanes));
  if (joins_twins) {
    const auto id = [&](const UInt& index) {
      return ReadEntries(entries, index,
                         [](const MapEntry<T>& it) { return it.value.index; });
    };
    const Mask twins = id(place.lower) == id(place.upper);
    place.lower = Select(twins, place.upper, place.lower);
    place.upper_share = Select(twins, 1, place.upper_share);
  }

  const Int lower(place.lower);
  const Int upper(place.upper);
  Int next = Select(lanes, upper, -1);
  for (int index = __builtin_reduce_max(next.raw); index >= 0;
       index = __builtin_reduce_max(next.raw)) {
    const Mask here = next == index;
    visit(entries[index].value,
          Select(upper == index, place.upper_share, 1 - place.upper_share),
          here);
    next = Select(here, Select(lower == index, -1, lower), next);
  }
}

}  // namespace tileray

#endif  // COMMON_TRACER_PATTERNS_MAPS_H_
