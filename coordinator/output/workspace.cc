#include "coordinator/output/workspace.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <utility>

#include "absl/strings/str_cat.h"
#include "coordinator/options/render_options.h"

namespace tileray {
namespace {

namespace fs = std::filesystem;

constexpr int kMostAttempts = 1000;

std::string FolderOf(const std::string& path) {
  const fs::path folder = fs::path(path).parent_path();
  return folder.empty() ? "." : folder;
}

std::string FollowLink(const std::string& path) {
  std::error_code error;
  if (!fs::is_symlink(path, error)) return path;
  const fs::path target = fs::weakly_canonical(
      FolderOf(path) / fs::read_symlink(path, error), error);
  return error ? path : target.string();
}

// False if another render holds the file, or has just renamed or removed it.
bool TryLock(const File& file, const std::string& path) {
  // A file system without locks has some other error, and we go on unlocked.
  if (flock(file.descriptor(), LOCK_EX | LOCK_NB) != 0 &&
      errno == EWOULDBLOCK) {
    return false;
  }
  return file.HasName(path);
}

absl::StatusOr<std::optional<Journal>> ReadJournal(const std::string& path) {
  const absl::StatusOr<File> file = File::Open(path, O_RDONLY);
  if (absl::IsNotFound(file.status())) return Journal();
  if (!file.ok()) return file.status();
  const absl::StatusOr<std::string> bytes = file->ReadAll();
  if (!bytes.ok()) return bytes.status();
  return ParseJournal(*bytes);
}

bool IsOfOtherRelease(const Journal& journal, const std::string& tracer) {
  return journal.has_work() && journal.origin.tracer != tracer;
}

}  // namespace

bool IsReplaceable(const std::string& output) {
  std::error_code error;
  return !output.empty() && output != kStandardOutput &&
         !output.starts_with("/dev/std") && !fs::is_other(output, error);
}

absl::Status CheckWritable(const std::string& output) {
  if (!IsReplaceable(output)) return absl::OkStatus();
  const std::string path = FollowLink(output);
  std::error_code error;
  if (fs::is_directory(path, error)) {
    errno = EISDIR;
  } else if ((access(path.c_str(), W_OK) == 0 || errno == ENOENT) &&
             access(FolderOf(path).c_str(), W_OK | X_OK) == 0) {
    return absl::OkStatus();
  }
  return FileError("write", output);
}

std::string Workspace::FolderFor(const std::string& output) {
  return FollowLink(output) + ".checkpoint";
}

bool Workspace::IsFor(const std::string& identity) const {
  return stem_.starts_with(absl::StrCat(folder_, "/", identity, "-"));
}

absl::StatusOr<Workspace::Claimed> Workspace::Claim(const std::string& output,
                                                    const std::string& identity,
                                                    const std::string& tracer) {
  Workspace workspace;
  workspace.output_ = FollowLink(output);
  workspace.folder_ = FolderFor(output);
  if (struct stat facts = {}; stat(workspace.output_.c_str(), &facts) == 0) {
    workspace.mode_ = facts.st_mode & 0777;
  }
  for (int attempt = 0, slot = 1; attempt < kMostAttempts; ++attempt) {
    const bool alone = mkdir(workspace.folder_.c_str(), 0777) == 0;
    if (!alone && errno != EEXIST) return FileError("write", output);
    workspace.stem_ = absl::StrCat(workspace.folder_, "/", identity, "-", slot);
    absl::StatusOr<File> spool =
        workspace.Open(workspace.spool(), O_RDWR | O_CREAT);
    // A render that has just ended takes the empty folder with it.
    if (absl::IsNotFound(spool.status())) continue;
    if (!spool.ok()) return spool.status();
    ++slot;
    if (!TryLock(*spool, workspace.spool())) continue;
    absl::StatusOr<std::optional<Journal>> journal =
        ReadJournal(workspace.journal());
    if (!journal.ok()) return journal.status();
    if (!journal->has_value() || IsOfOtherRelease(**journal, tracer)) continue;
    Claimed claimed = {{workspace, *std::move(spool), **std::move(journal)}};
    if (!alone) SurveyOthers(identity, tracer, claimed);
    return claimed;
  }
  return absl::AbortedError(
      absl::StrCat("cannot make a checkpoint in ", workspace.folder_));
}

void Workspace::SurveyOthers(const std::string& identity,
                             const std::string& tracer, Claimed& claimed) {
  const Workspace own = claimed.own.workspace;
  std::error_code error;
  for (const fs::path& path : fs::directory_iterator(own.folder_, error)) {
    if (path.extension() != ".spool" || path == own.spool()) continue;
    absl::StatusOr<File> spool = own.Open(path, O_RDWR);
    if (!spool.ok() || !TryLock(*spool, path)) continue;
    Workspace other = own;
    other.stem_ = fs::path(path).replace_extension();
    if (!fs::exists(other.journal(), error)) {
      other.Remove();  // It was killed before it had anything to keep.
      continue;
    }
    std::optional<Journal> journal =
        ReadJournal(other.journal()).value_or(std::nullopt);
    if (journal && IsOfOtherRelease(*journal, tracer)) {
      // This release's tracer could make nothing of them.
      journal->units = {};
      claimed.of_other_releases.push_back(
          {other, *std::move(spool), *std::move(journal)});
    } else if (journal && !journal->has_work()) {
      other.Remove();
    } else if (journal && other.IsFor(identity) &&
               !claimed.own.journal.has_work()) {
      own.Remove();
      claimed.own = {other, *std::move(spool), *std::move(journal)};
    } else {
      claimed.abandoned.push_back(other.journal());
    }
  }
}

absl::StatusOr<File> Workspace::Open(const std::string& path, int flags) const {
  return File::Open(path, flags | O_NOFOLLOW, mode_.value_or(0666) | 0600,
                    output_);
}

absl::Status Workspace::Publish(const std::string& path, bool durably) const {
  if (mode_) chmod(path.c_str(), *mode_);
  if (rename(path.c_str(), output_.c_str()) != 0) {
    return FileError("write", output_);
  }
  if (durably) {
    // The new name must be on disk before the checkpoint is off it. Some file
    // systems cannot sync a folder.
    const absl::StatusOr<File> folder = File::Open(FolderOf(output_), O_RDONLY);
    if (folder.ok()) fsync(folder->descriptor());
  }
  Delete(journal());
  // Once the spool has left, its name may be another render's.
  if (path != spool()) Delete(spool());
  rmdir(folder_.c_str());
  return absl::OkStatus();
}

void Workspace::Remove() const {
  for (const std::string& path : {scratch(), journal(), spool()}) {
    Delete(path);
  }
  rmdir(folder_.c_str());
}

void Workspace::RemoveUnlessClaimed() const {
  const absl::StatusOr<File> file = Open(spool(), O_RDWR);
  if (file.ok() && TryLock(*file, spool())) Remove();
}

// NFS and FUSE only rename a file that is unlinked while open, which would keep
// the folder from going. The spool must stay open for its lock, so files leave
// the folder first.
void Workspace::Delete(const std::string& path) const {
  static std::atomic<uint64_t> deleted = 0;
  const std::string outside = absl::StrCat(FolderOf(output_), "/.tileray-gone-",
                                           getpid(), "-", deleted++);
  if (rename(path.c_str(), outside.c_str()) == 0) {
    unlink(outside.c_str());
  } else if (errno != ENOENT) {
    unlink(path.c_str());
  }
}

}  // namespace tileray
