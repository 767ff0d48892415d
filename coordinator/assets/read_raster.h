// Reading images and density files.

#ifndef COORDINATOR_ASSETS_READ_RASTER_H_
#define COORDINATOR_ASSETS_READ_RASTER_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "coordinator/assets/raster.h"

namespace tileray {

// The format is told by the file's contents, whatever its name.
absl::StatusOr<Raster> ReadImage(std::string_view contents);

absl::StatusOr<Raster> ReadDensityFile(std::string_view contents);

}  // namespace tileray

#endif  // COORDINATOR_ASSETS_READ_RASTER_H_
