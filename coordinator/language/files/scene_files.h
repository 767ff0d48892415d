// All that a parse sees of the world outside: files, and the time.

#ifndef COORDINATOR_LANGUAGE_FILES_SCENE_FILES_H_
#define COORDINATOR_LANGUAGE_FILES_SCENE_FILES_H_

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace tileray {

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using FilePtr = std::unique_ptr<std::FILE, FileCloser>;

// For one parse, on its thread. This class shows the disk as it is; a run puts
// its own view in its place. Errors give the cause, and leave the path to the
// caller.
class SceneFiles {
 public:
  // Whether the scene fails without the file, or only asks if it is there.
  enum class Need : uint8_t { kOptional, kRequired };

  virtual ~SceneFiles() = default;

  // With a name as the scene has it, before it is looked for.
  virtual void BeforeLookUp(std::string_view /*name*/) {}
  virtual bool IsFile(const std::string& path, Need need);
  // The entries of `folder` whose FoldedName() is that of `name`.
  virtual std::vector<std::string> NamesLike(const std::string& folder,
                                             const std::string& name);
  virtual absl::StatusOr<FilePtr> Open(const std::string& path);
  // Each time that #fopen is about to write it.
  virtual absl::Status BeforeWrite(const std::string& /*path*/,
                                   bool /*appends*/) {
    return absl::OkStatus();
  }
  // In days since 2000 began.
  virtual double Now();

  // Up to 2 GiB.
  absl::StatusOr<std::string> Read(const std::string& path);
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_FILES_SCENE_FILES_H_
