#include "tests/support/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <filesystem>

namespace tileray {
namespace {

int Count(const std::string& text, const std::string& part) {
  int count = 0;
  for (size_t at = text.find(part); at != std::string::npos;
       at = text.find(part, at + part.size())) {
    ++count;
  }
  return count;
}

std::vector<std::string> ChildEnvironment(
    std::map<std::string, std::string> variables) {
  variables.emplace("XDG_CONFIG_HOME", "/nonexistent");
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    const size_t equals = text.find('=');
    if (!text.starts_with("TILERAY_")) {
      variables.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
  }
  std::vector<std::string> entries;
  entries.reserve(variables.size());
  for (const auto& [name, value] : variables) {
    entries.push_back((name + "=").append(value));
  }
  return entries;
}

std::vector<char*> Pointers(const std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  for (size_t i = 0; i < texts.size(); ++i) {
    pointers[i] = const_cast<char*>(texts[i].c_str());
  }
  return pointers;
}

std::vector<std::string> WorkerCommand(const std::string& program,
                                       const std::vector<std::string>& flags) {
  std::vector<std::string> command = {BuiltProgram(program),
                                      "--listen=127.0.0.1:0", "--threads=1"};
  command.insert(command.end(), flags.begin(), flags.end());
  return command;
}

}  // namespace

std::string BuiltProgram(const std::string& name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path() / name;
}

Process::Process(const std::vector<std::string>& command,
                 const ProcessOptions& options) {
  const std::vector<std::string> environment =
      ChildEnvironment(options.environment);
  const std::vector<char*> arguments = Pointers(command);
  const std::vector<char*> variables = Pointers(environment);
  std::array<int, 2> out;
  std::array<int, 2> err;
  if (pipe2(out.data(), O_CLOEXEC) != 0 || pipe2(err.data(), O_CLOEXEC) != 0) {
    std::abort();
  }
  pid_ = fork();
  if (pid_ < 0) std::abort();
  if (pid_ == 0) {
    if (options.user && setuid(*options.user) != 0) _exit(127);
    if (options.most_open_files) {
      const rlim_t most = *options.most_open_files;
      const rlimit files = {most, most};
      setrlimit(RLIMIT_NOFILE, &files);
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit no_core = {0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(SIGINT, SIG_DFL);  // A shell's background job ignores it.
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(out[1], STDOUT_FILENO);
    dup2(err[1], STDERR_FILENO);
    if (options.folder.empty() || chdir(options.folder.c_str()) == 0) {
      execvpe(arguments[0], arguments.data(), variables.data());
    }
    _exit(127);
  }
  close(out[1]);
  close(err[1]);
  collector_ = std::thread(&Process::Collect, this, out[0], err[0]);
}

Process::~Process() {
  Signal(SIGKILL);
  Wait();
}

bool Process::Await(const std::string& text, int times) {
  const auto seen = [&] {
    return Count(out_, text) + Count(err_, text) >= times;
  };
  std::unique_lock lock(mutex_);
  printed_.wait_for(lock, std::chrono::minutes(2),
                    [&] { return closed_ || seen(); });
  return seen();
}

void Process::Signal(int signal) const {
  if (!status_) kill(pid_, signal);
}

int Process::Wait() {
  if (status_) return *status_;
  int status = 0;
  rusage usage = {};
  wait4(pid_, &status, 0, &usage);
  status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  for (const timeval& time : {usage.ru_utime, usage.ru_stime}) {
    cpu_seconds_ += time.tv_sec + time.tv_usec / 1e6;
  }
  peak_memory_bytes_ = usage.ru_maxrss * size_t{1024};
  collector_.join();
  return *status_;
}

bool Process::HasEnded() {
  siginfo_t info = {};
  return status_ ||
         (waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
          info.si_pid != 0);
}

std::string Process::out() const {
  const std::lock_guard lock(mutex_);
  return out_;
}

std::string Process::err() const {
  const std::lock_guard lock(mutex_);
  return err_;
}

void Process::Collect(int out, int err) {
  std::array<pollfd, 2> pipes = {{{out, POLLIN}, {err, POLLIN}}};
  std::array<char, 1 << 16> buffer;
  for (bool open = true; open;) {
    if (poll(pipes.data(), pipes.size(), -1) < 0) continue;
    const std::lock_guard lock(mutex_);
    for (pollfd& pipe : pipes) {
      if (pipe.revents == 0) continue;
      const ssize_t size = read(pipe.fd, buffer.data(), buffer.size());
      if (size > 0) {
        (pipe.fd == out ? out_ : err_).append(buffer.data(), size);
      } else {
        close(pipe.fd);
        pipe.fd = -1;
      }
    }
    open = pipes[0].fd >= 0 || pipes[1].fd >= 0;
    closed_ = !open;
    printed_.notify_all();
  }
}

WorkerProcess::WorkerProcess(const std::vector<std::string>& flags,
                             const ProcessOptions& options,
                             const std::string& program)
    : Process(WorkerCommand(program, flags), options) {
  const std::string ready = "listening on ";
  if (!Await(ready)) return;
  const std::string text = out();
  const size_t start = text.find(ready) + ready.size();
  address_ = text.substr(start, text.find('\n', start) - start);
}

}  // namespace tileray
