#include "common/module/loader.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/module/deep_scenes.h"

namespace tileray {
namespace {

// Best first.
std::vector<std::string> LevelsOfThisCpu() {
#if defined(__x86_64__)
  std::vector<std::string> levels;
  if (__builtin_cpu_supports("x86-64-v4")) levels.emplace_back("avx512");
  if (__builtin_cpu_supports("x86-64-v3")) levels.emplace_back("avx2");
  if (__builtin_cpu_supports("x86-64-v2")) levels.emplace_back("baseline");
  return levels;
#else
  return {"neon"};
#endif
}

absl::StatusOr<const TracerModule*> Load() {
  std::vector<std::string> levels = LevelsOfThisCpu();
  if (const char* forced = std::getenv("TILERAY_CPU");
      forced != nullptr && *forced != '\0') {
    if (std::ranges::find(levels, forced) == levels.end()) {
      return absl::InvalidArgumentError(
          absl::StrCat("TILERAY_CPU is '", forced, "', but this CPU runs only ",
                       absl::StrJoin(levels, ", ")));
    }
    levels = {forced};
  }

  std::error_code error;
  const std::filesystem::path folder =
      std::filesystem::read_symlink("/proc/self/exe", error).parent_path() /
      "../lib/tileray";
  for (const std::string& level : levels) {
    const std::filesystem::path file = folder / ("tracer-" + level + ".so");
    if (!std::filesystem::exists(file, error)) continue;
    void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* entry =
        library == nullptr ? nullptr : dlsym(library, "TilerayTracerModule");
    if (entry == nullptr) {
      return absl::InternalError(
          absl::StrCat("cannot load the tracer: ", dlerror()));
    }
    static const DeepSceneGuard guard(
        *reinterpret_cast<decltype(&TilerayTracerModule)>(entry)());
    return &guard;
  }
  return absl::NotFoundError(absl::StrCat("no tracer for this CPU (",
                                          absl::StrJoin(levels, ", "), ") in ",
                                          folder.lexically_normal().string()));
}

}  // namespace

const absl::StatusOr<const TracerModule*>& LoadTracerModule() {
  static const auto& module = *new auto(Load());
  return module;
}

}  // namespace tileray
