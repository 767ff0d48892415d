// A command with --watch: a render for each save, until it is interrupted.

#ifndef COORDINATOR_RUN_WATCH_H_
#define COORDINATOR_RUN_WATCH_H_

#include <span>
#include <string>

#include "coordinator/options/render_options.h"

namespace tileray {

// `options` are those of `arguments`, which are read anew for each render,
// since an INI file may have changed. Returns only if the first could not
// begin.
int WatchAndExit(const RunOptions& options,
                 std::span<const std::string> arguments);

}  // namespace tileray

#endif  // COORDINATOR_RUN_WATCH_H_
