// What all statements of one parse share.

#ifndef COORDINATOR_STATEMENTS_CONTEXT_H_
#define COORDINATOR_STATEMENTS_CONTEXT_H_

#include <cstdint>
#include <optional>

#include "common/math/gamma.h"
#include "coordinator/language/tokens/token.h"

namespace tileray {

class GradientCheck;
class Parser;
struct AssetCache;
struct GlobalSettings;
struct IndirectSettings;
struct ParseOptions;
struct TextureDefaults;

// StatementHooks owns what this refers to.
struct Context {
  Parser& parser;
  const ParseOptions& options;
  GlobalSettings& settings;
  IndirectSettings& indirect;
  TextureDefaults& texture_defaults;
  AssetCache& assets;
  GradientCheck& gradient_check;

  // The first assumed_gamma so far. World::working_gamma has the last word.
  std::optional<GammaCurve> assumed_gamma;
  uint32_t noise_generator = 0;  // Of global_settings so far; 0 if not set.
  Place object_place;  // Of the keyword of the latest object to begin.
  // How many more transforms the object being read keeps as they are written.
  // None unless it gets a name, by which `trace` could ask about it.
  uint32_t steps_to_keep = 0;
};

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_CONTEXT_H_
