// What one parse of one frame sees.

#ifndef COORDINATOR_RUN_FRAME_FILES_H_
#define COORDINATOR_RUN_FRAME_FILES_H_

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "coordinator/language/files/scene_files.h"
#include "coordinator/run/file_view.h"
#include "coordinator/run/pending_files.h"

namespace tileray {

class FrameFiles final : public SceneFiles {
 public:
  // In its turn, a parse waits for the files of earlier frames. Ahead of it, it
  // only notes that it was too early.
  FrameFiles(FileView& view, PendingFiles& pending, size_t frame, bool in_turn)
      : view_(view), pending_(pending), frame_(frame), in_turn_(in_turn) {}

  void BeforeLookUp(std::string_view name) override;
  bool IsFile(const std::string& path, Need need) override {
    return view_.IsFile(path, need, frame_);
  }
  std::vector<std::string> NamesLike(const std::string& folder,
                                     const std::string& name) override {
    return view_.NamesLike(folder, name);
  }
  absl::StatusOr<FilePtr> Open(const std::string& path) override {
    return view_.Open(path, frame_);
  }
  absl::Status BeforeWrite(const std::string& path, bool appends) override;
  double Now() override;

  // Once the parser has closed its files, whether it failed or not.
  absl::Status EndWrites();
  bool was_too_early() const { return was_too_early_; }

 private:
  FileView& view_;
  PendingFiles& pending_;
  const size_t frame_;
  const bool in_turn_;
  bool was_too_early_ = false;
  std::set<std::string> written_;
  uint64_t times_told_ = 0;
};

}  // namespace tileray

#endif  // COORDINATOR_RUN_FRAME_FILES_H_
