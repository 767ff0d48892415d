#include "coordinator/statements/world/atmosphere.h"

#include <algorithm>

#include "common/math/scalar_math.h"
#include "coordinator/language/parser.h"
#include "coordinator/statements/blocks.h"

namespace tileray {
namespace {

constexpr double kThinnestFog = 1e-9;

// Reads the opening brace, and a name to start from if there is one.
template <typename Draft>
Draft OpenDraft(Parser& parser, Keyword kind) {
  parser.ExpectOpen();
  const auto named = parser.AcceptDeclared<Draft>(kind);
  return named != nullptr ? *named : Draft();
}

bool AcceptFogTurbulence(Parser& parser, Fog& fog) {
  if (parser.Accept(Keyword::kTurbulence)) {
    fog.turbulence = parser.ParseVector3();
  } else if (parser.Accept(Keyword::kOmega)) {
    fog.omega = static_cast<float>(parser.ParseFloat());
  } else if (parser.Accept(Keyword::kLambda)) {
    fog.lambda = static_cast<float>(parser.ParseFloat());
  } else if (parser.Accept(Keyword::kOctaves)) {
    fog.octaves = std::clamp(parser.ParseInt(), 1, 10);
  } else {
    return false;
  }
  fog.is_turbulent = 1;
  return true;
}

bool AcceptFogItem(Parser& parser, Fog& fog) {
  if (parser.AtColor()) {
    fog.color = parser.ParseColor();
  } else if (parser.Accept(Keyword::kDistance) || parser.AtNumber()) {
    fog.distance = parser.ParseFloat();
  } else if (parser.Accept(Keyword::kFogType)) {
    fog.is_ground_fog = parser.ParseInt() == 2 ? 1 : 0;
  } else if (parser.Accept(Keyword::kFogOffset)) {
    fog.offset = parser.ParseFloat();
  } else if (parser.Accept(Keyword::kFogAlt)) {
    fog.altitude = parser.ParseFloat();
  } else if (parser.Accept(Keyword::kTurbDepth)) {
    fog.turbulence_depth = static_cast<float>(parser.ParseFloat());
  } else if (parser.Accept(Keyword::kUp)) {
    fog.up = parser.ParseVector3();
  } else if (parser.AtTransform()) {
    fog.up = parser.ParseTransform().to_world.Direction(fog.up);
  } else {
    return AcceptFogTurbulence(parser, fog);
  }
  return true;
}

bool AcceptRainbowItem(Context& context, RainbowDraft& rainbow) {
  Parser& parser = context.parser;
  Rainbow& record = rainbow.record;
  if (parser.Accept(Keyword::kDirection)) {
    record.direction = parser.ParseVector3();
  } else if (parser.Accept(Keyword::kUp)) {
    record.up = parser.ParseVector3();
  } else if (parser.Accept(Keyword::kAngle)) {
    record.angle = Radians(parser.ParseFloat());
    rainbow.has_angle = true;
  } else if (parser.Accept(Keyword::kWidth)) {
    record.width = Radians(parser.ParseFloat());
    rainbow.has_width = true;
  } else if (parser.Accept(Keyword::kArcAngle)) {
    record.arc_angle = Radians(parser.ParseFloat());
    rainbow.has_arc_angle = true;
  } else if (parser.Accept(Keyword::kFalloffAngle)) {
    record.falloff_angle = Radians(parser.ParseFloat());
    rainbow.has_falloff_angle = true;
  } else if (parser.Accept(Keyword::kDistance)) {
    record.distance = parser.ParseFloat();
  } else if (parser.Accept(Keyword::kJitter)) {
    record.jitter = static_cast<float>(parser.ParseFloat());
  } else if (parser.Accept(Keyword::kColorMap)) {
    rainbow.colors = ParseColorMapAsPigment(context);
  } else {
    return false;
  }
  return true;
}

}  // namespace

SkyDraft ParseSkySphere(Context& context) {
  Parser& parser = context.parser;
  SkyDraft sky = OpenDraft<SkyDraft>(parser, Keyword::kSkySphereId);
  while (true) {
    if (parser.Accept(Keyword::kPigment)) {
      sky.layers.push_back(ParseBlankPigment(context));
    } else if (parser.Accept(Keyword::kEmission)) {
      sky.emission = parser.ParseColor().rgb;
    } else if (parser.AtTransform()) {
      sky.transform = sky.transform.Then(parser.ParseTransform());
    } else {
      break;
    }
  }
  CloseBlock(parser, "pigment, emission, a transform or '}'");
  return sky;
}

Fog ParseFog(Context& context) {
  Parser& parser = context.parser;
  Fog fog = OpenDraft<Fog>(parser, Keyword::kFogId);
  // POV-Ray 3.8 gives a copy of a fog fresh turbulence, of no strength.
  if (parser.ForPovray38() && fog.distance != 0) {
    const Fog fresh;
    fog.is_turbulent = 1;
    fog.turbulence = fresh.turbulence;
    fog.omega = fresh.omega;
    fog.lambda = fresh.lambda;
    fog.octaves = fresh.octaves;
  }
  while (AcceptFogItem(parser, fog)) {
  }
  // With either at 0, POV-Ray's ground fog is black where it is not a number.
  fog.up = Length(fog.up) > 0 ? Normalize(fog.up) : Fog().up;
  if (Abs(fog.altitude) < kThinnestFog) fog.altitude = kThinnestFog;
  CloseBlock(parser, "an item of a fog or '}'");
  return fog;
}

RainbowDraft ParseRainbow(Context& context) {
  Parser& parser = context.parser;
  RainbowDraft rainbow = OpenDraft<RainbowDraft>(parser, Keyword::kRainbowId);
  Rainbow& record = rainbow.record;
  const RainbowDraft declared = rainbow;
  rainbow.colors.reset();
  rainbow.has_angle = rainbow.has_width = false;
  while (AcceptRainbowItem(context, rainbow)) {
  }
  if (rainbow.colors) {
    // POV-Ray converts to radians again what a copy leaves as declared. A copy
    // with no map of its own crashes it, so that one is drawn as it was meant.
    if (!rainbow.has_angle) {
      record.angle = Radians(record.angle - declared.record.width / 2);
    }
    if (!rainbow.has_width) record.width = Radians(record.width);
  } else {
    rainbow.colors = declared.colors;
  }
  const Vec3d right = Cross(record.up, record.direction);
  if (!(Length(right) > kEpsilon)) {
    parser.Fail("a rainbow needs a direction, and an up that is not along it");
  }
  record.direction = Normalize(record.direction);
  record.up = Cross(record.direction, Normalize(right));
  CloseBlock(parser, "an item of a rainbow or '}'");
  return rainbow;
}

void EmitSkyLayers(SceneBuilder& builder, const SkyDraft& sky) {
  for (const PigmentDraft& layer : sky.layers) {
    builder.Add(SkyLayer{
        EmitPigment(builder, sky.transform.IsIdentity()
                                 ? layer
                                 : Transformed(layer, sky.transform))});
  }
}

void EmitRainbow(SceneBuilder& builder, const RainbowDraft& rainbow) {
  Rainbow record = rainbow.record;
  if (!rainbow.colors || Abs(record.distance) <= kEpsilon) return;
  if (!rainbow.has_arc_angle || !rainbow.has_falloff_angle) {
    record.falloff_angle = record.arc_angle;
  }
  record.colors = EmitPigment(builder, *rainbow.colors);
  builder.Add(record);
}

}  // namespace tileray
