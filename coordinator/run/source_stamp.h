// How another release knows a frame, though it parses it into other tables.

#ifndef COORDINATOR_RUN_SOURCE_STAMP_H_
#define COORDINATOR_RUN_SOURCE_STAMP_H_

#include <cstdint>
#include <filesystem>
#include <string>

#include "coordinator/options/frame_plan.h"
#include "coordinator/statements/parse_scene.h"

namespace tileray {

struct SourceFacts {
  // Whether no source has changed since the file at `path` last did.
  bool Predate(const std::string& path) const;

  // A hash of the options, and of the names, sizes and times of the files that
  // the scene read. Checkpoints hold it, so what goes into it must never
  // change.
  uint64_t stamp = 0;
  std::filesystem::file_time_type last_change =
      std::filesystem::file_time_type::min();
};

// The part of the stamp that needs no parse, before it is hashed.
std::string StampedOptions(const FramePlan& plan);

SourceFacts FactsOfSources(const FramePlan& plan, const ParsedScene& parsed);

}  // namespace tileray

#endif  // COORDINATOR_RUN_SOURCE_STAMP_H_
