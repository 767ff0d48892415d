#include "coordinator/options/peek_command.h"

#include <filesystem>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "coordinator/access/file_gate.h"

namespace tileray {

absl::StatusOr<PeekOptions> ReadPeekCommand(const Flags& flags) {
  if (flags.other_arguments.size() != 2) {
    return absl::InvalidArgumentError(
        "peek takes one picture, by the name that it will have");
  }
  // A shell completes the name to that of the checkpoint's folder.
  const std::filesystem::path picture = std::string(absl::StripSuffix(
      absl::StripSuffix(flags.other_arguments[1], "/"), ".checkpoint"));
  RenderOptions options;
  options.format.type =
      FileTypeOfExtension(picture.extension()).value_or(FileType::kPng);
  absl::Status status = RefuseOtherFlags(flags, {"output", "format"});
  status.Update(ApplyFlags(flags, options));
  if (options.format.type == FileType::kExr &&
      options.output == kStandardOutput) {
    return absl::InvalidArgumentError("EXR cannot go to standard output");
  }
  std::filesystem::path output = options.output;
  if (!output.has_filename()) {
    if (output.empty()) output = picture.parent_path();
    output /= absl::StrCat(picture.stem().string(), "-so-far",
                           ExtensionOf(options.format.type));
    status.Update(CheckMayWritePicture(output));
  }
  if (!status.ok()) return status;
  return PeekOptions{picture, output, options.format.type};
}

}  // namespace tileray
