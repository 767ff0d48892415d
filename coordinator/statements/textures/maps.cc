#include "coordinator/statements/textures/maps.h"

#include <initializer_list>

#include "absl/strings/str_cat.h"
#include "coordinator/statements/textures/numbers.h"

namespace tileray {
namespace {

using enum Keyword;

constexpr size_t kUsualEntries = 4;
constexpr size_t kMostEntriesOf37 = 256;

ColorBlend ParseBlend(Parser& parser) {
  ColorBlend blend;
  while (true) {
    if (AcceptOf38(parser, kBlendMode)) {
      blend.mode = static_cast<ColorBlend::Mode>(
          ParseIntWithin(parser, 0, 3, "blend_mode"));
    } else if (AcceptOf38(parser, kBlendGamma)) {
      blend.curve = ParseGamma(parser, "blend_gamma");
    } else {
      return blend;
    }
  }
}

// parse_entry(map, key) reads what follows the first key of a bracket.
template <typename T, typename ParseEntry>
MapPtr<T> ParseMap(Parser& parser, Keyword name_kind,
                   const ParseEntry& parse_entry) {
  const Parser::Nesting nesting(parser);
  parser.ExpectOpen();
  const bool blends = name_kind == kColorMapId || name_kind == kPigmentMapId;
  const ColorBlend blend = blends ? ParseBlend(parser) : ColorBlend();
  MapPtr<T> named = parser.AcceptDeclared<MapDraft<T>>(name_kind);
  if (named != nullptr && parser.Accept(kRightBrace)) return named;
  auto map = named != nullptr ? std::make_shared<MapDraft<T>>(*named)
                              : std::make_shared<MapDraft<T>>();
  if (named == nullptr) map->blend = blend;
  map->entries.reserve(kUsualEntries);
  while (parser.Accept(kLeftBracket)) {
    const double key = parser.ParseFloatOr(1);
    parser.AcceptComma();
    parse_entry(*map, key);
    if (map->entries.size() > kMostEntriesOf37) parser.NeedPovray38();
    if (map->entries.size() > kMaxMapEntries) {
      parser.Fail(
          absl::StrCat("a map may have at most ", kMaxMapEntries, " entries"));
    }
    parser.Expect(kRightBracket);
    parser.AcceptComma();
  }
  if (map->entries.empty()) parser.FailExpected("'[' and an entry of the map");
  CloseBlock(parser, "'[' or '}'");
  return parser.failed() ? nullptr : std::move(map);
}

template <typename ParseBody>
auto ParseMapOf(Parser& parser, Keyword name_kind,
                const ParseBody& parse_body) {
  using T = decltype(parse_body());
  return ParseMap<T>(parser, name_kind, [&](MapDraft<T>& map, double key) {
    AddEntry(map, key, parse_body());
  });
}

void ParseColorEntry(Parser& parser, MapDraft<PigmentDraft>& map, double key) {
  if (parser.AtColor()) return AddEntry(map, key, {parser.ParseColor()});
  const Numeric next = parser.ParseNumeric();
  parser.AcceptComma();
  if (next.width == 1 && parser.Peek() != kRightBracket) {
    // The old form, with a colour for each end of a range.
    AddEntry(map, key, {parser.ParseColor()});
    parser.AcceptComma();
    return AddEntry(map, next.v[0], {parser.ParseColor()});
  }
  const auto part = [&](int i) -> float {
    return next.width == 1 ? next.v[0] : i < next.width ? next.v[i] : 0;
  };
  AddEntry(map, key, {{{part(0), part(1), part(2)}, part(3), part(4)}});
}

struct KeyedColor {
  float key;
  Rgb color;
};

MapPtr<PigmentDraft> MapOfColors(std::initializer_list<KeyedColor> colors) {
  auto map = std::make_shared<MapDraft<PigmentDraft>>();
  for (const auto& [key, color] : colors) AddEntry(*map, key, {{color, 0, 0}});
  return map;
}

}  // namespace

MapPtr<PigmentDraft> ParseColorMap(Context& context) {
  return ParseMap<PigmentDraft>(context.parser, kColorMapId,
                                [&](MapDraft<PigmentDraft>& map, double key) {
                                  ParseColorEntry(context.parser, map, key);
                                });
}

MapPtr<PigmentDraft> ParsePigmentMap(Context& context) {
  return ParseMapOf(context.parser, kPigmentMapId, [&] {
    return ParsePigmentBody(context, CurrentDefaults(context).layer.pigment);
  });
}

MapPtr<PigmentDraft> ParseDensityMap(Context& context) {
  return ParseMapOf(context.parser, kDensityMapId,
                    [&] { return ParseDensityBody(context); });
}

MapPtr<NormalDraft> ParseNormalMap(Context& context) {
  return ParseMapOf(context.parser, kNormalMapId, [&] {
    return ParseNormalBody(context, CurrentDefaults(context).layer.normal);
  });
}

MapPtr<Vec2f> ParseSlopeMap(Context& context) {
  return ParseMapOf(context.parser, kSlopeMapId, [&] {
    const Vec2d slope = context.parser.ParseVector2();
    return Vec2f{static_cast<float>(slope.x), static_cast<float>(slope.y)};
  });
}

MapPtr<TextureDraft> ParseTextureMap(Context& context) {
  return ParseMapOf(context.parser, kTextureMapId,
                    [&] { return ParseTextureBody(context); });
}

const MapPtr<PigmentDraft>& DefaultColors(const PatternDraft& pattern) {
  constexpr Rgb kBlack = {0, 0, 0}, kWhite = {1, 1, 1};
  constexpr Rgb kR = {1, 0, 0}, kG = {0, 1, 0}, kB = {0, 0, 1};
  constexpr Rgb kCyan = {0, 1, 1}, kYellow = {1, 1, 0}, kMagenta = {1, 0, 1};
  static const struct {
    MapPtr<PigmentDraft> grey, bozo, wood, marble, agate, radial, mandel,
        checker, brick, cubic;
  } maps = {
      .grey = MapOfColors({{0, kBlack}, {1, kWhite}}),
      .bozo = MapOfColors({{0.4F, kWhite},
                           {0.4F, kG},
                           {0.6F, kG},
                           {0.6F, kB},
                           {0.8F, kB},
                           {0.8F, kR}}),
      .wood = MapOfColors(
          {{0.6F, {0.666F, 0.312F, 0.2F}}, {0.6F, {0.4F, 0.1333F, 0.066F}}}),
      .marble = MapOfColors({{0, {0.9F, 0.8F, 0.8F}},
                             {0.9F, {0.9F, 0.08F, 0.08F}},
                             {0.9F, kBlack}}),
      .agate = MapOfColors({{0, kWhite},
                            {0.5F, {0.95F, 0.75F, 0.5F}},
                            {0.5F, {0.9F, 0.7F, 0.5F}},
                            {0.6F, {0.9F, 0.7F, 0.4F}},
                            {0.6F, {1, 0.7F, 0.4F}},
                            {1, {0.6F, 0.3F, 0}}}),
      .radial = MapOfColors(
          {{0, kCyan}, {0.333F, kYellow}, {0.666F, kMagenta}, {1, kCyan}}),
      .mandel = MapOfColors({{0.001F, kBlack},
                             {0.001F, kCyan},
                             {0.012F, kYellow},
                             {0.015F, kMagenta},
                             {0.1F, kCyan}}),
      .checker = MapOfColors({{0, kB}, {1, kG}, {2, kR}}),
      .brick =
          MapOfColors({{0, {0.5F, 0.5F, 0.5F}}, {1, {0.6F, 0.15F, 0.15F}}}),
      .cubic = MapOfColors(
          {{0, kR}, {1, kG}, {2, kB}, {3, kYellow}, {4, kCyan}, {5, kMagenta}}),
  };
  // clang-format off
  switch (pattern.keyword) {
    case kBozo: return maps.bozo;
    case kWood: return maps.wood;
    case kMarble: return maps.marble;
    case kAgate: return maps.agate;
    case kRadial: return maps.radial;
    case kMandel:
      return pattern.formula.fractal.exponent == 2 ? maps.mandel : maps.grey;
    case kChecker: case kHexagon: case kObject: return maps.checker;
    case kBrick: return maps.brick;
    case kCubic: case kSquare: case kTriangular: return maps.cubic;
    default: return maps.grey;
  }
  // clang-format on
}

}  // namespace tileray
