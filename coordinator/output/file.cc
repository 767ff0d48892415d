#include "coordinator/output/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "absl/strings/str_cat.h"

namespace tileray {
namespace {

// Repeats `step`, a read or a write given the count so far, up to `size` bytes.
template <typename Step>
bool Transfer(size_t size, Step step) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = step(done);
    if (count == 0) errno = ENODATA;
    if (count <= 0 && errno != EINTR) return false;
    if (count > 0) done += count;
  }
  return true;
}

// An empty file that no other process has.
absl::StatusOr<File> OpenDraft(const std::string& draft,
                               const std::string& name) {
  for (;;) {
    absl::StatusOr<File> file =
        File::Open(draft, O_WRONLY | O_CREAT | O_NOFOLLOW, 0666, name);
    if (!file.ok()) return file;
    flock(file->descriptor(), LOCK_EX);
    if (!file->HasName(draft)) continue;
    if (file->Size() == 0) return file;
    if (unlink(draft.c_str()) != 0) return file->Error("write");
  }
}

}  // namespace

absl::Status FileError(const char* verb, const std::string& name) {
  const int error = errno;
  return absl::ErrnoToStatus(error, absl::StrCat("cannot ", verb, " ", name));
}

absl::StatusOr<File> File::Open(const std::string& path, int flags, mode_t mode,
                                const std::string& name) {
  File file(-1, name.empty() ? path : name);
  file.descriptor_ = open(path.c_str(), flags | O_CLOEXEC, mode);
  if (file.is_open()) return file;
  return file.Error((flags & O_ACCMODE) == O_RDONLY ? "read" : "write");
}

absl::StatusOr<File> File::OpenNameless() {
  std::error_code error;
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path(error);
  std::string path = folder / "tileray-XXXXXX";
  File file(-1, "a temporary file in " + folder.string());
  file.descriptor_ = mkostemp(path.data(), O_CLOEXEC);
  if (!file.is_open()) return file.Error("write");
  unlink(path.c_str());
  return file;
}

File File::StandardOutput() {
  return {fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "to standard output"};
}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(name_, other.name_);
  return *this;
}

File::~File() {
  if (is_open()) close(descriptor_);
}

uint64_t File::Size() const {
  struct stat facts = {};
  fstat(descriptor_, &facts);
  return facts.st_size;
}

bool File::HasName(const std::string& path) const {
  struct stat held = {};
  struct stat named = {};
  return fstat(descriptor_, &held) == 0 && stat(path.c_str(), &named) == 0 &&
         held.st_ino == named.st_ino;
}

absl::Status File::Write(std::string_view bytes) const {
  const bool written = Transfer(bytes.size(), [&](size_t done) {
    return write(descriptor_, &bytes[done], bytes.size() - done);
  });
  return written ? absl::OkStatus() : Error("write");
}

absl::Status File::WriteAt(uint64_t offset, std::string_view bytes) const {
  const bool written = Transfer(bytes.size(), [&](size_t done) {
    return pwrite(descriptor_, &bytes[done], bytes.size() - done,
                  offset + done);
  });
  return written ? absl::OkStatus() : Error("write");
}

absl::Status File::ReadAt(uint64_t offset, std::span<char> bytes) const {
  const bool read = Transfer(bytes.size(), [&](size_t done) {
    return pread(descriptor_, &bytes[done], bytes.size() - done, offset + done);
  });
  return read ? absl::OkStatus() : Error("read");
}

absl::StatusOr<std::string> File::ReadAll() const {
  std::string bytes(Size(), '\0');
  if (absl::Status status = ReadAt(0, bytes); !status.ok()) return status;
  return bytes;
}

absl::Status File::Sync() const {
  return fdatasync(descriptor_) == 0 ? absl::OkStatus() : Error("write");
}

absl::Status File::Error(const char* verb) const {
  return FileError(verb, name_);
}

absl::StatusOr<std::string> ReadPlainFile(const std::string& path) {
  const absl::StatusOr<File> file =
      File::Open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  return file.ok() ? file->ReadAll() : file.status();
}

absl::Status ReplaceFile(const std::string& path, std::string_view bytes) {
  // Always the same name, so that a killed process leaves no litter for long.
  std::filesystem::path draft = path;
  draft.replace_filename(
      absl::StrCat(".", draft.filename().string(), ".tileray-new"));
  const absl::StatusOr<File> file = OpenDraft(draft, path);
  if (!file.ok()) return file.status();
  absl::Status status = file->Write(bytes);
  if (status.ok()) status = file->Sync();
  if (status.ok() && std::rename(draft.c_str(), path.c_str()) != 0) {
    status = FileError("write", path);
  }
  if (!status.ok()) unlink(draft.c_str());
  return status;
}

absl::Status WriteWholeFile(const std::string& path, std::string_view bytes) {
  const absl::StatusOr<File> file =
      File::Open(path, O_WRONLY | O_CREAT | O_TRUNC);
  return file.ok() ? file->Write(bytes) : file.status();
}

}  // namespace tileray
