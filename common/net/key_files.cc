#include "common/net/key_files.h"

#include <pwd.h>
#include <unistd.h>

#include <cstdlib>

namespace tileray {
namespace {

std::string Environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

std::string NamedKeyFile(const std::string& flag) {
  return flag.empty() ? Environment("TILERAY_KEY") : flag;
}

std::string UsualKeyFile() {
  std::string folder = Environment("XDG_CONFIG_HOME");
  if (folder.empty()) {
    folder = Environment("HOME");
    const passwd* user = folder.empty() ? getpwuid(getuid()) : nullptr;
    if (user != nullptr) folder = user->pw_dir;
    folder += "/.config";
  }
  return folder + "/tileray/key.pem";
}

}  // namespace tileray
