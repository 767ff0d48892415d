#include "coordinator/statements/world/settings.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "coordinator/language/parser.h"
#include "coordinator/statements/blocks.h"
#include "coordinator/statements/light/indirect_statements.h"
#include "coordinator/statements/parse_scene.h"
#include "coordinator/statements/textures/numbers.h"

namespace tileray {
namespace {

constexpr int kMaxWaves = 1 << 16;

bool IsLegacy(const Parser& parser) {
  return !parser.version_was_set() || parser.version() < 370;
}

void ParseAssumedGamma(Context& context) {
  Parser& parser = context.parser;
  const GammaCurve curve = ParseGamma(parser, "assumed_gamma");
  if (!context.assumed_gamma) context.assumed_gamma = curve;
}

void ParseCharset(Parser& parser) {
  const Keyword charset = parser.Peek();
  if (charset != Keyword::kAscii && charset != Keyword::kUtf8 &&
      charset != Keyword::kSys) {
    return parser.FailExpected("ascii, utf8 or sys");
  }
  parser.Skip();
  parser.SetCharset(charset);
}

bool AcceptSetting(Context& context, GlobalSettings& settings) {
  Parser& parser = context.parser;
  World& world = settings.world;
  if (parser.Accept(Keyword::kAssumedGamma)) {
    ParseAssumedGamma(context);
  } else if (parser.Accept(Keyword::kMaxTraceLevel)) {
    ParseMaxTraceLevel(context);
  } else if (parser.Accept(Keyword::kAdcBailout)) {
    world.adc_bailout = static_cast<float>(parser.ParseFloat());
  } else if (parser.Accept(Keyword::kAmbientLight)) {
    world.ambient_light = parser.ParseColor().rgb;
  } else if (parser.Accept(Keyword::kIridWavelength)) {
    world.irid_wavelengths = parser.ParseColor().rgb;
  } else if (parser.Accept(Keyword::kNumberOfWaves)) {
    const int waves = parser.ParseInt();
    if (waves > kMaxWaves) {
      parser.Fail(absl::StrCat("number_of_waves is at most ", kMaxWaves));
    }
    world.number_of_waves = std::max(waves, 1);
  } else if (parser.Accept(Keyword::kNoiseGenerator)) {
    const int generator = parser.ParseInt();
    if (generator < 1 || generator > 3) {
      parser.Fail("noise_generator is 1, 2 or 3");
    }
    context.noise_generator = std::clamp(generator, 1, 3);
  } else if (parser.Accept(Keyword::kCharset)) {
    ParseCharset(parser);
  } else if (parser.Accept(Keyword::kMaxIntersections)) {
    parser.ParseFloat();
  } else if (parser.Accept(Keyword::kHfGray16)) {
    parser.ParseSwitch();
  } else {
    return AcceptIndirectSetting(context);
  }
  return true;
}

}  // namespace

void ParseGlobalSettings(Context& context) {
  context.parser.ExpectOpen();
  while (AcceptSetting(context, context.settings)) {
  }
  CloseBlock(context.parser, "a global setting or '}'");
}

void ParseBackground(Context& context) {
  Parser& parser = context.parser;
  parser.ExpectOpen();
  Rgbft<float> color = parser.ParseColor();
  if (IsLegacy(parser)) {
    color.filter = 0;
    color.transmit = context.options.alpha ? 1 : 0;
  } else if (parser.ForPovray38() && !context.options.alpha) {
    // With nothing behind it, 3.8 darkens it by its filter too.
    color.transmit += std::exchange(color.filter, 0);
  }
  context.settings.world.background = color;
  parser.ExpectClose();
}

void ParseMaxTraceLevel(Context& context) {
  const int level = context.parser.ParseInt();
  const int allowed = std::clamp<int>(level, 1, kMaxTraceLevel);
  if (level > allowed) {
    context.parser.Warn(absl::StrCat("max_trace_level is cut to ", allowed));
  }
  context.settings.max_trace_level = allowed;
}

World WorldSoFar(Context& context) {
  const GlobalSettings& settings = context.settings;
  const Parser& parser = context.parser;
  World world = settings.world;
  world.is_legacy = IsLegacy(parser) ? 1 : 0;
  world.for_povray_38 = parser.ForPovray38() ? 1 : 0;
  world.working_gamma = context.assumed_gamma.value_or(
      IsLegacy(parser) ? GammaCurve::Unknown() : GammaCurve());
  world.max_trace_level = settings.max_trace_level.value_or(
      context.options.default_max_trace_level);
  world.noise_generator = context.noise_generator != 0 ? context.noise_generator
                          : parser.version() < 350     ? 1
                                                       : 2;
  return world;
}

}  // namespace tileray
