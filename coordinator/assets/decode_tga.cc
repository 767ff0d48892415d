// Targa files: indexed, true colour or grey, and perhaps packed in runs.

#include <array>
#include <vector>

#include "coordinator/assets/decoders.h"

namespace tileray {
namespace {

constexpr size_t kHeaderSize = 18;
constexpr uint32_t kIndexed = 1;
constexpr uint32_t kTrueColor = 2;
constexpr uint32_t kGrey = 3;
constexpr uint32_t kPacked = 8;
// Like POV-Ray, this ignores the bit beside it, for right to left.
constexpr uint32_t kTopToBottom = 0x20;

size_t BytesOf(uint32_t bits) { return (bits + 7) / 8; }

// `bytes` hold blue, green, red and perhaps alpha; or five bits of each colour.
std::array<uint8_t, 4> ColorOf(FileBytes bytes) {
  if (bytes.size() > 2) {
    return {bytes[2], bytes[1], bytes[0],
            bytes.size() == 4 ? bytes[3] : uint8_t{255}};
  }
  const auto part = [packed = LittleEndian(bytes, 0, 2)](int shift) -> uint8_t {
    return (packed >> shift & 31) * 255 / 31;
  };
  return {part(10), part(5), part(0), 255};
}

// Shorter than `size` if the file ends early. Runs may cross the ends of rows.
std::vector<uint8_t> UnpackRuns(FileBytes rest, size_t pixel_size,
                                size_t size) {
  std::vector<uint8_t> bytes;
  while (bytes.size() < size && !rest.empty()) {
    const size_t count = rest[0] % 128 + 1;
    const bool is_run = rest[0] >= 128;
    const size_t length = (is_run ? 1 : count) * pixel_size;
    const FileBytes stored = rest.subspan(1, std::min(length, rest.size() - 1));
    for (size_t i = is_run && stored.size() == length ? count : 1; i > 0; --i) {
      bytes.insert(bytes.end(), stored.begin(), stored.end());
    }
    rest = rest.subspan(1 + stored.size());
  }
  return bytes;
}

struct TgaHeader {
  explicit TgaHeader(FileBytes file)
      : has_palette(LittleEndian(file, 1, 1)),
        kind(LittleEndian(file, 2, 1) & ~kPacked),
        is_packed((LittleEndian(file, 2, 1) & kPacked) != 0),
        first_index(LittleEndian(file, 3, 2)),
        color_count(has_palette != 0 ? LittleEndian(file, 5, 2) : 0),
        color_size(BytesOf(LittleEndian(file, 7, 1))),
        pixel_size(BytesOf(LittleEndian(file, 16, 1))),
        order(LittleEndian(file, 17, 1)),
        palette_start(kHeaderSize + LittleEndian(file, 0, 1)),
        pixels_start(palette_start + color_count * color_size) {}

  // The format has no signature, so this is what tells it from other files.
  bool IsPlausible() const {
    const auto is_color = [](size_t size) { return size >= 2 && size <= 4; };
    const bool is_small = pixel_size == 1 || pixel_size == 2;
    if (has_palette > 1) return false;
    if (kind == kIndexed) {
      return is_small && color_count > 0 && is_color(color_size);
    }
    return kind == kTrueColor ? is_color(pixel_size)
                              : kind == kGrey && is_small;
  }

  uint32_t has_palette;
  uint32_t kind;
  bool is_packed;
  size_t first_index;
  size_t color_count;
  size_t color_size;
  size_t pixel_size;
  uint32_t order;
  size_t palette_start;
  size_t pixels_start;
};

std::vector<std::array<uint8_t, 4>> ReadPalette(FileBytes file,
                                                const TgaHeader& header) {
  std::vector<std::array<uint8_t, 4>> palette(header.first_index,
                                              {0, 0, 0, 255});
  for (size_t i = 0; i < header.color_count; ++i) {
    palette.push_back(ColorOf(file.subspan(
        header.palette_start + i * header.color_size, header.color_size)));
  }
  return palette;
}

}  // namespace

absl::StatusOr<Raster> DecodeTga(FileBytes file) {
  const TgaHeader header(file);
  if (!header.IsPlausible()) {
    return absl::InvalidArgumentError(
        "it is damaged, or in no known image format");
  }
  if (header.pixels_start > file.size()) return EndsEarly();
  const size_t pixel_size = header.pixel_size;
  const bool is_indexed = header.kind == kIndexed;
  // Grey, and indices of one byte, are kept as they are.
  const bool is_plain = header.kind == kGrey || pixel_size == 1;
  const bool has_alpha = (is_indexed ? header.color_size : pixel_size) == 4;
  Raster raster = {.width = LittleEndian(file, 12, 2),
                   .height = LittleEndian(file, 14, 2),
                   .channels = is_plain    ? static_cast<uint32_t>(pixel_size)
                               : has_alpha ? 4U
                                           : 3U};
  if (absl::Status size = raster.CheckSize(); !size.ok()) return size;

  const size_t size = size_t{raster.width} * raster.height * pixel_size;
  FileBytes pixels = file.subspan(header.pixels_start);
  std::vector<uint8_t> unpacked;
  if (header.is_packed)
    pixels = unpacked = UnpackRuns(pixels, pixel_size, size);
  if (pixels.size() < size) return EndsEarly();
  std::vector<std::array<uint8_t, 4>> palette;
  if (is_indexed) palette = ReadPalette(file, header);
  if (is_indexed && is_plain) {
    raster.palette = palette;
    raster.palette.resize(std::min<size_t>(palette.size(), 256));
    raster.palette_has_alpha = has_alpha;
  }
  palette.resize(is_indexed ? 1 << 16 : 0, {0, 0, 0, 255});

  if (absl::Status room = raster.Allocate<uint8_t>(); !room.ok()) return room;
  uint8_t* sample = raster.Data<uint8_t>();
  for (size_t y = 0; y < raster.height; ++y) {
    const size_t row =
        (header.order & kTopToBottom) != 0 ? y : raster.height - 1 - y;
    for (size_t x = 0; x < raster.width; ++x) {
      const FileBytes pixel =
          pixels.subspan((row * raster.width + x) * pixel_size, pixel_size);
      const std::array<uint8_t, 4> parts =
          is_plain     ? std::array<uint8_t, 4>{pixel.front(), pixel.back()}
          : is_indexed ? palette[LittleEndian(pixel, 0, 2)]
                       : ColorOf(pixel);
      for (size_t i = 0; i < raster.channels; ++i) *sample++ = parts[i];
    }
  }
  return raster;
}

}  // namespace tileray
