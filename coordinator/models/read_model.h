// Reading OBJ, STL, PLY and glTF files.

#ifndef COORDINATOR_MODELS_READ_MODEL_H_
#define COORDINATOR_MODELS_READ_MODEL_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "coordinator/models/model.h"

namespace tileray {

// By its extension, in either case.
bool HasModelExtension(std::string_view path);
// Whether models of its kind are usually saved with z up, not y.
bool StandsOnZ(std::string_view path);

// Scenes have long had includes with such names as chair.obj.
bool IsSceneText(std::string_view path, std::string_view contents);

// By the name and the start of a file on disk.
bool IsModelFile(const std::string& path);

// The error gives the cause, and leaves the path to the caller.
absl::StatusOr<Model> ReadModel(std::string_view path,
                                std::string_view contents,
                                const ReadNamedFile& read_file);

}  // namespace tileray

#endif  // COORDINATOR_MODELS_READ_MODEL_H_
