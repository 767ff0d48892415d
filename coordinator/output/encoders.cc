#include "coordinator/output/encoders.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "common/module/on_demand.h"
#include "coordinator/output/blue_noise.h"
#include "coordinator/output_modules/exr_writer.h"

namespace tileray {
namespace {

constexpr size_t kWriteBytes = 256 << 10;

enum class RowOrder { kTopDown, kBottomUp };

// Writes `out`, then whatever `append(row, out)` makes of each row.
template <typename Append>
absl::Status WriteRows(PictureRows& rows, RowOrder order, std::string out,
                       const File& file, Append append) {
  std::string row(rows.RowBytes(), '\0');
  absl::Status status;
  for (uint32_t i = 0; i < rows.height() && status.ok(); ++i) {
    status =
        rows.Read(order == RowOrder::kTopDown ? i : rows.height() - 1 - i, row);
    append(row, out);
    if (out.size() >= kWriteBytes || i + 1 == rows.height()) {
      status.Update(file.Write(out));
      out.clear();
    }
  }
  return status;
}

void SwapRedAndBlue(std::string& row, size_t channels) {
  for (size_t i = 0; i < row.size(); i += channels)
    std::swap(row[i], row[i + 2]);
}

// A pixel to a line.
absl::Status EncodeTextPpm(PictureRows& rows, const File& file) {
  const size_t channels = rows.channels();
  const size_t sample_bytes = rows.PixelBytes() / channels;
  std::string header = PpmHeader(rows.width(), rows.height(), rows.channels(),
                                 rows.format().bits);
  header[1] = channels == 1 ? '2' : '3';
  return WriteRows(
      rows, RowOrder::kTopDown, header, file,
      [&](std::string& row, std::string& out) {
        for (size_t sample = 0; sample * sample_bytes < row.size(); ++sample) {
          unsigned level = 0;
          for (size_t i = 0; i < sample_bytes; ++i)
            level = level << 8 |
                    static_cast<uint8_t>(row[sample * sample_bytes + i]);
          absl::StrAppend(&out, level,
                          (sample + 1) % channels == 0 ? "\n" : " ");
        }
      });
}

absl::Status EncodePpm(PictureRows& rows, const File& file) {
  if (rows.format().as_text) return EncodeTextPpm(rows, file);
  return WriteRows(rows, RowOrder::kTopDown,
                   PpmHeader(rows.width(), rows.height(), rows.channels(),
                             rows.format().bits),
                   file,
                   [](std::string& row, std::string& out) { out += row; });
}

// Packets of up to 128 pixels: one that repeats, or several as they are.
void AppendTgaPackets(std::string_view row, size_t channels, std::string& out) {
  const auto repeats = [&](size_t x) {
    return (x + 2) * channels <= row.size() &&
           row.substr(x * channels, channels) ==
               row.substr((x + 1) * channels, channels);
  };
  while (!row.empty()) {
    const bool run = repeats(0);
    const size_t most = std::min<size_t>(128, row.size() / channels);
    size_t count = 1;
    while (count < most && (run ? repeats(count - 1) : !repeats(count)))
      ++count;
    out += static_cast<char>((run ? 0x80 : 0) | (count - 1));
    out += row.substr(0, (run ? 1 : count) * channels);
    row.remove_prefix(count * channels);
  }
}

absl::Status EncodeTga(PictureRows& rows, const File& file) {
  const bool packed = rows.format().type == FileType::kPackedTga;
  const size_t channels = rows.channels();
  constexpr int kTopDown = 0x20;
  std::string header(12, '\0');
  header[2] = packed ? 10 : 2;
  PutLittleEndian(rows.width(), 2, header);
  PutLittleEndian(rows.height(), 2, header);
  PutLittleEndian(8 * channels, 1, header);
  PutLittleEndian(kTopDown | 8 * (channels - 3), 1, header);
  return WriteRows(rows, RowOrder::kTopDown, header, file,
                   [&](std::string& row, std::string& out) {
                     SwapRedAndBlue(row, channels);
                     if (packed) return AppendTgaPackets(row, channels, out);
                     out += row;
                   });
}

absl::Status EncodeBmp(PictureRows& rows, const File& file) {
  constexpr uint64_t kHeaderBytes = 54;
  constexpr uint64_t kInfoBytes = 40;
  const size_t padding = -rows.RowBytes() % 4;
  const uint64_t pixel_bytes = (rows.RowBytes() + padding) * rows.height();
  std::string header = "BM";
  PutLittleEndian(kHeaderBytes + pixel_bytes, 8, header);
  PutLittleEndian(kHeaderBytes, 4, header);
  PutLittleEndian(kInfoBytes, 4, header);
  PutLittleEndian(rows.width(), 4, header);
  PutLittleEndian(rows.height(), 4, header);
  PutLittleEndian(1, 2, header);  // Planes.
  PutLittleEndian(8 * rows.channels(), 2, header);
  PutLittleEndian(0, 4, header);  // No compression.
  PutLittleEndian(pixel_bytes, 4, header);
  header.resize(kHeaderBytes);
  return WriteRows(rows, RowOrder::kBottomUp, header, file,
                   [&](std::string& row, std::string& out) {
                     SwapRedAndBlue(row, rows.channels());
                     out.append(row).append(padding, '\0');
                   });
}

// Three mantissas that share the exponent of the largest. `roundings`, which
// repeats along the row, is added to them before they are cut.
void AppendRgbe(const std::string& row, size_t pixel_bytes,
                std::span<const float> roundings, std::string& out) {
  std::array<float, 3> light;
  for (size_t i = 0; i < row.size(); i += pixel_bytes) {
    const float rounding = roundings[i / pixel_bytes % roundings.size()];
    std::memcpy(light.data(), &row[i], sizeof light);
    for (float& value : light)
      value = value > 1e-32F ? std::min(value, 1e38F) : 0;
    const float largest = std::ranges::max(light);
    int exponent = 0;
    std::frexp(largest, &exponent);
    const float scale = std::ldexp(256.0F, -exponent);
    for (const float value : light) {
      PutLittleEndian(std::min(value * scale + rounding, 255.0F), 1, out);
    }
    PutLittleEndian(largest > 0 ? exponent + 128 : 0, 1, out);
  }
}

absl::Status EncodeHdr(PictureRows& rows, const File& file) {
  static constexpr float kHalf = 0.5F;
  uint32_t y = 0;
  return WriteRows(
      rows, RowOrder::kTopDown,
      absl::StrFormat("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n",
                      rows.height(), rows.width()),
      file, [&](std::string& row, std::string& out) {
        AppendRgbe(
            row, rows.PixelBytes(),
            rows.format().dithered
                ? BlueNoise().subspan(y++ % kBlueNoiseSide * kBlueNoiseSide,
                                      kBlueNoiseSide)
                : std::span(&kHalf, 1),
            out);
      });
}

absl::Status EncodeExr(PictureRows& rows, const File& file) {
  const auto write =
      LoadOnDemand<decltype(TilerayWriteExr)>("exr-writer", "TilerayWriteExr");
  if (!write.ok()) return write.status();
  absl::Status status;
  const ExrPicture picture = {
      .width = rows.width(),
      .height = rows.height(),
      .alpha = rows.format().alpha,
      .is_depth = rows.depths().has_value(),
      .read_row =
          [&](uint32_t y, float* row) {
            status.Update(
                rows.Read(y, {reinterpret_cast<char*>(row), rows.RowBytes()}));
          },
      .write_at =
          [&](uint64_t offset, std::string_view bytes) {
            status.Update(file.WriteAt(offset, bytes));
          }};
  std::string error;
  if (!(*write)(picture, error)) status.Update(absl::InternalError(error));
  return status;
}

}  // namespace

uint64_t MostEncodedBytes(const PictureDescription& picture) {
  const PictureFormat& format = picture.format;
  const bool is_wide = format.bits > 8 || format.type == FileType::kExr;
  uint64_t pixel_bytes =
      uint64_t{(format.grey ? 1U : 3U) + (format.alpha ? 1U : 0U)}
      << (is_wide ? 1 : 0);
  if (format.type == FileType::kHdr ||
      (format.type == FileType::kExr && picture.settings.IsDepth())) {
    pixel_bytes = 4;
  }
  if (format.type == FileType::kJpeg && format.jpeg_quality <= 90) {
    pixel_bytes = 1;
  }
  if (format.as_text) pixel_bytes *= is_wide ? 3 : 4;
  // Padding, filter bytes and the heads of packets.
  const uint64_t row_bytes = picture.settings.width * pixel_bytes;
  return (row_bytes + row_bytes / 128 + 4) * picture.settings.height;
}

absl::Status EncodePicture(PictureRows& rows, const File& file, int threads) {
  switch (rows.format().type) {
    case FileType::kPng:
      return EncodePng(rows, file, threads);
    case FileType::kPpm:
      return EncodePpm(rows, file);
    case FileType::kTga:
    case FileType::kPackedTga:
      return EncodeTga(rows, file);
    case FileType::kBmp:
      return EncodeBmp(rows, file);
    case FileType::kJpeg:
      return EncodeJpeg(rows, file);
    case FileType::kExr:
      return EncodeExr(rows, file);
    case FileType::kHdr:
      return EncodeHdr(rows, file);
  }
}

}  // namespace tileray
