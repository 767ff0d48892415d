#include <ImfRgbaFile.h>
#include <ImfStdIO.h>

#include <exception>
#include <string>
#include <vector>

#include "coordinator/assets/decoders.h"

namespace tileray {
namespace {

absl::StatusOr<Raster> DecodeExr(FileBytes file) try {
  Imf::StdISStream stream;
  stream.str(std::string(file.begin(), file.end()));
  Imf::RgbaInputFile input(stream, /*numThreads=*/0);
  const Imath::Box2i window = input.dataWindow();
  Raster raster = {.width = static_cast<uint32_t>(window.size().x + 1),
                   .height = static_cast<uint32_t>(window.size().y + 1),
                   .channels = (input.channels() & Imf::WRITE_A) != 0 ? 4U : 3U,
                   .full_sample = 1,
                   .premultiplied = true,
                   .gamma = GammaCurve()};
  if (absl::Status room = raster.Allocate<float>(); !room.ok()) return room;
  std::vector<Imf::Rgba> row(raster.width);
  // With no step between rows, each lands in the same place.
  input.setFrameBuffer(row.data() - window.min.x, 1, 0);
  float* sample = raster.Data<float>();
  for (int y = window.min.y; y <= window.max.y; ++y) {
    input.readPixels(y);
    for (const Imf::Rgba& pixel : row) {
      const float parts[] = {pixel.r, pixel.g, pixel.b, pixel.a};
      sample = std::copy_n(parts, raster.channels, sample);
    }
  }
  return raster;
} catch (const std::exception& error) {
  return absl::InvalidArgumentError(error.what());
}

}  // namespace
}  // namespace tileray

extern "C" [[gnu::visibility("default")]] tileray::DecodeFunction*
TilerayDecoder() {
  return tileray::DecodeExr;
}
