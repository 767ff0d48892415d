#include "common/tracer/patterns/images.h"

#include <array>
#include <limits>

#include "common/math/lane_rows.h"
#include "common/tracer/patterns/arithmetic.h"

namespace tileray {
namespace {

using Projection = ImageMap::Projection;

// Calls visit(pointer to the grid's first sample).
template <typename Visit>
TILERAY_INLINE auto WithSamples(const Scene& scene, const SampleGrid& grid,
                                const Visit& visit) {
  switch (grid.type) {
    case SampleGrid::Type::kUint8:
      return visit(scene.All<uint8_t>().data() + grid.first);
    case SampleGrid::Type::kUint16:
      return visit(scene.All<uint16_t>().data() + grid.first);
    default:
      return visit(scene.All<float>().data() + grid.first);
  }
}

// The weights of the samples at -1, 0, 1 and 2.
template <typename T>
TILERAY_INLINE std::array<Lanes<T>, 4> CatmullRom(const Lanes<T>& t) {
  const Lanes<T> rest = 1 - t;
  const Lanes<T> half = t * T{0.5};
  return {-half * rest * rest, 1 + half * t * (3 * t - 5),
          half * (1 + t * (4 - 3 * t)), -half * t * rest};
}

// In texels from the top left corner.
struct Position {
  Double x, y;
  Mask inside;
};

TILERAY_INLINE Double Wrapped(const Double& x, double size) {
  const Double wrapped = x - Floor(x * (1 / size)) * size;
  return Select(wrapped < 0, wrapped + size, wrapped);
}

// Into the image, if the flags for u say so, and no further than the centres of
// its outer texels, so that no filter reads the opposite edge.
TILERAY_INLINE Double Folded(Double u, double size, uint32_t flags) {
  if ((flags & (ImageMap::kClampsU | ImageMap::kMirrorsU)) == 0) return u;
  if ((flags & ImageMap::kMirrorsU) != 0) u = 1 - Abs(1 - Wrapped(u, 2));
  return Clamp(u, 0.5 / size, 1 - 0.5 / size);
}

Position Locate(const ImageMap& map, const SampleGrid& grid,
                const Vec3<Double>& point, Mask lanes) {
  Double u = point.x;
  Double v = point.y;
  if (map.projection == Projection::kAngular) {
    // A light probe: the distance from the middle is the angle from z.
    const Double from_axis = Hypot(point.x, point.y);
    const Double scale =
        Select(from_axis != 0, TurnsTo(from_axis, point.z) / from_axis, 0);
    u = 0.5 + point.x * scale;
    v = 0.5 + point.y * scale;
    lanes &= (from_axis != 0) | (point.z != 0);
  } else if (map.projection != Projection::kPlane) {
    const Double from_axis = Hypot(point.x, point.z);
    u = Select(from_axis != 0, Azimuth(point), 0);
    if (map.projection == Projection::kSphere) {
      const Double length = Length(point);
      v = Latitude(point.y / length);
      lanes &= length != 0;
    } else {
      if (map.projection == Projection::kTorus) {
        v = 0.5 + TurnsTo(point.y, from_axis - 1);
      }
      lanes &= from_axis != 0;
    }
  }
  const bool once = (map.flags & ImageMap::kOnce) != 0;
  if (once) lanes &= (u >= 0) & (u <= 1) & (v >= 0) & (v <= 1);
  if ((map.flags & ImageMap::kRepeatOrOffset) != 0) {
    u = (u - Trunc(u)) * map.repeat.x - map.offset.x;
    v = (v - Trunc(v)) * map.repeat.y - map.offset.y;
    if (once) lanes &= (u >= 0) & (u < 1) & (v >= 0) & (v < 1);
  }
  u = Folded(u, grid.width, map.flags);
  v = Folded(v, grid.height, map.flags >> 1);
  return {Wrapped(u * grid.width + kEpsilon, grid.width),
          Wrapped(-v * grid.height - kEpsilon, grid.height), lanes};
}

// The texels along one axis that a filter reads, and how far past the middle
// one, or the first of two, the point is.
struct Taps {
  std::array<std::array<int32_t, kLanes>, 4> index;
  Float fraction;
};

TILERAY_INLINE Taps FindTaps(const Double& position, int size, int count,
                             bool clamps) {
  const Double shifted = count == 1 ? position : position - 0.5;
  const Double whole = Floor(shifted);
  const Int first = Clamp(ToInt(whole), -1, size) - (count == 4 ? 1 : 0);
  Taps taps;
  taps.fraction = Float(shifted - whole);
  for (int i = 0; i < count; ++i) {
    Int index = first + i;
    if (!clamps) {
      index += Select(index < 0, size, Select(index >= size, Int(-size), 0));
    }
    Clamp(index, 0, size - 1).Store(taps.index[i].data());
  }
  return taps;
}

struct Texels {
  Rgbft<Float> color;
  Float index;
};

// Red, green, blue, filter, transmit and the palette's index.
using Texel = RawVector<float, 8>;

template <int kTaps, typename Read>
TILERAY_INLINE Texels Filter(const ImageMap& map, const SampleGrid& grid,
                             const Position& at, const Read& read) {
  const bool clamps = (map.flags & ImageMap::kOnce) != 0;
  const Taps columns = FindTaps(at.x, grid.width, kTaps, clamps);
  const Taps rows = FindTaps(at.y, grid.height, kTaps, clamps);
  std::array<Float, kTaps * kTaps> weights;
  if constexpr (kTaps == 1) {
    weights[0] = 1;
  } else if constexpr (kTaps == 4) {
    const std::array<Float, 4> across = CatmullRom(columns.fraction);
    const std::array<Float, 4> down = CatmullRom(rows.fraction);
    for (int i = 0; i < 16; ++i) weights[i] = across[i % 4] * down[i / 4];
  } else {
    const Float across[] = {1 - columns.fraction, columns.fraction};
    const Float down[] = {1 - rows.fraction, rows.fraction};
    Float total = 0;
    for (int i = 0; i < 4; ++i) {
      const Float& dx = across[1 - i % 2];
      const Float& dy = down[1 - i / 2];
      weights[i] = map.filter == ImageMap::Filter::kBilinear
                       ? across[i % 2] * down[i / 2]
                       : 1 / Max(dx * dx + dy * dy, 1e-20F);
      total += weights[i];
    }
    if (map.filter == ImageMap::Filter::kDistance) {
      for (Float& weight : weights) weight /= total;
    }
  }

  Texel sums[kLanes] = {};
  for (const int lane : EachLane(at.inside)) {
    // Blending differences keeps a flat area's value exact, as an index needs.
    const auto texel = [&](int i) {
      return read(size_t{grid.width} * rows.index[i / kTaps][lane] +
                  columns.index[i % kTaps][lane]);
    };
    const Texel first = texel(0);
    Texel sum = first;
#pragma unroll
    for (int i = 1; i < kTaps * kTaps; ++i) {
      sum += (texel(i) - first) * reinterpret_cast<float*>(&weights[i])[lane];
    }
    sums[lane] = sum;
  }
  const auto low = ColumnsOfRows<float>(
      [&](int lane) -> Quad<float> { return sums[lane].lo; });
  const auto high = ColumnsOfRows<float>(
      [&](int lane) -> Quad<float> { return sums[lane].hi; });
  return {{{low[0], low[1], low[2]}, low[3], high[0]}, high[1]};
}

template <typename Read>
Texels FilterWith(const ImageMap& map, const SampleGrid& grid,
                  const Position& at, const Read& read) {
  switch (map.filter) {
    case ImageMap::Filter::kNearest:
      return Filter<1>(map, grid, at, read);
    case ImageMap::Filter::kBicubic:
      return Filter<4>(map, grid, at, read);
    default:
      return Filter<2>(map, grid, at, read);
  }
}

Texels LookUp(const Scene& scene, const ImageMap& map, const Position& at) {
  const SampleGrid& grid = scene[map.grid];
  if (map.palette.count != 0) {
    const uint8_t* indices = scene.All<uint8_t>().data() + grid.first;
    const PaletteColor* palette = scene[map.palette].data();
    return FilterWith(map, grid, at, [&](size_t pixel) {
      const Rgbft<float>& color = palette[indices[pixel]].color;
      return Join<float>(LoadQuad<float>(&color),
                         Quad<float>{color.transmit,
                                     static_cast<float>(indices[pixel]), 0, 0});
    });
  }
  const float* levels = scene[map.levels].data();
  const size_t channels = grid.channels;
  const size_t step = channels < 3 ? 0 : 1;
  const bool has_alpha = channels % 2 == 0;
  return WithSamples(scene, grid, [&]<typename Sample>(const Sample* samples) {
    const auto light = [&](Sample sample) {
      if constexpr (std::is_same_v<Sample, float>) {
        return sample;
      } else {
        return levels[sample];
      }
    };
    return FilterWith(map, grid, at, [&](size_t pixel) {
      const Sample* own = samples + pixel * channels;
      const float transmit =
          has_alpha ? 1 - own[channels - 1] / map.full_alpha : 0;
      return Texel{light(own[0]),
                   light(own[step]),
                   light(own[2 * step]),
                   0,
                   transmit,
                   0,
                   0,
                   0};
    });
  });
}

Texels LookUpStraight(const Scene& scene, const ImageMap& map,
                      const Position& at) {
  Texels texels = LookUp(scene, map, at);
  if ((map.flags & ImageMap::kPremultiplied) != 0) {
    // As in POV-Ray 3.7, `transmit all` counts as alpha, and so brightens.
    const Float alpha =
        1 - texels.color.transmit -
        ((map.flags & ImageMap::kAddsWithinAlpha) != 0 ? 0
                                                       : map.added_transmit);
    texels.color.rgb /= Select(alpha == 0, 1e-6F, Select(alpha < 0, 1, alpha));
  }
  return texels;
}

// Of kCount voxels along each axis.
template <typename T, int kCount>
[[gnu::noinline]] Lanes<T> BlendVoxels(const Scene& scene,
                                       const SampleGrid& grid,
                                       const Vec3<Double>& point, Mask lanes) {
  const Vec3<uint32_t> size = {grid.width, grid.height, grid.depth};
  const Vec3<uint32_t> stride = {1, grid.width, grid.width * grid.height};
  Vec3<std::array<UInt, 4>> offsets;
  Vec3<std::array<Lanes<T>, 4>> weights;
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    const int side = size[axis];
    const Double position = point[axis] * side;
    const Int whole = Clamp(ToInt(position), 0, side - 1);
    const Lanes<T> t(position - Double(whole));
    weights[axis] = kCount == 4   ? CatmullRom(t)
                    : kCount == 2 ? std::array<Lanes<T>, 4>{1 - t, t}
                                  : std::array<Lanes<T>, 4>{1};
    for (int i = 0; i < kCount; ++i) {
      Int index = whole + (kCount == 4 ? i - 1 : i);
      index = Min(Select(index >= side, index - side, index), side - 1);
      // POV-Ray wraps -1 as an unsigned number.
      if (kCount == 4) index = Select(index < 0, UINT64_MAX % side, index);
      offsets[axis][i] = UInt(index) * stride[axis];
    }
  }
  return WithSamples(scene, grid, [&]<typename Sample>(const Sample* samples) {
    Lanes<T> sum = 0;
    for (int k = 0; k < kCount; ++k) {
      for (int j = 0; j < kCount; ++j) {
        Lanes<T> line = 0;
#pragma unroll
        for (int i = 0; i < kCount; ++i) {
          const UInt voxel = offsets.x[i] + offsets.y[j] + offsets.z[k];
          using Wide =
              std::conditional_t<std::is_integral_v<Sample>, int, float>;
          line += weights.x[i] * Lanes<T>(Generate([&](int lane) -> Wide {
                    return samples[voxel[lane]];
                  }));
        }
        sum += line * (weights.y[j] * weights.z[k]);
      }
    }
    if constexpr (std::is_integral_v<Sample>) {
      sum /= std::numeric_limits<Sample>::max();
    }
    return Select(lanes, Max(sum, 0), 0);
  });
}

}  // namespace

