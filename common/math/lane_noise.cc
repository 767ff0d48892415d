#include "common/math/lane_noise.h"

#include <algorithm>
#include <cstddef>

#include "common/math/lane_lattice_sums.h"
#include "common/math/lane_lattices.h"

namespace tileray {
namespace {

template <typename Lattice>
TILERAY_INLINE LatticePoint<typename Lattice::Scalar> Locate(
    const Vec3<Double>& point) {
  return LatticePoint<typename Lattice::Scalar>(
      Lattice::kPointOffset == 0 ? point
                                 : point + Double(Lattice::kPointOffset));
}

template <typename Lattice>
using OctaveSums =
    std::array<typename LatticeSums<Lattice>::Sums, Octaves::kMaxCount>;

// The sums at lambda^k * point for each k < count, packed.
template <typename Lattice>
TILERAY_INLINE void SumOctaves(Lattice lattice, const Vec3<Double>& point,
                               size_t count, double lambda,
                               const BlockPacking& packing,
                               OctaveSums<Lattice>& sums) {
  const bool redoubles = lambda == 2 && Lattice::kPointOffset == 0;
  auto upcoming = Locate<Lattice>(point);
  upcoming.Pack(packing);
  double scale = 1;
  size_t left = count;
  const auto next = [&]() __attribute__((always_inline)) {
    const auto present = upcoming;
    if (redoubles) {
      upcoming.Redouble();
    } else if (--left > 0) {
      scale *= lambda;
      upcoming = Locate<Lattice>(point * Double(scale));
      upcoming.Pack(packing);
    }
    return present;
  };
  LatticeSums<Lattice>::Fill(lattice, packing.count(), next,
                             {sums.data(), count});
}

// Calls use(the generator's lattice, the function from its sum to noise).
template <typename T, typename Use>
TILERAY_INLINE void WithGenerator(uint32_t generator, const Use& use) {
  if (generator == 3) {
    use(GradientLattice<T>(), [](const Lanes<T>& sum) {
      return Clamp((sum * T(1.59) + T(0.985)) * T(0.5), 0, 1);
    });
    return;
  }
  const T shift = generator == 1 ? 0.5 : 1.05242;
  const T gain = generator == 1 ? 1 : 0.48985582;
  use(ValueLattice<T>(),
      [=](const Lanes<T>& sum) { return Clamp((sum + shift) * gain, 0, 1); });
}

uint32_t CountOf(const Octaves& octaves) {
  return std::clamp(octaves.count, 1U, Octaves::kMaxCount);
}

template <typename T, int kComponents, bool kFolds = false>
[[gnu::noinline]] void SumTurbulence(const Vec3<Double>& point,
                                     const Octaves& octaves, int first_axis,
                                     Mask lanes, Vec3<Lanes<T>>& turbulence) {
  const uint32_t count = CountOf(octaves);
  const BlockPacking packing(lanes);
  using Lattice = ValueLattice<T, kComponents>;
  OctaveSums<Lattice> noise;
  SumOctaves(Lattice(first_axis), point, count, octaves.lambda, packing, noise);
  std::array<Lanes<T>, kComponents> sums = {};
  T weight = 1;
#pragma nounroll
  for (uint32_t k = 0; k < count; ++k, weight *= octaves.omega) {
    for (int i = 0; i < kComponents; ++i) {
      sums[i] += (kFolds ? Abs(noise[k][i]) : noise[k][i]) * weight;
    }
  }
  for (int i = 0; i < kComponents; ++i) {
    turbulence[first_axis + i] = packing.Unpack(sums[i]);
  }
}

}  // namespace

template <typename T>
void NoiseOctaves(const Vec3<Double>& point, double lambda, uint32_t generator,
                  Mask lanes, std::span<Lanes<T>> results) {
  const BlockPacking packing(lanes);
  WithGenerator<T>(
      generator, [&]<typename Lattice>(Lattice lattice, const auto& to_noise) {
        OctaveSums<Lattice> sums;
        SumOctaves(lattice, point, results.size(), lambda, packing, sums);
#pragma nounroll
        for (size_t k = 0; k < results.size(); ++k) {
          results[k] = packing.Unpack(to_noise(sums[k][0]));
        }
      });
}

template <typename T>
Lanes<T> Noise(const Vec3<Double>& point, uint32_t generator, Mask lanes) {
  const BlockPacking packing(lanes);
  Lanes<T> noise;
  WithGenerator<T>(
      generator, [&]<typename Lattice>(Lattice lattice, const auto& to_noise) {
        OctaveSums<Lattice> sums;
        SumOctaves(lattice, point, 1, 1, packing, sums);
        noise = packing.Unpack(to_noise(sums[0][0]));
      });
  return noise;
}

template <typename T>
void NoiseOfPackets(const Vec3<const Double*>& columns, uint32_t generator,
                    Mask lanes, std::span<Double> results) {
  const BlockPacking packing(lanes);
  WithGenerator<T>(generator, [&]<typename Lattice>(Lattice lattice,
                                                    const auto& to_noise) {
    size_t p = 0;
    const auto next = [&]() __attribute__((always_inline)) {
      auto point = Locate<Lattice>({columns.x[p], columns.y[p], columns.z[p]});
      point.Pack(packing);
      ++p;
      return point;
    };
    OctaveSums<Lattice> sums;
    LatticeSums<Lattice>::Fill(lattice, packing.count(), next,
                               {sums.data(), results.size()});
#pragma nounroll
    for (p = 0; p < results.size(); ++p) {
      results[p] = Double(packing.Unpack(to_noise(sums[p][0])));
    }
  });
}

template <typename T>
Lanes<T> ScalarTurbulence(const Vec3<Double>& point, const Octaves& octaves,
                          uint32_t generator, Mask lanes) {
  const uint32_t count = CountOf(octaves);
  std::array<Lanes<T>, Octaves::kMaxCount> noise;
  NoiseOctaves<T>(point, octaves.lambda, generator, lanes,
                  {noise.data(), count});
  const auto spread = [&](const Lanes<T>& value) {
    return generator == 1 ? value : value + value - T{0.5};
  };
  Lanes<T> sum = Clamp(spread(noise[0]), 0, 1);
  T weight = 1;
  for (uint32_t k = 1; k < count; ++k) {
    weight *= octaves.omega;
    sum += spread(noise[k]) * weight;
  }
  return sum;
}

template <typename T>
Vec3<Lanes<T>> VectorTurbulence(const Vec3<Double>& point,
                                const Octaves& octaves, Mask lanes,
                                Axes wanted) {
  Vec3<Lanes<T>> turbulence = {0, 0, 0};
  if (wanted.x && wanted.z) {
    SumTurbulence<T, 3>(point, octaves, 0, lanes, turbulence);
  } else if (wanted.y && (wanted.x || wanted.z)) {
    SumTurbulence<T, 2>(point, octaves, wanted.x ? 0 : 1, lanes, turbulence);
  } else if (wanted.x || wanted.y || wanted.z) {
    const int axis = wanted.x ? 0 : wanted.y ? 1 : 2;
    SumTurbulence<T, 1>(point, octaves, axis, lanes, turbulence);
  }
  return turbulence;
}

Vec3<Float> WrinkledTurbulence(const Vec3<Double>& point, Mask lanes) {
  Vec3<Float> turbulence;
  SumTurbulence<float, 3, /*kFolds=*/true>(point, {.count = 10}, 0, lanes,
                                           turbulence);
  return turbulence;
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define TILERAY_INSTANTIATE_NOISE(T)                                          \
  template Lanes<T> Noise<T>(const Vec3<Double>&, uint32_t, Mask);            \
  template void NoiseOfPackets<T>(const Vec3<const Double*>&, uint32_t, Mask, \
                                  std::span<Double>);                         \
  template void NoiseOctaves<T>(const Vec3<Double>&, double, uint32_t, Mask,  \
                                std::span<Lanes<T>>);                         \
  template Lanes<T> ScalarTurbulence<T>(const Vec3<Double>&, const Octaves&,  \
                                        uint32_t, Mask);                      \
  template Vec3<Lanes<T>> VectorTurbulence<T>(const Vec3<Double>&,            \
                                              const Octaves&, Mask, Axes);
// NOLINTEND(bugprone-macro-parentheses)
TILERAY_INSTANTIATE_NOISE(float)
TILERAY_INSTANTIATE_NOISE(double)

}  // namespace tileray
