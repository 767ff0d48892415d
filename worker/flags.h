#ifndef WORKER_FLAGS_H_
#define WORKER_FLAGS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"

namespace tileray {

// As --help describes them.
struct WorkerFlags {
  std::string text_to_print;  // For --help and --version, which do no more.
  std::string listen;
  std::string key_file;
  int threads = 0;
  uint32_t memory_mb = 0;
  std::optional<uint32_t> cache_mb;
  bool check = false;
  std::string attach;
  double idle_seconds = 0;  // May be infinite.
};

absl::StatusOr<WorkerFlags> ParseWorkerFlags(int argc, char** argv);

}  // namespace tileray

#endif  // WORKER_FLAGS_H_
