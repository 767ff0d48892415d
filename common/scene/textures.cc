#include "common/scene/textures.h"

#include <algorithm>

#include "common/scene/checker.h"
#include "common/scene/objects.h"

namespace tileray {
namespace {

using Kind = Formula::Kind;

template <typename T>
bool CheckMap(Range<T> entries, Checker& checker) {
  // A colour map has a span beyond its last key.
  return checker.Require(entries.count <= kMaxMapEntries + 1, "a short map") &&
         checker.Link(entries);
}

}  // namespace

template <typename T>
void MapEntry<T>::Check(Checker& checker) const {
  checker.Link(value);
}

void Pigment::Check(Checker& checker) const {
  CheckMap(colors, checker);
  CheckMap(entries, checker);
  const Formula* formula = pattern.CheckLinks(checker);
  if (formula == nullptr || formula->kind == Kind::kImageMap ||
      formula->kind == Kind::kUserDefined)
    return;
  checker.Require(entries.count != 0 ||
                      (colors.count != 0 && formula->kind != Kind::kUvMapping),
                  "a pigment with a map");
}

void Normal::Check(Checker& checker) const {
  checker.LinkIfSet(frame);
  CheckMap(slopes, checker);
  CheckMap(entries, checker);
  const Formula* formula = pattern.CheckLinks(checker);
  checker.Require(formula == nullptr || formula->kind != Kind::kUvMapping ||
                      entries.count != 0,
                  "a normal to map");
}

void Layer::Check(Checker& checker) const {
  checker.Link(pigment);
  checker.LinkIfSet(normal);
  checker.Link(finish);
}

uint64_t CountLayersAtAHit(const Scene& scene, const Texture& texture) {
  if ((texture.flags & Texture::kPlain) != 0) return 1;
  if (texture.layers.count != 0) return texture.layers.count;
  uint64_t sum = 0;
  uint64_t most = 0;
  uint64_t second_most = 0;
  for (const MapEntry<Texture>& entry : scene[texture.entries]) {
    const uint64_t layers = scene[entry.value].layers_at_a_hit;
    sum += layers;
    second_most = std::max(second_most, std::min(most, layers));
    most = std::max(most, layers);
  }
  const Kind kind = scene[texture.pattern.formula].kind;
  return kind == Kind::kAverage    ? sum
         : kind == Kind::kImageMap ? most
                                   : most + second_most;
}

void Texture::Check(Checker& checker) const {
  bool sound = true;
  if ((flags & kPlain) != 0) {
    sound = checker.Link(finish);
  } else if (layers.count != 0) {
    sound = checker.Link(layers);
  } else {
    checker.LinkIfSet(frame);
    checker.Link(entries);
    const Formula* formula = pattern.CheckLinks(checker);
    sound = checker.Require(formula != nullptr && entries.count != 0,
                            "a texture with a map");
  }
  if (!sound) return;
  checker.Require(
      layers_at_a_hit <= kMaxLayersAtAHit &&
          layers_at_a_hit >= CountLayersAtAHit(checker.scene(), *this),
      "a texture within the limit on layers");
}

void AddTextureTables(TableRegistry& registry) {
  registry.Add<Texture>("textures");
  registry.Add<Pigment>("pigments");
  registry.Add<Normal>("normals");
  registry.Add<SampleGrid>("images");
  registry.Add<PaletteColor>("palettes");
  registry.Add<ImageMap>("image maps");
  registry.Add<Warp>("warps");
  registry.Add<Formula>("patterns");
  registry.Add<MapEntry<Pigment>>("pigment maps");
  registry.Add<MapEntry<Normal>>("normal maps");
  registry.Add<MapEntry<Texture>>("texture maps");
  registry.Add<ColorSpan>("colour maps");
  registry.Add<SlopeEntry>("slope maps");
  registry.Add<Layer>("layers");
}

}  // namespace tileray
