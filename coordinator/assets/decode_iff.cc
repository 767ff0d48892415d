// The Amiga's interleaved bitmaps: with a palette, hold-and-modify, or 24-bit.

#include <cstring>
#include <vector>

#include "coordinator/assets/decoders.h"

namespace tileray {
namespace {

FileBytes FindChunk(FileBytes file, const char* name) {
  for (size_t at = 12; at + 8 <= file.size();) {
    const size_t size =
        std::min<size_t>(BigEndian(file, at + 4, 4), file.size() - at - 8);
    if (std::memcmp(&file[at], name, 4) == 0) return file.subspan(at + 8, size);
    at += 8 + size + size % 2;
  }
  return {};
}

std::vector<uint8_t> UnpackRuns(FileBytes packed) {
  std::vector<uint8_t> bytes;
  for (size_t at = 0; at + 1 < packed.size();) {
    const size_t code = packed[at++];
    if (code < 128) {
      const FileBytes run =
          packed.subspan(at, std::min(code + 1, packed.size() - at));
      bytes.insert(bytes.end(), run.begin(), run.end());
      at += run.size();
    } else if (code > 128) {
      bytes.insert(bytes.end(), 257 - code, packed[at++]);
    }
  }
  return bytes;
}

// The top two bits say which channel the rest replace, if any.
void HoldAndModify(uint32_t code, uint32_t planes, const Raster& raster,
                   std::array<uint8_t, 4>& color) {
  const uint32_t largest = (1U << (planes - 2)) - 1;
  const uint32_t value = code & largest;
  constexpr int kChannelOf[] = {0, 2, 0, 1};
  if (code > largest) {
    color[kChannelOf[code >> (planes - 2)]] = value * 255 / largest;
  } else if (value < raster.palette.size()) {
    color = raster.palette[value];
  }
}

}  // namespace

absl::StatusOr<Raster> DecodeIff(FileBytes file) {
  const FileBytes header = FindChunk(file, "BMHD");
  const FileBytes colors = FindChunk(file, "CMAP");
  const uint32_t planes = BigEndian(header, 8, 1);
  const bool is_ham = (BigEndian(FindChunk(file, "CAMG"), 0, 4) & 0x800) != 0 &&
                      planes > 2 && planes <= 8;
  if (planes != 24 && (planes < 1 || planes > 8 || colors.size() < 3)) {
    return absl::InvalidArgumentError("it is no ILBM picture of a known kind");
  }
  Raster raster = {.width = BigEndian(header, 0, 2),
                   .height = BigEndian(header, 2, 2),
                   .channels = planes == 24 || is_ham ? 3U : 1U};
  for (size_t at = 0; at + 3 <= colors.size() && at < 3 * 256; at += 3) {
    raster.palette.push_back({colors[at], colors[at + 1], colors[at + 2], 255});
  }

  FileBytes body = FindChunk(file, "BODY");
  std::vector<uint8_t> unpacked;
  if (BigEndian(header, 10, 1) != 0) body = unpacked = UnpackRuns(body);
  const size_t plane_size = size_t{(raster.width + 15) / 16} * 2;
  const bool has_mask = BigEndian(header, 9, 1) == 1;
  const size_t row_size = plane_size * (planes + (has_mask ? 1 : 0));
  if (body.size() < row_size * raster.height) return EndsEarly();
  if (absl::Status room = raster.Allocate<uint8_t>(); !room.ok()) return room;

  uint8_t* sample = raster.Data<uint8_t>();
  for (size_t y = 0; y < raster.height; ++y) {
    std::array<uint8_t, 4> color = {};
    for (size_t x = 0; x < raster.width; ++x) {
      uint32_t code = 0;
      for (uint32_t plane = 0; plane < planes; ++plane) {
        const uint8_t bits = body[y * row_size + plane * plane_size + x / 8];
        code |= (bits >> (7 - x % 8) & 1U) << plane;
      }
      if (is_ham) HoldAndModify(code, planes, raster, color);
      for (uint32_t channel = 0; channel < raster.channels; ++channel) {
        *sample++ = is_ham ? color[channel] : code >> (8 * channel);
      }
    }
  }
  if (raster.channels == 3) raster.palette.clear();
  return raster;
}

}  // namespace tileray
