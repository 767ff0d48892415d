#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "coordinator/assets/read_raster.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace tileray {
namespace {

using testing::ElementsAre;
using Color = std::array<float, 4>;

std::string Bytes(std::initializer_list<int> bytes) {
  return {bytes.begin(), bytes.end()};
}

std::string Words(std::initializer_list<int64_t> words) {
  std::string bytes;
  for (const int64_t word : words) {
    for (int i = 0; i < 4; ++i) bytes += static_cast<char>(word >> (8 * i));
  }
  return bytes;
}

std::string Bmp(int width, int height, int bits, int compression,
                const std::string& tables, const std::string& pixels) {
  const int start = 54 + static_cast<int>(tables.size());
  return "BM" +
         Words({start + std::ssize(pixels), 0, start, 40, width, height,
                1 | bits << 16, compression, 0, 0, 0, 0, 0}) +
         tables + pixels;
}

class FormatsTest : public testing::Test {
 protected:
  // From the top left; none if the file is refused.
  std::vector<Color> Colors(const std::string& bytes) const {
    const absl::StatusOr<Raster> raster = ReadImage(bytes);
    std::vector<Color> colors;
    for (size_t y = 0; raster.ok() && y < raster->height; ++y) {
      for (size_t x = 0; x < raster->width; ++x) {
        colors.push_back(raster->Color(x, y));
      }
    }
    return colors;
  }

  void ExpectColors(const std::string& file,
                    const std::vector<Color>& colors) const {
    std::vector<Color> rounded = Colors(file);
    for (Color& color : rounded) {
      for (float& part : color) part = std::round(part * 50) / 50;
    }
    EXPECT_EQ(rounded, colors);
    ExpectEveryCutIsRefusedOrWhole(file);
  }

