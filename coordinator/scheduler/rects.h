// Cutting rectangles.

#ifndef COORDINATOR_SCHEDULER_RECTS_H_
#define COORDINATOR_SCHEDULER_RECTS_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "common/scene/render_settings.h"

namespace tileray {

bool Overlap(const Rect& a, const Rect& b);

// Disjoint rectangles that cover what `holes` leave of `whole`, top first.
std::vector<Rect> Subtract(const Rect& whole, std::span<const Rect> holes);

// Cuts the longer side near its middle, on a multiple of `grain`. Nothing if
// both sides are at most that.
std::optional<std::pair<Rect, Rect>> Halve(const Rect& rect, uint32_t grain);

// Halves `rect` until it has about `area` pixels, and gives away the rest.
Rect Shrink(Rect rect, uint64_t area, uint32_t grain,
            const std::function<void(const Rect&)>& give_away);

}  // namespace tileray

#endif  // COORDINATOR_SCHEDULER_RECTS_H_
