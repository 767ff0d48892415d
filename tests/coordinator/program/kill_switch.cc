// Preloaded into tileray, this sends it the signal KILL_SIGNAL just before its
// KILL_AFTER-th change to a file, counted from 0.

#include <dlfcn.h>
#include <sys/types.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

namespace {

int64_t Setting(const char* name) {
  const char* text = std::getenv(name);
  return text == nullptr ? -1 : std::strtol(text, nullptr, 10);
}

template <typename Function>
Function* Counted(const char* name) {
  static std::atomic<int64_t> changes = 0;
  if (changes++ == Setting("KILL_AFTER")) {
    kill(getpid(), static_cast<int>(Setting("KILL_SIGNAL")));
  }
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

int rename(const char* from, const char* to) noexcept {
  return Counted<decltype(rename)>("rename")(from, to);
}
int unlink(const char* path) noexcept {
  return Counted<decltype(unlink)>("unlink")(path);
}
ssize_t write(int file, const void* bytes, size_t size) {
  return Counted<decltype(write)>("write")(file, bytes, size);
}
ssize_t pwrite(int file, const void* bytes, size_t size, off_t offset) {
  return Counted<decltype(pwrite)>("pwrite")(file, bytes, size, offset);
}
size_t fwrite(const void* items, size_t size, size_t count, FILE* file) {
  return Counted<decltype(fwrite)>("fwrite")(items, size, count, file);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
