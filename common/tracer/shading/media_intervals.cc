#include "common/tracer/shading/media_intervals.h"

#include <algorithm>

namespace tileray {

std::span<const MediaIntervals::Interval> MediaIntervals::Cut(
    const Double& length, Mask lanes, std::span<const Lamp> lamps,
    const Medium& leader) {
  intervals_.clear();
  Mask all_lit(false);
  Mask in_beams(false);
  for (const Lamp& lamp : lamps) {
    (lamp.beam ? in_beams : all_lit) |= lamp.lanes & lanes;
  }
  in_beams &= !all_lit;

  Mask unlit = lanes ^ all_lit;
  for (const int lane : EachLane(in_beams)) {
    lit_.clear();
    for (const Lamp& lamp : lamps) {
      if (lamp.beam && lamp.lanes[lane]) AddLitSpans(*lamp.beam, lane);
    }
    if (lit_.empty()) continue;
    FillStretches(length[lane]);
    CutStretches(lane, leader);
    unlit &= Int::Index() != lane;
  }
  CutEvenly(0, length, leader.intervals, 0, all_lit);
  CutEvenly(0, length, leader.densities.count == 0 ? 1 : leader.intervals, 0,
            unlit);
  return intervals_;
}

void MediaIntervals::AddLitSpans(const BeamCrossing& beam, int lane) {
  for (int piece = 0; piece < BeamCrossing::kPieces; ++piece) {
    if (beam.within[piece][lane]) {
      lit_.push_back(
          {beam.cuts[piece][lane], beam.cuts[piece + 1][lane], true});
    }
  }
}

void MediaIntervals::FillStretches(double length) {
  std::ranges::sort(lit_, {}, &Span::start);
  stretches_.clear();
  double reached = 0;
  for (const Span& span : lit_) {
    if (span.start > reached)
      stretches_.push_back({reached, span.start, false});
    if (stretches_.empty() || !stretches_.back().is_lit) {
      stretches_.push_back(span);
    }
    reached = stretches_.back().end = Max(stretches_.back().end, span.end);
  }
  if (reached < length) stretches_.push_back({reached, length, false});
}

void MediaIntervals::CutStretches(int lane, const Medium& leader) {
  const auto weight = [&](const Span& span) {
    return span.is_lit ? double{leader.ratio} : 1.0 - leader.ratio;
  };
  double total_weight = 0;
  for (const Span& span : stretches_) total_weight += weight(span);
  const size_t total = std::max<size_t>(leader.intervals, stretches_.size());
  size_t used = 0;
  size_t stretches_left = stretches_.size();
  for (const Span& span : stretches_) {
    const auto most = static_cast<double>(total - used - --stretches_left);
    const double share =
        static_cast<double>(total) * weight(span) / total_weight + 1;
    const auto parts = static_cast<uint32_t>(Min(Max(share, 1.0), most));
    CutEvenly(span.start, span.end, parts, used, Int::Index() == lane);
    used += parts;
  }
}

void MediaIntervals::CutEvenly(const Double& start, const Double& end,
                               uint32_t parts, size_t first, Mask lanes) {
  if (None(lanes)) return;
  if (intervals_.size() < first + parts) intervals_.resize(first + parts);
  const Double length = (end - start) / static_cast<double>(parts);
  for (uint32_t i = 0; i < parts; ++i) {
    Interval& interval = intervals_[first + i];
    interval = {Select(lanes, start + length * (1.0 * i), interval.start),
                Select(lanes, length, interval.length), interval.lanes | lanes};
  }
}

}  // namespace tileray
