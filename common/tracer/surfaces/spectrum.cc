#include "common/tracer/surfaces/spectrum.h"

#include <array>

#include "common/math/scalar_math.h"

namespace tileray {
namespace {

constexpr int kFirstWavelength = 375;
constexpr int kSteps = 400;  // Of one nanometre.

// The integral so far of a bump of unit area, at each whole wavelength.
std::array<double, kSteps + 1> CumulativeBump(double center, double width) {
  std::array<double, kSteps + 1> sums = {};
  for (int step = 0; step < kSteps; ++step) {
    const double x = (kFirstWavelength + step + 0.5 - center) / width;
    sums[step + 1] = sums[step] + (x * x < 1 ? Pow(1 - x * x, 1.8) : 0);
  }
  const double total = sums.back();
  for (double& sum : sums) sum /= total;
  return sums;
}

Vec3d CumulativeColor(double wavelength) {
  static const auto red = CumulativeBump(654, 97);
  static const auto violet = CumulativeBump(407, 41);
  static const auto green = CumulativeBump(583.5, 105);
  static const auto blue = CumulativeBump(469.5, 114);
  const auto at = [](int step) {
    return Vec3d{0.96 * red[step] + 0.04 * violet[step], green[step],
                 blue[step]};
  };
  const double place = wavelength - kFirstWavelength;
  const int step = static_cast<int>(place);
  return at(step) + (at(step + 1) - at(step)) * (place - step);
}

}  // namespace

std::vector<Rgb> BandColors(uint32_t count) {
  std::vector<Rgb> colors;
  colors.reserve(count);
  const double width = 350.0 / count;
  for (uint32_t band = 0; band < count; ++band) {
    colors.push_back(Convert<float>(CumulativeColor(380 + (band + 1) * width) -
                                    CumulativeColor(380 + band * width)));
  }
  return colors;
}

}  // namespace tileray
