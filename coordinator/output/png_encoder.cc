// libpng deflates on one thread, and at a fraction of the tracer's pace. Here
// bands of rows are deflated apart, each ending on a byte, and then joined.

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/str_format.h"
#include "coordinator/output/encoders.h"

namespace tileray {
namespace {

constexpr size_t kBandBytes = 512 << 10;
constexpr size_t kMostThreads = 32;
constexpr uint8_t kPaethFilter = 4;

uint8_t* Bytes(std::string& text) {
  return reinterpret_cast<uint8_t*>(text.data());
}

std::string Chunk(const char* type, std::string_view body) {
  std::string chunk;
  chunk.reserve(body.size() + 12);
  PutBigEndian(body.size(), 4, chunk);
  chunk.append(type).append(body);
  PutBigEndian(crc32_gzip_refl(0, Bytes(chunk) + 4, chunk.size() - 4), 4,
               chunk);
  return chunk;
}

std::string DepthChunks(const PictureRows& rows) {
  if (!rows.depths()) return "";
  const auto text = [](const char* key, float value) {
    return Chunk("tEXt", absl::StrFormat("%s%c%.9g", key, '\0', value));
  };
  const DepthRange& range = rows.depths()->range();
  return text("depth_near", range.near) + text("depth_far", range.far);
}

std::string Header(const PictureRows& rows) {
  const PictureFormat& format = rows.format();
  std::string shape;
  PutBigEndian(rows.width(), 4, shape);
  PutBigEndian(rows.height(), 4, shape);
  PutBigEndian(format.bits > 8 ? 16 : 8, 1, shape);
  PutBigEndian((format.grey ? 0 : 2) | (format.alpha ? 4 : 0), 1, shape);
  shape.append(3, '\0');

  const GammaCurve curve = rows.picture().StoredGamma();
  const bool srgb = curve.kind == GammaCurve::Kind::kSrgb;
  std::string gamma;
  // A standard's curve is given by the power that is nearest to it.
  const double exponent = srgb ? 2.2 : curve.standard() ? 1.9 : curve.exponent;
  PutBigEndian(std::lround(1e5 / exponent), 4, gamma);
  return "\x89PNG\r\n\x1A\n" + Chunk("IHDR", shape) + Chunk("gAMA", gamma) +
         (srgb ? Chunk("sRGB", std::string(1, '\0')) : "") +
         Chunk("sBIT", std::string(rows.channels(), format.bits)) +
         DepthChunks(rows);
}

void FilterRow(const uint8_t* __restrict row, const uint8_t* __restrict above,
               size_t size, size_t pixel_bytes, uint8_t* __restrict filtered) {
  for (size_t i = 0; i < pixel_bytes; ++i) filtered[i] = row[i] - above[i];
  // In bytes and without branches, so that the loop is vectorised.
  const auto gap = [](uint8_t a, uint8_t b) -> uint8_t {
    return std::max(a, b) - std::min(a, b);
  };
  for (size_t i = pixel_bytes; i < size; ++i) {
    const uint8_t left = row[i - pixel_bytes];
    const uint8_t up = above[i];
    const uint8_t corner = above[i - pixel_bytes];
    const uint8_t from_left = gap(up, corner);
    const uint8_t from_up = gap(left, corner);
    // Their sum would never be less than either.
    const uint8_t from_corner =
        gap(from_left, from_up) | ((up < corner) == (left < corner) ? 255 : 0);
    const uint8_t other = from_up <= from_corner ? up : corner;
    filtered[i] =
        row[i] - (from_left <= std::min(from_up, from_corner) ? left : other);
  }
}

// One thread's buffers.
struct Band {
  std::string rows;  // The row above the band, then its own.
  std::string filtered;
  std::string packed;
  uint32_t adler = 0;
  std::unique_ptr<isal_zstream> stream =
      std::make_unique_for_overwrite<isal_zstream>();
  std::unique_ptr<uint8_t[]> scratch =
      std::make_unique_for_overwrite<uint8_t[]>(ISAL_DEF_LVL1_DEFAULT);

  void Filter(size_t row_bytes, size_t pixel_bytes) {
    const size_t count = rows.size() / row_bytes - 1;
    filtered.resize(count * (row_bytes + 1));
    for (size_t i = 0; i < count; ++i) {
      const uint8_t* above = Bytes(rows) + i * row_bytes;
      uint8_t* out = Bytes(filtered) + i * (row_bytes + 1);
      *out = kPaethFilter;
      FilterRow(above + row_bytes, above, row_bytes, pixel_bytes, out + 1);
    }
    adler = isal_adler32(1, Bytes(filtered), filtered.size());
  }

