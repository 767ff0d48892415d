// The module "exr-writer".

#ifndef COORDINATOR_OUTPUT_MODULES_EXR_WRITER_H_
#define COORDINATOR_OUTPUT_MODULES_EXR_WRITER_H_

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace tileray {

struct ExrPicture {
  uint32_t width = 0;
  uint32_t height = 0;
  bool alpha = false;
  bool is_depth = false;
  // Gives red, green, blue and any alpha, or else the depth, for each pixel of
  // a row.
  std::function<void(uint32_t y, float* row)> read_row;
  std::function<void(uint64_t offset, std::string_view bytes)> write_at;
};

}  // namespace tileray

extern "C" [[gnu::visibility("default")]] bool TilerayWriteExr(
    const tileray::ExrPicture& picture, std::string& error);

#endif  // COORDINATOR_OUTPUT_MODULES_EXR_WRITER_H_
