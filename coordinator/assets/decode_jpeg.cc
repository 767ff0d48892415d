#include <csetjmp>
#include <cstdio>

// These need <cstdio> first, and this order.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "coordinator/assets/decoders.h"

namespace tileray {
namespace {

// Owns everything that must outlive the longjmp out of libjpeg.
class JpegReader {
 public:
  JpegReader() {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = OnError;
    // The library would paint the rest of a truncated file grey.
    errors_.emit_message = [](j_common_ptr jpeg, int /*level*/) {
      if (jpeg->err->msg_code == JWRN_JPEG_EOF) OnError(jpeg);
    };
  }
  ~JpegReader() { jpeg_destroy_decompress(&jpeg_); }

  absl::StatusOr<Raster> Read(FileBytes file) && {
    if (setjmp(on_error_) == 0) ReadAll(file);
    if (!status_.ok()) return status_;
    return std::move(raster_);
  }

 private:
  static void OnError(j_common_ptr jpeg) {
    auto& reader = *static_cast<JpegReader*>(jpeg->client_data);
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    reader.status_ = absl::InvalidArgumentError(message);
    std::longjmp(reader.on_error_, 1);
  }

  void ReadAll(FileBytes file) {
    jpeg_create_decompress(&jpeg_);
    jpeg_mem_src(&jpeg_, file.data(), file.size());
    jpeg_read_header(&jpeg_, TRUE);
    if (jpeg_.num_components != 1 && jpeg_.num_components != 3) {
      status_ =
          absl::InvalidArgumentError("a JPEG must be grey or RGB, not CMYK");
      return;
    }
    raster_.width = jpeg_.image_width;
    raster_.height = jpeg_.image_height;
    raster_.channels = jpeg_.num_components;
    status_ = raster_.Allocate<uint8_t>();
    if (!status_.ok()) return;
    jpeg_start_decompress(&jpeg_);
    for (size_t y = 0; y < raster_.height; ++y) {
      JSAMPROW row =
          raster_.Data<uint8_t>() + y * raster_.width * raster_.channels;
      jpeg_read_scanlines(&jpeg_, &row, 1);
    }
  }

  jpeg_decompress_struct jpeg_ = {};
  jpeg_error_mgr errors_ = {};
  std::jmp_buf on_error_ = {};
  absl::Status status_;
  Raster raster_;
};

}  // namespace

absl::StatusOr<Raster> DecodeJpeg(FileBytes file) {
  return JpegReader().Read(file);
}

}  // namespace tileray
