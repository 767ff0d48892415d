#include "coordinator/statements/light/indirect_statements.h"

#include <algorithm>
#include <climits>
#include <optional>

#include "common/scene/indirect.h"
#include "common/scene/world.h"
#include "coordinator/language/parser.h"
#include "coordinator/statements/blocks.h"
#include "coordinator/statements/light/bounded.h"
#include "coordinator/statements/light/saved_light.h"
#include "coordinator/statements/parse_scene.h"

namespace tileray {
namespace {

float ParsePositive(Parser& parser, const char* what) {
  const Place place = parser.place();
  const float number = ParseSingle(parser);
  if (!(number > 0)) {
    parser.FailAt(place, absl::StrCat(what, " must be above 0"));
  }
  return number;
}

uint32_t ParseOnOff(Parser& parser) { return parser.ParseSwitch() ? 1 : 0; }

// The number after a comma, which may both be left out.
float ParseNextOr(Parser& parser, double absent) {
  parser.AcceptComma();
  return static_cast<float>(parser.ParseFloatOr(absent));
}

// The items that only steer POV-Ray's own way of filling its cache.
bool AcceptIdleRadiosityItem(Parser& parser) {
  if (parser.Accept(Keyword::kPretraceStart)) {
    parser.ParseFloat();
  } else if (parser.Accept(Keyword::kLoadFile) ||
             parser.Accept(Keyword::kSaveFile)) {
    parser.Warn(
        "this is ignored: name the file with +RF, and use +RFI or +RFO");
    parser.ParseFileName();
  } else {
    return false;
  }
  return true;
}

bool AcceptRadiosityItem(Parser& parser, IndirectSettings& settings,
                         Radiosity& radiosity) {
  if (parser.Accept(Keyword::kCount)) {
    radiosity.count = ParseBounded(parser, "count", 1, kMaxRadiosityCount);
    ParseNextOr(parser, 0);
  } else if (parser.Accept(Keyword::kNearestCount)) {
    radiosity.nearest_count = ParseBounded(parser, "nearest_count", 1, 20);
    ParseNextOr(parser, 0);
  } else if (parser.Accept(Keyword::kRecursionLimit)) {
    radiosity.recursion_limit =
        ParseBounded(parser, "recursion_limit", 1, kMaxRadiosityBounces);
  } else if (parser.Accept(Keyword::kAdcBailout)) {
    radiosity.adc_bailout = ParseSingle(parser);
  } else if (parser.Accept(Keyword::kBrightness)) {
    radiosity.brightness = ParseSingle(parser);
  } else if (parser.Accept(Keyword::kErrorBound)) {
    radiosity.error_bound = ParsePositive(parser, "error_bound");
  } else if (parser.Accept(Keyword::kGrayThreshold)) {
    radiosity.gray_threshold = ParseSingle(parser);
  } else if (parser.Accept(Keyword::kLowErrorFactor)) {
    radiosity.low_error_factor = ParseSingle(parser);
  } else if (parser.Accept(Keyword::kMaxSample)) {
    radiosity.max_sample = ParseSingle(parser);
  } else if (parser.Accept(Keyword::kMinimumReuse)) {
    radiosity.minimum_reuse = ParseSingle(parser);
    settings.has_minimum_reuse = true;
  } else if (parser.Accept(Keyword::kMaximumReuse)) {
    radiosity.maximum_reuse = ParsePositive(parser, "maximum_reuse");
    settings.has_maximum_reuse = true;
  } else if (parser.Accept(Keyword::kPretraceEnd)) {
    radiosity.pretrace_end = ParseSingle(parser);
  } else if (parser.Accept(Keyword::kAlwaysSample)) {
    radiosity.always_samples = ParseOnOff(parser);
  } else if (parser.Accept(Keyword::kNormal)) {
    radiosity.uses_normals = ParseOnOff(parser);
  } else if (parser.Accept(Keyword::kMedia)) {
    radiosity.sees_media = ParseOnOff(parser);
  } else if (parser.Accept(Keyword::kSubsurface)) {
    radiosity.sees_subsurface = ParseOnOff(parser);
  } else if (AcceptOf38(parser, Keyword::kBrilliance)) {
    radiosity.uses_brilliance = ParseOnOff(parser);
  } else {
    return AcceptIdleRadiosityItem(parser);
  }
  return true;
}

void ParseRadiosity(Parser& parser, IndirectSettings& settings) {
  parser.ExpectOpen();
  Radiosity radiosity = settings.radiosity.value_or(Radiosity());
  while (AcceptRadiosityItem(parser, settings, radiosity)) {
  }
  if (!settings.has_maximum_reuse) {
    radiosity.maximum_reuse =
        std::max(radiosity.maximum_reuse, 2 * radiosity.minimum_reuse);
  } else if (!settings.has_minimum_reuse) {
    radiosity.minimum_reuse =
        std::min(radiosity.minimum_reuse, radiosity.maximum_reuse / 2);
  }
  settings.radiosity = radiosity;
  CloseBlock(parser, "an item of radiosity or '}'");
}

bool AcceptPhotonFile(Parser& parser, IndirectSettings& settings) {
  if (parser.Accept(Keyword::kLoadFile)) {
    settings.photon_load_path =
        parser.FindFile(parser.ParseFileName(), {}, "photon map").value_or("");
    settings.photon_save_path.clear();
  } else if (parser.Accept(Keyword::kSaveFile)) {
    settings.photon_save_path =
        parser.FindWritable(parser.ParseFileName()).value_or("");
    settings.photon_load_path.clear();
  } else {
    return false;
  }
  return true;
}

bool AcceptPhotonsItem(Parser& parser, Photons& photons) {
  if (parser.Accept(Keyword::kSpacing)) {
    photons.spacing = ParseSingle(parser);
    photons.count = 0;
    if (!(photons.spacing > 0))
      parser.Warn("no photons are shot at this spacing");
  } else if (parser.Accept(Keyword::kCount)) {
    const int64_t count = parser.ParseInt();
    photons.count = std::clamp<int64_t>(count, 0, INT_MAX);
    if (count < 0) {
      parser.Warn("no photons are shot for a negative count");
      photons.spacing = 0;
    }
  } else if (parser.Accept(Keyword::kGather)) {
    const float least = ParseSingle(parser);
    photons.gather = static_cast<uint32_t>(
        Min(Max(Max(ParseNextOr(parser, 0), least), 1.0F), 1e4F));
  } else if (parser.Accept(Keyword::kJitter)) {
    photons.jitter = ParseSingle(parser);
  } else if (parser.Accept(Keyword::kMaxTraceLevel)) {
    photons.max_trace_level =
        std::clamp<int>(parser.ParseInt(), 1, kMaxTraceLevel);
  } else if (parser.Accept(Keyword::kAdcBailout)) {
    photons.adc_bailout = ParseSingle(parser);
  } else if (parser.Accept(Keyword::kMedia)) {
    photons.media_steps =
        std::clamp<int>(parser.ParseInt(), 0, kMaxMediaPhotonSteps);
    photons.media_spacing = ParseNextOr(parser, 1);
  } else if (parser.Accept(Keyword::kRadius)) {
    photons.surface_radius = static_cast<float>(parser.ParseFloatOr(0));
    photons.surface_radius_factor = ParseNextOr(parser, 1);
    photons.media_radius = ParseNextOr(parser, 0);
    photons.media_radius_factor = ParseNextOr(parser, 1);
  } else if (parser.Accept(Keyword::kAutostop) ||
             parser.Accept(Keyword::kExpandThresholds)) {
    // They only steer POV-Ray's own way of shooting and gathering.
    parser.ParseFloat();
    ParseNextOr(parser, 0);
  } else {
    return false;
  }
  return true;
}

void ParsePhotons(Parser& parser, IndirectSettings& settings) {
  parser.ExpectOpen();
  Photons photons;
  while (AcceptPhotonsItem(parser, photons) ||
         AcceptPhotonFile(parser, settings)) {
  }
  settings.photons = photons;
  CloseBlock(parser, "an item of photons or '}'");
}

uint32_t ParseSubsurfaceSamples(Parser& parser) {
  const Place place = parser.place();
  const int64_t samples = parser.ParseInt();
  if (samples > kMaxSubsurfaceSamples) {
    parser.FailAt(place, absl::StrCat("samples must be from 0 to ",
                                      kMaxSubsurfaceSamples));
  }
  return std::clamp<int64_t>(samples, 0, kMaxSubsurfaceSamples);
}

void ParseSubsurface(Parser& parser, IndirectSettings& settings) {
  parser.ExpectOpen();
  Subsurface subsurface = settings.subsurface.value_or(Subsurface());
  while (true) {
    if (parser.Accept(Keyword::kSamples)) {
      subsurface.diffuse_samples = ParseSubsurfaceSamples(parser);
      parser.AcceptComma();
      subsurface.single_samples = ParseSubsurfaceSamples(parser);
    } else if (parser.Accept(Keyword::kRadiosity)) {
      subsurface.takes_radiosity = ParseOnOff(parser);
    } else {
      break;
    }
  }
  settings.subsurface = subsurface;
  CloseBlock(parser, "samples, radiosity or '}'");
}

// Reads a switch that sets either `on` or `off`, of which one may be no flag.
void ParsePhotonSwitch(Parser& parser, IndirectDraft& object, uint32_t on,
                       uint32_t off) {
  object.mentioned |= on | off;
  object.photons &= ~(on | off);
  object.photons |= parser.ParseSwitch() ? on : off;
}

bool AcceptObjectPhotonsItem(Parser& parser, IndirectDraft& object) {
  if (parser.Accept(Keyword::kTarget)) {
    object.photon_spacing = static_cast<float>(parser.ParseFloatOr(1));
    object.mentioned |= kPhotonTarget;
    object.photons &= ~kPhotonTarget;
    if (object.photon_spacing > 0) object.photons |= kPhotonTarget;
  } else if (parser.Accept(Keyword::kReflection)) {
    ParsePhotonSwitch(parser, object, kReflectionOn, kReflectionOff);
  } else if (parser.Accept(Keyword::kRefraction)) {
    ParsePhotonSwitch(parser, object, kRefractionOn, kRefractionOff);
  } else if (parser.Accept(Keyword::kCollect)) {
    ParsePhotonSwitch(parser, object, 0, kCollectOff);
  } else if (parser.Accept(Keyword::kPassThrough)) {
    ParsePhotonSwitch(parser, object, kPassThrough, 0);
  } else if (parser.Accept(Keyword::kAreaLight)) {
    ParsePhotonSwitch(parser, object, kAreaPhotons, 0);
  } else {
    return false;
  }
  return true;
}

absl::Status LoadRadiosity(const ParseOptions& options, SceneFiles& files,
                           Scene& scene) {
  const std::string& path = options.radiosity_load_path;
  if (path.empty()) return absl::OkStatus();
  files.BeforeLookUp(path);
  if (options.radiosity_may_be_absent &&
      !files.IsFile(path, SceneFiles::Need::kOptional)) {
    return absl::OkStatus();
  }
  return LoadLight(files, path, SavedLight::kRadiosity, scene);
}

}  // namespace

void IndirectDraft::ApplyTo(Surface& surface) const {
  surface.photons = (surface.photons & ~uint32_t{mentioned}) | photons;
  // As in POV-Ray, what photons pass through is no target.
  if ((surface.photons & kPassThrough) != 0) surface.photons &= ~kPhotonTarget;
  if ((photons & kPhotonTarget) != 0) surface.photon_spacing = photon_spacing;
  if (importance != 0) surface.importance = importance;
}

bool AcceptIndirectSetting(Context& context) {
  Parser& parser = context.parser;
  IndirectSettings& settings = context.indirect;
  if (parser.Accept(Keyword::kRadiosity)) {
    ParseRadiosity(parser, settings);
  } else if (parser.Accept(Keyword::kPhotons)) {
    ParsePhotons(parser, settings);
  } else if (parser.Accept(Keyword::kSubsurface)) {
    ParseSubsurface(parser, settings);
  } else if (parser.Accept(Keyword::kMmPerUnit)) {
    if (const float length = ParseSingle(parser); length > 0) {
      settings.mm_per_unit = length;
    } else {
      parser.Warn("this is ignored: mm_per_unit must be above 0");
    }
  } else {
    return false;
  }
  return true;
}

void ParseDefaultRadiosity(Context& context) {
  float& importance = context.indirect.default_importance;
  IndirectDraft defaults = {.importance = importance};
  ParseObjectRadiosity(context.parser, defaults);
  importance = defaults.importance;
}

void ParseObjectRadiosity(Parser& parser, IndirectDraft& object) {
  parser.ExpectOpen();
  while (parser.Accept(Keyword::kImportance)) {
    object.importance = std::min(ParsePositive(parser, "importance"), 1.0F);
  }
  CloseBlock(parser, "importance or '}'");
}

void ParseObjectPhotons(Parser& parser, IndirectDraft& object) {
  parser.ExpectOpen();
  while (AcceptObjectPhotonsItem(parser, object)) {
  }
  CloseBlock(parser, "an item of photons or '}'");
}

void EmitIndirectSettings(Context& context, SceneBuilder& builder) {
  IndirectSettings& settings = context.indirect;
  absl::Status loaded;
  if (settings.radiosity) {
    settings.radiosity->default_importance = settings.default_importance;
    builder.Add(*settings.radiosity);
    loaded =
        LoadRadiosity(context.options, context.parser.files(), builder.scene());
  }
  if (settings.photons) {
    if (!settings.photon_load_path.empty()) {
      settings.photons->is_loaded = 1;
      loaded.Update(LoadLight(context.parser.files(), settings.photon_load_path,
                              SavedLight::kPhotons, builder.scene()));
    }
    builder.Add(*settings.photons);
  }
  if (settings.subsurface) {
    settings.subsurface->mm_per_unit = settings.mm_per_unit;
    builder.Add(*settings.subsurface);
  }
  if (!loaded.ok()) builder.Refuse(std::string(loaded.message()));
}

}  // namespace tileray
