#include "coordinator/cluster/remote/ssh/child.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/wire/messages.h"

namespace tileray {

absl::StatusOr<std::unique_ptr<Child>> Child::Start(
    const std::vector<std::string>& command) {
  const auto failure = [&](int error) {
    return absl::UnavailableError(
        absl::StrCat("cannot run ", command.front(), ": ", ReasonOf(error)));
  };
  // Unlike a pipe, a file in memory needs no reader.
  Descriptor errors(memfd_create("errors", MFD_CLOEXEC));
  std::array<int, 2> ends;
  if (!errors ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return failure(errno);
  }
  Descriptor ours(ends[0]);
  const Descriptor theirs(ends[1]);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, theirs.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, theirs.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, errors.get(), STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID |
                                            POSIX_SPAWN_SETSIGMASK |
                                            POSIX_SPAWN_SETSIGDEF);

  std::vector<char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(), [](const std::string& word) {
    return const_cast<char*>(word.c_str());
  });
  pid_t id = 0;
  const int error =
      posix_spawnp(&id, words[0], &files, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) return failure(error);
  return std::make_unique<Child>(id, std::move(ours), std::move(errors));
}

Child::Child(pid_t id, Descriptor socket, Descriptor errors)
    : id_(id), socket_(std::move(socket)), errors_(std::move(errors)) {}

Child::~Child() {
  kill(-id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

std::string Child::LastWords() const {
  constexpr off_t kMostBytes = 2048;
  constexpr size_t kMostLines = 4;
  struct stat file = {};
  fstat(errors_.get(), &file);
  std::string text(std::min(file.st_size, kMostBytes), '\0');
  if (pread(errors_.get(), text.data(), text.size(),
            file.st_size - text.size()) < 0) {
    return "";
  }
  std::vector<std::string> lines =
      absl::StrSplit(text, absl::ByAnyChar("\r\n"), absl::SkipWhitespace());
  lines.erase(lines.begin(), lines.end() - std::min(lines.size(), kMostLines));
  std::ranges::transform(lines, lines.begin(), Printable);
  return absl::StrJoin(lines, "; ");
}

}  // namespace tileray
