// What a render may read and write, from who gave each name.

#ifndef COORDINATOR_OPTIONS_FILE_RIGHTS_H_
#define COORDINATOR_OPTIONS_FILE_RIGHTS_H_

#include <string>

#include "absl/status/status.h"
#include "coordinator/options/render_options.h"

namespace tileray {

// The scene's file, or its name as it was given if there is none.
std::string FindScene(const ParseOptions& options);

// Call it once all options are set. Completes `options.parse.rights`, puts
// stream files beside the picture, and checks the names that INI files gave.
absl::Status GrantFileRights(const RunOptions& run, RenderOptions& options);

// For each picture, once it has its whole name.
absl::Status CheckPictureName(const std::string& picture,
                              const RenderOptions& options);

}  // namespace tileray

#endif  // COORDINATOR_OPTIONS_FILE_RIGHTS_H_
