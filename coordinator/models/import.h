// Reading a model with Assimp, which is in the module model-reader.

#ifndef COORDINATOR_MODELS_IMPORT_H_
#define COORDINATOR_MODELS_IMPORT_H_

#include <functional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "coordinator/models/model.h"

namespace tileray {

// A damaged file can make Assimp crash, or spin, or take all memory. So it runs
// in a child process, with allowances that grow with the files that it gets.
// `read_file` is called in this process. `name` has no folder.
absl::StatusOr<Model> Import(const std::string& name, std::string_view contents,
                             const ReadNamedFile& read_file);

// The module's side. It calls `on_parsed` when Assimp has done its part.
using ImportFunction = absl::StatusOr<Model>(
    const std::string& name, std::string_view contents,
    const ReadNamedFile& read_file, const std::function<void()>& on_parsed);

}  // namespace tileray

#endif  // COORDINATOR_MODELS_IMPORT_H_
