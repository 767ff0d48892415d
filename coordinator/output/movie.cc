#include "coordinator/output/movie.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "coordinator/output/file.h"
#include "coordinator/output/workspace.h"

namespace tileray {
namespace {

namespace fs = std::filesystem;

bool HasFfmpeg() {
  return std::ranges::any_of(
      std::vector<std::string>(
          absl::StrSplit(absl::NullSafeStringView(std::getenv("PATH")), ':')),
      [](const std::string& folder) {
        return access((fs::path(folder) / "ffmpeg").c_str(), X_OK) == 0;
      });
}

absl::Status Feed(const std::vector<std::string>& frames, const File& pipe) {
  for (const std::string& frame : frames) {
    const absl::StatusOr<File> file = File::Open(frame, O_RDONLY);
    if (!file.ok()) return file.status();
    const absl::StatusOr<std::string> bytes = file->ReadAll();
    absl::Status status = bytes.ok() ? pipe.Write(*bytes) : bytes.status();
    if (!status.ok()) return status;
  }
  return absl::OkStatus();
}

// The frames go through a pipe, so ffmpeg finds no patterns in their names.
absl::Status RunFfmpeg(std::vector<std::string> arguments,
                       const std::vector<std::string>& frames) {
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  std::array<int, 2> ends;
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return FileError("run", "ffmpeg");
  File pipe(ends[1], "to ffmpeg");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, "ffmpeg", &actions, nullptr,
                                 pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[0]);
  if (error != 0) return absl::ErrnoToStatus(error, "cannot run ffmpeg");

  absl::Status status = Feed(frames, pipe);
  pipe = File();
  int result = 0;
  while (waitpid(child, &result, 0) < 0 && errno == EINTR) continue;
  if (result == 0) return status;
  return absl::InternalError(
      absl::StrCat("ffmpeg failed; the frames are in ",
                   fs::path(frames.front()).parent_path().string()));
}

}  // namespace

absl::Status PrepareMovie(const std::string& movie,
                          const std::string& frames_folder) {
  if (!HasFfmpeg()) {
    return absl::FailedPreconditionError(
        "a movie needs ffmpeg, which is not on the PATH");
  }
  absl::Status status = CheckWritable(movie);
  if (status.ok() && mkdir(frames_folder.c_str(), 0777) != 0 &&
      errno != EEXIST) {
    return FileError("write", frames_folder);
  }
  return status;
}

absl::Status MakeMovie(const std::string& movie,
                       const std::vector<std::string>& frames,
                       double frames_per_second) {
  const std::string extension = fs::path(movie).extension();
  const std::string draft =
      fs::path(frames.front())
          .replace_filename(absl::StrCat("movie-", getpid(), extension));
  // Players want 4:2:0 colour, which needs even sides.
  const char* filter = absl::EqualsIgnoreCase(extension, ".gif")
                           ? "split[a][b];[a]palettegen[p];[b][p]paletteuse"
                           : "pad=ceil(iw/2)*2:ceil(ih/2)*2,format=yuv420p";
  absl::Status status =
      RunFfmpeg({"ffmpeg", "-loglevel", "error", "-y", "-f", "image2pipe",
                 "-c:v", "png", "-framerate", absl::StrCat(frames_per_second),
                 "-i", "-", "-vf", filter, "file:" + draft},
                frames);
  if (status.ok() && rename(draft.c_str(), movie.c_str()) != 0) {
    status = FileError("write", movie);
  }
  if (!status.ok()) unlink(draft.c_str());
  return status;
}

}  // namespace tileray
