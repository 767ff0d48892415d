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

// Walks one texture down to its layers.
class StackSampler {
 public:
  // `latest_normal` may be null. Otherwise it follows the layers as they are
  // sampled, and is what slope and aoi choose the next entry by, as in POV-Ray.
  StackSampler(const PatternStage& patterns, const SurfacePoints& points,
               Vec3<Double>* latest_normal, bool want_normals,
               std::vector<LayerSample>& layers)
      : site_{patterns, &points, &points.normal},
        scene_(patterns.stage.scene),
        latest_normal_(latest_normal),
        want_normals_(want_normals),
        layers_(layers) {}

  void Sample(const Texture& texture, const Vec3<Double>& point,
              const OuterFrame& frame, const Float& share, Mask lanes) const {
    if ((texture.flags & Texture::kPlain) != 0) {
      AddLayer(layers_, texture.finish.index, share, lanes, /*is_top=*/true)
          .color = InEveryLane(texture.color);
      NoteNormal(*site_.normal, lanes);
    } else if (texture.layers.count != 0) {
      SampleLayers(texture, point, frame, share, lanes);
    } else {
      SampleEntries(texture, point, frame, share, lanes);
    }
  }

 private:
  void NoteNormal(const Vec3<Double>& normal, Mask lanes) const {
    if (latest_normal_ == nullptr) return;
    *latest_normal_ = Select(lanes, normal, *latest_normal_);
  }

  void SampleLayers(const Texture& texture, const Vec3<Double>& point,
                    const OuterFrame& frame, const Float& share,
                    Mask lanes) const {
    const auto stack = scene_[texture.layers];
    Vec3<Float> passed = {1, 1, 1};
    for (const Layer& record : stack) {
      LayerSample& layer = AddLayer(layers_, record.finish.index, share, lanes,
                                    /*is_top=*/&record == &stack.front());
      Site site = site_;
      if (want_normals_ && record.normal) {
        layer.normal = Perturbed(site_, scene_[record.normal], frame, point,
                                 *site_.normal, lanes);
        layer.is_bumpy = true;
        site.normal = &layer.normal;
      }
      NoteNormal(*site.normal, lanes);
      layer.color = PigmentColor(site, scene_[record.pigment], point, lanes);
      if (&record == &stack.back()) return;
      passed *= PassColor(layer.color);
      lanes &= Abs(Grey(passed)) > site_.patterns.stage.world.adc_bailout;
      if (None(lanes)) return;
    }
  }

  void SampleEntries(const Texture& texture, const Vec3<Double>& point,
                     const OuterFrame& outer, const Float& share,
                     Mask lanes) const {
    Transform joined;
    OuterFrame frame = {outer.transform, /*is_patterned=*/true};
    if (want_normals_ && texture.frame) {
      frame.transform = &scene_[texture.frame];
      if (outer.transform != nullptr) {
        joined = frame.transform->Then(*outer.transform);
        frame.transform = &joined;
      }
    }
    const Formula& formula = scene_[texture.pattern.formula];
    const auto entries = scene_[texture.entries];
    if (formula.kind == Formula::Kind::kUvMapping) {
      Sample(scene_[entries[0].value], site_.UvPoint(), frame, share, lanes);
      return;
    }
    const Vec3<Double> at =
        Warped<float>(scene_, texture.pattern, point, lanes);
    if (formula.kind == Formula::Kind::kImageMap) {
      const uint32_t count = entries.size();
      ForEachDistinct(ImageIndex(scene_, scene_[formula.image], at, lanes),
                      lanes, [&](uint32_t index, Mask own) {
                        index = index == count ? count - 1 : index % count;
                        Sample(scene_[entries[index].value], at, frame, share,
                               own);
                      });
      return;
    }
    Site site = site_;
    if (latest_normal_ != nullptr) site.normal = latest_normal_;
    ForEachEntry(
        site, formula, entries, at, lanes,
        [&](Id<Texture> entry, const Float& part, Mask own) {
          Sample(scene_[entry], at, frame, share * part, own);
        },
        /*joins_twins=*/latest_normal_ == nullptr);
  }

  Site site_;
  const Scene& scene_;
  Vec3<Double>* latest_normal_;
  bool want_normals_;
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
  want_normals &= stage_->stage.quality >= kLeastBumpyQuality;
  ForEachDistinct(texture, lanes ^ plain, [&](uint32_t index, Mask own) {
    const Texture& record = records[index];
    Vec3<Double> latest_normal = points.normal;
    const bool follows_normals =
        want_normals && (record.flags & Texture::kChoosesByNormal) != 0;
    StackSampler(*stage_, points, follows_normals ? &latest_normal : nullptr,
                 want_normals, layers)
        .Sample(record, local, {frame}, share, own);
  });
}

Rgbft<Float> Textures::PigmentAt(Id<Pigment> pigment, const Vec3<Double>& point,
                                 Mask lanes) const {
  return PigmentColor({*stage_}, scene_[pigment], point, lanes);
}

Vec3<Double> Textures::PerturbNormal(Id<Normal> id, const Vec3<Double>& point,
                                     const Vec3<Double>& normal,
                                     Mask lanes) const {
  return Perturbed({*stage_}, scene_[id], {}, point, normal, lanes);
}

Double Textures::PatternAt(Id<Pigment> pigment, const Vec3<Double>& point,
                           Mask lanes) const {
  const Pattern& pattern = scene_[pigment].pattern;
  if (!pattern.formula || None(lanes)) return 0;
  return FormulaValue<double>({*stage_}, scene_[pattern.formula],
                              Warped<double>(scene_, pattern, point, lanes),
                              lanes);
}

}  // namespace tileray
