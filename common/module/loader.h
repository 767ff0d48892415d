#ifndef COMMON_MODULE_LOADER_H_
#define COMMON_MODULE_LOADER_H_

#include "absl/status/statusor.h"
#include "common/module/tracer_module.h"

namespace tileray {

// The best tracer for this CPU in ../lib/tileray beside the program, or the
// level that TILERAY_CPU names. Loaded once and never unloaded; thread-safe.
const absl::StatusOr<const TracerModule*>& LoadTracerModule();

}  // namespace tileray

#endif  // COMMON_MODULE_LOADER_H_
