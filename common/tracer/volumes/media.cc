#include "common/tracer/volumes/media.h"

#include <bit>

#include "common/tracer/indirect/shared_light.h"
#include "common/tracer/sampling/random.h"

namespace tileray {
namespace {

// Light that would give the pixel less than this, were it the same all along
// an interval, gets no shadow ray.
constexpr float kNegligibleLight = 1e-4F;
// An area light that looks narrower than this, in radians, gets one shadow ray
// from each sample: the samples along a ray then make the soft edge.
constexpr double kNarrowLight = 0.05;
// A sample between two whose shadows are alike, to this fraction, takes their
// mean and traces no rays, unless it gives the pixel more than kMostToGuess.
constexpr float kAlike = 0.25F;
constexpr float kMostToGuess = 0.002F;

}  // namespace

Media::Media(const Stage& stage, InteriorLists& interiors, Lighting& lighting)
    : stage_(stage),
      interiors_(interiors),
      lighting_(lighting),
      atmosphere_(stage) {
  for (const Light& light : stage.scene.All<Light>()) {
    lights_.push_back(light);
    lights_.back().adaptive = 0;
  }
}

void Media::AddInteriors(const Segments& segments, Radiance& seen) {
  ForEachMixture(stage_, interiors_, segments.packet.interiors,
                 segments.packet.lanes & (segments.objects != kNoIndex),
                 [&](const Mixture& mixture, Mask lanes) {
                   Add(segments, mixture, lanes, seen);
                 });
}

void Media::AddAtmosphere(const Segments& segments, Mask lanes,
                          Radiance& seen) {
  if (!atmosphere_.empty()) Add(segments, atmosphere_, lanes, seen);
}

void Media::Add(const Segments& segments, const Mixture& mixture, Mask lanes,
                Radiance& seen) {
  const RayPacket& packet = segments.packet;
  segments_ = &segments;
  mixture_ = &mixture;
  takes_photons_ = stage_.shared != nullptr && mixture.collects_photons() &&
                   stage_.shared->HasPhotons();
  direction_ = Convert<Float>(packet.rays.direction);
  ChooseLamps(lanes);

  Glow total = {kBlack, kBlack};
  uint32_t number = 0;
  for (const MediaIntervals::Interval& interval :
       intervals_.Cut(segments.length, lanes, lamps_, mixture.leader())) {
    const Mask open =
        interval.lanes & (MinComponent(total.depth) < kOpaqueDepth);
    if (None(open)) break;
    interval_ = interval;
    seed_ = SeedFor(packet.path, Purpose::kMedia, number++);
    const Vec3<Float> clear = Transmittance(total.depth);
    worth_ = packet.weight * MaxComponent(clear) * Float(interval.length);
    const Glow glow = mixture.leader().method == Medium::Method::kAdaptive
                          ? SampleAdaptively(open)
                          : SampleEvenly(open);
    total.light += Select(open, glow.light * clear, kBlack);
    total.depth += Select(open, glow.depth, kBlack);
  }
  const Vec3<Float> clear = Transmittance(total.depth);
  seen.rgb = Select(lanes, seen.rgb * clear + total.light, seen.rgb);
  seen.transparency *= Select(lanes, Grey(clear), 1);
}

void Media::ChooseLamps(Mask lanes) {
  lamps_.clear();
  for (uint32_t number = 0; number < lights_.size(); ++number) {
    const Light& light = lights_[number];
    if ((light.flags & Light::kMediaInteraction) == 0 ||
        light.kind == Light::Kind::kShadowless) {
      continue;
    }
    const Mask reached = lighting_.Reached(number, segments_->objects, lanes);
    if (None(reached)) continue;
    MediaIntervals::Lamp& lamp = lamps_.emplace_back(&light, reached);
    if (light.kind == Light::Kind::kPoint) continue;
    lamp.beam.emplace(light, segments_->packet.rays, segments_->length);
    if (EndsAtFalloff(light)) lamp.lanes &= lamp.beam->Anywhere();
    if (None(lamp.lanes)) lamps_.pop_back();
  }
}

Media::Glow Media::SampleEvenly(Mask lanes) {
  const Medium& way = mixture_->leader();
  const Float length(interval_.length);
  Glow sum = {kBlack, kBlack};
  Vec3<Float> squares = kBlack;
  Float count = 0;
  for (uint32_t i = 0; i < way.max_samples; ++i) {
    Float place = Uniform(Mix(seed_, ~i));
    if (i < way.min_samples) {
      if (way.method == Medium::Method::kEven) {
        place = 0.5F + place * way.jitter;
      }
      place =
          (static_cast<float>(i) + place) / static_cast<float>(way.min_samples);
    } else if (i > 1) {
      // The bar is lowered as the samples run out.
      const Vec3<Float> mean = sum.light / count;
      lanes &=
          MaxComponent(squares / count - mean * mean) >=
          way.variance * count * count / static_cast<float>(way.max_samples);
      if (None(lanes)) break;
    }
    Glow glow = Sample(place, i, nullptr, lanes).glow * length;
    glow.light =
        Select(lanes, glow.light * Transmittance(glow.depth * place), kBlack);
    sum = sum + Glow{glow.light, Select(lanes, glow.depth, kBlack)};
    squares += glow.light * glow.light;
    count += Select(lanes, Float(1), 0);
  }
  return sum * (1 / Max(count, 1));
}

Media::Glow Media::SampleAdaptively(Mask lanes) {
  const uint32_t cells = mixture_->cells();
  const float step = 1 / static_cast<float>(cells + 1);
  const Float cell_length = Float(interval_.length) / static_cast<float>(cells);
  const Float worth = worth_;
  Glow sum = {kBlack, kBlack};
  Knot front = KnotAt(0, step, nullptr, lanes);
  for (uint32_t cell = 1; cell <= cells && Any(lanes); ++cell) {
    const Vec3<Float> clear = Transmittance(sum.depth);
    worth_ = worth * MaxComponent(clear);
    const Knot back =
        KnotAt(static_cast<float>(cell) * step, step, nullptr, lanes);
    const Glow mean = CellMean(front, back, 1, lanes) * cell_length;
    sum.light += Select(lanes, mean.light * clear, kBlack);
    sum.depth += Select(lanes, mean.depth, kBlack);
    lanes &= MinComponent(sum.depth) < kOpaqueDepth;
    front = back;
  }
  return sum;
}

Media::Knot Media::KnotAt(float place, float cell, const Neighbours* neighbours,
                          Mask lanes) {
  const auto name = std::bit_cast<uint32_t>(place);
  Float moved = place;
  if (const float jitter = mixture_->leader().jitter; jitter != 0) {
    moved += (Uniform(Mix(seed_, ~name)) - 0.5F) * (jitter * cell);
  }
  Knot knot = Sample(moved, name, neighbours, lanes);
  knot.place = place;
  return knot;
}

Media::Glow Media::CellMean(const Knot& front, const Knot& back, uint32_t level,
                            Mask lanes) {
  const Neighbours ends = {front, back};
  const Knot middle = KnotAt((front.place + back.place) / 2,
                             Abs(back.place - front.place), &ends, lanes);
  return (HalfMean(front, middle, level, lanes) +
          HalfMean(back, middle, level, lanes)) *
         0.5F;
}

TILERAY_INLINE Media::Glow Media::HalfMean(const Knot& outer,
                                           const Knot& middle, uint32_t level,
                                           Mask lanes) {
  const Glow mean = (outer.glow * 2 + middle.glow) * (1.0F / 3);
  if (level >= mixture_->leader().aa_level) return mean;
  const Vec3<Float> change = Abs(outer.glow.light - middle.glow.light);
  lanes &= (change.x + change.y + change.z) * Float(interval_.length) >
           mixture_->aa_threshold();
  if (None(lanes)) return mean;
  const Glow finer = CellMean(outer, middle, level + 1, lanes);
  return {Select(lanes, finer.light, mean.light),
          Select(lanes, finer.depth, mean.depth)};
}

Media::Knot Media::Sample(const Float& place, uint32_t name,
                          const Neighbours* neighbours, Mask lanes) {
  const Double distance = interval_.start + interval_.length * Double(place);
  const Vec3<Double> points = segments_->packet.rays.At(distance);
  const Mixture::Particles particles = mixture_->At(points, lanes);
  Knot knot = {0, {particles.emission, particles.extinction}, kBlack};
  if (!mixture_->scatters()) return knot;
  const Float worth = worth_ * MaxComponent(Abs(particles.scattering));
  lanes &= worth > 0;
  if (None(lanes)) return knot;

  Vec3<Float> light = LampLight(distance, points, Mix(seed_, name), worth,
                                neighbours, lanes, knot);
  if (takes_photons_) {
    light += stage_.shared->photons().InMedia(
        points, lanes, [&](const Vec3f& to_light) {
          return mixture_->is_isotropic()
                     ? Float(1)
                     : mixture_->Phase(Dot(direction_, to_light));
        });
  }
  knot.glow.light += particles.scattering * light;
  return knot;
}

Vec3<Float> Media::LampLight(const Double& distance, const Vec3<Double>& points,
                             const UInt& seed, Float worth,
                             const Neighbours* neighbours, Mask lanes,
                             Knot& knot) {
  Vec3<Float> unshadowed = kBlack;
  arrivals_.resize(Max(arrivals_.size(), lamps_.size()));
  size_t count = 0;
  for (const auto& [light, reached, beam] : lamps_) {
    Mask near = lanes & reached;
    if (beam && EndsAtFalloff(*light)) near &= beam->At(distance);
    if (None(near)) continue;
    arrivals_[count].light = light;
    Incidence& way = arrivals_[count++].way;
    way = Illuminate(*light, light->position, points);
    way.color *=
        mixture_->Phase(Dot(direction_, Convert<Float>(way.direction)));
    way.color =
        Select(near & (MaxComponent(Abs(way.color)) * worth > kNegligibleLight),
               way.color, kBlack);
    unshadowed += way.color;
  }

  Vec3<Float> light = kBlack;
  if (neighbours != nullptr) {
    const Vec3<Float>& front = neighbours->front.passed;
    const Vec3<Float>& back = neighbours->back.passed;
    const Vec3<Float> passed = (front + back) * 0.5F;
    const Float part =
        Abs(neighbours->back.place - neighbours->front.place) / 3;
    const Mask guessed =
        (MaxComponent(Abs(front - back)) < kAlike * MaxComponent(passed)) &
        (MaxComponent(Abs(unshadowed * passed)) * worth * part < kMostToGuess);
    light = Select(guessed, unshadowed * passed, kBlack);
    lanes &= !guessed;
  }
  for (const auto& [lamp, way] : std::span(arrivals_).first(count)) {
    const Mask lit = lanes & (MaxComponent(Abs(way.color)) > 0);
    if (None(lit)) continue;
    const LightQuery query = {
        *lamp,  static_cast<uint32_t>(lamp - lights_.data()),
        points, segments_->packet.interiors,
        seed,   Mask(takes_photons_)};
    light += Select(lit, way.color * Shadow(query, way, lit), kBlack);
  }
  for (int channel = 0; channel < 3; ++channel) {
    knot.passed[channel] = Select(unshadowed[channel] != 0,
                                  light[channel] / unshadowed[channel], 0);
  }
  return light;
}

Vec3<Float> Media::Shadow(const LightQuery& query, const Incidence& incidence,
                          Mask lanes) {
  const Light& light = query.light;
  if (!lighting_.IsSampled(light))
    return lighting_.ShadowOfPoint(query, incidence, lanes);
  const double size = Max(Length(light.area_axis1), Length(light.area_axis2));
  const Mask narrow = lanes & (incidence.distance * kNarrowLight > size);
  Vec3<Float> passed = kBlack;
  if (Any(narrow))
    passed = lighting_.ShadowOfAnyPoint(query, incidence, narrow);
  if (const Mask wide = lanes ^ narrow; Any(wide)) {
    passed =
        Select(wide, lighting_.Shadow(query, incidence, incidence.color, wide),
               passed);
  }
  return passed;
}

}  // namespace tileray
