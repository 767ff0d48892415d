#ifndef COORDINATOR_LANGUAGE_HOOKS_H_
#define COORDINATOR_LANGUAGE_HOOKS_H_

#include <memory>
#include <optional>
#include <string>

#include "common/math/bounds.h"
#include "common/math/gamma.h"
#include "common/math/vec.h"
#include "common/module/tracer_module.h"
#include "common/scene/record.h"
#include "common/scene/scene.h"
#include "coordinator/language/tokens/token.h"
#include "coordinator/language/values/value.h"

namespace tileray {

struct Pigment;

// What the language asks of the statements, whose things it only holds. Calls
// come while a token is fetched, and so in the middle of any statement.
class ParserHooks {
 public:
  virtual ~ParserHooks() = default;

  // The right side of a declaration, a macro's argument or an array's item,
  // if the next token begins an object, a texture or the like, or is a name
  // for one. Otherwise nothing is read, and the result is undefined.
  virtual Value ParseValue() = 0;
  // All that follows `#default`, braces included.
  virtual void ParseDefault() = 0;

  // What `#include` yields for a file that is no scene text, such as a model:
  // it stands there as a declared name would. Undefined for any other file.
  virtual Value ImportFile(const std::string& /*path*/, Place /*include*/) {
    return {};
  }

  // `object` is of kind kObjectId.
  virtual std::optional<Probe::Hit> Trace(const Value& object,
                                          const Vec3d& origin,
                                          const Vec3d& unit_direction) = 0;
  virtual bool Inside(const Value& object, const Vec3d& point) = 0;
  // What min_extent and max_extent give, for an object, a pigment, a normal
  // or a density.
  virtual Bounds Extent(const Value& thing) = 0;

  // The `pigment {...}` or `pattern {...}` that is next, inside `function {`.
  // A pattern is a pigment whose colours do not matter.
  virtual std::shared_ptr<const void> ParseFunctionPigment() = 0;
  // Adds one of those to a scratch Scene, for a call while parsing.
  virtual Id<Pigment> EmitFunctionPigment(
      const std::shared_ptr<const void>& pigment, Scene& scene) = 0;

  // So far in the scene.
  virtual std::optional<GammaCurve> AssumedGamma() = 0;
  virtual uint32_t NoiseGenerator() = 0;
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_HOOKS_H_
