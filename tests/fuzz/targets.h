// What the fuzzers try, kept apart from libFuzzer so that tests can replay it.

#ifndef TESTS_FUZZ_TARGETS_H_
#define TESTS_FUZZ_TARGETS_H_

#include <string_view>

#include "absl/status/status.h"

namespace tileray {

// Parses `text` as a scene beside those of tests/scenes/keywords, and draws a
// few pixels. Aborts if the parser makes a Scene that a worker would refuse.
absl::Status TryParser(std::string_view text);

// Sends a damaged scene through a worker's loader, and draws a few pixels if it
// is accepted. The first byte picks one of the scenes of tests/scenes/keywords,
// and every eight after that are one piece of damage.
absl::Status TrySceneLoader(std::string_view damage);

}  // namespace tileray

#endif  // TESTS_FUZZ_TARGETS_H_
