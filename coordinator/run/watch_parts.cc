#include "coordinator/run/watch_parts.h"

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/system/machine.h"
#include "coordinator/language/files/scene_files.h"

namespace tileray {
namespace {

absl::Status Overtaken() { return absl::CancelledError("a file was saved"); }

class WatchedFiles final : public SceneFiles {
 public:
  WatchedFiles(SceneFiles& files, const WatchParts& watch)
      : files_(files), watch_(watch) {}

  void BeforeLookUp(std::string_view name) override {
    files_.BeforeLookUp(name);
  }
  bool IsFile(const std::string& path, Need need) override {
    watch_.files.Watch(path, SteadySeconds());
    return files_.IsFile(path, need);
  }
  std::vector<std::string> NamesLike(const std::string& folder,
                                     const std::string& name) override {
    watch_.files.WatchNamesLike(folder, name);
    return files_.NamesLike(folder, name);
  }
  absl::StatusOr<FilePtr> Open(const std::string& path) override {
    if (watch_.overtaken.stop_requested()) return Overtaken();
    watch_.files.Watch(path, SteadySeconds());
    return files_.Open(path);
  }
  absl::Status BeforeWrite(const std::string& path, bool appends) override {
    return files_.BeforeWrite(path, appends);
  }
  double Now() override { return files_.Now(); }

 private:
  SceneFiles& files_;
  const WatchParts& watch_;
};

}  // namespace

absl::StatusOr<ParsedScene> ParseUnderWatch(ParseOptions options,
                                            const WatchParts* watch) {
  if (watch == nullptr) return ParseScene(options);
  WatchedFiles files(*options.files, *watch);
  options.files = &files;
  options.rasters = &watch->rasters;
  options.on_long_parse = [watch, next = std::move(options.on_long_parse)](
                              const std::string& where) {
    if (watch->overtaken.stop_requested()) return Overtaken();
    return next ? next(where) : absl::OkStatus();
  };
  return ParseScene(options);
}

}  // namespace tileray
