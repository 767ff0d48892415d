#include "coordinator/output/movie.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <iterator>

#include "absl/strings/ascii.h"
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

// Players take untagged colours for BT.601 or BT.709 by the picture's size.
std::string ColourFilters(GammaCurve gamma, const char* pixel_format) {
  const char* transfer = gamma.IsLinear()                  ? "linear"
                         : gamma == GammaCurve::Power(2.2) ? "bt470m"
                         : gamma == GammaCurve::Power(2.8) ? "bt470bg"
                         : gamma == GammaCurve::Power(2.4) ||
                                 gamma.kind == GammaCurve::Kind::kBt709
                             ? "bt709"
                         : gamma.kind == GammaCurve::Kind::kBt2020
                             ? "bt2020-10"
                             : "iec61966-2-1";
  // Colour at half the resolution needs even sides.
  return absl::StrCat(
      "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=black@0,"
      "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,"
      "format=",
      pixel_format,
      ",setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=",
      transfer);
}

// Without alpha, each container has ffmpeg's usual codec.
std::vector<std::string> OutputArguments(const Movie& movie) {
  std::string format = absl::AsciiStrToLower(
      fs::path(movie.path).extension().string().substr(1));
  if (format == "mkv") format = "matroska";
  const auto with = [&](const char* codec, const char* pixel_format) {
    return std::vector<std::string>{
        "-f",  format, "-c:v",
        codec, "-vf",  ColourFilters(movie.gamma, pixel_format)};
  };
  if (format == "gif") {
    return {"-f", format, "-vf",
            "split[a][b];[a]palettegen[p];[b][p]paletteuse"};
  }
  if (!movie.alpha) {
    return {"-f", format, "-vf", ColourFilters(movie.gamma, "yuv420p")};
  }
  if (format == "webm") return with("libvpx-vp9", "yuva420p");
  return format == "mov" ? with("prores_ks", "yuva444p10le")
                         : with("ffv1", "yuva444p");
}

// ffmpeg exits with 0 when it cannot write the end of a file, so its log
// counts.
absl::Status Judge(int exit_status, const File& log) {
  const std::string text = log.ReadAll().value_or("");
  std::vector<std::string> errors;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    if (absl::StrContains(line, "[error]") ||
        absl::StrContains(line, "[fatal]")) {
      errors.emplace_back(line);
    }
  }
  if (exit_status == 0 && errors.empty()) return absl::OkStatus();
  return absl::InternalError(absl::StrCat(
      "ffmpeg failed: ",
      errors.empty() ? absl::StripAsciiWhitespace(text) : errors.front()));
}

// The frames go through a pipe, so ffmpeg finds no patterns in their names.
absl::Status RunFfmpeg(std::vector<std::string> arguments,
                       const std::vector<std::string>& frames) {
  // In memory, since the disk may be what is full.
  const File log(memfd_create("ffmpeg", MFD_CLOEXEC), "ffmpeg's log");
  if (!log.is_open()) return FileError("run", "ffmpeg");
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
  // What it says is shown only through the console, which makes it safe.
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_adddup2(&actions, log.descriptor(), stream);
  }
  pid_t child = 0;
  const int error = posix_spawnp(&child, "ffmpeg", &actions, nullptr,
                                 pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[0]);
  if (error != 0) return absl::ErrnoToStatus(error, "cannot run ffmpeg");

  const absl::Status fed = Feed(frames, pipe);
  pipe = File();
  int result = 0;
  while (waitpid(child, &result, 0) < 0 && errno == EINTR) continue;
  absl::Status status = Judge(result, log);
  status.Update(fed);
  return status;
}

absl::Status Encode(const Movie& movie, const Workspace& workspace) {
  // The ffmpeg of a run that was killed may still be writing the old one.
  const std::string draft = workspace.scratch();
  unlink(draft.c_str());
  const absl::StatusOr<File> file =
      workspace.Open(draft, O_WRONLY | O_CREAT | O_EXCL);
  if (!file.ok()) return file.status();
  std::vector<std::string> arguments = {"ffmpeg",
                                        "-loglevel",
                                        "level+error",
                                        "-xerror",
                                        "-y",
                                        "-f",
                                        "image2pipe",
                                        "-c:v",
                                        "png",
                                        "-framerate",
                                        absl::StrCat(movie.frames_per_second),
                                        "-i",
                                        "-",
                                        "-fflags",
                                        "+bitexact"};
  std::ranges::move(OutputArguments(movie), std::back_inserter(arguments));
  arguments.push_back("file:" + draft);
  absl::Status status = RunFfmpeg(std::move(arguments), movie.frames);
  if (status.ok()) status = file->Sync();
  return status.ok() ? workspace.Publish(draft, /*durably=*/true) : status;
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

absl::Status MakeMovie(const Movie& movie) {
  const absl::StatusOr<Workspace::Claimed> claimed =
      Workspace::Claim(movie.path, "movie", "");
  if (!claimed.ok()) return claimed.status();
  absl::Status status = Encode(movie, claimed->own.workspace);
  if (status.ok()) return status;
  claimed->own.workspace.Remove();
  return {status.code(),
          absl::StrCat(status.message(), "; the frames are in ",
                       fs::path(movie.frames.front()).parent_path().string())};
}

}  // namespace tileray
