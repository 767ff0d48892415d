#include "common/tracer/sampling/seams.h"

#include <algorithm>

#include "common/tracer/core/cancellation.h"

namespace tileray {
namespace {

// Nobody takes the seams of tiles whose neighbours went to other workers.
constexpr size_t kMostPieces = 3500;

template <typename Visit>
void ForEachPixel(const Rect& area, const Visit& visit) {
  for (uint32_t y = 0, i = 0; y < area.height; ++y) {
    for (uint32_t x = 0; x < area.width; ++x) {
      visit(area.left + x, area.top + y, i++);
    }
  }
}

}  // namespace

void Seams::SampleBlocks(const Rect& blocks, Sampler& sampler, Canvas& canvas) {
  std::vector<Piece> known;
  std::vector<Piece> unknown;
  // Returns how many lines of pixels need not be traced.
  const auto recall = [&](bool is_level, uint32_t across) {
    const uint32_t line = across + (is_level ? blocks.top : blocks.left);
    if (line == 0 || line == (is_level ? settings_.height : settings_.width)) {
      return 0U;
    }
    const uint32_t length = is_level ? blocks.width : blocks.height;
    std::vector<Piece> side;
    for (uint32_t along = 0; along < length; along += kAntialiasBlock) {
      const uint32_t count = std::min(kAntialiasBlock, length - along) + 2;
      const Rect area = is_level ? Rect{along, across, count, 2}
                                 : Rect{across, along, 2, count};
      side.push_back({area,
                      {blocks.left + area.left, blocks.top + area.top,
                       area.width, area.height}});
    }
    const bool is_known = Take(side);
    std::ranges::copy(side, std::back_inserter(is_known ? known : unknown));
    return is_known ? 2U : 0U;
  };
  const uint32_t left = recall(/*is_level=*/false, 0);
  const uint32_t top = recall(/*is_level=*/true, 0);
  const uint32_t right = recall(/*is_level=*/false, blocks.width);
  const uint32_t bottom = recall(/*is_level=*/true, blocks.height);

  canvas.Resize(blocks.width + 2, blocks.height + 2);
  sampler.SamplePart({blocks.left - 1.0, blocks.top - 1.0},
                     {left, top, blocks.width + 2 - left - right,
                      blocks.height + 2 - top - bottom},
                     canvas);
  if (Cancelled()) return;
  for (const Piece& piece : known) {
    ForEachPixel(piece.area, [&](uint32_t x, uint32_t y, uint32_t i) {
      canvas.SetPixel(x, y, piece.samples[i]);
    });
  }
  for (Piece& piece : unknown) {
    ForEachPixel(piece.area, [&](uint32_t x, uint32_t y, uint32_t i) {
      piece.samples[i] = canvas.Pixel(x, y);
    });
  }
  Leave(unknown);
}

bool Seams::Take(std::span<Piece> pieces) {
  const std::lock_guard lock(mutex_);
  if (!std::ranges::all_of(
          pieces, [&](const Piece& it) { return left_.contains(it.key); })) {
    return false;
  }
  for (Piece& piece : pieces) piece.samples = left_.extract(piece.key).mapped();
  return true;
}

void Seams::Leave(std::span<const Piece> pieces) {
  const std::lock_guard lock(mutex_);
  if (left_.size() + pieces.size() > kMostPieces) left_.clear();
  for (const Piece& piece : pieces) {
    // If it is there already, both of its tiles have traced it.
    if (left_.erase(piece.key) == 0) left_.emplace(piece.key, piece.samples);
  }
}

}  // namespace tileray
