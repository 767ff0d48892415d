#include "common/tracer/patterns/textures.h"

#include <algorithm>
#include <cstddef>

#include "common/math/lane_rows.h"
#include "common/tracer/patterns/formulas.h"
#include "common/tracer/patterns/images.h"
#include "common/tracer/patterns/maps.h"
#include "common/tracer/patterns/normals.h"
#include "common/tracer/patterns/pigments.h"
#include "common/tracer/patterns/site.h"
#include "common/tracer/patterns/warps.h"

namespace tileray {
namespace {

constexpr int kLeastBumpyQuality = 8;

TILERAY_INLINE LayerSample& AddLayer(std::vector<LayerSample>& layers,
                                     const UInt& finish, const Float& share,
                                     Mask lanes, bool is_top) {
  LayerSample& layer = layers.emplace_back();
  layer.lanes = lanes;
  layer.share = share;
  layer.finish = finish;
  layer.is_top = is_top;
  layer.is_bumpy = false;
  return layer;
}

// Walks one texture down to its layers. As in POV-Ray, two things carry over
// from each layer or entry to those after it at the same hit: slope and aoi see
// the normal that was perturbed last, and the transforms of a patterned texture
// stay in force for normals.
class StackSampler {
 public:
  // `placement` takes the texture's frame to the world, and may be null.
  StackSampler(const PatternStage& patterns, const SurfacePoints& points,
               const Transform* placement, uint32_t flags, bool want_normals,
               std::vector<LayerSample>& layers)
      : site_{patterns, &points, &points.normal},
        scene_(patterns.stage.scene),
        placement_(placement),
        want_normals_(want_normals && (flags & Texture::kHasNormal) != 0),
        order_matters_(want_normals && (flags & Texture::kOrderMatters) != 0),
        layers_(layers) {}

  void Sample(const Texture& texture, const Vec3<Double>& point,
              const Float& share, Mask lanes) {
    if ((texture.flags & Texture::kPlain) != 0) {
      AddLayer(layers_, texture.finish.index, share, lanes, /*is_top=*/true)
          .color = InEveryLane(texture.color);
    } else if (texture.layers.count != 0) {
      SampleLayers(texture, point, share, lanes);
    } else {
      SampleEntries(texture, point, share, lanes);
    }
  }

 private:
  const Transform* Frame(uint32_t number) const {
    return number == 0 ? placement_ : &frames_[number - 1];
  }

  void EnterFrame(const Transform& inner, Mask lanes) {
    ForEachDistinct(UInt(frame_), lanes, [&](uint32_t number, Mask same) {
      const Transform* outer = Frame(number);
      frames_.push_back(outer == nullptr ? inner : inner.Then(*outer));
      frame_ = Select(same, UInt(frames_.size()), frame_);
    });
  }

  void Perturb(const Normal& record, const Vec3<Double>& point,
               LayerSample& layer) {
    layer.is_bumpy = true;
    layer.normal = site_.surface->normal;
    ForEachDistinct(frame_, layer.lanes, [&](uint32_t number, Mask same) {
      const PerturbedNormal bent =
          Perturbed(site_, record, {Frame(number), is_patterned_}, point,
                    site_.surface->normal, same);
      layer.normal = Select(same, bent.in_world, layer.normal);
      if (!order_matters_) return;
      latest_normal_ =
          Select(same, Convert<Double>(bent.for_slope), *site_.normal);
      site_.normal = &latest_normal_;
    });
  }

  void SampleLayers(const Texture& texture, const Vec3<Double>& point,
                    const Float& share, Mask lanes) {
    const auto stack = scene_[texture.layers];
    Vec3<Float> passed = {1, 1, 1};
    for (const Layer& record : stack) {
      LayerSample& layer = AddLayer(layers_, record.finish.index, share, lanes,
                                    /*is_top=*/&record == &stack.front());
      if (want_normals_ && record.normal) {
        Perturb(scene_[record.normal], point, layer);
      }
      layer.color = PigmentColor(site_, scene_[record.pigment], point, lanes);
      if (&record == &stack.back()) return;
      passed *= PassColor(layer.color);
      lanes &= Abs(Grey(passed)) > site_.patterns.stage.world.adc_bailout;
      if (None(lanes)) return;
    }
  }

