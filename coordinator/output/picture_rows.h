// The pixels of a finished spool, as a file format wants them.

#ifndef COORDINATOR_OUTPUT_PICTURE_ROWS_H_
#define COORDINATOR_OUTPUT_PICTURE_ROWS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "common/math/gamma.h"
#include "coordinator/options/picture_format.h"
#include "coordinator/output/depth_rows.h"
#include "coordinator/output/quantiser.h"
#include "coordinator/output/spool.h"

namespace tileray {

struct PictureDescription {
  RenderSettings settings;
  PictureFormat format;  // Has been through Attainable().
  Rect region;           // The rest is black and opaque.
  GammaCurve working_gamma;

  // What the file's values mean.
  GammaCurve StoredGamma() const;
  // Whether the tracer's pixels are already those of a PPM file.
  bool SpoolIsPicture() const;
};

// Channels are interleaved: grey or red, green and blue; then any alpha. A
// sample is one byte up to 8 bits, else two, big-endian; or a float, if the
// format HoldsLight(), and then alpha is there whenever the tiles have it.
// Depths are one channel, as DepthRows has it. Not thread-safe.
class PictureRows {
 public:
  PictureRows(const Spool& spool, const PictureDescription& picture);

  const PictureDescription& picture() const { return picture_; }
  const PictureFormat& format() const { return picture_.format; }
  uint32_t width() const { return picture_.settings.width; }
  uint32_t height() const { return picture_.settings.height; }
  const std::optional<DepthRows>& depths() const { return depths_; }
  int channels() const;
  size_t PixelBytes() const;
  size_t RowBytes() const { return width() * PixelBytes(); }

  // Read each row once. `rows` has RowBytes() for each of them.
  absl::Status Read(uint32_t top, std::span<char> rows);

 private:
  int tile_channels() const { return picture_.settings.alpha != 0 ? 4 : 3; }
  absl::Status ReadSpool(uint32_t top, std::span<char> rows) const;
  void PreparePixel(float* pixel) const;
  void QuantiseRow(uint32_t y, std::span<char> row);

  const Spool& spool_;
  PictureDescription picture_;
  std::optional<DepthRows> depths_;
  std::vector<Quantiser> quantisers_;  // One for each channel, if any.
  std::vector<float> light_;
  std::vector<float> channel_;
  std::vector<uint16_t> levels_;
};

}  // namespace tileray

#endif  // COORDINATOR_OUTPUT_PICTURE_ROWS_H_
