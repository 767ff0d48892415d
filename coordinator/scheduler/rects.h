// Cutting rectangles.

#ifndef COORDINATOR_SCHEDULER_RECTS_H_
#define COORDINATOR_SCHEDULER_RECTS_H_

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "common/scene/render_settings.h"

namespace tileray {

bool Overlap(const Rect& a, const Rect& b);

// Disjoint rectangles that cover what `holes` leave of `whole`, top first.
std::vector<Rect> Subtract(const Rect& whole, std::span<const Rect> holes);

// Cuts the longer side near its middle, at a multiple of 8, which suits packets
// of rays. Nothing if both sides are 8 or less.
std::optional<std::pair<Rect, Rect>> Halve(const Rect& rect);

}  // namespace tileray

#endif  // COORDINATOR_SCHEDULER_RECTS_H_
