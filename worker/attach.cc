#include "worker/attach.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <string>
#include <thread>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

namespace tileray {
namespace {

namespace fs = std::filesystem;

constexpr int kNiceness = 10;

std::string LogOf(const fs::path& socket) { return socket.native() + ".log"; }

// Lets ssh's session end without this process.
void Detach(const fs::path& socket) {
  setsid();
  const Descriptor nothing(open("/dev/null", O_RDWR));
  const Descriptor log(
      open(LogOf(socket).c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600));
  dup2(nothing.get(), STDIN_FILENO);
  dup2(nothing.get(), STDOUT_FILENO);
  dup2(log ? log.get() : nothing.get(), STDERR_FILENO);
  setpriority(PRIO_PROCESS, 0,
              std::max(getpriority(PRIO_PROCESS, 0), kNiceness));
  // Many kernels share time between sessions first, by this.
  std::ofstream("/proc/self/autogroup") << kNiceness;
}

absl::StatusOr<Descriptor> ConnectOrStart(
    const fs::path& path, const std::function<void(Descriptor)>& serve) {
  const auto failure = [&] {
    return absl::UnavailableError(
        absl::StrCat("cannot use ", path.native(), ": ", ReasonOf(errno)));
  };
  Descriptor folder(open(path.parent_path().c_str(), O_RDONLY | O_DIRECTORY));
  if (!folder) return failure();
  // Where locks fail, the worst outcome is a second worker.
  flock(folder.get(), LOCK_EX);

  // An address holds only 107 characters, and a home's path may be longer.
  sockaddr_un address = {.sun_family = AF_UNIX};
  absl::StrCat("/proc/self/fd/", folder.get(), "/", path.filename().native())
      .copy(address.sun_path, sizeof(address.sun_path) - 1);
  const auto* any = reinterpret_cast<const sockaddr*>(&address);
  Descriptor connection(socket(AF_UNIX, SOCK_STREAM, 0));
  if (connect(connection.get(), any, sizeof(address)) == 0) return connection;

  unlink(address.sun_path);  // Left by a worker that died.
  Descriptor listening(socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0));
  if (bind(listening.get(), any, sizeof(address)) != 0 ||
      listen(listening.get(), SOMAXCONN) != 0 ||
      connect(connection.get(), any, sizeof(address)) != 0) {
    return failure();
  }
  const pid_t child = fork();
  if (child < 0) return failure();
  if (child > 0) return connection;
  folder = Descriptor();
  connection = Descriptor();
  Detach(path);
  serve(std::move(listening));
  std::_Exit(1);
}

// Passes on what comes until either end closes, or the source falls silent.
// Both ends speak every second; gRPC's own keepalive would wait behind a write
// that is stuck.
void Pass(int from, int to) {
  constexpr int kLongestSilenceMs = 10'000;
  std::array<char, 1 << 16> buffer;
  for (pollfd source = {from, POLLIN};
       poll(&source, 1, kLongestSilenceMs) > 0;) {
    const ssize_t size = read(from, buffer.data(), buffer.size());
    if (size <= 0) return;
    for (ssize_t done = 0; done < size;) {
      const ssize_t written = write(to, buffer.data() + done, size - done);
      if (written < 0) return;
      done += written;
    }
  }
}

[[noreturn]] void Relay(int worker) {
  std::thread([worker] {
    Pass(worker, STDOUT_FILENO);
    std::_Exit(0);
  }).detach();
  Pass(STDIN_FILENO, worker);
  // A worker's last words may still be on their way.
  shutdown(worker, SHUT_WR);
  sleep(2);
  std::_Exit(0);
}

}  // namespace

absl::Status Attach(const fs::path& socket,
                    const std::function<void(Descriptor)>& serve) {
  std::signal(SIGPIPE, SIG_IGN);
  const absl::StatusOr<Descriptor> worker = ConnectOrStart(socket, serve);
  if (!worker.ok()) return worker.status();
  Relay(worker->get());
}

void RemoveSocketAndLog(const fs::path& socket) {
  unlink(LogOf(socket).c_str());
  unlink(socket.c_str());
}

}  // namespace tileray
