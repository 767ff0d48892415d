#include "coordinator/options/standard_input.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <string>
#include <utility>

namespace tileray {
namespace {

constexpr size_t kMostBytes = 1 << 30;

absl::Status ReadInto(std::string& text) {
  std::array<char, 1 << 16> piece;
  while (std::feof(stdin) == 0) {
    const size_t count = std::fread(piece.data(), 1, piece.size(), stdin);
    if (std::ferror(stdin) != 0) {
      return absl::ErrnoToStatus(errno, "cannot read standard input");
    }
    if (text.size() + count > kMostBytes) {
      return absl::InvalidArgumentError(
          "a scene on standard input can be at most 1 GiB; save it as a file");
    }
    text.append(piece.data(), count);
  }
  // The program before the pipe has failed, and a good picture should stay.
  return text.empty() ? absl::InvalidArgumentError("standard input is empty")
                      : absl::OkStatus();
}

}  // namespace

absl::Status ReadStandardInput(std::span<RenderOptions> renders) {
  ParseOptions* piped = nullptr;
  for (RenderOptions& options : renders) {
    if (options.parse.scene_path != kStandardInput) continue;
    if (std::exchange(piped, &options.parse) != nullptr) {
      return absl::InvalidArgumentError("standard input holds only one scene");
    }
  }
  if (piped == nullptr) return absl::OkStatus();
  piped->scene_path = "stdin";
  return ReadInto(piped->scene_text.emplace());
}

}  // namespace tileray
