// Windows and OS/2 bitmaps.

#include <array>
#include <bit>
#include <cstdlib>
#include <vector>

#include "coordinator/assets/decoders.h"

namespace tileray {
namespace {

constexpr size_t kFileHeaderSize = 14;
constexpr size_t kMasksStart = 54;

enum Compression : uint32_t {
  kNone = 0,
  kRuns8 = 1,
  kRuns4 = 2,
  kMasks = 3,
  kMasksWithAlpha = 6,
};

struct BmpHeader {
  explicit BmpHeader(FileBytes file)
      : pixels_start(LittleEndian(file, 10, 4)),
        info_size(LittleEndian(file, kFileHeaderSize, 4)),
        is_os2(info_size == 12),
        width(LittleEndian(file, 18, is_os2 ? 2 : 4)),
        height(static_cast<int32_t>(is_os2 ? LittleEndian(file, 20, 2)
                                           : LittleEndian(file, 22, 4))),
        bits(LittleEndian(file, is_os2 ? 24 : 28, 2)),
        compression(info_size < 20 ? kNone : LittleEndian(file, 30, 4)) {}

  bool IsKnown() const {
    switch (compression) {
      case kNone:
        return bits == 24 || (std::has_single_bit(bits) && bits <= 32);
      case kRuns8:
        return bits == 8;
      case kRuns4:
        return bits == 4;
      case kMasks:
      case kMasksWithAlpha:
        return bits == 16 || bits == 32;
      default:
        return false;
    }
  }
  // Counted from the top.
  size_t RowOf(size_t stored_row) const {
    return height < 0 ? stored_row : height - 1 - stored_row;
  }

