// Radiance pictures: three mantissas and a shared exponent for each pixel.

#include <array>
#include <cmath>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "coordinator/assets/decoders.h"

namespace tileray {
namespace {

using Rgbe = std::array<uint8_t, 4>;

// One half of a line such as "-Y 600 +X 800". Y points up.
struct Axis {
  char sign = 0;
  char name = 0;
  uint32_t size = 0;

  // The column, or the row from the top.
  size_t PositionOf(size_t step) const {
    return (sign == '+') == (name == 'X') ? step : size - 1 - step;
  }
};

struct Layout {
  Axis across_lines;
  Axis along_line;
};

absl::Status Damaged() { return absl::InvalidArgumentError("it is damaged"); }

std::optional<std::string> TakeLine(FileBytes& rest) {
  const auto end = std::ranges::find(rest, '\n');
  if (end == rest.end()) return std::nullopt;
  std::string line(rest.begin(), end);
  rest = {end + 1, rest.end()};
  absl::StripAsciiWhitespace(&line);
  return line;
}

absl::StatusOr<Layout> TakeHeader(FileBytes& rest) {
  std::optional<std::string> line;
  while ((line = TakeLine(rest)) && !line->empty()) {
    if (line->starts_with("FORMAT=") && !absl::EndsWith(*line, "rgbe")) {
      return absl::InvalidArgumentError("its colours must be RGBE, not XYZE");
    }
  }
  line = TakeLine(rest);
  if (!line) return EndsEarly();
  Layout layout;
  auto& [first, second] = layout;
  std::istringstream words(*line);
  for (Axis* axis : {&first, &second}) {
    words >> axis->sign >> axis->name >> axis->size;
  }
  const std::string names = {first.name, second.name};
  if (!words || (names != "XY" && names != "YX")) return Damaged();
  return layout;
}

// Each of the four parts has its own runs and literal stretches.
absl::Status TakeSplitLine(FileBytes& rest, std::span<Rgbe> line) {
  for (size_t part = 0; part < 4; ++part) {
    for (size_t x = 0; x < line.size();) {
      if (rest.empty()) return EndsEarly();
      const bool is_run = rest[0] > 128;
      const size_t count = is_run ? rest[0] - 128 : rest[0];
      const size_t length = 1 + (is_run ? 1 : count);
      if (count > line.size() - x) return Damaged();
      if (length > rest.size()) return EndsEarly();
      for (size_t i = 0; i < count; ++i) {
        line[x++][part] = rest[is_run ? 1 : 1 + i];
      }
      rest = rest.subspan(length);
    }
  }
  return absl::OkStatus();
}

// Whole pixels, among which (1, 1, 1, N) repeats the one before. Several such
// marks in a row are the digits of one count, the lowest first.
absl::Status TakeWholePixels(FileBytes& rest, std::vector<Rgbe>& pixels,
                             size_t length) {
  const size_t end = pixels.size() + length;
  for (size_t shift = 0; pixels.size() < end;) {
    Rgbe pixel;
    if (TakeBytes(rest, pixel.data(), 4) != 4) return EndsEarly();
    if (pixel[0] != 1 || pixel[1] != 1 || pixel[2] != 1) {
      pixels.push_back(pixel);
      shift = 0;
      continue;
    }
    const size_t count = size_t{pixel[3]} << shift;
    if (pixels.empty() || shift > 24 || count > end - pixels.size()) {
      return Damaged();
    }
    pixels.resize(pixels.size() + count, Rgbe(pixels.back()));
    shift += 8;
  }
  return absl::OkStatus();
}

absl::Status AppendLine(FileBytes& rest, std::vector<Rgbe>& pixels,
                        size_t length) {
  const bool is_split = length >= 8 && length < 0x8000 && rest.size() >= 4 &&
                        rest[0] == 2 && rest[1] == 2 && rest[2] < 0x80;
  if (!is_split) return TakeWholePixels(rest, pixels, length);
  if (BigEndian(rest, 2, 2) != length) return Damaged();
  rest = rest.subspan(4);
  pixels.resize(pixels.size() + length);
  return TakeSplitLine(rest, std::span(pixels).last(length));
}

}  // namespace

absl::StatusOr<Raster> DecodeHdr(FileBytes file) {
  const absl::StatusOr<Layout> layout = TakeHeader(file);
  if (!layout.ok()) return layout.status();
  const auto [across, along] = *layout;
  const bool has_rows = along.name == 'X';
  Raster raster = {.width = (has_rows ? along : across).size,
                   .height = (has_rows ? across : along).size,
                   .channels = 3,
                   .full_sample = 1,
                   .gamma = GammaCurve()};
  absl::Status status = raster.CheckSize();
  std::vector<Rgbe> pixels;
  for (size_t line = 0; line < across.size && status.ok(); ++line) {
    status = AppendLine(file, pixels, along.size);
  }
  if (status.ok()) status = raster.Allocate<float>();
  if (!status.ok()) return status;

  std::array<float, 256> scales = {};  // Exponent 0 is black.
  for (int i = 1; i < 256; ++i) scales[i] = std::ldexp(1.0F, i - 128 - 8);
  float* const samples = raster.Data<float>();
  const Rgbe* pixel = pixels.data();
  for (size_t line = 0; line < across.size; ++line) {
    const size_t a = across.PositionOf(line);
    for (size_t step = 0; step < along.size; ++step, ++pixel) {
      const size_t b = along.PositionOf(step);
      const size_t at = has_rows ? a * raster.width + b : b * raster.width + a;
      // Mantissas were rounded down.
      for (size_t part = 0; part < 3; ++part) {
        samples[3 * at + part] = ((*pixel)[part] + 0.5F) * scales[(*pixel)[3]];
      }
    }
  }
  return raster;
}

}  // namespace tileray
