#include "coordinator/assets/png_rows.h"

#include <isa-l/igzip_lib.h>

#include <cstring>
#include <memory>
#include <utility>
#include <vector>

namespace tileray {
namespace {

// The stream that the IDAT chunks hold between them.
class Inflater {
 public:
  explicit Inflater(FileBytes file) : file_(file) {
    isal_inflate_init(&state_);
    state_.crc_flag = ISAL_ZLIB;
  }

  // Fills `to`, unless the stream ends or is damaged.
  bool Read(std::span<uint8_t> to) {
    state_.next_out = to.data();
    state_.avail_out = to.size();
    while (isal_inflate(&state_) == ISAL_DECOMP_OK) {
      if (state_.avail_out == 0) return true;
      if (IsFinished() || !NextChunk()) break;
    }
    return false;
  }

  // With the right checksum.
  bool IsFinished() const { return state_.block_state == ISAL_BLOCK_FINISH; }

 private:
  bool NextChunk() {
    constexpr size_t kFrameSize = 12;
    while (next_chunk_ + kFrameSize <= file_.size()) {
      const size_t size = BigEndian(file_, next_chunk_, 4);
      const size_t at =
          std::exchange(next_chunk_, next_chunk_ + kFrameSize + size);
      if (next_chunk_ > file_.size()) break;
      if (std::memcmp(&file_[at + 4], "IDAT", 4) != 0) continue;
      state_.next_in = const_cast<uint8_t*>(&file_[at + 8]);
      state_.avail_in = size;
      return true;
    }
    return false;
  }

  FileBytes file_;
  size_t next_chunk_ = 8;
  inflate_state state_;
};

// A pixel's bytes, and whatever follows them.
using Bytes = uint8_t __attribute__((ext_vector_type(8)));
using Pixel = int16_t __attribute__((ext_vector_type(8)));

Pixel Load(const uint8_t* from) {
  Bytes bytes;
  std::memcpy(&bytes, from, sizeof(bytes));
  return __builtin_convertvector(bytes, Pixel);
}

// All three rows have room for a whole Bytes at their last pixel.
template <typename Predict>
void Unfilter(const uint8_t* filtered, const uint8_t* above, uint8_t* row,
              size_t pixel_size, size_t row_size, const Predict& predict) {
  Pixel left = 0;
  Pixel corner = 0;
  for (size_t at = 0; at < row_size; at += pixel_size) {
    const Pixel up = Load(above + at);
    left = (Load(filtered + at) + predict(left, up, corner)) & 255;
    corner = up;
    const Bytes bytes = __builtin_convertvector(left, Bytes);
    std::memcpy(row + at, &bytes, sizeof(bytes));
  }
}

// Whichever is nearest to left + up - corner. Each pixel waits for `left`, so
// this takes the fewest steps from it.
Pixel Paeth(Pixel left, Pixel up, Pixel corner) {
  const Pixel low = __builtin_elementwise_min(left, up);
  const Pixel high = __builtin_elementwise_max(left, up);
  const Pixel pivot = (corner + corner + corner - up) - left;
  return pivot <= low ? high : pivot >= high ? low : corner;
}

}  // namespace

bool ReadPngRows(FileBytes file, size_t pixel_size, size_t row_size,
                 std::span<uint8_t> rows) {
  const auto inflater = std::make_unique<Inflater>(file);
  std::vector<uint8_t> filtered(1 + row_size + sizeof(Bytes));
  std::vector<uint8_t> above(filtered.size());
  std::vector<uint8_t> row(filtered.size());
  const auto unfilter = [&](const auto& predict) {
    Unfilter(&filtered[1], above.data(), row.data(), pixel_size, row_size,
             predict);
  };
  for (size_t at = 0; at < rows.size(); at += row_size) {
    if (!inflater->Read({filtered.data(), 1 + row_size})) return false;
    switch (filtered[0]) {
      case 0:
        std::memcpy(row.data(), &filtered[1], row_size);
        break;
      case 1:
        unfilter([](Pixel left, Pixel, Pixel) { return left; });
        break;
      case 2:
        unfilter([](Pixel, Pixel up, Pixel) { return up; });
        break;
      case 3:
        unfilter([](Pixel left, Pixel up, Pixel) { return (left + up) >> 1; });
        break;
      case 4:
        unfilter([](Pixel left, Pixel up, Pixel corner) {
          return Paeth(left, up, corner);
        });
        break;
      default:
        return false;
    }
    std::memcpy(&rows[at], row.data(), row_size);
    above.swap(row);
  }
  return !inflater->Read({filtered.data(), 1}) && inflater->IsFinished();
}

}  // namespace tileray
