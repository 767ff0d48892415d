// Keeps files as they were when first read.

#ifndef COORDINATOR_RUN_FILE_COPIES_H_
#define COORDINATOR_RUN_FILE_COPIES_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "coordinator/language/files/scene_files.h"
#include "coordinator/output/file.h"

namespace tileray {

// The copies lie end to end in one temporary file, so they take no memory and
// one descriptor. Not thread-safe, but the streams that it opens are
// independent, and may be read on any thread while it lives.
class FileCopies {
 public:
  static constexpr uint64_t kMostBytes = 1 << 30;

  explicit FileCopies(uint64_t most_bytes = kMostBytes) : room_(most_bytes) {}

  // A file that there was no room to copy is an error once it has changed.
  absl::StatusOr<FilePtr> Open(const std::string& path);

 private:
  struct Copy {
    std::optional<uint64_t> start;  // In store_.
    uint64_t size = 0;
    std::filesystem::file_time_type time;
  };

  Copy Make(const std::string& path);
  bool HasRoomFor(uint64_t size);

  std::map<std::string, Copy> copies_;
  File store_;
  uint64_t used_ = 0;
  uint64_t room_;
};

}  // namespace tileray

#endif  // COORDINATOR_RUN_FILE_COPIES_H_
