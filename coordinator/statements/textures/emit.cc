// Pigments, normals and textures into a Scene.

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "coordinator/statements/textures/emit_function.h"
#include "coordinator/statements/textures/emit_patterns.h"
#include "coordinator/statements/textures/maps.h"
#include "coordinator/statements/textures/nodes.h"
#include "coordinator/statements/textures/textures.h"

namespace tileray {
namespace {

using Kind = Formula::Kind;

bool IsOneColor(const PigmentDraft& pigment) {
  return pigment.node == nullptr ||
         (pigment.node->pattern.formula.kind == Kind::kNone &&
          !pigment.node->quick_color);
}

bool IsFlat(const NormalDraft& normal) {
  return normal == nullptr || normal->pattern.formula.kind == Kind::kNone;
}

// The layers under one that passes no light are never seen.
bool ShowsBelow(const TextureNode& node) {
  return node.below && Summarize(node.pigment).may_pass_light;
}

bool IsPlain(const TextureNode& node) {
  return node.patterned == nullptr && IsOneColor(node.pigment) &&
         IsFlat(node.normal) && !ShowsBelow(node);
}

// A node with one owner is met only when its owner is, so only shared nodes are
// worth remembering.
template <typename Draft, typename Emit>
auto OnceIfShared(SceneBuilder& builder, const std::shared_ptr<Draft>& draft,
                  const Emit& emit) {
  return draft.use_count() == 1 ? emit() : builder.Once(draft, emit);
}

// Empty if the map holds more than colours.
Range<ColorSpan> EmitColorSpans(SceneBuilder& builder,
                                const MapDraft<PigmentDraft>& map) {
  const auto& entries = map.entries;
  absl::InlinedVector<ColorSpan, 16> spans;
  // From the last key on, the last colour wins over any other.
  constexpr float kLowest = std::numeric_limits<float>::lowest();
  const float below_last = std::nextafter(entries.back().key, kLowest);
  float end = kLowest;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (!IsOneColor(entries[i].value)) return {};
    const float key = entries[i].key;
    const float next_end = std::min(key, below_last);
    if (!(next_end > end)) continue;
    end = next_end;
    const Rgbft<float>& color = entries[i].value.color;
    ColorSpan span = {.color = color, .key = key, .end = end};
    if (i > 0) {
      const Rgbft<float>& before = entries[i - 1].value.color;
      const float width = key - entries[i - 1].key;
      span.slope = {(color.rgb - before.rgb) / width,
                    (color.filter - before.filter) / width,
                    (color.transmit - before.transmit) / width};
    }
    spans.push_back(span);
  }
  spans.push_back({.color = entries.back().value.color, .end = end});
  return builder.InternAll<ColorSpan>(spans);
}

template <typename T, typename Draft>
Range<MapEntry<T>> EmitMap(SceneBuilder& builder, const MapPtr<Draft>& map,
                           Kind kind,
                           Id<T> (*emit)(SceneBuilder&, const Draft&)) {
  const Range<MapEntry<T>> keyed = OnceIfShared(builder, map, [&] {
    std::vector<MapEntry<T>> entries;
    entries.reserve(map->entries.size());
    for (const auto& [key, value] : map->entries) {
      entries.push_back({key, emit(builder, value)});
    }
    return builder.InternAll<MapEntry<T>>(entries);
  });
  if (kind != Kind::kAverage) return keyed;
  const auto weighted = builder.scene()[keyed];
  std::vector<MapEntry<T>> shares(weighted.begin(), weighted.end());
  double total = 0;
  for (const MapEntry<T>& entry : shares) total += entry.key;
  for (MapEntry<T>& entry : shares) entry.key /= total;
  return builder.InternAll<MapEntry<T>>(shares);
}

Id<Pigment> AddPigment(SceneBuilder& builder, const PigmentDraft& pigment) {
  const PigmentNode& node = *pigment.node;
  const Kind kind = node.pattern.formula.kind;
  Pigment record = {.pattern = EmitPattern(builder, node.pattern),
                    .has_quick_color = node.quick_color ? 1U : 0U,
                    .quick_color = node.quick_color.value_or(Rgbft<float>{})};
  if (kind == Kind::kNone) {
    record.color = pigment.color;
  } else if (kind != Kind::kImageMap && kind != Kind::kUserDefined) {
    const MapPtr<PigmentDraft>& map =
        node.map != nullptr ? node.map : DefaultColors(node.pattern);
    const bool is_ramp = kind != Kind::kAverage && kind != Kind::kUvMapping;
    if (is_ramp && map->blend.mode != ColorBlend::Mode::kAsWritten) {
      record.blend = map->blend;
    } else if (is_ramp) {
      // Under a key of its own, since the map's may stand for its entries.
      const auto emit = [&] { return EmitColorSpans(builder, *map); };
      record.colors =
          map.use_count() == 1
              ? emit()
              : builder.Once(std::shared_ptr<const Summary>(map, &map->summary),
                             emit);
    }
    if (record.colors.count == 0) {
      record.entries = EmitMap(builder, map, kind, EmitPigment);
    }
  }
  return builder.Intern(record);
}

// A map's entry needs a record even if it leaves the normal alone.
Id<Normal> EmitNormalEntry(SceneBuilder& builder, const NormalDraft& normal) {
  return IsFlat(normal) ? builder.Intern(Normal())
                        : EmitNormal(builder, normal);
}

Id<Normal> AddNormal(SceneBuilder& builder, const NormalNode& node) {
  Normal record = node.record;
  record.pattern = EmitPattern(builder, node.pattern);
  if (node.pattern.formula.kind != Kind::kUvMapping) {
    record.frame = EmitFrame(builder, node.pattern);
  }
  if (node.map != nullptr) {
    record.entries =
        EmitMap(builder, node.map, node.pattern.formula.kind, EmitNormalEntry);
  } else if (node.slopes != nullptr) {
    std::vector<SlopeEntry> slopes;
    slopes.reserve(node.slopes->entries.size());
    for (const auto& [key, value] : node.slopes->entries) {
      slopes.push_back({key, value.x, value.y});
    }
    record.slopes = builder.InternAll<SlopeEntry>(slopes);
  }
  return builder.Intern(record);
}

Id<Finish> EmitFinish(SceneBuilder& builder, const FinishDraft& finish) {
  // POV-Ray leaves out a diffuse term that is not above 0, and its grain.
  Finish record = finish->record;
  record.diffuse = std::max(record.diffuse, 0.0F);
  record.diffuse_back = std::max(record.diffuse_back, 0.0F);
  if (record.diffuse + record.diffuse_back == 0) record.crand = 0;
  return builder.Intern(record);
}

bool NestsPatterns(const TextureNode& node) {
  return node.patterned != nullptr &&
         std::ranges::any_of(node.patterned->map->entries,
                             [](const auto& entry) {
                               return entry.value.node->patterned != nullptr;
                             });
}

Id<Texture> AddTexture(SceneBuilder& builder, const TextureNode& node) {
  Texture record;
  if (!node.summary.may_pass_light) record.flags |= Texture::kOpaque;
  if (IsPlain(node)) {
    record.flags |= Texture::kPlain;
    record.color = node.pigment.color;
    record.finish = EmitFinish(builder, node.finish);
    return builder.Intern(record);
  }
  if (node.summary.uses_uv) record.flags |= Texture::kUsesUv;
  if (node.summary.has_normal) {
    record.flags |= Texture::kHasNormal;
    if (node.summary.reads_normal || NestsPatterns(node)) {
      record.flags |= Texture::kOrderMatters;
    }
  }
  if (node.patterned != nullptr) {
    const PatternDraft& pattern = node.patterned->pattern;
    record.pattern = EmitPattern(builder, pattern);
    record.frame = EmitFrame(builder, pattern);
    record.entries = EmitMap(builder, node.patterned->map, pattern.formula.kind,
                             EmitTexture);
  } else {
    absl::InlinedVector<Layer, 4> layers;
    TextureNode lower;
    for (const TextureNode* layer = &node;; layer = &lower) {
      layers.push_back({EmitPigment(builder, layer->pigment),
                        EmitNormal(builder, layer->normal),
                        EmitFinish(builder, layer->finish)});
      if (!ShowsBelow(*layer)) break;
      lower = Folded(layer->below);
    }
    record.layers = builder.InternAll<Layer>(layers);
  }
  const uint64_t layer_count = CountLayersAtAHit(builder.scene(), record);
  if (layer_count > kMaxLayersAtAHit) {
    builder.Refuse("a texture may mix at most 4096 layers at one point");
  }
  record.layers_at_a_hit = std::min<uint64_t>(layer_count, kMaxLayersAtAHit);
  return builder.Intern(record);
}

Id<Texture> EmitNode(SceneBuilder& builder,
                     const std::shared_ptr<const TextureNode>& node) {
  // Interning a plain texture again is cheaper than remembering each.
  if (node.use_count() == 1 && IsPlain(*node))
    return AddTexture(builder, *node);
  return builder.Once(node, [&] { return AddTexture(builder, *node); });
}

}  // namespace

