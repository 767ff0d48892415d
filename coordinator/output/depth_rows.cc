#include "coordinator/output/depth_rows.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

namespace tileray {
namespace {

constexpr float kNothing = std::numeric_limits<float>::infinity();

int LevelOf(float depth, const DepthRange& range) {
  if (depth == kNothing) return DepthRows::kFarLevel + 1;
  if (depth <= range.near) return 0;
  const double share =
      (double{depth} - range.near) / (double{range.far} - range.near);
  return static_cast<int>(
      std::lround(std::min(share, 1.0) * DepthRows::kFarLevel));
}

}  // namespace

DepthRows::DepthRows(const Spool& spool, const PictureFormat& format)
    : spool_(spool),
      as_floats_(format.HoldsLight()),
      range_(format.depth_range.value_or(DepthRange())) {
  if (!as_floats_ && !format.depth_range) FindRange();
}

void DepthRows::FindRange() {
  std::vector<float> depths(spool_.settings().width);
  DepthRange seen = {kNothing, 0};
  for (uint32_t y = 0; y < spool_.settings().height && status_.ok(); ++y) {
    status_ = ReadRow(y, depths);
    for (const float depth : depths) {
      if (depth == kNothing) continue;
      seen = {std::min(seen.near, depth), std::max(seen.far, depth)};
    }
  }
  if (seen.near != kNothing) range_ = seen;
}

absl::Status DepthRows::ReadRow(uint32_t y, std::span<float> depths) const {
  absl::Status status = spool_.Read(
      {0, y, spool_.settings().width, 1},
      {reinterpret_cast<char*>(depths.data()), depths.size_bytes()});
  // The spool is zero where no tile has been, and no hit is that near.
  std::ranges::replace(depths, 0.0F, kNothing);
  return status;
}

absl::Status DepthRows::Read(uint32_t top, std::span<char> rows) const {
  std::vector<float> depths(spool_.settings().width);
  absl::Status status = status_;
  for (char* out = rows.data();
       out < rows.data() + rows.size() && status.ok();) {
    status = ReadRow(top++, depths);
    for (const float depth : depths) {
      if (as_floats_) {
        std::memcpy(out, &depth, sizeof depth);
        out += sizeof depth;
      } else {
        const int level = LevelOf(depth, range_);
        *out++ = static_cast<char>(level >> 8);
        *out++ = static_cast<char>(level);
      }
    }
  }
  return status;
}

}  // namespace tileray