  size_t pixels_start;
  size_t info_size;
  bool is_os2;
  uint32_t width;
  int64_t height;  // Negative if the top row comes first.
  uint32_t bits;
  uint32_t compression;
};

// The `position`th index of `bytes`. The highest bits come first.
uint8_t IndexAt(const uint8_t* bytes, size_t position, uint32_t bits) {
  const size_t bit = position * bits;
  return bytes[bit / 8] >> (8 - bits - bit % 8) & ((1U << bits) - 1);
}

std::vector<std::array<uint8_t, 4>> ReadPalette(FileBytes file,
                                                const BmpHeader& header) {
  const size_t entry_size = header.is_os2 ? 3 : 4;
  std::vector<std::array<uint8_t, 4>> palette;
  for (size_t at = kFileHeaderSize + header.info_size;
       at + entry_size <= header.pixels_start && palette.size() < 256;
       at += entry_size) {
    palette.push_back({file[at + 2], file[at + 1], file[at], 255});
  }
  return palette;
}

// Where red, green, blue and alpha are in a pixel.
std::array<uint32_t, 4> ReadMasks(FileBytes file, const BmpHeader& header) {
  if (header.compression == kNone) {
    if (header.bits == 16) return {0x7C00, 0x3E0, 0x1F, 0};
    return {0xFF0000, 0xFF00, 0xFF, header.bits == 32 ? 0xFF000000 : 0};
  }
  const auto mask = [&](size_t i) {
    return LittleEndian(file, kMasksStart + 4 * i, 4);
  };
  const bool has_alpha =
      header.compression == kMasksWithAlpha || header.info_size >= 56;
  return {mask(0), mask(1), mask(2), has_alpha ? mask(3) : 0};
}

uint8_t PartOf(uint32_t pixel, uint32_t mask) {
  if (mask == 0) return 0;
  const int shift = std::countr_zero(mask);
  const uint64_t part = (pixel & mask) >> shift;
  const uint64_t full = mask >> shift;
  return full == 255 ? part : (part * 255 + full / 2) / full;
}

absl::Status UnpackRuns(FileBytes rest, const BmpHeader& header,
                        Raster& raster) {
  const uint32_t bits = header.bits;
  size_t x = 0;
  for (size_t y = 0; y < raster.height;) {
    std::array<uint8_t, 2> pair;
    if (TakeBytes(rest, pair.data(), 2) != 2) return EndsEarly();
    const auto [run, code] = pair;
    uint8_t* row = raster.Data<uint8_t>() + header.RowOf(y) * raster.width;
    if (run != 0) {
      for (size_t i = 0; i < run && x < raster.width; ++i) {
        row[x++] = IndexAt(&pair[1], i % (8 / bits), bits);
      }
    } else if (code == 0) {  // The end of a row.
      x = 0;
      ++y;
    } else if (code == 1) {  // The end of the picture.
      break;
    } else if (code == 2) {  // A jump.
      if (TakeBytes(rest, pair.data(), 2) != 2) return EndsEarly();
      x += pair[0];
      y += pair[1];
    } else {
      const size_t size = size_t{(code * bits + 15) / 16} * 2;
      if (size > rest.size()) return EndsEarly();
      for (size_t i = 0; i < code && x < raster.width; ++i) {
        row[x++] = IndexAt(rest.data(), i, bits);
      }
      rest = rest.subspan(size);
    }
  }
  return absl::OkStatus();
}

void ReadRow(const uint8_t* stored, uint32_t bits,
             const std::array<uint32_t, 4>& masks, const Raster& raster,
             uint8_t* sample) {
  for (size_t x = 0; x < raster.width; ++x) {
    if (bits <= 8) {
      *sample++ = IndexAt(stored, x, bits);
      continue;
    }
    uint32_t pixel = 0;
    for (uint32_t bit = 0; bit < bits; bit += 8) {
      pixel |= uint32_t{*stored++} << bit;
    }
    for (size_t i = 0; i < raster.channels; ++i) {
      *sample++ = PartOf(pixel, masks[i]);
    }
  }
}

// Many programs leave the fourth byte zero.
void MakeOpaqueIfAllClear(std::vector<uint8_t>& rgba) {
  for (size_t at = 3; at < rgba.size(); at += 4) {
    if (rgba[at] != 0) return;
  }
  for (size_t at = 3; at < rgba.size(); at += 4) rgba[at] = 255;
}

}  // namespace

absl::StatusOr<Raster> DecodeBmp(FileBytes file) {
  const BmpHeader header(file);
  if (header.pixels_start >= file.size()) return EndsEarly();
  const bool is_indexed = header.bits <= 8;
  const std::array<uint32_t, 4> masks = ReadMasks(file, header);
  Raster raster = {.width = header.width,
                   .height = static_cast<uint32_t>(std::abs(header.height)),
                   .channels = is_indexed      ? 1U
                               : masks[3] != 0 ? 4U
                                               : 3U};
  // With more bits, a palette is only advice for small displays.
  if (is_indexed) raster.palette = ReadPalette(file, header);
  if (!header.IsKnown() || (is_indexed && raster.palette.empty())) {
    return absl::InvalidArgumentError("it is no BMP picture of a known kind");
  }
  if (absl::Status size = raster.CheckSize(); !size.ok()) return size;

  const FileBytes pixels = file.subspan(header.pixels_start);
  const bool has_runs =
      header.compression == kRuns8 || header.compression == kRuns4;
  const size_t row_bits = size_t{raster.width} * header.bits;
  const size_t row_size = (row_bits + 31) / 32 * 4;
  // The last row's padding may be missing.
  if (!has_runs &&
      pixels.size() < row_size * (raster.height - 1) + (row_bits + 7) / 8) {
    return EndsEarly();
  }
  absl::Status status = raster.Allocate<uint8_t>();
  if (status.ok() && has_runs) status = UnpackRuns(pixels, header, raster);
  if (!status.ok()) return status;
  for (size_t y = 0; y < raster.height && !has_runs; ++y) {
    ReadRow(&pixels[y * row_size], header.bits, masks, raster,
            raster.Data<uint8_t>() +
                header.RowOf(y) * raster.width * raster.channels);
  }
  if (raster.channels == 4) {
    MakeOpaqueIfAllClear(std::get<std::vector<uint8_t>>(raster.samples));
  }
  return raster;
}

}  // namespace tileray
