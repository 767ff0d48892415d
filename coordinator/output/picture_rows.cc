#include "coordinator/output/picture_rows.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "common/math/color.h"

namespace tileray {
namespace {

bool IsUnknown(GammaCurve curve) {
  return curve.kind == GammaCurve::Kind::kUnknown;
}

// What the tracer decoded the scene's own values with, for float tiles.
GammaCurve CurveOfTiles(const PictureDescription& picture) {
  return IsUnknown(picture.working_gamma) ? GammaCurve::Srgb()
                                          : picture.working_gamma;
}

}  // namespace

GammaCurve PictureDescription::StoredGamma() const {
  if (settings.IsDepth()) return {};
  return IsUnknown(working_gamma) ? format.display_gamma : settings.file_gamma;
}

bool PictureDescription::SpoolIsPicture() const {
  return format.type == FileType::kPpm && !format.as_text &&
         settings.sample_type != SampleType::kFloat;
}

PictureRows::PictureRows(const Spool& spool, const PictureDescription& picture)
    : spool_(spool), picture_(picture) {
  if (picture.settings.IsDepth()) depths_.emplace(spool, format());
  if (picture.settings.sample_type != SampleType::kFloat ||
      format().HoldsLight()) {
    return;
  }
  GammaCurve curve = picture.settings.file_gamma;
  // A PGM file is taken for a height field, and keeps the scene's own values.
  if (IsUnknown(picture.working_gamma) ||
      (format().grey && format().type == FileType::kPpm)) {
    curve = CurveOfTiles(picture);
  }
  const std::optional<Dither> dither =
      format().dithered ? std::optional(format().dither) : std::nullopt;
  const bool by_light = format().for_povray_38;
  quantisers_.assign(format().grey ? 1 : 3,
                     Quantiser(curve, format().bits, dither, by_light));
  if (dither == Dither::kCrossedBlueNoise && !format().grey) {
    quantisers_[1] = Quantiser(curve, format().bits, Dither::kBlueNoise);
  }
  if (format().alpha) {
    quantisers_.emplace_back(GammaCurve(), format().bits, dither, by_light);
  }
  light_.resize(width() * picture.settings.BytesPerPixel() / sizeof(float));
  channel_.resize(width());
  levels_.resize(width());
}

int PictureRows::channels() const {
  if (depths_) return 1;
  if (format().HoldsLight()) return tile_channels();
  return (format().grey ? 1 : 3) + (format().alpha ? 1 : 0);
}

size_t PictureRows::PixelBytes() const {
  if (format().HoldsLight()) return channels() * sizeof(float);
  return channels() * (format().bits > 8 ? 2 : 1);
}

absl::Status PictureRows::ReadSpool(uint32_t top, std::span<char> rows) const {
  const size_t pixel_bytes = picture_.settings.BytesPerPixel();
  const uint32_t count = rows.size() / (width() * pixel_bytes);
  absl::Status status = spool_.Read({0, top, width(), count}, rows);
  const Rect& region = picture_.region;
  if (!format().alpha || region == Rect{0, 0, width(), height()}) return status;

  const size_t sample_bytes = pixel_bytes / 4;
  const float one = 1;
  const std::string opaque =
      sample_bytes == sizeof one
          ? std::string(AsText(std::as_bytes(std::span(&one, 1))))
          : std::string(sample_bytes, '\xFF');
  char* pixel = rows.data();
  for (uint32_t y = top; y < top + count; ++y) {
    for (uint32_t x = 0; x < width(); ++x, pixel += pixel_bytes) {
      if (x - region.left >= region.width || y - region.top >= region.height) {
        opaque.copy(pixel + 3 * sample_bytes, sample_bytes);
      }
    }
  }
  return status;
}

absl::Status PictureRows::Read(uint32_t top, std::span<char> rows) {
  if (depths_) return depths_->Read(top, rows);
  if (quantisers_.empty()) {
    absl::Status status = ReadSpool(top, rows);
    if (!format().HoldsLight() || !IsUnknown(picture_.working_gamma) ||
        format().display_gamma == CurveOfTiles(picture_)) {
      return status;
    }
    for (size_t i = 0; i < rows.size() / sizeof(float); ++i) {
      if (i % channels() == 3) continue;
      float value = 0;
      std::memcpy(&value, &rows[i * sizeof value], sizeof value);
      value =
          format().display_gamma.Decode(CurveOfTiles(picture_).Encode(value));
      std::memcpy(&rows[i * sizeof value], &value, sizeof value);
    }
    return status;
  }
  const std::span light(reinterpret_cast<char*>(light_.data()),
                        light_.size() * sizeof(float));
  for (uint32_t y = top; !rows.empty(); ++y, rows = rows.subspan(RowBytes())) {
    if (absl::Status status = ReadSpool(y, light); !status.ok()) return status;
    QuantiseRow(y, rows.first(RowBytes()));
  }
  return absl::OkStatus();
}

// Makes alpha straight and colour grey, both in the scene's own colour space.
void PictureRows::PreparePixel(float* pixel) const {
  if (!format().grey && pixel[3] == 1) return;
  const GammaCurve working = CurveOfTiles(picture_);
  Vec3d color = {working.Encode(pixel[0]), working.Encode(pixel[1]),
                 working.Encode(pixel[2])};
  if (format().alpha) {
    const double alpha = std::max<double>(pixel[3], std::min(1.0, Grey(color)));
    color = color * (1 / std::max(alpha, 1e-6));
    pixel[3] = alpha;
  }
  if (format().grey) {
    pixel[0] = working.Decode(Grey(color));
    return;
  }
  pixel[0] = working.Decode(color.x);
  pixel[1] = working.Decode(color.y);
  pixel[2] = working.Decode(color.z);
}

void PictureRows::QuantiseRow(uint32_t y, std::span<char> row) {
  const size_t stride = tile_channels();
  if (format().alpha || format().grey) {
    for (size_t i = 0; i < light_.size(); i += stride) PreparePixel(&light_[i]);
  }
  const int bits = format().bits;
  const size_t pixel_bytes = PixelBytes();
  // PNG has only whole bytes, which it fills by repeating the top bits.
  const int spare = format().type == FileType::kPng ? -bits & 7 : 0;
  for (int channel = 0; channel < channels(); ++channel) {
    const size_t source = format().grey && channel == 1 ? 3 : channel;
    for (size_t x = 0; x < width(); ++x) {
      channel_[x] = light_[x * stride + source];
    }
    quantisers_[channel].QuantiseRow(y, channel_, levels_);
    for (size_t x = 0; x < width(); ++x) {
      unsigned level = levels_[x] << spare;
      for (int filled = bits; filled < bits + spare; filled *= 2)
        level |= level >> filled;
      char* sample = &row[x * pixel_bytes + channel * (bits > 8 ? 2 : 1)];
      if (bits > 8) *sample++ = static_cast<char>(level >> 8);
      *sample = static_cast<char>(level);
    }
  }
}

}  // namespace tileray