  // With no history, ISA-L 2.30 hashes the address of its stream along with the
  // first bytes, and now and then packs the same rows differently. So those
  // bytes go into a stored block, and are its dictionary.
  bool Deflate(bool last) {
    const size_t stored = std::min<size_t>(4, filtered.size() - 1);
    packed.assign(1, '\0');
    PutLittleEndian(stored, 2, packed);
    PutLittleEndian(~stored, 2, packed);
    packed.append(filtered, 0, stored);
    const size_t start = packed.size();
    packed.resize(filtered.size() + filtered.size() / 8 + 1024);
    isal_deflate_init(stream.get());
    stream->level = 1;
    stream->level_buf = scratch.get();
    stream->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream->flush = last ? NO_FLUSH : FULL_FLUSH;
    stream->end_of_stream = last ? 1 : 0;
    if (isal_deflate_set_dict(stream.get(), Bytes(filtered), stored) !=
        COMP_OK) {
      return false;
    }
    stream->next_in = Bytes(filtered) + stored;
    stream->avail_in = filtered.size() - stored;
    stream->next_out = Bytes(packed) + start;
    stream->avail_out = packed.size() - start;
    return isal_deflate(stream.get()) == COMP_OK && stream->avail_out != 0;
  }

  std::string_view Deflated() const {
    return {packed.data(), packed.size() - stream->avail_out};
  }
};

// Bands are read in order, packed by any thread, and written in order.
class PngWriter {
 public:
  PngWriter(PictureRows& rows, const File& file)
      : rows_(rows),
        file_(file),
        band_height_(std::max<size_t>(1, kBandBytes / rows.RowBytes())),
        band_count_((rows.height() + band_height_ - 1) / band_height_),
        last_row_(rows.RowBytes(), '\0') {}

  absl::Status Write(size_t threads) {
    status_ = file_.Write(Header(rows_) + Chunk("IDAT", "\x78\x01"));
    std::vector<std::jthread> helpers;
    for (size_t i = 1; i < std::min({threads, band_count_, kMostThreads});
         ++i) {
      helpers.emplace_back([this] { Work(); });
    }
    Work();
    helpers.clear();
    std::string adler;
    PutBigEndian(adler_, 4, adler);
    if (!status_.ok()) return status_;
    return file_.Write(Chunk("IDAT", adler) + Chunk("IEND", ""));
  }

 private:
  void Work() {
    const size_t row_bytes = rows_.RowBytes();
    Band band;
    while (true) {
      std::unique_lock reading(read_mutex_);
      if (next_to_read_ == band_count_) return;
      const size_t index = next_to_read_++;
      const size_t top = index * band_height_;
      band.rows.resize((std::min(band_height_, rows_.height() - top) + 1) *
                       row_bytes);
      last_row_.copy(band.rows.data(), row_bytes);
      absl::Status status =
          rows_.Read(top, std::span(band.rows).subspan(row_bytes));
      last_row_.assign(band.rows, band.rows.size() - row_bytes);
      reading.unlock();

      band.Filter(row_bytes, rows_.PixelBytes());
      if (!band.Deflate(index + 1 == band_count_)) {
        status.Update(absl::InternalError("cannot compress the picture"));
      }
      const std::string chunk = Chunk("IDAT", band.Deflated());

      std::unique_lock writing(write_mutex_);
      written_.wait(writing, [&] { return next_to_write_ == index; });
      status_.Update(status);
      if (status_.ok()) status_ = file_.Write(chunk);
      adler_ = adler32_combine(adler_, band.adler, band.filtered.size());
      ++next_to_write_;
      written_.notify_all();
      if (!status_.ok()) return;
    }
  }

  PictureRows& rows_;
  const File& file_;
  const size_t band_height_;
  const size_t band_count_;

  std::mutex read_mutex_;
  size_t next_to_read_ = 0;
  std::string last_row_;

  std::mutex write_mutex_;
  std::condition_variable written_;
  size_t next_to_write_ = 0;
  uint32_t adler_ = 1;
  absl::Status status_;
};

}  // namespace

absl::Status EncodePng(PictureRows& rows, const File& file, int threads) {
  return PngWriter(rows, file).Write(threads);
}

}  // namespace tileray
