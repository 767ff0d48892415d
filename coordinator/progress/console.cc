#include "coordinator/progress/console.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

#include "common/system/machine.h"
#include "common/terminal/terminal.h"

namespace tileray {
namespace {

constexpr std::string_view kEraseLine = "\r\x1B[K";
constexpr double kSecondsToFirstLog = 10;
constexpr double kSecondsBetweenLogs = 60;

void Put(std::string_view text, std::FILE* stream) {
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

size_t TerminalColumns() {
  winsize size = {};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  return size.ws_col == 0 ? 80 : size.ws_col;
}

}  // namespace

Console::Console(StreamOptions options, bool results_to_stdout,
                 Listener listener)
    : options_(std::move(options)),
      results_to_stdout_(results_to_stdout),
      listener_(std::move(listener)),
      on_terminal_(isatty(STDERR_FILENO) != 0),
      log_progress_at_(SteadySeconds() + kSecondsToFirstLog) {}

absl::Status Console::OpenFiles() {
  for (size_t i = 0; i < files_.size(); ++i) {
    const std::string& path = options_.targets[i].file;
    if (path.empty()) continue;
    // Several streams may share a file.
    absl::StatusOr<File> file = File::Open(
        path, O_WRONLY | O_CREAT | O_APPEND | (options_.append ? 0 : O_TRUNC));
    if (!file.ok()) return file.status();
    files_[i] = *std::move(file);
  }
  return absl::OkStatus();
}

absl::Status Console::FileStatus() {
  const std::lock_guard lock(mutex_);
  return file_status_;
}

void Console::Write(Stream stream, std::string_view text) {
  if (text.empty()) return;
  // Scenes, file names and workers must not be able to steer the terminal. A
  // scene may draw its own progress on one line.
  const std::string safe =
      WithoutControls(text, stream == Stream::kDebug ? "\n\t\r\f\v" : "\n\t");
  const std::lock_guard lock(mutex_);
  for (const Stream copy : {stream, Stream::kAll}) {
    const File& file = files_[static_cast<size_t>(copy)];
    if (file.is_open()) file_status_.Update(file.Write(safe));
  }
  if (listener_) listener_(stream, safe);
  if (options_[stream].console) Show(stream, safe);
}

void Console::SayPrivately(const std::string& line) {
  const std::lock_guard lock(mutex_);
  Show(Stream::kRender, line + '\n');
}

void Console::Show(Stream stream, std::string_view text) {
  EndProgressLine();
  const bool is_result =
      stream == Stream::kRender || stream == Stream::kStatistic;
  if (is_result && results_to_stdout_) return Put(text, stdout);
  if (mid_line_ && stream != Stream::kDebug) Put("\n", stderr);
  Put(text, stderr);
  mid_line_ = text.back() != '\n';
}

void Console::Say(Stream stream, std::string_view line) {
  Write(stream, std::string(line) + '\n');
}

void Console::EndProgressLine() {
  if (progress_line_.empty()) return;
  Put(on_terminal_ ? kEraseLine : "\n", stderr);
  progress_line_.clear();
}

void Console::LogProgress(const ProgressState& state) {
  const double now = SteadySeconds();
  if (now < log_progress_at_ || !options_[Stream::kRender].console) return;
  log_progress_at_ = now + kSecondsBetweenLogs;
  Show(Stream::kWarning,
       "tileray: " + WithoutControls(ProgressLine(state), "") + "\n");
}

void Console::ShowProgress(const ProgressState& state) {
  const std::lock_guard lock(mutex_);
  if (!on_terminal_ && (!options_.verbose || state.pixels_done == 0)) {
    return LogProgress(state);
  }
  if (on_terminal_ && mid_line_) return;
  std::string line =
      on_terminal_ ? WithoutControls(ProgressBar(state, TerminalColumns() - 1))
                   : RenderedPixelsLine(state);
  if (line == progress_line_) return;
  if (std::exchange(mid_line_, false)) Put("\n", stderr);
  Put(on_terminal_ ? std::string(kEraseLine) + line : line + '\r', stderr);
  progress_line_ = std::move(line);
}

}  // namespace tileray
