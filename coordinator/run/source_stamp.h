#ifndef COORDINATOR_RUN_SOURCE_STAMP_H_
#define COORDINATOR_RUN_SOURCE_STAMP_H_

#include <cstdint>

#include "coordinator/options/frame_plan.h"
#include "coordinator/statements/parse_scene.h"

namespace tileray {

// A hash of the options, and of the names, sizes and times of the files that
// the scene read. Another release may parse them into other tables, and knows
// a checkpoint by this instead, so what goes into it must never change.
uint64_t SourceStamp(const FramePlan& plan, const ParsedScene& parsed);

}  // namespace tileray

#endif  // COORDINATOR_RUN_SOURCE_STAMP_H_
