#include <png.h>

#include <random>
#include <string>
#include <vector>

#include "coordinator/assets/decoders.h"
#include "gtest/gtest.h"

namespace tileray {
namespace {

constexpr size_t kSide = 67;

struct PngKind {
  int color_type;
  int bits;
  size_t pixel_size;
};

std::vector<uint8_t> RandomRows(const PngKind& kind) {
  std::mt19937 random(1);
  std::vector<uint8_t> rows(kSide * kSide * kind.pixel_size);
  for (uint8_t& byte : rows) byte = random() % 8 * 36;
  return rows;
}

// In many small chunks.
std::vector<uint8_t> Encode(const std::vector<uint8_t>& rows,
                            const PngKind& kind, int filters, int interlace) {
  std::vector<uint8_t> file;
  png_structp png =
      png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  png_set_write_fn(
      png, &file,
      [](png_structp from, png_bytep bytes, size_t size) {
        auto& to = *static_cast<std::vector<uint8_t>*>(png_get_io_ptr(from));
        to.insert(to.end(), bytes, bytes + size);
      },
      [](png_structp) {});
  png_set_IHDR(png, info, kSide, kSide, kind.bits, kind.color_type, interlace,
               0, 0);
  png_set_filter(png, 0, filters);
  png_set_compression_buffer_size(png, 101);
  png_write_info(png, info);
  const size_t passes = png_set_interlace_handling(png);
  for (size_t row = 0; row < passes * kSide; ++row) {
    png_write_row(png, &rows[row % kSide * kSide * kind.pixel_size]);
  }
  png_write_end(png, info);
  png_destroy_write_struct(&png, &info);
  return file;
}

constexpr PngKind kRgb = {PNG_COLOR_TYPE_RGB, 8, 3};

TEST(PngTest, ReadsInterlacedFiles) {
  const std::vector<uint8_t> rows = RandomRows(kRgb);
  const auto raster =
      DecodePng(Encode(rows, kRgb, PNG_ALL_FILTERS, PNG_INTERLACE_ADAM7));
  ASSERT_TRUE(raster.ok()) << raster.status();
  EXPECT_EQ(std::get<std::vector<uint8_t>>(raster->samples), rows);
}

TEST(PngTest, ADamagedFileNeverGivesOtherPixels) {
  const std::vector<uint8_t> rows = RandomRows(kRgb);
  const std::vector<uint8_t> file =
      Encode(rows, kRgb, PNG_ALL_FILTERS, PNG_INTERLACE_NONE);
  int refused = 0;
  for (size_t at = 0; at < file.size(); at += 37) {
    std::vector<uint8_t> damaged = file;
    damaged[at] ^= 4;
    const auto raster = DecodePng(damaged);
    if (raster.ok()) {
      EXPECT_EQ(std::get<std::vector<uint8_t>>(raster->samples), rows) << at;
    } else {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace tileray
