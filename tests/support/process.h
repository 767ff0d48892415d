// Real programs, run by tests.

#ifndef TESTS_SUPPORT_PROCESS_H_
#define TESTS_SUPPORT_PROCESS_H_

#include <sys/types.h>

#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

namespace tileray {

// The path of a program in the build's bin folder.
std::string BuiltProgram(const std::string& name);

struct ProcessOptions {
  std::string folder;  // To run in.
  std::map<std::string, std::string> environment;
  std::optional<uid_t> user;  // To run as, which takes root.
  std::optional<int> most_open_files;
};

// A child, killed when this is destroyed or the test dies. It inherits none of
// the user's TILERAY_ variables, and cannot find the user's key.
class Process {
 public:
  explicit Process(const std::vector<std::string>& command,
                   const ProcessOptions& options = {});
  Process(const Process&) = delete;
  ~Process();

  // Waits until standard output and error together have held `text` that many
  // times. False if they were closed first, or after two minutes.
  [[nodiscard]] bool Await(const std::string& text, int times = 1);

  void Signal(int signal) const;
  // The exit status, or 128 plus the signal that ended it.
  int Wait();
  bool HasEnded();

  pid_t pid() const { return pid_; }
  std::string out() const;
  std::string err() const;
  // These are known after Wait().
  double cpu_seconds() const { return cpu_seconds_; }
  size_t peak_memory_bytes() const { return peak_memory_bytes_; }

 private:
  void Collect(int out, int err);

  pid_t pid_ = -1;
  std::optional<int> status_;
  double cpu_seconds_ = 0;
  size_t peak_memory_bytes_ = 0;

  mutable std::mutex mutex_;
  std::condition_variable printed_;
  std::string out_;
  std::string err_;
  bool closed_ = false;
  std::thread collector_;
};

// A worker on a free loopback port, unless `flags` give --listen, with one
// thread. It is ready when the constructor returns.
class WorkerProcess : public Process {
 public:
  explicit WorkerProcess(const std::vector<std::string>& flags = {},
                         const ProcessOptions& options = {},
                         const std::string& program = "tileray-worker");

  // Empty if it did not start.
  const std::string& address() const { return address_; }

 private:
  std::string address_;
};

}  // namespace tileray

#endif  // TESTS_SUPPORT_PROCESS_H_