  void SampleEntries(const Texture& texture, const Vec3<Double>& point,
                     const Float& share, Mask lanes) {
    is_patterned_ = true;
    if (want_normals_ && texture.frame)
      EnterFrame(scene_[texture.frame], lanes);
    const Formula& formula = scene_[texture.pattern.formula];
    const auto entries = scene_[texture.entries];
    if (formula.kind == Formula::Kind::kUvMapping) {
      Sample(scene_[entries[0].value], site_.UvPoint(), share, lanes);
      return;
    }
    const Vec3<Double> at =
        Warped<float>(scene_, texture.pattern, point, lanes);
    if (formula.kind == Formula::Kind::kImageMap) {
      const uint32_t count = entries.size();
      ForEachDistinct(ImageIndex(scene_, scene_[formula.image], at, lanes),
                      lanes, [&](uint32_t index, Mask own) {
                        index = index == count ? count - 1 : index % count;
                        Sample(scene_[entries[index].value], at, share, own);
                      });
      return;
    }
    ForEachEntry(
        site_, formula, entries, at, lanes,
        [&](Id<Texture> entry, const Float& part, Mask own) {
          Sample(scene_[entry], at, share * part, own);
        },
        /*joins_twins=*/!order_matters_);
  }

  Vec3<Double> latest_normal_;
  UInt frame_ = 0;  // A number for Frame().
  std::vector<Transform> frames_;
  bool is_patterned_ = false;
  Site site_;
  const Scene& scene_;
  const Transform* placement_;
  bool want_normals_;
  bool order_matters_;
  std::vector<LayerSample>& layers_;
};

}  // namespace

Textures::Textures(const Stage& stage) : scene_(stage.scene) {
  const bool has_waves =
      std::ranges::any_of(scene_.All<Formula>(), [](const Formula& formula) {
        return formula.kind == Formula::Kind::kRipples ||
               formula.kind == Formula::Kind::kWaves;
      });
  stage_ = std::make_unique<PatternStage>(PatternStage{
      stage, MakeWaveSources(has_waves ? stage.world.number_of_waves : 0)});
}

Textures::~Textures() = default;

void Textures::Sample(const UInt& texture, const Vec3<Double>& local,
                      const Transform* frame, const SurfacePoints& points,
                      const Float& share, Mask lanes, bool want_normals,
                      std::vector<LayerSample>& layers) const {
  if (None(lanes)) return;
  const Texture* records = scene_.All<Texture>().data();
  static_assert(offsetof(Texture, finish) == 5 * sizeof(float) &&
                offsetof(Texture, flags) == 6 * sizeof(float));
  const auto word = GatherWords<8>(
      records, Select(lanes, texture, texture[FirstLane(lanes)]));
  const Mask plain = lanes & ((BitCast<UInt>(word[6]) & Texture::kPlain) != 0);
  if (Any(plain)) {
    // Lanes with other textures need a valid finish too.
    const UInt finish = BitCast<UInt>(word[5]);
    AddLayer(layers, Select(plain, finish, finish[FirstLane(plain)]), share,
             plain, /*is_top=*/true)
        .color = {{word[0], word[1], word[2]}, word[3], word[4]};
  }
  ForEachDistinct(texture, lanes ^ plain, [&](uint32_t index, Mask own) {
    SampleOne({index}, local, frame, points, share, own, want_normals, layers);
  });
}

void Textures::SampleOne(Id<Texture> texture, const Vec3<Double>& local,
                         const Transform* frame, const SurfacePoints& points,
                         const Float& share, Mask lanes, bool want_normals,
                         std::vector<LayerSample>& layers) const {
  const Texture& record = scene_[texture];
  want_normals &= stage_->stage.quality >= kLeastBumpyQuality;
  StackSampler(*stage_, points, frame, record.flags, want_normals, layers)
      .Sample(record, local, share, lanes);
}

Rgbft<Float> Textures::PigmentAt(Id<Pigment> pigment, const Vec3<Double>& point,
                                 Mask lanes) const {
  return PigmentColor({*stage_}, scene_[pigment], point, lanes);
}

Vec3<Double> Textures::PerturbNormal(Id<Normal> id, const Vec3<Double>& point,
                                     const Vec3<Double>& normal,
                                     Mask lanes) const {
  return Perturbed({*stage_}, scene_[id], {}, point, normal, lanes).in_world;
}

Double Textures::PatternAt(Id<Pigment> pigment, const Vec3<Double>& point,
                           Mask lanes, Precision precision) const {
  const Pattern& pattern = scene_[pigment].pattern;
  if (!pattern.formula || None(lanes)) return 0;
  const auto value = [&]<typename T>() {
    return Double(FormulaValue<T>(
        {*stage_}, scene_[pattern.formula],
        Warped<T>(scene_, pattern, point, lanes, WarpFor::kFormula), lanes));
  };
  return precision == Precision::kFloat ? value.operator()<float>()
                                        : value.operator()<double>();
}

}  // namespace tileray
