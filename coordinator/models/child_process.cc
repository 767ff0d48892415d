#include "coordinator/models/child_process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <vector>

#include "absl/strings/str_cat.h"

namespace tileray {
namespace {

// Copies of locked files and of sockets would outlive their closing.
void KeepOnly(int kept) {
  std::vector<int> open_files;
  std::error_code error;
  for (const auto& entry :
       std::filesystem::directory_iterator("/proc/self/fd", error)) {
    open_files.push_back(std::stoi(entry.path().filename()));
  }
  for (const int file : open_files) {
    if (file != kept) close(file);
  }
}

// The parent's handlers would act for the parent.
void ResetSignals() {
  for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
  // Ctrl-C reaches both, and is the parent's to answer.
  for (const int number : {SIGINT, SIGTERM, SIGHUP})
    std::signal(number, SIG_IGN);
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
}

// An exception must not unwind into the child's copy of the caller.
[[noreturn]] void RunChild(const std::function<void(Channel&)>& work,
                           int socket) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  ResetSignals();
  KeepOnly(socket);
  prctl(PR_SET_DUMPABLE, 0);
  Channel parent(socket);
  work(parent);
  _exit(0);
}

absl::Status CannotStart() {
  return absl::UnavailableError(absl::StrCat(
      "cannot start a process: ", std::generic_category().message(errno)));
}

}  // namespace

void Channel::SendBytes(const void* bytes, size_t size) {
  for (size_t done = 0; ok_ && done < size;) {
    const ssize_t sent =
        TEMP_FAILURE_RETRY(send(socket_, static_cast<const char*>(bytes) + done,
                                size - done, MSG_NOSIGNAL));
    ok_ = sent > 0;
    done += sent;
  }
}

void Channel::ReceiveBytes(void* bytes, size_t size) {
  for (size_t done = 0; ok_ && done < size;) {
    const ssize_t received = TEMP_FAILURE_RETRY(
        recv(socket_, static_cast<char*>(bytes) + done, size - done, 0));
    ok_ = received > 0;
    done += received;
  }
}

ChildProcess::ChildProcess(const std::function<void(Channel&)>& work) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    status_ = CannotStart();
    return;
  }
  channel_ = Channel(ends[0]);
  id_ = fork();
  if (id_ == 0) RunChild(work, ends[1]);
  if (id_ < 0) status_ = CannotStart();
  close(ends[1]);
}

ChildProcess::~ChildProcess() {
  if (id_ > 0) {
    kill(id_, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(id_, nullptr, 0));
  }
  if (channel_.socket() >= 0) close(channel_.socket());
}

Allowance::Allowance() {
  getrlimit(RLIMIT_AS, &outer_memory_);
  getrlimit(RLIMIT_CPU, &outer_time_);
  size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  memory_at_start_ = pages * getpagesize();
}

// Generous, since a compressed triangle can take less than a byte.
void Allowance::GrantFor(size_t input_bytes) {
  constexpr size_t kLeastMemory = size_t{1} << 30, kMemoryPerByte = 256;
  constexpr size_t kLeastSeconds = 5, kBytesPerSecond = 100'000;
  input_bytes_ += input_bytes;
  const auto lower = [](auto resource, rlimit limit, rlim_t most) {
    limit.rlim_cur = std::min(limit.rlim_cur, most);
    setrlimit(resource, &limit);
  };
  lower(RLIMIT_AS, outer_memory_,
        memory_at_start_ + kLeastMemory + kMemoryPerByte * input_bytes_);
  lower(RLIMIT_CPU, outer_time_,
        kLeastSeconds + input_bytes_ / kBytesPerSecond);
}

void Allowance::Lift() const {
  setrlimit(RLIMIT_AS, &outer_memory_);
  setrlimit(RLIMIT_CPU, &outer_time_);
}

}  // namespace tileray
