// One reader for each format. Errors give the cause, and leave the file's name
// to the caller.

#ifndef COORDINATOR_MODELS_FORMATS_H_
#define COORDINATOR_MODELS_FORMATS_H_

#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "coordinator/models/model.h"

namespace tileray {

// The first may be gigabytes, and is never held whole.
absl::StatusOr<Model> ReadBinaryStl(std::FILE& file, uint64_t size);
absl::StatusOr<Model> ReadTextStl(std::string_view contents);
absl::StatusOr<Model> ReadPly(std::string_view contents);
absl::StatusOr<Model> ReadObj(const std::string& name,
                              std::string_view contents,
                              const ReadNamedFile& read_file);

}  // namespace tileray

#endif  // COORDINATOR_MODELS_FORMATS_H_