Id<Function> EmitFunction(SceneBuilder& builder, const FunctionPtr& function) {
  return builder.Once(function, [&] {
    return EmitFunction(*function, builder.scene(),
                        [&](const std::shared_ptr<const void>& pigment) {
                          return EmitPigment(
                              builder,
                              *static_cast<const PigmentDraft*>(pigment.get()));
                        });
  });
}

Id<Pigment> EmitPigment(SceneBuilder& builder, const PigmentDraft& pigment) {
  if (IsOneColor(pigment))
    return builder.Intern(Pigment{.color = pigment.color});
  return OnceIfShared(builder, pigment.node,
                      [&] { return AddPigment(builder, pigment); });
}

Id<Normal> EmitNormal(SceneBuilder& builder, const NormalDraft& normal) {
  if (IsFlat(normal)) return {};
  return OnceIfShared(builder, normal,
                      [&] { return AddNormal(builder, *normal); });
}

Id<Texture> EmitTexture(SceneBuilder& builder, const TextureDraft& texture) {
  if (!texture) return {};
  if (texture.transform == nullptr || IsPlain(*texture.node)) {
    return EmitNode(builder, texture.node);
  }
  return AddTexture(builder, Folded(texture));
}

PlacedTexture EmitPlacedTexture(SceneBuilder& builder,
                                const TextureDraft& texture) {
  if (!texture) return {};
  PlacedTexture placed = {EmitNode(builder, texture.node)};
  if (texture.transform != nullptr && !IsPlain(*texture.node)) {
    placed.transform = builder.InternTransform(*texture.transform);
  }
  return placed;
}

}  // namespace tileray
