#include "common/tracer/patterns/pigments.h"

#include <algorithm>
#include <span>

#include "common/math/lane_rows.h"
#include "common/tracer/core/lane_counts.h"
#include "common/tracer/functions/functions.h"
#include "common/tracer/patterns/color_blender.h"
#include "common/tracer/patterns/formulas.h"
#include "common/tracer/patterns/images.h"
#include "common/tracer/patterns/maps.h"
#include "common/tracer/patterns/warps.h"

namespace tileray {
namespace {

TILERAY_INLINE UInt FindSpan(std::span<const ColorSpan> spans,
                             const Float& value) {
  constexpr size_t kMostToScan = 40;
  UInt index = 0;
  if (spans.size() <= kMostToScan) {
#pragma nounroll
    for (const ColorSpan& span : spans.first(spans.size() - 1)) {
      index += Select(value > span.end, UInt(1), 0);
    }
    return index;
  }
  for (size_t count = spans.size(); count > 1; count -= count / 2) {
    const UInt middle = index + count / 2;
    const Float end =
        Generate([&](int lane) { return spans[middle[lane] - 1].end; });
    index = Select(value > end, middle, index);
  }
  return index;
}

TILERAY_INLINE Rgbft<Float> MapColor(std::span<const ColorSpan> spans,
                                     const Float& value, Mask lanes) {
  // A pattern of two blocks, and empty space in media, take only the ends.
  const Mask second = value > spans.front().end;
  if (None(lanes & second &
           !(value > spans.last(Min<size_t>(spans.size(), 2))[0].end)) &&
      spans.front().IsFlat() && spans.back().IsFlat()) {
    const auto& [rgb, filter, transmit] = spans.front().color;
    const Rgbft<float>& other = spans.back().color;
    return {Select(second, Vec3<Float>(other.rgb), rgb),
            Select(second, Float(other.filter), filter),
            Select(second, Float(other.transmit), transmit)};
  }
  const UInt found = FindSpan(spans, value);
  const auto word = GatherWords<12>(
      spans.data(), Select(lanes, found, found[FirstLane(lanes)]));
  // Bounded, so that a flat span stays flat whatever a function returns.
  const Float past_key = Clamp(value - word[10], -1e30F, 1e30F);
  const auto channel = [&](int i) { return word[i] + word[5 + i] * past_key; };
  return {{channel(0), channel(1), channel(2)}, channel(3), channel(4)};
}

Rgbft<Float> UserDefinedColor(const Functions& functions,
                              const Formula& formula, const Vec3<Double>& point,
                              Mask lanes) {
  const auto channel = [&](int i) {
    return formula.channels[i]
               ? Float(functions.Evaluate(formula.channels[i], point, lanes))
               : Float(0);
  };
  return {{channel(0), channel(1), channel(2)}, channel(3), channel(4)};
}

// `point` is already warped. Out of line, to keep plain maps' frames small.
[[gnu::noinline]] Rgbft<Float> BlendedColor(const Site& site,
                                            const Pigment& pigment,
                                            const Vec3<Double>& point,
                                            Mask lanes) {
  const Scene& scene = site.scene();
  ColorBlender blender(pigment.blend, site.patterns.stage.world.working_gamma);
  ForEachEntry(
      site, scene[pigment.pattern.formula], scene[pigment.entries], point,
      lanes, [&](Id<Pigment> entry, const Float& share, Mask own) {
        blender.Add(PigmentColor(site, scene[entry], point, own), share, own);
      });
  return blender.Blended();
}

}  // namespace

Rgbft<Float> PigmentColor(const Site& site, const Pigment& pigment,
                          const Vec3<Double>& point, Mask lanes) {
  constexpr int kBestQuickQuality = 5;
  if (pigment.has_quick_color != 0 &&
      site.patterns.stage.quality <= kBestQuickQuality) {
    return InEveryLane(pigment.quick_color);
  }
  if (!pigment.pattern.formula || None(lanes))
    return InEveryLane(pigment.color);
  const Scene& scene = site.scene();
  const Formula& formula = scene[pigment.pattern.formula];
  const auto entries = scene[pigment.entries];
  if (formula.kind == Formula::Kind::kUvMapping) {
    return PigmentColor(site, scene[entries[0].value], site.UvPoint(), lanes);
  }

  CountLanes(LaneStage::kPattern, lanes);
  const Vec3<Double> at =
      Warped<float>(scene, pigment.pattern, point, lanes,
                    entries.empty() ? WarpFor::kFormula : WarpFor::kAnything);
  if (formula.kind == Formula::Kind::kImageMap) {
    return ImageColor(scene, scene[formula.image], at, lanes);
  }
  if (formula.kind == Formula::Kind::kUserDefined) {
    return UserDefinedColor(*site.patterns.stage.functions, formula, at, lanes);
  }
  if (entries.empty()) {
    const std::span<const ColorSpan> colors = scene[pigment.colors];
    return MapColor(
        colors, FormulaValue<float>(site, formula, at, lanes, colors), lanes);
  }
  if (pigment.blend.mode != ColorBlend::Mode::kAsWritten) {
    return BlendedColor(site, pigment, at, lanes);
  }
  Rgbft<Float> sum = {};
  ForEachEntry(site, formula, entries, at, lanes,
               [&](Id<Pigment> entry, const Float& share, Mask own) {
                 const Rgbft<Float> color =
                     PigmentColor(site, scene[entry], at, own);
                 sum.rgb += Select(own, color.rgb * share, {0, 0, 0});
                 sum.filter += Select(own, color.filter * share, 0);
                 sum.transmit += Select(own, color.transmit * share, 0);
               });
  return sum;
}

Float PigmentGrey(const Site& site, const Pigment& pigment,
                  const Vec3<Double>& point, Mask lanes) {
  const Scene& scene = site.scene();
  const Formula* formula = scene.Find(pigment.pattern.formula);
  if (formula != nullptr && formula->kind == Formula::Kind::kImageMap) {
    return ImageGrey(scene, scene[formula->image],
                     Warped<float>(scene, pigment.pattern, point, lanes),
                     lanes);
  }
  return Grey(PigmentColor(site, pigment, point, lanes).rgb);
}

}  // namespace tileray
