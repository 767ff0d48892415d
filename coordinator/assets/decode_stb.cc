// Targa, BMP and Radiance files.

#include <memory>
#include <vector>

#include "coordinator/assets/decoders.h"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_BMP
#define STBI_ONLY_HDR
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#include <stb/stb_image.h>

namespace tileray {
namespace {

template <typename T, typename Load>
absl::StatusOr<Raster> Decode(FileBytes file, int channels, const Load& load) {
  int width = 0;
  int height = 0;
  int own_channels = 0;
  const std::unique_ptr<T, decltype(&stbi_image_free)> samples(
      load(file.data(), file.size(), &width, &height, &own_channels, channels),
      stbi_image_free);
  if (samples == nullptr) {
    return absl::InvalidArgumentError(
        "it is damaged, or in no known image format");
  }
  Raster raster = {.width = static_cast<uint32_t>(width),
                   .height = static_cast<uint32_t>(height),
                   .channels = static_cast<uint32_t>(
                       channels != 0 ? channels : own_channels)};
  if (absl::Status size = raster.CheckSize(); !size.ok()) return size;
  raster.samples =
      std::vector<T>(samples.get(), samples.get() + raster.SampleCount());
  return raster;
}

absl::StatusOr<Raster> DecodeBytes(FileBytes file) {
  return Decode<uint8_t>(file, 0, stbi_load_from_memory);
}

absl::StatusOr<Raster> DecodeGrey(FileBytes file) {
  return Decode<uint8_t>(file, 1, stbi_load_from_memory);
}

// The library looks indices up, but scenes need them as they are. So it is
// given a palette in which each colour is its own index.
template <typename Unpack>
absl::StatusOr<Raster> DecodeIndexed(FileBytes file, size_t first, size_t count,
                                     size_t entry_size, bool has_alpha,
                                     const Unpack& unpack) {
  if (first + count * entry_size > file.size()) return EndsEarly();
  std::vector<uint8_t> patched(file.begin(), file.end());
  std::vector<std::array<uint8_t, 4>> palette(count);
  for (size_t i = 0; i < count; ++i) {
    uint8_t* entry = &patched[first + i * entry_size];
    palette[i] = {entry[2], entry[1], entry[0],
                  has_alpha ? entry[3] : uint8_t{255}};
    std::fill_n(entry, 3, i);
  }
  absl::StatusOr<Raster> raster = unpack(patched);
  if (raster.ok()) {
    raster->palette = std::move(palette);
    raster->palette_has_alpha = has_alpha;
  }
  return raster;
}

// The library reads no BMP that is packed in runs, so this unpacks one.
absl::StatusOr<Raster> DecodeBmpRuns(FileBytes file, size_t at, uint32_t bits) {
  Raster raster = {.width = LittleEndian(file, 18, 4),
                   .height = LittleEndian(file, 22, 4)};
  if (absl::Status room = raster.Allocate<uint8_t>(); !room.ok()) return room;
  const auto byte = [&](size_t index) { return LittleEndian(file, index, 1); };
  size_t x = 0;
  for (size_t y = 0; y < raster.height;) {
    if (at + 2 > file.size()) return EndsEarly();
    const auto paint = [&](size_t count, size_t first, size_t step) {
      uint8_t* row =
          raster.Data<uint8_t>() + (raster.height - 1 - y) * raster.width;
      for (size_t i = 0; i < count && x < raster.width; ++i) {
        const uint32_t packed = byte(first + step * (i * bits / 8));
        row[x++] = bits == 8 ? packed : i % 2 == 0 ? packed / 16 : packed % 16;
      }
    };
    const uint32_t run = byte(at);
    const uint32_t code = byte(at + 1);
    at += 2;
    if (run != 0) {
      paint(run, at - 1, 0);
    } else if (code == 0) {  // The end of a row.
      x = 0;
      ++y;
    } else if (code == 1) {  // The end of the picture.
      break;
    } else if (code == 2) {  // A jump.
      x += byte(at);
      y += byte(at + 1);
      at += 2;
    } else {
      paint(code, at, 1);
      at += size_t{(code * bits + 15) / 16} * 2;
    }
  }
  return raster;
}

// Of a Targa file. The library would make up those that are missing.
bool HoldsAllPixels(FileBytes file, size_t at, bool has_runs) {
  const size_t pixel_size = (LittleEndian(file, 16, 1) + 7) / 8;
  const size_t count =
      size_t{LittleEndian(file, 12, 2)} * LittleEndian(file, 14, 2);
  if (!has_runs) return at + count * pixel_size <= file.size();
  for (size_t done = 0; done < count;) {
    if (at >= file.size()) return false;
    const size_t run = file[at] % 128 + 1;
    at += 1 + (file[at] < 128 ? run : 1) * pixel_size;
    done += run;
  }
  return at <= file.size();
}

}  // namespace

absl::StatusOr<Raster> DecodeTga(FileBytes file) {
  constexpr size_t kHeaderSize = 18;
  const uint32_t type = LittleEndian(file, 2, 1);
  const size_t color_count = LittleEndian(file, 5, 2);
  const size_t entry_size = LittleEndian(file, 7, 1) / 8;
  const size_t first_color = kHeaderSize + LittleEndian(file, 0, 1);
  if ((type & ~8U) >= 1 && (type & ~8U) <= 3 &&
      !HoldsAllPixels(
          file,
          first_color + color_count * ((LittleEndian(file, 7, 1) + 7) / 8),
          type >= 8)) {
    return EndsEarly();
  }
  if ((type & ~8U) != 1 || color_count > 256 || entry_size < 3) {
    return DecodeBytes(file);
  }
  return DecodeIndexed(file, first_color, color_count, entry_size,
                       entry_size == 4, DecodeGrey);
}

absl::StatusOr<Raster> DecodeBmp(FileBytes file) {
  constexpr size_t kFileHeaderSize = 14;
  const size_t info_size = LittleEndian(file, kFileHeaderSize, 4);
  const bool is_os2 = info_size == 12;
  const size_t first_color = kFileHeaderSize + info_size;
  const size_t first_pixel = LittleEndian(file, 10, 4);
  if (first_pixel < first_color || LittleEndian(file, 2, 4) > file.size()) {
    return EndsEarly();
  }
  const uint32_t bits = LittleEndian(file, is_os2 ? 24 : 28, 2);
  const bool has_runs = !is_os2 && LittleEndian(file, 30, 4) != 0;
  if (bits > 8) return DecodeBytes(file);
  const size_t entry_size = is_os2 ? 3 : 4;
  const size_t count =
      std::min<size_t>((first_pixel - first_color) / entry_size, 256);
  return DecodeIndexed(file, first_color, count, entry_size,
                       /*has_alpha=*/false, [&](FileBytes patched) {
                         return has_runs
                                    ? DecodeBmpRuns(patched, first_pixel, bits)
                                    : DecodeGrey(patched);
                       });
}

absl::StatusOr<Raster> DecodeHdr(FileBytes file) {
  absl::StatusOr<Raster> raster =
      Decode<float>(file, 3, stbi_loadf_from_memory);
  if (raster.ok()) {
    raster->full_sample = 1;
    raster->gamma = GammaCurve();
  }
  return raster;
}

}  // namespace tileray
