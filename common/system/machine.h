// What this process may use of the machine.

#ifndef COMMON_SYSTEM_MACHINE_H_
#define COMMON_SYSTEM_MACHINE_H_

#include <cstdint>
#include <optional>
#include <string>

namespace tileray {

inline constexpr int kMaxThreads = 4096;

// The tightest limits of this process's control groups and their ancestors.
struct CgroupLimits {
  std::optional<double> cpus;
  std::optional<uint64_t> memory_bytes;
};
// `root` stands for "/".
CgroupLimits ReadCgroupLimits(const std::string& root = "");

// The CPUs of the affinity mask, or the CPU quota rounded up if that is less.
int DefaultThreadCount();

// The lesser of `ulimit -v` and `ulimit -d`, which also count what is reserved
// and never touched.
std::optional<uint64_t> AddressLimit();

// The least of the machine's memory, the cgroup's and the address limit.
uint64_t MemoryLimit();

// The same, less the addresses that the program and that many threads reserve.
uint64_t MemoryLimitBeside(int threads);

// What the machine could give now without swapping.
uint64_t AvailableMemory();

// Whether this process is so near its limit that the system would soon kill or
// stall it, rather than refuse it memory.
bool IsAboutToRunOutOfMemory();

// Seconds on a clock that never goes back.
double SteadySeconds();

}  // namespace tileray

#endif  // COMMON_SYSTEM_MACHINE_H_
