#include "common/system/machine.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <fstream>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "common/system/thread.h"

namespace tileray {
namespace {

// The positive numbers at the start of a file; "max" and -1 mean no limit.
std::vector<double> ReadLimits(const std::string& path) {
  std::vector<double> numbers;
  std::ifstream file(path);
  for (double number = 0; file >> number && number > 0;) {
    numbers.push_back(number);
  }
  return numbers;
}

template <typename T>
void Tighten(std::optional<T>& limit, T value) {
  limit = std::min(limit.value_or(value), value);
}

// Reads the files of both versions of cgroups, since a folder has only its own.
void ReadGroup(const std::string& folder, CgroupLimits& limits) {
  std::vector<double> quota = ReadLimits(folder + "/cpu.max");
  if (quota.empty()) {
    quota = ReadLimits(folder + "/cpu.cfs_quota_us");
    if (!quota.empty()) {
      for (const double period : ReadLimits(folder + "/cpu.cfs_period_us")) {
        quota.push_back(period);
      }
    }
  }
  if (quota.size() == 2) Tighten(limits.cpus, quota[0] / quota[1]);
  // Past memory.high a process is not killed, but slowed almost to a halt.
  for (const char* name :
       {"/memory.max", "/memory.high", "/memory.limit_in_bytes"}) {
    for (const double bytes : ReadLimits(folder + name)) {
      Tighten(limits.memory_bytes, static_cast<uint64_t>(bytes));
    }
  }
}

// From a file of lines such as "MemAvailable: 12 kB".
std::optional<uint64_t> ReadBytes(const char* path, const char* label) {
  std::ifstream file(path);
  for (std::string word; file >> word;) {
    uint64_t kibibytes = 0;
    if (word == label && file >> kibibytes) return kibibytes << 10;
  }
  return std::nullopt;
}

}  // namespace

CgroupLimits ReadCgroupLimits(const std::string& root) {
  CgroupLimits limits;
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    // ID:CONTROLLERS:PATH, with no controllers in version 2.
    const std::vector<std::string> fields =
        absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() != 3) continue;
    const std::string& controllers = fields[1];
    if (!controllers.empty() && controllers != "memory" &&
        !absl::StrContains("," + controllers + ",", ",cpu,")) {
      continue;
    }
    const std::string mount = root + "/sys/fs/cgroup/" += controllers;
    std::string path = fields[2] == "/" ? "" : fields[2];
    for (; absl::StartsWith(path, "/"); path.erase(path.rfind('/'))) {
      ReadGroup(mount + path, limits);
    }
    ReadGroup(mount, limits);
  }
  return limits;
}

int DefaultThreadCount() {
  std::array<cpu_set_t, kMaxThreads / CPU_SETSIZE> mask = {};
  sched_getaffinity(0, sizeof(mask), mask.data());
  const double allowed = CPU_COUNT_S(sizeof(mask), mask.data());
  const double quota = ReadCgroupLimits().cpus.value_or(allowed);
  return std::max(1, static_cast<int>(std::min(allowed, std::ceil(quota))));
}

std::optional<uint64_t> AddressLimit() {
  std::optional<uint64_t> least;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit = {};
        getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
      Tighten<uint64_t>(least, limit.rlim_cur);
    }
  }
  return least;
}

uint64_t MemoryLimit() {
  const auto physical =
      static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return std::min({physical, AddressLimit().value_or(physical),
                   ReadCgroupLimits().memory_bytes.value_or(physical)});
}

uint64_t MemoryLimitBeside(int threads) {
  const std::optional<uint64_t> limit = AddressLimit();
  if (!limit) return MemoryLimit();
  constexpr int kServingThreads = 12;
  const uint64_t idle_heaps = *limit / 8;
  const uint64_t reserved =
      ReadBytes("/proc/self/status", "VmSize:").value_or(0) + idle_heaps +
      (threads + kServingThreads) * Thread::kStackBytes;
  // Less than this would refuse even the smallest scene.
  const uint64_t least = *limit / 16;
  return std::min(MemoryLimit(), *limit - std::min(reserved, *limit - least));
}

uint64_t AvailableMemory() {
  return ReadBytes("/proc/meminfo", "MemAvailable:").value_or(UINT64_MAX);
}

bool IsAboutToRunOutOfMemory() {
  static const uint64_t limit = MemoryLimit();
  const uint64_t held = ReadBytes("/proc/self/status", "RssAnon:").value_or(0);
  if (held < limit / 10 * 9) return false;
  return ReadBytes("/proc/meminfo", "SwapFree:").value_or(0) < limit / 10;
}

double SteadySeconds() {
  return std::chrono::duration<double>(
             std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

}  // namespace tileray
