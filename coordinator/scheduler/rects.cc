#include "coordinator/scheduler/rects.h"

#include <algorithm>
#include <cstdint>
#include <map>

namespace tileray {
namespace {

uint64_t Right(const Rect& rect) { return uint64_t{rect.left} + rect.width; }
uint64_t Bottom(const Rect& rect) { return uint64_t{rect.top} + rect.height; }

Rect Intersection(const Rect& a, const Rect& b) {
  const uint32_t left = std::max(a.left, b.left);
  const uint32_t top = std::max(a.top, b.top);
  return {left, top, static_cast<uint32_t>(std::min(Right(a), Right(b)) - left),
          static_cast<uint32_t>(std::min(Bottom(a), Bottom(b)) - top)};
}

}  // namespace

bool Overlap(const Rect& a, const Rect& b) {
  return std::max(a.left, b.left) < std::min(Right(a), Right(b)) &&
         std::max(a.top, b.top) < std::min(Bottom(a), Bottom(b));
}

std::vector<Rect> Subtract(const Rect& whole, std::span<const Rect> holes) {
  std::vector<Rect> ahead;
  for (const Rect& hole : holes) {
    if (Overlap(whole, hole)) ahead.push_back(Intersection(whole, hole));
  }
  std::ranges::sort(ahead, std::greater(), &Rect::top);

  // Sweeps down in slabs that no hole begins or ends within. A gap that the
  // slab above had too makes that rectangle taller.
  std::vector<Rect> rest;
  std::vector<Rect> active;
  std::map<std::pair<uint64_t, uint64_t>, size_t> gaps_above;
  for (uint64_t top = whole.top; top < Bottom(whole);) {
    std::erase_if(active,
                  [&](const Rect& hole) { return Bottom(hole) <= top; });
    for (; !ahead.empty() && ahead.back().top == top; ahead.pop_back()) {
      active.push_back(ahead.back());
    }
    std::ranges::sort(active, {}, &Rect::left);
    uint64_t bottom = ahead.empty() ? Bottom(whole) : ahead.back().top;
    for (const Rect& hole : active) bottom = std::min(bottom, Bottom(hole));

    decltype(gaps_above) gaps;
    const auto add_gap = [&](uint64_t left, uint64_t right) {
      if (left >= right) return;
      const auto above = gaps_above.find({left, right});
      const size_t index =
          above == gaps_above.end() ? rest.size() : above->second;
      if (index == rest.size()) {
        rest.push_back({static_cast<uint32_t>(left), static_cast<uint32_t>(top),
                        static_cast<uint32_t>(right - left), 0});
      }
      rest[index].height += bottom - top;
      gaps[{left, right}] = index;
    };
    uint64_t covered = whole.left;
    for (const Rect& hole : active) {
      add_gap(covered, hole.left);
      covered = std::max(covered, Right(hole));
    }
    add_gap(covered, Right(whole));
    gaps_above = std::move(gaps);
    top = bottom;
  }
  return rest;
}

std::optional<std::pair<Rect, Rect>> Halve(const Rect& rect, uint32_t grain) {
  const uint32_t side = std::max(rect.width, rect.height);
  if (side <= grain) return std::nullopt;
  const uint32_t start = rect.width > rect.height ? rect.left : rect.top;
  const uint32_t cut = (2 * start + side + grain) / (2 * grain) * grain - start;
  Rect first = rect;
  Rect second = rect;
  if (rect.width > rect.height) {
    first.width = cut;
    second.left += cut;
    second.width -= cut;
  } else {
    first.height = cut;
    second.top += cut;
    second.height -= cut;
  }
  return std::pair(first, second);
}

Rect Shrink(Rect rect, uint64_t area, uint32_t grain,
            const std::function<void(const Rect&)>& give_away) {
  while (2 * rect.Area() > 3 * area) {
    const auto halves = Halve(rect, grain);
    if (!halves) break;
    rect = halves->first;
    give_away(halves->second);
  }
  return rect;
}

}  // namespace tileray
