// Running a function where its crash does no harm.

#ifndef COORDINATOR_MODELS_CHILD_PROCESS_H_
#define COORDINATOR_MODELS_CHILD_PROCESS_H_

#include <sys/resource.h>
#include <sys/types.h>

#include <cstddef>
#include <functional>

#include "absl/status/status.h"

namespace tileray {

// Plain values, and vectors or strings of them, over a socket. Once the other
// end is gone nothing is sent, and what is received is zero or empty.
class Channel {
 public:
  explicit Channel(int socket = -1) : socket_(socket) {}

  template <typename T>
  void Send(const T& value) {
    SendBytes(&value, sizeof value);
  }
  template <typename T>
  T Receive() {
    T value = {};
    ReceiveBytes(&value, sizeof value);
    return ok_ ? value : T{};
  }
  template <typename List>
  void SendList(const List& list) {
    Send<size_t>(list.size());
    SendBytes(list.data(), list.size() * sizeof list[0]);
  }
  template <typename List>
  void ReceiveList(List& list) {
    list.resize(Receive<size_t>());
    ReceiveBytes(list.data(), list.size() * sizeof list[0]);
    if (!ok_) list.clear();
  }

  bool ok() const { return ok_; }
  int socket() const { return socket_; }

 private:
  void SendBytes(const void* bytes, size_t size);
  void ReceiveBytes(void* bytes, size_t size);

  int socket_;
  bool ok_ = true;
};

// A copy of this process that has only the calling thread, and no open file but
// the channel. So `work` must take no lock that another thread may hold. The
// child is killed when this object is destroyed, or its thread ends.
class ChildProcess {
 public:
  explicit ChildProcess(const std::function<void(Channel&)>& work);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  const absl::Status& status() const { return status_; }
  Channel& channel() { return channel_; }

 private:
  absl::Status status_;
  pid_t id_ = -1;
  Channel channel_;
};

// Holds this process to the memory and processor time that its input can
// account for. Only for a child.
class Allowance {
 public:
  Allowance();

  void GrantFor(size_t input_bytes);
  void Lift() const;

 private:
  rlimit outer_memory_ = {};
  rlimit outer_time_ = {};
  size_t memory_at_start_ = 0;
  size_t input_bytes_ = 0;
};

}  // namespace tileray

#endif  // COORDINATOR_MODELS_CHILD_PROCESS_H_
