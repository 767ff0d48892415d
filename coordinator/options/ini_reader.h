// Reads options as POV-Ray's command line and its INI files write them.

#ifndef COORDINATOR_OPTIONS_INI_READER_H_
#define COORDINATOR_OPTIONS_INI_READER_H_

#include <string>

#include "absl/status/status.h"
#include "coordinator/options/render_options.h"

namespace tileray {

// Whether `argument` is one of POV-Ray's switches, or Option=value.
bool IsPovRayOption(const std::string& argument);

// One argument: a switch, Name=value, a scene, or an INI file, which may lack
// its extension and may end in [section]. A scene that an INI file names is
// looked for in the current folder, and then beside that file.
absl::Status ApplyPovRayArgument(const std::string& argument,
                                 RenderOptions& options);

// Reads an INI file as though the current folder were the file's, if its scene
// is there. So one command can take INI files from many folders.
absl::Status ApplyIniFileInItsFolder(const std::string& name,
                                     RenderOptions& options);

// The one file that POV-Ray reads before its arguments, if there is any.
absl::Status ApplyDefaultIniFile(RenderOptions& options);

}  // namespace tileray

#endif  // COORDINATOR_OPTIONS_INI_READER_H_
