// A spool of depths, as a file format wants them.

#ifndef COORDINATOR_OUTPUT_DEPTH_ROWS_H_
#define COORDINATOR_OUTPUT_DEPTH_ROWS_H_

#include <cstdint>
#include <span>

#include "absl/status/status.h"
#include "coordinator/options/picture_format.h"
#include "coordinator/output/spool.h"

namespace tileray {

// Floats for EXR, with infinity where nothing was seen or traced. For PNG,
// big-endian levels: 0 to kFarLevel over the range, and one more for nothing.
class DepthRows {
 public:
  static constexpr int kFarLevel = 65534;

  // Reads the whole spool, if a PNG file is given no range.
  DepthRows(const Spool& spool, const PictureFormat& format);

  const DepthRange& range() const { return range_; }
  absl::Status Read(uint32_t top, std::span<char> rows) const;

 private:
  absl::Status ReadRow(uint32_t y, std::span<float> depths) const;
  void FindRange();

  const Spool& spool_;
  bool as_floats_;
  DepthRange range_;
  absl::Status status_;
};

}  // namespace tileray

#endif  // COORDINATOR_OUTPUT_DEPTH_ROWS_H_
