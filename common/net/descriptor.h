#ifndef COMMON_NET_DESCRIPTOR_H_
#define COMMON_NET_DESCRIPTOR_H_

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <string>
#include <utility>

namespace tileray {

// Owns a file descriptor, or nothing if that is negative.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.Release()) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  explicit operator bool() const { return number_ >= 0; }
  int get() const { return number_; }
  int Release() { return std::exchange(number_, -1); }

 private:
  int number_ = -1;
};

inline constexpr char kOutOfDescriptors[] =
    "this process has too many open files; raise `ulimit -n`";

// strerror(), but with the remedy for a lack of descriptors.
inline std::string ReasonOf(int error) {
  return error == EMFILE ? kOutOfDescriptors : std::strerror(error);
}

}  // namespace tileray

#endif  // COMMON_NET_DESCRIPTOR_H_
