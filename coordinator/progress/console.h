// Everything that a render says, and where it goes.

#ifndef COORDINATOR_PROGRESS_CONSOLE_H_
#define COORDINATOR_PROGRESS_CONSOLE_H_

#include <array>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "coordinator/options/render_options.h"
#include "coordinator/output/file.h"
#include "coordinator/progress/progress.h"

namespace tileray {

// Thread-safe. Messages go to standard error, above the progress bar.
class Console {
 public:
  // Hears each message but the private ones. It must not call the console.
  using Listener = std::function<void(Stream stream, std::string_view text)>;

  // `results_to_stdout` sends the render and statistic streams there.
  Console(StreamOptions options, bool results_to_stdout,
          Listener listener = nullptr);

  absl::Status OpenFiles();
  // The first failure to write one of them.
  absl::Status FileStatus();

  // As it is, like #debug.
  void Write(Stream stream, std::string_view text);
  void Say(Stream stream, std::string_view line);
  // For a secret: on the console whatever the options say, and in no file.
  void SayPrivately(const std::string& line);

  // Draws a bar on a terminal. Elsewhere it gives POV-Ray's line if the options
  // ask, and else a line of its own now and then.
  void ShowProgress(const ProgressState& state);

 private:
  void Show(Stream stream, std::string_view text);
  void EndProgressLine();
  void LogProgress(const ProgressState& state);

  std::mutex mutex_;
  StreamOptions options_;
  const bool results_to_stdout_;
  const Listener listener_;
  const bool on_terminal_;
  std::array<File, std::tuple_size_v<decltype(StreamOptions::targets)>> files_;
  absl::Status file_status_;
  std::string progress_line_;  // While the cursor is on it.
  bool mid_line_ = false;      // After text with no newline.
  double log_progress_at_;
};

}  // namespace tileray

#endif  // COORDINATOR_PROGRESS_CONSOLE_H_