Rgbft<Float> ImageColor(const Scene& scene, const ImageMap& map,
                        const Vec3<Double>& point, Mask lanes) {
  const Position at = Locate(map, scene[map.grid], point, lanes);
  if (None(at.inside)) return {{1, 1, 1}, 0, 1};
  const Rgbft<Float> color = LookUpStraight(scene, map, at).color;
  const Float room =
      (map.flags & ImageMap::kAddsWithinAlpha) != 0 ? 1 - color.transmit : 1;
  return {Select(at.inside, color.rgb, {1, 1, 1}),
          Select(at.inside, color.filter + map.added_filter * room, 0),
          Select(at.inside, color.transmit + map.added_transmit * room, 1)};
}

Float ImageGrey(const Scene& scene, const ImageMap& map,
                const Vec3<Double>& point, Mask lanes) {
  const Position at = Locate(map, scene[map.grid], point, lanes);
  return Select(at.inside, Grey(LookUpStraight(scene, map, at).color.rgb), 0);
}

Float ImageValue(const Scene& scene, const ImageMap& map,
                 const Vec3<Double>& point, Mask lanes) {
  const Position at = Locate(map, scene[map.grid], point, lanes);
  const Rgbft<Float> color = LookUpStraight(scene, map, at).color;
  const Float value = (map.flags & ImageMap::kUseAlpha) == 0   ? Grey(color.rgb)
                      : (map.flags & ImageMap::kHasAlpha) != 0 ? color.transmit
                                                               : color.rgb.x;
  return Select(at.inside, Clamp(value, 0, 1), 0);
}

