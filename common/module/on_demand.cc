#include "common/module/on_demand.h"

#include <dlfcn.h>

#include <filesystem>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

namespace tileray {

absl::StatusOr<void*> FindInModule(const std::string& module,
                                   const char* symbol) {
  std::error_code error;
  const std::filesystem::path file =
      std::filesystem::read_symlink("/proc/self/exe", error).parent_path() /
      "../lib/tileray" / (module + ".so");
  void* library = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* address = library == nullptr ? nullptr : dlsym(library, symbol);
  if (address != nullptr) return address;
  return absl::InternalError(
      absl::StrCat("cannot load the module ", module, ": ", dlerror()));
}

}  // namespace tileray
