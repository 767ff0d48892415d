#include "coordinator/assets/read_raster.h"

#include <string_view>
#include <vector>

#include "common/module/on_demand.h"
#include "coordinator/assets/decoders.h"

namespace tileray {
namespace {

absl::StatusOr<Raster> DecodeInModule(const char* module, FileBytes file) {
  const auto entry = LoadOnDemand<DecodeFunction*()>(module, "TilerayDecoder");
  if (!entry.ok()) return entry.status();
  return (*entry)()(file);
}
absl::StatusOr<Raster> DecodeExr(FileBytes file) {
  return DecodeInModule("exr-reader", file);
}
absl::StatusOr<Raster> DecodeTiff(FileBytes file) {
  return DecodeInModule("tiff-reader", file);
}

struct Decoder {
  std::string_view signature;
  ImageFormat format;
  DecodeFunction* decode;
};

// Targa has no signature, and so comes last.
constexpr Decoder kDecoders[] = {
    {"\x89PNG", ImageFormat::kPng, DecodePng},
    {"\xff\xd8", ImageFormat::kJpeg, DecodeJpeg},
    {"GIF8", ImageFormat::kGif, DecodeGif},
    {"BM", ImageFormat::kBmp, DecodeBmp},
    {"#?", ImageFormat::kHdr, DecodeHdr},
    {"v/1\x01", ImageFormat::kExr, DecodeExr},
    {"II", ImageFormat::kTiff, DecodeTiff},
    {"MM", ImageFormat::kTiff, DecodeTiff},
    {"FORM", ImageFormat::kIff, DecodeIff},
    {"P2", ImageFormat::kPnm, DecodePnm},
    {"P3", ImageFormat::kPnm, DecodePnm},
    {"P5", ImageFormat::kPnm, DecodePnm},
    {"P6", ImageFormat::kPnm, DecodePnm},
    {"", ImageFormat::kTga, DecodeTga},
};

FileBytes BytesOf(std::string_view file) {
  return {reinterpret_cast<const uint8_t*>(file.data()), file.size()};
}

template <typename T>
void ReadVoxels(FileBytes voxels, size_t size, double scale, Raster& raster) {
  std::vector<T> samples(raster.SampleCount());
  for (size_t i = 0; i < samples.size(); ++i) {
    samples[i] = static_cast<T>(BigEndian(voxels, i * size, size) * scale);
  }
  raster.samples = std::move(samples);
}

}  // namespace

absl::StatusOr<Raster> ReadImage(std::string_view contents) {
  const Decoder& decoder = *std::ranges::find_if(
      kDecoders,
      [&](const Decoder& one) { return contents.starts_with(one.signature); });
  absl::StatusOr<Raster> raster = decoder.decode(BytesOf(contents));
  if (raster.ok()) raster->format = decoder.format;
  return raster;
}

absl::StatusOr<Raster> ReadDensityFile(std::string_view contents) {
  constexpr size_t kHeaderSize = 6;
  const FileBytes file = BytesOf(contents);
  if (file.size() <= kHeaderSize) return EndsEarly();
  Raster raster = {.width = BigEndian(file, 0, 2),
                   .height = BigEndian(file, 2, 2),
                   .depth = BigEndian(file, 4, 2)};
  const FileBytes voxels = file.subspan(kHeaderSize);
  if (voxels.size() == raster.SampleCount()) {
    raster.samples = std::vector<uint8_t>(voxels.begin(), voxels.end());
  } else if (voxels.size() == 2 * raster.SampleCount()) {
    ReadVoxels<uint16_t>(voxels, 2, 1, raster);
    raster.full_sample = UINT16_MAX;
  } else if (voxels.size() == 4 * raster.SampleCount()) {
    ReadVoxels<float>(voxels, 4, 1.0 / UINT32_MAX, raster);
    raster.full_sample = 1;
  } else {
    return absl::InvalidArgumentError(
        "its length does not fit the size in its header");
  }
  return raster;
}

}  // namespace tileray
