// The statements' side of what the language asks of them.

#ifndef COORDINATOR_STATEMENTS_STATEMENT_HOOKS_H_
#define COORDINATOR_STATEMENTS_STATEMENT_HOOKS_H_

#include <memory>
#include <optional>

#include "coordinator/language/hooks.h"
#include "coordinator/language/parser.h"
#include "coordinator/statements/asset_cache.h"
#include "coordinator/statements/context.h"
#include "coordinator/statements/curved_shapes/gradient_check.h"
#include "coordinator/statements/light/indirect_statements.h"
#include "coordinator/statements/models/model_includes.h"
#include "coordinator/statements/object_probes.h"
#include "coordinator/statements/parse_scene.h"
#include "coordinator/statements/textures/nodes.h"
#include "coordinator/statements/world/camera_statement.h"
#include "coordinator/statements/world/settings.h"

namespace tileray {

// Owns the parser, since each calls the other.
class StatementHooks final : public ParserHooks {
 public:
  // `options` must outlive this.
  explicit StatementHooks(const ParseOptions& options)
      : parser_(Parser::Create(options, *this)),
        context_{*parser_,          options, settings_,      indirect_,
                 texture_defaults_, assets_, gradient_check_} {}

  Context& context() { return context_; }
  const ModelIncludes& models() const { return models_; }
  // That of a scene with no camera statement, whatever its version.
  CameraDraft default_camera() const {
    return default_camera_.value_or(CameraDraft());
  }
  // What a camera statement starts from.
  CameraDraft InitialCamera();

  Value ParseValue() override;
  void ParseDefault() override;
  Value ImportFile(const std::string& path, Place place) override;
  std::optional<Probe::Hit> Trace(const Value& object, const Vec3d& origin,
                                  const Vec3d& unit_direction) override;
  bool Inside(const Value& object, const Vec3d& point) override;
  Bounds Extent(const Value& thing) override;
  std::shared_ptr<const void> ParseFunctionPigment() override;
  Id<Pigment> EmitFunctionPigment(const std::shared_ptr<const void>& pigment,
                                  Scene& scene) override;
  std::optional<GammaCurve> AssumedGamma() override;
  uint32_t NoiseGenerator() override;

 private:
  std::unique_ptr<Parser> parser_;
  GlobalSettings settings_;
  IndirectSettings indirect_;
  TextureDefaults texture_defaults_;
  AssetCache assets_;
  ModelIncludes models_;
  GradientCheck gradient_check_;
  Context context_;
  std::optional<CameraDraft> default_camera_;  // Of #default.
  ObjectProbes probes_;
};

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_STATEMENT_HOOKS_H_
