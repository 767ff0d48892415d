#ifndef COORDINATOR_CLUSTER_REMOTE_SSH_BUNDLE_H_
#define COORDINATOR_CLUSTER_REMOTE_SSH_BUNDLE_H_

#include <filesystem>
#include <map>
#include <mutex>
#include <string>

#include "absl/status/statusor.h"

namespace tileray {

// A worker with its tracers and every library that it needs, glibc and its
// loader included, laid out as in the tarball. Thread-safe.
class Bundle {
 public:
  // By their names in the bundle.
  using Files = std::map<std::string, std::filesystem::path>;

  // For a CPU as `uname -m` names it. It lasts as long as the process.
  static absl::StatusOr<const Bundle*> For(const std::string& cpu);

  // A hash of all the rest.
  const std::string& name() const { return name_; }
  // "NAME:SIZE NAME:SIZE ...".
  const std::string& index() const { return index_; }
  // The files, end to end.
  const std::string& plain() const { return plain_; }
  const std::string& gzipped() const;

 private:
  absl::Status Read(const Files& files);

  std::string name_;
  std::string index_;
  std::string plain_;
  mutable std::once_flag compressed_;
  mutable std::string gzipped_;
};

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_REMOTE_SSH_BUNDLE_H_
