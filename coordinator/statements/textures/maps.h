// Maps and lists: of colours, pigments, normals, slopes or textures.

#ifndef COORDINATOR_STATEMENTS_TEXTURES_MAPS_H_
#define COORDINATOR_STATEMENTS_TEXTURES_MAPS_H_

#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include "coordinator/language/parser.h"
#include "coordinator/statements/blocks.h"
#include "coordinator/statements/context.h"
#include "coordinator/statements/textures/bodies.h"
#include "coordinator/statements/textures/nodes.h"
#include "coordinator/statements/textures/patterns.h"

namespace tileray {

// Each reads both braces, and gives null only after an error.
MapPtr<PigmentDraft> ParseColorMap(Context& context);
MapPtr<PigmentDraft> ParsePigmentMap(Context& context);
MapPtr<PigmentDraft> ParseDensityMap(Context& context);
MapPtr<NormalDraft> ParseNormalMap(Context& context);
MapPtr<Vec2f> ParseSlopeMap(Context& context);
MapPtr<TextureDraft> ParseTextureMap(Context& context);

// The colours of a pattern that is given none, or of the items left out of its
// list.
const MapPtr<PigmentDraft>& DefaultColors(const PatternDraft& pattern);

template <typename T>
void AddEntry(MapDraft<T>& map, double key, T value) {
  map.summary.Add(Summarize(value));
  map.entries.push_back({static_cast<float>(key), std::move(value)});
}

// Reads a pattern's type, if one is next, with its list. accept_item() gives an
// optional T, and absent(i) stands for an item that is left out.
template <typename T, typename AcceptItem, typename Absent>
bool AcceptTypeAndList(Context& context, Patterned<T>& target,
                       const AcceptItem& accept_item, const Absent& absent) {
  if (!AcceptPatternType(context, target.pattern)) return false;
  const Formula::Kind kind = target.pattern.formula.kind;
  const int length = ListLength(kind);
  if (length == 0) return true;
  auto list = std::make_shared<MapDraft<T>>();
  list->entries.reserve(length);
  for (int i = 0; i < length; ++i) {
    std::optional<T> item = accept_item();
    if (item) context.parser.AcceptComma();
    AddEntry(*list, i, item ? *std::move(item) : absent(i));
  }
  target.map = std::move(list);
  if (kind == Formula::Kind::kObject) {
    CloseBlock(context.parser, "an item of the object pattern, or '}'");
  }
  return true;
}

// Makes `target` show `inner` at the surface's uv coordinates.
template <typename T>
void MapByUv(Patterned<T>& target, T inner) {
  auto map = std::make_shared<MapDraft<T>>();
  AddEntry(*map, 0, std::move(inner));
  target.map = std::move(map);
  target.pattern.formula.kind = Formula::Kind::kUvMapping;
}

// Sets the summary, once all items are read, and checks the whole.
template <typename T>
void Complete(Context& context, Patterned<T>& target) {
  using Kind = Formula::Kind;
  const Kind kind = target.pattern.formula.kind;
  Summary summary = Summarize(target.pattern.pigment);
  summary.may_pass_light = false;
  if (target.map != nullptr) summary.Add(target.map->summary);
  summary.height += Summary::kMapHeight;
  summary.uses_uv |= kind == Kind::kUvMapping;
  summary.has_normal |= std::is_same_v<T, NormalDraft>;
  summary.reads_normal |= kind == Kind::kSlope || kind == Kind::kSlopeToPoint ||
                          kind == Kind::kAngleOfIncidence;
  target.summary = summary;
  CheckHeight(context, summary);
  CompletePattern(context, target.pattern);
}

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_TEXTURES_MAPS_H_
