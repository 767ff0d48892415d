#include "coordinator/language/files/scene_files.h"

#include <cerrno>
#include <chrono>
#include <filesystem>
#include <system_error>

#include "coordinator/language/files/folder_index.h"

namespace tileray {
namespace {

absl::Status LastError() {
  return absl::UnknownError(std::generic_category().message(errno));
}

}  // namespace

bool SceneFiles::IsFile(const std::string& path, Need) {
  std::error_code error;
  return std::filesystem::is_regular_file(path, error);
}

std::vector<std::string> SceneFiles::NamesLike(const std::string& folder,
                                               const std::string& name) {
  return FolderIndex().NamesLike(folder, name);
}

absl::StatusOr<FilePtr> SceneFiles::Open(const std::string& path) {
  FilePtr file(std::fopen(path.c_str(), "rbe"));
  if (file == nullptr) return LastError();
  return file;
}

double SceneFiles::Now() {
  using std::chrono::January;
  const std::chrono::sys_days start = std::chrono::year(2000) / January / 1;
  return std::chrono::duration<double, std::chrono::days::period>(
             std::chrono::system_clock::now() - start)
      .count();
}

absl::StatusOr<std::string> SceneFiles::Read(const std::string& path) {
  const absl::StatusOr<FilePtr> opened = Open(path);
  if (!opened.ok()) return opened.status();
  std::FILE* file = opened->get();
  if (std::fseek(file, 0, SEEK_END) != 0) return LastError();
  const int64_t size = std::ftell(file);
  if (size < 0 || std::fseek(file, 0, SEEK_SET) != 0) return LastError();
  if (size > INT32_MAX) {
    return absl::InvalidArgumentError("the file is larger than 2 GiB");
  }
  std::string bytes(size, '\0');
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file));
  if (std::ferror(file) != 0) return LastError();
  return bytes;
}

}  // namespace tileray
