#include <endian.h>
#include <png.h>

#include <csetjmp>
#include <string>

#include "coordinator/assets/decoders.h"

namespace tileray {
namespace {

// Owns everything that must outlive libpng's longjmp.
class PngReader {
 public:
  explicit PngReader(FileBytes file)
      : rest_(file),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, OnError,
                                    [](png_structp, const char*) {})),
        info_(png_create_info_struct(png_)) {}
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  absl::StatusOr<Raster> Read() && {
    if (setjmp(png_jmpbuf(png_)) == 0) ReadAll();
    if (!status_.ok()) return status_;
    return std::move(raster_);
  }

 private:
  static void OnError(png_structp png, const char* message) {
    static_cast<PngReader*>(png_get_error_ptr(png))->status_ =
        absl::InvalidArgumentError(message);
    png_longjmp(png, 1);
  }

  void ReadAll() {
    png_set_read_fn(
        png_, &rest_, [](png_structp png, png_bytep to, size_t size) {
          auto& rest = *static_cast<FileBytes*>(png_get_io_ptr(png));
          if (TakeBytes(rest, to, size) != size) {
            png_error(png, "the file ends too early");
          }
        });
    png_read_info(png_, info_);
    ReadGamma();
    if (png_get_color_type(png_, info_) == PNG_COLOR_TYPE_PALETTE) {
      ReadPalette();
      png_set_packing(png_);
    } else if (png_get_bit_depth(png_, info_) < 8) {
      png_set_expand_gray_1_2_4_to_8(png_);
    }

    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);

    raster_.width = png_get_image_width(png_, info_);
    raster_.height = png_get_image_height(png_, info_);
    raster_.channels = png_get_channels(png_, info_);
    const bool is_wide = png_get_bit_depth(png_, info_) == 16;
    raster_.full_sample = is_wide ? UINT16_MAX : UINT8_MAX;
    status_ =
        is_wide ? raster_.Allocate<uint16_t>() : raster_.Allocate<uint8_t>();
    if (!status_.ok()) return;
    uint8_t* rows = is_wide
                        ? reinterpret_cast<uint8_t*>(raster_.Data<uint16_t>())
                        : raster_.Data<uint8_t>();
    const size_t row_size = png_get_rowbytes(png_, info_);
    for (size_t row = 0; row < size_t{raster_.height} * passes; ++row) {
      png_read_row(png_, rows + row % raster_.height * row_size, nullptr);
    }
    if (!is_wide) return;
    for (uint16_t& sample : std::get<std::vector<uint16_t>>(raster_.samples)) {
      sample = be16toh(sample);
    }
  }

  void ReadGamma() {
    double gamma = 0;
    if (png_get_valid(png_, info_, PNG_INFO_sRGB) != 0) {
      raster_.gamma = GammaCurve::Srgb();
    } else if (png_get_gAMA(png_, info_, &gamma) != 0 && gamma > 0) {
      raster_.gamma = GammaCurve::Power(1 / gamma);
    }
  }

  void ReadPalette() {
    png_colorp colors = nullptr;
    png_bytep alphas = nullptr;
    int color_count = 0;
    int alpha_count = 0;
    png_get_PLTE(png_, info_, &colors, &color_count);
    png_get_tRNS(png_, info_, &alphas, &alpha_count, nullptr);
    raster_.palette_has_alpha = alpha_count > 0;
    for (int i = 0; i < color_count; ++i) {
      raster_.palette.push_back({colors[i].red, colors[i].green, colors[i].blue,
                                 i < alpha_count ? alphas[i] : uint8_t{255}});
    }
  }

  FileBytes rest_;
  absl::Status status_;
  Raster raster_;
  png_structp png_;
  png_infop info_;
};

}  // namespace

absl::StatusOr<Raster> DecodePng(FileBytes file) {
  return PngReader(file).Read();
}

}  // namespace tileray
