#include "worker/log.h"

#include <cstdio>

#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "common/terminal/terminal.h"

namespace tileray {

void Log(const std::string& line) {
  const std::string time =
      absl::FormatTime("%Y-%m-%d %H:%M:%S", absl::Now(), absl::LocalTimeZone());
  std::fprintf(stderr, "%s %s\n", time.c_str(),
               WithoutControls(line, "").c_str());
}

std::string Megabytes(uint64_t bytes) {
  return absl::StrFormat("%.1f MB", bytes / 1e6);
}

}  // namespace tileray
