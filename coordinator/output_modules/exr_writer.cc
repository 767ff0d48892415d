#include "coordinator/output_modules/exr_writer.h"

#include <ImfChannelList.h>
#include <ImfIO.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>

#include <algorithm>
#include <exception>
#include <vector>

namespace tileray {
namespace {

class Stream : public Imf::OStream {
 public:
  explicit Stream(const ExrPicture& picture)
      : Imf::OStream("the picture"), picture_(picture) {}

  void write(const char* bytes, int count) override {
    picture_.write_at(offset_, {bytes, static_cast<size_t>(count)});
    offset_ += count;
  }
  uint64_t tellp() override { return offset_; }
  void seekp(uint64_t offset) override { offset_ = offset; }

 private:
  const ExrPicture& picture_;
  uint64_t offset_ = 0;
};

// Z is the channel that compositors look for.
void WriteDepth(const ExrPicture& picture) {
  Stream stream(picture);
  Imf::Header header(static_cast<int>(picture.width),
                     static_cast<int>(picture.height));
  header.channels().insert("Z", Imf::Channel(Imf::FLOAT));
  Imf::OutputFile file(stream, header);
  std::vector<float> row(picture.width);
  Imf::FrameBuffer buffer;
  buffer.insert("Z", Imf::Slice(Imf::FLOAT, reinterpret_cast<char*>(row.data()),
                                sizeof(float), /*yStride=*/0));
  file.setFrameBuffer(buffer);
  for (uint32_t y = 0; y < picture.height; ++y) {
    picture.read_row(y, row.data());
    file.writePixels();
  }
}

void WriteColors(const ExrPicture& picture) {
  Stream stream(picture);
  Imf::RgbaOutputFile file(stream, Imf::Header(picture.width, picture.height),
                           picture.alpha ? Imf::WRITE_RGBA : Imf::WRITE_RGB);
  const size_t channels = picture.alpha ? 4 : 3;
  std::vector<float> light(picture.width * channels);
  std::vector<Imf::Rgba> row(picture.width);
  file.setFrameBuffer(row.data(), 1, 0);
  for (uint32_t y = 0; y < picture.height; ++y) {
    picture.read_row(y, light.data());
    for (float& value : light) value = std::min<float>(value, HALF_MAX);
    for (size_t x = 0; x < row.size(); ++x) {
      const float* pixel = &light[x * channels];
      row[x] = {pixel[0], pixel[1], pixel[2], picture.alpha ? pixel[3] : 1};
    }
    file.writePixels();
  }
}

}  // namespace
}  // namespace tileray

bool TilerayWriteExr(const tileray::ExrPicture& picture, std::string& error) {
  try {
    (picture.is_depth ? tileray::WriteDepth : tileray::WriteColors)(picture);
    return true;
  } catch (const std::exception& exception) {
    error = exception.what();
    return false;
  }
}
