// A picture's pixels on disk, so that memory does not grow with the picture.

#ifndef COORDINATOR_OUTPUT_SPOOL_H_
#define COORDINATOR_OUTPUT_SPOOL_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "common/scene/render_settings.h"
#include "coordinator/output/file.h"
#include "coordinator/output/journal.h"

namespace tileray {

// The header of a binary PPM file, or PGM for one channel.
std::string PpmHeader(uint32_t width, uint32_t height, int channels, int bits);

// A PPM header, then rows of pixels as tiles have them. With 8 or 16 bits and
// no alpha, that is the finished picture. Not thread-safe.
class Spool {
 public:
  // The size, sample type and alpha of the spool in `file`, if it is one.
  static std::optional<RenderSettings> LayoutOf(const File& file);

  // Keeps what `file` already holds.
  Spool(File file, const RenderSettings& settings);

  // Gives the file its size. Fails unless the disk has room for that, and for
  // `more_bytes`.
  absl::Status Reserve(uint64_t more_bytes);
  // Whether the file is already that of a picture with these settings.
  bool FitsSettings() const;

  // Tiles wait in memory, so that neighbours go out in one write.
  void Add(const Rect& tile, std::string_view pixels);
  size_t waiting_bytes() const { return waiting_pixels_.size(); }
  absl::Status Flush();

  // Sees only what was flushed.
  absl::Status Read(const Rect& area, std::span<char> pixels) const;

  // Those of `tiles` whose pixels have reached the file.
  absl::StatusOr<std::vector<JournalTile>> Sound(
      std::span<const JournalTile> tiles) const;

  const File& file() const { return file_; }
  const RenderSettings& settings() const { return settings_; }

 private:
  struct WaitingTile {
    Rect area;
    size_t start = 0;  // In waiting_pixels_.
  };

  uint64_t OffsetOf(uint32_t x, uint32_t y) const;

  File file_;
  RenderSettings settings_;
  std::string header_;
  std::vector<WaitingTile> waiting_;
  std::string waiting_pixels_;
};

}  // namespace tileray

#endif  // COORDINATOR_OUTPUT_SPOOL_H_
