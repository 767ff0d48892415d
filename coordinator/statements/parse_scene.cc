#include "coordinator/statements/parse_scene.h"

#include <memory>
#include <new>
#include <optional>
#include <utility>

#include "coordinator/statements/late_copies.h"
#include "coordinator/statements/light/indirect_statements.h"
#include "coordinator/statements/light/media_statement.h"
#include "coordinator/statements/object_emitter.h"
#include "coordinator/statements/object_statements.h"
#include "coordinator/statements/statement_hooks.h"
#include "coordinator/statements/textures/emit_patterns.h"
#include "coordinator/statements/world/atmosphere.h"
#include "coordinator/statements/world/camera_statement.h"
#include "coordinator/statements/world/settings.h"

namespace tileray {
namespace {

// The top level of a scene. Objects are emitted as they come, so that their
// drafts need not be kept.
class SceneReader {
 public:
  SceneReader(StatementHooks& hooks, Scene& scene, LateCopies& late)
      : hooks_(hooks),
        context_(hooks.context()),
        parser_(context_.parser),
        builder_(scene, &late) {}

  void ReadAll() {
    if (parser_.Peek() == Keyword::kEndOfInput && !parser_.failed()) {
      parser_.Warn("the scene has nothing in it, so its picture is black");
    }

    while (parser_.Peek() != Keyword::kEndOfInput) {
      const Place place = parser_.place();
      ReadStatement();
      if (builder_.refusal()) parser_.FailAt(place, *builder_.refusal());
    }
    if (!parser_.failed()) EmitWorld();
    if (builder_.refusal()) parser_.Fail(*builder_.refusal());
    if (!parser_.failed() && context_.options.warning)
      context_.gradient_check.Run(context_);
  }

 private:
  void ReadStatement() {
    if (const std::optional<ObjectDraft> object = AcceptObject(context_)) {
      if (parser_.failed()) return;
      EmitWorldObject(builder_, *object, DefaultTexture(context_), objects_);
    } else if (parser_.Accept(Keyword::kCamera)) {
      const CameraDraft initial = hooks_.InitialCamera();
      camera_ = ParseCamera(context_, initial, camera_.value_or(initial));
    } else if (parser_.Accept(Keyword::kGlobalSettings)) {
      ParseGlobalSettings(context_);
    } else if (parser_.Accept(Keyword::kBackground)) {
      ParseBackground(context_);
    } else if (parser_.Accept(Keyword::kSkySphere)) {
      sky_ = ParseSkySphere(context_);
    } else if (parser_.Accept(Keyword::kFog)) {
      const Fog fog = ParseFog(context_);
      if (Abs(fog.distance) > kEpsilon) builder_.Add(fog);
    } else if (parser_.Accept(Keyword::kRainbow)) {
      const RainbowDraft rainbow = ParseRainbow(context_);
      if (!parser_.failed()) EmitRainbow(builder_, rainbow);
    } else if (parser_.Accept(Keyword::kMaxTraceLevel)) {
      ParseMaxTraceLevel(context_);
    } else if (parser_.Accept(Keyword::kMaxIntersections)) {
      parser_.ParseFloat();
    } else if (parser_.Accept(Keyword::kMedia)) {
      atmosphere_.push_back(ParseMedium(context_));
    } else if (!parser_.AcceptBareDirective()) {
      parser_.FailExpected("an object, a light, a camera or a directive");
    }
  }

  void EmitWorld() {
    EmitCamera(builder_, camera_.value_or(hooks_.default_camera()));
    EmitSkyLayers(builder_, sky_);
    if (!atmosphere_.empty()) {
      builder_.Add(Atmosphere{EmitMedia(builder_, atmosphere_)});
    }
    EmitIndirectSettings(context_, builder_);
    World world = WorldSoFar(context_);
    world.sky_emission = sky_.emission;
    world.objects = builder_.AddAll<Member>(
        objects_.Drawn(builder_.scene().All<Light>().size()));
    builder_.Add(world);
  }

  StatementHooks& hooks_;
  Context& context_;
  Parser& parser_;
  SceneBuilder builder_;
  WorldObjects objects_;
  std::optional<CameraDraft> camera_;
  SkyDraft sky_;
  std::vector<MediumDraft> atmosphere_;
};

absl::StatusOr<ParsedScene> ReadInto(const std::shared_ptr<Scene>& scene,
                                     const ParseOptions& options,
                                     LateCopies& late) {
  StatementHooks hooks(options);
  Parser& parser = hooks.context().parser;
  try {
    // Given back as the exception passes, so that the message can be made.
    constexpr size_t kSpareBytes = 4 << 20;
    const std::unique_ptr<char[]> spare(new char[kSpareBytes]);
    [[maybe_unused]] const char* volatile kept_from_optimiser = spare.get();
    SceneReader(hooks, *scene, late).ReadAll();
  } catch (const std::bad_alloc&) {
    parser.Fail(kOutOfMemory);
  }
  if (options.shows_model && !hooks.models().status().ok()) {
    return hooks.models().status();
  }
  if (parser.failed()) return absl::InvalidArgumentError(parser.error());
  if (parser.ForPovray38()) AddWarpsOf38(*scene);
  std::vector<std::string> files_read = {options.scene_path};
  files_read.insert(files_read.end(), parser.files_read().begin(),
                    parser.files_read().end());
  return ParsedScene{scene, std::move(files_read), parser.files_written(),
                     hooks.context().indirect.photon_save_path};
}

}  // namespace

absl::StatusOr<ParsedScene> ParseScene(const ParseOptions& options) {
  const auto scene = std::make_shared<Scene>();
  LateCopies late;
  absl::StatusOr<ParsedScene> parsed = ReadInto(scene, options, late);
  if (parsed.ok()) late.Finish();
  return parsed;
}

}  // namespace tileray
