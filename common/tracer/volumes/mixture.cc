#include "common/tracer/volumes/mixture.h"

#include "common/tracer/core/cancellation.h"
#include "common/tracer/core/random.h"
#include "common/tracer/core/ray_packet.h"
#include "common/tracer/patterns/textures.h"

namespace tileray {
namespace {

TILERAY_INLINE Float EighthPower(Float x) {
  x *= x;
  x *= x;
  return x * x;
}

Float PhaseOf(const Medium& medium, Float cosine) {
  switch (medium.phase) {
    case Medium::Phase::kHazy:
      return 0.576655375F * (1 + 9 * EighthPower(0.5F + 0.5F * cosine));
    case Medium::Phase::kMurky: {
      // Bounded below, to keep clear of slow denormals.
      const Float lobe = EighthPower(Max(0.5F + 0.5F * cosine, 0.25F));
      return 0.495714547F * (1 + 50 * ((lobe * lobe) * (lobe * lobe)));
    }
    case Medium::Phase::kRayleigh:
      return 0.799372013F * (1 + cosine * cosine);
    case Medium::Phase::kHenyeyGreenstein: {
      const float g = medium.eccentricity;
      const Float base = Max((1 + g * g) - 2 * g * cosine, 1e-12F);
      return (1 - g * g) / (base * Sqrt(base));
    }
    default:
      return 1;
  }
}

}  // namespace

Mixture::Mixture(const Stage& stage) : stage_(stage) {
  for (const Atmosphere& atmosphere : stage.scene.All<Atmosphere>()) {
    Add(atmosphere.media, nullptr);
  }
}

Mixture::Mixture(const Stage& stage, const InteriorLists& interiors,
                 uint32_t list)
    : stage_(stage) {
  absl::InlinedVector<uint32_t, 16> innermost_first;
  for (; list != InteriorLists::kEmpty; list = interiors[list].earlier) {
    innermost_first.push_back(list);
  }
  for (size_t i = innermost_first.size(); i-- > 0;) {
    const InteriorLists::Entry& entry = interiors[innermost_first[i]];
    Add(stage.scene[entry.interior].media, stage.scene.Find(entry.transform));
  }
}

void Mixture::Add(Range<Medium> media, const Transform* frame) {
  for (const Medium& medium : stage_.scene[media]) {
    const Rgb extinction =
        medium.absorption + medium.scattering * medium.extinction;
    aa_threshold_ =
        empty() ? medium.aa_threshold : Min(aa_threshold_, medium.aa_threshold);
    if (empty() || medium.intervals > leader_->intervals) leader_ = &medium;
    parts_.push_back({&medium, frame, extinction});
    if (medium.densities.count == 0) {
      constant_extinction_ += extinction;
    } else {
      extinction_varies_ |= extinction != kBlack;
    }
    is_isotropic_ &= medium.phase == Medium::Phase::kIsotropic;
    emits_ |= medium.emission != kBlack;
    scatters_ |= medium.scattering != kBlack;
    collects_photons_ |=
        medium.scattering != kBlack && medium.collects_photons != 0;
  }
}

TILERAY_INLINE Vec3<Float> Mixture::DensityOf(const Part& part,
                                              const Vec3<Double>& points,
                                              Mask lanes) const {
  Vec3<Float> density = kWhite;
  if (part.medium->densities.count == 0) return density;
  const Vec3<Double> local =
      part.frame == nullptr ? points : part.frame->to_local.Point(points);
  for (const Density& factor : stage_.scene[part.medium->densities]) {
    const Vec3<Float> color =
        stage_.textures->PigmentAt(factor.pigment, local, lanes).rgb;
    density = Select(lanes, density * color, kBlack);
    lanes &= MaxComponent(Abs(density)) > 0;
    if (None(lanes)) break;
  }
  return density;
}

Mixture::Particles Mixture::At(const Vec3<Double>& points, Mask lanes) const {
  Particles sum = {kBlack, kBlack, kBlack, kBlack};
  for (const Part& part : parts_) {
    const Vec3<Float> density = DensityOf(part, points, lanes);
    if (part.Varies()) sum.varying_extinction += density * part.extinction;
    if (emits_) sum.emission += density * part.medium->emission;
    if (scatters_) sum.scattering += density * part.medium->scattering;
  }
  sum.extinction = sum.varying_extinction + constant_extinction_;
  return sum;
}

Float Mixture::Phase(Float cosine) const {
  if (is_isotropic_) return 1;
  Float sum = 0;
  for (const Part& part : parts_) sum += PhaseOf(*part.medium, cosine);
  return sum * (1 / static_cast<float>(parts_.size()));
}

Vec3<Float> Mixture::VaryingExtinction(const Vec3<Double>& points,
                                       Mask lanes) const {
  Vec3<Float> sum = kBlack;
  for (const Part& part : parts_) {
    if (part.Varies()) sum += DensityOf(part, points, lanes) * part.extinction;
  }
  return sum;
}

Vec3<Float> Mixture::Depth(const Rays& rays, const Double& length,
                           const UInt& seed, Mask lanes,
                           const Vec3<Float>* at_start) const {
  Vec3<Float> depth =
      Select(lanes, constant_extinction_ * Float(length), kBlack);
  if (!extinction_varies_) return depth;

  const Medium& way = *leader_;
  const bool adaptive = way.method == Medium::Method::kAdaptive;
  const uint32_t intervals = way.densities.count == 0 ? 1 : way.intervals;
  const Double part = length / static_cast<double>(intervals);
  // Method 3 has the borders of its cells, and their middles between.
  const uint32_t samples = adaptive ? 2 * cells() + 1 : way.min_samples;
  const float step =
      adaptive ? cell_step() / 2 : 1 / static_cast<float>(samples);
  const Float weight =
      Float(part) / static_cast<float>(adaptive ? 3 * cells() : samples);
  // Only then is the first sample at the start.
  if (!adaptive || way.jitter != 0) at_start = nullptr;
  for (uint32_t interval = 0; interval < intervals; ++interval) {
    for (uint32_t i = 0; i < samples; ++i) {
      lanes &= MinComponent(depth) < kOpaqueDepth;
      if (None(lanes) || Cancelled()) return depth;
      const Float random = Uniform(Mix(seed, interval * samples + i));
      const Float offset = adaptive ? (2 * random - 1) * way.jitter
                           : way.method == Medium::Method::kEven
                               ? 0.5F + random * way.jitter
                               : random;
      const Double along =
          Double((static_cast<float>(i) + offset) * step) + 1.0 * interval;
      const bool is_shared = adaptive && i % 2 == 0 && i > 0 && i + 1 < samples;
      const Vec3<Float> extinction =
          at_start != nullptr ? *at_start
                              : VaryingExtinction(rays.At(along * part), lanes);
      at_start = nullptr;
      depth +=
          Select(lanes, extinction * (is_shared ? 2 * weight : weight), kBlack);
    }
  }
  return depth;
}

Vec3<Float> ThroughMedia(const Stage& stage, const InteriorLists& interiors,
                         const UInt& lists, const Rays& rays,
                         const Double& length, const UInt& seed, Mask bounded,
                         Mask open, const Vec3<Float>* at_start) {
  Vec3<Float> depth = kBlack;
  bool dims = false;
  const auto add = [&](const Mixture& mixture, Mask lanes) {
    depth += mixture.Depth(rays, length, seed, lanes, at_start);
    dims = true;
  };
  ForEachMixture(stage, interiors, lists, bounded, add);
  if (Any(open) && !stage.scene.All<Atmosphere>().empty()) {
    at_start = nullptr;
    add(Mixture(stage), interiors.Hollow(lists, open) & (length > 0));
  }
  return dims ? Transmittance(depth) : Vec3<Float>(kWhite);
}

}  // namespace tileray
