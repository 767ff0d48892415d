#include "coordinator/statements/statement_hooks.h"

#include <utility>

#include "coordinator/statements/blocks.h"
#include "coordinator/statements/extents.h"
#include "coordinator/statements/light/indirect_statements.h"
#include "coordinator/statements/object_statements.h"
#include "coordinator/statements/textures/declared.h"
#include "coordinator/statements/world/atmosphere.h"
#include "coordinator/statements/world/settings.h"

namespace tileray {

namespace {

// In one declaration, so that a huge one takes no more memory for `trace`.
constexpr uint32_t kKeptSteps = 10'000;

template <typename T>
Value Hold(Keyword kind, T draft) {
  return {kind, std::make_shared<T>(std::move(draft))};
}

}  // namespace

Value StatementHooks::ParseValue() {
  Parser& parser = *parser_;
  switch (parser.Peek()) {
    case Keyword::kObjectId:
    case Keyword::kCameraId:
    case Keyword::kFogId:
    case Keyword::kRainbowId:
    case Keyword::kSkySphereId: {
      Value named = parser.PeekedValue();
      parser.Skip();
      return named;
    }
    case Keyword::kCamera:
      parser.Skip();
      return Hold(Keyword::kCameraId,
                  ParseCamera(context_, InitialCamera(), InitialCamera()));
    case Keyword::kFog:
      parser.Skip();
      return Hold(Keyword::kFogId, ParseFog(context_));
    case Keyword::kRainbow:
      parser.Skip();
      return Hold(Keyword::kRainbowId, ParseRainbow(context_));
    case Keyword::kSkySphere:
      parser.Skip();
      return Hold(Keyword::kSkySphereId, ParseSkySphere(context_));
    default: {
      const uint32_t outer = std::exchange(context_.steps_to_keep, kKeptSteps);
      std::optional<ObjectDraft> object = AcceptObject(context_);
      context_.steps_to_keep = outer;
      return object ? Hold(Keyword::kObjectId, *std::move(object))
                    : ParseTextureValue(context_);
    }
  }
}

Value StatementHooks::ImportFile(const std::string& path, Place place) {
  // The search for a showcase's model may find another file of its name.
  const ParseOptions& options = context_.options;
  std::optional<ObjectDraft> model = models_.Include(
      context_, options.shows_model ? options.scene_path : path, place);
  if (!model) return {};
  return {Keyword::kObjectId, std::make_shared<ObjectDraft>(*std::move(model))};
}

CameraDraft StatementHooks::InitialCamera() {
  CameraDraft camera = default_camera();
  if (!default_camera_ && CurrentDefaults(context_).are_of_38) {
    camera.record.right.x =
        static_cast<double>(context_.options.width) / context_.options.height;
  }
  return camera;
}

void StatementHooks::ParseDefault() {
  CurrentDefaults(context_).are_locked = true;
  Parser& parser = *parser_;
  const Parser::Nesting nesting(parser);
  parser.ExpectOpen();
  while (true) {
    if (parser.Accept(Keyword::kCamera)) {
      default_camera_ = ParseCamera(context_, InitialCamera(), InitialCamera());
    } else if (parser.Accept(Keyword::kRadiosity)) {
      ParseDefaultRadiosity(context_);
    } else if (!AcceptDefaultItem(context_)) {
      break;
    }
  }
  CloseBlock(parser, "texture, pigment, normal, finish, camera or '}'");
}

std::optional<Probe::Hit> StatementHooks::Trace(const Value& object,
                                                const Vec3d& origin,
                                                const Vec3d& unit_direction) {
  return probes_.Trace(context_, object.Share<ObjectDraft>(), origin,
                       unit_direction);
}

bool StatementHooks::Inside(const Value& object, const Vec3d& point) {
  return probes_.Inside(context_, object.Share<ObjectDraft>(), point);
}

Bounds StatementHooks::Extent(const Value& thing) {
  if (thing.kind() == Keyword::kObjectId) {
    return ReportedExtent(thing.As<ObjectDraft>());
  }
  return {{0, 0, 0}, SizeOfRaster(thing)};
}

std::shared_ptr<const void> StatementHooks::ParseFunctionPigment() {
  if (!parser_->Accept(Keyword::kPattern)) parser_->Expect(Keyword::kPigment);
  return std::make_shared<PigmentDraft>(ParseBlankPigment(context_));
}

Id<Pigment> StatementHooks::EmitFunctionPigment(
    const std::shared_ptr<const void>& pigment, Scene& scene) {
  SceneBuilder builder(scene);
  const Id<Pigment> id =
      EmitPigment(builder, *static_cast<const PigmentDraft*>(pigment.get()));
  if (builder.refusal()) parser_->Fail(*builder.refusal());
  return id;
}

std::optional<GammaCurve> StatementHooks::AssumedGamma() {
  return context_.assumed_gamma;
}

uint32_t StatementHooks::NoiseGenerator() {
  return WorldSoFar(context_).noise_generator;
}

}  // namespace tileray
