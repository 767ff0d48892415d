// A folder for one test's files.

#ifndef TESTS_SUPPORT_SCRATCH_FOLDER_H_
#define TESTS_SUPPORT_SCRATCH_FOLDER_H_

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <string>
#include <string_view>

#include "gtest/gtest.h"

namespace tileray {

// Removed, with all that it holds, when the test ends.
class ScratchFolder {
 public:
  ScratchFolder() : path_(testing::TempDir() + "tileray-test-XXXXXX") {
    EXPECT_NE(mkdtemp(path_.data()), nullptr);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code error;
    std::filesystem::remove_all(path_, error);
  }

  const std::string& path() const { return path_; }
  std::string operator/(const std::string& name) const {
    return path_ + "/" + name;
  }

  // Makes any folders on the way, and returns the file's path.
  std::string Write(const std::string& name, std::string_view bytes) const {
    const std::filesystem::path file = *this / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
  }
  // Empty if there is no such file.
  std::string Read(const std::string& name) const {
    const std::ifstream file(*this / name, std::ios::binary);
    return (std::ostringstream() << file.rdbuf()).str();
  }
  std::set<std::string> List(const std::string& subfolder = "") const {
    std::set<std::string> names;
    std::error_code error;
    for (const auto& entry :
         std::filesystem::directory_iterator(*this / subfolder, error)) {
      names.insert(entry.path().filename());
    }
    return names;
  }

 private:
  std::string path_;
};

}  // namespace tileray

#endif  // TESTS_SUPPORT_SCRATCH_FOLDER_H_
