#include "common/tracer/patterns/normals.h"

#include <span>

#include "common/math/lane_noise.h"
#include "common/tracer/patterns/crackle.h"
#include "common/tracer/patterns/formulas.h"
#include "common/tracer/patterns/grids.h"
#include "common/tracer/patterns/images.h"
#include "common/tracer/patterns/maps.h"
#include "common/tracer/patterns/warps.h"

namespace tileray {
namespace {

using Kind = Formula::Kind;

// Takes a normal the opposite way to `map`.
TILERAY_INLINE Vec3<Float> Carried(const Affine& map, const Vec3<Float>& normal,
                                   bool normalizes) {
  const Vec3<Float> carried = {Dot(Convert<float>(map.x), normal),
                               Dot(Convert<float>(map.y), normal),
                               Dot(Convert<float>(map.z), normal)};
  return normalizes ? Normalize(carried) : carried;
}

Float SlopeMapHeight(std::span<const SlopeEntry> entries, const Float& value) {
  const MapPlace place = FindInMap(entries, value);
  const auto read = [&](const UInt& index, float SlopeEntry::* field) {
    return ReadEntries(entries, index, field);
  };
  const Float low = read(place.lower, &SlopeEntry::height);
  const Float rise = read(place.upper, &SlopeEntry::height) - low;
  const Float& t = place.upper_share;
  const Float rest = 1 - t;
  return low + t * t * (3 - 2 * t) * rise +
         t * rest *
             (rest * read(place.lower, &SlopeEntry::slope) -
              t * read(place.upper, &SlopeEntry::slope));
}

// Four samples at the corners of a tetrahedron stand for the gradient.
Vec3<Float> SampledSlope(const Site& site, const Normal& record,
                         const Formula& formula, const Vec3<Double>& point,
                         Mask lanes) {
  constexpr Vec3d kCorners[] = {{0, 1, 0},
                                {0.942809041, -0.333333333, 0},
                                {-0.471404521, -0.333333333, 0.816496581},
                                {-0.471404521, -0.333333333, -0.816496581}};
  const auto slopes = site.scene()[record.slopes];
  Vec3<Float> sum = {0, 0, 0};
  for (const Vec3d& corner : kCorners) {
    Float height = FormulaValue<float>(
        site, formula, point + corner * double{record.accuracy}, lanes);
    if (!slopes.empty()) height = SlopeMapHeight(slopes, height);
    sum += Convert<float>(corner) * height;
  }
  return sum * Float(-0.1F / record.accuracy);
}

Vec3<Float> Faceted(const CrackleOptions& options, const Vec3<Double>& point,
                    const Vec3<Float>& normal, Mask lanes) {
  const bool by_normal = options.facet_coords == 0;
  const double scale = options.facet_size < 1e-6 ? 1e6 : 1 / options.facet_size;
  const Vec3<Double> nearest = NearestCracklePoint<float>(
      options, /*is_signed=*/true,
      (by_normal ? Convert<Double>(normal) : point) * Double(scale), lanes);
  if (by_normal) return Convert<Float>(nearest);
  const Vec3<Float> noise = VectorNoise<float>(nearest, lanes);
  return normal + (noise - normal * Dot(noise, normal)) *
                      Float(static_cast<float>(options.facet_coords));
}

// What is added to the normal for an amount of 1.
Vec3<Float> Tilt(const Site& site, const Normal& record, const Formula& formula,
                 const Vec3<Double>& point, Mask lanes) {
  switch (formula.kind) {
    case Kind::kBumps:
      return VectorNoise<float>(point, lanes);
    case Kind::kDents: {
      const Float noise =
          Noise<float>(point, site.NoiseGenerator(formula), lanes);
      return VectorNoise<float>(point, lanes) * (noise * noise * noise);
    }
    case Kind::kWrinkles:
      return WrinkledTurbulence(point, lanes);
    case Kind::kRipples:
    case Kind::kWaves:
      return WaveSlope(site, formula, point);
    case Kind::kQuilted:
      return Convert<Float>(QuiltSlope(formula, point));
    default:
      return SampledSlope(site, record, formula, point, lanes);
  }
}

Vec3<Float> InOwnFrame(const Site& site, const Normal& record,
                       bool no_bump_scale, const Vec3<Double>& point,
                       const Vec3<Float>& normal, Mask lanes);

// Both normals are in the pattern's frame.
Vec3<Float> Bent(const Site& site, const Normal& record, bool no_bump_scale,
                 const Vec3<Double>& point, const Vec3<Float>& normal,
                 Mask lanes) {
  const Scene& scene = site.scene();
  const Formula& formula = scene[record.pattern.formula];
  const auto entries = scene[record.entries];
  if (formula.kind == Kind::kUvMapping) {
    return InOwnFrame(site, scene[entries[0].value], no_bump_scale,
                      site.UvPoint(), normal, lanes);
  }
  const Vec3<Double> at =
      Warped<float>(scene, record.pattern, point, lanes,
                    entries.empty() ? WarpFor::kFormula : WarpFor::kAnything);
  if (!entries.empty()) {
    Vec3<Float> sum = {0, 0, 0};
    ForEachEntry(site, formula, entries, at, lanes,
                 [&](Id<Normal> entry, const Float& share, Mask own) {
                   const Vec3<Float> bent = InOwnFrame(
                       site, scene[entry], no_bump_scale, at, normal, own);
                   sum += Select(own, bent * share, {0, 0, 0});
                 });
    return sum;
  }
  if (formula.kind == Kind::kFacets) {
    return Faceted(formula.crackle, at, Normalize(normal), lanes);
  }
  if (formula.kind == Kind::kImageMap) {
    return ImageBump(scene, scene[formula.image], record.amount, at, normal,
                     lanes);
  }
  return normal + Tilt(site, record, formula, at, lanes) * Float(record.amount);
}

// Both normals are in the frame that the statement stands in.
Vec3<Float> InOwnFrame(const Site& site, const Normal& record,
                       bool no_bump_scale, const Vec3<Double>& point,
                       const Vec3<Float>& normal, Mask lanes) {
  if (!record.pattern.formula) return normal;
  no_bump_scale |= record.no_bump_scale != 0;
  const Transform* frame = site.scene().Find(record.frame);
  const Vec3<Float> bent =
      Bent(site, record, no_bump_scale, point,
           frame == nullptr ? normal
                            : Carried(frame->to_world, normal, !no_bump_scale),
           lanes);
  // What a map gives has unit length even under no_bump_scale.
  const bool normalizes =
      !no_bump_scale ||
      (record.entries.count != 0 &&
       site.scene()[record.pattern.formula].kind != Kind::kAverage);
  if (frame != nullptr) return Carried(frame->to_local, bent, normalizes);
  return normalizes ? Normalize(bent) : bent;
}

}  // namespace

PerturbedNormal Perturbed(const Site& site, const Normal& record,
                          const OuterFrame& frame, const Vec3<Double>& point,
                          const Vec3<Double>& normal, Mask lanes) {
  Vec3<Float> bent = Convert<Float>(normal);
  if (None(lanes)) return {normal, bent};
  // An object's transforms count as the normal's own, which uv_mapping drops.
  const Formula* formula = site.scene().Find(record.pattern.formula);
  const bool is_by_uv = formula != nullptr && formula->kind == Kind::kUvMapping;
  const Transform* outer =
      is_by_uv && !frame.is_patterned ? nullptr : frame.transform;
  const bool normalizes = frame.is_patterned || record.no_bump_scale == 0;
  if (outer != nullptr) bent = Carried(outer->to_world, bent, normalizes);
  bent = InOwnFrame(site, record, /*no_bump_scale=*/false, point, bent, lanes);
  const Vec3<Float> carried =
      outer == nullptr ? bent
                       : Carried(outer->to_local, bent, /*normalizes=*/false);
  const Vec3<Double> in_world = Normalize(Convert<Double>(carried));
  return {in_world, frame.is_patterned ? bent
                    : normalizes       ? Convert<Float>(in_world)
                                       : carried};
}

}  // namespace tileray
