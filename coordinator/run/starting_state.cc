#include "coordinator/run/starting_state.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "coordinator/language/files/scene_files.h"
#include "coordinator/output/file.h"
#include "coordinator/output/journal.h"
#include "coordinator/output/workspace.h"
#include "coordinator/run/source_stamp.h"

namespace tileray {
namespace {

namespace fs = std::filesystem;

constexpr char kNoFile[] = "none";

std::string HashOfCommand(std::span<const FramePlan> plans) {
  std::string hash;
  for (const FramePlan& plan : plans) {
    hash = Digest(absl::StrCat(
        hash, StampedOptions(plan),
        fs::path(plan.options->parse.scene_path).filename().string(), "/",
        fs::path(plan.output).filename().string()));
  }
  return hash;
}

// Of the size and both ends, so that a log that grows with every frame does not
// cost more with every frame. Its time would not survive a copy.
std::string SealOf(const std::string& path) {
  constexpr uint64_t kEndBytes = 32 << 10;
  const absl::StatusOr<File> file = File::Open(path, O_RDONLY | O_NONBLOCK);
  if (!file.ok()) return kNoFile;
  const uint64_t size = file->Size();
  std::string seal = absl::StrCat(size);
  std::string end(std::min(size, kEndBytes), '\0');
  for (const uint64_t offset : {uint64_t{0}, size - end.size()}) {
    if (file->ReadAt(offset, end).ok())
      absl::StrAppend(&seal, ":", Digest(end));
  }
  return seal;
}

// Truncating a file and filling it again would make ext4 wait for the disk.
absl::Status SetSeal(const std::string& path, std::string seal) {
  constexpr size_t kSealBytes = 64;
  seal.resize(kSealBytes, ' ');
  const absl::StatusOr<File> file =
      File::Open(path, O_WRONLY | O_CREAT | O_NOFOLLOW);
  return file.ok() ? file->Write(seal) : file.status();
}

bool HasCheckpoint(const fs::path& folder) {
  std::error_code error;
  return std::ranges::any_of(
      fs::directory_iterator(folder, error),
      [](const fs::path& path) { return path.extension() == ".journal"; });
}

}  // namespace

StartingState::StartingState(std::span<const FramePlan> plans, Console& console)
    : console_(console), is_still_(plans.size() == 1 && !plans[0].animated) {
  const std::string& output = plans[0].output;
  if (!IsReplaceable(output)) return;
  const fs::path parent =
      is_still_ ? fs::path(Workspace::FolderFor(output))
                : fs::path(output).replace_filename(kStartingStatesName);
  const fs::path folder = parent / HashOfCommand(plans);
  std::error_code error;
  // A link could have come with the scene.
  if (fs::is_symlink(parent, error) || fs::is_symlink(folder, error)) return;
  is_rerun_ = fs::is_directory(folder, error);
  folder_ = fs::weakly_canonical(fs::absolute(folder, error), error);
}

double StartingState::Now() {
  if (now_) return *now_;
  const std::string file = folder_ / "now";
  if (double days = 0;
      is_rerun_ && absl::SimpleAtod(ReadPlainFile(file).value_or(""), &days)) {
    Announce("the time `now`");
    return now_.emplace(days);
  }
  now_ = SceneFiles().Now();
  // Where this fails, so will the checkpoint.
  if (!folder_.empty() && MakeFolder().ok()) {
    ReplaceFile(file, absl::StrFormat("%.17g", *now_)).IgnoreError();
  }
  return *now_;
}

std::optional<StartingState::Found> StartingState::Recall(
    const std::string& path) {
  if (!is_rerun_) return std::nullopt;
  const std::string stem = StemOf(path);
  const absl::StatusOr<std::string> text = ReadPlainFile(stem + ".left");
  if (!text.ok()) return std::nullopt;
  const std::string left = text->substr(0, text->find(' '));
  const std::string seal = SealOf(path);
  // No write of ours removes a file, even one that is cut short.
  if (left.empty() ? seal == kNoFile : seal != left) {
    unlink((stem + ".left").c_str());
    return std::nullopt;
  }
  if (!std::exchange(has_announced_files_, true)) {
    Announce(fs::path(path).filename().string());
  }
  std::error_code error;
  if (!fs::is_regular_file(fs::symlink_status(stem + ".found", error))) {
    return Found();
  }
  return Found{stem + ".found"};
}

absl::Status StartingState::Keep(const std::string& path) {
  if (folder_.empty()) return absl::OkStatus();
  absl::Status status = MakeFolder();
  if (!status.ok()) return status;
  const std::string stem = StemOf(path);
  const absl::StatusOr<std::string> bytes = ReadPlainFile(path);
  if (absl::IsNotFound(bytes.status())) {
    unlink((stem + ".found").c_str());
  } else {
    status = bytes.ok() ? ReplaceFile(stem + ".found", *bytes) : bytes.status();
  }
  return status.ok() ? ReplaceFile(stem + ".left", "") : status;
}

absl::Status StartingState::BeginWrite(const std::string& path) const {
  if (folder_.empty()) return absl::OkStatus();
  return SetSeal(StemOf(path) + ".left", "");
}

absl::Status StartingState::EndWrite(const std::string& path) const {
  if (folder_.empty()) return absl::OkStatus();
  return SetSeal(StemOf(path) + ".left", SealOf(path));
}

void StartingState::Conclude(bool succeeded) const {
  if (folder_.empty()) return;
  // A finished animation stays as it is on a rerun, unless the time moves it.
  const bool is_over = succeeded
                           ? is_still_ || now_.has_value()
                           : is_still_ && !HasCheckpoint(folder_.parent_path());
  std::error_code error;
  if (is_over && fs::remove_all(folder_, error) > 0) {
    rmdir(folder_.parent_path().c_str());
  }
}

std::string StartingState::StemOf(const std::string& path) const {
  return folder_ / Digest(fs::path(path).lexically_relative(folder_).string());
}

absl::Status StartingState::MakeFolder() const {
  mkdir(folder_.parent_path().c_str(), 0777);
  // The copies must be no more readable than their files.
  if (mkdir(folder_.c_str(), 0700) == 0 || errno == EEXIST) {
    return absl::OkStatus();
  }
  return FileError("write", folder_);
}

void StartingState::Announce(const std::string& what) const {
  std::error_code error;
  console_.Say(Stream::kWarning,
               absl::StrCat("tileray: taking ", what,
                            " as this command first found it; delete ",
                            fs::proximate(folder_, error).string(),
                            " to start from the present"));
}

}  // namespace tileray
