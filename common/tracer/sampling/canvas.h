#ifndef COMMON_TRACER_SAMPLING_CANVAS_H_
#define COMMON_TRACER_SAMPLING_CANVAS_H_

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "common/math/lanes.h"
#include "common/tracer/core/ray_packet.h"

namespace tileray {

// A rectangle of colours, one plane to a channel. Rows are padded, so that a
// packet may be read or written from any pixel.
class Canvas {
 public:
  // A packet of camera rays covers a block this wide.
  static constexpr int kBlockWidth = 4;
  static constexpr int kBlockHeight = kLanes / kBlockWidth;

  void Resize(uint32_t width, uint32_t height) {
    stride_ = width + kLanes;
    plane_ = stride_ * (height + kBlockHeight);
    if (values_.size() < 4 * plane_) values_.resize(4 * plane_);
  }

  // The pixels from (x, y) rightwards.
  TILERAY_INLINE Radiance Row(uint32_t x, uint32_t y) const {
    const float* at = &values_[y * stride_ + x];
    return {{Float::Load(at), Float::Load(at + plane_),
             Float::Load(at + 2 * plane_)},
            Float::Load(at + 3 * plane_)};
  }
  TILERAY_INLINE void SetRow(uint32_t x, uint32_t y, const Radiance& row) {
    Write<kLanes>(x, y, row);
  }
  TILERAY_INLINE void SetBlock(uint32_t x, uint32_t y, const Radiance& block) {
    Write<kBlockWidth>(x, y, block);
  }

  TILERAY_INLINE Radiance Pixels(const UInt& x, const UInt& y) const {
    const Int index(y * static_cast<uint32_t>(stride_) + x);
    const float* at = values_.data();
    return {{Gather(at, index), Gather(at + plane_, index),
             Gather(at + 2 * plane_, index)},
            Gather(at + 3 * plane_, index)};
  }

  PixelColor Pixel(uint32_t x, uint32_t y) const {
    const float* at = &values_[y * stride_ + x];
    return {{at[0], at[plane_], at[2 * plane_]}, at[3 * plane_]};
  }
  void SetPixel(uint32_t x, uint32_t y, const PixelColor& color) {
    float* at = &values_[y * stride_ + x];
    at[0] = color.rgb.x;
    at[plane_] = color.rgb.y;
    at[2 * plane_] = color.rgb.z;
    at[3 * plane_] = color.transparency;
  }

 private:
  template <int kWidth>
  TILERAY_INLINE void Write(uint32_t x, uint32_t y, const Radiance& colors) {
    float* at = &values_[y * stride_ + x];
#pragma unroll
    for (const Float* channel :
         {&colors.rgb.x, &colors.rgb.y, &colors.rgb.z, &colors.transparency}) {
      for (int row = 0; row < kLanes / kWidth; ++row) {
        std::memcpy(at + row * stride_,
                    reinterpret_cast<const float*>(channel) + row * kWidth,
                    kWidth * sizeof(float));
      }
      at += plane_;
    }
  }

  std::vector<float> values_;
  size_t stride_ = 0;
  size_t plane_ = 0;
};

}  // namespace tileray

#endif  // COMMON_TRACER_SAMPLING_CANVAS_H_
