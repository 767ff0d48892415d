// PGM and PPM files, as text or as bytes.

#include <endian.h>

#include <cstring>
#include <optional>

#include "absl/strings/ascii.h"
#include "coordinator/assets/decoders.h"

namespace tileray {
namespace {

// Takes white space, comments and one number from the front of `rest`.
std::optional<uint32_t> TakeNumber(FileBytes& rest) {
  size_t at = 0;
  for (bool in_comment = false; at < rest.size(); ++at) {
    in_comment = rest[at] == '#' || (in_comment && rest[at] != '\n');
    if (!in_comment && !absl::ascii_isspace(rest[at])) break;
  }
  const size_t first = at;
  uint32_t number = 0;
  for (; at < rest.size() && absl::ascii_isdigit(rest[at]); ++at) {
    number = std::min(number, 1U << 28) * 10 + (rest[at] - '0');
  }
  rest = rest.subspan(at);
  return at == first ? std::nullopt : std::optional(number);
}

template <typename T>
absl::Status ReadSamples(FileBytes rest, bool is_text, Raster& raster) {
  const size_t count = raster.SampleCount();
  // One byte of white space ends the header.
  if (rest.size() <= count * sizeof(T)) return EndsEarly();
  std::vector<T> samples(count);
  if (is_text) {
    for (T& sample : samples) {
      const std::optional<uint32_t> number = TakeNumber(rest);
      if (!number) return EndsEarly();
      sample = std::min(*number, raster.full_sample);
    }
  } else {
    std::memcpy(samples.data(), &rest[1], count * sizeof(T));
    if constexpr (sizeof(T) == 2) {
      for (T& sample : samples) sample = be16toh(sample);
    }
  }
  raster.samples = std::move(samples);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Raster> DecodePnm(FileBytes file) {
  const char kind = file[1];
  FileBytes rest = file.subspan(2);
  Raster raster = {.width = TakeNumber(rest).value_or(0),
                   .height = TakeNumber(rest).value_or(0),
                   .channels = kind == '3' || kind == '6' ? 3U : 1U,
                   .full_sample = TakeNumber(rest).value_or(0)};
  if (raster.full_sample == 0 || raster.full_sample > UINT16_MAX) {
    return absl::InvalidArgumentError("its header is damaged");
  }
  absl::Status status = raster.CheckSize();
  if (status.ok()) {
    status = raster.full_sample > UINT8_MAX
                 ? ReadSamples<uint16_t>(rest, kind < '5', raster)
                 : ReadSamples<uint8_t>(rest, kind < '5', raster);
  }
  if (!status.ok()) return status;
  return raster;
}

}  // namespace tileray
