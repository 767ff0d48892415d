#include "coordinator/run/file_copies.h"

#include <fcntl.h>
#include <sys/statvfs.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <span>

namespace tileray {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kPieceBytes = 256 << 10;

// Part of a file, as a stream.
struct ByteRange {
  static ssize_t Read(void* cookie, char* bytes, size_t most) {
    ByteRange& slice = *static_cast<ByteRange*>(cookie);
    const size_t count =
        std::min<uint64_t>(most, slice.size - std::min(slice.at, slice.size));
    if (!slice.file.ReadAt(slice.start + slice.at, {bytes, count}).ok()) {
      return -1;
    }
    slice.at += count;
    return static_cast<ssize_t>(count);
  }
  static int Seek(void* cookie, off64_t* offset, int whence) {
    ByteRange& slice = *static_cast<ByteRange*>(cookie);
    if (whence != SEEK_SET) {
      *offset +=
          static_cast<off64_t>(whence == SEEK_END ? slice.size : slice.at);
    }
    slice.at = *offset;
    return 0;
  }
  static int Close(void* cookie) {
    delete static_cast<ByteRange*>(cookie);
    return 0;
  }

  const File& file;
  uint64_t start = 0;
  uint64_t size = 0;
  uint64_t at = 0;
};

}  // namespace

absl::StatusOr<FilePtr> FileCopies::Open(const std::string& path) {
  auto known = copies_.find(path);
  if (known == copies_.end()) known = copies_.emplace(path, Make(path)).first;
  const Copy& copy = known->second;
  if (copy.start) {
    FilePtr stream(fopencookie(new ByteRange{store_, *copy.start, copy.size},
                               "r",
                               {.read = ByteRange::Read,
                                .seek = ByteRange::Seek,
                                .close = ByteRange::Close}));
    if (stream == nullptr) return absl::ResourceExhaustedError("no memory");
    return stream;
  }
  absl::StatusOr<FilePtr> stream = SceneFiles().Open(path);
  std::error_code error;
  if (!stream.ok()) {
    copies_.erase(known);
  } else if (fs::file_size(path, error) != copy.size ||
             fs::last_write_time(path, error) != copy.time) {
    return absl::FailedPreconditionError(
        "it has changed since an earlier frame read it, and there was no room "
        "to keep a copy");
  }
  return stream;
}

FileCopies::Copy FileCopies::Make(const std::string& path) {
  std::error_code error;
  Copy copy = {.size = fs::file_size(path, error),
               .time = fs::last_write_time(path, error)};
  if (error || !HasRoomFor(copy.size)) return copy;
  const absl::StatusOr<File> file = File::Open(path, O_RDONLY);
  if (!file.ok()) return copy;
  std::string piece;
  for (uint64_t at = 0; at < copy.size; at += piece.size()) {
    piece.resize(std::min(kPieceBytes, copy.size - at));
    if (!file->ReadAt(at, piece).ok() ||
        !store_.WriteAt(used_ + at, piece).ok()) {
      return copy;
    }
  }
  copy.start = used_;
  used_ += copy.size;
  return copy;
}

bool FileCopies::HasRoomFor(uint64_t size) {
  if (size > room_ - used_) return false;
  if (!store_.is_open()) {
    store_ = File::OpenNameless().value_or(File());
    // The pictures may need the same disk.
    struct statvfs disk = {};
    fstatvfs(store_.descriptor(), &disk);
    room_ = std::min<uint64_t>(room_, disk.f_bavail * disk.f_frsize / 4);
  }
  return store_.is_open() && size <= room_ - used_;
}

}  // namespace tileray