  void ExpectEveryCutIsRefusedOrWhole(const std::string& file) const {
    const std::vector<Color> whole = Colors(file);
    ASSERT_FALSE(whole.empty());
    for (size_t size = 0; size < file.size(); ++size) {
      const std::vector<Color> cut = Colors(file.substr(0, size));
      ASSERT_TRUE(cut.empty() || cut == whole) << "cut to " << size;
    }
  }
};

constexpr Color kRed = {1, 0, 0, 1};
constexpr Color kGreen = {0, 1, 0, 1};
constexpr Color kBlue = {0, 0, 1, 1};
constexpr Color kBlack = {0, 0, 0, 1};

std::string Contents(const std::filesystem::path& path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

TEST_F(FormatsTest, AFileCutAnywhereNeverGivesOtherPixels) {
  for (const auto& entry : std::filesystem::directory_iterator(DATA_FOLDER)) {
    SCOPED_TRACE(entry.path());
    std::string file = Contents(entry);
    // Nothing shows that the last number of a text has lost digits.
    if (file.starts_with("P3"))
      file.resize(file.find_last_of(" \n", file.size() - 2) + 2);
    ExpectEveryCutIsRefusedOrWhole(file);
  }
}

TEST_F(FormatsTest, DamageIsRefusedOrGivesAWholeRaster) {
  std::mt19937 random(1);
  for (const char* name : {"rgb.hdr", "rgb.bmp", "runs4.bmp", "runs8.bmp",
                           "palette.bmp", "runs.tga", "palette.tga"}) {
    const std::string file = Contents(std::string(DATA_FOLDER "/") + name);
    for (size_t at = 0; at < file.size(); ++at) {
      std::string damaged = file;
      damaged[at] ^= 1 << random() % 8;
      const auto raster = ReadImage(damaged);
      if (!raster.ok()) continue;
      EXPECT_EQ(
          std::visit([](auto& all) { return all.size(); }, raster->samples),
          raster->SampleCount());
    }
  }
}

std::string HdrRed() { return Bytes({128, 0, 0, 129}); }
std::string HdrGreen() { return Bytes({0, 128, 0, 129}); }

TEST_F(FormatsTest, HdrHeadersAsProgramsWriteThem) {
  for (const char* header :
       {"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n",
        "#?RGBE\n# no format\n\n-Y 1 +X 2\n",
        "#?RADIANCE\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n-Y 1 +X 2\r\n"}) {
    ExpectColors(header + HdrRed() + HdrGreen(), {kRed, kGreen});
  }
  EXPECT_THAT(
      Colors("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\n" + HdrRed()),
      ElementsAre());
}

TEST_F(FormatsTest, HdrMantissasMeanTheMiddleOfTheirStep) {
  EXPECT_THAT(Colors("#?RADIANCE\n\n-Y 1 +X 1\n" + Bytes({128, 2, 0, 136})),
              ElementsAre(Color{128.5, 2.5, 0.5, 1}));
}

TEST_F(FormatsTest, HdrInEveryOrientation) {
  const auto expect = [&](const std::string& size, size_t red, size_t green) {
    std::vector<Color> colors(6, kBlack);
    colors[red] = kRed;
    colors[green] = kGreen;
    ExpectColors("#?RADIANCE\n\n" + size + "\n" + HdrRed() + HdrGreen() +
                     std::string(16, 0),
                 colors);
  };
  expect("-Y 2 +X 3", 0, 1);
  expect("-Y 2 -X 3", 2, 1);
  expect("+Y 2 +X 3", 3, 4);
  expect("+Y 2 -X 3", 5, 4);
  expect("+X 3 -Y 2", 0, 3);
  expect("+X 3 +Y 2", 3, 0);
  expect("-X 3 -Y 2", 2, 5);
  expect("-X 3 +Y 2", 5, 2);
}

TEST_F(FormatsTest, HdrLinesMayDifferInTheirKindOfRuns) {
  std::vector<Color> colors(259, kRed);
  colors.push_back(kGreen);
  ExpectColors("#?RADIANCE\n\n-Y 1 +X 260\n" + HdrRed() +
                   Bytes({1, 1, 1, 2, 1, 1, 1, 1}) + HdrGreen(),
               colors);

  colors.assign(8, kRed);
  colors.resize(15, kGreen);
  colors.push_back(kBlack);
  ExpectColors(
      "#?RADIANCE\n\n-Y 2 +X 8\n" + HdrRed() + Bytes({1, 1, 1, 7}) +
          Bytes({2, 2, 0, 8, 136, 0, 136, 128, 136, 0, 135, 129, 1, 0}),
      colors);
}

TEST_F(FormatsTest, BmpOfEveryDepth) {
  const std::string palette = Words({0xFF0000, 0xFF00, 0xFF});
  const std::string padding(3, 0);
  ExpectColors(Bmp(2, 1, 1, 0, palette, Bytes({0x40}) + padding),
               {kRed, kGreen});
  ExpectColors(Bmp(2, 1, 4, 0, palette, Bytes({0x21}) + padding),
               {kBlue, kGreen});
  ExpectColors(Bmp(2, 1, 16, 0, "", Words({0x3E07C00})), {kRed, kGreen});
  ExpectColors(
      Bmp(2, 1, 16, 3, Words({0xF800, 0x7E0, 0x1F}), Words({0x7E0F800})),
      {kRed, kGreen});
  ExpectColors(Bmp(1, 2, 32, 0, "", Words({0xFF0000, 0xFF})), {kBlue, kRed});
  ExpectColors(Bmp(1, -2, 32, 0, "", Words({0xFFFF0000, 0xFF})),
               {kRed, {0, 0, 1, 0}});
  ExpectColors("BM" + Words({0, 0, 32, 12, 0x10001, 0x80001}) +
                   Bytes({0, 0, 255, 255, 0, 0}) + Words({1}),
               {kBlue});
}

TEST_F(FormatsTest, BmpInTrueColourMayCarryAPalette) {
  for (const size_t entries : {1, 16, 256}) {
    ExpectColors(Bmp(1, 2, 24, 0, std::string(4 * entries, 9),
                     Words({0xFF00, 0xFF0000})),
                 {kRed, kGreen});
  }
}

TEST_F(FormatsTest, TgaInEveryOrderAndDepth) {
  const auto tga = [](int type, int bits, int order) {
    return Bytes(
        {0, 0, type, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, bits, order});
  };
  const std::string pixels = Words({0x3E07C00, 0x1F});
  ExpectColors(tga(2, 16, 0) + pixels, {kBlue, kBlack, kRed, kGreen});
  ExpectColors(tga(2, 15, 0x20) + pixels, {kRed, kGreen, kBlue, kBlack});
  ExpectColors(tga(11, 8, 0x20) + Bytes({130, 0, 0, 255}),
               {kBlack, kBlack, kBlack, {1, 1, 1, 1}});
  // Its palette starts at index 5.
  ExpectColors(Bytes({0, 1, 1, 5, 0, 2, 0, 24,  0,   0, 0, 0, 2,
                      0, 1, 0, 8, 0, 0, 0, 255, 255, 0, 0, 6, 5}),
               {kBlue, kRed});
}

}  // namespace
}  // namespace tileray
