#ifndef COORDINATOR_CLUSTER_SLICE_JOINER_H_
#define COORDINATOR_CLUSTER_SLICE_JOINER_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "common/scene/shared_passes.h"

namespace tileray {

// Puts one unit's result together from those of its slices.
class SliceJoiner {
 public:
  // The slice replaces those within it, and must overlap no other. Returns the
  // unit's result once none is missing.
  std::optional<std::string> Add(Slice slice, std::string result) {
    pieces_.erase(pieces_.lower_bound(slice.begin),
                  pieces_.lower_bound(slice.end));
    pieces_[slice.begin] = {slice.Length(), std::move(result)};
    uint32_t covered = 0;
    for (const auto& [begin, piece] : pieces_) covered += piece.length;
    if (covered < Slice::kWhole) return std::nullopt;
    std::string whole;
    for (const auto& [begin, piece] : pieces_) whole += piece.result;
    return whole;
  }

 private:
  struct Piece {
    uint32_t length = 0;
    std::string result;
  };
  std::map<uint32_t, Piece> pieces_;  // By where they begin.
};

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_SLICE_JOINER_H_
