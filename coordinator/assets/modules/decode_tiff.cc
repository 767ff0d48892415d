#include <tiffio.h>

#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include "coordinator/assets/decoders.h"

namespace tileray {
namespace {

struct Source {
  FileBytes file;
  FileBytes rest;
  std::string error = "it is no TIFF picture of a known kind";
};

Source& SourceOf(thandle_t handle) { return *static_cast<Source*>(handle); }

toff_t Seek(thandle_t handle, toff_t offset, int whence) {
  Source& source = SourceOf(handle);
  const size_t size = source.file.size();
  if (whence == SEEK_CUR) offset += size - source.rest.size();
  if (whence == SEEK_END) offset += size;
  source.rest = source.file.subspan(std::min<toff_t>(offset, size));
  return offset;
}

std::unique_ptr<TIFF, decltype(&TIFFClose)> Open(Source& source) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)>
      options(TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(
      options.get(),
      [](TIFF*, void* handle, const char*, const char* format, va_list values) {
        char message[256];
        std::vsnprintf(message, sizeof(message), format, values);
        SourceOf(handle).error = message;
        return 1;
      },
      &source);
  TIFFOpenOptionsSetWarningHandlerExtR(
      options.get(),
      [](TIFF*, void*, const char*, const char*, va_list) { return 1; },
      nullptr);
  return {TIFFClientOpenExt(
              "TIFF", "rm", &source,
              [](thandle_t handle, void* to, tmsize_t size) -> tmsize_t {
                return TakeBytes(SourceOf(handle).rest, to, size);
              },
              [](thandle_t, void*, tmsize_t) -> tmsize_t { return 0; }, Seek,
              [](thandle_t) { return 0; },
              [](thandle_t handle) -> toff_t {
                return SourceOf(handle).file.size();
              },
              nullptr, nullptr, options.get()),
          TIFFClose};
}

template <typename T>
T Field(TIFF* tiff, uint32_t tag) {
  T value = 0;
  TIFFGetField(tiff, tag, &value);
  return value;
}

bool ReadIndexed(TIFF* tiff, Raster& raster) {
  uint16_t* red = nullptr;
  uint16_t* green = nullptr;
  uint16_t* blue = nullptr;
  if (TIFFGetField(tiff, TIFFTAG_COLORMAP, &red, &green, &blue) != 1)
    return false;
  const auto byte = [](uint16_t value) -> uint8_t { return value >> 8; };
  for (int i = 0; i < 256; ++i) {
    raster.palette.push_back(
        {byte(red[i]), byte(green[i]), byte(blue[i]), 255});
  }
  for (size_t y = 0; y < raster.height; ++y) {
    if (TIFFReadScanline(tiff, raster.Data<uint8_t>() + y * raster.width, y) !=
        1) {
      return false;
    }
  }
  return true;
}

absl::StatusOr<Raster> DecodeTiff(FileBytes file) {
  Source source = {file, file};
  const auto handle = Open(source);
  TIFF* tiff = handle.get();
  if (tiff == nullptr) return absl::InvalidArgumentError(source.error);
  Raster raster = {.width = Field<uint32_t>(tiff, TIFFTAG_IMAGEWIDTH),
                   .height = Field<uint32_t>(tiff, TIFFTAG_IMAGELENGTH)};
  const bool is_indexed =
      Field<uint16_t>(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_PALETTE &&
      Field<uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE) == 8 &&
      TIFFIsTiled(tiff) == 0 && TIFFScanlineSize64(tiff) == raster.width;
  raster.channels = is_indexed ? 1 : 4;
  raster.premultiplied = !is_indexed;
  if (absl::Status room = raster.Allocate<uint8_t>(); !room.ok()) return room;
  // On a little-endian machine the library's pixels are red first.
  const bool read =
      is_indexed ? ReadIndexed(tiff, raster)
                 : TIFFReadRGBAImageOriented(
                       tiff, raster.width, raster.height,
                       reinterpret_cast<uint32_t*>(raster.Data<uint8_t>()),
                       ORIENTATION_TOPLEFT, /*stop_on_error=*/1) == 1;
  if (!read) return absl::InvalidArgumentError(source.error);
  return raster;
}

}  // namespace
}  // namespace tileray

extern "C" [[gnu::visibility("default")]] tileray::DecodeFunction*
TilerayDecoder() {
  return tileray::DecodeTiff;
}
