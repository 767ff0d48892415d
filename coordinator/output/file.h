// An open file whose errors name it.

#ifndef COORDINATOR_OUTPUT_FILE_H_
#define COORDINATOR_OUTPUT_FILE_H_

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace tileray {

class File {
 public:
  // `flags` are those of open(2). Errors speak of `name`, or else of the path.
  static absl::StatusOr<File> Open(const std::string& path, int flags,
                                   mode_t mode = 0666,
                                   const std::string& name = "");
  // In the temporary folder, and gone when closed.
  static absl::StatusOr<File> OpenNameless();
  static File StandardOutput();

  File() = default;
  File(int descriptor, std::string name)
      : descriptor_(descriptor), name_(std::move(name)) {}
  File(File&& other) noexcept { *this = std::move(other); }
  File& operator=(File&& other) noexcept;
  ~File();

  bool is_open() const { return descriptor_ >= 0; }
  int descriptor() const { return descriptor_; }
  uint64_t Size() const;
  // False once it has been renamed or removed.
  bool HasName(const std::string& path) const;

  absl::Status Write(std::string_view bytes) const;
  absl::Status WriteAt(uint64_t offset, std::string_view bytes) const;
  absl::Status ReadAt(uint64_t offset, std::span<char> bytes) const;
  absl::StatusOr<std::string> ReadAll() const;
  absl::Status Sync() const;

  // From errno: "cannot `verb` NAME: why".
  absl::Status Error(const char* verb) const;

 private:
  int descriptor_ = -1;
  std::string name_;
};

// From errno.
absl::Status FileError(const char* verb, const std::string& name);

// A symbolic link is an error.
absl::StatusOr<std::string> ReadPlainFile(const std::string& path);
absl::Status WriteWholeFile(const std::string& path, std::string_view bytes);
// Whole or not at all, even in a power cut. A link is replaced, not followed.
absl::Status ReplaceFile(const std::string& path, std::string_view bytes);

inline std::string_view AsText(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// Appends the low `count` bytes of `value`.
inline void PutLittleEndian(uint64_t value, int count, std::string& bytes) {
  for (int i = 0; i < count; ++i) bytes += static_cast<char>(value >> (8 * i));
}
inline void PutBigEndian(uint64_t value, int count, std::string& bytes) {
  while (count-- > 0) bytes += static_cast<char>(value >> (8 * count));
}

}  // namespace tileray

#endif  // COORDINATOR_OUTPUT_FILE_H_
