#include "coordinator/output/spool.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <sstream>
#include <utility>

#include "absl/strings/str_format.h"

namespace tileray {
namespace {

constexpr size_t kSpoolWriteBytes = 256 << 10;
// Below this, reserving blocks costs more than it saves.
constexpr uint64_t kReserveFromBytes = 16 << 20;

// Joins pieces that follow each other in the file.
class JoinedWriter {
 public:
  explicit JoinedWriter(const File& file) : file_(file) {}

  void WriteAt(uint64_t offset, std::string_view bytes) {
    if (offset != start_ + run_.size() || run_.size() >= kSpoolWriteBytes) {
      EndRun();
      start_ = offset;
    }
    run_ += bytes;
  }
  absl::Status Finish() {
    EndRun();
    return status_;
  }

 private:
  void EndRun() {
    if (status_.ok()) status_ = file_.WriteAt(start_, run_);
    run_.clear();
  }

  const File& file_;
  uint64_t start_ = 0;
  std::string run_;
  absl::Status status_;
};

}  // namespace

std::string PpmHeader(uint32_t width, uint32_t height, int channels, int bits) {
  return absl::StrFormat("P%d\n%d %d\n%d\n", channels == 1 ? 5 : 6, width,
                         height, (1 << bits) - 1);
}

std::optional<RenderSettings> Spool::LayoutOf(const File& file) {
  constexpr uint64_t kMostHeaderBytes = 32;
  std::string start(std::min(file.Size(), kMostHeaderBytes), '\0');
  if (!file.ReadAt(0, start).ok()) return std::nullopt;
  RenderSettings settings;
  std::string magic;
  std::istringstream(start) >> magic >> settings.width >> settings.height;
  if (std::min(settings.width, settings.height) == 0 ||
      std::max(settings.width, settings.height) > kMaxPictureSide) {
    return std::nullopt;
  }
  // No two layouts have pixels of one size under one header.
  for (const SampleType type : {SampleType::k8Bit, SampleType::k16Bit,
                                SampleType::kFloat, SampleType::kDepth}) {
    for (const uint32_t alpha : {0, 1}) {
      settings.sample_type = type;
      settings.alpha = alpha;
      const Spool spool(File(), settings);
      if (start.starts_with(spool.header_) &&
          file.Size() == spool.OffsetOf(0, settings.height)) {
        return settings;
      }
    }
  }
  return std::nullopt;
}

Spool::Spool(File file, const RenderSettings& settings)
    : file_(std::move(file)),
      settings_(settings),
      header_(PpmHeader(settings.width, settings.height, 3,
                        settings.sample_type == SampleType::k8Bit ? 8 : 16)) {}

absl::Status Spool::Reserve(uint64_t more_bytes) {
  const int descriptor = file_.descriptor();
  const uint64_t size = OffsetOf(0, settings_.height);
  struct stat facts = {};
  struct statvfs disk = {};
  if (fstat(descriptor, &facts) == 0 && fstatvfs(descriptor, &disk) == 0 &&
      disk.f_blocks != 0) {
    const uint64_t room = disk.f_bavail * disk.f_frsize + facts.st_blocks * 512;
    if (size + more_bytes > room) {
      errno = ENOSPC;
      return absl::ResourceExhaustedError(
          absl::StrFormat("%s (it needs %.1f MB, and %.1f MB are free)",
                          file_.Error("write").message(),
                          (size + more_bytes) / 1e6, room / 1e6));
    }
  }
  if (ftruncate(descriptor, size) != 0 ||
      (size >= kReserveFromBytes && fallocate(descriptor, 0, 0, size) != 0 &&
       errno != EOPNOTSUPP)) {
    return file_.Error("write");
  }
  return file_.WriteAt(0, header_);
}

bool Spool::FitsSettings() const {
  std::string header(header_.size(), '\0');
  return file_.Size() == OffsetOf(0, settings_.height) &&
         file_.ReadAt(0, header).ok() && header == header_;
}

void Spool::Add(const Rect& tile, std::string_view pixels) {
  if (waiting_.empty()) {
    // Address space only; growing would copy, and touch twice the memory.
    waiting_pixels_.reserve(
        std::min(OffsetOf(0, settings_.height), kReserveFromBytes));
  }
  waiting_.push_back({tile, waiting_pixels_.size()});
  waiting_pixels_ += pixels;
}

absl::Status Spool::Flush() {
  std::ranges::sort(waiting_, {}, [](const WaitingTile& tile) {
    return std::pair(tile.area.top, tile.area.left);
  });
  const std::string_view pixels = waiting_pixels_;
  JoinedWriter writer(file_);
  std::vector<WaitingTile> in_row;  // From left to right.
  auto next = waiting_.begin();
  for (uint32_t y = 0; next != waiting_.end() || !in_row.empty(); ++y) {
    if (in_row.empty()) y = next->area.top;
    for (; next != waiting_.end() && next->area.top == y; ++next) {
      const auto left = [](const WaitingTile& tile) { return tile.area.left; };
      in_row.insert(std::ranges::upper_bound(in_row, left(*next), {}, left),
                    *next);
    }
    for (WaitingTile& tile : in_row) {
      const size_t row_bytes = tile.area.width * settings_.BytesPerPixel();
      writer.WriteAt(OffsetOf(tile.area.left, y),
                     pixels.substr(tile.start, row_bytes));
      tile.start += row_bytes;
    }
    std::erase_if(in_row, [&](const WaitingTile& tile) {
      return tile.area.top + tile.area.height == y + 1;
    });
  }
  waiting_.clear();
  waiting_pixels_.clear();
  return writer.Finish();
}

absl::Status Spool::Read(const Rect& area, std::span<char> pixels) const {
  if (area.width == settings_.width) {
    return file_.ReadAt(OffsetOf(0, area.top), pixels);
  }
  const size_t row_bytes = area.width * settings_.BytesPerPixel();
  absl::Status status;
  for (uint32_t row = 0; row < area.height && status.ok(); ++row) {
    status = file_.ReadAt(OffsetOf(area.left, area.top + row),
                          pixels.subspan(row * row_bytes, row_bytes));
  }
  return status;
}

absl::StatusOr<std::vector<JournalTile>> Spool::Sound(
    std::span<const JournalTile> tiles) const {
  std::vector<JournalTile> sound;
  std::string pixels;
  for (const JournalTile& tile : tiles) {
    const Rect& area = tile.area;
    if (area.Area() == 0 ||
        uint64_t{area.left} + area.width > settings_.width ||
        uint64_t{area.top} + area.height > settings_.height) {
      continue;
    }
    pixels.resize(area.Area() * settings_.BytesPerPixel());
    if (absl::Status status = Read(area, pixels); !status.ok()) return status;
    if (Checksum(pixels) == tile.checksum) sound.push_back(tile);
  }
  return sound;
}

uint64_t Spool::OffsetOf(uint32_t x, uint32_t y) const {
  return header_.size() +
         (uint64_t{y} * settings_.width + x) * settings_.BytesPerPixel();
}

}  // namespace tileray
