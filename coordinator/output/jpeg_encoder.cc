#include <array>
#include <cstdio>
#include <string>

#include "coordinator/output/encoders.h"
// It needs <cstdio> before it.
#include "jpeglib.h"

namespace tileray {
namespace {

struct Destination : jpeg_destination_mgr {
  explicit Destination(const File& file) : file(file) {
    init_destination = [](j_compress_ptr jpeg) { Drain(jpeg, 0); };
    empty_output_buffer = [](j_compress_ptr jpeg) -> boolean {
      Drain(jpeg, kBufferBytes);
      return TRUE;
    };
    term_destination = [](j_compress_ptr jpeg) {
      Drain(jpeg, kBufferBytes - jpeg->dest->free_in_buffer);
    };
  }

  static void Drain(j_compress_ptr jpeg, size_t count) {
    auto& self = *static_cast<Destination*>(jpeg->dest);
    self.status.Update(self.file.Write({self.buffer.data(), count}));
    self.next_output_byte = reinterpret_cast<JOCTET*>(self.buffer.data());
    self.free_in_buffer = kBufferBytes;
  }

  static constexpr size_t kBufferBytes = 64 << 10;
  const File& file;
  std::array<char, kBufferBytes> buffer;
  absl::Status status;
};

}  // namespace

// The library's own errors end the process. With the size checked beforehand
// and the writing done here, only a lack of memory is left to cause one.
absl::Status EncodeJpeg(PictureRows& rows, const File& file) {
  Destination destination(file);
  jpeg_error_mgr errors = {};
  jpeg_compress_struct jpeg = {};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  jpeg.dest = &destination;
  jpeg.image_width = rows.width();
  jpeg.image_height = rows.height();
  jpeg.input_components = 3;
  jpeg.in_color_space = JCS_RGB;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, rows.format().jpeg_quality, TRUE);
  // Colour keeps its full resolution.
  jpeg.comp_info[0].h_samp_factor = 1;
  jpeg.comp_info[0].v_samp_factor = 1;
  jpeg_start_compress(&jpeg, TRUE);
  std::string row(rows.RowBytes(), '\0');
  auto* samples = reinterpret_cast<JSAMPLE*>(row.data());
  for (uint32_t y = 0; y < rows.height() && destination.status.ok(); ++y) {
    destination.status = rows.Read(y, row);
    jpeg_write_scanlines(&jpeg, &samples, 1);
  }
  if (destination.status.ok()) jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  return destination.status;
}

}  // namespace tileray
