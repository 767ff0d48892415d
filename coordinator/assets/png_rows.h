// The rows of an ordinary PNG file, three times sooner than libpng reads them.

#ifndef COORDINATOR_ASSETS_PNG_ROWS_H_
#define COORDINATOR_ASSETS_PNG_ROWS_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "coordinator/assets/decoders.h"

namespace tileray {

// For a file that is not interlaced, with pixels of `pixel_size` whole bytes.
// False if anything is amiss.
bool ReadPngRows(FileBytes file, size_t pixel_size, size_t row_size,
                 std::span<uint8_t> rows);

}  // namespace tileray

#endif  // COORDINATOR_ASSETS_PNG_ROWS_H_
