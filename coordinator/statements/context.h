// What all statements of one parse share.

#ifndef COORDINATOR_STATEMENTS_CONTEXT_H_
#define COORDINATOR_STATEMENTS_CONTEXT_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "common/math/gamma.h"

namespace tileray {

class Parser;
struct ParseOptions;

class Context {
 public:
  Context(Parser& scene_parser, const ParseOptions& parse_options)
      : parser(scene_parser), options(parse_options) {}

  // This parse's one T, default-constructed on first use: a family's #default
  // values, or its cache of files.
  template <typename T>
  T& State() {
    static constexpr char kKey = 0;
    for (const auto& [key, state] : states_) {
      if (key == &kKey) return *static_cast<T*>(state.get());
    }
    std::shared_ptr<T> state = std::make_shared<T>();
    states_.emplace_back(&kKey, state);
    return *state;
  }

  Parser& parser;
  const ParseOptions& options;
  // The first assumed_gamma so far. World::working_gamma has the last word.
  std::optional<GammaCurve> assumed_gamma;
  uint32_t noise_generator = 0;  // Of global_settings so far; 0 if not set.
  // How many more transforms the object being read keeps as they are written.
  // None unless it gets a name, by which `trace` could ask about it.
  uint32_t steps_to_keep = 0;

 private:
  std::vector<std::pair<const void*, std::shared_ptr<void>>> states_;
};

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_CONTEXT_H_
