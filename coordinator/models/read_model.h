// Reading OBJ, STL, PLY and glTF files.

#ifndef COORDINATOR_MODELS_READ_MODEL_H_
#define COORDINATOR_MODELS_READ_MODEL_H_

#include <cstdio>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "coordinator/models/model.h"

namespace tileray {

// By its extension, in either case.
bool HasModelExtension(std::string_view path);
// Whether models of its kind are usually saved with z up, not y.
bool StandsOnZ(std::string_view path);

// By the name and the start of a file on disk: scenes have long had includes
// with such names as chair.obj.
bool IsModelFile(const std::string& path);

// For a path that HasModelExtension(), open as `file`. Nothing if it holds
// scene text. The error gives the cause, and leaves the path to the caller.
absl::StatusOr<std::optional<Model>> ReadModel(std::string_view path,
                                               std::FILE& file,
                                               const ReadNamedFile& read_file);

}  // namespace tileray

#endif  // COORDINATOR_MODELS_READ_MODEL_H_
