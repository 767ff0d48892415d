#include "coordinator/statements/world/light_statement.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "common/math/scalar_math.h"
#include "coordinator/language/parser.h"
#include "coordinator/statements/blocks.h"
#include "coordinator/statements/light/indirect_statements.h"
#include "coordinator/statements/object_statements.h"

namespace tileray {
namespace {

void ParseFlag(Parser& parser, Light& light, Light::Flags flag) {
  light.flags = parser.ParseSwitch() ? light.flags | flag : light.flags & ~flag;
}

// An angle for a spotlight, a length for a cylinder.
double ParseBeamSize(Parser& parser, const Light& light) {
  const double size = parser.ParseFloat();
  return light.kind == Light::Kind::kSpot ? Cos(Radians(size)) : size;
}

bool AcceptBeamItem(Parser& parser, Light& light) {
  if (parser.Accept(Keyword::kSpotlight)) {
    light.kind = Light::Kind::kSpot;
    light.radius = Cos(Radians(30));
    light.falloff = Cos(Radians(45));
    light.tightness = 0;
  } else if (parser.Accept(Keyword::kCylinder)) {
    light.kind = Light::Kind::kCylinder;
    light.flags |= Light::kParallel;
    light.radius = 0.75;
    light.falloff = 1;
    light.tightness = 0;
  } else if (parser.Accept(Keyword::kShadowless)) {
    light.kind = Light::Kind::kShadowless;
  } else if (parser.Accept(Keyword::kParallel)) {
    light.flags |= Light::kParallel;
  } else if (parser.Accept(Keyword::kPointAt)) {
    light.point_at = parser.ParseVector3();
  } else if (parser.Accept(Keyword::kRadius)) {
    light.radius = ParseBeamSize(parser, light);
  } else if (parser.Accept(Keyword::kFalloff)) {
    light.falloff = ParseBeamSize(parser, light);
  } else if (parser.Accept(Keyword::kTightness)) {
    light.tightness = static_cast<float>(parser.ParseFloat());
  } else if (parser.Accept(Keyword::kFadeDistance)) {
    light.fade_distance = static_cast<float>(parser.ParseFloat());
  } else if (parser.Accept(Keyword::kFadePower)) {
    light.fade_power = static_cast<float>(parser.ParseFloat());
  } else if (parser.Accept(Keyword::kMediaAttenuation)) {
    ParseFlag(parser, light, Light::kMediaAttenuation);
  } else if (parser.Accept(Keyword::kMediaInteraction)) {
    ParseFlag(parser, light, Light::kMediaInteraction);
  } else {
    return false;
  }
  return true;
}

uint32_t ParseAreaSize(Parser& parser) {
  const int size = parser.ParseInt();
  if (size < 1 || size > static_cast<int>(kMaxAreaLightSide)) {
    parser.Fail(absl::StrCat("an area light has 1 to ", kMaxAreaLightSide,
                             " points along a side, not ", size));
  }
  return size;
}

bool AcceptAreaItem(Parser& parser, Light& light) {
  if (parser.Accept(Keyword::kAreaLight)) {
    light.flags |= Light::kArea;
    light.area_axis1 = ParseListedVector(parser);
    light.area_axis2 = ParseListedVector(parser);
    light.area_size1 = ParseAreaSize(parser);
    parser.AcceptComma();
    light.area_size2 = ParseAreaSize(parser);
  } else if (parser.Accept(Keyword::kAdaptive)) {
    light.adaptive = std::max(parser.ParseInt(), 0);
  } else if (parser.Accept(Keyword::kJitter)) {
    light.flags |= Light::kJitter;
  } else if (parser.Accept(Keyword::kCircular)) {
    light.flags |= Light::kCircular;
  } else if (parser.Accept(Keyword::kOrient)) {
    light.flags |= Light::kOrient | Light::kCircular;
  } else if (parser.Accept(Keyword::kAreaIllumination)) {
    ParseFlag(parser, light, Light::kAreaIllumination);
  } else {
    return false;
  }
  return true;
}

// { object modifiers... }
ObjectDraft ParseAttachedObject(Context& context, const Vec3d* moved_to) {
  context.parser.ExpectOpen();
  ObjectDraft object = ExpectObject(context);
  if (moved_to != nullptr) object.Apply({Transform::Translation(*moved_to)});
  ParseObjectModifiers(context, object);
  return object;
}

bool AcceptLightItem(Context& context, LightDraft& light) {
  Parser& parser = context.parser;
  if (parser.AtTransform()) {
    const Move move = ParseMove(parser);
    light.record = Transformed(light.record, move.transform.to_world);
    if (light.looks_like) light.looks_like->Apply(move);
    if (light.projected_through) light.projected_through->Apply(move);
  } else if (parser.Accept(Keyword::kLooksLike)) {
    light.looks_like = ParseAttachedObject(context, &light.record.position);
  } else if (parser.Accept(Keyword::kProjectedThrough)) {
    light.projected_through = ParseAttachedObject(context, nullptr);
  } else if (parser.Accept(Keyword::kPhotons)) {
    IndirectDraft said = {.photons =
                              static_cast<uint8_t>(light.record.photons)};
    ParseObjectPhotons(parser, said);
    light.record.photons = said.photons;
  } else {
    return AcceptBeamItem(parser, light.record) ||
           AcceptAreaItem(parser, light.record);
  }
  return true;
}

}  // namespace

LightDraft ParseLight(Context& context) {
  Parser& parser = context.parser;
  LightDraft light;
  Light& record = light.record;
  record.position = ParseListedVector(parser);
  record.color = parser.ParseColor().rgb;
  while (AcceptLightItem(context, light)) {
  }
  if (parser.Peek() != Keyword::kRightBrace) {
    parser.FailExpected("an item of a light or '}'");
  }
  if (parser.IsVersion38() && record.fade_power > 0 &&
      Abs(record.fade_distance) < kEpsilon) {
    record.flags |= Light::kInversePower;
    record.fade_distance = 1;
  }
  if ((record.flags & Light::kArea) == 0) {
    record.flags &= ~(Light::kJitter | Light::kCircular | Light::kOrient |
                      Light::kAreaIllumination);
  }
  return light;
}

}  // namespace tileray
