// Keeps decoded images from one parse to the next.

#ifndef COORDINATOR_ASSETS_RASTER_STORE_H_
#define COORDINATOR_ASSETS_RASTER_STORE_H_

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "coordinator/assets/raster.h"

namespace tileray {

// One for each file, and no more once they fill kMostBytes. Thread-safe.
class RasterStore {
 public:
  using Decoder = absl::StatusOr<Raster> (*)(std::string_view contents);
  static constexpr size_t kMostBytes = size_t{1} << 30;

  // Calls `decode` only if the file had other contents the last time.
  absl::StatusOr<std::shared_ptr<const Raster>> Decode(
      const std::string& path, std::string_view contents, Decoder decode);

  // Those that nobody has asked for since the last call.
  void ForgetUnused();

 private:
  struct Entry {
    Decoder decode = nullptr;
    size_t hash = 0;
    std::shared_ptr<const Raster> raster;
    bool is_used = true;
  };

  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
};

}  // namespace tileray

#endif  // COORDINATOR_ASSETS_RASTER_STORE_H_