Int ImageIndex(const Scene& scene, const ImageMap& map,
               const Vec3<Double>& point, Mask lanes) {
  const Position at = Locate(map, scene[map.grid], point, lanes);
  const Texels texels = LookUp(scene, map, at);
  const Float index =
      map.palette.count != 0 ? texels.index : texels.color.rgb.x * 255;
  return Select(at.inside, Max(ToInt(index), 0), 0);
}

Vec3<Float> ImageBump(const Scene& scene, const ImageMap& map, float amount,
                      const Vec3<Double>& point, const Vec3<Float>& normal,
                      Mask lanes) {
  const SampleGrid& grid = scene[map.grid];
  const Position at = Locate(map, grid, point, lanes);
  if (None(at.inside)) return normal;
  const bool uses_index =
      (map.flags & ImageMap::kUseIndex) != 0 && map.palette.count != 0;
  const auto height = [&](double right, double down) {
    const Texels texels =
        LookUp(scene, map,
               {Wrapped(at.x + right, grid.width),
                Wrapped(at.y + down, grid.height), at.inside});
    return (uses_index ? Trunc(texels.index) : Grey(texels.color.rgb)) * amount;
  };
  const Float here = height(0, 0);
  const Float left = height(-1, 1);
  const Float right = height(1, 1);

  // A face that was turned and is turned back is level only to this.
  constexpr float kRoundingOfANormal = 1e-6F;
  const Float level = Sqrt(normal.x * normal.x + normal.z * normal.z);
  const Vec3<Float> tangent =
      Select(level < kRoundingOfANormal, Vec3<Float>{1, 0, 0},
             {-normal.z / level, 0, normal.x / level});
  const Vec3<Float> bitangent = Normalize(Cross(tangent, normal));
  const Vec3<Float> tilted = tangent * (left - right) + normal * Float(2) -
                             bitangent * (here + here - left - right);
  return Select(at.inside, Normalize(tilted), normal);
}

template <typename T>
Lanes<T> Density(const Scene& scene, const SampleGrid& grid, int interpolation,
                 const Vec3<Double>& point, Mask lanes) {
  lanes &= (MinComponent(point) >= 0) & (MaxComponent(point) < 1);
  if (None(lanes)) return 0;
  if (interpolation == 0) return BlendVoxels<T, 1>(scene, grid, point, lanes);
  if (interpolation == 1) return BlendVoxels<T, 2>(scene, grid, point, lanes);
  return BlendVoxels<T, 4>(scene, grid, point, lanes);
}

template Float Density<float>(const Scene&, const SampleGrid&, int,
                              const Vec3<Double>&, Mask);
template Double Density<double>(const Scene&, const SampleGrid&, int,
                                const Vec3<Double>&, Mask);

}  // namespace tileray
