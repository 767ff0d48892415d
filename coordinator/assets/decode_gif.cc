#include <gif_lib.h>

#include <memory>

#include "coordinator/assets/decoders.h"

namespace tileray {
namespace {

absl::Status GifError(int code) {
  const char* message = GifErrorString(code);
  return absl::InvalidArgumentError(message != nullptr ? message
                                                       : "it holds no picture");
}

// Passes the extensions before the first picture, noting its clear colour.
bool ReadToPicture(GifFileType* gif, GraphicsControlBlock& control) {
  GifRecordType type = UNDEFINED_RECORD_TYPE;
  while (DGifGetRecordType(gif, &type) == GIF_OK &&
         type == EXTENSION_RECORD_TYPE) {
    int code = 0;
    GifByteType* block = nullptr;
    if (DGifGetExtension(gif, &code, &block) != GIF_OK) return false;
    if (code == GRAPHICS_EXT_FUNC_CODE && block != nullptr) {
      DGifExtensionToGCB(block[0], block + 1, &control);
    }
    while (block != nullptr) {
      if (DGifGetExtensionNext(gif, &block) != GIF_OK) return false;
    }
    type = UNDEFINED_RECORD_TYPE;
  }
  return type == IMAGE_DESC_RECORD_TYPE && DGifGetImageDesc(gif) == GIF_OK;
}

bool ReadRows(GifFileType* gif, Raster& raster) {
  const auto read = [&](size_t first, size_t step) {
    for (size_t y = first; y < raster.height; y += step) {
      if (DGifGetLine(gif, raster.Data<uint8_t>() + y * raster.width,
                      raster.width) != GIF_OK) {
        return false;
      }
    }
    return true;
  };
  return gif->Image.Interlace
             ? read(0, 8) && read(4, 8) && read(2, 4) && read(1, 2)
             : read(0, 1);
}

}  // namespace

absl::StatusOr<Raster> DecodeGif(FileBytes file) {
  int error = 0;
  const auto close = [](GifFileType* gif) { DGifCloseFile(gif, nullptr); };
  const std::unique_ptr<GifFileType, decltype(close)> gif(DGifOpen(
      &file,
      [](GifFileType* from, GifByteType* to, int size) -> int {
        return TakeBytes(*static_cast<FileBytes*>(from->UserData), to, size);
      },
      &error));
  if (gif == nullptr) return GifError(error);
  GraphicsControlBlock control = {.TransparentColor = NO_TRANSPARENT_COLOR};
  if (!ReadToPicture(gif.get(), control)) return GifError(gif->Error);

  const ColorMapObject* colors =
      gif->Image.ColorMap != nullptr ? gif->Image.ColorMap : gif->SColorMap;
  if (colors == nullptr) return GifError(D_GIF_ERR_NO_COLOR_MAP);
  Raster raster = {.width = static_cast<uint32_t>(gif->Image.Width),
                   .height = static_cast<uint32_t>(gif->Image.Height),
                   .palette_has_alpha = control.TransparentColor >= 0};
  for (int i = 0; i < colors->ColorCount; ++i) {
    const auto [red, green, blue] = colors->Colors[i];
    const uint8_t alpha = i == control.TransparentColor ? 0 : 255;
    raster.palette.push_back({red, green, blue, alpha});
  }
  if (absl::Status room = raster.Allocate<uint8_t>(); !room.ok()) return room;
  if (!ReadRows(gif.get(), raster)) return GifError(gif->Error);
  return raster;
}

}  // namespace tileray
